#include "motion/testing/tester.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "motion/testing/shrink.hpp"
#include "testing/program.hpp"

namespace lockstep::motion {
namespace {

using Output = testing::Program::Output;

constexpr std::size_t most_ahead = 512;
constexpr std::size_t most_failures = 20;
constexpr int tries_to_repeat = 3;

class Tester {
  public:
    Tester(const Model* model, const TestPlan& plan, double tolerance, Budget& budget)
        : model_(model), plan_(plan), tolerance_(tolerance), budget_(budget), program_(plan.connection) {}

    void run(const TestCase& test, TestOutcome& outcome) {
        const std::size_t size = std::min<std::uint64_t>(test.exchanges.size(), plan_.most_inputs - outcome.inputs);
        TestResult& result = outcome.tests.emplace_back();
        ++outcome.resets;
        std::optional<Failure> failure = play(std::span(test.exchanges).first(size), true, [&] {
            ++result.passed;
            ++outcome.inputs;
            budget_.poll([&] { return "testing: " + counted(outcome.inputs, "input"); });
        });
        if (!failure && size < test.exchanges.size()) {
            throw Stopped("after " + counted(plan_.most_inputs, "input"));
        }
        result.verdict = failure ? Verdict::fail : Verdict::pass;
        if (!failure) {
            return;
        }
        outcome.inputs += failure->exchanges.size() - result.passed;
        failure->stopped = until_stopped([&] { simplify(*failure); });
        const auto same = std::ranges::find_if(
            outcome.failures, [&](const Failure& other) { return other.complaint() == failure->complaint(); });
        result.failure = same - outcome.failures.begin();
        if (same == outcome.failures.end()) {
            outcome.failures.push_back(std::move(*failure));
        } else {
            ++same->times;
        }
    }

  private:
    /// Without `sync`, a surplus output shows as a wrong answer to the next move, or at the end if it `listens`.
    std::optional<Failure> play(std::span<const Exchange> exchanges, bool listens,
                                const std::function<void()>& passed) {
        Failure failure;
        std::size_t heard = 0;
        const auto hear = [&](const std::string& due, Output silence) {
            failure.actual = program_.next_output(due.empty() ? silence : Output::due).value_or("");
            if (!is_right(due, failure.actual, tolerance_)) {
                return false;
            }
            const std::optional<std::string> surplus = due.empty() ? std::nullopt : program_.next_output(silence);
            failure.fault = surplus ? "wrote " + in_quotes(*surplus) + " after its answer" : "";
            return !surplus;
        };
        const auto silence = [&] {
            return listens && heard == exchanges.size() ? Output::possible : Output::ruled_out;
        };
        try {
            program_.reset();
            for (std::size_t sent = 0; hear(heard == 0 ? "" : exchanges[heard - 1].answer, silence()); ++heard) {
                if (heard > 0) {
                    passed();
                }
                if (heard == exchanges.size()) {
                    return std::nullopt;
                }
                const std::size_t ahead = sent > heard + most_ahead / 2 ? 0 : program_.is_synced() ? most_ahead : 1;
                for (; sent < std::min(heard + ahead, exchanges.size()); ++sent) {
                    program_.send(exchanges[sent].input);
                }
            }
        } catch (const testing::ProgramFault& fault) {
            failure.actual.clear();
            failure.fault = fault.what();
        }
        failure.exchanges.assign(exchanges.begin(), exchanges.begin() + heard);
        failure.error_output = program_.error_output();
        program_.stop();
        return failure;
    }

    void simplify(Failure& failure) {
        const std::vector<Exchange> given = failure.exchanges;
        const bool is_wrong_speed = !given.empty() && !given.back().answer.empty() && !failure.actual.empty();
        const auto fails = [&](const std::vector<Exchange>& exchanges) {
            std::optional<Failure> again = play(exchanges, !is_wrong_speed, [] {});
            failure = again.value_or(failure);
            return again.has_value();
        };
        for (int tries = 1; !fails(given); ++tries) {
            if (tries == tries_to_repeat) {
                failure.is_flaky = true;
                return;
            }
        }
        if (model_ != nullptr) {
            shrink(*model_, std::vector(failure.exchanges), fails);
        }
    }

    const Model* model_;
    const TestPlan& plan_;
    double tolerance_;
    Budget& budget_;
    testing::Program program_;
};

std::string observation(const std::string& label) {
    return label.empty() ? "silence" : printable(first_characters(label, 200));
}

}  // namespace

std::string Failure::complaint() const {
    return fmt::format("Expected {}, but {}.", observation(exchanges.empty() ? "" : exchanges.back().answer),
                       fault.empty() ? "got " + observation(actual) : "the program " + fault);
}

TestOutcome test(const Model* model, const Suite& suite, const TestPlan& plan, Budget& budget) {
    TestOutcome outcome;
    Tester tester(model, plan, suite.tolerance, budget);
    outcome.stopped = until_stopped([&] {
        for (const TestCase& each : suite.tests) {
            if (outcome.failures.size() < (plan.keeps_going ? most_failures : 1)) {
                tester.run(each, outcome);
            }
        }
    });
    return outcome;
}

}  // namespace lockstep::motion
