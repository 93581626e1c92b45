#include "generate/machine.hpp"

#include <fmt/core.h>

#include <set>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {
namespace {

using data::Expr;
using data::Op;
using data::operation;
using data::truth;

Expr is(const Expr& expr, data::Value value) { return operation(Op::equal, {expr, data::constant(expr.type, value)}); }

/// The one output with which each command ends, if its arguments are variables and there is no other.
const kernel::Emit* common_answer(const kernel::Model& model) {
    const auto last_of = [](const kernel::Command& command) {
        return command.body.empty() ? nullptr : std::get_if<kernel::Emit>(&command.body.back());
    };
    const kernel::Emit* first = model.commands.empty() ? nullptr : last_of(model.commands.front());
    const auto is_same = [](const Expr& a, const Expr& b) {
        return a.op == Op::variable && b.op == a.op && a.value == b.value;
    };
    const auto ends_alike = [&](const kernel::Command& command) {
        const kernel::Emit* last = last_of(command);
        return last != nullptr && last->action == first->action &&
               std::ranges::equal(last->arguments, first->arguments, is_same);
    };
    return first != nullptr && kernel::most_pending(model) == 1 && std::ranges::all_of(model.commands, ends_alike)
               ? first
               : nullptr;
}

}  // namespace

Machine::Machine(const kernel::Model& model)
    : model_(tidied(model)), labels_(model), own_variables_(model.variables.size()), is_idle_(truth(true)) {
    if (const kernel::Emit* answer = is_handler(model) ? common_answer(model) : nullptr) {
        use_flag(*answer);
    } else {
        use_places(std::max<std::size_t>(1, kernel::most_pending(model)));
    }
}

Expr Machine::add_variable(std::string name, data::TypePtr type, data::Value initial) {
    model_.variables.push_back({std::move(name), std::move(type)});
    model_.initial.push_back(initial);
    return data::reference(model_.variables, model_.variables.size() - 1);
}

void Machine::use_flag(const kernel::Emit& emit) {
    const Expr flag = add_variable("answering", data::boolean_type(), 0);
    flag_ = flag.value;
    is_idle_ = operation(Op::negation, {flag});
    for (const kernel::Command& command : model_.commands) {
        steps_.push_back({command.action, {}, command.location, command.guard, command.body});
        steps_.back().body.back() = assign(flag, truth(true));
    }
    steps_.push_back({emit.action, emit.arguments, {}, flag, {assign(flag, truth(false))}});
}

/// Actions share the cells that have the type of their arguments.
void Machine::plan_place() {
    std::vector<std::string> names{"nothing"};
    cells_.resize(1);
    kinds_.resize(model_.actions.size());
    cells_of_.resize(model_.actions.size());
    for (std::size_t action = 0; action < model_.actions.size(); ++action) {
        if (model_.actions[action].direction != lts::Direction::output) {
            continue;
        }
        kinds_[action] = static_cast<data::Value>(names.size());
        names.push_back("due " + model_.actions[action].name);
        for (const data::TypePtr& type : model_.actions[action].parameters) {
            std::size_t number = 1;
            while (number < cells_.size() &&
                   (cells_[number] != type || std::ranges::count(cells_of_[action], number) > 0)) {
                ++number;
            }
            cells_.resize(std::max(cells_.size(), number + 1), type);
            cells_of_[action].push_back(number);
        }
    }
    cells_.front() = data::enumeration("Pending", std::move(names));
}

Expr Machine::cell(std::size_t place, std::size_t number) const {
    return data::reference(model_.variables, own_variables_ + place * cells_.size() + number);
}

void Machine::use_places(std::size_t count) {
    places_ = count;
    plan_place();
    if (const std::optional<std::size_t> error = model_.traits.error) {
        const kernel::Emit report{kernel::error_action(model_)};
        std::vector<data::Value> values = model_.initial;
        values[*error] = 1;
        std::ranges::copy(values_for(std::span(&report, 1)), std::back_inserter(values));
        for (std::size_t i = 0; i < values.size(); ++i) {
            const data::TypePtr& type =
                i < own_variables_ ? model_.variables[i].type : cells_[(i - own_variables_) % cells_.size()];
            recovery_.emplace_back(kernel::Assign{i, data::constant(type, values[i])});
        }
    }
    for (std::size_t i = 0; const data::Value initial : values_for(model_.initial_outputs)) {
        const std::size_t number = i % cells_.size();
        add_variable(fmt::format("pending{}{}", i++ / cells_.size() + 1, number > 0 ? fmt::format("_{}", number) : ""),
                     cells_[number], initial);
    }
    is_idle_ = is(cell(0, 0), 0);
    for (const kernel::Command& command : model_.commands) {
        std::size_t least = 0;
        std::size_t most = 0;
        steps_.push_back({command.action, command.arguments, command.location, command.guard,
                          made_plain(command.body, least, most), command.prelude, command.locals,
                          contains<kernel::Fail>(command.body)});
    }
    kernel::Block shift;
    for (std::size_t place = 0; place < count; ++place) {
        for (std::size_t number = 0; const data::TypePtr& type : cells_) {
            shift.emplace_back(assign(cell(place, number), place + 1 < count ? cell(place + 1, number)
                                                                             : data::constant(type, type->blank())));
            ++number;
        }
    }
    for (std::size_t action = 0; action < model_.actions.size(); ++action) {
        if (kinds_[action] != 0) {
            std::vector<Expr> arguments(cells_of_[action].size());
            std::ranges::transform(cells_of_[action], arguments.begin(),
                                   [&](std::size_t number) { return cell(0, number); });
            steps_.push_back({action, std::move(arguments), {}, is(cell(0, 0), kinds_[action]), shift});
        }
    }
}

/// Fills the first free place, which is one of those from `first` to `last`.
kernel::Block Machine::store(const kernel::Emit& emit, std::size_t first, std::size_t last) const {
    if (first < last) {
        const std::size_t middle = (first + last) / 2;
        return {kernel::If{is(cell(middle, 0), 0), store(emit, first, middle), store(emit, middle + 1, last)}};
    }
    kernel::Block block{assign(cell(last, 0), data::constant(cells_.front(), kinds_[emit.action]))};
    for (std::size_t i = 0; i < emit.arguments.size(); ++i) {
        block.emplace_back(assign(cell(last, cells_of_[emit.action][i]), emit.arguments[i]));
    }
    return block;
}

/// `least` and `most` bound how many outputs are pending, before the block and then after it.
kernel::Block Machine::made_plain(const kernel::Block& block, std::size_t& least, std::size_t& most) const {
    kernel::Block result;
    for (const kernel::Statement& statement : block) {
        checkpoint();
        if (const auto* branch = std::get_if<kernel::If>(&statement)) {
            std::size_t other_least = least;
            std::size_t other_most = most;
            result.emplace_back(kernel::If{branch->condition, made_plain(branch->then_block, least, most),
                                           made_plain(branch->else_block, other_least, other_most)});
            least = std::min(least, other_least);
            most = std::max(most, other_most);
        } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
            std::ranges::move(store(*emit, least++, std::min(most++, places_ - 1)), std::back_inserter(result));
        } else if (std::holds_alternative<kernel::Fail>(statement)) {
            result.emplace_back(kernel::Assign{model_.traits.error.value(), truth(true)});
        } else {
            result.push_back(statement);
        }
    }
    return result;
}

bool Machine::is_command(const Step& step) const {
    return step.action && model_.actions[*step.action].direction != lts::Direction::output;
}

bool Machine::is_internal(const Step& step) const {
    return step.action && model_.actions[*step.action].direction == lts::Direction::internal;
}

Expr Machine::whole_guard(const Step& step) const {
    return is_command(step) ? operation(Op::conjunction, {is_idle_, step.guard}) : step.guard;
}

kernel::Block Machine::whole_body(const Step& step) const {
    kernel::Block block(step.prelude.begin(), step.prelude.end());
    block.insert(block.end(), step.body.begin(), step.body.end());
    if (step.can_fail) {
        block.emplace_back(kernel::If{data::reference(model_.variables, model_.traits.error.value()), recovery_});
    }
    return block;
}

std::vector<Machine::Variant> Machine::variants(const Step& step) const {
    if (!step.action) {
        return {};
    }
    std::vector<Variant> all;
    lts::LabelId label = labels_.first_of(*step.action);
    for (const std::vector<data::Value>& values : data::all_tuples(model_.actions[*step.action].parameters)) {
        std::vector<Expr> tests;
        bool is_possible = true;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (step.arguments[i].op != Op::constant) {
                tests.push_back(is(step.arguments[i], values[i]));
            } else if (step.arguments[i].value != values[i]) {
                is_possible = false;
            }
        }
        if (is_possible) {
            all.push_back({label, values, operation(Op::conjunction, std::move(tests))});
        }
        ++label;
    }
    return all;
}

std::vector<Machine::Instance> Machine::instances(const Step& step, const Expr& condition) {
    Expr guard = written_out(condition, step.prelude, step.location);
    std::set<std::size_t> read;
    data::for_each_use(guard, Op::local, [&](const Expr& local) { read.insert(local.value); });
    if (read.empty()) {
        return {{{}, std::move(guard)}};
    }
    std::vector<data::TypePtr> types(read.size());
    std::ranges::transform(read, types.begin(), [&](std::size_t local) { return step.locals[local]; });
    std::vector<Instance> all;
    for (const data::Cells& values : data::all_tuples(types)) {
        Instance one;
        for (std::size_t i = 0; const std::size_t local : read) {
            const data::Value value = values[i++];
            const data::TypePtr& type = step.locals[local];
            one.locals.emplace_back(local, type->is_integer() ? data::number(value) : data::constant(type, value));
        }
        one.guard = substituted(guard, [&](std::size_t local) {
            return &one.locals[std::distance(read.begin(), read.find(local))].second;
        });
        if (!data::is_false(one.guard)) {
            all.push_back(std::move(one));
        }
    }
    return all;
}

Expr Machine::is_deadlocked() const {
    std::vector<Expr> tests{is_idle_};
    std::set<std::string> seen;
    for (const Step& step : steps_) {
        for (Instance& instance : is_command(step) ? instances(step, step.guard) : std::vector<Instance>()) {
            if (flag_ || seen.insert(data::key_of(instance.guard)).second) {
                tests.push_back(operation(Op::negation, {std::move(instance.guard)}));
            }
        }
    }
    return operation(Op::conjunction, std::move(tests));
}

kernel::Emit Machine::parts_of(lts::LabelId label) const {
    for (std::size_t action = 0;; ++action) {
        const std::vector<data::TypePtr>& types = model_.actions.at(action).parameters;
        kernel::Emit parts{action, std::vector<Expr>(types.size())};
        std::uint64_t rest = label - labels_.first_of(action);
        for (std::size_t i = types.size(); i-- > 0; rest /= types[i]->size()) {
            parts.arguments[i] =
                data::constant(types[i], types[i]->low + static_cast<data::Value>(rest % types[i]->size()));
        }
        if (label >= labels_.first_of(action) && rest == 0) {
            return parts;
        }
    }
}

std::vector<data::Value> Machine::values_for(std::span<const kernel::Emit> pending) const {
    std::vector<data::Value> values(places_ * cells_.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = cells_[i % cells_.size()]->blank();
    }
    for (std::size_t first = 0; const kernel::Emit& emit : pending) {
        values.at(first) = kinds_[emit.action];
        for (std::size_t i = 0; i < emit.arguments.size(); ++i) {
            values[first + cells_of_[emit.action][i]] = emit.arguments[i].value;
        }
        first += cells_.size();
    }
    return values;
}

std::vector<data::Value> Machine::values_for(std::span<const lts::LabelId> pending) const {
    if (flag_) {
        return {pending.empty() ? 0 : 1};
    }
    std::vector<kernel::Emit> outputs(pending.size());
    std::ranges::transform(pending, outputs.begin(), [&](lts::LabelId label) { return parts_of(label); });
    return values_for(outputs);
}

void Machine::stay_in_deadlocks() {
    if (steps_.empty() || steps_.back().action) {
        steps_.push_back({.guard = is_deadlocked()});
    }
}

}  // namespace lockstep::generate
