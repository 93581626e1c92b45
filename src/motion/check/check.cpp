#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/minimise.hpp"
#include "base/team.hpp"
#include "motion/check/blame.hpp"
#include "motion/check/confirm.hpp"
#include "motion/check/deadlock.hpp"

namespace lockstep::motion {
namespace {

/// Decides one result after another, with one solver.
class Checker {
  public:
    Checker(const Dependencies& dependencies, Budget& budget)
        : dependencies_(dependencies),
          model_(dependencies.model()),
          solver_(budget),
          explorer_(dependencies, solver_),
          blame_(explorer_) {}

    /// What it has found stays in the result if a limit ends it.
    void decide(Result& result) {
        attempt(result, [&] { result.pattern == Pattern::own ? decide_own(result) : decide_pattern(result); });
        if (result.verdict == Verdict::inconclusive && result.reason.empty()) {
            const bool is_goal = result.pattern == Pattern::own && model_.properties[result.property].is_goal;
            result.verdict = is_goal ? Verdict::fail : Verdict::pass;
        }
    }

  private:
    template <class Work>
    static void attempt(Result& result, const Work& work) {
        try {
            work();
        } catch (const Undecided& undecided) {
            result.reason = undecided.what();
        }
    }

    bool is_up_to_the_user(std::size_t limit) const {
        return std::ranges::any_of(dependencies_.read_for(limit),
                                   [&](std::size_t sensor) { return model_.is_user_dependent(sensor); });
    }

    void decide_pattern(Result& result) {
        const auto record = [&](Witness witness) {
            result.witnesses.push_back(std::move(witness));
            result.verdict = Verdict::fail;
        };
        const bool is_deadlock = result.pattern == Pattern::deadlock;
        Numbers stoppers;
        Numbers suspects;
        for (const std::size_t limit : dependencies_.limits_on(result.target)) {
            attempt(result, [&] {
                if (!concerns(result.pattern, model_.limits[limit].kind) || (is_deadlock && !blame_.can_stop(limit))) {
                    return;
                }
                stoppers.push_back(limit);
                if (is_deadlock && is_up_to_the_user(limit)) {
                    suspects.push_back(limit);
                } else if (std::optional<Witness> witness = blame_.witness(result.pattern, result.target, limit)) {
                    record(std::move(*witness));
                }
            });
        }
        if (!suspects.empty()) {
            find_deadlocks(explorer_, result.target, stoppers, suspects, record);
        }
    }

    void decide_own(Result& result) {
        const Property& property = model_.properties[result.property];
        const Slice slice = dependencies_.slice_for(property.condition);
        std::optional<Run> run =
            explorer_.find(slice, solver_.formulas.is(explorer_.now().holds(property.condition), property.is_goal));
        if (!run) {
            return;
        }
        Witness witness{.run = std::move(*run),
                        .sensors = slice.sensors,
                        .named = dependencies_.limits_named_in(property.condition)};
        const Situation last = Replayed(model_, witness).last;
        if ((evaluate(model_, property.condition, last) == 1) != property.is_goal) {
            reject_witness();
        }
        const auto is_enough = [&](const std::vector<std::pair<Target, Kind>>& kept) {
            Situation poorer = last;
            for (const std::pair<Target, Kind>& named : witness.named) {
                if (!std::ranges::binary_search(kept, named)) {
                    poorer.limits[named.first.number()][static_cast<std::size_t>(named.second)].reset();
                }
            }
            return (evaluate(model_, property.condition, poorer) == 1) == property.is_goal;
        };
        for (const auto& [target, kind] : minimise(witness.named, is_enough)) {
            std::ranges::copy(last.in_force(target, kind)->limits, std::back_inserter(witness.limits));
        }
        witness.limits = as_set(std::move(witness.limits));
        witness.restrictions = dependencies_.slice(witness.limits).restrictions;
        result.witnesses.push_back(std::move(witness));
        result.verdict = property.is_goal ? Verdict::pass : Verdict::fail;
    }

    const Dependencies& dependencies_;
    const Model& model_;
    Solver solver_;
    Explorer explorer_;
    Blame blame_;
};

std::vector<Result> all_instances(const Model& model, bool only_own) {
    std::vector<Result> results;
    for (std::size_t target = 0; target < model.targets() && !only_own; ++target) {
        for (std::size_t pattern = 0; pattern < static_cast<std::size_t>(Pattern::own); ++pattern) {
            results.push_back({static_cast<Pattern>(pattern), Target::numbered(target)});
        }
    }
    for (std::size_t property = 0; property < model.properties.size(); ++property) {
        results.push_back({.pattern = Pattern::own, .property = property});
    }
    return results;
}

}  // namespace

Verdict Findings::verdict() const {
    const auto has = [&](Verdict wanted) { return std::ranges::count(results, wanted, &Result::verdict) > 0; };
    return has(Verdict::fail)                      ? Verdict::fail
           : has(Verdict::inconclusive) || stopped ? Verdict::inconclusive
                                                   : Verdict::pass;
}

/// Witnesses depend on what a solver was asked before, so the model alone says how the work is shared out. Solvers
/// share nothing, so each gets the same patterns for all targets: it can then use its answers for a limit again.
Findings check(const Model& model, Budget& budget, bool only_own) {
    const Dependencies dependencies(model);
    Findings findings{all_instances(model, only_own)};
    constexpr std::size_t few_limits = 16;
    const std::size_t shares = model.limits.size() <= few_limits ? 1 : 3;
    const auto share_of = [&](const Result& result) -> std::size_t {
        return shares == 1 ? 0 : result.pattern == Pattern::monotone ? 0 : result.pattern == Pattern::deadlock ? 2 : 1;
    };
    std::atomic<std::size_t> decided = 0;
    findings.stopped = until_stopped([&] {
        Team(budget.limits().threads).for_each(shares, [&](unsigned /*member*/, std::size_t share) {
            try {
                Checker checker(dependencies, budget);
                for (Result& result : findings.results) {
                    if (share_of(result) == share) {
                        budget.poll([&] {
                            return fmt::format("{} of {} properties", decided.load(), findings.results.size());
                        });
                        checker.decide(result);
                        ++decided;
                    }
                }
            } catch (const Undecided& undecided) {
                throw Stopped(fmt::format("at the assumptions, for which {}", undecided.what()));
            }
        });
    });
    for (Result& result : findings.results) {
        if (result.verdict == Verdict::inconclusive && result.reason.empty()) {
            result.reason = "stopped " + findings.stopped.value_or("");
        }
    }
    return findings;
}

}  // namespace lockstep::motion
