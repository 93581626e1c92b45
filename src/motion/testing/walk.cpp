#include "motion/testing/walk.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "motion/language/expressions.hpp"
#include "motion/testing/finder.hpp"

namespace lockstep::motion {
namespace {

class Walker {
  public:
    Walker(Script& script, const Model& model, const Readings& rest, std::uint64_t seed)
        : model_(model),
          dependencies_(model),
          rounding_(model),
          script_(script),
          random_(seed),
          rest_(rest),
          readings_(rest) {}

    void walk(std::uint64_t inputs) {
        const std::uint64_t start = script_.inputs();
        while (script_.inputs() - start < inputs) {
            if (script_.length() > 200 + 4 * rest_.size()) {
                script_.start_test();
            }
            Target target = Target::numbered(random_.below(model_.targets()));
            if (!model_.limits.empty() && random_.percent(90)) {
                const Limit& limit = random_.pick(model_.limits);
                approach(limit);
                target = random_.percent(85) ? random_.pick(limit.targets) : target;
            }
            script_.set(readings_);
            if (!rest_.empty() && random_.percent(3)) {
                script_.spoil(random_.below(rest_.size()), "nan");
            }
            script_.move(target, random_.percent(3) ? 0 : std::pow(10, static_cast<double>(random_.below(17)) / 4 - 1));
        }
    }

  private:
    /// Moves a sensor of the limit, and takes others back to rest so that they do not mask it for ever.
    void approach(const Limit& limit) {
        const Restriction& restriction = model_.restrictions[limit.restriction];
        std::vector<ExprId> edges{limit.value};
        for (const ExprId condition :
             {restriction.activation, restriction.deactivation.value_or(restriction.activation)}) {
            std::ranges::copy_if(parts_of(model_, condition), std::back_inserter(edges),
                                 [&](ExprId id) { return is_comparison(model_.exprs[id]); });
        }
        const ExprId edge = random_.pick(edges);
        const Numbers sensors = dependencies_.read_by(edge);
        if (sensors.empty()) {
            return;
        }
        Readings next = random_.percent(10) ? rest_ : readings_;
        const std::size_t sensor = random_.pick(sensors);
        constexpr std::array hundredths{0, 1, 100, 1000, 10'000};
        const int reach = random_.pick(hundredths);
        const Number offset = Number(static_cast<int>(random_.below(2 * reach + 1)) - reach) / 100;
        const Number value = rounded(root_of(edge, next, sensor), 2) + offset;
        const Number shift = value - next[sensor];

        // An assumption may tie the geometries to each other.
        const bool moves_pair = !model_.assumptions.empty() && random_.percent(50);
        for (const std::size_t other : moves_pair ? dependencies_.pair_of(sensor) : Numbers()) {
            next[other] += shift;
        }
        next[sensor] = value;
        rounding_.assume(next);
        if (is_possible(model_, next) && !rounding_.doubt()) {
            readings_ = std::move(next);
        }
    }

    /// A reading near which a comparison turns or a limit is zero, by the secant method, or else a random one.
    double root_of(ExprId edge, Readings readings, std::size_t sensor) {
        const Expr& expr = model_.exprs[edge];
        const auto gap_at = [&](double value) {
            readings[sensor] = value;
            rounding_.assume(readings);
            return is_comparison(expr)
                       ? rounding_.estimate(expr.operands[0]).value - rounding_.estimate(expr.operands[1]).value
                       : rounding_.estimate(edge).value;
        };
        const auto start = static_cast<double>(random_.below(200));
        const double gap = gap_at(start);
        const double root = start - gap / (gap_at(start + 1) - gap);
        return std::abs(root) < 1e9 ? root : start;
    }

    const Model& model_;
    Dependencies dependencies_;
    Rounding rounding_;
    Script& script_;
    Random random_;
    const Readings& rest_;
    Readings readings_;
};

}  // namespace

void walk(Script& script, const Model& model, const Readings& rest, std::uint64_t inputs, std::uint64_t seed) {
    Walker(script, model, rest, seed).walk(inputs);
}

Suite random_suite(const Model& model, std::uint64_t inputs, std::uint64_t seed, Budget& budget) try {
    const Dependencies dependencies(model);
    Solver solver(budget);
    Script script(model);
    walk(script, model, Finder(dependencies, solver).rest(), inputs, seed);
    return script.take();
} catch (const Undecided& undecided) {
    throw Stopped(std::string("because ") + undecided.what());
}

}  // namespace lockstep::motion
