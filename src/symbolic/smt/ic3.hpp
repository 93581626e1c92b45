#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "symbolic/smt/sightings.hpp"
#include "symbolic/smt/unrolling.hpp"

namespace lockstep::symbolic::smt {

/// Bradley's IC3, as Eén, Mishchenko and Brayton arrange it. Frame i is a set of states that has all those within i
/// steps of the start: the states outside the cubes of level i and above. Two frames that are the same are an
/// inductive invariant.
class Ic3 {
  public:
    Ic3(Context& context, const Circuit& circuit, Goal goal, bool wants_shortest);

    /// No run with fewer steps than this reaches the goal.
    std::size_t cleared() const { return cleared_; }

    /// Works for a while, after which one of the two may be there. Since that takes many questions, which may be hard,
    /// it calls `pause` now and then. If that throws, only `cleared` may still be used.
    void advance(std::function<void()> pause = [] {});
    const std::optional<Stimulus>& run() const { return run_; }
    const std::optional<std::vector<Term>>& lemmas() const { return lemmas_; }

    /// Whether it has seen that there is a run, if not yet a shortest one.
    bool expects_run() const { return is_goal_reachable_ || !looks_further_; }

    /// Goes on, with what it has learnt, to a goal that can be reached only after the present one has been.
    void aim_at(Term goal);

  private:
    /// With these inputs every state of the cube steps into that of the parent, or if there is none, is at the goal.
    struct Obligation {
        Cube cube;
        Inputs inputs;
        std::optional<std::size_t> parent;
        std::size_t distance = 0;
    };

    std::size_t top() const { return levels_.size() - 1; }
    void restart_solver();
    void add_level();
    void add_clause(const Cube& cube, std::size_t level);
    std::vector<Literal> frame(std::size_t level) const;

    bool has_start(const Cube& cube) const;
    bool is_too_wide(const Cube& cube) const;
    bool is_excluded(const Cube& cube, std::size_t level) const;
    bool can_enter(Cube& cube, std::size_t level);
    Obligation lifted(std::span<const Term> roots);
    Obligation predecessor(const Cube& cube);

    void oblige(Obligation obligation, std::size_t level);
    void discharge();
    std::size_t exclude(Cube cube, std::size_t level, bool may_recurse);
    void generalise(Cube& cube, std::size_t level, bool may_recurse);
    bool shrink_until_closed(Cube& cube, std::size_t level, const Cube& kept, bool may_recurse);
    void record(const Cube& cube, std::size_t level);
    void propagate();

    Context& context_;
    std::function<void()> pause_;
    const Circuit& circuit_;
    Goal goal_;
    bool wants_shortest_;
    bool looks_further_ = true;  // takes an obligation that was met to the next level, which can give longer runs
    Circuit::Cone cone_;
    std::optional<Sightings> sightings_;
    bool is_goal_reachable_ = false;  // since an obligation has a state that was sighted
    std::size_t questions_ = 0;
    std::size_t next_look_ = 0;  // the number of questions after which more states are sighted

    std::unique_ptr<Unrolling> step_;
    std::vector<Literal> switches_;  // each turns on the clauses of its level and above
    Literal outside_ = 0;            // turns on the clause of the last question
    std::size_t spent_switches_ = 0;

    std::vector<std::vector<Cube>> levels_{1};
    absl::flat_hash_map<Term, double> activity_;
    std::vector<Obligation> obligations_;
    std::set<std::tuple<std::size_t, std::ptrdiff_t>> queue_;  // a level, and minus the number of an obligation

    std::size_t cleared_ = 0;
    std::optional<Stimulus> run_;
    std::optional<std::vector<Term>> lemmas_;
};

}  // namespace lockstep::symbolic::smt
