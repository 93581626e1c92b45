#pragma once

#include <memory>
#include <set>

#include "base/budget.hpp"
#include "transform/engine/run.hpp"
#include "transform/prover/candidate.hpp"

namespace lockstep::transform::prover {

/// Holds candidates against the validator and the engine, which share nothing with the search that proposed them.
class Confirmation {
  public:
    /// `attributes` are those that the sentences read. Others get a value only if they must have one.
    Confirmation(const Contracts& contracts, const Contract& contract, std::set<FeatureId> attributes, Budget& budget)
        : contracts_(contracts), contract_(contract), attributes_(std::move(attributes)), budget_(budget) {}

    /// The candidate as an input, if that is valid, is within the assumptions and breaks the contract.
    std::shared_ptr<const Inputs> confirmed(const Candidate& candidate) const;

    /// A confirmed candidate without the objects and links that it can do without. No object loses its container.
    Candidate shrunk(Candidate candidate) const;

  private:
    const Contracts& contracts_;
    const Contract& contract_;
    std::set<FeatureId> attributes_;
    Budget& budget_;
};

}  // namespace lockstep::transform::prover
