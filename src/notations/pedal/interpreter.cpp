#include "notations/pedal/interpreter.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "notations/pedal/vocabulary.hpp"

namespace lockstep::pedal {
namespace {

using data::Expr;
using data::Op;
using lts::State;
using lts::StateView;
using lts::Word;

/// A state has one word for each variable, and ends with its phase.
constexpr Word ready = 0;
constexpr Word pending = 1;

std::string output_label(const std::string& xray, const std::string& plane) {
    return lts::spell_label(output_action, {xray, plane});
}

lts::Signature signature_of(const Syntax& syntax) {
    lts::Signature signature{.variables = variables_of(syntax)};
    signature.bits = 64 * (signature.variables.size() + 1);
    for (const data::Name& action : syntax.actions) {
        signature.labels.add({action.text, lts::Direction::input});
    }
    for (const std::string& xray : xray_type()->names) {
        for (const std::string& plane : plane_type()->names) {
            signature.labels.add({output_label(xray, plane), lts::Direction::output});
        }
    }
    for (const Rule& rule : syntax.rules) {
        signature.rules.push_back({rule.action.text, rule.action.location});
    }
    return signature;
}

class Interpreter final : public lts::System {
  public:
    explicit Interpreter(std::shared_ptr<const Syntax> syntax)
        : syntax_(std::move(syntax)), signature_(signature_of(*syntax_)) {
        for (std::size_t place = 0; place < signature_.variables.size(); ++place) {
            places_[signature_.variables[place].name] = place;
        }
        for (const data::TypePtr& type : {data::boolean_type(), plane_type(), xray_type()}) {
            for (data::Value value = type->low; value <= type->high; ++value) {
                constants_[type->spell(value)] = static_cast<Word>(value);
            }
        }
    }

    const lts::Signature& signature() const override { return signature_; }

    State initial() const override {
        State state(signature_.width());
        state[places_.at("OutputType")] = constants_.at("Standby");
        state[places_.at("OutputPlane")] = constants_.at("NONE");
        execute(syntax_->init, state);
        state.back() = ready;
        return state;
    }

    lts::Stepper stepper() const override {
        return [this](std::span<const Word> batch, lts::Steps& steps) {
            const std::size_t width = signature_.width();
            for (std::uint32_t source = 0; source < batch.size() / width; ++source) {
                const StateView state = batch.subspan(source * width, width);
                for (const lts::Move& move : state.back() == ready ? inputs(state) : outputs(state)) {
                    steps.add(source, move.label, move.rule, move.target);
                }
            }
        };
    }

    std::vector<data::Value> values(StateView state) const override { return {state.begin(), state.end() - 1}; }

    lts::Predicate predicate(const Expr& condition) const override {
        return [this, condition](std::span<const Word> batch, std::span<std::uint8_t> results) {
            const std::size_t width = signature_.width();
            for (std::size_t i = 0; i < batch.size() / width; ++i) {
                results[i] = holds(condition, batch.subspan(i * width, width)) ? 1 : 0;
            }
        };
    }

  private:
    /// E[[expr]] state
    Word value(const Expr& expr, StateView state) const {
        const std::vector<Expr>& operands = expr.operands;
        const auto is_true = [&](const Expr& operand) { return holds(operand, state); };
        switch (expr.op) {
            case Op::constant:
                return constants_.at(expr.name);
            case Op::variable:
                return state[places_.at(expr.name)];
            case Op::negation:
                return truth(!is_true(operands[0]));
            case Op::conjunction:
                return truth(std::ranges::all_of(operands, is_true));
            case Op::disjunction:
                return truth(std::ranges::any_of(operands, is_true));
            case Op::implication:
                return truth(!is_true(operands[0]) || is_true(operands[1]));
            case Op::equal:
                return truth(value(operands[0], state) == value(operands[1], state));
            case Op::not_equal:
                return truth(value(operands[0], state) != value(operands[1], state));
            default:
                break;
        }
        throw std::logic_error("an unchecked expression has no value");
    }

    static Word truth(bool fact) { return fact ? 1 : 0; }
    bool holds(const Expr& condition, StateView state) const { return value(condition, state) == truth(true); }

    /// S[[statements]] state, in place.
    void execute(const std::vector<Statement>& statements, State& state) const {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::assignment) {
                state[places_.at(statement.target.name)] = value(statement.value, state);
            } else if (holds(statement.value, state)) {
                execute(statement.then_branch, state);
            } else {
                execute(statement.else_branch, state);
            }
        }
    }

    /// (input): the steps of a ready state.
    std::vector<lts::Move> inputs(StateView state) const {
        std::vector<lts::Move> moves;
        for (lts::RuleId id = 0; id < syntax_->rules.size(); ++id) {
            const Rule& rule = syntax_->rules[id];
            if (holds(rule.guard, state)) {
                State target(state.begin(), state.end());
                execute(rule.body, target);
                target.back() = pending;
                moves.push_back({label(rule.action.text), id, std::move(target)});
            }
        }
        return moves;
    }

    /// (output): the one step of a pending state.
    std::vector<lts::Move> outputs(StateView state) const {
        const std::string& xray = xray_type()->names[state[places_.at("OutputType")]];
        const std::string& plane = plane_type()->names[state[places_.at("OutputPlane")]];
        State target(state.begin(), state.end());
        target.back() = ready;
        return {{label(output_label(xray, plane)), lts::no_rule, std::move(target)}};
    }

    lts::LabelId label(const std::string& text) const { return signature_.labels.find(text).value(); }

    std::shared_ptr<const Syntax> syntax_;
    lts::Signature signature_;
    std::map<std::string, std::size_t> places_;  // of the variables in a state
    std::map<std::string, Word> constants_;
};

}  // namespace

std::unique_ptr<lts::System> interpret(std::shared_ptr<const Syntax> syntax) {
    return std::make_unique<Interpreter>(std::move(syntax));
}

}  // namespace lockstep::pedal
