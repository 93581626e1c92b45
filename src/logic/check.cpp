#include "logic/check.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep::logic {
namespace {

explore::Goal goal_of(const Property& property) {
    if (property.kind == Property::Kind::no_deadlock) {
        return {};
    }
    return {&property.condition, property.kind == Property::Kind::reachable};
}

/// The run of the semantics that follows the trace and ends in the goal.
lts::Run confirmed(const lts::Trace& trace, const explore::Goal& goal, const lts::System& semantics, Budget& budget) {
    lts::Walker walker(semantics);
    const auto is_goal = [&](const lts::State& state) {
        if (goal.condition == nullptr) {
            return walker.moves(state).empty();
        }
        std::uint8_t holds = 0;
        semantics.predicate (*goal.condition)(state, {&holds, 1});
        return (holds != 0) == goal.wanted;
    };
    std::vector<lts::LabelId> labels;
    for (const std::string& text : trace) {
        if (const auto label = semantics.signature().labels.find(text)) {
            labels.push_back(*label);
        }
    }
    lts::Replay replay = lts::replay(semantics, labels, budget, is_goal);
    if (replay.followed != trace.size() || replay.run.moves.size() != trace.size() || !is_goal(replay.run.last())) {
        throw std::logic_error("the search found a trace that the model's semantics does not confirm");
    }
    return std::move(replay.run);
}

}  // namespace

Verdict Findings::verdict() const {
    for (const Verdict worst : {Verdict::fail, Verdict::inconclusive}) {
        if (std::ranges::find(results, worst, &Result::verdict) != results.end()) {
            return worst;
        }
    }
    return Verdict::pass;
}

Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics) {
    Findings findings;
    std::vector<explore::Goal> goals;
    for (const Property& property : properties) {
        findings.results.push_back({.property = &property});
        goals.push_back(goal_of(property));
    }
    explore::Search search(system, budget, goals);
    const auto settle = [&] {
        for (std::size_t i = 0; i < goals.size(); ++i) {
            Result& result = findings.results[i];
            const bool sought = result.property->kind == Property::Kind::reachable;
            if (search.trace_to(i) && !result.run) {
                result.run = confirmed(*search.trace_to(i), goals[i], semantics, budget);
                result.verdict = sought ? Verdict::pass : Verdict::fail;
            } else if (!result.run && search.complete()) {
                result.verdict = sought ? Verdict::fail : Verdict::pass;
            }
        }
    };
    const std::optional<std::string> stopped = until_stopped([&] {
        while (!search.complete() && !search.found_all_goals()) {
            search.advance();
            settle();
        }
    });
    until_stopped(settle);  // the layer in which the search stopped may have decided something
    findings.extent = search.extent(stopped);
    search.warn_of_unused_rules(diagnostics);
    return findings;
}

}  // namespace lockstep::logic
