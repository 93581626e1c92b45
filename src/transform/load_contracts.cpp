#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "transform/contract_warnings.hpp"
#include "transform/load.hpp"
#include "transform/resolve.hpp"
#include "transform/text/compose.hpp"
#include "transform/text/read.hpp"

namespace lockstep::transform {
namespace {

class ContractLoader {
  public:
    ContractLoader(const Transformation& transformation, Diagnostics& diagnostics)
        : transformation_(transformation), diagnostics_(diagnostics) {}

    void read(const std::string& first) {
        for (std::deque<syntax::Name> open{{first, {}}}; !open.empty(); open.pop_front()) {
            const auto [path, location] = open.front();
            std::error_code error;
            const std::string identity = std::filesystem::canonical(path, error).string();
            if (error && location) {
                diagnostics_.error(location, fmt::format("cannot read {}: {}", in_quotes(path), error.message()),
                                   "a path is relative to the file that has it");
            } else if (error || seen_.insert(identity).second) {
                files_.push_back({path, read_contracts(path, diagnostics_)});
                for (const syntax::Name& name : files_.back().content.imports) {
                    open.push_back({metamodel::path_beside(path, name.text), name.location});
                }
            }
        }
    }

    void add_formula(const std::string& text) {
        files_.push_back({.path = "formula"});
        files_.back().content.statements.push_back(
            syntax::parse_statement(all_of(Source::from_text("--formula", text)), diagnostics_));
    }

    Contracts contracts() {
        diagnostics_.throw_if_errors();
        for (File& file : files_) {
            resolve_parts(file);
        }
        diagnostics_.throw_if_errors();
        std::vector<std::vector<Contract>> stated;
        stated.reserve(files_.size());
        for (const File& file : files_) {
            stated.push_back(state(file));
        }
        diagnostics_.throw_if_errors();
        for (std::size_t index = 0; index < files_.size(); ++index) {
            add_unused_parts(files_[index]);
            std::ranges::move(stated[index], std::back_inserter(result_.contracts));
        }
        if (result_.contracts.empty()) {
            throw InputError::in_file(files_.empty() ? "" : files_[0].path, "there is no contract",
                                      "give a .syvolt file, or a .contracts file with 'contract Name: FORMULA'");
        }
        return std::move(result_);
    }

  private:
    struct File {
        std::string path;
        syntax::ContractsFile content;
        std::vector<Part> parts;
    };

    void resolve_parts(File& file) {
        file.parts.reserve(file.content.parts.size());
        for (const draft::Rule& written : file.content.parts) {
            file.parts.push_back(resolve_part(written, transformation_, diagnostics_));
            named_[written.name].emplace_back(&file, &file.parts.back());
        }
    }

    /// A file's own parts hide those of others.
    const Part* find_part(const metamodel::QualifiedName& name, const File& from) {
        const auto entry = named_.find(name.name);
        if (entry == named_.end()) {
            std::vector<std::string> known;
            known.reserve(named_.size());
            for (const auto& each : named_) {
                known.push_back(each.first);
            }
            diagnostics_.error(name.location, "there is no part " + in_quotes(name.name),
                               suggestion(name.name, known, "give or import the file that has it"));
            return nullptr;
        }
        auto found = entry->second;
        if (std::ranges::any_of(found, [&](const auto& each) { return each.first == &from; })) {
            std::erase_if(found, [&](const auto& each) { return each.first != &from; });
        }
        if (found.size() > 1) {
            diagnostics_.error(name.location, "several parts are named " + in_quotes(name.name),
                               fmt::format("one is in {} and one in {}; rename one", printable(found[0].first->path),
                                           printable(found[1].first->path)));
            return nullptr;
        }
        used_.insert(found[0].second);
        note_use(name_in(name.location, name.name), name_in(found[0].second->location, name.name));
        return found[0].second;
    }

    /// Gives the file's contracts, and keeps its assumptions.
    std::vector<Contract> state(const File& file) {
        std::vector<Contract> contracts;
        const PartFinder finder = [&](const metamodel::QualifiedName& name) { return find_part(name, file); };
        for (const syntax::Statement& statement : file.content.statements) {
            if (diagnostics_.full()) {
                break;
            }
            Contract contract = compose(statement, finder, transformation_, diagnostics_);
            if (statement.is_assumption) {
                assume(std::move(contract));
                continue;
            }
            if (contract.name.empty()) {
                contract.name = unique_name(std::filesystem::path(file.path).stem().string());
            } else if (!names_.try_emplace(contract.name, 1).second) {
                diagnostics_.error(contract.location, "there is a contract " + in_quotes(contract.name) + " already",
                                   "give this one another name");
            }
            contracts.push_back(std::move(contract));
        }
        return contracts;
    }

    void assume(Contract assumption) {
        if (const auto node = std::ranges::find_if(assumption.nodes, &Node::is_output);
            node != assumption.nodes.end()) {
            diagnostics_.error(node->location, "an assumption speaks of the output",
                               "it may speak of the input alone; in a contract, write 'if ... then ...'");
        }
        if (assumption.name.empty()) {
            assumption.name = fmt::format("assumption {}", result_.assumptions.size() + 1);
        }
        result_.assumptions.push_back(std::move(assumption));
    }

    void add_unused_parts(const File& file) {
        for (const Part& part : file.parts) {
            if (used_.contains(&part)) {
                continue;
            }
            if (!part.pivots.empty()) {
                diagnostics_.warning(
                    part.location,
                    fmt::format("{} has pivots, but no formula uses it, so it is a contract of its own",
                                in_quotes(part.name)),
                    "say how the parts combine, as in --formula 'Name: if A then (B and not C)'");
            } else if (is_empty(part.post)) {
                diagnostics_.warning(part.location, in_quotes(part.name) + " asks for nothing, so it always holds",
                                     "give it a postcondition, or use it in a formula");
            }
            result_.contracts.push_back(contract_of(part));
            result_.contracts.back().name = unique_name(part.name);
        }
    }

    std::string unique_name(const std::string& wanted) {
        std::string name = wanted;
        while (!names_.try_emplace(name, 1).second) {
            name = fmt::format("{}_{}", wanted, ++names_[wanted]);
        }
        return name;
    }

    const Transformation& transformation_;
    Diagnostics& diagnostics_;
    std::set<std::string> seen_;
    std::deque<File> files_;
    std::map<std::string, std::vector<std::pair<const File*, const Part*>>> named_;
    std::set<const Part*> used_;
    std::map<std::string, std::size_t> names_;  // of contracts, with the last number that was added to each
    Contracts result_;
};

}  // namespace

Contracts load_contracts(std::span<const std::string> paths, std::span<const std::string> formulas,
                         const Transformation& transformation, Diagnostics& diagnostics) {
    ContractLoader loader(transformation, diagnostics);
    for (const std::string& path : paths) {
        loader.read(path);
    }
    for (const std::string& formula : formulas) {
        loader.add_formula(formula);
    }
    Contracts contracts = loader.contracts();
    for (const std::vector<Contract>* const list : {&contracts.assumptions, &contracts.contracts}) {
        for (const Contract& contract : *list) {
            warn_of_misleading_texts(contract, transformation, diagnostics);
        }
    }
    return contracts;
}

}  // namespace lockstep::transform
