#include "motion_check/samples.hpp"

#include <random>
#include <utility>

namespace lockstep::motion::twin {
namespace {

std::vector<Number> multiples(const Number& step, int last) {
    std::vector<Number> values;
    for (Number value = 0; value <= last; value += step) {
        values.push_back(value);
    }
    return values;
}

enum class Family : std::uint8_t { continuous, linear, nonlinear };

/// In a `$` of a form stands a sensor, in `#` a whole number, in `~` a comparison, in `@` the sensor of the ramps, in
/// `N` a number and in `C` a condition.
class Writer {
  public:
    Writer(std::uint32_t seed, Family family) : random_(seed), family_(family) {}

    std::string model() {
        std::string text = "object A\nobject B\nobject D\nmodel Now predefined\nmodel Next userdependent\n";
        text += "function Lift(1): mm in [0 mm, 2 mm]\n" + sensors();
        const std::size_t count = 1 + below(4);
        for (std::size_t number = 0; number < count; ++number) {
            text += restriction(number);
        }
        for (const std::string name : {"p", "q"}) {
            text += "property " + name + pick({": always ", ": always !", ": reachable "}) + "(" + fact(count);
            text += pick({" && ", " && ", " => "});
            text += fact(count) + ")\n";
        }
        return text;
    }

  private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    std::string pick(const std::vector<std::string>& options) { return options[below(options.size())]; }

    std::string sensors() {
        std::vector<std::string> all{"Distance[Now](A, B)", "Distance[Next](B, A)"};
        if (family_ != Family::continuous) {
            all.push_back(pick({"Distance[Now](B, D)", "Lift[Now](A)"}));
            if (below(2) == 0) {
                all.push_back(pick({"Distance[Next](B, D)", "Lift[Next](D)"}));
            }
        } else if (below(4) == 0) {
            all[1] = pick({"Distance[Next](B, D)", "Distance[Now](B, D)"});
        }
        std::string text;
        for (const std::string& sensor : all) {
            const std::string name = "x" + std::to_string(names_.size());
            names_.push_back(name);
            text.append("define ").append(name).append(" = ").append(sensor).append(" / 1 mm\n");
            ramp_ = name;
            if (family_ != Family::continuous) {
                text += expand("assume whole_@: @ == 0 || @ == 1 || @ == 2 || @ == 3\n");
            }
        }
        ramp_ = pick(names_);
        if (below(3) == 0) {
            text +=
                expand(pick({"assume near: x1 <= x0\n", "assume apart: $ >= 1\n", "assume either: x0 <= 1 || C\n"}));
        }
        return text;
    }

    std::string restriction(std::size_t number) {
        std::string text = "restriction r" + std::to_string(number) + "\n";
        text += expand(pick({"activation C\n", "activation @ < #\n", "activation @ < 1 deactivation @ > #\n",
                             "activation C deactivation C\n", "activation C deactivation C\n",
                             "activation $ < # deactivation C\n"}));
        text += "effect\n";
        for (std::size_t left = 1 + below(3) / 2; left > 0; --left) {
            text += expand(pick({"absolute limit A[Rotation] at (N) * 1 dgps\n", "relative limit A[Rotation] at N\n",
                                 "absolute limit A[Rotation], B[Rotation] at (N) * 1 dgps\n",
                                 "relative limit B[Rotation], A[Rotation] at N\n"}));
        }
        return text;
    }

    std::string fact(std::size_t restrictions) {
        const std::string active = "active(r" + std::to_string(below(restrictions)) + ")";
        return expand(pick({active, active, "!" + active, "C", "still(A[Rotation])", "!still(B[Rotation])",
                            "absolute limit A[Rotation] <= 1 dgps", "relative limit A[Rotation] > 0"}));
    }

    std::string condition() {
        if (depth_ < 3 && below(3) == 0) {
            return pick({"(C && C)", "(C && C)", "(C || C)", "!(C)"});
        }
        if (family_ == Family::continuous) {
            return below(25) == 0 ? "1 / (1 - 1) > 0" : pick({"$ ~ #", "$ ~ #", "$ ~ #", "x0 ~ x1"});
        }
        return pick({"$ ~ #", "$ ~ #", "$ ~ $", "N ~ N"});
    }

    std::string number() {
        if (family_ == Family::continuous) {
            return below(15) == 0
                       ? pick({"1 / 0", "(@ - 1) / (@ - 1)"})
                       : pick({"0", "1", "1", "2", "-1", "@", "@ - 1", "@ - 1", "min(1, @)", "max(0, @ - 1)"});
        }
        if (depth_ > 2 || below(2) == 0) {
            return pick({"$", "$", "($ - 1)", "#", "0.5", "($ / 3)"});
        }
        if (family_ == Family::nonlinear && below(3) != 0) {
            return pick({"(N * $)", "(N / $)", "(N / ($ - N))"});
        }
        return pick({"(N + N)", "(N - N)", "min(N, N)", "max(N, N, 0)", "abs(N)", "(-N)"});
    }

    std::string expand(const std::string& form) {
        ++depth_;
        std::string text;
        for (const char letter : form) {
            text += letter == '$'   ? pick(names_)
                    : letter == '#' ? pick({"0", "1", "1", "2", "2", "3"})
                    : letter == '~' ? pick({"<", "<", "<=", ">", ">=", "==", "!="})
                    : letter == '@' ? ramp_
                    : letter == 'N' ? expand(number())
                    : letter == 'C' ? expand(condition())
                                    : std::string(1, letter);
        }
        --depth_;
        return text;
    }

    std::mt19937 random_;
    Family family_;
    std::vector<std::string> names_;
    std::string ramp_;
    int depth_ = 0;
};

}  // namespace

Sample on_quarters(std::string text) { return {std::move(text), multiples({1, 4}, 8), multiples({1, 2}, 4)}; }

Sample continuous_sample(std::uint32_t seed) { return on_quarters(Writer(seed, Family::continuous).model()); }

Sample discrete_sample(std::uint32_t seed, bool is_nonlinear) {
    return {Writer(seed, is_nonlinear ? Family::nonlinear : Family::linear).model(), multiples(1, 3), multiples(1, 3)};
}

}  // namespace lockstep::motion::twin
