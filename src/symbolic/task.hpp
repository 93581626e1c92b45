#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "explore/extent.hpp"
#include "kernel/model.hpp"
#include "logic/property.hpp"
#include "logic/space.hpp"
#include "lts/relabelling.hpp"

namespace lockstep::symbolic {

/// What an engine is asked. It owns all that it refers to. Each guess of a model with unknowns counts as a choice.
struct Task {
    std::shared_ptr<const kernel::Model> model;
    lts::Relabelling relabelling;
    std::vector<logic::Property> properties;

    /// The most steps that a bounded search looks ahead.
    std::optional<std::uint64_t> depth;
};

/// A path from the initial state, as states of `kernel::interpret`.
struct Trail {
    struct Step {
        lts::State target;

        /// Any step to the target will do that has one of these labels, numbered as after relabelling. Null for all.
        std::shared_ptr<const logic::Flags> labels;
    };

    std::vector<Step> steps;

    /// If it is endless, the steps from here on repeat; there are none of those when it stays in a deadlock.
    std::optional<std::size_t> loop;

    /// Whether the path alone does not decide the property, and only leads to where the explanation branches.
    bool is_branching = false;
};

struct Answer {
    std::optional<bool> holds;
    std::optional<Trail> trail;

    std::string method;  // as in "k-induction", if the engine has several
    std::string reason;  // why there is no verdict, if no limit is to blame

    /// No run of up to this many steps decides it.
    std::optional<std::size_t> depth;
};

/// Where an engine leaves what it finds, as soon as it does, so that a limit loses none of it.
class Board {
  public:
    virtual ~Board() = default;

    /// False once the property, by its place in the task, has a verdict from anyone.
    virtual bool is_open(std::size_t property) = 0;

    /// An answer without a verdict may be followed by a better one.
    virtual void post(std::size_t property, Answer answer) = 0;
    virtual void warn(std::vector<Diagnostic> warnings) = 0;

    /// The size of the whole state space, where the engine has it at little cost.
    virtual void measure(explore::Extent extent) = 0;
};

// An engine returns once it has posted an answer for each open property, if only why it cannot take it. It throws
// `Stopped` at a limit, also from within its library. A library may be slow to notice, so callers run an engine on a
// thread that they can leave behind.

void check_with_bdds(const Task& task, Board& board, Budget& budget);
void check_with_smt(const Task& task, Board& board, Budget& budget);

/// Measures the states, and then the states and transitions. Warns as a complete explicit search does.
void explore_with_bdds(const Task& task, Board& board, Budget& budget);

}  // namespace lockstep::symbolic
