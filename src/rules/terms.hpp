#pragma once

#include <absl/container/flat_hash_map.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pages.hpp"
#include "rules/program.hpp"

namespace lockstep::rules {

/// A ground term in a `Terms`. Two terms are equal if and only if these numbers are.
using Term = std::uint32_t;

/// Terms with maximal sharing: each is stored once, and never freed. For one thread at a time.
///
/// An odd `Term` is a small number. An even one is twice the place of a node, which is a header and the children. The
/// cell before it has the first term whose newest child it is. Only the other terms are in the hash table, so a fresh
/// term that is wrapped in further ones costs one look into the table.
class Terms {
  public:
    static constexpr Term no = 2;
    static constexpr Term yes = 6;
    static constexpr Term nil = 10;

    /// Is no term, so a table can mark a free place with it.
    static constexpr Term none = 0;

    static constexpr std::size_t max_arity = (std::size_t{1} << 18) - 1;
    static constexpr std::size_t max_symbols = std::size_t{1} << 14;

    static constexpr std::size_t max_cells = std::size_t{1} << 31;

    /// The store is full at `most_cells`, of four bytes each.
    explicit Terms(std::size_t most_cells = max_cells);

    /// `children` must not be a view that `children()` gave. Throws `Stopped` when the store is full, or at a limit.
    Term make(Symbol symbol, std::span<const Term> children);
    Term make(Symbol symbol, std::initializer_list<Term> children) {
        return make(symbol, std::span(children.begin(), children.size()));
    }

    static Term truth(bool value) { return value ? yes : no; }
    Term number(std::int64_t value) {
        return value >= -small_bound && value < small_bound ? (static_cast<Term>(value) << 1) | 1 : large(value);
    }
    Term text(std::string_view value);
    Term list(std::span<const Term> elements, Term rest = nil);

    Symbol symbol_of(Term term) const { return (term & 1) != 0 ? symbol::number : cells_[term >> 1] % max_symbols; }

    /// Not for a number or a text. The view lasts until the next term is made.
    std::span<const Term> children(Term term) const {
        return {&cells_[(term >> 1) + 1], cells_[term >> 1] / max_symbols};
    }
    Term child(Term term, std::size_t place) const { return cells_[(term >> 1) + 1 + place]; }

    /// Whether both are numbers that are not stored.
    static bool are_small(Term a, Term b) { return (a & b & 1) != 0; }

    /// Whether `children` may be asked.
    bool is_compound(Term term) const { return symbol_of(term) > symbol::text; }

    std::int64_t number_of(Term term) const {
        return (term & 1) != 0 ? static_cast<std::int32_t>(term) >> 1
                               : static_cast<std::int64_t>((std::uint64_t{child(term, 0)} << 32) | child(term, 1));
    }
    const std::string& text_of(Term term) const { return texts_[child(term, 0)]; }
    std::vector<Term> elements(Term list) const;

    /// The order of terms: numbers by value, texts by their bytes, and others by their symbol and then by their
    /// children from left to right. So `false` comes before `true`, and constructors come as they are declared.
    std::strong_ordering compare(Term a, Term b) const;

    /// As in a language's file: `Succ(Zero)`, `[1, 2]`, `("a", true)`, `{"x": 3}`. A text that is the whole term has no
    /// quotes. What is longer than `most` bytes is cut short, and ends in `...`.
    std::string show(Term term, const Program& program, std::size_t most = max_text) const;

    /// The same for several, with commas, quotes around texts, and these names in place of their terms.
    using Names = absl::flat_hash_map<Term, std::string>;
    std::string show_all(std::span<const Term> terms, const Program& program, std::size_t most_each,
                         const Names& names = {}) const;

    /// In bytes.
    static constexpr std::size_t max_text = std::size_t{1} << 20;

    /// A measure of the memory in use.
    std::size_t cells() const { return cells_.size(); }

  private:
    static constexpr std::int64_t small_bound = std::int64_t{1} << 30;

    struct Entry {
        std::uint32_t hash;
        Term term;
    };

    Term large(std::int64_t value);
    bool is_node(Term term, std::uint32_t header, std::span<const Term> children) const;
    Term look_up(std::uint32_t header, std::span<const Term> children);
    Term add(std::uint32_t header, std::span<const Term> children);
    void grow_table();
    void allow(std::size_t cells);

    BigArray<std::uint32_t> cells_;
    BigArray<Entry> table_;
    std::size_t entries_ = 0;
    std::size_t most_cells_;
    std::size_t allowed_ = 0;  // cells, until the limits are looked at again
    std::deque<std::string> texts_;
    absl::flat_hash_map<std::string_view, Term> text_terms_;
};

}  // namespace lockstep::rules
