#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "explore/search.hpp"
#include "logic/findings.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// Whether a verdict must hold however the unknowns turn out, or each guess counts as a choice of the model.
enum class Guesses : std::uint8_t { doubted, as_choices };

/// Decides all properties in one search of `system`, which ends as soon as they are decided. Each trace is replayed
/// on `semantics`, which must be the same behaviour; if it does not show there what it should, this throws.
Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics, Guesses guesses = Guesses::doubted);

/// Whether a search at a venue keeps the graph, which ranks cannot.
bool needs_graph_at_venue(const lts::Signature& signature, std::span<const Property> properties);

/// The same as `check`, on several ranks or with a checkpoint. Only the first rank's findings are sure to be whole.
Findings check_at(explore::Venue venue, const lts::System& system, const lts::System& semantics,
                  std::span<const Property> properties, Budget& budget, Diagnostics& diagnostics);

/// The same a layer at a time, for a caller that has other searches too.
class Checker {
  public:
    Checker(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
            Budget& budget, Diagnostics& diagnostics, Guesses guesses = Guesses::doubted, explore::Venue venue = {});

    /// Throws `Stopped` at a limit, after which only `conclude` can add to the results.
    void advance();

    /// Ends the work: decides what the states so far can, and warns of unused rules.
    void conclude();

    /// Advances until all is decided or a limit comes, and concludes. The findings have a result for each property.
    Findings finish();

    /// Whether it gave up on the property, since that needs the graph after all.
    bool has_given_up(std::size_t property) const { return tasks_[property].has_given_up; }

    /// Spends no more on a property.
    void drop(std::size_t property) { tasks_[property].done = true; }

    bool is_done() const;
    bool is_done(std::size_t property) const { return tasks_[property].done; }
    const Result& result(std::size_t property) const { return tasks_[property].result; }
    explore::Search& search() { return search_; }

  private:
    struct Task {
        Result result;
        bool done = false;
        bool has_given_up = false;
        std::size_t goal = 0;  // followed by one for each premise
        std::size_t premises = 0;
        std::uint64_t next_attempt = 0;
        std::size_t depth_needed = SIZE_MAX;  // to be sure that no trace is shorter than the one found
    };

    std::vector<Task> tasks_for(std::span<const Property> properties);
    bool needs_graph(const Task& task) const;
    void settle(bool final);
    void look_at_goal(Task& task);
    void attempt(Task& task, bool final);

    const lts::System& system_;
    const lts::System& semantics_;
    Budget& budget_;
    Diagnostics& diagnostics_;
    bool doubts_;  // then each property is decided on the graph
    bool keeps_graph_;
    std::vector<explore::Goal> goals_;
    std::vector<Task> tasks_;
    explore::Search search_;
};

}  // namespace lockstep::logic
