#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "notations/mcrl2/syntax.hpp"

namespace lockstep::mcrl2 {

using Term = std::span<const Value>;

/// Rows of values, each stored once and numbered from 0, so that equal terms have equal numbers. A row never moves.
class Terms {
  public:
    Value add(Term term);
    Value add(std::initializer_list<Value> term) { return add(Term(term.begin(), term.size())); }

    Term operator[](Value number) const { return {rows_[number] + 1, static_cast<std::size_t>(*rows_[number])}; }
    std::size_t size() const { return rows_.size(); }

  private:
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number_plus_one = 0;
    };

    void grow();

    std::vector<std::vector<Value>> blocks_;
    std::vector<const Value*> rows_;  // each starts with its length
    std::vector<Slot> slots_{256};
};

}  // namespace lockstep::mcrl2
