#include "motion/generate/c_expressions.hpp"

#include <algorithm>
#include <cfloat>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "generate/names.hpp"
#include "motion/language/expressions.hpp"
#include "motion/language/interpreter.hpp"

namespace lockstep::motion {
namespace {

using Op = Expr::Op;

constexpr std::size_t longest_repeated = 200;  // characters
constexpr std::size_t deepest = 16;            // C99 promises 63 levels of brackets

}  // namespace

std::string c_literal(const Number& number, const Location& location) {
    if (number != 0 && (abs(number) > DBL_MAX || abs(number) < DBL_MIN)) {
        throw InputError(location,
                         fmt::format("this number is too {} for a double", abs(number) > 1 ? "large" : "small"),
                         "the generated code computes with sizes from 2.3e-308 to 1.7e308");
    }
    const std::string text = fmt::format("{}", nearest_double(number));
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

CExpressions::CExpressions(const Model& model, std::vector<std::string> readings)
    : model_(model), readings_(std::move(readings)), uses_(model.exprs.size()), codes_(model.exprs.size()) {
    for (const Expr& expr : model.exprs) {
        std::ranges::for_each(expr.operands, [&](ExprId part) { ++uses_[part]; });
        is_constant_.push_back(expr.op != Op::sensor &&
                               std::ranges::all_of(expr.operands, [&](ExprId part) { return is_constant_[part]; }));
    }
    for (const Restriction& restriction : model.restrictions) {
        ++uses_[restriction.activation];
        if (restriction.deactivation) {
            ++uses_[*restriction.deactivation];
        }
    }
    std::ranges::for_each(model.limits, [&](const Limit& limit) { ++uses_[limit.value]; });
}

const CExpressions::Code& CExpressions::code(ExprId expr) {
    std::optional<Code>& known = codes_[expr];
    if (known) {
        return *known;
    }
    checkpoint();
    if (is_constant_[expr]) {
        return known.emplace(folded(expr));
    }
    const Expr& node = model_.exprs[expr];
    std::size_t depth = 0;
    for (const ExprId part : node.operands) {
        depth = std::max(depth, code(part).depth + 1);
    }
    Code written = operation(node);
    written.depth = depth;
    const bool is_repeated = depth > 0 && uses_[expr] > 1 && written.text.size() > longest_repeated;
    return known.emplace(is_repeated || depth > deepest ? share(node, written) : std::move(written));
}

CExpressions::Code CExpressions::folded(ExprId expr) const {
    const Expr& node = model_.exprs[expr];
    const std::optional<Number> value = node.op == Op::number ? node.number : evaluate(model_, expr, {});
    if (is_condition(node)) {
        return value ? Code{*value == 1 ? "true" : "false"} : Code{"known(&undefined, NAN) > 0.0", Rank::comparison};
    }
    return value ? Code{c_literal(*value, node.location), *value < 0 ? Rank::negative : Rank::atom, true} : Code{"NAN"};
}

std::string CExpressions::operand(ExprId expr, Rank loosest) {
    const Code& part = code(expr);
    return part.rank <= loosest ? part.text : "(" + part.text + ")";
}

CExpressions::Code CExpressions::operation(const Expr& expr) {
    const std::vector<ExprId>& parts = expr.operands;
    const auto binary = [&](const char* sign, Rank rank, Rank on_the_right) {
        return Code{operand(parts[0], rank) + sign + operand(parts[1], on_the_right), rank};
    };
    switch (expr.op) {
        case Op::sensor:
            return {readings_[expr.index], Rank::atom, true};
        case Op::negative:
            return {"-" + operand(parts[0], Rank::atom), Rank::negative, code(parts[0]).is_finite};
        case Op::add:
        case Op::subtract:
            return binary(expr.op == Op::add ? " + " : " - ", Rank::sum, Rank::product);
        case Op::multiply:
            return binary(" * ", Rank::product, Rank::negative);
        case Op::divide:
            return is_constant_[parts[1]] && code(parts[1]).is_finite && text(parts[1]) != "0.0"
                       ? binary(" / ", Rank::product, Rank::negative)
                       : Code{fmt::format("quotient({}, {})", text(parts[0]), text(parts[1]))};
        case Op::min:
        case Op::max:
            return {extreme(expr.op == Op::min ? "least" : "greatest", parts), Rank::atom,
                    std::ranges::all_of(parts, [&](ExprId part) { return code(part).is_finite; })};
        case Op::abs:
            return {"magnitude(" + text(parts[0]) + ")", Rank::atom, code(parts[0]).is_finite};
        case Op::negation:
            return model_.exprs[parts[0]].op == Op::equal && uses_[parts[0]] == 1
                       ? comparison(model_.exprs[parts[0]], true)
                       : Code{"!" + operand(parts[0], Rank::atom), Rank::negative};
        case Op::conjunction:
        case Op::disjunction: {
            std::vector<std::string> texts;
            std::ranges::transform(parts, std::back_inserter(texts),
                                   [&](ExprId part) { return operand(part, Rank::comparison); });
            return {fmt::format("{}", fmt::join(texts, expr.op == Op::conjunction ? " && " : " || ")),
                    Rank::connective};
        }
        default:
            return comparison(expr, false);
    }
}

/// With a threshold on the right, where the user has most likely put it.
CExpressions::Code CExpressions::comparison(const Expr& expr, bool is_negated) {
    const bool is_turned = is_constant_[expr.operands[0]];
    const auto side = [&](bool is_first) {
        const Code& part = code(expr.operands[is_first ? 0 : 1]);
        return part.is_finite ? part.text : "known(&undefined, " + part.text + ")";
    };
    const std::string sign = expr.op == Op::equal ? is_negated ? "!" : "=" : is_turned ? ">" : "<";
    return {fmt::format("{} {}{} {}", side(!is_turned), sign, expr.op == Op::less ? "" : "=", side(is_turned)),
            Rank::comparison};
}

std::string CExpressions::extreme(std::string_view function, std::span<const ExprId> operands) {
    const std::size_t half = operands.size() / 2;
    return half == 0 ? text(operands.front())
                     : fmt::format("{}({}, {})", function, extreme(function, operands.first(half)),
                                   extreme(function, operands.subspan(half)));
}

/// Nothing has an effect but on `undefined`, so it does no harm to evaluate what a short circuit would skip.
CExpressions::Code CExpressions::share(const Expr& expr, const Code& written) {
    const std::string place = fmt::format("shared[{}]", shared_++);
    const std::string origin = generate::origin_of(expr.location);
    if (!is_condition(expr)) {
        sharing_.add("    {} = {}; /* {} */", place, written.text, origin);
        return {place, Rank::atom, written.is_finite};
    }
    sharing_.add(R"(    {{ /* {} */
        bool undefined = false;
        const bool holds = {};
        {} = undefined ? NAN : holds ? 1.0 : 0.0;
    }})",
                 origin, written.text, place);
    return {"known(&undefined, " + place + ") > 0.0", Rank::comparison};
}

}  // namespace lockstep::motion
