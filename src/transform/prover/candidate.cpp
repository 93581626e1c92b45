#include "transform/prover/candidate.hpp"

#include <algorithm>
#include <string>

#include "base/budget.hpp"

namespace lockstep::transform::prover {
namespace {

class Join {
  public:
    Join(const Candidate& candidate, const Sentence& sentence, Binding& binding, const std::function<bool()>& visit)
        : candidate_(candidate), sentence_(sentence), binding_(binding), visit_(visit) {}

    bool from(std::size_t index) {
        using Kind = Sentence::Step::Kind;
        if (index == sentence_.plan.size()) {
            return std::ranges::all_of(sentence_.parts,
                                       [&](const Sentence& part) { return candidate_.holds(part, binding_); }) &&
                   visit_();
        }
        const Sentence::Step& step = sentence_.plan[index];
        if (step.kind == Kind::test) {
            const Atom& atom = sentence_.atoms[step.atom];
            return is_true(atom) != atom.is_negated && from(index + 1);
        }
        checkpoint();
        if (step.kind == Kind::enumerate) {
            return std::ranges::any_of(
                candidate_.elements, [&](Element element) { return bind(step.binds[0], element) && from(index + 1); });
        }
        const std::vector<Variable>& arguments = sentence_.atoms[step.atom].arguments;
        return any_tuple(sentence_.atoms[step.atom], [&](const Element* tuple) {
            const auto takes = [&](const std::pair<Variable, Sort>& variable) {
                return bind(variable, tuple[std::ranges::find(arguments, variable.first) - arguments.begin()]);
            };
            return std::ranges::all_of(step.binds, takes) && agrees(arguments, tuple) && from(index + 1);
        });
    }

  private:
    bool bind(std::pair<Variable, Sort> variable, Element element) {
        binding_[variable.first] = element;
        return candidate_.vocabulary->has(variable.second, candidate_.classes[element]);
    }

    bool agrees(const std::vector<Variable>& arguments, const Element* tuple) const {
        return std::equal(arguments.begin(), arguments.end(), tuple,
                          [&](Variable variable, Element element) { return binding_[variable] == element; });
    }

    template <class Test>
    bool any_tuple(const Atom& atom, const Test& test) const {
        const std::vector<Element>& tuples = candidate_.tuples[atom.symbol];
        for (std::size_t first = 0; first < tuples.size(); first += atom.arguments.size()) {
            if (test(&tuples[first])) {
                return true;
            }
        }
        return false;
    }

    bool is_true(const Atom& atom) const {
        const auto argument = [&](std::size_t index) { return binding_[atom.arguments[index]]; };
        switch (atom.kind) {
            case Atom::Kind::sort:
                return candidate_.vocabulary->has(atom.symbol, candidate_.classes[argument(0)]);
            case Atom::Kind::relation:
                return any_tuple(atom, [&](const Element* tuple) { return agrees(atom.arguments, tuple); });
            case Atom::Kind::same:
                return argument(0) == argument(1);
            case Atom::Kind::ascending:
                return argument(0) < argument(1);
            case Atom::Kind::set:
                return candidate_.is_set({argument(0), atom.symbol});
            case Atom::Kind::text:
                break;
        }
        const auto value = [&](Letter unknown) { return candidate_.value({binding_[unknown.object], unknown.symbol}); };
        return matches(filled(atom.equation.left, value), filled(atom.equation.right, value));
    }

    const Candidate& candidate_;
    const Sentence& sentence_;
    Binding& binding_;
    const std::function<bool()>& visit_;
};

}  // namespace

Text Candidate::sample(Letter unknown, std::size_t variant) const {
    using metamodel::ValueKind;
    const metamodel::Metamodel& metamodel = vocabulary->metamodel();
    const metamodel::Feature& feature = metamodel.features[unknown.symbol];
    const std::vector<std::string>& literals = feature.type.literals;
    if (!feature.is_kept) {
        return text_of(feature.default_value.value_or(""));
    }
    if (feature.type.kind == ValueKind::boolean) {
        return text_of(variant % 2 == 0 ? "false" : "true");
    }
    if (feature.type.kind == ValueKind::enumeration) {
        return text_of(literals.empty() ? "" : literals[variant % literals.size()]);
    }
    const std::size_t rank = std::ranges::find(elements, unknown.object) - elements.begin();
    const std::string number = std::to_string(1 + rank + variant * elements.size());
    if (feature.type.kind != ValueKind::text) {
        return text_of(feature.type.canonical(number).value_or(number));
    }
    return text_of((feature.name == "name" ? metamodel.classes[classes[unknown.object]].name : feature.name) + number);
}

Text Candidate::value(Letter unknown) const {
    const auto found = values.find(unknown);
    return found == values.end() ? sample(unknown) : found->second;
}

bool Candidate::is_set(Letter unknown) const {
    const metamodel::Feature& feature = vocabulary->metamodel().features[unknown.symbol];
    return feature.default_value || (feature.is_kept && !unset.contains(unknown));
}

bool Candidate::has(Relation relation, std::span<const Element> tuple) const {
    const std::vector<Element>& all = tuples[relation];
    for (auto first = all.begin(); first != all.end(); first += tuple.size()) {
        if (std::equal(tuple.begin(), tuple.end(), first)) {
            return true;
        }
    }
    return false;
}

bool Candidate::holds(const Sentence& sentence, Binding& binding) const {
    return find(sentence, binding, [] { return true; }) != sentence.is_negated;
}

bool Candidate::find(const Sentence& sentence, Binding& binding, const std::function<bool()>& visit) const {
    return Join(*this, sentence, binding, visit).from(0);
}

Equation bound(Equation equation, const Binding& binding) {
    for (Text* const side : {&equation.left, &equation.right}) {
        for (Letter& letter : *side) {
            letter.object = letter.is_unknown() ? binding[letter.object] : letter.object;
        }
    }
    return equation;
}

Text filled(const Text& text, const std::function<Text(Letter)>& value) {
    Text result;
    for (const Letter letter : text) {
        if (letter.is_unknown()) {
            const Text piece = value(letter);
            result.insert(result.end(), piece.begin(), piece.end());
            require_few_letters(result.size());
        } else {
            result.push_back(letter);
        }
    }
    return result;
}

}  // namespace lockstep::transform::prover
