#include "generate/spelling.hpp"

#include <stdexcept>

#include "base/budget.hpp"

namespace lockstep::generate {

using data::Op;

std::string number_operand(data::Value value) { return value < 0 ? fmt::format("({})", value) : std::to_string(value); }

std::string Spelling::operand(const data::Expr& expr) const {
    std::string text = whole(expr);
    const bool is_closed = expr.operands.empty() || expr.op == Op::conditional ||
                           (!text.starts_with('!') && text.find(' ') == std::string::npos);
    return is_closed ? text : "(" + text + ")";
}

std::vector<std::string> Spelling::list(std::span<const data::Expr> exprs) const {
    std::vector<std::string> texts(exprs.size());
    std::ranges::transform(exprs, texts.begin(), [&](const data::Expr& expr) { return whole(expr); });
    return texts;
}

std::string Spelling::choice(const std::string& condition, const std::string& then,
                             const std::string& otherwise) const {
    return fmt::format(fmt::runtime(operators.conditional), condition, then, otherwise);
}

std::string Spelling::whole(const data::Expr& expr) const {
    checkpoint();
    if (expr.operands.empty()) {
        return expr.op == Op::constant   ? constant(expr.type, expr.value)
               : expr.op == Op::variable ? variable(expr.value)
                                         : local(expr.value);
    }
    if (std::optional<std::string> text = special ? special(expr) : std::nullopt) {
        return std::move(*text);
    }
    const bool is_chain = expr.op == Op::conjunction || expr.op == Op::disjunction;
    std::vector<std::string> parts;
    parts.reserve(expr.operands.size());
    for (const data::Expr& part : expr.operands) {
        parts.push_back(is_chain && part.op == Op::negation ? whole(part) : operand(part));
    }
    return alias ? alias(applied(expr, std::move(parts))) : applied(expr, std::move(parts));
}

std::string Spelling::applied(const data::Expr& expr, std::vector<std::string> parts) const {
    const auto joined = [&](std::string_view sign) {
        return fmt::format("{}", fmt::join(parts, fmt::format(" {} ", sign)));
    };
    switch (expr.op) {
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
        case Op::less:
        case Op::less_equal:
            return joined(expr.op == Op::less ? "<" : "<=");
        case Op::add:
        case Op::subtract:
        case Op::multiply:
            return joined(expr.op == Op::add ? "+" : expr.op == Op::subtract ? "-" : "*");
        case Op::divide:
        case Op::modulo:
            if (const data::Expr& divisor = expr.operands[1]; divisor.op != Op::constant || divisor.value < 1) {
                parts[1] = fmt::format(fmt::runtime(operators.divisor), parts[1], whole(data::number(1)));
            }
            return fmt::format(fmt::runtime(expr.op == Op::divide ? operators.divide : operators.modulo), parts[0],
                               parts[1]);
        case Op::conditional:
            return choice(parts[0], parts[1], parts[2]);
        default:
            break;
    }
    throw std::logic_error("an expression that is not plain was spelled");
}

void write_block(Lines& lines, std::span<const kernel::Statement> block, const Spelling& spelling,
                 const StatementStyle& style) {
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
        } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
            style.emit(*emit);
        } else {
            style.other(statement);
        }
    }
    if (block.empty() && !style.nothing.empty()) {
        lines.put(style.nothing);
    }
}

}  // namespace lockstep::generate
