#pragma once

#include <absl/container/node_hash_map.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "logic/space.hpp"
#include "logic/temporal/tableau.hpp"

namespace lockstep::logic::temporal {

/// A generalised Büchi automaton for the paths that violate an LTL formula, built as far as it is used.
///
/// It is a tableau in the manner of Couvreur. A state is the set of formulas that the rest of the path must meet, with
/// the eventualities that were put off on the way in. A run is accepting if none is put off for ever. Successors are
/// worked out for one valuation of the conditions at a time, so that no formula over them is ever needed.
class Automaton {
  public:
    using State = std::uint32_t;

    static constexpr State initial = 0;

    /// Nothing is left to meet: the path violates the formula however it goes on.
    static constexpr State violated = 1;

    /// Throws `InputError` past the limits.
    explicit Automaton(const Formula& formula);

    const Tableau& tableau() const { return tableau_; }

    /// Bit i of the valuation tells whether condition i holds at the position that is read.
    std::span<const State> successors(State state, std::uint64_t valuation) {
        if (valuation < nearby && states_[state].known[valuation] != nullptr) [[likely]] {
            return *states_[state].known[valuation];
        }
        return look_up(state, valuation);
    }

    /// Whether reading one valuation over and over leads from one of the states to `violated`.
    bool leads_to_violation(std::span<const State> states, std::uint64_t valuation);

    /// A bit for each eventuality that was put off.
    std::uint64_t put_off(State state) const { return states_[state].promise.put_off; }

    bool may_recur(State state) const { return tableau_.may_recur(states_[state].promise); }

    /// The states that the transitions used so far put in a component where no eventuality is always put off.
    Flags accepting_components(Budget& budget) const;

  private:
    using Id = Tableau::Id;
    using Promise = Tableau::Promise;
    using Options = std::vector<Promise>;

    static constexpr std::uint64_t nearby = 16;
    struct Entry {
        Promise promise;
        std::array<const std::vector<State>*, nearby> known{};
    };

    const Options& options(Id id, std::uint64_t valuation, std::map<Id, Options>& known) const;
    std::span<const State> look_up(State state, std::uint64_t valuation);
    State state_of(const Promise& promise);

    Tableau tableau_;
    std::vector<Entry> states_;
    std::map<Promise, State> state_ids_;
    absl::node_hash_map<std::pair<State, std::uint64_t>, std::vector<State>> transitions_;
};

}  // namespace lockstep::logic::temporal
