#include "transform/prover/sentence.hpp"

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

/// How far back a repeated part is looked for. Repeats come from symmetric patterns, and so lie close together.
constexpr std::size_t recent_parts = 64;

void make_unique(std::vector<Variable>& variables) {
    std::ranges::sort(variables);
    variables.erase(std::ranges::unique(variables).begin(), variables.end());
}

/// Tests each atom as soon as it can, and follows links from what is bound before it starts anywhere new.
std::vector<Sentence::Step> plan_of(const Sentence& sentence) {
    using Step = Sentence::Step;
    std::vector<Step> plan;
    auto unbound = sentence.variables;
    const auto find_unbound = [&](Variable variable) {
        return std::ranges::find(unbound, variable, &std::pair<Variable, Sort>::first);
    };
    std::vector<bool> is_planned(sentence.atoms.size());
    while (true) {
        std::optional<std::pair<std::size_t, std::uint32_t>> best;  // how many arguments are bound, and the atom
        for (std::uint32_t index = 0; index < sentence.atoms.size(); ++index) {
            const Atom& atom = sentence.atoms[index];
            if (is_planned[index]) {
                continue;
            }
            const std::size_t bound = std::ranges::count_if(
                atom.arguments, [&](Variable variable) { return find_unbound(variable) == unbound.end(); });
            if (bound == atom.arguments.size()) {
                plan.push_back({Step::Kind::test, index});
                is_planned[index] = true;
            } else if (atom.kind == Atom::Kind::relation && !atom.is_negated && (!best || bound > best->first)) {
                best = {bound, index};
            }
        }
        if (unbound.empty()) {
            return plan;
        }
        Step& step = plan.emplace_back(Step{best ? Step::Kind::scan : Step::Kind::enumerate, best ? best->second : 0});
        if (best) {
            is_planned[step.atom] = true;
        }
        for (const Variable variable : best ? sentence.atoms[step.atom].arguments : std::vector{unbound[0].first}) {
            if (const auto found = find_unbound(variable); found != unbound.end()) {
                step.binds.push_back(*found);
                unbound.erase(found);
            }
        }
    }
}

}  // namespace

Atom in_sort(Variable variable, Sort sort) { return {Atom::Kind::sort, sort, {variable}}; }

Atom related(Relation relation, std::vector<Variable> arguments) {
    return {Atom::Kind::relation, relation, std::move(arguments)};
}

Atom same(Variable left, Variable right) {
    return {Atom::Kind::same, 0, {std::min(left, right), std::max(left, right)}};
}

Atom equal_texts(Equation equation) {
    Atom atom{.kind = Atom::Kind::text, .equation = std::move(equation)};
    for (const Text* side : {&atom.equation.left, &atom.equation.right}) {
        for (const Letter letter : *side) {
            if (letter.is_unknown()) {
                atom.arguments.push_back(letter.object);
            }
        }
    }
    make_unique(atom.arguments);
    return atom;
}

Atom operator!(Atom atom) {
    atom.is_negated = !atom.is_negated;
    return atom;
}

void Sentence::add(Atom atom) {
    std::optional<bool> plain;
    if (atom.kind == Atom::Kind::text) {
        plain = simplify(atom.equation);
    } else if (atom.kind == Atom::Kind::same && atom.arguments[0] == atom.arguments[1]) {
        plain = true;
    }
    if (plain == atom.is_negated) {
        *this = truth_value(false);
    } else if (!plain && !is_false() && std::ranges::find(atoms, atom) == atoms.end()) {
        atoms.push_back(std::move(atom));
    }
}

void Sentence::add(Sentence part) {
    if (is_false() || part.is_false()) {
        *this = truth_value(false);
    } else if (part.variables.empty() && !part.is_negated) {
        for (Atom& atom : part.atoms) {
            add(std::move(atom));
        }
        for (Sentence& inner : part.parts) {
            add(std::move(inner));
        }
    } else if (part.variables.empty() && part.atoms.size() == 1 && part.parts.empty()) {
        add(!std::move(part.atoms[0]));
    } else if (part.variables.empty() && part.atoms.empty() && part.parts.size() == 1) {
        add(!std::move(part.parts[0]));
    } else if (std::find(parts.end() - std::min(parts.size(), recent_parts), parts.end(), part) == parts.end()) {
        parts.push_back(std::move(part));
    }
}

bool Sentence::operator==(const Sentence& other) const {
    return is_negated == other.is_negated && variables == other.variables && atoms == other.atoms &&
           parts == other.parts;
}

Sentence truth_value(bool value) { return {.is_negated = !value}; }

Sentence operator!(Sentence sentence) {
    sentence.is_negated = !sentence.is_negated;
    return sentence;
}

Sentence conjunction(std::vector<Sentence> parts) {
    Sentence all;
    for (Sentence& part : parts) {
        all.add(std::move(part));
    }
    return all;
}

Sentence disjunction(std::vector<Sentence> parts) {
    Sentence none;
    for (Sentence& part : parts) {
        none.add(!std::move(part));
    }
    return !std::move(none);
}

std::vector<Sentence> cases_of(Sentence sentence) {
    std::vector<Sentence> cases;
    if (!sentence.variables.empty() || (!sentence.is_negated && sentence.parts.size() != 1)) {
        cases.push_back(std::move(sentence));
        return cases;
    }
    for (Sentence& part : sentence.parts) {
        std::ranges::move(cases_of(sentence.is_negated ? !std::move(part) : std::move(part)),
                          std::back_inserter(cases));
    }
    return cases;
}

void seal(Sentence& sentence) {
    Variable& limit = sentence.variable_limit;
    std::vector<Variable>& free = sentence.free;
    free.clear();
    for (Sentence& part : sentence.parts) {
        seal(part);
        limit = std::max(limit, part.variable_limit);
        free.insert(free.end(), part.free.begin(), part.free.end());
    }
    for (const Atom& atom : sentence.atoms) {
        free.insert(free.end(), atom.arguments.begin(), atom.arguments.end());
    }
    make_unique(free);
    for (const auto& [variable, sort] : sentence.variables) {
        std::erase(free, variable);
        limit = std::max(limit, variable + 1);
    }
    sentence.plan = plan_of(sentence);
}

}  // namespace lockstep::transform::prover
