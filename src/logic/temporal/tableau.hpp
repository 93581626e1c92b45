#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "logic/temporal/formula.hpp"

namespace lockstep::logic::temporal {

/// The negation of an LTL formula, with negations on conditions only and each part stored once.
class Tableau {
  public:
    using Id = std::uint32_t;
    enum class Kind : std::uint8_t { truth, falsity, literal, conjunction, disjunction, next, until, release };

    /// It comes after its parts. `bit` is that of a literal's condition, or an until's eventuality.
    struct Node {
        Kind kind;
        std::vector<Id> parts;
        std::size_t bit = 0;
        bool positive = true;
    };

    /// The formulas that the rest of a path must meet, with a bit for each eventuality that was put off on the way in.
    struct Promise {
        std::vector<Id> next;  // sorted
        std::uint64_t put_off = 0;

        auto operator<=>(const Promise&) const = default;

        bool asks_no_more_than(const Promise& other) const {
            return (put_off & ~other.put_off) == 0 && std::ranges::includes(other.next, next);
        }

        Promise joined(const Promise& other) const;
    };

    /// The most conditions, and the most eventualities.
    static constexpr std::size_t max_parts = 64;

    /// Throws `InputError` past the limits.
    explicit Tableau(const Formula& formula);

    Id root() const { return root_; }
    const Node& operator[](Id id) const { return nodes_[id]; }
    const std::vector<const Formula*>& conditions() const { return conditions_; }
    std::size_t eventualities() const { return eventualities_; }

    /// Whether a violation can need an endless path to show.
    bool needs_cycles() const { return needs_cycles_; }

    /// False if it puts off something that is asked only once, so that no accepting cycle passes through it.
    bool may_recur(const Promise& promise) const { return (promise.put_off & ~recurring_) == 0; }

  private:
    Id translate(const Formula& formula, bool positive);
    Id translate_operator(const Formula& formula, bool positive);
    Id node(Kind kind, std::vector<Id> parts, std::size_t bit = 0, bool positive = true);

    Location location_;
    std::vector<const Formula*> conditions_;
    std::size_t eventualities_ = 0;
    bool needs_cycles_ = false;
    std::uint64_t recurring_ = 0;  // the eventualities that stand under a release
    std::vector<Node> nodes_;
    std::map<std::tuple<Kind, std::vector<Id>, std::size_t, bool>, Id> node_ids_;
    std::map<std::pair<const Formula*, bool>, Id> translated_;
    Id root_;
};

}  // namespace lockstep::logic::temporal
