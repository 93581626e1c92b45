#include "notations/custom/instance.hpp"

#include <utility>

#include "rules/machine.hpp"

namespace lockstep::custom {

template <class Work>
auto Instance::explaining_faults(const Work& work) {
    try {
        return work();
    } catch (const rules::Fault& fault) {
        std::vector<Diagnostic> all = fault.diagnostics();
        for (const rules::Term term : fault.context) {
            if (const std::optional<std::size_t> node = node_of(term); node && *node != 0) {
                all.push_back(InputError(tree_.location_of(*node), "that happened in this part of the model")
                                  .diagnostics()
                                  .front());
                break;
            }
        }
        throw InputError(std::move(all));
    }
}

Instance::Instance(std::shared_ptr<const Language> language, const std::shared_ptr<const Source>& source,
                   Diagnostics& diagnostics)
    : language_(std::move(language)),
      tree_(parse_model(*language_, source, terms)),
      compiled_(rules::compile(language_->program, terms, tree_.root())),
      interpreter_(rules::interpret(language_->program, terms, tree_.root())) {
    explaining_faults([&] { check_model(*language_, tree_, terms, *compiled_, diagnostics); });
    diagnostics.throw_if_errors();
}

rules::Evaluator& Instance::evaluator(By by) { return by == By::interpreter ? *interpreter_ : *compiled_; }

rules::Term Instance::apply(rules::DefinitionId function, std::initializer_list<rules::Term> arguments, By by) {
    return explaining_faults([&] { return evaluator(by).apply(function, arguments); });
}

rules::Answers Instance::solve(rules::DefinitionId relation, std::initializer_list<rules::Term> inputs, By by) {
    return explaining_faults([&] {
        try {
            return evaluator(by).solve(relation, inputs);
        } catch (const InputError&) {
            if (by == By::interpreter) {
                compiled_->solve(relation, inputs);  // which tells where in the model
            }
            throw;
        }
    });
}

std::vector<std::shared_ptr<const rules::Derivation>> Instance::derive(rules::DefinitionId relation,
                                                                       std::initializer_list<rules::Term> inputs) {
    return explaining_faults([&] { return interpreter_->derive(relation, inputs); });
}

std::optional<std::size_t> Instance::node_of(rules::Term term) {
    if (nodes_.empty()) {
        for (std::size_t node = 0; node < tree_.nodes.size(); ++node) {
            nodes_.try_emplace(tree_.nodes[node].term, node);
        }
    }
    const auto found = nodes_.find(term);
    return found != nodes_.end() && terms.symbol_of(term) >= rules::first_constructor && !terms.children(term).empty()
               ? std::optional(found->second)
               : std::nullopt;
}

void Instance::reject(rules::DefinitionId definition, const std::string& message, const std::string& hint) const {
    throw InputError(language_->program.definitions[definition].location, message, hint);
}

}  // namespace lockstep::custom
