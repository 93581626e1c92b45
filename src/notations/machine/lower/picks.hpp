#pragma once

#include <map>
#include <optional>
#include <vector>

#include "notations/machine/lower/candidates.hpp"

namespace lockstep::machine::lowering {

/// Sets of steps, as sums and products of offers. They share their parts, and so never list the combinations.
/// Whether a pick has a step flows up from the offers, and whether it is taken flows down, as in Metro's Express.
class Picks {
  public:
    using Id = std::size_t;

    /// Nothing stands for a pick that is known to have no step.
    using Maybe = std::optional<Id>;

    /// A part of `some`.
    struct Optional {
        Maybe pick;
        Expr may_stay;
        bool is_forced = false;  // it may stay just if it has no step
    };

    /// Picks that are all taken.
    using Case = std::vector<Id>;

    Picks(Snapshot& snapshot, const std::vector<Offer>& offers) : snapshot_(snapshot), offers_(offers) {}

    Maybe offer(std::size_t number);

    /// The empty step, where the condition holds.
    Maybe stay(Expr condition);
    Maybe sum(const std::vector<Maybe>& parts);
    Maybe product(const std::vector<Maybe>& parts);

    /// A step of one part or more, where the others may stay.
    Maybe some(const std::vector<Optional>& parts);

    Expr can(Maybe pick) const { return pick ? picks_[*pick].can : data::truth(false); }
    Expr can(const Case& taken) const;

    /// The one offer that a pick stands for, if it does.
    const Offer* offer_of(Id pick) const {
        return picks_[pick].shape == Shape::offer ? &offers_[picks_[pick].offer] : nullptr;
    }

    /// Cases that together have the pick's steps, and are not many more than its offers.
    std::vector<Case> cases(Id id) const;

    /// Writes the choices among the steps of a case that has one, and returns whether each offer fires.
    std::map<std::size_t, Expr> choose(const Case& taken_case);

  private:
    enum class Shape : std::uint8_t { offer, stay, sum, product, some };

    struct Pick {
        Shape shape = Shape::stay;
        Expr can;
        std::size_t offer = 0;
        std::vector<Optional> parts;
    };

    using Taken = std::map<Id, std::vector<Expr>, std::greater<>>;

    Maybe add(Pick pick);
    bool add_offers(Id id, std::vector<std::size_t>& offers) const;
    bool are_exclusive(const Pick& sum) const;
    void choose_in_sum(const Pick& pick, const Expr& is_taken, Taken& taken);
    void choose_in_some(const Pick& pick, const Expr& is_taken, Taken& taken);

    Snapshot& snapshot_;
    const std::vector<Offer>& offers_;
    std::vector<Pick> picks_;  // each after its parts
    std::map<std::size_t, Maybe> of_offer_;
};

}  // namespace lockstep::machine::lowering
