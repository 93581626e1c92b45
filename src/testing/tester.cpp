#include "testing/tester.hpp"

#include <map>

#include "base/text.hpp"
#include "equivalence/runs.hpp"
#include "testing/live_driver.hpp"
#include "testing/shrink.hpp"
#include "testing/steering.hpp"
#include "testing/suite/script.hpp"

namespace lockstep::testing {
namespace {

/// The inputs of a trace. What the program answers is for the model to judge, so other labels are passed over.
std::vector<LabelId> inputs_in(std::vector<Location> trace, const Specification& specification) {
    const lts::Alphabet& labels = specification.model().system->signature().labels;
    std::optional<lts::Clock> clock = lts::Clock::of(labels);
    std::erase_if(trace, [](const Location& place) { return place.text() == "delta"; });
    std::vector<LabelId> inputs;
    for (const lts::Cue& cue : lts::resolve_cues(trace, labels, clock)) {
        const std::uint64_t count = cue.ticks.value_or(1);
        if (cue.ticks && (count > lts::max_ticks || inputs.size() + count > trace.size() + lts::max_ticks)) {
            throw Stopped("at the limit of " + counted(lts::max_ticks, "tick"));
        }
        if (const auto input =
                count > 0 ? specification.find(labels[cue.label].text, lts::Direction::input) : std::nullopt) {
            inputs.insert(inputs.end(), count, *input);
        }
    }
    return inputs;
}

/// Where an input crossed outputs, the order that was written down may turn out wrong later: the run ends there.
lts::Run run_along(const Failure& failure, Specification& specification) {
    std::vector<LabelId> labels;
    std::optional<Belief> belief = Specification::start;
    for (const LabelId label : failure.allowed) {
        belief = belief ? specification.after(*belief, label) : std::nullopt;
        if (belief && label != delta) {
            labels.push_back(label);
        }
    }
    Budget unspent;
    lts::Run run{specification.model().semantics->initial(), {}};
    until_stopped([&] { run = equivalence::follow(labels, specification.model(), specification.labels(), unspent); });
    return run;
}

class Tester {
  public:
    Tester(const notations::Model& model, const TestPlan& plan, Budget& budget, Diagnostics& diagnostics)
        : plan_(plan),
          budget_(budget),
          specification_(model,
                         {plan.outputs, plan.connection.sync, needs_state_space(plan.measure) || plan.extra_states},
                         budget, diagnostics),
          program_(plan.connection, plan.responder),
          covered_(specification_, specification_.too_large() ? measure_on_text(model) : plan.measure),
          dialogue_(specification_, program_, &covered_),
          driver_(
              specification_, dialogue_, covered_, [this](const Failure& failure) { return note(failure); },
              plan.most_inputs, budget) {
        if (plan.extra_states || plan.wants_picture) {
            specification_.require_stored(plan.extra_states ? "--complete" : "--save-graph");
        }
    }

    TestOutcome run() {
        outcome_.stopped = until_stopped([&] {
            try {
                follow_plan();
            } catch (const Failure&) {  // it has been noted
                outcome_.guarantee = std::nullopt;
            } catch (const InputError& error) {
                if (outcome_.findings.empty()) {
                    throw;
                }
                throw Stopped(std::string("because ") + error.what());
            }
        });
        const bool has_passed = outcome_.verdict() == Verdict::pass;
        outcome_.guarantee = has_passed ? outcome_.guarantee : std::nullopt;
        outcome_.coverage =
            covered_.summary(has_passed && !plan_.walk && !plan_.trace && !plan_.suite && !plan_.is_sample);
        outcome_.inputs = program_.inputs() - inputs_to_shrink_;
        outcome_.resets = program_.resets() - resets_to_shrink_;
        if (plan_.wants_picture) {
            outcome_.picture = covered_.picture();
        }
        for (const auto& [from, move] : dialogue_.trail().steps) {
            TrailLabel& steps = outcome_.trail[move.label];
            steps.label = {specification_.text(move.label),
                           move.label == delta ? lts::Direction::none : specification_.labels().directions[move.label]};
            steps.moves.emplace_back(from, move.target);
        }
        outcome_.is_trail_whole = dialogue_.trail().is_whole;
        return std::move(outcome_);
    }

  private:
    static constexpr std::size_t most_findings = 20;

    void follow_plan() {
        if (plan_.trace) {
            replay(inputs_in(*plan_.trace, specification_));
        } else if (plan_.suite) {
            run_suite(*plan_.suite);
        } else if (plan_.walk) {
            walk(driver_, std::min(*plan_.walk, plan_.most_inputs), plan_.seed);
        } else if (plan_.extra_states) {
            dialogue_.always_wait_for_silence();
            cover(driver_, budget_);
            outcome_.guarantee = test_completely(driver_, *plan_.extra_states, budget_);
        } else if (plan_.is_sample || specification_.too_large()) {
            sample(driver_, plan_.seed, budget_);
            specification_.require_stored("--cover " + std::string(name_of(plan_.measure)));
        } else {
            cover(driver_, budget_);
        }
    }

    void replay(const std::vector<LabelId>& inputs) {
        dialogue_.always_wait_for_silence();
        if (std::optional<Failure> failure = dialogue_.run(inputs, Dialogue::IfForbidden::end)) {
            outcome_.findings.push_back({.failure = *failure, .run = run_along(*failure, specification_), .times = 1});
        } else if (dialogue_.inputs_taken() < inputs.size()) {
            throw Stopped("because the model does not allow " +
                          in_quotes(specification_.text(inputs[dialogue_.inputs_taken()])) + " after " +
                          counted(dialogue_.inputs_taken(), "input"));
        }
    }

    void run_suite(const Suite& suite) {
        std::vector<Script> scripts;
        scripts.reserve(suite.tests.size());
        for (const Suite::Test& test : suite.tests) {
            scripts.emplace_back(test, specification_, plan_.is_model_from_suite ? "another test" : "the model");
        }
        dialogue_.always_wait_for_silence();
        for (std::size_t i = 0; i < scripts.size(); ++i) {
            running_ = suite.tests[i].name();
            driver_.attempt([&] { outcome_.tests.push_back({running_, std::nullopt, scripts[i].play(driver_)}); });
        }
    }

    /// Two failures count as one if the same input got the same wrong answer.
    static std::pair<LabelId, std::string> kind_of(const Failure& failure) {
        return {failure.inputs.empty() ? restart : failure.inputs.back(),
                failure.fault.empty() ? failure.trace.back() : failure.fault};
    }

    Finding shrunk(const Failure& failure) {
        Finding finding{failure};
        const std::uint64_t inputs = program_.inputs();
        const std::uint64_t resets = program_.resets();
        finding.stopped = until_stopped([&] {
            try {
                Dialogue aside(specification_, program_);
                finding.is_flaky = !shrink(finding.failure, specification_, aside);
            } catch (const InputError& error) {  // a server that has crashed does not come back
                throw Stopped(std::string("because ") + error.what());
            }
        });
        inputs_to_shrink_ += program_.inputs() - inputs;
        resets_to_shrink_ += program_.resets() - resets;
        finding.run = run_along(finding.failure, specification_);
        return finding;
    }

    /// Returns whether to go on.
    bool note(const Failure& failure) {
        std::vector<Finding>& findings = outcome_.findings;
        bool goes_on = plan_.keeps_going;
        if (!kinds_.contains(kind_of(failure))) {
            Finding finding = shrunk(failure);
            goes_on = goes_on && !finding.stopped;
            const std::size_t number = kinds_.try_emplace(kind_of(finding.failure), findings.size()).first->second;
            kinds_.emplace(kind_of(failure), number);
            if (number == findings.size()) {
                findings.push_back(std::move(finding));
            }
        }
        const std::size_t number = kinds_.at(kind_of(failure));
        ++findings[number].times;
        if (running_) {
            outcome_.tests.push_back({running_, number});
        }
        if (goes_on && findings.size() == most_findings) {
            throw Stopped("after " + counted(most_findings, "different failure"));
        }
        return goes_on;
    }

    const TestPlan& plan_;
    Budget& budget_;
    Specification specification_;
    Program program_;
    Coverage covered_;
    Dialogue dialogue_;
    LiveDriver driver_;
    TestOutcome outcome_;
    std::map<std::pair<LabelId, std::string>, std::size_t> kinds_;  // with the number of the finding
    Location running_;                                              // the name of a suite's test
    std::uint64_t inputs_to_shrink_ = 0;
    std::uint64_t resets_to_shrink_ = 0;
};

}  // namespace

TestOutcome test(const notations::Model& model, const TestPlan& plan, Budget& budget, Diagnostics& diagnostics) {
    return Tester(model, plan, budget, diagnostics).run();
}

}  // namespace lockstep::testing
