#include "testing/suite/maker.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "testing/steering.hpp"
#include "testing/suite/script.hpp"

namespace lockstep::testing {
namespace {

/// Plays a program that answers as it is hoped to, and writes down what happens.
class Recorder final : public Driver {
  public:
    Recorder(Specification& specification, const SuitePlan& plan, Budget& budget)
        : Driver(specification, Coverage(specification, plan.measure), UINT64_MAX, budget),
          allows_choice_(!plan.extra_states) {}

    bool attempt(const std::function<void()>& work) override {
        work();
        return true;
    }

    void finish() override {}

    /// Short tests are easier to read, and say more about where a fault is.
    bool wants_restart() const override { return inputs() - inputs_before_test_ >= 50; }

    WrittenSuite take_suite() { return {std::move(text_) + "\nend\n", tests_, inputs(), passed().summary(true)}; }

  private:
    void play(LabelId opening, std::span<const Edge> hoped) override {
        if (opening == restart) {
            text_ += fmt::format("\ntest {}\n", ++tests_);
            inputs_before_test_ = inputs();
        } else {
            text_ += fmt::format("? {}\n", specification().line(opening));
            take({belief(), {opening, specification().after(belief(), opening).value()}});
            hoped = hoped.subspan(hoped.empty() ? 0 : 1);
        }
        std::vector<Way> answers = this->answers();
        const auto agreement = [&](const Way& answer) {
            return std::ranges::mismatch(answer, hoped).in1 - answer.begin();
        };
        std::iter_swap(answers.begin(), std::ranges::max_element(answers, {}, agreement));
        for (const Way& answer : answers) {
            text_ += &answer == &answers.front() ? "" : "or\n";
            for (const Edge move : answer) {
                text_ += move.label == delta ? "" : fmt::format("! {}\n", specification().line(move.label));
            }
        }
        std::ranges::for_each(answers.front(), [&](Edge move) { take({belief(), move}); });
        if (text_.size() + sizeof("\nend\n") > Source::max_file_bytes) {
            throw Stopped("because the suite grew past " + format_bytes(Source::max_file_bytes));
        }
    }

    std::vector<Way> answers() {
        std::optional<std::vector<Way>> answers = specification().answers(belief(), most_answers);
        if (!answers) {
            throw InputError::in_usage(
                "the model has answers that are too many or too long for a suite",
                "the limit is " + format_count(most_answers) + " for each; 'lockstep test' tests it on the fly");
        }
        if (answers->size() > 1 && !allows_choice_) {
            throw InputError::in_usage("a complete suite needs a model with one answer to each input",
                                       "'lockstep test --complete' adapts to the program's choices");
        }
        return std::move(*answers);
    }

    bool allows_choice_;
    std::string text_ = fmt::format("{}\n", suite_heading);
    std::uint64_t tests_ = 0;
    std::uint64_t inputs_before_test_ = 0;
};

}  // namespace

WrittenSuite make_suite(const notations::Model& model, const SuitePlan& plan, Budget& budget,
                        Diagnostics& diagnostics) {
    const bool stored = needs_state_space(plan.measure) || plan.extra_states;
    Specification specification(model, {.outputs = plan.outputs, .stored = stored}, budget, diagnostics);
    specification.require_stored("this suite");
    Recorder recorder(specification, plan, budget);
    std::optional<Guarantee> guarantee;
    if (plan.extra_states) {
        guarantee = test_completely(recorder, *plan.extra_states, budget);
    } else {
        cover(recorder, budget);
    }
    WrittenSuite suite = recorder.take_suite();
    suite.guarantee = guarantee;
    if (guarantee) {
        suite.coverage.gaps.clear();  // of equivalent states only one is visited
    }
    return suite;
}

}  // namespace lockstep::testing
