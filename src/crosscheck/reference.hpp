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
    /// Throws `Stopped` at a limit of the user's. A model that is too large to store can only serve for tests.
    Reference(const notations::Model& model, std::span<const logic::Property> properties, Budget& budget);

    const notations::Model& model() const { return model_; }
    bool is_stored() const { return !too_large_; }
    void require_stored() const;

    // These are only for a model that is stored.
    const lts::Graph& graph() const { return *model_.graph; }
    lts::StateView state(lts::StateId id) const { return search_->state(id); }
    std::vector<data::Value> values(lts::StateId id) const { return model_.semantics->values(state(id)); }

    /// The outputs that a state of a lowered model has still to send.
    std::vector<lts::LabelId> pending(lts::StateId state) const;

    /// For a judge that compares the values of variables. The direct interpreter of a machine hides some. The kernel's
    /// does not, and `judge` gets that once it has been held to this one.
    Judgement with_all_variables(const generate::Job* job, const std::function<Judgement(const Reference&)>& judge);

    Budget& budget() const { return budget_; }

    Judgement compare(const notations::Model& artifact, equivalence::Relation relation,
                      const lts::Relabelling& restoration) const;

    /// Tests the program that these words start, with `sync`, on every transition, or if it must on a sample.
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
    std::optional<std::string> too_large_;  // why storing it stopped
    std::optional<explore::Search> search_;
    notations::Model model_;
    std::span<const logic::Property> properties_;
    std::optional<Promises> promises_;
    std::unique_ptr<Reference> unhidden_;
    std::vector<bool> truths_;  // of the properties, once they are asked for
};

/// Whether each property is true of the system. Throws `Stopped` if one is not decided.
std::vector<bool> truths_of(const lts::System& system, std::span<const logic::Property> properties, Budget& budget);

}  // namespace lockstep::crosscheck
