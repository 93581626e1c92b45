#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lts/subject.hpp"

namespace lockstep::testing::intentions {

/// An input, and exactly the outputs that follow it, in order, until the model is at rest.
struct Event {
    lts::Subject::Call input;
    std::vector<lts::Subject::Call> outputs;
    std::string text;        // `<mark with time(1)>`
    std::size_t number = 0;  // from 0; within one generation, two events are equal if their numbers are
};

/// One operator of a formula. `next` and `negation` have one operand, `conjunction` has two and `truth` none.
struct Symbol {
    enum class Kind : std::uint8_t { truth, next, negation, conjunction };

    Kind kind = Kind::truth;
    const Event* event = nullptr;  // of `next`

    bool operator==(const Symbol&) const = default;
};

/// A ground Hennessy-Milner formula in prefix order: each operator stands before its operands. So `<a> <b>` is
/// next(a), next(b), truth, and `<a> and not <b>` is conjunction, next(a), truth, negation, next(b), truth.
using Formula = std::span<const Symbol>;

/// The subformula that `symbols` starts with.
Formula first_formula(Formula symbols);

/// Whether it has only events.
bool is_trace(Formula formula);

/// `time(1)`, or `tick`. `events` are the subject's inputs, or its outputs.
std::string spell(lts::Subject& subject, std::span<const lts::Subject::Event> events, const lts::Subject::Call& call);

/// The paper's form, which reads back as the same formula: `<tick> (<mark with time(1)> and not <mark>)`.
std::string to_text(Formula formula);

}  // namespace lockstep::testing::intentions
