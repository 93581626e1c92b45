#include <fmt/core.h>

#include "base/text.hpp"
#include "testing/intentions/term_checker.hpp"

namespace lockstep::testing::intentions {

using data::Expr;
using data::Op;
using Kind = Term::Kind;

/// Puts the second formula at each `T` of the first.
void TermChecker::concatenate(std::vector<Term>& first, const Expr& second) {
    const std::vector<Term> rest = word(second);
    const auto leaves = static_cast<std::size_t>(std::ranges::count(first, Kind::truth, &Term::kind)) + 1;
    if (first.size() + leaves * rest.size() > max_events) {
        throw InputError(second.location, "this formula has more than " + format_count(max_events) + " operators",
                         "that is the limit; what follows an 'and' counts once for each of its branches");
    }
    if (leaves > 1) {
        std::vector<Term> all;
        for (Term& piece : first) {
            if (piece.kind == Kind::truth) {
                all.insert(all.end(), rest.begin(), rest.end());
            }
            all.push_back(std::move(piece));
        }
        first = std::move(all);
    }
    first.insert(first.end(), rest.begin(), rest.end());
}

std::vector<Term> TermChecker::word(const Expr& expr) {
    std::vector<Term> pieces;
    if (expr.op == Op::form && expr.name == "<>") {
        Term input = check(expr.operands[0], {Type::Kind::input});
        const std::span outputs = std::span(expr.operands).subspan(1);
        Term all = outputs.size() == 1 ? check(outputs[0], {Type::Kind::answer}) : answer(outputs, expr.location);
        pieces.push_back({Kind::next, 0, {std::move(input), std::move(all)}, expr.location});
    } else if (expr.op == Op::form && expr.name == "..") {
        for (const Expr& operand : expr.operands) {
            concatenate(pieces, operand);
        }
    } else if (expr.op == Op::negation) {
        pieces.push_back({.kind = Kind::negation});
        concatenate(pieces, expr.operands[0]);
    } else if (expr.op == Op::conjunction) {
        for (const Expr& operand : expr.operands) {
            const bool is_last = &operand == &expr.operands.back();
            pieces.insert(pieces.end(), is_last ? 0 : 1, {.kind = Kind::conjunction});
            std::ranges::move(word(operand), std::back_inserter(pieces));
            pieces.insert(pieces.end(), is_last ? 0 : 1, {.kind = Kind::truth});
        }
    } else if (expr.op != Op::name || expr.name != "T" || !expr.operands.empty()) {
        const Type type = evident_type(expr);
        const std::optional<std::size_t> number = variable(expr);
        if (number && type.kind == Type::Kind::formula) {
            pieces.push_back({Kind::variable, static_cast<Value>(*number), {}, expr.location});
        } else if (expr.op == Op::conditional) {
            fail(expr.location, "'if' is not supported for formulas", "write an axiom for each case");
        } else if (type.kind != Type::Kind::invalid) {
            mismatch(expr, type, {Type::Kind::formula});
        } else if (scope_.intentions.contains(expr.name)) {
            fail(expr.location, "an intention cannot stand in a formula",
                 fmt::format("use a variable t, with the condition 't in {}'", expr.name));
        } else if (!number) {
            unknown_name(expr.op == Op::form ? expr.operands[0] : expr);
        }
    }
    return pieces;
}

}  // namespace lockstep::testing::intentions
