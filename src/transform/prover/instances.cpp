#include "transform/prover/instances.hpp"

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

constexpr std::size_t occurrences_at_a_time = 16;

}  // namespace

Literal Instances::literal_of(const Sentence& sentence, Binding& binding) {
    const Literal literal = instance_of(sentence, binding).literal;
    return sentence.is_negated ? -literal : literal;
}

Instances::Instance& Instances::instance_of(const Sentence& sentence, Binding& binding) {
    std::vector<Element> elements(sentence.free.size());
    std::ranges::transform(sentence.free, elements.begin(), [&](Variable variable) { return binding[variable]; });
    Instance& instance = instances_[std::pair(&sentence, std::move(elements))];
    if (instance.literal == 0) {
        instance.literal = sentence.variables.empty() ? sat_.all_of(conjuncts(sentence, binding)) : sat_.add_variable();
    }
    return instance;
}

std::vector<Literal> Instances::conjuncts(const Sentence& sentence, Binding& binding) {
    std::vector<Literal> literals;
    literals.reserve(sentence.variables.size() + sentence.atoms.size() + sentence.parts.size() + 1);
    for (const auto& [variable, sort] : sentence.variables) {
        literals.push_back(universe_.is_in(binding[variable], sort));
    }
    for (const Atom& atom : sentence.atoms) {
        literals.push_back(universe_.literal_of(atom, binding));
        if (literals.back() == -always) {
            return literals;
        }
    }
    for (const Sentence& part : sentence.parts) {
        literals.push_back(literal_of(part, binding));
    }
    return literals;
}

void Instances::refine(const Sentence& sentence, bool believed, const Candidate& candidate, Binding& binding) {
    Instance& instance = instance_of(sentence, binding);
    if (believed == sentence.is_negated) {
        refine_absence(sentence, instance.literal, candidate, binding);
    } else if (!sentence.variables.empty() && !instance.first_choice) {
        instance.first_choice = choices_.add(sentence, instance.literal, binding);
        for (const Atom& atom : sentence.atoms) {
            if (std::ranges::none_of(atom.arguments,
                                     [&](Variable one) { return position_of(one, sentence).has_value(); })) {
                sat_.add({-instance.literal, universe_.literal_of(atom, binding)});
            }
        }
    } else {
        refine_witness(sentence, instance, candidate, binding);
    }
}

void Instances::refine_absence(const Sentence& sentence, Literal occurs, const Candidate& candidate, Binding& binding) {
    std::size_t found = 0;
    candidate.find(sentence, binding, [&] {
        const auto doubted = std::ranges::find_if(
            sentence.parts, [&](const Sentence& part) { return sat_.is_true(-literal_of(part, binding)); });
        if (!sentence.variables.empty()) {
            std::vector<Literal> clause = conjuncts(sentence, binding);
            std::ranges::transform(clause, clause.begin(), std::negate());
            clause.push_back(occurs);
            sat_.add(clause);
        }
        if (doubted != sentence.parts.end()) {
            refine(*doubted, false, candidate, binding);
        }
        return ++found == occurrences_at_a_time;
    });
}

void Instances::refine_witness(const Sentence& sentence, const Instance& instance, const Candidate& candidate,
                               Binding& binding) {
    std::vector<Literal> taken;
    for (const auto& [variable, sort] : sentence.variables) {
        const std::optional<Choices::Option> option = choices_.taken(*instance.first_choice + taken.size());
        if (!option) {
            return;
        }
        binding[variable] = option->element;
        taken.push_back(option->is_taken);
    }
    const auto demand = [&](Literal literal, const std::vector<Variable>& variables) {
        std::vector<Literal> clause{-instance.literal, literal};
        for (const Variable variable : variables) {
            if (const std::optional<std::size_t> position = position_of(variable, sentence)) {
                clause.push_back(-taken[*position]);
            }
        }
        sat_.add(clause);
    };
    for (const Atom& atom : sentence.atoms) {
        if (const Literal literal = universe_.literal_of(atom, binding); !sat_.is_true(literal)) {
            demand(literal, atom.arguments);
        }
    }
    for (const Sentence& part : sentence.parts) {
        if (const Literal literal = literal_of(part, binding); !sat_.is_true(literal)) {
            demand(literal, part.free);
        } else if (!candidate.holds(part, binding)) {
            refine(part, true, candidate, binding);
        }
    }
}

}  // namespace lockstep::transform::prover
