#include "logic/check.hpp"

#include <algorithm>

#include "base/ranks.hpp"
#include "logic/confirm.hpp"
#include "logic/decide.hpp"
#include "logic/macro_steps.hpp"
#include "logic/premises.hpp"
#include "logic/unknowns/decide.hpp"
#include "logic/unused_rules.hpp"
#include "logic/vacuity.hpp"

namespace lockstep::logic {
namespace {

/// A temporal property is tried on the part of the space that is known whenever that has grown by a factor, so that an
/// early verdict ends the search early, and all attempts together cost little more than the last.
constexpr std::uint64_t first_attempt = 512;
constexpr std::uint64_t growth_for_safety = 4;
constexpr std::uint64_t growth_for_liveness = 16;

}  // namespace

Checker::Checker(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
                 Budget& budget, Diagnostics& diagnostics, Guesses guesses, explore::Venue venue)
    : system_(system),
      semantics_(semantics),
      budget_(budget),
      diagnostics_(diagnostics),
      doubts_(guesses == Guesses::doubted && system.signature().traits.guessed),
      keeps_graph_(venue ? needs_graph_at_venue(system.signature(), properties)
                         : doubts_ || std::ranges::any_of(properties, &Property::is_temporal)),
      tasks_(tasks_for(properties)),
      search_(system, budget, goals_, keeps_graph_ ? explore::Keep::graph : explore::Keep::states, venue) {
    for (const Property& property : properties) {
        warn_of_missing_actions(property, system.signature(), diagnostics);
    }
}

bool Checker::is_done() const { return std::ranges::all_of(tasks_, &Task::done); }

void Checker::advance() {
    search_.advance();
    settle(search_.complete());
}

void Checker::conclude() {
    until_stopped([&] { settle(true); });
    warn_of_unused_rules(search_, diagnostics_);
}

std::vector<Checker::Task> Checker::tasks_for(std::span<const Property> properties) {
    std::vector<Task> tasks;
    for (const Property& property : properties) {
        Task& task = tasks.emplace_back(
            Task{.result = {.property = &property}, .goal = goals_.size(), .next_attempt = first_attempt});
        if (doubts_) {
            continue;
        }
        if (property.kind == Property::Kind::no_deadlock) {
            goals_.emplace_back();
        } else if (!property.is_temporal()) {
            goals_.push_back({&property.condition, property.kind == Property::Kind::reachable});
        } else if (!keeps_graph_) {
            goals_.push_back({.traced = false, .test = starts_doubtful_macro_step});
        }
        if (property.kind == Property::Kind::always) {
            for (const data::Expr* premise : premises_of(property.condition)) {
                goals_.push_back({.condition = premise, .traced = false});
                ++task.premises;
            }
        }
    }
    return tasks;
}

bool Checker::needs_graph(const Task& task) const {
    return keeps_graph_ && (doubts_ || task.result.property->is_temporal());
}

void Checker::settle(bool final) {
    for (Task& task : tasks_) {
        if (!task.done && !needs_graph(task)) {
            look_at_goal(task);
        }
    }
    for (Task& task : tasks_) {
        if (!task.done && needs_graph(task) && search_.graph().expanded() > 0 &&
            (final || search_.graph().expanded() >= task.next_attempt ||
             search_.expanded_layers() >= task.depth_needed)) {
            attempt(task, final);
        }
    }
}

void Checker::look_at_goal(Task& task) {
    const std::optional<lts::Trace>& trace = search_.trace_to(task.goal);
    if (trace && task.result.property->is_temporal()) {
        task.done = task.has_given_up = true;
        return;
    }
    if (trace) {
        task.result.run = confirm_trace(*trace, search_.states_to(task.goal), goals_[task.goal], system_, semantics_);
    } else if (!search_.complete()) {
        return;
    }
    task.result.holds = trace.has_value() == (task.result.property->kind == Property::Kind::reachable);
    task.done = true;
    for (std::size_t goal = task.goal + 1; !trace && goal <= task.goal + task.premises; ++goal) {
        if (!search_.trace_to(goal)) {
            warn_of_idle_premise(goals_[goal].condition->location, diagnostics_);
        }
    }
}

void Checker::attempt(Task& task, bool final) {
    const Property& property = *task.result.property;
    const Space space{system_, search_.graph(), search_.graph().expanded(),
                      [&](lts::StateId state) { return search_.state(state); }, final};
    if (doubts_) {
        task.result = decide_with_unknowns(property, space, semantics_, budget_);
        task.next_attempt = space.known * growth_for_safety;
        task.done = final || task.result.holds;
        return;
    }
    const Decision decision = decide(property, space, Evidence::wanted, budget_);
    if (decision.holds || !task.result.holds) {
        task.result = confirm_decision(property, decision, space, semantics_, budget_);
    }
    const bool is_finite = decision.path && !decision.branches &&
                           decision.path->loop.value_or(decision.path->steps.size()) == decision.path->steps.size();
    task.depth_needed = is_finite ? decision.path->steps.size() : SIZE_MAX;
    task.next_attempt = space.known * (decision.asks_progress ? growth_for_liveness : growth_for_safety);
    task.done = final || (decision.holds && (!is_finite || search_.expanded_layers() >= task.depth_needed));
    if (task.done && decision.holds == true && !property.expected_to_fail && !property.is_implicit) {
        warn_of_empty_success(property, decision, space, budget_, diagnostics_);
    }
}

Findings Checker::finish() {
    const std::optional<std::string> stopped = until_stopped([&] {
        while (!is_done()) {
            advance();
        }
    });
    if (stopped) {
        search_.stop(*stopped);
    }
    conclude();

    Findings findings{.extent = search_.extent(stopped)};
    std::ranges::transform(tasks_, std::back_inserter(findings.results), &Task::result);
    return findings;
}

Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics, Guesses guesses) {
    Findings findings = Checker(system, semantics, properties, budget, diagnostics, guesses).finish();
    findings.drop_implicit_passes();
    return findings;
}

bool needs_graph_at_venue(const lts::Signature& signature, std::span<const Property> properties) {
    return signature.traits.guessed || std::ranges::any_of(properties, [](const Property& property) {
               return property.is_temporal() && !property.is_implicit;
           });
}

Findings check_at(explore::Venue venue, const lts::System& system, const lts::System& semantics,
                  std::span<const Property> properties, Budget& budget, Diagnostics& diagnostics) {
    Findings findings;
    std::uint64_t states = 0;
    std::optional<std::size_t> left_over;  // that every macro-step ends
    {
        Checker checker(system, semantics, properties, budget, diagnostics, Guesses::doubted, venue);
        findings = checker.finish();
        states = checker.search().states();
        for (std::size_t i = 0; i < properties.size(); ++i) {
            left_over = checker.has_given_up(i) ? i : left_over;
        }
    }
    if (left_over && (venue.ranks == nullptr || venue.ranks->is_first())) {
        Checker checker(system, semantics, properties.subspan(*left_over, 1), budget, diagnostics);
        Findings late = checker.finish();
        findings.results[*left_over] = std::move(late.results.front());
        const auto stopped = findings.extent.stopped ? findings.extent.stopped : late.extent.stopped;
        if (checker.search().states() >= states && !findings.extent.complete) {
            findings.extent = late.extent;
        }
        findings.extent.stopped = stopped;
    }
    findings.drop_implicit_passes();
    return findings;
}

}  // namespace lockstep::logic
