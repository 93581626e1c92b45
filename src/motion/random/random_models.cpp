#include "motion/random/random_models.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "motion/random/phrase.hpp"

namespace lockstep::motion {
namespace {

constexpr const char* constructs =
    "deactivation,absolute limit,relative limit,several targets,several limits,function,constant,define,assume,always,"
    "reachable,active,still,limit in force,<,<=,>,>=,==,!=,&&,||,=>,!,+,-,unary -,min,max,abs,product,quotient,ramp";
constexpr std::array object_names{"A", "B", "C"};

Phrase length(std::string form, std::vector<Phrase> parts = {}, std::string construct = {}) {
    return {std::move(form), std::move(parts), std::move(construct), "10 mm"};
}

Phrase truth(std::string form, std::vector<Phrase> parts = {}, std::string construct = {}) {
    return {std::move(form), std::move(parts), std::move(construct), "true"};
}

Phrase optional(std::string form, std::vector<Phrase> parts = {}, std::string construct = {}) {
    return {std::move(form), std::move(parts), std::move(construct), {}, true};
}

/// Two draws are never arguments of one call, whose order would depend on the compiler.
class Drawer {
  public:
    Drawer(Random& random, const RandomOptions& options) : random_(random), options_(options) {}

    Phrase model() {
        for (std::size_t object = 0; object < options_.objects; ++object) {
            declare(fmt::format("object {}\n", object_names.at(object)));
        }
        declare("model Real predefined\n");
        declare("model Wish userdependent\n");
        choose_sensors();
        if (options_.constants) {
            declare("constant Margin = {}\n", {threshold()});
            declare("define Room = {}\n", {distance(1)});
            declare("define Near = {}\n", {condition(1)});
            has_names_ = true;
        }
        for (std::size_t i = options_.assumptions ? random_.below(3) : 0; i > 0; --i) {
            declare(fmt::format("assume S{}: {{}}\n", i), {assumption()}, "assume");
        }
        restrictions_ = random_.between(1, options_.restrictions);
        for (std::size_t number = 1; number <= restrictions_; ++number) {
            declare(fmt::format("restriction R{}\n", number), restriction());
        }
        for (std::size_t i = options_.properties ? random_.between(1, 2) : 0; i > 0; --i) {
            const char* const kind = random_.percent(50) ? "always" : "reachable";
            declare(fmt::format("property P{}: {} {{}}\n", i, kind), {condition(2, true)}, kind);
        }
        return whole_;
    }

  private:
    void declare(std::string form, std::vector<Phrase> parts = {}, std::string construct = {}) {
        whole_.parts.push_back(optional(std::move(form), std::move(parts), std::move(construct)));
    }

    void choose_sensors() {
        const std::array pairs{"A, B", "B, C", "C, A"};
        for (std::size_t pair = 0; pair < (options_.objects > 2 ? pairs.size() : 1); ++pair) {
            for (const char* geometry : {"Real", "Wish"}) {
                sensors_.push_back(length(fmt::format("Distance[{}]({})", geometry, pairs[pair])));
            }
        }
        if (options_.functions) {
            declare("function Gap(1): mm in [-10 mm, 30 mm]\n");
            const Phrase gap = length(random_.percent(70) ? "Gap[Real](A)" : "Gap[Wish](A)", {}, "function");
            sensors_.insert(sensors_.begin(), gap);
        }
        while (sensors_.size() > options_.sensors) {
            const bool is_last = random_.percent(60);  // so that a pair is often read in both geometries
            sensors_.erase(sensors_.begin() + (is_last ? sensors_.size() - 1 : random_.below(sensors_.size())));
        }
    }

    Phrase sensor() { return random_.pick(sensors_); }
    int on_grid(int low, int high) { return random_grid * random_.between(low / random_grid, high / random_grid); }

    Phrase millimetres(int count) {
        return length(random_.percent(20) ? fmt::format("{} cm", count / 10) : fmt::format("{} mm", count));
    }

    Phrase threshold() {
        return has_names_ && random_.percent(25)
                   ? length("Margin", {}, "constant")
                   : millimetres(on_grid(random_.percent(30) ? 0 : random_grid, random_reach));
    }

    Phrase operand(int depth) { return random_.percent(50) ? threshold() : distance(depth); }

    Phrase distance(int depth) {
        const std::size_t choice = depth > 0 ? random_.below(14) : SIZE_MAX;
        if (options_.extremes && choice < 2) {
            const std::string name = choice == 0 ? "min" : "max";
            return random_.percent(70) ? length(name + "({}, {})", {distance(depth - 1), operand(0)}, name)
                                       : length(name + "({}, {}, {})", {sensor(), operand(0), operand(0)}, name);
        }
        if (options_.extremes && choice == 2) {
            return length("abs({} - {})", {distance(depth - 1), threshold()}, "abs");
        }
        if (options_.sums && (choice == 3 || choice == 4)) {
            const std::string sign = choice == 3 ? "+" : "-";
            return length("({} " + sign + " {})", {distance(depth - 1), operand(depth - 1)}, sign);
        }
        if (options_.sums && choice == 5) {
            return length("(-{} + 30 mm)", {distance(depth - 1)}, "unary -");
        }
        if (options_.products && choice == 6) {
            return length("({} * {} / 10 mm)", {sensor(), sensor()}, "product");
        }
        if (options_.zero_divisors && (choice == 7 || choice == 8)) {
            return length("({} * 10 mm / ({} - {}))", {threshold(), sensor(), threshold()}, "quotient");
        }
        return has_names_ && choice == 9 ? length("Room", {}, "define") : sensor();
    }

    static Phrase comparison(std::string_view sign, Phrase left, Phrase right) {
        return truth(fmt::format("{{}} {} {{}}", sign), {std::move(left), std::move(right)}, std::string(sign));
    }

    Phrase comparison() {
        const char* const sign = random_.pick(std::array{"<", "<", "<", "<", "<=", "<=", ">", ">=", "==", "!="});
        Phrase left = distance(2);
        return comparison(sign, std::move(left), random_.percent(80) ? threshold() : sensor());
    }

    Phrase condition(int depth, bool is_property = false) {
        if (depth > 0 && random_.percent(is_property ? 70 : 35)) {
            const std::string sign = random_.pick(std::array{"&&", "&&", "&&", "||", "||", "=>", "!"});
            Phrase first = condition(depth - 1, is_property);
            return sign == "!" ? truth("!({})", {first}, sign)
                               : truth("({} " + sign + " {})", {first, condition(depth - 1, is_property)}, sign);
        }
        if (is_property && random_.percent(65)) {
            return observation();
        }
        return has_names_ && random_.percent(15) ? truth("Near", {}, "define") : comparison();
    }

    Phrase observation() {
        const bool is_rotation = random_.percent(75);
        const std::string named = target(is_rotation);
        const std::size_t choice = random_.below(4);
        if (choice < 2) {
            return truth(fmt::format("active(R{})", random_.between(1, restrictions_)), {}, "active");
        }
        if (choice == 2) {
            return truth("still(" + named + ")", {}, "still");
        }
        const char* const sign = random_.pick(std::array{"<", "<=", ">", ">="});
        return truth(random_.percent(50)
                         ? fmt::format("relative limit {} {} 0.5", named, sign)
                         : fmt::format("absolute limit {} {} 5 {}", named, sign, is_rotation ? "dgps" : "mmps"),
                     {}, "limit in force");
    }

    /// It has no parts, so that no simpler model has assumptions that contradict each other.
    Phrase assumption() {
        const std::string left = sensor().form;
        const std::size_t choice = random_.below(3);
        const Phrase right = choice == 0 ? sensor() : millimetres(choice == 1 ? on_grid(20, 30) : on_grid(10, 20));
        return {left + (choice == 2 ? " >= " : " <= ") + right.form};
    }

    /// Mostly the same, so that limits compete.
    std::string target(bool is_rotation) {
        return fmt::format("{}[{}]", object_names.at(random_.percent(75) ? 0 : 1),
                           is_rotation ? "Rotation" : "Translation");
    }

    /// `read` is what the activation reads, if it is that simple.
    Phrase limit(const Phrase& read) {
        const bool is_rotation = random_.percent(75);
        const bool is_absolute = random_.percent(50);
        const std::string unit = !is_absolute ? "" : is_rotation ? " dgps" : " mmps";
        const std::string kind = is_absolute ? "absolute limit" : "relative limit";
        Phrase targets{target(is_rotation)};
        if (options_.several_targets && random_.percent(40)) {
            const bool turns = is_absolute ? is_rotation : random_.percent(50);
            targets.parts = {optional(
                fmt::format(", {}[{}]", targets.form.starts_with('A') ? "B" : "A", turns ? "Rotation" : "Translation"),
                {}, "several targets")};
        }
        Phrase value{.simplest = "0" + unit};
        if (random_.percent(35)) {
            value.form = random_.pick(is_absolute ? std::array{"0", "2", "5", "5", "10", "-1"}
                                                  : std::array{"0", "0.25", "0.5", "0.5", "1", "2"}) +
                         unit;
        } else {
            const char* const top = is_absolute ? random_.pick(std::array{" * 5", " * 10"}) : "";
            value.form = fmt::format("({{}} - {{}}) / {} mm{}{}", on_grid(random_grid, 20), top, unit);
            value.parts = {random_.percent(60) ? read : distance(2), millimetres(on_grid(0, random_grid))};
            value.construct = "ramp";
        }
        return {"    " + kind + " {} at {}\n", {targets, value}, kind};
    }

    std::vector<Phrase> restriction() {
        const Phrase read = sensor();
        const bool is_usual = random_.percent(40);
        const int bound = on_grid(random_grid, 20);
        std::vector<Phrase> parts{
            {"  activation {}\n", {is_usual ? comparison("<", read, millimetres(bound)) : condition(2)}}};
        if (options_.hysteresis && random_.percent(65)) {
            parts.push_back(optional(
                "  deactivation {}\n",
                {is_usual && random_.percent(70) ? comparison(">", read, millimetres(on_grid(bound, random_reach)))
                                                 : condition(1)},
                "deactivation"));
        }
        parts.push_back({"  effect\n", {limit(read)}});
        if (options_.several_targets && random_.percent(30)) {
            parts.back().parts.front().is_optional = true;
            parts.push_back(optional("{}", {limit(read)}, "several limits"));
        }
        return parts;
    }

    Random& random_;
    const RandomOptions& options_;
    Phrase whole_;
    std::vector<Phrase> sensors_;
    std::size_t restrictions_ = 0;
    bool has_names_ = false;
};

}  // namespace

notations::RandomModel random_model(Random& random, const RandomOptions& options) {
    return as_model(Drawer(random, options).model());
}

notations::RandomNotation random_notation() {
    const auto draw = [](Random& random) {
        RandomOptions options = RandomOptions::everything();
        for (bool* option : {&options.functions, &options.constants, &options.extremes, &options.sums,
                             &options.zero_divisors, &options.products, &options.assumptions}) {
            *option = random.percent(50);
        }
        return random_model(random, options);
    };
    return {.extension = ".motion", .draw = draw, .productions = absl::StrSplit(constructs, ',')};
}

}  // namespace lockstep::motion
