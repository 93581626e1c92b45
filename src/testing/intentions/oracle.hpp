#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <vector>

#include "testing/intentions/table.hpp"
#include "testing/intentions/vocabulary.hpp"

namespace lockstep::testing::intentions {

/// A subject made deterministic: it steps from one set of states to another, and remembers its steps.
class Oracle {
  public:
    using States = Id;
    static constexpr States none = 0;

    struct Move {
        Letter letter = 0;
        States target = none;
    };

    explicit Oracle(Vocabulary& vocabulary);

    States start();

    /// One for each answer that the model may give.
    const std::vector<Move>& moves(States states, Id input);

    /// A hash of the ways through the model's rules that an event takes.
    std::uint64_t way(States states, Letter letter);

    /// Whether one of the states satisfies the formula that `symbols` starts with.
    bool satisfies(States states, Formula symbols);

    /// About how many bytes it holds.
    std::size_t bytes() const { return bytes_; }

    /// Ends the life of all sets of states.
    void clear();

  private:
    States add(std::vector<lts::Subject::State> states);
    bool holds(States states, Formula symbols, std::size_t place);
    bool holds_in_one(States state, Formula symbols, std::size_t place);

    Vocabulary& vocabulary_;
    std::vector<lts::Subject::State> initial_;
    Table<std::vector<lts::Subject::State>> sets_;
    absl::node_hash_map<std::pair<States, Id>, std::vector<Move>> moves_;
    absl::flat_hash_map<std::pair<States, Letter>, std::uint64_t> ways_;
    std::size_t bytes_ = 0;

    // Of the formula in hand
    std::vector<std::size_t> ends_;  // of the subformula at each place
    absl::flat_hash_map<std::pair<States, std::size_t>, bool> truths_;
};

}  // namespace lockstep::testing::intentions
