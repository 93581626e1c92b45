#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crosscheck/promises.hpp"
#include "crosscheck/row.hpp"
#include "equivalence/relation.hpp"
#include "explore/search.hpp"
#include "generate/artifact.hpp"
#include "notations/model.hpp"

namespace lockstep::crosscheck {

/// What artifacts are held against: the state space of a model's direct interpreter. The lowering, from which they
/// are generated, has no part in it.
class Reference {
  public:
    /// Throws `Stopped` at a limit.
    Reference(const notations::Model& model, std::span<const logic::Property> properties, Budget& budget);

    const notations::Model& model() const { return model_; }
    const lts::Graph& graph() const { return *model_.graph; }
    std::vector<data::Value> values(lts::StateId state) const { return model_.semantics->values(search_.state(state)); }
    Budget& budget() const { return budget_; }

    Judgement compare(const notations::Model& artifact, equivalence::Relation relation,
                      const lts::Relabelling& restoration) const;

    /// Tests the program that these words start, with `sync`, on every transition.
    Judgement test(const std::vector<std::string>& words, const lts::Relabelling& restoration) const;

    /// The same for a program of ours, which is held to `promises`.
    Judgement test_promises(const std::string& program);
    const Promises& promises();

    /// Adds to a judgement that has passed: `decide` says whether a claim is true of the artifact.
    void compare_claims(Judgement& judgement, std::span<const generate::Artifact::Claim> claims,
                        const std::function<bool(const generate::Artifact::Claim&)>& decide);

  private:
    Judgement test(const notations::Model& specification, const std::vector<std::string>& words,
                   std::string_view remark) const;

    Budget& budget_;
    explore::Search search_;
    notations::Model model_;
    std::span<const logic::Property> properties_;
    std::optional<Promises> promises_;
    std::vector<bool> truths_;  // of the properties, once they are asked for
};

/// Whether each property is true of the system. Throws `Stopped` if one is not decided.
std::vector<bool> truths_of(const lts::System& system, std::span<const logic::Property> properties, Budget& budget);

}  // namespace lockstep::crosscheck
