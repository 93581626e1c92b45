#include "notations/machine/reader/actions.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "data/skim.hpp"
#include "notations/machine/reader/events.hpp"

namespace lockstep::machine {
namespace {

using data::Expr;
using data::Op;
using data::Value;
using syntax::Statement;

/// A send whose indices may depend on variables.
class Dispatch {
  public:
    Dispatch(Expansion& expansion, const Family& family, Action send, std::vector<Expr> indices)
        : expansion_(expansion), family_(family), send_(std::move(send)), indices_(std::move(indices)) {}

    /// The action that is left when the first indices are those in `chosen_`.
    Action action() {
        if (chosen_.size() == indices_.size()) {
            expansion_.grow(Expansion::action_size, send_.location);
            Action send = send_;
            send.subject = member_of(family_, chosen_);
            for (const Expr& value : send.values) {
                expansion_.grow(value, send.location);
            }
            return send;
        }
        const Expr& index = indices_[chosen_.size()];
        if (index.op == Op::constant) {
            return between(index.value, index.value);
        }
        const data::Type& range = *index.type;
        if (range.low < range.high) {
            return between(range.low, range.high);
        }
        Action only = test(range.low, range.low);  // the index is still computed, since that may be an error
        only.then_actions.push_back(between(range.low, range.low));
        return only;
    }

  private:
    /// A chain of conditionals. A long one is halved, so that the nesting stays shallow.
    Action between(Value low, Value high) {
        constexpr Value longest_chain = 16;
        if (low == high) {
            chosen_.push_back(low);
            Action rest = action();
            chosen_.pop_back();
            return rest;
        }
        const Value last = high - low < longest_chain ? low : low + (high - low) / 2;
        Action choice = test(low, last);
        choice.then_actions.push_back(between(low, last));
        choice.else_actions.push_back(between(last + 1, high));
        return choice;
    }

    /// A conditional on whether the next index, which is not below `low`, is at most `high`.
    Action test(Value low, Value high) {
        const Expr& index = indices_[chosen_.size()];
        std::vector<Expr> cases;
        if (low < high && index.type->is_integer()) {
            cases.push_back(data::operation(Op::less_equal, {index, data::number(high)}));
        } else {
            cases.reserve(high - low + 1);
            for (Value value = low; value <= high; ++value) {
                cases.push_back(data::operation(Op::equal, {index, exact(index.type, value)}));
            }
        }
        Action result{.kind = Action::Kind::conditional,
                      .location = send_.location,
                      .condition = {data::operation(Op::disjunction, std::move(cases))}};
        expansion_.grow(result.condition.holds, send_.location);
        return result;
    }

    Expansion& expansion_;
    const Family& family_;
    Action send_;
    std::vector<Expr> indices_;
    data::Cells chosen_;
};

void add_send(Expansion& expansion, const Frame& frame, const data::Scope& scope, const Statement& statement,
              std::vector<Action>& actions) {
    const syntax::EventUse& use = statement.event;
    const Family* family = family_of(expansion, frame, use);
    if (family == nullptr) {
        return;
    }
    const std::string name = in_quotes(use.name.text);
    if (expansion.chart.events[family->first].sets) {
        return expansion.diagnostics.error(use.location, name + " is an environment variable, and cannot be sent",
                                           "only the environment sets it");
    }
    if (use.indices.size() < family->indices.size()) {
        return expansion.diagnostics.error(use.location, name + " lacks an index",
                                           "one member of a family is sent at a time, as in 'send call[i]'");
    }
    if (!use.arguments && !family->data.empty()) {
        return expansion.diagnostics.error(use.location,
                                           fmt::format("{} carries {}", name, counted(family->data.size(), "value")),
                                           "give the data in round brackets");
    }
    bool is_valid = true;
    const auto checked = [&](const std::vector<Expr>& written, const std::vector<data::TypePtr>& types,
                             const std::string& role) {
        std::vector<Expr> all(types.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = expansion.checked(scope, written[i], types[i], role);
            is_valid = is_valid && all[i].type;
        }
        return all;
    };
    std::vector<Expr> indices = checked(use.indices, family->indices, "the index of " + name);
    Action send{.kind = statement.kind == Statement::Kind::send ? Action::Kind::send : Action::Kind::raise,
                .location = statement.location,
                .values = checked(use.arguments.value_or(std::vector<Expr>()), family->data, "the event " + name)};
    if (is_valid) {
        actions.push_back(Dispatch(expansion, *family, std::move(send), std::move(indices)).action());
    }
}

void add_assignment(Expansion& expansion, const data::Scope& scope, const Statement& statement,
                    std::vector<Action>& actions) {
    Expr place = expansion.checked(scope, statement.place, nullptr, {});
    if (!place.type) {
        return;
    }
    const Expr* whole = &place;
    const auto is_in = [&](data::Type::Kind kind) { return whole->operands.front().type->kind == kind; };
    while ((whole->op == Op::part || whole->op == Op::element) &&
           (is_in(data::Type::Kind::record) || is_in(data::Type::Kind::array))) {
        whole = &whole->operands.front();
    }
    const std::string name = in_quotes(statement.place.location.text());
    if (whole->op != Op::variable || expansion.environment[whole->value]) {
        expansion.diagnostics.error(
            statement.place.location, name + " cannot be assigned",
            whole->op == Op::variable ? "it is an environment variable, which only the environment sets"
            : whole->op == Op::active ? "it is a state, which is entered with 'goto'"
            : whole->op == Op::element || whole->op == Op::require || whole->op == Op::let
                ? "a list, or a value of a constructor, is assigned as a whole"
                : "only a variable can be, or a field of a record or an element of an array in one");
        return;
    }
    Expr value = expansion.checked(scope, statement.value, place.type, name);
    actions.push_back({.location = statement.location, .place = std::move(place), .values = {std::move(value)}});
}

void add_conditional(Expansion& expansion, const Frame& frame, const data::Scope& scope, const Statement& statement,
                     std::vector<Action>& actions) {
    Expr condition = expansion.checked(scope, statement.value, data::boolean_type(), "'if'");
    if (condition.op == Op::constant) {
        skim_actions(expansion, frame, scope, condition.value != 0 ? statement.otherwise : statement.body);
        return expand_actions(expansion, frame, scope, condition.value != 0 ? statement.body : statement.otherwise,
                              actions);
    }
    Action action{
        .kind = Action::Kind::conditional, .location = statement.location, .condition = {std::move(condition)}};
    expand_actions(expansion, frame, scope, statement.body, action.then_actions);
    expand_actions(expansion, frame, scope, statement.otherwise, action.else_actions);
    actions.push_back(std::move(action));
}

}  // namespace

void expand_actions(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                    const std::vector<Statement>& statements, std::vector<Action>& actions) {
    for (const Statement& statement : statements) {
        expansion.grow(Expansion::action_size, statement.location);
        switch (statement.kind) {
            case Statement::Kind::assign:
                add_assignment(expansion, scope, statement, actions);
                break;
            case Statement::Kind::send:
            case Statement::Kind::raise:
                add_send(expansion, frame, scope, statement, actions);
                break;
            case Statement::Kind::conditional:
                add_conditional(expansion, frame, scope, statement, actions);
                break;
            case Statement::Kind::loop:
                expansion.repeat(scope, statement.counter, [&](const data::Scope& inside) {
                    expand_actions(expansion, frame, inside, statement.body, actions);
                });
                break;
        }
    }
}

void skim_actions(const Expansion& expansion, const Frame& frame, const data::Scope& scope,
                  const std::vector<Statement>& statements) {
    data::skim(statements.empty() ? Location() : statements.front().location, [&](Diagnostics& unheard) {
        Expansion aside{.chart = expansion.chart, .diagnostics = unheard, .environment = expansion.environment};
        std::vector<Action> dropped;
        expand_actions(aside, frame, scope, statements, dropped);
    });
}

}  // namespace lockstep::machine
