#include "notations/poosl/mcrl2_effect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/poosl/value_sets.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::size_t max_term = 200'000;

/// For the operators from `Op::equal` on.
constexpr std::array symbols{"==", "!=", "==",  "!=", "<", "<=", ">",   ">=",  "&&",  "||",
                             "!",  "-",  "abs", "+",  "-", "*",  "div", "mod", "min", "max"};

Term negation(const Term& term) { return {"!" + term.operand(), Sort::boolean, true}; }

Term limited(Term term, const Node& node) {
    if (term.text.size() > max_term) {
        refuse_in_mcrl2(node.source->location, "a step whose result takes more than " + counted(max_term, "character"),
                        "split it into several statements");
    }
    return term;
}

}  // namespace

Term Effect::held(Id slot) const {
    const auto entry = stored.find(slot);
    return entry == stored.end() ? vocabulary_.slots[slot] : entry->second;
}

Term Effect::variable(const Node& node, bool nil_is_mistake) {
    const Sort sort = vocabulary_.slots[node.value].sort;
    if (sort == Sort::undefined) {
        possible = possible && node.may_be_unset;  // otherwise it waits for a value that is never sent
        return vocabulary_.constant(nil);
    }
    if (node.may_be_unset && sort != Sort::string) {
        const char* const hint = "give it a value on every path to this place";
        if (!nil_is_mistake) {
            refuse_in_mcrl2(node.source->location, "a Boolean or an Integer that may be nil", hint);
        }
        diagnostics_.warning(
            node.source->location,
            "this may be nil, which is a mistake in POOSL but " + vocabulary_.cleared(node.value).text + " in mCRL2",
            hint);
    }
    return held(node.value);
}

Term Effect::value(Id id) {
    Term term = translate(id, false);
    if (term.sort == Sort::undefined && possible) {
        refuse_in_mcrl2(program_.nodes[id].source->location, "an 'if' whose values have different types",
                        "give it an 'else' with a value of the same type");
    }
    return term;
}

Term Effect::operand(Id id, Sort sort) {
    Term term = translate(id, true);
    if (term.sort != sort && possible) {
        refuse_in_mcrl2(program_.nodes[id].source->location, "an operand of the wrong type",
                        sort == Sort::boolean ? "a Boolean is needed here" : "an Integer is needed here");
    }
    return term;
}

/// Both branches are run, and each variable that they leave different gets an `if`.
Term Effect::choice(const Node& node) {
    const Term condition = operand(node.first, Sort::boolean);
    const auto either = [&](const Term& a, const Term& b) {
        const std::string text = fmt::format("if({}, {}, {})", condition.text, a.text, b.text);
        return a.text == b.text && a.sort == b.sort
                   ? a
                   : limited({text, a.sort == b.sort ? a.sort : Sort::undefined}, node);
    };
    std::map<Id, Term> then_stored = stored;
    const Term then_value = translate(node.first + 1, false);
    std::swap(then_stored, stored);
    const Term else_value = translate(node.first + 2, false);
    for (const auto& entry : stored) {
        then_stored.try_emplace(entry.first, vocabulary_.slots[entry.first]);
    }
    for (const auto& [slot, term] : then_stored) {
        store(slot, either(term, held(slot)));
    }
    return either(then_value, else_value);
}

Term Effect::operation(const Node& node) {
    const Op op = node.op;
    const std::string_view symbol = symbols[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::equal)];
    const Sort wanted = op >= Op::and_ && op <= Op::not_ ? Sort::boolean : Sort::integer;
    const Sort result = op <= Op::not_ ? Sort::boolean : Sort::integer;
    const Term left = is_equality(op) ? value(node.first) : operand(node.first, wanted);
    if (node.count == 1) {
        return op == Op::abs ? Term{"abs(" + left.text + ")", result}
                             : Term{std::string(symbol) + left.operand(), result, true};
    }
    Term right = is_equality(op) ? value(node.first + 1) : operand(node.first + 1, wanted);
    if (left.sort != right.sort) {
        return vocabulary_.constant(boolean(symbol == "!="));
    }
    if (op == Op::divide || op == Op::modulo) {
        const ValueSet divisors = values_of(program_, node.first + 1);
        if (divisors.any_integer || std::ranges::any_of(divisors.listed, [](Value v) {
                return sort_of(v) == Sort::integer && number(v) < 1;
            })) {
            refuse_in_mcrl2(node.source->location, "a division by what may be zero or negative",
                            "divide by a positive constant or parameter");
        }
        right = program_.nodes[node.first + 1].op == Op::constant ? right : Term{"Int2Pos(" + right.text + ")"};
    }
    if (op == Op::min || op == Op::max) {
        return {fmt::format("{}({}, {})", symbol, left.text, right.text), result};
    }
    return {fmt::format("{} {} {}", left.operand(), symbol, right.operand()), result, true};
}

Term Effect::translate(Id id, bool nil_is_mistake) {
    checkpoint();
    const Node& node = program_.nodes[id];
    Term term;
    switch (node.op) {
        case Op::constant:
            return vocabulary_.constant(node.value);
        case Op::variable:
            return variable(node, nil_is_mistake);
        case Op::assign:
            term = value(node.first + 1);
            store(program_.nodes[node.first].value, term);
            return term;
        case Op::sequence:
            for (Id i = 0; i < node.count; ++i) {
                term = translate(node.first + i, nil_is_mistake);
            }
            return term;
        case Op::if_:
            return choice(node);
        case Op::while_:
            refuse_in_mcrl2(node.source->location, "'while' as an expression", "use the 'while' statement");
        default:
            return limited(operation(node), node);
    }
}

void Effect::join(const Point& point, bool all_ended) {
    std::vector<Term> tests;
    for (const Id thread : point.threads) {
        const auto entry = moved.find(thread);
        if (entry == moved.end()) {
            tests.push_back({vocabulary_.counters[thread] + (all_ended ? " == 0" : " != 0"), Sort::boolean, true});
        } else if (entry->second != none) {
            possible = possible && !all_ended;
            return;
        }
    }
    possible = possible && (all_ended || !tests.empty());
    if (!tests.empty()) {
        conditions.push_back(joined(tests, all_ended ? "&&" : "||"));
    }
}

void Effect::run(const Code& code) {
    using Do = Instruction::Kind;
    for (const auto& [kind, id, node] : code) {
        if (kind == Do::require || kind == Do::refute) {
            const Term condition = operand(id, Sort::boolean);
            conditions.push_back(kind == Do::require ? condition : negation(condition));
        } else if (kind == Do::joined || kind == Do::unjoined) {
            join(program_.points[id], kind == Do::joined);
        } else if (kind == Do::evaluate) {
            translate(id, true);
        } else if (kind == Do::store || kind == Do::clear) {
            store(id, kind == Do::store ? value(node) : vocabulary_.cleared(id));
        } else if (kind == Do::go) {
            moved[program_.points[id].thread] = id;
        } else if (kind == Do::end) {
            moved[id] = none;
        } else {
            for (const Id thread : program_.family(id)) {
                moved[thread] = none;
                for (const Id slot : program_.threads[thread].locals) {
                    store(slot, vocabulary_.cleared(slot));
                }
            }
        }
    }
}

}  // namespace lockstep::poosl
