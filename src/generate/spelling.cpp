#include "generate/spelling.hpp"

#include <map>
#include <set>
#include <stdexcept>

#include "base/budget.hpp"

namespace lockstep::generate {

namespace {

using data::Op;

/// For each variable that is tested on its own, the values that are still possible.
using Possible = std::map<data::Value, std::set<data::Value>>;

/// Narrows the values to those with which the condition can come out as wanted. Returns false if a variable has none.
bool narrow(Possible& possible, const data::Expr& condition, bool wanted) {
    const std::vector<data::Expr>& parts = condition.operands;
    if (condition.op == Op::negation) {
        return narrow(possible, parts[0], !wanted);
    }
    if (condition.op == (wanted ? Op::conjunction : Op::disjunction)) {
        return std::ranges::all_of(parts, [&](const data::Expr& part) { return narrow(possible, part, wanted); });
    }
    if (condition.op == Op::implication && !wanted) {
        return narrow(possible, parts[0], true) && narrow(possible, parts[1], false);
    }
    std::map<data::Value, data::TypePtr> read;
    data::for_each_variable(condition, [&](const data::Expr& variable) { read[variable.value] = variable.type; });
    if (read.size() != 1) {
        return true;
    }
    const auto& [variable, type] = *read.begin();
    const auto [entry, is_new] = possible.try_emplace(variable);
    for (data::Value value = type->low; is_new && value <= type->high; ++value) {
        entry->second.insert(value);
    }
    std::vector<data::Value> values(variable + 1);
    std::erase_if(entry->second, [&](data::Value value) {
        values.back() = value;
        return (data::evaluate(condition, values) != 0) != wanted;
    });
    return !entry->second.empty();
}

}  // namespace

std::string Spelling::operand(const data::Expr& expr) const {
    const std::string text = whole(expr);
    return expr.operands.empty() || text == constant(data::boolean_type(), 0) ||
                   text == constant(data::boolean_type(), 1)
               ? text
               : "(" + text + ")";
}

std::vector<std::string> Spelling::list(std::span<const data::Expr> exprs) const {
    std::vector<std::string> texts(exprs.size());
    std::ranges::transform(exprs, texts.begin(), [&](const data::Expr& expr) { return whole(expr); });
    return texts;
}

std::string Spelling::whole(const data::Expr& expr) const {
    checkpoint();
    const bool is_chain = expr.op == Op::conjunction || expr.op == Op::disjunction;
    // GCC warns of tests on one member that exclude each other, and has no switch for that.
    if (Possible possible;
        (is_chain || expr.op == Op::implication) && !narrow(possible, expr, expr.op == Op::conjunction)) {
        return constant(data::boolean_type(), expr.op == Op::conjunction ? 0 : 1);
    }
    std::vector<std::string> parts;
    parts.reserve(expr.operands.size());
    for (const data::Expr& part : expr.operands) {
        parts.push_back(is_chain && part.op == Op::negation ? whole(part) : operand(part));
    }
    const auto joined = [&](std::string_view sign) {
        return fmt::format("{}", fmt::join(parts, fmt::format(" {} ", sign)));
    };
    switch (expr.op) {
        case Op::constant:
            return constant(expr.type, expr.value);
        case Op::variable:
            return variable(expr.value);
        case Op::negation:
            return "!" + parts[0];
        case Op::conjunction:
            return joined(operators.conjunction);
        case Op::disjunction:
            return joined(operators.disjunction);
        case Op::implication:
            return operators.implication.empty() ? "!" + joined(operators.disjunction) : joined(operators.implication);
        case Op::equal:
        case Op::not_equal:
            return joined(expr.op == Op::equal ? operators.equal : "!=");
        default:
            break;
    }
    throw std::logic_error("an unchecked expression was spelled");
}

void write_block(Lines& lines, const kernel::Block& block, const Spelling& spelling, const StatementStyle& style) {
    for (const kernel::Statement& statement : block) {
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            lines.add("{} = {};", spelling.variable(assign->variable), spelling.whole(assign->value));
        } else if (const auto* choice = std::get_if<kernel::If>(&statement)) {
            lines.open(fmt::runtime(style.start_if), spelling.whole(choice->condition));
            write_block(lines, choice->then_block, spelling, style);
            if (!choice->else_block.empty() || !style.nothing.empty()) {
                lines.between(style.start_else);
                write_block(lines, choice->else_block, spelling, style);
            }
            lines.close(style.end_if);
        } else {
            style.emit(std::get<kernel::Emit>(statement));
        }
    }
    if (block.empty() && !style.nothing.empty()) {
        lines.put(style.nothing);
    }
}

std::vector<std::string> values_after(const kernel::Block& block, std::vector<std::string> values, Spelling spelling,
                                      const UpdateStyle& style) {
    spelling.variable = [&](std::size_t number) { return values[number]; };
    for (const kernel::Statement& statement : block) {
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            const std::string value = spelling.operand(assign->value);
            values[assign->variable] = assign->value.operands.empty() ? value : style.share(value);
            continue;
        }
        const auto& choice = std::get<kernel::If>(statement);
        std::string condition = spelling.operand(choice.condition);
        condition = choice.condition.operands.empty() ? condition : style.share(condition);
        const std::vector<std::string> then = values_after(choice.then_block, values, spelling, style);
        values = values_after(choice.else_block, std::move(values), spelling, style);
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (then[i] != values[i]) {
                values[i] = style.share(style.choose(condition, then[i], values[i]));
            }
        }
    }
    return values;
}

}  // namespace lockstep::generate
