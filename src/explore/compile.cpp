#include "explore/compile.hpp"

#include "explore/layout.hpp"
#include "explore/plan.hpp"
#include "explore/plan_runner.hpp"

namespace lockstep::explore {
namespace {

std::vector<lts::LabelId> initial_labels(const kernel::Model& model) {
    std::vector<lts::LabelId> all(model.initial_outputs.size());
    if (!all.empty()) {
        const kernel::LabelNumbers labels(model);
        std::ranges::transform(model.initial_outputs, all.begin(), [&](const kernel::Emit& emit) {
            data::Cells arguments(emit.arguments.size());
            std::ranges::transform(emit.arguments, arguments.begin(), &data::Expr::value);
            return labels.of(emit.action, arguments);
        });
    }
    return all;
}

class CompiledSystem : public lts::System {
  public:
    explicit CompiledSystem(const kernel::Model& model)
        : layout_(model),
          signature_(kernel::signature_of(model, layout_.bits)),
          stages_(plan_steps(model, layout_)),
          initial_(layout_.pack(model.initial, initial_labels(model))) {}

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return initial_; }

    lts::Stepper stepper() const override {
        return [this, runner = new_runner()](std::span<const Word> batch, lts::Steps& steps) {
            steps.marks.resize((signature_.marks.size() + 63) / 64);
            runner->expand(stages_, batch, steps);
        };
    }

    lts::Predicate predicate(const data::Expr& condition) const override {
        return [program = plan_condition(condition, layout_), runner = new_runner()](
                   std::span<const Word> batch, std::span<std::uint8_t> holds) { runner->test(program, batch, holds); };
    }

    std::vector<data::Value> values(lts::StateView state) const override {
        return layout_.unpack(state, signature_.variables.size());
    }

  private:
    std::shared_ptr<PlanRunner> new_runner() const { return std::make_shared<PlanRunner>(signature_.width()); }

    Layout layout_;
    lts::Signature signature_;
    std::vector<Stage> stages_;
    lts::State initial_;
};

}  // namespace

std::unique_ptr<lts::System> compile(const kernel::Model& model) { return std::make_unique<CompiledSystem>(model); }

}  // namespace lockstep::explore
