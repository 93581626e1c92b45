#include "transform/prover/universe.hpp"

#include <algorithm>

namespace lockstep::transform::prover {

Element Universe::add(Sort sort) {
    Entry& entry = elements_.emplace_back(Entry{sort});
    entry.classes.resize(vocabulary_.classes(sort).size());
    std::ranges::generate(entry.classes, [this] { return sat_.add_variable(); });
    sat_.add_at_most_one(entry.classes);
    entry.exists = sat_.any_of(entry.classes);
    return elements_.size() - 1;
}

Literal Universe::is_in(Element element, Sort sort) {
    const Entry& entry = elements_[element];
    sort = vocabulary_.meet(sort, entry.sort);
    if (sort == entry.sort) {
        return entry.exists;
    }
    const auto [found, is_new] = memberships_.try_emplace(std::pair(element, sort));
    if (is_new) {
        std::vector<Literal> classes;
        for (std::size_t index = 0; index < entry.classes.size(); ++index) {
            if (vocabulary_.has(sort, vocabulary_.classes(entry.sort)[index])) {
                classes.push_back(entry.classes[index]);
            }
        }
        found->second = sat_.any_of(std::move(classes));
    }
    return found->second;
}

Literal Universe::literal_of(const Atom& atom, const Binding& binding) {
    const auto argument = [&](std::size_t index) { return binding[atom.arguments[index]]; };
    Literal literal = always;
    switch (atom.kind) {
        case Atom::Kind::sort:
            literal = is_in(argument(0), atom.symbol);
            break;
        case Atom::Kind::relation: {
            std::vector<Element> elements(atom.arguments.size());
            std::ranges::transform(atom.arguments, elements.begin(), [&](Variable one) { return binding[one]; });
            literal = is_related(atom.symbol, std::move(elements));
            break;
        }
        case Atom::Kind::same:
            literal = argument(0) == argument(1) ? always : -always;
            break;
        case Atom::Kind::ascending:
            literal = argument(0) < argument(1) ? always : -always;
            break;
        case Atom::Kind::set:
            literal = introduce({argument(0), atom.symbol}).is_set;
            break;
        case Atom::Kind::text:
            literal = are_equal(bound(atom.equation, binding));
            break;
    }
    return atom.is_negated ? -literal : literal;
}

Literal Universe::is_related(Relation relation, std::vector<Element> elements) {
    const std::vector<Sort>& signature = vocabulary_.signature(relation);
    if (!std::ranges::equal(elements, signature, [this](Element one, Sort sort) { return may_be(one, sort); })) {
        return -always;
    }
    const auto [found, is_new] = relations_.try_emplace(std::pair(relation, elements));
    if (is_new) {
        found->second = sat_.add_variable();
        for (std::size_t index = 0; index < elements.size(); ++index) {
            sat_.add({-found->second, is_in(elements[index], signature[index])});
        }
        tuples_.push_back({relation, std::move(elements), found->second});
    }
    return found->second;
}

Literal Universe::are_equal(Equation equation) {
    if (const std::optional<bool> plain = simplify(equation)) {
        return *plain ? always : -always;
    }
    for (const Text* const side : {&equation.left, &equation.right}) {
        for (const Letter letter : *side) {
            if (letter.is_unknown()) {
                introduce(letter);
            }
        }
    }
    const auto [found, is_new] = equations_.try_emplace(equation);
    if (!is_new) {
        return found->second;
    }
    const Literal literal = sat_.add_variable();
    found->second = literal;
    const bool is_left = has_unknown(equation.left);
    const Text& unknown = is_left ? equation.left : equation.right;
    const Text& constant = is_left ? equation.right : equation.left;
    if (unknown.size() == 1 && !has_unknown(constant) && std::ranges::count(constant, wildcard) == 0) {
        const std::string text = spelled(constant);
        if (!text.empty() && vocabulary_.metamodel().features[unknown[0].symbol].type.canonical(text) != text) {
            sat_.add({-literal});
        }
        std::vector<Literal>& others = unknowns_[unknown[0]].constants;
        for (const Literal other : others) {
            sat_.add({-literal, -other});
        }
        others.push_back(literal);
    }
    return literal;
}

Universe::Unknown& Universe::introduce(Letter letter) {
    using metamodel::ValueKind;
    const auto [found, is_new] = unknowns_.try_emplace(letter);
    Unknown& unknown = found->second;
    if (!is_new) {
        return unknown;
    }
    const metamodel::Feature& feature = vocabulary_.metamodel().features[letter.symbol];
    const auto is = [&](std::string_view text) { return are_equal({{letter}, text_of(text)}); };
    if (!feature.is_kept) {
        unknown.is_set = feature.default_value ? always : -always;
        sat_.add({is(feature.default_value.value_or(""))});
        return unknown;
    }
    if (!feature.default_value && feature.lower == 0) {
        unknown.is_set = -sat_.add_variable();
    }
    sat_.add({unknown.is_set, is("")});
    if (feature.type.kind == ValueKind::boolean) {
        sat_.add({-unknown.is_set, is("false"), is("true")});
    } else if (!feature.type.literals.empty()) {
        std::vector<Literal> choices{-unknown.is_set};
        for (const std::string& literal : feature.type.literals) {
            choices.push_back(is(literal));
        }
        sat_.add(choices);
    } else if (feature.type.canonical("") != "" && feature.default_value != "") {
        sat_.add({-unknown.is_set, -is("")});
    }
    return unknown;
}

Literal Universe::exceeds(std::size_t count) {
    const auto more_than = [this](std::size_t prefix, std::size_t number) {
        return prefix == 0 ? -always : elements_[prefix - 1].counts[number];
    };
    for (std::size_t prefix = 0; prefix < elements_.size(); ++prefix) {
        std::vector<Literal>& counts = elements_[prefix].counts;
        while (counts.size() <= count) {
            const std::size_t number = counts.size();
            counts.push_back(sat_.add_variable());
            sat_.add({counts.back(), -more_than(prefix, number)});
            sat_.add({counts.back(), -exists(prefix), number == 0 ? -always : -more_than(prefix, number - 1)});
        }
    }
    return more_than(elements_.size(), count);
}

Candidate Universe::candidate() const {
    Candidate candidate{.vocabulary = &vocabulary_};
    candidate.classes.resize(elements_.size());
    for (Element element = 0; element < elements_.size(); ++element) {
        const Entry& entry = elements_[element];
        if (sat_.is_true(entry.exists)) {
            const auto chosen = std::ranges::find_if(entry.classes, [this](Literal one) { return sat_.is_true(one); });
            candidate.classes[element] = vocabulary_.classes(entry.sort)[chosen - entry.classes.begin()];
            candidate.elements.push_back(element);
        }
    }
    candidate.tuples.resize(vocabulary_.relation_count());
    for (const Tuple& tuple : tuples_) {
        if (sat_.is_true(tuple.literal)) {
            std::vector<Element>& tuples = candidate.tuples[tuple.relation];
            tuples.insert(tuples.end(), tuple.elements.begin(), tuple.elements.end());
        }
    }
    for (const auto& [letter, unknown] : unknowns_) {
        if (!sat_.is_true(unknown.is_set)) {
            candidate.unset.insert(letter);
        }
    }
    return candidate;
}

TextFacts Universe::text_facts() const {
    const auto is_real = [this](Letter letter) { return !letter.is_unknown() || sat_.is_true(exists(letter.object)); };
    TextFacts facts;
    for (const auto& [equation, literal] : equations_) {
        if (std::ranges::all_of(equation.left, is_real) && std::ranges::all_of(equation.right, is_real)) {
            facts.push_back({&equation, sat_.is_true(literal), sat_.is_true(literal) ? literal : -literal});
        }
    }
    return facts;
}

std::vector<Literal> Universe::exclusion() const {
    std::vector<Literal> clause;
    for (const Entry& entry : elements_) {
        for (const Literal literal : entry.classes) {
            if (sat_.is_true(literal)) {
                clause.push_back(-literal);
            }
        }
    }
    for (const Tuple& tuple : tuples_) {
        if (sat_.is_true(tuple.literal)) {
            clause.push_back(-tuple.literal);
        }
    }
    return clause;
}

}  // namespace lockstep::transform::prover
