#include "motion/language/expressions.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>

namespace lockstep::motion {

std::vector<ExprId> parts_of(const Model& model, ExprId whole) {
    std::set<ExprId> parts{whole};
    for (std::vector work{whole}; !work.empty();) {
        const Expr& expr = model.exprs[work.back()];
        work.pop_back();
        std::ranges::copy_if(expr.operands, std::back_inserter(work),
                             [&](ExprId id) { return parts.insert(id).second; });
    }
    return {parts.begin(), parts.end()};
}

Number power_of_ten(int exponent) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent));
    return exponent < 0 ? Number(1, power) : Number(power);
}

}  // namespace lockstep::motion
