#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "testing/intentions/module.hpp"
#include "testing/intentions/table.hpp"
#include "testing/intentions/vocabulary.hpp"

namespace lockstep::testing::intentions {

/// What conditions can ask of a word. It stands for the value of a formula variable, so that formulas which no
/// condition tells apart are one value.
struct Outline {
    std::int32_t events = 0;
    std::int32_t depth = 0;
    std::int32_t level = 0;  // the depth at the word's end
    bool branches = false;
    bool negates = false;
    Id word = 0;             // the word itself, if it is needed
    std::uint64_t ways = 0;  // a hash of the ways of its events, if they are needed

    auto operator<=>(const Outline&) const = default;

    template <class H>
    friend H AbslHashValue(H hash, const Outline& a) {
        return H::combine(std::move(hash), a.events, a.depth, a.level, a.branches, a.negates, a.word, a.ways);
    }
};

/// Computes terms, and holds the words and outlines that they yield.
class Evaluator {
  public:
    using Membership = std::function<bool(std::span<const Letter> word, std::size_t intention)>;

    Evaluator(Vocabulary& vocabulary, Membership is_member)
        : vocabulary_(vocabulary), is_member_(std::move(is_member)) {
        clear();
    }

    /// Nothing where an operation is undefined, a number overflows, or a value is not of the sort that it must have.
    std::optional<Value> evaluate(const Term& term, std::span<const Value> slots);

    /// Whether an answer fits a term, whose binders then have their values.
    bool match(const Term& pattern, Value value, const Axiom& axiom, std::span<Value> slots);

    /// Whether the value is of the variable's sort.
    bool fits(const Variable& variable, Value value);

    const std::vector<Letter>& word(Id id) const { return words_[id]; }
    Id joined(Id word, std::span<const Letter> more);

    const Outline& outline(Value value) const { return outlines_[static_cast<std::size_t>(value)]; }
    Value value_of(const Outline& outline) { return outlines_.add(outline); }
    Value value_of(std::vector<Letter> word);

    /// About how many bytes it holds.
    std::size_t bytes() const { return (words_.size() + outlines_.size()) * 80 + letters_ * sizeof(Letter); }
    void clear();

  private:
    std::optional<Value> formula(const Term& term, std::span<const Value> slots);
    std::optional<Value> call(const Term& term, std::vector<Value> operands);
    std::optional<Value> strict(const Term& term, Value a, Value b);
    Id add(std::vector<Letter> word);

    Vocabulary& vocabulary_;
    Membership is_member_;
    Table<std::vector<Letter>> words_;
    Table<Outline> outlines_;
    std::size_t letters_ = 0;
};

/// Throws `Stopped` if a formula of this many operators is too long.
void require_length(std::size_t length);

}  // namespace lockstep::testing::intentions
