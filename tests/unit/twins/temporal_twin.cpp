#include "temporal_twin.hpp"

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;

/// A fair path that meets `premise` infinitely often also meets `goal` infinitely often.
struct Demand {
    Set premise;
    Set goal;
};

std::vector<Demand> demands_of(const Fairness& fairness, const Positions& positions) {
    std::vector<Demand> demands;
    for (const Assumption& assumption : fairness) {
        const Set premise = positions.where(assumption.premise);
        const Set goal = positions.where(assumption.goal) || positions.where({Op::deadlock});
        if (assumption.kind == Assumption::Kind::weak) {
            const Set idle = !positions.busy();
            demands.push_back({idle, goal || (idle && !premise)});
        } else {
            demands.push_back({premise, goal});
        }
    }
    return demands;
}

Set before(const Successors& next, const Set& set) {
    Set result(next.size());
    for (std::size_t node = 0; node < next.size(); ++node) {
        result[node] = std::ranges::any_of(next[node], [&](std::size_t target) { return set[target]; });
    }
    return result;
}

Set reaching(const Successors& next, const Set& through, const Set& goal) {
    return fixed_point(goal, [&](const Set& set) -> Set { return set || (through && before(next, set)); });
}

/// Where a fair path starts that stays within `inside`, by Emerson and Lei's fixed point.
Set staying(const Successors& next, const std::vector<Demand>& demands, const Set& inside) {
    const Set core = fixed_point(inside, [&](Set set) {
        set &= before(next, set);
        for (const Demand& demand : demands) {
            set &= !demand.premise || reaching(next, set, set && demand.goal);
        }
        return set;
    });
    return reaching(next, inside, core);
}

/// Every temporal operator but `X` is `hold U goal` or, if it is weak, `hold W goal`.
struct Until {
    Set hold;
    Set goal;
    bool is_weak = false;
};

Until as_until(Op op, const std::vector<Set>& operands) {
    const Set& p = operands.front();
    const Set& q = operands.back();
    switch (op) {
        case Op::eventually:
            return {Set(true, p.size()), p, false};
        case Op::always:
            return {p, Set(false, p.size()), true};
        case Op::release:
            return {q, p && q, true};
        default:
            return {p, q, op == Op::weak_until};
    }
}

class Ctl {
  public:
    Ctl(const Fairness& fairness, const Positions& positions)
        : positions_(positions),
          demands_(demands_of(fairness, positions)),
          fair_(staying(positions.next, demands_, Set(true, positions.size()))) {}

    Set where(const Temporal& formula) const {
        if (formula.is_atom()) {
            return positions_.where(formula);
        }
        std::vector<Set> operands;
        operands.reserve(formula.operands.size());
        for (const Temporal& operand : formula.operands) {
            operands.push_back(where(operand));
        }
        if (!formula.is_temporal()) {
            return connect(formula.op, operands);
        }
        const bool some = formula.paths == Temporal::Paths::some;
        if (formula.op == Op::next) {
            return some ? some_next(operands[0]) : Set(!some_next(!operands[0]));
        }
        const Until until = as_until(formula.op, operands);
        return some ? some_until(until) : Set(!some_until({!until.goal, !until.hold && !until.goal, !until.is_weak}));
    }

  private:
    Set some_next(const Set& set) const { return before(positions_.next, set && fair_); }

    Set some_until(const Until& until) const {
        const Set arrives = reaching(positions_.next, until.hold, until.goal && fair_);
        return until.is_weak ? Set(arrives || staying(positions_.next, demands_, until.hold)) : arrives;
    }

    const Positions& positions_;
    std::vector<Demand> demands_;
    Set fair_;
};

std::size_t temporal_operators(const Temporal& formula) {
    std::size_t count = formula.is_temporal() ? 1 : 0;
    for (const Temporal& operand : formula.operands) {
        count += temporal_operators(operand);
    }
    return count;
}

/// A node is a position with a guess, which has a bit for each temporal operator: for `X p` whether `p` holds at the
/// next position, and for any other whether it holds there itself. Along a fair path of nodes all guesses are right.
class Tableau {
  public:
    Tableau(const Temporal& formula, const Fairness& fairness, const Positions& positions)
        : positions_(positions), guesses_(std::size_t{1} << temporal_operators(formula)), next_(nodes()) {
        for (const Demand& demand : demands_of(fairness, positions)) {
            demands_.push_back({with_any_guess(demand.premise), with_any_guess(demand.goal)});
        }
        true_at_ = where(formula);
        for (std::size_t source = 0; source < positions.size(); ++source) {
            for (const std::size_t target : positions.next[source]) {
                for (std::size_t node = target * guesses_; node < (target + 1) * guesses_; ++node) {
                    next_[(source * guesses_) + guess_before(node)].push_back(node);
                }
            }
        }
    }

    bool holds() const {
        const Set refuted = !true_at_ && staying(next_, demands_, Set(true, nodes()));
        return std::none_of(std::begin(refuted), std::begin(refuted) + guesses_, std::identity{});
    }

  private:
    std::size_t nodes() const { return positions_.size() * guesses_; }

    Set with_any_guess(const Set& positions) const {
        Set set(nodes());
        for (std::size_t node = 0; node < nodes(); ++node) {
            set[node] = positions[node / guesses_];
        }
        return set;
    }

    std::size_t guess_before(std::size_t node) const {
        std::size_t guess = 0;
        for (std::size_t bit = 0; bit < guessed_.size(); ++bit) {
            guess |= static_cast<std::size_t>(guessed_[bit][node]) << bit;
        }
        return guess;
    }

    Set where(const Temporal& formula) {
        if (formula.is_atom()) {
            return with_any_guess(positions_.where(formula));
        }
        std::vector<Set> operands;
        operands.reserve(formula.operands.size());
        for (const Temporal& operand : formula.operands) {
            operands.push_back(where(operand));
        }
        if (!formula.is_temporal()) {
            return connect(formula.op, operands);
        }
        Set later(nodes());
        for (std::size_t node = 0; node < nodes(); ++node) {
            later[node] = ((node >> guessed_.size()) & 1) != 0;
        }
        if (formula.op == Op::next) {
            guessed_.push_back(operands[0]);
            return later;
        }
        const Until until = as_until(formula.op, operands);
        Set now = until.goal || (until.hold && later);
        guessed_.push_back(now);
        // Neither the truth of `U` nor the falsity of `W` may be put off for ever.
        demands_.push_back({Set(true, nodes()), until.is_weak ? Set(now || !until.hold) : Set(!now || until.goal)});
        return now;
    }

    const Positions& positions_;
    std::size_t guesses_;
    Successors next_;
    std::vector<Demand> demands_;
    std::vector<Set> guessed_;  // for each bit, where that which it guesses is true
    Set true_at_;
};

}  // namespace

bool holds(Logic logic, const Temporal& formula, const Fairness& fairness, const Positions& positions) {
    return logic == Logic::ctl ? Ctl(fairness, positions).where(formula)[0]
                               : Tableau(formula, fairness, positions).holds();
}

}  // namespace lockstep::twin
