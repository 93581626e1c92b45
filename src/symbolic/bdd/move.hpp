#pragma once

#include <optional>
#include <vector>

#include "symbolic/bdd/encoding.hpp"

namespace lockstep::symbolic::bdd {

/// A relation between states that writes some slots and leaves the others alone. It is a conjunction of clusters, and
/// an image drops each variable after the last cluster that reads it.
class Move {
  public:
    /// `written` is in rising order.
    Move(const std::vector<Bdd>& parts, std::vector<Slot> written, Encoding& encoding);

    Bdd successors(const Bdd& set) const;
    Bdd predecessors(const Bdd& set) const;

    const std::vector<Slot>& written() const { return written_; }
    bool is_one_cluster() const { return clusters_.size() == 1; }

    /// Its pairs of a state of the set and the new values of the written slots.
    Bdd pairs_from(const Bdd& set) const;

    /// Makes it one cluster that leaves from these states only, if that is not much larger than they are. Otherwise
    /// a backward image would pass through states that never occur.
    void confine_to(const Bdd& states);

    /// The level of the topmost slot that it reads or writes.
    int top() const;

    /// A move that does what either does, if that is small.
    std::optional<Move> either(const Move& other) const;

  private:
    struct Stage {
        Bdd cluster;
        Bdd dropped;
    };
    using Plan = std::vector<Stage>;

    Plan plan(const std::vector<Bdd>& clusters, const std::vector<Slot>& overwritten) const;
    Bdd image(const Bdd& set, const Plan& plan) const;

    Encoding* encoding_;
    std::vector<Bdd> clusters_;
    std::vector<Slot> written_;
    mutable Plan forward_;
    mutable Plan backward_;
};

/// The union of several moves.
class Moves {
  public:
    /// `sending` is the move that sends a pending output, if that is one of them.
    explicit Moves(std::vector<Move> others, std::optional<Move> sending = {})
        : others_(std::move(others)), sending_(std::move(sending)) {}

    Bdd successors(const Bdd& set) const;
    Bdd predecessors(const Bdd& set) const;

    const std::vector<Move>& others() const { return others_; }
    const std::optional<Move>& sending() const { return sending_; }

  private:
    const std::vector<Move>& few() const;

    std::vector<Move> others_;
    std::optional<Move> sending_;
    mutable std::vector<Move> few_;  // the same union
};

}  // namespace lockstep::symbolic::bdd
