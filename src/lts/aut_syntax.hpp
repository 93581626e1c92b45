#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"
#include "lts/alphabet.hpp"
#include "lts/graph.hpp"

/// The lines of an `.aut` file, one at a time.
namespace lockstep::lts::aut {

constexpr std::size_t max_line_bytes = std::size_t{1} << 20;
constexpr std::uint64_t max_declared_states = std::uint64_t{1} << 32;
constexpr const char* header_form = "an .aut file starts with 'des (INITIAL, TRANSITIONS, STATES)'";

/// A line without its end.
struct Line {
    std::string file;
    std::string_view text;
    std::size_t number = 0;
    bool unfinished = false;  // the file ends here, without a line end

    /// Throws `InputError` if it is too long or not UTF-8.
    Location location() const;
};

struct Header {
    StateId initial = 0;
    std::uint64_t transitions = 0;
    std::uint64_t states = 0;
    Location transitions_at;
};

/// Throws `InputError` unless the line is `des (INITIAL, TRANSITIONS, STATES)`.
Header parse_header(const Line& line);

/// The label that the text between a transition's first and last comma spells, if it spells one.
std::optional<Label> parse_label(std::string_view spelling);

/// Throws the `InputError` that says why the line is not a transition under this header.
[[noreturn]] void refuse_transition(const Line& line, const Header& header);

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace lockstep::lts::aut
