#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::transform::prover {

/// A character, a wildcard, or an unknown: the text of one attribute of one object.
struct Letter {
    static constexpr std::uint32_t known = UINT32_MAX;

    std::uint32_t object = known;
    std::uint32_t symbol = 0;  // a code point, or the attribute

    bool is_unknown() const { return object != known; }
    auto operator<=>(const Letter&) const = default;
};

constexpr Letter wildcard{Letter::known, UINT32_MAX};

using Text = std::vector<Letter>;

/// Throws `Stopped` for too many. Each rule or equation that copies a text can double it.
void require_few_letters(std::size_t count);

Text text_of(std::string_view utf8);

/// Of a text that has only characters.
std::string spelled(const Text& text);

bool has_unknown(const Text& text);

/// Whether `pattern` becomes `text` when its wildcards are filled. An unknown matches only itself.
bool matches(const Text& text, const Text& pattern);

struct Equation {
    Text left;
    Text right;  // may have wildcards

    auto operator<=>(const Equation&) const = default;
};

/// Drops what both sides begin or end with. Returns its truth if that is plain, whatever the unknowns are.
std::optional<bool> simplify(Equation& equation);

}  // namespace lockstep::transform::prover
