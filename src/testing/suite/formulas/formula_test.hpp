#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

/// Suites whose tests are Hennessy-Milner formulas, as docs/testing.md describes them.
namespace lockstep::testing::formulas {

/// The outputs after an input, as lines of the adapter protocol.
using Answer = std::vector<std::string>;

bool is_same_label(std::string_view a, std::string_view b);

/// Whether `whole` has all outputs of `start`, and then any others.
bool starts_with(const Answer& whole, const Answer& start);
inline bool is_same(const Answer& a, const Answer& b) { return a.size() == b.size() && starts_with(a, b); }

/// What the model can do with the input of an event, in any state that the events before it may lead to.
struct Allowance {
    bool has_own = true;  // the answer that the event has
    std::vector<Answer> others;
    bool may_refuse = false;

    std::size_t count() const { return (has_own ? 1 : 0) + others.size() + (may_refuse ? 1 : 0); }
    bool is_plain() const { return has_own && count() == 1; }

    /// The model does not take the input, and so rules out no answer.
    bool is_refusal() const { return may_refuse && count() == 1; }
};

/// An event or a `not`. It applies to the conjunction of the nodes whose parent it is, which is `T` if there are none.
struct Node {
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t parent = none;    // it comes earlier
    std::size_t previous = none;  // the nearest event above
    bool is_event = true;
    bool is_denied = false;  // an odd number of `not`s is above

    std::string input;
    Answer answer;
    Allowance allowed;
};

struct Test {
    std::string name;
    std::string text;  // of the formula
    std::size_t line = 0;
    std::vector<Node> nodes;

    /// False for a bare formula, of which the allowances say nothing.
    bool knows_model = true;
};

/// What holds for all tests of a suite.
struct Preamble {
    std::vector<Answer> starts;  // what may come before the first input; anything if there are none
    std::uint64_t tick = 0;      // `elapse(tick)` lets time pass
    bool takes_any_tick = false;
};

/// `<mark with time(1)>`. A label that would not read back is put in double quotes.
std::string spell_event(std::string_view input, const Answer& answer);

/// `time(1), alarm`, with the same quotes.
std::string spell_labels(const Answer& answer);

/// The same for a message, where no output is `silence`.
std::string describe(const Answer& answer);

/// One line of a suite. Throws `InputError`.
class LineParser {
  public:
    LineParser(const std::string& file, std::string_view line, std::size_t number)
        : file_(file), line_(line), number_(number) {}

    /// Takes a word or a mark, if it is next.
    bool accept(std::string_view token);
    void expect_end(const char* hint);
    bool at_end();

    /// Up to the next space.
    std::string_view word(const char* what);
    std::uint64_t positive_number(const char* what);
    Answer labels();
    Node event();

    /// The rest of the line.
    void formula(Test& test);

    [[noreturn]] void fail(const std::string& message, const std::string& hint);

  private:
    std::string label();
    std::string quoted_label();

    const std::string& file_;
    std::string_view line_;
    std::size_t number_;
    std::size_t at_ = 0;
};

}  // namespace lockstep::testing::formulas
