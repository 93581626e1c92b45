#include "lts/aut_syntax.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::lts::aut {
namespace {

constexpr const char* transition_form = "each line after the header is '(SOURCE, \"LABEL\", TARGET)'";

struct Number {
    std::uint64_t value = 0;
    Location location;
};

/// Walks along a line, and throws at the first thing that is out of place.
class Cursor {
  public:
    Cursor(const Line& line, const char* form) : rest_(line.location()), form_(form) {}

    void expect(std::string_view word) {
        if (!rest().starts_with(word)) {
            fail(in_quotes(word));
        }
        take(word.size());
    }

    void expect_end() {
        if (!rest().empty()) {
            fail("the end of the line");
        }
    }

    Number number(std::string_view what) {
        const std::string_view text = rest();
        Number number;
        const auto [end, problem] = std::from_chars(text.begin(), text.end(), number.value);
        if (end == text.begin()) {
            fail(what);
        }
        number.location = take(end - text.begin());
        if (problem != std::errc()) {
            throw InputError(number.location, "this number is too large",
                             "an .aut file may have up to " + counted(max_declared_states, "state"));
        }
        return number;
    }

    /// Where a state belongs, mCRL2 may write a distribution such as `1 1/3 2`.
    Number state() {
        Number state = number("the number of a state");
        const std::string_view text = rest();
        const std::string_view next = text.substr(0, text.find_first_of(",)"));
        if (!next.empty() && is_digit(next.front()) && next.find('/') != std::string_view::npos) {
            throw InputError({rest_.source, state.location.begin, rest_.begin + next.size()},
                             "probabilistic .aut files are not supported",
                             "write one state here; a choice is a transition to each of its states");
        }
        return state;
    }

    /// What stands before the last comma, since a label may have commas of its own.
    Location label() {
        const std::string_view text = rest();
        const std::size_t comma = text.rfind(',');
        if (comma == std::string_view::npos) {
            fail("a label, a comma and a state");
        }
        Location label = take(trimmed(text.substr(0, comma)).size());
        expect(",");
        return label;
    }

  private:
    std::string_view rest() {
        const std::string_view text = rest_.text();
        take(std::ranges::find_if_not(text, is_blank) - text.begin());
        return rest_.text();
    }

    Location take(std::size_t bytes) {
        rest_.begin += bytes;
        return {rest_.source, rest_.begin - bytes, rest_.begin};
    }

    [[noreturn]] void fail(std::string_view wanted) {
        const std::string_view found = first_characters(rest(), 1);
        throw InputError(
            take(found.size()),
            fmt::format("expected {}, found {}", wanted, found.empty() ? "the end of the line" : in_quotes(found)),
            form_);
    }

    Location rest_;
    const char* form_;
};

void require_in_range(const Number& state, std::uint64_t states) {
    if (state.value >= states) {
        throw InputError(
            state.location, fmt::format("the state {} is out of range", state.value),
            fmt::format("the header declares {}, numbered from 0 to {}", counted(states, "state"), states - 1));
    }
}

std::string_view label_text(std::string_view spelling) {
    return is_quoted(spelling) ? trimmed(spelling.substr(1, spelling.size() - 2)) : spelling;
}

struct Fault {
    const char* message;
    const char* hint;
};

std::optional<Fault> fault_in_label(std::string_view spelling) {
    if (spelling.starts_with('"') && !is_quoted(spelling)) {
        return Fault{"this label does not end with its closing quote", transition_form};
    }
    const std::string_view text = label_text(spelling);
    if (text.empty()) {
        return Fault{"an empty label is not supported", "name the action, or write tau for an internal step"};
    }
    if (std::ranges::any_of(text, [](char c) { return c != '\t' && absl::ascii_iscntrl(c); })) {
        return Fault{"a control character in a label is not supported", "remove it; a trace could not spell it"};
    }
    return std::nullopt;
}

}  // namespace

Location Line::location() const {
    if (text.size() > max_line_bytes) {
        throw InputError(all_of(Source::from_text(file, first_characters(text, 200), number)),
                         "this line is longer than " + format_bytes(max_line_bytes),
                         "that is the limit; the header and each transition have a line of their own");
    }
    return all_of(Source::from_text(file, text, number));
}

Header parse_header(const Line& line) {
    Cursor cursor(line, header_form);
    cursor.expect("des");
    cursor.expect("(");
    const Number initial = cursor.state();
    cursor.expect(",");
    const Number transitions = cursor.number("the number of transitions");
    cursor.expect(",");
    const Number states = cursor.number("the number of states");
    cursor.expect(")");
    cursor.expect_end();
    if (states.value == 0) {
        throw InputError(states.location, "the header declares no states", "there must be at least the initial one");
    }
    if (states.value > max_declared_states) {
        throw InputError(states.location, "the header declares too many states",
                         "an .aut file may have up to " + counted(max_declared_states, "state"));
    }
    require_in_range(initial, states.value);
    return {static_cast<StateId>(initial.value), transitions.value, states.value, transitions.location};
}

std::optional<Label> parse_label(std::string_view spelling) {
    spelling = trimmed(spelling);
    if (!utf8::is_valid(spelling) || fault_in_label(spelling)) {
        return std::nullopt;
    }
    const std::string_view text = label_text(spelling);
    if (text == "tau" || spelling == "i") {
        return Label{"tau", Direction::internal};
    }
    Label label{std::string(text)};
    if (text.size() > 1 && (text.front() == '?' || text.front() == '!')) {
        label.direction = text.front() == '?' ? Direction::input : Direction::output;
    }
    return label;
}

void refuse_transition(const Line& line, const Header& header) {
    const Location whole = line.location();
    if (const std::string_view text = trimmed(whole.text());
        line.unfinished && text.starts_with('(') && !text.ends_with(')')) {
        throw InputError({whole.source, whole.end, whole.end}, "the file ends in the middle of a transition",
                         "it may have been cut short; write or copy it again");
    }
    Cursor cursor(line, transition_form);
    cursor.expect("(");
    require_in_range(cursor.state(), header.states);
    cursor.expect(",");
    const Location label = cursor.label();
    const Number target = cursor.state();
    cursor.expect(")");
    cursor.expect_end();
    if (const auto fault = fault_in_label(label.text())) {
        throw InputError(label, fault->message, fault->hint);
    }
    require_in_range(target, header.states);
    throw InputError(whole, "this line has an invisible character outside its label", transition_form);
}

}  // namespace lockstep::lts::aut
