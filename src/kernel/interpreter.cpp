#include "kernel/interpreter.hpp"

#include <deque>

namespace lockstep::kernel {
namespace {

struct Configuration {
    std::vector<data::Value> values;
    std::deque<lts::LabelId> pending;
};

/// A state is a word for each variable, then each pending label plus one, then zeros.
class Interpreter : public lts::System {
  public:
    explicit Interpreter(std::shared_ptr<const Model> model)
        : model_(std::move(model)),
          signature_(signature_of(*model_, 64 * (model_->variables.size() + most_pending(*model_)))) {}

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return encode({model_->initial, {}}); }
    std::vector<data::Value> values(lts::StateView state) const override { return decode(state).values; }

    lts::Stepper stepper() const override {
        return [this](std::span<const lts::Word> batch, lts::Steps& steps) {
            const std::size_t width = signature_.width();
            for (std::uint32_t i = 0; i < batch.size() / width; ++i) {
                expand(i, decode(batch.subspan(i * width, width)), steps);
            }
        };
    }

  private:
    void expand(std::uint32_t source, Configuration now, lts::Steps& steps) const {
        if (!now.pending.empty()) {
            const lts::LabelId label = now.pending.front();
            now.pending.pop_front();
            steps.add(source, label, lts::no_rule, encode(now));
            return;
        }
        for (lts::RuleId rule = 0; rule < model_->commands.size(); ++rule) {
            const Command& command = model_->commands[rule];
            if (data::evaluate(command.guard, now.values) != 0) {
                Configuration next = now;
                run(command.body, next);
                steps.add(source, label_of(command.action, {}, now), rule, encode(next));
            }
        }
    }

    void run(const Block& block, Configuration& now) const {
        for (const Statement& statement : block) {
            if (const auto* assign = std::get_if<Assign>(&statement)) {
                now.values[assign->variable] = data::evaluate(assign->value, now.values);
            } else if (const auto* branch = std::get_if<If>(&statement)) {
                run(data::evaluate(branch->condition, now.values) != 0 ? branch->then_block : branch->else_block, now);
            } else {
                const auto& emit = std::get<Emit>(statement);
                now.pending.push_back(label_of(emit.action, emit.arguments, now));
            }
        }
    }

    lts::LabelId label_of(std::size_t action, std::span<const data::Expr> arguments, const Configuration& now) const {
        std::vector<std::string> spelled;
        for (const data::Expr& argument : arguments) {
            spelled.push_back(argument.type->spell(data::evaluate(argument, now.values)));
        }
        return signature_.labels.find(lts::spell_label(model_->actions[action].name, spelled)).value();
    }

    lts::State encode(const Configuration& configuration) const {
        lts::State state(configuration.values.begin(), configuration.values.end());
        for (const lts::LabelId label : configuration.pending) {
            state.push_back(label + 1);
        }
        state.resize(signature_.width());
        return state;
    }

    Configuration decode(lts::StateView state) const {
        const std::size_t variables = model_->variables.size();
        Configuration configuration{{state.begin(), state.begin() + variables}, {}};
        for (std::size_t i = variables; i < state.size() && state[i] != 0; ++i) {
            configuration.pending.push_back(state[i] - 1);
        }
        return configuration;
    }

    std::shared_ptr<const Model> model_;
    lts::Signature signature_;
};

}  // namespace

std::unique_ptr<lts::System> interpret(std::shared_ptr<const Model> model) {
    return std::make_unique<Interpreter>(std::move(model));
}

}  // namespace lockstep::kernel
