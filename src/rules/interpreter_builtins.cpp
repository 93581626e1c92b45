#include "rules/interpreter_builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/type.hpp"

namespace lockstep::rules {
namespace {

struct InOrder {
    const Terms* terms;
    bool operator()(Term a, Term b) const { return terms->compare(a, b) < 0; }
};

using Map = std::map<Term, Term, InOrder>;

std::int64_t calculated(Builtin builtin, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    bool overflows = false;
    if (builtin == Builtin::multiply) {
        overflows = __builtin_mul_overflow(a, b, &result);
    } else if (builtin == Builtin::add || builtin == Builtin::subtract) {
        result = builtin == Builtin::add ? a + b : a - b;
    } else if (b > 0) {
        const std::int64_t rest = (a % b + b) % b;
        result = builtin == Builtin::modulo ? rest : (a - rest) / b;
    } else {
        throw NoValue(fmt::format("the divisor {} is not positive", b));
    }
    if (overflows || result > data::max_magnitude || result < -data::max_magnitude) {
        throw NoValue(fmt::format("a number is beyond {}", data::max_magnitude));
    }
    return result;
}

Term of_list(Builtin builtin, std::span<const Term> operands, Terms& terms) {
    std::vector<Term> list = terms.elements(operands[0]);
    switch (builtin) {
        case Builtin::concatenate:
            return terms.list(list, operands[1]);
        case Builtin::contains:
            return Terms::truth(std::ranges::count(list, operands[1]) > 0);
        case Builtin::length:
            return terms.number(std::ssize(list));
        case Builtin::element: {
            const std::int64_t index = terms.number_of(operands[1]);
            if (index < 0 || index >= std::ssize(list)) {
                throw NoValue(fmt::format("a list of {} has no index {}", counted(list.size(), "element"), index));
            }
            return list[index];
        }
        case Builtin::reverse:
            std::ranges::reverse(list);
            return terms.list(list);
        default:
            std::ranges::sort(list, InOrder{&terms});
            list.erase(std::ranges::unique(list).begin(), list.end());
            return terms.list(list);
    }
}

Term term_of(const Map& map, Terms& terms) {
    std::vector<Term> children;
    for (const auto& [key, value] : map) {
        children.insert(children.end(), {key, value});
    }
    return terms.make(symbol::map, children);
}

Map map_of_pairs(Term list, const Terms& terms) {
    Map map(InOrder{&terms});
    for (const Term pair : terms.elements(list)) {
        map[terms.child(pair, 0)] = terms.child(pair, 1);
    }
    return map;
}

Map map_of(Term term, const Terms& terms) {
    Map map(InOrder{&terms});
    for (std::size_t i = 0; i < terms.children(term).size(); i += 2) {
        map.emplace_hint(map.end(), terms.child(term, i), terms.child(term, i + 1));
    }
    return map;
}

/// `Terms::none` if the map does not have the key.
Term value_at(Term map, Term key, const Terms& terms) {
    for (std::size_t i = 0; i < terms.children(map).size(); i += 2) {
        if (terms.child(map, i) == key) {
            return terms.child(map, i + 1);
        }
    }
    return Terms::none;
}

Term of_map(Builtin builtin, std::span<const Term> operands, Terms& terms) {
    Map map = map_of(operands[0], terms);
    if (builtin == Builtin::entries) {
        std::vector<Term> pairs;
        pairs.reserve(map.size());
        for (const auto& [key, value] : map) {
            pairs.push_back(terms.make(symbol::tuple, {key, value}));
        }
        return terms.list(pairs);
    }
    if (builtin == Builtin::store) {
        map[operands[1]] = operands[2];
    } else {
        map.erase(operands[1]);
    }
    return term_of(map, terms);
}

Term range(std::int64_t first, std::int64_t last, Terms& terms) {
    Term list = Terms::nil;
    for (; last >= first; --last) {
        checkpoint();
        list = terms.make(symbol::cons, {terms.number(last), list});
    }
    return list;
}

Term joined(std::span<const Term> parts, const std::string& between, const Program& program, Terms& terms) {
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        text += (i > 0 ? between : "") + terms.show(parts[i], program);
        if (text.size() > Terms::max_text) {
            throw NoValue("a text is longer than " + format_bytes(Terms::max_text));
        }
    }
    return terms.text(text);
}

}  // namespace

Term builtin_value(Builtin builtin, std::span<const Term> operands, const Program& program, Terms& terms) {
    switch (builtin) {
        case Builtin::negation:
            return Terms::truth(operands[0] == Terms::no);
        case Builtin::equal:
            return Terms::truth(operands[0] == operands[1]);
        case Builtin::less:
            return Terms::truth(terms.compare(operands[0], operands[1]) < 0);
        case Builtin::less_equal:
            return Terms::truth(terms.compare(operands[0], operands[1]) <= 0);
        case Builtin::add:
        case Builtin::subtract:
        case Builtin::multiply:
        case Builtin::divide:
        case Builtin::modulo:
            return terms.number(calculated(builtin, terms.number_of(operands[0]), terms.number_of(operands[1])));
        case Builtin::range:
            return range(terms.number_of(operands[0]), terms.number_of(operands[1]), terms);
        case Builtin::concatenate:
        case Builtin::contains:
        case Builtin::length:
        case Builtin::element:
        case Builtin::reverse:
        case Builtin::sort:
            return of_list(builtin, operands, terms);
        case Builtin::to_map:
            return term_of(map_of_pairs(operands[0], terms), terms);
        case Builtin::entries:
        case Builtin::store:
        case Builtin::erase:
            return of_map(builtin, operands, terms);
        case Builtin::has_key:
            return Terms::truth(value_at(operands[0], operands[1], terms) != Terms::none);
        case Builtin::lookup:
            if (const Term value = value_at(operands[0], operands[1], terms); value != Terms::none) {
                return value;
            }
            throw NoValue("the map has no key " + in_quotes(terms.show(operands[1], program)));
        case Builtin::format:
            return joined(operands, "", program, terms);
        case Builtin::join:
            return joined(terms.elements(operands[0]), terms.text_of(operands[1]), program, terms);
        case Builtin::fail:
            break;
    }
    throw NoValue(terms.text_of(operands[0]));
}

}  // namespace lockstep::rules
