#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "transform/contract.hpp"
#include "transform/prover/execution.hpp"

namespace lockstep::transform::prover {

/// Turns contracts, which speak of the input and the output, into sentences that say the same of the input alone.
class Translation {
  public:
    Translation(Vocabulary& vocabulary, const ProofSettings& settings, Budget& budget)
        : vocabulary_(vocabulary), execution_(vocabulary, settings, budget) {}

    Sentence translate(const Contract& contract);

    /// That the pattern at the top of the contract occurs.
    Sentence occurs(const Contract& contract);

    /// What is known of the witnesses that rules choose, for those that the sentences so far speak of.
    std::vector<Sentence> choice_axioms();

    bool has_indirect_links() const { return has_indirect_links_; }
    std::size_t path_count() const { return path_count_; }

    /// The rules on the path conditions of each pattern.
    const std::map<const Pattern*, std::set<RuleId>>& rules_used() const { return rules_used_; }

  private:
    /// What else must hold at an occurrence.
    using Body = std::function<Sentence(const Path&)>;

    Sentence translate(const Formula& formula, const Path& path, Path::Frame frame);
    Sentence all_parts(const Formula& formula, const Path& path, Path::Frame frame);
    Sentence exactly_one(const Formula& formula, const Path& path, Path::Frame frame);

    /// `fixed` gives some of the pattern's nodes their variables.
    Sentence some(const Pattern& pattern, const Path& outer, Path::Frame frame, const Body& body,
                  const std::map<NodeId, Variable>& fixed = {});

    /// What `path` asks of the input, beyond what `outer` does.
    Sentence demands(const Path& path, const Path& outer);
    void add_demands(const Path::Use& use, const Path& path, Sentence& sentence);
    Sentence nothing_forbidden(const Rule& rule, const Path& path, Path::Frame frame);

    /// That the input nodes of a rule's match, in their order, have the first witnesses.
    Atom is_chosen(RuleId id, std::vector<Variable> inputs);
    void add_choice_axioms(RuleId id, std::vector<Sentence>& axioms);

    Vocabulary& vocabulary_;
    Execution execution_;
    std::map<RuleId, Relation> choices_;
    std::vector<RuleId> unexplained_choices_;
    std::map<const Pattern*, std::set<RuleId>> rules_used_;
    std::size_t path_count_ = 0;
    bool has_indirect_links_ = false;
};

}  // namespace lockstep::transform::prover
