#pragma once

#include <cstddef>
#include <vector>

#include "base/random.hpp"
#include "notations/custom/text/random/odds.hpp"
#include "notations/custom/text/random/phrase.hpp"

namespace lockstep::custom::text {

/// Draws phrases from a grammar, with their names and strings left empty. They must not outlive it.
class Drafter {
  public:
    /// What cannot be written with this many phrases is never drawn.
    static constexpr std::size_t max_size = 2000;

    explicit Drafter(const Grammar& grammar);
    Drafter(const Drafter&) = delete;
    Drafter& operator=(const Drafter&) = delete;

    /// The item for a whole model.
    const Item& start() const { return start_; }
    bool can_draw(const Item& item) const { return least_size(item) <= max_size; }

    /// It chooses freely for `depth` levels of sorts, and below that takes a short way out. It leans to
    /// the productions that the odds favour.
    Phrase draw(const Item& item, int depth, const Odds& odds, Random& random) const;

  private:
    std::size_t least_size(const Item& item) const;
    std::size_t least_size(const std::vector<Item>& items) const;
    const Production& pick_production(const Item& item, int depth, const Odds& odds, Random& random) const;

    const Grammar& grammar_;
    Item start_;
    std::vector<std::size_t> least_;  // for each sort
};

}  // namespace lockstep::custom::text
