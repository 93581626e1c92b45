#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "symbolic/bdd/saturation.hpp"
#include "symbolic/bdd/steps.hpp"

namespace lockstep::symbolic::bdd {

/// Finds the reachable states between commands, in which no output is pending and no error has happened. A command that
/// is too large for one move is built anew for each set of new states.
class Reach {
  public:
    Reach(const Bdd& start, Steps& steps, Encoding& encoding);
    Reach(const Reach&) = delete;
    Reach& operator=(const Reach&) = delete;

    /// Goes on until all are found or about this much more work is done. True if all are found.
    bool advance(std::uint64_t work);
    const Bdd& reached() const { return reached_; }

    /// Whether a better order is likely to be worth the search for it.
    bool wants_reordering() const;

    /// Looks for one, and goes back to an early set. That takes longer the more diagrams are alive.
    void reorder();

  private:
    bool apply_large_commands();

    Encoding& encoding_;
    Steps& steps_;
    Moves moves_{std::vector<Move>()};
    std::optional<Saturation> saturation_;
    std::vector<const Step*> large_;
    Bdd expanded_;  // by the large commands
    Bdd reached_;
    std::uint64_t spent_ = 0;     // in the present order
    Bdd sample_;                  // what was reached early on
    std::size_t largest_sample_;  // zero once sifting has stopped paying
};

}  // namespace lockstep::symbolic::bdd
