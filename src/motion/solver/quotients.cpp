#include "motion/solver/quotients.hpp"

#include <algorithm>

namespace lockstep::motion {
namespace {

using Op = Formulas::Op;

/// A real as a fraction. A condition has only the first part.
struct Fraction {
    Formula over = 0;
    Formula under = 0;
};

class Multiplier {
  public:
    explicit Multiplier(Formulas& formulas) : f_(formulas), one_(formulas.number(1)) {}

    Fraction of(Formula formula) {
        if (f_[formula].is_linear) {
            return {formula, one_};
        }
        if (const auto known = known_.find(formula); known != known_.end()) {
            return known->second;
        }
        std::vector<Fraction> parts;
        for (const Formula operand : f_[formula].operands) {
            parts.push_back(of(operand));
        }
        return known_[formula] = combined(f_[formula].op, parts);
    }

  private:
    Fraction combined(Op op, const std::vector<Fraction>& parts) {
        const Fraction a = parts.front();
        const Fraction b = parts.back();
        switch (op) {
            case Op::add:
                return {f_.add(f_.multiply(a.over, b.under), f_.multiply(b.over, a.under)),
                        f_.multiply(a.under, b.under)};
            case Op::multiply:
                return {f_.multiply(a.over, b.over), f_.multiply(a.under, b.under)};
            case Op::divide:
                return {f_.multiply(a.over, b.under), f_.multiply(a.under, b.over)};
            case Op::choice:
                return {f_.choice(a.over, parts[1].over, b.over), f_.choice(a.over, parts[1].under, b.under)};
            case Op::negation:
                return {f_.negation(a.over)};
            case Op::all:
            case Op::any: {
                std::vector<Formula> conditions(parts.size());
                std::ranges::transform(parts, conditions.begin(), &Fraction::over);
                return {op == Op::all ? f_.all(conditions) : f_.any(conditions)};
            }
            default:
                break;
        }
        const Formula difference = f_.subtract(f_.multiply(a.over, b.under), f_.multiply(b.over, a.under));
        const Formula sign = op == Op::equal ? difference : f_.multiply(difference, f_.multiply(a.under, b.under));
        const Formula zero = f_.number(0);
        return {op == Op::less    ? f_.less(sign, zero)
                : op == Op::equal ? f_.equal(sign, zero)
                                  : f_.less_equal(sign, zero)};
    }

    Formulas& f_;
    Formula one_;
    absl::flat_hash_map<Formula, Fraction> known_;
};

}  // namespace

Formula without_quotients(Formulas& formulas, Formula condition) { return Multiplier(formulas).of(condition).over; }

}  // namespace lockstep::motion
