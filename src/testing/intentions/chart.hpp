#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <tuple>
#include <vector>

#include "testing/intentions/item.hpp"
#include "testing/intentions/selection.hpp"

namespace lockstep::testing::intentions {

/// The intentions as a deterministic automaton over letters, built on demand.
///
/// A state is the set of all ways to go on after a prefix, as in Earley's parser (1970), so left recursion and
/// ambiguity cost no duplicates. Items name their callers by content and not by position, and a last call hands its
/// callers on, so prefixes that the intentions cannot tell apart share a state.
class Chart {
  public:
    using State = Id;
    static constexpr State dead = 0;

    /// Values that a hypothesis could keep, and the way that they take.
    using Mark = std::pair<Tuple, std::uint64_t>;

    Chart(const Module& module, Selection& selection);

    State start(std::span<const std::size_t> intentions);

    /// `is_real` says that the model shows the event there. Only then may an output variable take several outputs.
    State advance(State state, Letter letter, bool is_real, std::uint64_t way = 0);

    /// Whether the prefix, with a `T` after it, is a formula of the intentions.
    bool accepts(State state) const { return !states_[state].second.empty(); }
    bool goes_on(State state) const { return !states_[state].first.empty(); }
    std::vector<Mark> marks(State state) const;

    /// No longer formula has fewer more letters than this.
    Value distance(State state) const { return distances_[state]; }

    /// What can come next, each once: letters of operators, and `first_event` plus the number of an input.
    std::vector<Id> awaited(State state) const;

    /// The letters that can come next whatever the model does. Output variables must have domains.
    std::vector<Letter> letters(State state);

    /// Whether some formula begins with the prefix. Output variables must have domains.
    bool can_finish(State state);

    /// About how many bytes it holds.
    std::size_t bytes() const { return bytes_ + evaluator_.bytes() + 48 * (moves_.size() + needs_.size()); }

    /// Ends the life of all states.
    void clear();

  private:
    class Closure;

    /// The least numbers of events up to the end of the whole formula, from two points.
    struct Need {
        Value from_start = Range::far;
        Value from_end = Range::far;

        bool operator==(const Need&) const = default;
    };

    std::vector<Value> choices(const Axiom& axiom, std::size_t variable, const Limit& outer);
    const std::vector<Value>& formulas_of(const Axiom& axiom, std::size_t variable, const Limit& outer);
    const std::vector<Value>& formulas(const Goal& goal);
    State start(const Goal& goal);
    bool is_member(std::span<const Letter> word, std::size_t intention);
    const Step& step_of(const Item& item) const { return module_.axioms[item.axiom].steps[item.step]; }
    Id add_callers(std::vector<Item> items);
    State add_state(std::vector<Item> readers, std::vector<Id> marks);
    Need need_of_step(const Item& item, Id callers) const;
    void count(const std::vector<Item>& items);

    const Module& module_;
    Vocabulary& vocabulary_;
    Selection& selection_;
    Evaluator evaluator_;
    Table<Goal> goals_;
    Table<std::vector<Item>> callers_;
    Table<std::pair<std::vector<Item>, std::vector<Id>>> states_;  // items that read next; marks of whole formulas
    Table<Mark> marks_;                                            // number 0 is no mark
    absl::flat_hash_map<std::tuple<State, Letter, bool, std::uint64_t>, State> moves_;
    absl::flat_hash_map<Goal, State> starts_;
    absl::flat_hash_map<State, bool> can_finish_;
    absl::node_hash_map<Goal, std::vector<Value>> formulas_;
    absl::flat_hash_map<std::pair<Id, Id>, Need> needs_;  // of each goal of each set of callers
    std::vector<Value> distances_;
    std::size_t bytes_ = 0;
};

}  // namespace lockstep::testing::intentions
