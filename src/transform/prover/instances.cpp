#include "transform/prover/instances.hpp"

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

constexpr std::size_t occurrences_at_a_time = 16;

/// Where `variable` stands among those that the sentence binds, if it does.
std::optional<std::size_t> position_of(Variable variable, const Sentence& sentence) {
    const auto found = std::ranges::find(sentence.variables, variable, &std::pair<Variable, Sort>::first);
    return found == sentence.variables.end() ? std::nullopt : std::optional(found - sentence.variables.begin());
}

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
    } else if (instance.options.size() < sentence.variables.size()) {
        add_options(sentence, instance, binding);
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

void Instances::add_options(const Sentence& sentence, Instance& instance, Binding& binding) {
    std::vector<Literal> conditions{instance.literal};
    std::size_t depth = 0;
    for (const Variable variable : sentence.free) {
        conditions.push_back(universe_.exists(binding[variable]));
        depth = std::max(depth, depths_[binding[variable]]);
    }
    const Literal is_needed = sat_.all_of(std::move(conditions));
    for (const auto& [variable, sort] : sentence.variables) {
        const Element fresh = universe_.add(sort);
        depths_.push_back(depth + 1);
        std::vector<Option>& options = instance.options.emplace_back();
        std::vector<Literal> choice{-is_needed};
        for (Element element = 0; element < fresh; ++element) {
            if (universe_.may_be(element, sort)) {
                options.push_back({element, sat_.add_variable()});
                sat_.add({-options.back().is_taken, universe_.is_in(element, sort)});
            }
        }
        options.push_back({fresh, universe_.exists(fresh)});
        for (const Option& option : options) {
            sat_.add({-option.is_taken, is_needed});
            choice.push_back(option.is_taken);
        }
        sat_.add(choice);
    }
    for (const Atom& atom : sentence.atoms) {
        if (atom.kind != Atom::Kind::text) {
            demand_of_all_options(sentence, instance, atom, binding);
        }
    }
}

/// That saves many rounds, where it takes few clauses.
void Instances::demand_of_all_options(const Sentence& sentence, const Instance& instance, const Atom& atom,
                                      Binding& binding) {
    constexpr std::size_t max_clauses = 100;
    std::vector<std::size_t> positions;
    std::size_t combinations = 1;
    for (const Variable variable : atom.arguments) {
        const std::optional<std::size_t> position = position_of(variable, sentence);
        if (position && std::ranges::count(positions, *position) == 0) {
            positions.push_back(*position);
            combinations = std::min(combinations * instance.options[*position].size(), max_clauses + 1);
        }
    }
    for (std::size_t number = 0; combinations <= max_clauses && number < combinations; ++number) {
        std::vector<Literal> clause{-instance.literal};
        std::size_t rest = number;
        for (const std::size_t position : positions) {
            const std::vector<Option>& options = instance.options[position];
            binding[sentence.variables[position].first] = options[rest % options.size()].element;
            clause.push_back(-options[rest % options.size()].is_taken);
            rest /= options.size();
        }
        clause.push_back(universe_.literal_of(atom, binding));
        sat_.add(clause);
    }
}

void Instances::refine_witness(const Sentence& sentence, const Instance& instance, const Candidate& candidate,
                               Binding& binding) {
    std::vector<Literal> taken;
    for (const std::vector<Option>& options : instance.options) {
        const auto option =
            std::ranges::find_if(options, [&](const Option& one) { return sat_.is_true(one.is_taken); });
        if (option == options.end()) {
            return;  // the options are as new as this round
        }
        binding[sentence.variables[taken.size()].first] = option->element;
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
