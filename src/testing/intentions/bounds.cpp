#include <tuple>

#include "base/budget.hpp"
#include "testing/intentions/passes.hpp"
#include "testing/intentions/vocabulary.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;
constexpr Value far = Range::far;

Range meet(Range a, Range b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }
Range minus(Range a) { return {-a.high, -a.low}; }

Range hull(Range a, Range b) {
    if (a.is_empty() || b.is_empty()) {
        return a.is_empty() ? b : a;
    }
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// An end that has gone out of reach the wrong way says no more than that it is large.
Range within_reach(Value low, Value high) { return {std::clamp(low, -far, far - 1), std::clamp(high, 1 - far, far)}; }

Range plus(Range a, Range b) {
    return within_reach(a.low == -far || b.low == -far ? -far : a.low + b.low,
                        a.high == far || b.high == far ? far : a.high + b.high);
}

Range times(Range a, Range b) {
    const auto product = [](Value x, Value y) {
        Value result = 0;
        return __builtin_mul_overflow(x, y, &result) ? ((x < 0) == (y < 0) ? far : -far) : result;
    };
    const auto [low, high] =
        std::minmax({product(a.low, b.low), product(a.low, b.high), product(a.high, b.low), product(a.high, b.high)});
    return within_reach(low, high);
}

/// A range that holds a number, if its product with a positive one lies in `range`.
Range shrunk(Range range, Value least_factor) {
    return {range.low == -far ? -far : std::min<Value>(range.low / least_factor, 0),
            range.high == far ? far : std::max<Value>(range.high / least_factor, 0)};
}

/// Interval propagation: ranges go up through a term, and what a condition demands comes down.
class Bounds {
  public:
    Bounds(const Axiom& axiom, Vocabulary& vocabulary) : axiom_(&axiom), vocabulary_(&vocabulary) {
        for (const Variable& variable : axiom.variables) {
            const bool is_number = variable.type.kind == Type::Kind::integer && variable.type.sort;
            const Range range = variable.type.kind == Type::Kind::formula ? Range{0, far} : Range{};
            known_.push_back({is_number ? vocabulary.range_of(*variable.type.sort) : range, {0, far}});
        }
    }

    void narrow_all() {
        std::vector<Known> before;
        for (std::size_t round = 0; known_ != before && round < known_.size() + 8; ++round) {
            before = known_;
            for_each_part(axiom_->formula, [&](const Term& part) { fit_arguments(part); });
            for (const Term& condition : axiom_->conditions) {
                assume(condition, true);
            }
            for (Known& one : known_) {
                one.depth.high = std::min(one.depth.high, one.range.high);
                one.range.low = one.depth.low > 0 ? std::max(one.range.low, one.depth.low) : one.range.low;
                one.range.high = one.is_sequence ? one.depth.high : one.range.high;
            }
        }
    }

    void store(Axiom& axiom) const {
        for (std::size_t i = 0; i < known_.size(); ++i) {
            Variable& variable = axiom.variables[i];
            std::tie(variable.range, variable.depth, variable.is_sequence, variable.is_positive) =
                std::tie(known_[i].range, known_[i].depth, known_[i].is_sequence, known_[i].is_positive);
        }
    }

  private:
    struct Known {
        Range range;
        Range depth;
        bool is_sequence = false;
        bool is_positive = false;

        bool operator==(const Known&) const = default;
    };

    void fit_arguments(const Term& call) {
        if (call.kind != Kind::input && call.kind != Kind::output) {
            return;
        }
        const auto side = call.kind == Kind::input ? Vocabulary::Side::input : Vocabulary::Side::output;
        for (std::size_t i = 0; i < call.operands.size(); ++i) {
            const SortId sort = vocabulary_->events(side)[call.index()].parameters[i];
            if (vocabulary_->type_of(sort).kind == Type::Kind::integer) {
                narrow(call.operands[i], vocabulary_->range_of(sort));
            }
        }
    }

    Range measure(const Term& formula, Kind kind) const {
        if (formula.is_lone()) {
            const Known& one = known_[formula.operands[0].index()];
            return kind == Kind::depth ? one.depth : one.range;
        }
        Range sum{0, 0};
        for (const Term& piece : formula.operands) {
            if (piece.kind == Kind::variable) {
                // What follows a formula that branches is repeated.
                const Known& one = known_[piece.index()];
                const bool repeats = !one.is_sequence && &piece != &formula.operands.back();
                sum = plus(sum, {one.range.low, repeats ? far : one.range.high});
            } else if (piece.kind == Kind::next) {
                sum = plus(sum, {1, 1});
            }
        }
        return {kind == Kind::depth ? 0 : sum.low, sum.high};
    }

    Range range(const Term& term) const {
        checkpoint();
        const auto operand = [&](std::size_t i) { return range(term.operands[i]); };
        switch (term.kind) {
            case Kind::constant:
                return within_reach(term.value, term.value);
            case Kind::operation: {
                const SortId sort = vocabulary_->signature().operations[term.index()].result;
                return vocabulary_->type_of(sort).kind == Type::Kind::integer ? vocabulary_->range_of(sort) : Range{};
            }
            case Kind::variable:
                return known_[term.index()].range;
            case Kind::events:
            case Kind::depth:
                return measure(term.operands[0], term.kind);
            case Kind::add:
                return plus(operand(0), operand(1));
            case Kind::subtract:
                return plus(operand(0), minus(operand(1)));
            case Kind::multiply:
                return times(operand(0), operand(1));
            case Kind::quotient:
                return hull(operand(0), {0, 0});
            case Kind::remainder:
                return {0, plus(operand(1), {-1, -1}).high};
            case Kind::conditional:
                return hull(operand(1), operand(2));
            default:
                return {};
        }
    }

    void narrow_measure(const Term& formula, Kind kind, Range allowed) {
        const Value literal = kind == Kind::events ? std::ranges::count(formula.operands, Kind::next, &Term::kind) : 0;
        const Range each = formula.is_lone() ? allowed : Range{0, plus(allowed, {-literal, -literal}).high};
        for (const Term& piece : formula.operands) {
            if (piece.kind == Kind::variable) {
                Range& known = kind == Kind::depth ? known_[piece.index()].depth : known_[piece.index()].range;
                known = meet(known, each);
            }
        }
    }

    void narrow(const Term& term, Range allowed) {
        if (term.kind == Kind::variable && axiom_->variables[term.index()].type.kind == Type::Kind::integer) {
            known_[term.index()].range = meet(known_[term.index()].range, allowed);
        } else if (term.kind == Kind::events || term.kind == Kind::depth) {
            narrow_measure(term.operands[0], term.kind, allowed);
        } else if (term.kind == Kind::subtract) {
            narrow(term.operands[0], plus(allowed, range(term.operands[1])));
            narrow(term.operands[1], plus(range(term.operands[0]), minus(allowed)));
        } else if (term.kind == Kind::add || term.kind == Kind::multiply) {
            for (const std::size_t side : {0, 1}) {
                const Range other = range(term.operands[1 - side]);
                if (term.kind == Kind::add) {
                    narrow(term.operands[side], plus(allowed, minus(other)));
                } else if (other.low > 0) {
                    narrow(term.operands[side], shrunk(allowed, other.low));
                }
            }
        }
    }

    void assume_order(const Term& smaller, const Term& larger, Value gap) {
        narrow(smaller, {-far, plus(range(larger), {-gap, -gap}).high});
        narrow(larger, {plus(range(smaller), {gap, gap}).low, far});
    }

    void assume_one_of(const Term& term, bool truth) {
        std::optional<std::vector<Known>> all;
        for (const Term& operand : term.operands) {
            Bounds one = *this;
            one.assume(operand, truth);
            for (std::size_t i = 0; all && i < known_.size(); ++i) {
                const Known& a = (*all)[i];
                Known& b = one.known_[i];
                b = {hull(a.range, b.range), hull(a.depth, b.depth), a.is_sequence && b.is_sequence,
                     a.is_positive && b.is_positive};
            }
            all = std::move(one.known_);
        }
        known_ = all.value_or(known_);
    }

    void assume(const Term& term, bool truth) {
        const std::vector<Term>& operands = term.operands;
        if (term.kind == Kind::negation) {
            assume(operands[0], !truth);
        } else if (term.kind == (truth ? Kind::conjunction : Kind::disjunction)) {
            std::ranges::for_each(operands, [&](const Term& operand) { assume(operand, truth); });
        } else if (term.kind == Kind::conjunction || term.kind == Kind::disjunction) {
            assume_one_of(term, truth);
        } else if (term.kind == Kind::less || term.kind == Kind::less_equal) {
            assume_order(operands[truth ? 0 : 1], operands[truth ? 1 : 0], (term.kind == Kind::less) == truth ? 1 : 0);
        } else if (truth && term.kind == Kind::equal) {
            narrow(operands[0], range(operands[1]));
            narrow(operands[1], range(operands[0]));
        } else if (truth && term.kind == Kind::same_formula) {
            narrow_measure(operands[0], Kind::events, measure(operands[1], Kind::events));
            narrow_measure(operands[1], Kind::events, measure(operands[0], Kind::events));
        } else if (truth && (term.kind == Kind::is_sequence || term.kind == Kind::is_positive)) {
            for (const Term& piece : operands[0].operands) {
                if (piece.kind == Kind::variable) {
                    Known& one = known_[piece.index()];
                    (term.kind == Kind::is_sequence ? one.is_sequence : one.is_positive) = true;
                }
            }
        }
    }

    const Axiom* axiom_;
    Vocabulary* vocabulary_;
    std::vector<Known> known_;
};

}  // namespace

void find_bounds(Axiom& axiom, Vocabulary& vocabulary) {
    Bounds bounds(axiom, vocabulary);
    bounds.narrow_all();
    bounds.store(axiom);
}

}  // namespace lockstep::testing::intentions
