#include "kernel/interpreter.hpp"

#include <deque>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::kernel {
namespace {

struct Configuration {
    std::vector<data::Value> values;
    std::deque<lts::LabelId> pending;
};

/// A way through a body.
struct Run {
    Configuration now;
    std::vector<data::Value> locals;
    bool has_failed = false;

    data::Value value(const data::Expr& expr) const { return data::evaluate(expr, now.values, locals); }
};

/// The types of the arguments that are locals.
std::vector<data::TypePtr> open_parameters(const Command& command) {
    std::vector<data::TypePtr> types;
    for (const data::Expr& argument : command.arguments) {
        if (argument.op == data::Op::local) {
            types.push_back(argument.type);
        }
    }
    return types;
}

/// A state is a word for each variable, then each pending label plus one, then zeros.
class Interpreter : public lts::System {
  public:
    explicit Interpreter(std::shared_ptr<const Model> model)
        : model_(std::move(model)),
          signature_(signature_of(*model_, 64 * (model_->variables.size() + most_pending(*model_)))) {}

    const lts::Signature& signature() const override { return signature_; }

    lts::State initial() const override {
        Run start{{model_->initial, {}}};
        for (const Emit& emit : model_->initial_outputs) {
            start.now.pending.push_back(label_of(emit.action, emit.arguments, start));
        }
        return encode(start.now);
    }

    std::vector<data::Value> values(lts::StateView state) const override {
        return {state.begin(), state.begin() + signature_.variables.size()};
    }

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
        std::set<std::pair<lts::LabelId, lts::State>> found;
        for (lts::RuleId rule = 0; rule < model_->commands.size(); ++rule) {
            const Command& command = model_->commands[rule];
            for (const Run& start : starts(command, now)) {
                const lts::LabelId label = label_of(command.action, command.arguments, start);
                for (const Run& end : run(command.body, {start}, steps)) {
                    const lts::State target = encode(end.has_failed ? error_state() : end.now);
                    if (found.emplace(label, target).second) {
                        steps.add(source, label, rule, target);
                    }
                }
            }
        }
    }

    /// For each choice of arguments with which the guard holds, the run up to there.
    static std::vector<Run> starts(const Command& command, const Configuration& now) {
        std::vector<Run> all;
        for (const data::Cells& arguments : data::all_tuples(open_parameters(command))) {
            Run start{now, std::vector<data::Value>(command.locals.size())};
            for (std::size_t i = 0; const data::Expr& argument : command.arguments) {
                if (argument.op == data::Op::local) {
                    start.locals[argument.value] = arguments[i++];
                }
            }
            for (const Let& let : command.prelude) {
                start.locals[let.local] = start.value(let.value);
            }
            if (start.value(command.guard) != 0) {
                all.push_back(std::move(start));
            }
        }
        return all;
    }

    std::vector<Run> run(const Block& block, std::vector<Run> runs, lts::Steps& steps) const {
        for (const Statement& statement : block) {
            checkpoint();
            for (Run& before : std::exchange(runs, {})) {
                const auto* branch = std::get_if<If>(&statement);
                const auto* choose = std::get_if<Choose>(&statement);
                if (before.has_failed) {
                    runs.push_back(std::move(before));
                } else if (branch != nullptr) {
                    const Block& side = before.value(branch->condition) != 0 ? branch->then_block : branch->else_block;
                    std::vector<Run> one;
                    one.push_back(std::move(before));
                    std::ranges::move(run(side, std::move(one), steps), std::back_inserter(runs));
                } else if (choose != nullptr) {
                    add_choices(*choose, std::move(before), runs);
                } else {
                    perform(statement, runs.emplace_back(std::move(before)), steps);
                }
            }
        }
        return runs;
    }

    static void add_choices(const Choose& choose, Run before, std::vector<Run>& runs) {
        const std::size_t earlier = runs.size();
        for (std::size_t i = 0; i < choose.options.size(); ++i) {
            if (before.value(choose.options[i]) != 0) {
                runs.emplace_back(before).locals[choose.local] = static_cast<data::Value>(i);
            }
        }
        if (runs.size() == earlier) {
            runs.emplace_back(std::move(before)).locals[choose.local] = static_cast<data::Value>(choose.options.size());
        }
    }

    void perform(const Statement& statement, Run& run, lts::Steps& steps) const {
        if (const auto* assign = std::get_if<Assign>(&statement)) {
            const data::Value value = run.now.values[assign->variable] = run.value(assign->value);
            if (!model_->variables[assign->variable].type->contains(value)) {
                throw std::logic_error("a kernel model assigned a value out of range");
            }
        } else if (const auto* let = std::get_if<Let>(&statement)) {
            run.locals[let->local] = run.value(let->value);
        } else if (const auto* emit = std::get_if<Emit>(&statement)) {
            run.now.pending.push_back(label_of(emit->action, emit->arguments, run));
        } else if (const auto* meet = std::get_if<Meet>(&statement)) {
            steps.marks.resize((model_->marks.size() + 63) / 64);
            steps.marks[meet->mark / 64] |= lts::Word{1} << meet->mark % 64;
        } else {
            run.has_failed = true;
        }
    }

    Configuration error_state() const {
        Configuration state{model_->initial, {signature_.labels.find(lts::error_label).value()}};
        state.values[model_->traits.error.value()] = 1;
        return state;
    }

    lts::LabelId label_of(std::size_t action, std::span<const data::Expr> arguments, const Run& run) const {
        std::vector<std::string> spelled;
        for (const data::Expr& argument : arguments) {
            spelled.push_back(argument.type->spell(run.value(argument)));
        }
        return signature_.labels.find(lts::spell_label(model_->actions[action].name, spelled)).value();
    }

    lts::State encode(const Configuration& configuration) const {
        lts::State state(configuration.values.begin(), configuration.values.end());
        for (const lts::LabelId label : configuration.pending) {
            state.push_back(label + 1);
        }
        if (state.size() > signature_.width()) {
            throw std::logic_error("a kernel model passed its limit on outputs");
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
