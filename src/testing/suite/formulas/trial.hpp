#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/verdict.hpp"
#include "testing/suite/formulas/formula_test.hpp"

namespace lockstep::testing::formulas {

/// Why the runs of a test neither prove nor refute its formula.
enum class Doubt : std::uint8_t { not_chosen, absence, same_state, ignored, timed_out, varies };

/// Completes "the test is not settled: ...".
std::string_view describe(Doubt doubt);

struct Judgement {
    Verdict verdict = Verdict::pass;
    std::size_t event = Node::none;  // that decides a failure, or that is in doubt
    Doubt doubt = Doubt::not_chosen;
};

/// What a program has answered to the events of one test, over several runs.
///
/// The program is taken to be deterministic where the model has no choice, unless it is seen not to be. So an answer
/// that it gave there shows that it has no other. Where the model has a choice, only what was seen is known.
class Trial {
  public:
    /// Without `sync` silence is only a time-out.
    Trial(Test test, bool is_synced) : test_(std::move(test)), is_synced_(is_synced), seen_(test_.nodes.size()) {}

    const Test& test() const { return test_; }

    /// The events at which runs end. The runs to them have all that can be seen.
    std::vector<std::size_t> ends() const;

    /// The events up to this one, in order.
    std::vector<std::size_t> path_to(std::size_t event) const;

    /// The answers with which a program conforms, or none if it does with any.
    std::vector<const Answer*> allowed(std::size_t event) const;

    /// For a run in which all earlier events had their own answers. The answer must be allowed.
    void note(std::size_t event, const Answer& answer);

    /// The event's own answer if that was given, and otherwise the first.
    const Answer& answer_at(std::size_t event) const;

    /// It is `fail` only if no program that does just what the model does could have given these answers.
    Judgement judge() const;

    /// How often the runs are to be made in all, as things stand.
    std::size_t rounds(const Judgement& judgement) const;

  private:
    struct Seen {
        bool has_own = false;
        std::optional<Answer> other;  // the first
        bool varies = false;
    };

    struct Finding;

    Finding finding_at(std::size_t event, Finding rest) const;

    Test test_;
    bool is_synced_;
    std::vector<Seen> seen_;
};

/// Whether the allowances make it sure that the model does not satisfy the formula.
bool contradicts_itself(const Test& test);

}  // namespace lockstep::testing::formulas
