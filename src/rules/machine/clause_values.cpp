#include <algorithm>

#include "rules/machine/clause_compiler.hpp"

namespace lockstep::rules::machine {

std::optional<Term> ClauseCompiler::fold(const Expr& expr) {
    switch (expr.kind) {
        case Expr::Kind::number:
            return terms_.number(expr.number);
        case Expr::Kind::text:
            return terms_.text(expr.text);
        case Expr::Kind::model:
            return shop_.model;
        case Expr::Kind::variable: {
            const Term known = scope_.slots[expr.slot].known;
            return known != Terms::none ? std::optional(known) : std::nullopt;
        }
        case Expr::Kind::construct:
            break;
        default:
            return std::nullopt;
    }
    std::vector<Term> children;
    for (const Expr& operand : expr.operands) {
        const std::optional<Term> child = fold(operand);
        if (!child) {
            return std::nullopt;
        }
        children.push_back(*child);
    }
    return terms_.make(expr.symbol, children);
}

Operand ClauseCompiler::value(const Expr& expr) {
    if (const std::optional<Term> known = fold(expr)) {
        return {*known};
    }
    switch (expr.kind) {
        case Expr::Kind::variable:
            return scope_.slots[expr.slot];
        case Expr::Kind::conditional:
            return choose(expr.operands[0], &expr.operands[1], &expr.operands[2]);
        case Expr::Kind::comprehension:
            return collect(expr, false);
        case Expr::Kind::exists:
            return choose(expr, nullptr, nullptr);
        case Expr::Kind::builtin:
            return is_test(expr.builtin) ? choose(expr, nullptr, nullptr) : builtin(expr);
        case Expr::Kind::call:
            return call(expr, values(expr.operands));
        default:
            return emit_value(Op::make, expr.symbol, expr, values(expr.operands));
    }
}

std::vector<Operand> ClauseCompiler::values(std::span<const Expr> exprs) {
    std::vector<Operand> operands;
    operands.reserve(exprs.size());
    for (const Expr& expr : exprs) {
        operands.push_back(value(expr));
    }
    return operands;
}

Register ClauseCompiler::in_register(const Operand& operand) {
    if (operand.known != Terms::none) {
        const Register place = fresh();
        move(place, operand);
        return place;
    }
    if (!operand.change) {
        return operand.place;
    }
    std::vector<std::uint32_t> entries;
    std::vector<Term> keys;
    Operand map = operand;
    for (; map.change; map = changes_[*map.change].map) {
        if (const Change change = changes_[*map.change]; std::ranges::count(keys, change.key) == 0) {
            keys.push_back(change.key);
            entries.insert(entries.end(), {change.key, in_register(change.value), 0});
        }
    }
    out_.emit(Op::change, operand.place, in_register(map), entries);
    return operand.place;
}

std::vector<Register> ClauseCompiler::in_registers(std::span<const Operand> operands) {
    std::vector<Register> places;
    places.reserve(operands.size());
    for (const Operand& operand : operands) {
        places.push_back(in_register(operand));
    }
    return places;
}

void ClauseCompiler::move(Register to, const Operand& from) {
    out_.emit(from.known != Terms::none ? Instruction{Op::constant, to, from.known}
                                        : Instruction{Op::move, to, in_register(from)});
}

Operand ClauseCompiler::emit_value(Op op, std::uint32_t what, const Expr& expr, std::span<const Operand> operands) {
    const std::vector<Register> places = in_registers(operands);
    const Register result = fresh();
    out_.origin.location = &expr.location;
    out_.emit(op, result, what, places);
    return {.place = result};
}

/// Without `yes` and `no`, the value is that of the condition.
Operand ClauseCompiler::choose(const Expr& condition, const Expr* yes, const Expr* no) {
    const Register result = fresh();
    const Label other = out_.label();
    const Label end = out_.label();
    require(condition, true, other);
    move(result, yes != nullptr ? value(*yes) : Operand{Terms::yes});
    out_.jump(end);
    out_.place(other);
    move(result, no != nullptr ? value(*no) : Operand{Terms::no});
    out_.place(end);
    return {.place = result};
}

Operand ClauseCompiler::builtin(const Expr& expr) {
    if (expr.builtin == Builtin::to_map && expr.operands[0].kind == Expr::Kind::comprehension &&
        expr.operands[0].operands[0].kind == Expr::Kind::construct) {
        return collect(expr.operands[0], true);
    }
    const std::vector<Operand> operands = values(expr.operands);
    const Term key = operands.size() > 1 ? operands[1].known : Terms::none;
    if (key != Terms::none && (expr.builtin == Builtin::lookup || expr.builtin == Builtin::has_key)) {
        return read_map(expr, operands[0], key);
    }
    if (key != Terms::none && expr.builtin == Builtin::store) {
        const Operand value = operands[2].change ? Operand{.place = in_register(operands[2])} : operands[2];
        changes_.push_back({operands[0], key, value});
        const Operand map{.place = fresh(), .change = changes_.size() - 1};
        out_.emit({Op::constant, map.place, Terms::none});
        return map;
    }
    if (expr.builtin == Builtin::add || expr.builtin == Builtin::lookup) {
        const std::vector<Register> places = in_registers(operands);
        const Register result = fresh();
        out_.origin.location = &expr.location;
        out_.emit({expr.builtin == Builtin::add ? Op::add : Op::lookup, result, places[0], places[1]});
        return {.place = result};
    }
    if (expr.builtin == Builtin::format) {
        out_.code.formats.push_back(operands.size());
        return emit_value(Op::format, out_.code.formats.size() - 1, expr, operands);
    }
    return emit_value(Op::builtin, static_cast<std::uint32_t>(expr.builtin), expr, operands);
}

Operand ClauseCompiler::read_map(const Expr& expr, Operand map, Term key) {
    for (; map.change; map = changes_[*map.change].map) {
        if (changes_[*map.change].key == key) {
            return expr.builtin == Builtin::lookup ? changes_[*map.change].value : Operand{Terms::yes};
        }
    }
    const Register place = in_register(map);
    const Register result = fresh();
    out_.origin.location = &expr.location;
    out_.emit({expr.builtin == Builtin::lookup ? Op::get : Op::has, result, place, key});
    return {.place = result};
}

/// For a map, the pairs are never built.
Operand ClauseCompiler::collect(const Expr& comprehension, bool as_map) {
    const Register result = fresh();
    const Label end = out_.label();
    out_.emit({.op = Op::open_pile, .a = result});
    for_each(comprehension.premises, Use::in_order, end, [&](Label again) {
        out_.emit(Op::pile, 0, 0,
                  in_registers(values(as_map ? comprehension.operands[0].operands : comprehension.operands)), again);
    });
    out_.place(end);
    out_.emit({.op = as_map ? Op::close_map : Op::close_list, .a = result});
    return {.place = result};
}

}  // namespace lockstep::rules::machine
