#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// The tokens of ECMAScript, and what they alone tell about code that is not understood.

namespace lockstep::scxml {

struct Token {
    enum class Kind : std::uint8_t { word, number, string, symbol, other, end };  // `other` is a value of no interest

    Kind kind = Kind::end;
    std::string text;  // of a string, its value
    bool starts_line = false;

    bool is(std::string_view wanted) const { return (kind == Kind::word || kind == Kind::symbol) && text == wanted; }
    bool is_any(std::initializer_list<std::string_view> wanted) const;
    bool assigns() const;
    bool counts() const { return is("++") || is("--"); }
};

/// They end with `Kind::end`. Nothing if the code cannot be cut into tokens with certainty.
std::optional<std::vector<Token>> tokens_of(std::string_view code);

/// The global variables that some code might write.
struct Writes {
    std::set<std::string> at_once;      // while it runs
    std::set<std::string> at_any_time;  // in the functions that it defines
    bool everything = false;            // at any time, as with `eval`
};

Writes writes_of(std::string_view code);

}  // namespace lockstep::scxml
