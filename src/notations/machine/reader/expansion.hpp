#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/machine/reader/syntax.hpp"

// What the passes that turn syntax into a chart share.

namespace lockstep::machine {

/// The events of one declaration.
struct Family {
    Location location;
    EventId first = 0;
    std::vector<data::TypePtr> indices;
    std::vector<data::TypePtr> data;
};

/// The names of the top level, or of one instance of a named state.
struct Frame {
    data::Scope& scope;
    const Frame* outer = nullptr;   // as in the text, so for an instance it is where the component is declared
    std::set<std::string> members;  // its states and variables
    std::map<std::string, Family> events;
    std::map<std::string, const syntax::Component*> components;
};

/// Where a state of the chart comes from.
struct Origin {
    const syntax::State* syntax = nullptr;  // null for the root
    const Frame* head_frame = nullptr;      // for what stands before the body
    const syntax::Body* body = nullptr;
    const Frame* frame = nullptr;
};

struct Expansion {
    static constexpr std::size_t max_depth = 100;
    static constexpr std::size_t max_indices = 16;
    static constexpr std::size_t max_cells = 100'000;
    static constexpr std::size_t max_size = 4'000'000;
    static constexpr std::size_t action_size = 4;  // an action takes the memory of this many operations

    Chart& chart;
    Diagnostics& diagnostics;
    std::deque<Frame> frames;
    std::vector<Origin> origins;    // of each state
    std::vector<bool> environment;  // of each cell, whether only the environment sets it
    std::size_t size = 0;           // of the actions, operations and copies so far

    /// Throws `InputError`, with the errors so far, if the count of `what` is more than `most`.
    void require_room(std::size_t count, std::size_t most, std::string_view what, const Location& location);

    /// Counts work against `max_size`.
    void grow(std::size_t amount, const Location& location);
    void grow(const data::Expr& expr, const Location& location);

    /// Without a type after an error.
    data::Expr checked(const data::Scope& scope, data::Expr expr, const data::TypePtr& wanted, const std::string& role);

    /// The same for a number, in any range.
    data::Expr checked_number(const data::Scope& scope, data::Expr expr, const std::string& role);

    /// Calls `visit` with a scope for each value of the counter. After errors the first is enough.
    void repeat(const data::Scope& scope, const data::Parameter& counter,
                const std::function<void(const data::Scope&)>& visit);
};

/// The constant, typed so that the checker knows it by its range.
data::Expr exact(const data::TypePtr& type, data::Value value);

}  // namespace lockstep::machine
