#include "transform/resolve.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/backward_links.hpp"
#include "transform/layer_order.hpp"
#include "transform/metamodel_choice.hpp"
#include "transform/names.hpp"
#include "transform/rule_resolver.hpp"

namespace lockstep::transform {
namespace {

/// Gives each name once, with a number after a repeated one.
class UniqueNames {
  public:
    std::string take(const std::string& wanted) {
        std::string name = wanted;
        while (!counts_.emplace(name, 1).second) {
            name = fmt::format("{} ({})", wanted, ++counts_[wanted]);
        }
        return name;
    }

  private:
    std::map<std::string, std::size_t> counts_;
};

class TransformationResolver {
  public:
    TransformationResolver(const draft::Transformation& draft, Diagnostics& diagnostics)
        : draft_(draft), diagnostics_(diagnostics), runs_(order_layers(draft, diagnostics)) {}

    Transformation resolve(std::span<const std::string> metamodels, std::vector<std::string>* files) {
        const std::vector<std::size_t> used = used_sources();
        choice_ = choose_metamodels(draft_, used, class_uses(), metamodels, diagnostics_);
        if (files != nullptr) {
            *files = choice_.files;
        }
        add_ports_and_layers();
        std::vector<std::vector<std::optional<std::vector<Node>>>> nodes(runs_.size());
        for (LayerId layer = 0; layer < runs_.size(); ++layer) {
            for (const draft::Rule& rule : source_of(layer).rules) {
                nodes[layer].push_back(nodes_of(rule, layer));
                if (nodes[layer].back() && draft_.is_lenient) {
                    note_undeclared(rule, *nodes[layer].back());
                }
            }
        }
        add_undeclared();
        std::map<const draft::Rule*, std::string> names;
        UniqueNames unique;
        for (LayerId layer = 0; layer < runs_.size(); ++layer) {
            for (std::size_t index = 0; index < nodes[layer].size() && !diagnostics_.full(); ++index) {
                const draft::Rule& given = source_of(layer).rules[index];
                if (auto& own = nodes[layer][index]) {
                    Rule rule = resolve_rule(given, std::move(*own), choice_.metamodel, diagnostics_);
                    if (!names.contains(&given)) {
                        names[&given] =
                            unique.take(trimmed(given.name).empty()
                                            ? fmt::format("{}, rule {}", result_.layers[layer].name, index + 1)
                                            : given.name);
                    }
                    rule.name = names[&given];
                    result_.layers[layer].rules.push_back(std::move(rule));
                }
            }
        }
        diagnostics_.throw_if_errors();
        result_.metamodel = std::make_shared<const metamodel::Metamodel>(std::move(choice_.metamodel));
        check_backward_links(result_, diagnostics_);
        return std::move(result_);
    }

  private:
    struct Undeclared {
        ClassId owner = 0;
        std::string name;
        bool is_reference = false;
        Location location;
    };

    const draft::Source& source_of(LayerId layer) const { return draft_.sources[runs_[layer].source]; }

    static std::size_t port_of(const draft::Rule& rule, const draft::Node& node, const LayerRun& run) {
        return rule.models[node.model].value_or(run.port);
    }

    /// The ports that some layer reads, and then the layers as they run.
    std::vector<std::size_t> used_sources() {
        for (const LayerRun& run : runs_) {
            ports_[run.port] = 0;
            for (const draft::Rule& rule : draft_.sources[run.source].rules) {
                if (rule.nodes.size() > draft::max_nodes) {
                    throw InputError(rule.location,
                                     fmt::format("a rule may have at most {} classes", draft::max_nodes));
                }
                for (const std::optional<std::size_t>& port : rule.models) {
                    if (port && !draft_.sources[*port].is_port) {
                        throw InputError(rule.location, "this rule matches in a layer", "it can only match in a port");
                    }
                    ports_[port.value_or(run.port)] = 0;
                }
            }
        }
        std::vector<std::size_t> used;
        for (std::size_t index = 0; index < draft_.sources.size(); ++index) {
            if (ports_.contains(index)) {
                ports_[index] = static_cast<PortId>(used.size());
                used.push_back(index);
            } else if (draft_.sources[index].is_port) {
                diagnostics_.warning(draft_.sources[index].location, "no layer reads this port",
                                     "it is left out, and takes no input model");
            }
        }
        for (const LayerRun& run : runs_) {
            used.push_back(run.source);
        }
        return used;
    }

    std::vector<ClassUses> class_uses() const {
        std::vector<ClassUses> uses(draft_.sources.size());
        for (const LayerRun& run : runs_) {
            for (const draft::Rule& rule : draft_.sources[run.source].rules) {
                for (const draft::Node& node : rule.nodes) {
                    if (node.kind != draft::Node::Kind::apply) {
                        uses[port_of(rule, node, run)].push_back(&node);
                    } else if (node.group.empty()) {
                        uses[run.source].push_back(&node);
                    }
                }
            }
        }
        return uses;
    }

    template <class Test>
    std::optional<LayerId> nearest_before(LayerId layer, Test test) const {
        std::optional<LayerId> before = runs_[layer].previous;
        while (before && !test(*before)) {
            before = runs_[*before].previous;
        }
        return before;
    }

    void add_ports_and_layers() {
        UniqueNames port_names;
        for (const auto& [index, id] : ports_) {
            const draft::Source& port = draft_.sources[index];
            result_.ports.push_back({port_names.take(port.name.empty() ? fmt::format("input {}", id + 1) : port.name),
                                     choice_.packages[index], port.location});
        }
        UniqueNames layer_names;
        for (LayerId id = 0; id < runs_.size(); ++id) {
            const draft::Source& source = source_of(id);
            const std::vector<metamodel::PackageId>& packages = choice_.packages[runs_[id].source];
            const auto base = nearest_before(id, [&](LayerId before) {
                return source_of(before).metamodel_name == source.metamodel_name &&
                       source_of(before).group == source.group && result_.layers[before].packages == packages;
            });
            const bool is_rerun = id > 0 && runs_[id - 1].source == runs_[id].source;
            std::string name =
                is_rerun ? result_.layers.back().name
                         : layer_names.take(source.name.empty() ? fmt::format("layer {}", id + 1) : source.name);
            result_.layers.push_back({std::move(name), source.group, base, packages, source.path, {}, source.location});
        }
    }

    /// The package that the node names, or nothing if that name is no use.
    std::string_view package_of(const draft::Node& node, std::span<const metamodel::PackageId> packages) {
        const auto is_named = [&](metamodel::PackageId id) {
            return choice_.metamodel.packages[id].name == node.package;
        };
        if (!draft_.is_lenient || node.package.empty() || std::ranges::any_of(packages, is_named)) {
            return node.package;
        }
        if (unknown_packages_.insert(node.package).second) {
            diagnostics_.warning(node.location, fmt::format("the metamodel has no package {}", in_quotes(node.package)),
                                 "the classes that name it are found by their names alone");
        }
        return {};
    }

    /// The layer in whose output a backward link looks.
    std::optional<LayerId> layer_seen(const draft::Node& node, LayerId layer) {
        if (!node.group.empty() && !(draft_.is_lenient && node.group == source_of(layer).name)) {
            const auto other = nearest_before(layer, [&](LayerId before) {
                return source_of(before).group == node.group &&
                       !classes_named(choice_.metamodel, result_.layers[before].packages, "", node.type).empty();
            });
            if (other) {
                return other;
            }
            diagnostics_.warning(node.location,
                                 fmt::format("no earlier layer of the group {} has this class", in_quotes(node.group)),
                                 "the backward link looks in the layer's own output");
        }
        return result_.layers[layer].base;
    }

    std::optional<std::vector<Node>> nodes_of(const draft::Rule& rule, LayerId layer) {
        std::vector<Node> nodes;
        for (NodeId id = 0; id < rule.nodes.size(); ++id) {
            const draft::Node& given = rule.nodes[id];
            Node node{.name = given.name,
                      .is_exact = given.is_exact,
                      .is_output = given.kind == draft::Node::Kind::apply,
                      .location = given.location};
            if (!node.is_output) {
                node.port = ports_.at(port_of(rule, given, runs_[layer]));
            } else if (is_reused(rule, id)) {
                node.seen_in = layer_seen(given, layer);
            }
            const std::vector<metamodel::PackageId>& packages =
                node.is_output ? result_.layers[node.seen_in.value_or(layer)].packages
                               : result_.ports[node.port].packages;
            if (const auto type = find_class(choice_.metamodel, packages, package_of(given, packages), given.type,
                                             given.location, diagnostics_)) {
                node.type = *type;
                nodes.push_back(std::move(node));
            }
        }
        return nodes.size() == rule.nodes.size() ? std::optional(std::move(nodes)) : std::nullopt;
    }

    void note_undeclared(const draft::Rule& rule, const std::vector<Node>& nodes) {
        const auto note = [&](NodeId node, const std::string& name, bool is_reference, const Location& location) {
            if (nodes[node].is_output && !name.empty() && !choice_.metamodel.find_feature(nodes[node].type, name)) {
                undeclared_.push_back({nodes[node].type, name, is_reference, location});
            }
        };
        for (const draft::Link& link : rule.links) {
            note(link.source, link.reference, true, link.location);
        }
        for (NodeId node = 0; node < nodes.size(); ++node) {
            for (const draft::Attribute& attribute : rule.nodes[node].attributes) {
                if (!is_reused(rule, node)) {
                    note(node, attribute.name, false, attribute.location);
                }
            }
        }
    }

    /// Each becomes a feature that is not kept, so contracts see what the rules write and no file does.
    void add_undeclared() {
        metamodel::Metamodel& metamodel = choice_.metamodel;
        std::ranges::stable_sort(undeclared_, {},
                                 [&](const Undeclared& one) { return metamodel.classes[one.owner].ancestors.size(); });
        for (const Undeclared& one : undeclared_) {
            if (!features_below(metamodel, one.owner, one.name).empty()) {
                continue;
            }
            diagnostics_.warning(one.location,
                                 fmt::format("{} has no {} {}, so what the rules write there is not saved",
                                             metamodel.classes[one.owner].name,
                                             one.is_reference ? "reference" : "attribute", in_quotes(one.name)),
                                 "contracts still see it; to save it, add it to " +
                                     metamodel.packages[metamodel.classes[one.owner].package].file);
            for (ClassId type = 0; type < metamodel.classes.size(); ++type) {
                if (metamodel.is_a(type, one.owner)) {
                    metamodel.classes[type].features.push_back(static_cast<FeatureId>(metamodel.features.size()));
                }
            }
            metamodel.features.push_back({.name = one.name,
                                          .owner = one.owner,
                                          .is_reference = one.is_reference,
                                          .upper = one.is_reference ? metamodel::unbounded : 1,
                                          .is_kept = false});
        }
    }

    const draft::Transformation& draft_;
    Diagnostics& diagnostics_;
    std::vector<LayerRun> runs_;
    std::map<std::size_t, PortId> ports_;  // by source
    MetamodelChoice choice_;
    std::set<std::string> unknown_packages_;
    std::vector<Undeclared> undeclared_;
    Transformation result_;
};

}  // namespace

Transformation resolve(const draft::Transformation& draft, std::span<const std::string> metamodels,
                       Diagnostics& diagnostics, std::vector<std::string>* files) {
    return TransformationResolver(draft, diagnostics).resolve(metamodels, files);
}

}  // namespace lockstep::transform
