#include <algorithm>

#include "logic/temporal/condition.hpp"
#include "logic/temporal/decide.hpp"

namespace lockstep::logic::temporal {
namespace {

/// Kleene's three values, so that `min` is "and" and `max` is "or".
enum Truth : std::uint8_t { no, maybe, yes };
using Truths = std::vector<Truth>;

Truth opposite(Truth truth) { return static_cast<Truth>(yes - truth); }

/// The positions of a path. After the last comes position `loop_` again. A finite path ends in one of which nothing
/// is known.
class Lasso {
  public:
    Lasso(const Space& space, const Path& path) : space_(space), positions_{{no_step(space), 0}} {
        positions_.insert(positions_.end(), path.steps.begin(), path.steps.end());
        loop_ = path.loop.value_or(path.steps.size()) + 1;
        if (loop_ == positions_.size()) {
            positions_.push_back({no_step(space), path.loop ? positions_.back().target : space.known});
        }
    }

    bool recurs(const Formula& condition) const {
        const Truths truths = evaluate(condition);
        return std::find(truths.begin() + loop_, truths.end(), yes) != truths.end();
    }

    Truths evaluate(const Formula& formula) const {
        const auto operand = [&](std::size_t i) { return evaluate(formula.operands[i]); };
        switch (formula.op) {
            case Op::truth:
                return all(yes);
            case Op::falsity:
                return all(no);
            case Op::negation:
                return negated(operand(0));
            case Op::conjunction:
            case Op::disjunction: {
                Truths result = operand(0);
                for (std::size_t i = 1; i < formula.operands.size(); ++i) {
                    result = formula.op == Op::conjunction ? both(result, operand(i)) : either(result, operand(i));
                }
                return result;
            }
            case Op::implication:
                return either(negated(operand(0)), operand(1));
            case Op::equivalence: {
                const Truths left = operand(0);
                const Truths right = operand(1);
                return either(both(left, right), both(negated(left), negated(right)));
            }
            case Op::next: {
                Truths result = operand(0);
                result.push_back(result[loop_]);
                result.erase(result.begin());
                return result;
            }
            case Op::eventually:
                return until(all(yes), operand(0), no);
            case Op::globally:
                return until(operand(0), all(no), yes);
            case Op::until:
                return until(operand(0), operand(1), no);
            case Op::weak_until:
                return until(operand(0), operand(1), yes);
            case Op::release:
                return negated(until(negated(operand(0)), negated(operand(1)), no));
            default:
                return atom(formula);
        }
    }

  private:
    Truths all(Truth truth) const { return Truths(positions_.size(), truth); }

    Truths atom(const Formula& formula) const {
        const Condition condition(formula, space_);
        Truths result;
        for (const auto [label, state] : positions_) {
            result.push_back(state >= space_.known ? maybe : condition.holds(label, state) ? yes : no);
        }
        return result;
    }

    static Truths negated(Truths truths) {
        std::ranges::transform(truths, truths.begin(), opposite);
        return truths;
    }

    static Truths both(Truths left, const Truths& right) {
        std::ranges::transform(left, right, left.begin(), [](Truth a, Truth b) { return std::min(a, b); });
        return left;
    }

    static Truths either(const Truths& left, const Truths& right) {
        return negated(both(negated(left), negated(right)));
    }

    /// `forever` is its value where the goal never comes. Twice round the loop reaches the fixed point.
    Truths until(const Truths& meanwhile, const Truths& goal, Truth forever) const {
        Truths result = all(forever);
        for (int round = 0; round < 2; ++round) {
            for (std::size_t i = result.size(); i-- > 0;) {
                result[i] = std::max(goal[i], std::min(meanwhile[i], result[i + 1 < result.size() ? i + 1 : loop_]));
            }
        }
        return result;
    }

    const Space& space_;
    std::vector<lts::Edge> positions_;
    std::size_t loop_;
};

}  // namespace

bool violates_ltl(const Claim& claim, const Space& space, const Path& path) {
    const Lasso lasso(space, path);
    const auto is_met = [&](const Fairness& pair) {
        return lasso.recurs(pair.response) || !lasso.recurs(pair.request);
    };
    const bool fair = path.loop ? std::ranges::all_of(claim.fairness, is_met) : claim.always_feasible;
    return fair && lasso.evaluate(claim.formula).front() == no;
}

}  // namespace lockstep::logic::temporal
