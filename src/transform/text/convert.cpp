#include "transform/text/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "transform/layer_order.hpp"
#include "transform/names.hpp"
#include "transform/resolve.hpp"
#include "transform/rule_resolver.hpp"
#include "transform/text/read.hpp"
#include "transform/text/write.hpp"
#include "transform/xmi/read.hpp"

namespace lockstep::transform {
namespace {

using metamodel::Metamodel;
using metamodel::PackageId;

/// Rebuilds a draft with the order, the names and the files that resolving it has found.
class DraftTidier {
  public:
    DraftTidier(const draft::Transformation& draft, const Transformation& resolved, std::span<const std::string> files,
                const std::string& destination)
        : draft_(draft),
          resolved_(resolved),
          metamodel_(*resolved.metamodel),
          files_(files),
          folder_(std::filesystem::absolute(destination).parent_path()) {}

    draft::Transformation tidied(const std::vector<LayerRun>& runs) {
        std::set<std::string> taken;
        for (const Layer& layer : resolved_.layers) {
            taken.insert(layer.name);
        }
        for (const Port& port : resolved_.ports) {
            const auto source = std::ranges::find_if(
                draft_.sources, [&](const draft::Source& each) { return each.location.begin == port.location.begin; });
            std::string name = port.name;
            while (!taken.insert(name).second) {
                name += '_';
            }
            add(source - draft_.sources.begin(), name);
        }
        for (LayerId id = 0; id < runs.size(); ++id) {
            if (!indices_.contains(runs[id].source)) {
                add(runs[id].source, resolved_.layers[id].name);
                tidy_rules(result_.sources.back(), resolved_.layers[id]);
            }
        }
        for (draft::Source& source : result_.sources) {
            if (source.is_port || lineages_[source.metamodel_path].size() == 1) {
                source.metamodel_name = source.metamodel_path;
            } else {
                source.metamodel_name = fmt::format("{} {}", source.metamodel_path, source.metamodel_name);
            }
        }
        // A feature without a place is one that rules write though no metamodel declares it.
        result_.is_lenient = std::ranges::any_of(metamodel_.features, [](const metamodel::Feature& feature) {
            return !feature.is_kept && !feature.location;
        });
        return std::move(result_);
    }

  private:
    void add(std::size_t index, const std::string& name) {
        indices_[index] = result_.sources.size();
        draft::Source& source = result_.sources.emplace_back(draft_.sources[index]);
        source.name = name;
        source.metamodel_path = std::filesystem::proximate(std::filesystem::absolute(files_[index]), folder_).string();
        for (std::size_t& before : source.previous) {
            before = indices_.at(before);
        }
        if (!source.is_port) {
            lineages_[source.metamodel_path].insert(source.metamodel_name);
        }
    }

    void tidy_rules(draft::Source& source, const Layer& layer) const {
        for (std::size_t index = 0; index < source.rules.size(); ++index) {
            draft::Rule& rule = source.rules[index];
            rule.name = layer.rules[index].name;
            for (std::optional<std::size_t>& port : rule.models) {
                port = port ? std::optional(indices_.at(*port)) : std::nullopt;
            }
            for (NodeId id = 0; id < rule.nodes.size(); ++id) {
                draft::Node& node = rule.nodes[id];
                const Node& found = layer.rules[index].nodes[id];
                const std::vector<PackageId> packages = packages_of(resolved_, found.is_output);
                const bool is_known = std::ranges::any_of(
                    packages, [&](PackageId package) { return metamodel_.packages[package].name == node.package; });
                if (!is_known || classes_named(metamodel_, packages, "", node.type).size() == 1) {
                    node.package.clear();
                }
                if (!is_reused(rule, id) || (found.seen_in == layer.base && source.previous.size() == 1)) {
                    node.group.clear();
                }
            }
        }
    }

    const draft::Transformation& draft_;
    const Transformation& resolved_;
    const Metamodel& metamodel_;
    std::span<const std::string> files_;
    std::filesystem::path folder_;
    draft::Transformation result_;
    std::map<std::size_t, std::size_t> indices_;             // from the draft's sources to the result's
    std::map<std::string, std::set<std::string>> lineages_;  // the names under which layers use each file
};

/// An attribute `pivot` that no class of the node's name has becomes the pivot that it stands for.
void lift_pivots(draft::Node& node, const Metamodel& metamodel) {
    for (ClassId type = 0; type < metamodel.classes.size(); ++type) {
        if (metamodel.classes[type].name == node.type && metamodel.find_feature(type, "pivot")) {
            return;
        }
    }
    const auto is_pivot = [](const draft::Attribute& attribute) {
        return attribute.name == "pivot" && attribute.term.size() == 1 &&
               attribute.term[0].kind == draft::Piece::Kind::literal;
    };
    for (const draft::Attribute& attribute : node.attributes) {
        if (is_pivot(attribute)) {
            node.pivots.push_back(attribute.term[0].text);
        }
    }
    std::erase_if(node.attributes, is_pivot);
}

}  // namespace

std::string convert_rules(const std::string& path, std::span<const std::string> metamodels,
                          const std::string& destination, Diagnostics& diagnostics) {
    const draft::Transformation draft = read_dsltrans(path, diagnostics);
    std::vector<std::string> files;
    const Transformation resolved = resolve(draft, metamodels, diagnostics, &files);
    return rules_text(DraftTidier(draft, resolved, files, destination).tidied(order_layers(draft, diagnostics)));
}

std::string convert_contracts(const std::string& path, std::span<const std::string> formulas,
                              const Metamodel& metamodel, Diagnostics& diagnostics) {
    syntax::ContractsFile file = read_contracts(path, diagnostics);
    for (const std::string& formula : formulas) {
        file.statements.push_back(
            syntax::parse_statement(all_of(Source::from_text("--formula", formula)), diagnostics));
    }
    diagnostics.throw_if_errors();
    for (draft::Rule& part : file.parts) {
        for (draft::Node& node : part.nodes) {
            lift_pivots(node, metamodel);
        }
    }
    std::size_t unnamed = 0;
    for (syntax::Statement& statement : file.statements) {
        if (statement.name.text.empty()) {
            ++unnamed;
            statement.name.text = std::filesystem::path(path).stem().string();
            statement.name.text += unnamed == 1 ? "" : fmt::format("_{}", unnamed);
        }
    }
    return contracts_text(file);
}

}  // namespace lockstep::transform
