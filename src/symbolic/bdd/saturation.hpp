#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "symbolic/bdd/steps.hpp"

namespace lockstep::symbolic::bdd {

/// Closes a set of states between commands under the commands, by Ciardo's saturation: a move is applied to the nodes
/// at its top level, and only once these are closed under all moves that start further down. A command that is too
/// large for one move is built anew for each set of new states.
class Saturation {
  public:
    Saturation(const Bdd& start, Steps& steps, Encoding& encoding);

    /// Goes on until the set is closed or about this much more work is done. True if it is closed.
    bool advance(std::uint64_t work);

    /// What has been reached so far.
    const Bdd& reached() const { return reached_; }

    /// Whether a better order is likely to be worth the search for it.
    bool wants_reordering() const;

    /// Looks for one, and goes back to an early set. That takes longer the more diagrams are alive.
    void reorder();

  private:
    struct Group {
        int level;
        std::vector<const Move*> moves;
    };

    void form_groups();
    bool apply_large_commands();
    Bdd saturated(const Bdd& set, std::size_t group);
    Bdd fired(Bdd set, std::size_t group);

    Encoding& encoding_;
    Steps& steps_;
    std::vector<Move> moves_;
    std::vector<const Step*> large_;
    Bdd expanded_;               // by the large commands
    std::vector<Group> groups_;  // from the top down
    Bdd reached_;
    std::uint64_t deadline_ = 0;
    bool is_cut_short_ = false;
    std::uint64_t spent_ = 0;     // in the present order
    Bdd sample_;                  // what was reached early on
    std::size_t largest_sample_;  // zero once sifting has stopped paying

    /// By a set and a group: that set, which keeps its number taken, and its closure.
    absl::flat_hash_map<std::pair<int, std::size_t>, std::pair<Bdd, Bdd>> known_;
};

}  // namespace lockstep::symbolic::bdd
