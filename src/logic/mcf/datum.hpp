#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logic/mcf/syntax.hpp"

namespace lockstep::logic::mcf {

/// A value of mCRL2's data, or a set of them of which one is meant. Whatever is computed from such a set is true of
/// each of its members, so one evaluation covers a whole range of a quantifier.
struct Datum {
    enum class Kind : std::uint8_t {
        unknown,  // any value but those in `parts`
        boolean,  // `low`
        number,   // one from `low` to `high`
        term,     // the constructor `name` applied to `parts`
        list,
    };

    /// A bound of a range that stands for no bound at all.
    static constexpr std::int64_t infinity = std::int64_t{1} << 62;

    Kind kind = Kind::unknown;
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::string name;
    std::vector<Datum> parts;

    static Datum boolean(std::optional<bool> truth) { return truth ? Datum{Kind::boolean, *truth ? 1 : 0} : Datum{}; }
    static Datum range(std::int64_t low, std::int64_t high);
    static Datum number(std::int64_t value) { return range(value, value); }

    /// Every value of the sort.
    static Datum any(const Sort& sort);

    /// A value as a label spells it.
    static Datum parse(std::string_view text);

    std::optional<bool> truth() const { return kind == Kind::boolean ? std::optional(low != 0) : std::nullopt; }
    bool is_point() const { return kind == Kind::number && low == high; }
    bool operator==(const Datum&) const = default;

    /// Adds text that no other datum has.
    void append_key(std::string& key) const;
};

/// Nothing if it depends on which values are meant.
std::optional<bool> are_equal(const Datum& a, const Datum& b);
std::optional<bool> are_equal(std::span<const Datum> a, std::span<const Datum> b);

}  // namespace lockstep::logic::mcf
