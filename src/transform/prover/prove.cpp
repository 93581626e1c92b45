#include "transform/prover/prove.hpp"

#include <algorithm>
#include <list>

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

        // The sizes come before the long searches, so that a time limit finds one to report.
        Outcome outcome = try_each(violations_, settings_.effort / 20, judge);
        if (outcome == Outcome::out_of_reach) {
            outcome = try_sizes(proof.safe_size, judge);
        }
        if (outcome == Outcome::out_of_reach) {
            outcome = try_each(violations_, settings_.effort, judge);
        }

        if (outcome == Outcome::refuted) {
            proof.verdict = Verdict::pass;
            const auto any_model = [](const Candidate&) { return true; };
            proof.is_vacuous = try_each(preconditions_, settings_.effort / 20, any_model) == Outcome::refuted;
        } else if (outcome == Outcome::found) {
            if (std::optional<Sentence> is_tidy = is_one_tree(vocabulary_)) {
                seal(*is_tidy);
                search_->require(*is_tidy);
                std::uint64_t effort = settings_.effort / 10;
                search_->run(effort, judge);
            }
            judge(confirmation.shrunk(*best));
        } else {
            proof.reason = "neither a proof nor a counterexample was found";
        }
    }

  private:
    /// Searches for a model of each case on its own, and drops those that have none. Only so many may be left open.
    Outcome try_each(std::list<Sentence>& cases, std::uint64_t effort_each, const Search::Judge& judge) {
        std::uint64_t wasted = 0;
        for (auto next = cases.begin(); next != cases.end() && wasted < settings_.effort;) {
            start_search(*next);
            std::uint64_t effort = effort_each;
            const Outcome outcome = search_->run(effort, judge);
            if (outcome == Outcome::found) {
                return outcome;
            }
            wasted += outcome == Outcome::refuted ? 0 : effort_each + 1;
            next = outcome == Outcome::refuted ? cases.erase(next) : std::next(next);
        }
        return cases.empty() ? Outcome::refuted : Outcome::out_of_reach;
    }

    Outcome try_sizes(std::optional<std::size_t>& safe_size, const Search::Judge& judge) {
        any_violation_ = disjunction({violations_.begin(), violations_.end()});
        seal(any_violation_);
        start_search(any_violation_);
        std::uint64_t effort = settings_.effort;
        for (std::size_t size = 0; size <= max_safe_size; ++size) {
            if (const Outcome outcome = search_->run(effort, judge, size); outcome != Outcome::too_small) {
                return outcome;
            }
            safe_size = size;
        }
        return Outcome::out_of_reach;
    }

    /// Those with the fewest objects come first.
    std::list<Sentence> sealed_cases(Sentence sentence) {
        std::list<Sentence> cases;
        for (Sentence& one : cases_of(std::move(sentence))) {
            add_attributes(one, attributes_);
            seal(cases.emplace_back(std::move(one)));
        }
        cases.sort([](const Sentence& a, const Sentence& b) { return a.variables.size() < b.variables.size(); });
        return cases;
    }

    void translate(Proof& proof) {
        violations_ = sealed_cases(!translation_.translate(contract_));
        proof.path_conditions = translation_.path_count();
        preconditions_ =
            sealed_cases(contract_.formula.kind == Formula::Kind::every ? translation_.occurs(contract_) : Sentence());
        for (const Contract& assumption : contracts_.assumptions) {
            axioms_.push_back(translation_.translate(assumption));
        }
        std::ranges::move(translation_.choice_axioms(), std::back_inserter(axioms_));
        std::ranges::move(input_axioms(vocabulary_, translation_.has_indirect_links()), std::back_inserter(axioms_));
        for (Sentence& axiom : axioms_) {
            seal(axiom);
            add_attributes(axiom, attributes_);
        }

        std::set<RuleId> slice;
        for (const auto& [pattern, rules] : translation_.rules_used()) {
            slice.insert(rules.begin(), rules.end());
            proof.makers[pattern].assign(rules.begin(), rules.end());
        }
        proof.slice.assign(slice.begin(), slice.end());
    }

    void start_search(const Sentence& goal) {
        search_.emplace(vocabulary_, budget_);
        search_->require(goal);
        for (const Sentence& axiom : axioms_) {
            search_->require(axiom);
        }
    }

    const Contracts& contracts_;
    const Contract& contract_;
    const ProofSettings& settings_;
    Budget& budget_;
    Vocabulary vocabulary_;
    Translation translation_;
    std::list<Sentence> violations_;  // the ways to break the contract that have not been refuted
    Sentence any_violation_;
    std::list<Sentence> preconditions_;
    std::vector<Sentence> axioms_;
    std::set<FeatureId> attributes_;
    std::optional<Search> search_;  // the last one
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
