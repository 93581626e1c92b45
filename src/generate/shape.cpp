#include "generate/shape.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/terms.hpp"

namespace lockstep::generate {
namespace {

using data::Expr;
using data::Op;
using data::TypePtr;
using data::Value;

constexpr std::size_t max_written_out = 1'000'000;

bool is_alike(const TypePtr& a, const TypePtr& b) { return a == b || (a->is_integer() && b->is_integer()); }
Expr constant_like(const TypePtr& type, Value value) {
    return type->is_integer() ? data::number(value) : data::constant(type, std::clamp(value, type->low, type->high));
}

/// Tells the values from `low` to `high` apart by halves, so that many of them make no deep tree.
Expr by_cases(const Expr& expr, const TypePtr& wanted, Value low, Value high) {
    if (low >= high) {
        return constant_like(wanted, low);
    }
    const Value middle = low + (high - low) / 2;
    std::vector<Expr> tests;
    for (Value value = low; !expr.type->is_integer() && value <= middle; ++value) {
        tests.push_back(data::equals(expr, value));
    }
    return data::choice(tests.empty() ? data::at_most(expr, data::number(middle)) : data::any_of(std::move(tests)),
                        by_cases(expr, wanted, low, middle), by_cases(expr, wanted, middle + 1, high));
}

void retype(Expr& expr, TypePtr wanted);

/// The kernel takes an enumerator for its number, and most targets do not.
void retype_operands(Expr& expr) {
    std::vector<Expr>& parts = expr.operands;
    TypePtr wanted = data::boolean_type();
    if (expr.op == Op::equal || expr.op == Op::not_equal) {
        const TypePtr& first = parts[parts[0].op == Op::constant ? 1 : 0].type;
        const Expr& second = parts[parts[0].op == Op::constant ? 0 : 1];
        const bool fits = second.op == Op::constant ? first->contains(second.value) : second.type == first;
        wanted = fits ? first : data::integer_type(0, 0);
    } else if (expr.op >= Op::less) {
        wanted = data::integer_type(0, 0);
    }
    std::ranges::for_each(parts, [&](Expr& part) { retype(part, wanted); });
}

void retype(Expr& expr, TypePtr wanted) {
    checkpoint();
    const bool fits = is_alike(expr.type, wanted);
    if (expr.op == Op::conditional) {
        retype(expr.operands[0], data::boolean_type());
        retype(expr.operands[1], wanted);
        retype(expr.operands[2], wanted);
        if (!fits) {
            expr.type = wanted->is_integer() ? data::integer_type(expr.type->low, expr.type->high) : std::move(wanted);
        }
        return;
    }
    retype_operands(expr);
    if (!fits && expr.op == Op::constant) {
        expr = constant_like(wanted, expr.value);
    } else if (!fits) {
        const data::Type& range = wanted->is_integer() ? *expr.type : *wanted;
        expr = by_cases(expr, wanted, std::max(range.low, expr.type->low), std::min(range.high, expr.type->high));
    }
}

class Tidier {
  public:
    Tidier(const kernel::Model& model, kernel::Command& command) : model_(model), command_(command) {}

    void run() {
        tidy(command_.body);
        tidy(command_.guard, data::boolean_type());
        kernel::Block prelude(command_.prelude.begin(), command_.prelude.end());
        tidy(prelude);
        command_.prelude.clear();
        for (kernel::Statement& statement : prelude) {
            command_.prelude.push_back(std::move(std::get<kernel::Let>(statement)));
        }
        tidy(command_.arguments, command_.action);
    }

  private:
    void note_locals(Expr& expr) {
        if (expr.op == Op::local) {
            read_.insert(expr.value);
            expr.type = is_alike(expr.type, command_.locals[expr.value]) ? expr.type : command_.locals[expr.value];
        }
        std::ranges::for_each(expr.operands, [&](Expr& part) { note_locals(part); });
    }

    void tidy(Expr& expr, const TypePtr& wanted) {
        note_locals(expr);
        retype(expr, wanted);
    }

    void tidy(std::vector<Expr>& arguments, std::size_t action) {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            tidy(arguments[i], model_.actions[action].parameters[i]);
        }
    }

    /// Returns whether it is needed.
    bool tidy(kernel::Statement& statement) {
        TypePtr wanted = data::boolean_type();
        if (auto* emit = std::get_if<kernel::Emit>(&statement)) {
            tidy(emit->arguments, emit->action);
            return true;
        }
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            wanted = model_.variables[assign->variable].type;
        } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
            wanted = read_.contains(let->local) ? command_.locals[let->local] : nullptr;
        } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
            wanted = read_.contains(choose->local) ? wanted : nullptr;
        } else if (auto* branch = std::get_if<kernel::If>(&statement)) {
            tidy(branch->then_block);
            tidy(branch->else_block);
            wanted = branch->then_block.empty() && branch->else_block.empty() ? nullptr : wanted;
        }
        if (!wanted || std::holds_alternative<kernel::Meet>(statement)) {
            return false;
        }
        std::ranges::for_each(kernel::expressions_of(statement), [&](Expr& expr) { tidy(expr, wanted); });
        return true;
    }

    /// From the end, so that what reads a local is seen before what sets it.
    void tidy(kernel::Block& block) {
        const auto is_fail = [](const kernel::Statement& one) { return std::holds_alternative<kernel::Fail>(one); };
        const auto fail = std::ranges::find_if(block, is_fail);
        kernel::Block kept;
        for (auto at = fail == block.end() ? fail : fail + 1; at != block.begin();) {
            if (tidy(*--at)) {
                kept.push_back(std::move(*at));
            }
        }
        std::ranges::reverse(kept);
        block = std::move(kept);
    }

    const kernel::Model& model_;
    kernel::Command& command_;
    std::set<std::size_t> read_;
};

}  // namespace

bool is_handler(const kernel::Model& model) {
    bool is_plain = model.initial_outputs.empty() && !model.traits.error &&
                    std::ranges::none_of(model.variables, &data::Type::is_integer, &data::Variable::type);
    for (const kernel::Action& action : model.actions) {
        is_plain = is_plain && action.direction != lts::Direction::internal &&
                   std::ranges::none_of(action.parameters, &data::Type::is_integer);
    }
    std::set<std::size_t> taken;
    for (const kernel::Command& command : model.commands) {
        is_plain = is_plain && command.arguments.empty() && command.locals.empty() && !command.is_optional &&
                   taken.insert(command.action).second;
    }
    return is_plain;
}

kernel::Model tidied(kernel::Model model) {
    if (is_handler(model)) {
        return model;
    }
    for (kernel::Command& command : model.commands) {
        Tidier(model, command).run();
    }
    for (kernel::Emit& emit : model.initial_outputs) {
        for (std::size_t i = 0; i < emit.arguments.size(); ++i) {
            retype(emit.arguments[i], model.actions[emit.action].parameters[i]);
        }
    }
    return model;
}

Expr tidied(Expr condition) {
    retype(condition, data::boolean_type());
    return condition;
}

void for_each_part(const Expr& expr, const std::function<void(const Expr&)>& visit) {
    visit(expr);
    std::ranges::for_each(expr.operands, [&](const Expr& part) { for_each_part(part, visit); });
}

void for_each_part(const kernel::Command& command, const std::function<void(const Expr&)>& visit) {
    std::ranges::for_each(command.prelude, [&](const kernel::Let& let) { for_each_part(let.value, visit); });
    for_each_part(command.guard, visit);
    kernel::for_each_statement(command.body, [&](const kernel::Statement& statement) {
        std::ranges::for_each(kernel::expressions_of(statement), [&](const Expr& expr) { for_each_part(expr, visit); });
    });
}

TypePtr widest_range(const Expr& expr) {
    if (expr.op == Op::constant) {
        return data::integer_type(expr.value, expr.value);
    }
    if (expr.op < Op::add) {
        return expr.type;
    }
    const TypePtr a = widest_range(expr.operands[expr.operands.size() - 2]);
    const TypePtr b = widest_range(expr.operands.back());
    const TypePtr range = expr.op == Op::conditional ? data::hull_of(a, b) : data::range_of(expr.op, *a, *b);
    return range ? range : data::integer_type(-data::max_magnitude, data::max_magnitude);
}

std::optional<Location> wide_part(const kernel::Model& model, std::span<const Expr> further) {
    const auto is_wide = [](const TypePtr& type) { return !fits_32_bits(*type); };
    if (const auto wide = std::ranges::find_if(model.variables, is_wide, &data::Variable::type);
        wide != model.variables.end()) {
        return wide->location;
    }
    std::optional<Location> found;
    Location around;
    const auto visit = [&](const Expr& part) {
        if (!found && is_wide(part.op == Op::constant ? widest_range(part) : part.type)) {
            found = part.location ? part.location : around;
        }
    };
    std::ranges::for_each(further, [&](const Expr& expr) { for_each_part(expr, visit); });
    for (const kernel::Command& command : model.commands) {
        around = command.location;
        for_each_part(command, visit);
    }
    const auto has_wide = [&](const kernel::Action& action) { return std::ranges::any_of(action.parameters, is_wide); };
    return !found && std::ranges::any_of(model.actions, has_wide) ? Location() : found;
}

Expr substituted(const Expr& expr, const std::function<const Expr*(std::size_t)>& value_of) {
    checkpoint();
    if (expr.operands.empty()) {
        const Expr* value = expr.op == Op::local ? value_of(expr.value) : nullptr;
        return value != nullptr ? *value : expr;
    }
    std::vector<Expr> parts(expr.operands.size());
    std::ranges::transform(expr.operands, parts.begin(), [&](const Expr& part) { return substituted(part, value_of); });
    return data::rebuilt(expr, std::move(parts));
}

Expr written_out(const Expr& guard, std::span<const kernel::Let> prelude, const Location& location) {
    if (prelude.empty()) {
        return guard;
    }
    std::map<std::size_t, const Expr*> definitions;
    std::ranges::for_each(prelude, [&](const kernel::Let& let) { definitions[let.local] = &let.value; });
    std::map<std::size_t, std::pair<Expr, std::size_t>> known;  // each with its size
    std::size_t size = 0;
    const std::function<const Expr*(std::size_t)> value_of = [&](std::size_t local) -> const Expr* {
        if (!definitions.contains(local)) {
            return nullptr;
        }
        if (!known.contains(local)) {
            auto& [value, parts] = known[local] = {substituted(*definitions[local], value_of), 0};
            for_each_part(value, [&count = parts](const Expr&) { ++count; });
        }
        size += known[local].second;
        if (size > max_written_out) {
            throw InputError(location,
                             fmt::format("the condition for a step has more than {} operations when it is written out",
                                         format_count(max_written_out)),
                             "the targets c and cpp keep its parts apart");
        }
        return &known[local].first;
    };
    return substituted(guard, value_of);
}

Expr local_of(std::span<const TypePtr> locals, std::size_t number) {
    return {.op = Op::local, .type = locals[number], .value = static_cast<Value>(number)};
}

void refuse(const Location& location, std::string_view target, std::string_view construct, std::string hint) {
    std::string message = fmt::format("the target {} does not support {}", target, construct);
    throw location ? InputError(location, std::move(message), std::move(hint))
                   : InputError::in_usage(std::move(message), std::move(hint));
}

}  // namespace lockstep::generate
