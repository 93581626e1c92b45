#include "symbolic/smt/ic3.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep::symbolic::smt {
namespace {

/// Each clause for one question leaves a variable in the solver. After this many, a new solver is faster.
constexpr std::size_t most_spent_switches = 1000;

/// How many states that stand in the way of a smaller cube are themselves excluded (Hassan, Bradley and Somenzi).
constexpr std::size_t most_obstacles = 3;

/// Random walks begin after this many questions, and get about a tenth of the time.
constexpr std::size_t first_look = 30;
constexpr std::size_t ticks_per_question = 10;

constexpr std::size_t questions_per_pause = 8;

}  // namespace

Ic3::Ic3(Context& context, const Circuit& circuit, Goal goal, bool wants_shortest)
    : context_(context), circuit_(circuit), goal_(goal), wants_shortest_(wants_shortest) {
    aim_at(goal.gate);
}

void Ic3::aim_at(Term goal) {
    goal_.gate = goal;
    cone_ = circuit_.cone_of(std::array{goal, goal_.meanwhile});
    sightings_.reset();
    is_goal_reachable_ = false;
    questions_ = 0;
    next_look_ = first_look;
    run_.reset();
    queue_.clear();
    restart_solver();
}

void Ic3::restart_solver() {
    step_ = std::make_unique<Unrolling>(context_, circuit_, Unrolling::Start::anywhere);
    step_->require(0, cone_.facts);
    spent_switches_ = 0;
    outside_ = 0;
    switches_ = {step_->solver.fresh()};
    for (const Term latch : cone_.latches) {
        step_->solver.add({-switches_[0], step_->at(0, Bit{latch, circuit_.find(latch)->initial})});
    }
    for (std::size_t level = 1; level <= top(); ++level) {
        add_level();
        for (const Cube& cube : levels_[level]) {
            add_clause(cube, level);
        }
    }
}

void Ic3::add_level() {
    switches_.push_back(step_->solver.fresh());
    step_->solver.add({-switches_[switches_.size() - 2], switches_.back()});
}

void Ic3::add_clause(const Cube& cube, std::size_t level) {
    std::vector<Literal> clause{-switches_[level]};
    for (const Bit bit : cube) {
        clause.push_back(-step_->at(0, bit));
    }
    step_->solver.add(clause);
}

std::vector<Literal> Ic3::frame(std::size_t level) const {
    return level == 0 ? std::vector{switches_[0]} : std::vector{switches_[level], -switches_[level - 1]};
}

bool Ic3::has_start(const Cube& cube) const {
    return std::ranges::all_of(cube, [&](Bit bit) { return circuit_.find(bit.variable)->initial == bit.value; });
}

/// A cube with a reachable state is of no use to an invariant. But on the way to a run, some such must be excluded.
bool Ic3::is_too_wide(const Cube& cube) const {
    return sightings_ && !is_goal_reachable_ ? sightings_->meet(cube) : has_start(cube);
}

bool Ic3::is_excluded(const Cube& cube, std::size_t level) const {
    return std::any_of(levels_.begin() + level, levels_.end(), [&](const std::vector<Cube>& cubes) {
        return std::ranges::any_of(cubes, [&](const Cube& other) { return std::ranges::includes(cube, other); });
    });
}

/// Whether a step leads into the cube from the part of the frame before `level` that is outside it. If none does, the
/// cube loses the bits that this does not depend on, as far as it does not become too wide.
bool Ic3::can_enter(Cube& cube, std::size_t level) {
    if (++questions_ % questions_per_pause == 0) {
        pause_();
    }
    if (++spent_switches_ > most_spent_switches) {
        restart_solver();
    }
    Solver& solver = step_->solver;
    if (outside_ != 0) {
        solver.add({-outside_});
    }
    outside_ = solver.fresh();
    std::vector<Literal> assumptions = frame(level - 1);
    std::vector<Literal> clause{-outside_};
    assumptions.push_back(outside_);
    for (const Bit bit : cube) {
        clause.push_back(-step_->at(0, bit));
        assumptions.push_back(step_->at(1, bit));
    }
    solver.add(clause);
    std::optional<bool> enters = solver.attempt(assumptions);
    for (; !enters; enters = solver.attempt(assumptions)) {
        pause_();
    }
    if (*enters) {
        return true;
    }
    const std::vector<Literal> core = solver.core();
    const auto is_spare = [&](Bit bit) { return !std::ranges::binary_search(core, step_->at(1, bit)); };
    Cube wider = cube;
    std::erase_if(wider, is_spare);
    if (is_too_wide(wider)) {
        wider = cube;
        for (const Bit bit : cube) {
            if (Cube without = wider; is_spare(bit) && std::erase(without, bit) > 0 && !is_too_wide(without)) {
                wider = std::move(without);
            }
        }
    }
    cube = std::move(wider);
    return false;
}

/// The solver's solution, with only the latches that are needed to give the gates the values that they have there.
Ic3::Obligation Ic3::lifted(std::span<const Term> roots) {
    const Terms& gates = circuit_.gates;
    Obligation found{.inputs = step_->true_among(0, cone_.inputs)};
    Values values(gates.size());
    for (const std::vector<Term>& variables : {found.inputs, step_->true_among(0, cone_.latches)}) {
        std::ranges::for_each(variables, [&](Term variable) { values[variable] = in_all_runs(true); });
    }
    circuit_.evaluate(cone_, values);

    // Where either operand would do, the one is taken that seems to need fewer latches.
    std::vector<float> cost(gates.size());
    const auto reasons = [&](const Terms::Node& node, Term term) {
        const auto [a, b, c] = node.slots;
        if (node.op == Op::conditional) {
            return std::array{a, values[a] != 0 ? b : c};
        }
        if (node.op == (values[term] != 0 ? Op::disjunction : Op::conjunction)) {
            const bool takes_a = values[a] == values[term] && (values[b] != values[term] || cost[a] <= cost[b]);
            return std::array{takes_a ? a : b, Terms::falsity};
        }
        return std::array{a, b};
    };
    std::ranges::for_each(cone_.latches, [&](Term latch) { cost[latch] = 1; });
    for (const Term term : cone_.gates) {
        const auto [first, second] = reasons(gates[term], term);
        cost[term] += cost[first] + cost[second];
    }
    std::vector<bool> is_needed(gates.size());
    std::ranges::for_each(roots, [&](Term root) { is_needed[root] = true; });
    for (std::size_t i = cone_.gates.size(); i > 0; --i) {
        if (const Term term = cone_.gates[i - 1]; is_needed[term]) {
            std::ranges::for_each(reasons(gates[term], term), [&](Term reason) { is_needed[reason] = true; });
        }
    }
    for (const Term latch : cone_.latches) {
        if (is_needed[latch]) {
            found.cube.push_back({latch, values[latch] != 0});
        }
    }
    return found;
}

Ic3::Obligation Ic3::predecessor(const Cube& cube) {
    std::vector<Term> roots(cube.size());
    std::ranges::transform(cube, roots.begin(), [&](Bit bit) { return circuit_.find(bit.variable)->next; });
    return lifted(roots);
}

void Ic3::advance(std::function<void()> pause) {
    pause_ = std::move(pause);
    if (questions_ >= next_look_) {
        sightings_.emplace(circuit_, cone_, goal_.meanwhile, ticks_per_question * questions_);
        next_look_ = 3 * questions_;
    }
    if (!queue_.empty()) {
        discharge();
        return;
    }
    obligations_.clear();
    std::vector<Literal> assumptions = frame(top());
    assumptions.push_back(step_->at(0, goal_.gate));
    const std::optional<bool> has_goal = step_->solver.attempt(assumptions);
    if (has_goal == true) {
        oblige(lifted({&goal_.gate, 1}), top());
    } else if (has_goal == false) {
        levels_.emplace_back();
        add_level();
        cleared_ = top();
        propagate();
    }
}

void Ic3::oblige(Obligation obligation, std::size_t level) {
    if (!has_start(obligation.cube)) {
        queue_.emplace(level, -std::ssize(obligations_));
        obligations_.push_back(std::move(obligation));
    } else if (wants_shortest_ && obligation.distance > top()) {
        looks_further_ = false;
        queue_.clear();
    } else {
        run_ = {obligation.inputs};
        for (auto next = obligation.parent; next; next = obligations_[*next].parent) {
            run_->push_back(obligations_[*next].inputs);
        }
    }
}

void Ic3::discharge() {
    const auto [level, key] = *queue_.begin();
    Cube cube = obligations_[-key].cube;
    std::size_t reached = level;
    is_goal_reachable_ = is_goal_reachable_ || is_too_wide(cube);
    if (!is_excluded(cube, level)) {
        if (can_enter(cube, level)) {
            Obligation earlier = predecessor(cube);
            earlier.parent = -key;
            earlier.distance = obligations_[-key].distance + 1;
            oblige(std::move(earlier), level - 1);
            return;
        }
        reached = exclude(std::move(cube), level, true);
    }
    queue_.erase(queue_.begin());
    if (looks_further_ && reached < top()) {
        queue_.emplace(reached + 1, key);
    }
}

/// For a cube that cannot be entered at this level. Returns the level at which it is excluded.
std::size_t Ic3::exclude(Cube cube, std::size_t level, bool may_recurse) {
    generalise(cube, level, may_recurse);
    while (level < top() && !can_enter(cube, level + 1)) {
        ++level;
    }
    for (const Bit bit : cube) {
        activity_[bit.variable] += 1;
    }
    record(cube, level);
    return level;
}

/// Tries to do without each bit, first those that have seldom been needed.
void Ic3::generalise(Cube& cube, std::size_t level, bool may_recurse) {
    Cube order = cube;
    std::ranges::sort(order, {}, [&](Bit bit) { return std::pair(activity_[bit.variable], bit); });
    Cube kept;
    for (const Bit bit : order) {
        Cube smaller = cube;
        if (std::erase(smaller, bit) == 0) {
            continue;
        }
        if (shrink_until_closed(smaller, level, kept, may_recurse)) {
            cube = std::move(smaller);
        } else {
            kept.insert(std::ranges::lower_bound(kept, bit), bit);
        }
    }
}

/// Widens the cube by the states from which it is entered, or excludes those, until it cannot be entered. False if
/// that makes it too wide, or loses one of the bits to be kept.
bool Ic3::shrink_until_closed(Cube& cube, std::size_t level, const Cube& kept, bool may_recurse) {
    for (std::size_t obstacles = 0; !is_too_wide(cube);) {
        if (!can_enter(cube, level)) {
            return true;
        }
        if (!may_recurse) {
            return false;
        }
        Cube obstacle = predecessor(cube).cube;
        Cube shared = cube;
        std::erase_if(shared, [&](Bit bit) { return !step_->solver.value(step_->at(0, bit)); });
        if (obstacles++ < most_obstacles && level > 1 && !is_too_wide(obstacle) && !can_enter(obstacle, level - 1)) {
            exclude(std::move(obstacle), level - 1, false);
            continue;
        }
        const auto is_lost = [&](Bit bit) {
            return std::ranges::binary_search(cube, bit) && !std::ranges::binary_search(shared, bit);
        };
        if (std::ranges::any_of(kept, is_lost)) {
            return false;
        }
        obstacles = 0;
        cube = std::move(shared);
    }
    return false;
}

void Ic3::record(const Cube& cube, std::size_t level) {
    for (std::size_t lower = 1; lower <= level; ++lower) {
        std::erase_if(levels_[lower], [&](const Cube& other) { return std::ranges::includes(other, cube); });
    }
    levels_[level].push_back(cube);
    add_clause(cube, level);
}

/// Moves up the cubes that can be, and ends the search if that empties a level.
void Ic3::propagate() {
    for (std::size_t level = 1; level < top(); ++level) {
        for (Cube cube : std::vector(levels_[level])) {
            if (std::ranges::find(levels_[level], cube) != levels_[level].end() && !can_enter(cube, level + 1)) {
                record(cube, level + 1);
            }
        }
        if (!levels_[level].empty()) {
            continue;
        }
        lemmas_.emplace();
        for (const std::vector<Cube>& cubes : std::span(levels_).subspan(level)) {
            for (const Cube& cube : cubes) {
                lemmas_->push_back(circuit_.outside(cube));
            }
        }
        return;
    }
}

}  // namespace lockstep::symbolic::smt
