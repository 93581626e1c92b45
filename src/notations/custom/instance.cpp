#include "notations/custom/instance.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "rules/machine.hpp"

namespace lockstep::custom {

template <class Work>
auto Instance::explaining_faults(const Work& work) {
    try {
        return work();
    } catch (const rules::Fault& fault) {
        throw in_model(fault, fault.context);
    }
}

Instance::Instance(const std::shared_ptr<const Language>& language, const std::string& path, Budget& budget,
                   Diagnostics& diagnostics)
    : Instance(language, diagnostics, [&](rules::Terms& store) {
          return language->abstract_syntax ? read_objects(*language->abstract_syntax, path, store, budget, diagnostics)
                                           : parse_model(*language, Source::from_file(path), store);
      }) {}

Instance::Instance(const std::shared_ptr<const Language>& language, const std::shared_ptr<const Source>& source,
                   Diagnostics& diagnostics)
    : Instance(language, diagnostics, [&](rules::Terms& store) { return parse_model(*language, source, store); }) {}

Instance::Instance(std::shared_ptr<const Language> language, Diagnostics& diagnostics,
                   const std::function<Tree(rules::Terms&)>& read)
    : language_(std::move(language)),
      tree_(read(terms)),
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

std::optional<std::size_t> Instance::first_node(rules::Term term) {
    if (nodes_.empty()) {
        for (std::size_t node = 0; node < tree_.nodes.size(); ++node) {
            nodes_.try_emplace(tree_.nodes[node].term, node);
        }
    }
    const auto found = nodes_.find(term);
    return found != nodes_.end() ? std::optional(found->second) : std::nullopt;
}

bool Instance::is_construct(rules::Term term) {
    return first_node(term) && terms.symbol_of(term) >= rules::first_constructor && !terms.children(term).empty();
}

/// A construct tells more than a name, which may stand in many places.
InputError Instance::in_model(const InputError& error, std::span<const rules::Term> context) {
    const auto is_part = [&](rules::Term term) {
        const bool says_little =
            terms.is_compound(term) ? terms.children(term).empty() : terms.symbol_of(term) != rules::symbol::text;
        return first_node(term).value_or(0) != 0 && !says_little;
    };
    auto part = std::ranges::find_if(context, [&](rules::Term term) { return is_part(term) && is_construct(term); });
    part = part != context.end() ? part : std::ranges::find_if(context, is_part);
    const InputError place =
        part != context.end()
            ? InputError(tree_.location_of(*first_node(*part)), "that concerns this part of the model")
            : InputError::in_file(tree_.source->name(), "that happened on this model");
    std::vector<Diagnostic> all = error.diagnostics();
    all.push_back(place.diagnostics().front());
    return InputError(std::move(all));
}

void Instance::reject(rules::DefinitionId definition, const std::string& message, const std::string& hint,
                      std::string_view name) {
    throw in_model(InputError(language_->program.definitions[definition].location, message, hint),
                   std::array{terms.text(name)});
}

}  // namespace lockstep::custom
