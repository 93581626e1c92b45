#include "transform/prover/prove.hpp"

#include <algorithm>

#include "base/budget_use.hpp"
#include "base/team.hpp"
#include "transform/prover/axioms.hpp"
#include "transform/prover/counterexample.hpp"
#include "transform/prover/search.hpp"
#include "transform/prover/translation.hpp"

namespace lockstep::transform {
namespace prover {
namespace {

using Outcome = Search::Outcome;

/// The largest size that is searched on its own, when the search at all sizes has come to nothing.
constexpr std::size_t max_safe_size = 20;

void add_attributes(const Sentence& sentence, std::set<FeatureId>& attributes) {
    for (const Atom& atom : sentence.atoms) {
        if (atom.kind == Atom::Kind::set) {
            attributes.insert(atom.symbol);
        }
        for (const Text* const side : {&atom.equation.left, &atom.equation.right}) {
            for (const Letter letter : *side) {
                if (letter.is_unknown()) {
                    attributes.insert(letter.symbol);
                }
            }
        }
    }
    for (const Sentence& part : sentence.parts) {
        add_attributes(part, attributes);
    }
}

class Prover {
  public:
    Prover(const Transformation& transformation, const Contracts& contracts, const Contract& contract,
           const ProofSettings& settings, Budget& budget)
        : contracts_(contracts),
          contract_(contract),
          settings_(settings),
          budget_(budget),
          vocabulary_(transformation),
          translation_(vocabulary_, settings, budget) {}

    /// Whatever stops it, `proof` is true as far as it has got.
    void decide(Proof& proof) {
        translate(proof);
        const Confirmation confirmation(contracts_, contract_, attributes_, budget_);
        std::optional<Candidate> best;
        const Search::Judge judge = [&](const Candidate& candidate) {
            const std::shared_ptr<const Inputs> inputs = confirmation.confirmed(candidate);
            if (inputs) {
                best = candidate;
                proof.counterexample = inputs;
                proof.verdict = Verdict::fail;
            }
            return inputs != nullptr;
        };

        std::unique_ptr<Search> search = search_for(violation_);
        std::uint64_t effort = settings_.effort;
        Outcome outcome = search->run(effort, judge);
        if (outcome == Outcome::out_of_reach) {
            search = search_for(violation_);
            effort = settings_.effort;
            for (std::size_t size = 0; size <= max_safe_size; ++size) {
                outcome = search->run(effort, judge, size);
                if (outcome != Outcome::too_small) {
                    break;
                }
                proof.safe_size = size;
            }
        }

        if (outcome == Outcome::refuted) {
            proof.verdict = Verdict::pass;
            effort = settings_.effort / 4;
            proof.is_vacuous =
                search_for(precondition_)->run(effort, [](const Candidate&) { return true; }) == Outcome::refuted;
        } else if (outcome == Outcome::found) {
            if (std::optional<Sentence> is_tidy = is_one_tree(vocabulary_)) {
                search->require(std::move(*is_tidy));
                effort = settings_.effort / 4;
                search->run(effort, judge);
            }
            judge(confirmation.shrunk(*best));
        } else {
            proof.reason = "neither a proof nor a counterexample was found";
        }
    }

  private:
    void translate(Proof& proof) {
        violation_ = !translation_.translate(contract_);
        proof.path_conditions = translation_.path_count();
        if (contract_.formula.kind == Formula::Kind::every) {
            precondition_ = translation_.occurs(contract_);
        }
        for (const Contract& assumption : contracts_.assumptions) {
            axioms_.push_back(translation_.translate(assumption));
        }
        std::ranges::move(translation_.choice_axioms(), std::back_inserter(axioms_));
        std::ranges::move(input_axioms(vocabulary_, translation_.has_indirect_links()), std::back_inserter(axioms_));
        add_attributes(violation_, attributes_);
        for (const Sentence& axiom : axioms_) {
            add_attributes(axiom, attributes_);
        }

        std::set<RuleId> slice;
        for (const auto& [pattern, rules] : translation_.rules_used()) {
            slice.insert(rules.begin(), rules.end());
            proof.makers[pattern].assign(rules.begin(), rules.end());
        }
        proof.slice.assign(slice.begin(), slice.end());
    }

    std::unique_ptr<Search> search_for(const Sentence& goal) {
        auto search = std::make_unique<Search>(vocabulary_, budget_);
        search->require(goal);
        for (const Sentence& axiom : axioms_) {
            search->require(axiom);
        }
        return search;
    }

    const Contracts& contracts_;
    const Contract& contract_;
    const ProofSettings& settings_;
    Budget& budget_;
    Vocabulary vocabulary_;
    Translation translation_;
    Sentence violation_;
    Sentence precondition_;
    std::vector<Sentence> axioms_;
    std::set<FeatureId> attributes_;
};

}  // namespace
}  // namespace prover

std::vector<Proof> prove(const Transformation& transformation, const Contracts& contracts,
                         const ProofSettings& settings, Budget& budget) {
    std::vector<Proof> proofs(contracts.contracts.size());
    Team(budget.limits().threads).for_each(proofs.size(), [&](unsigned, std::size_t index) {
        const BudgetUse use(budget);
        Proof& proof = proofs[index];
        const std::optional<std::string> stopped = until_stopped([&] {
            prover::Prover(transformation, contracts, contracts.contracts[index], settings, budget).decide(proof);
        });
        if (stopped && proof.verdict == Verdict::inconclusive) {
            proof.reason = "stopped " + *stopped;
        }
    });
    return proofs;
}

}  // namespace lockstep::transform
