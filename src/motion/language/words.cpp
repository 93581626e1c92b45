#include "motion/language/words.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "motion/language/expressions.hpp"

namespace lockstep::motion {
namespace {

constexpr Dimension length{.length = 1};
constexpr Dimension angle{.angle = 1};
constexpr Dimension duration{.time = 1};
constexpr Dimension linear_speed{.length = 1, .time = -1};
constexpr Dimension angular_speed{.angle = 1, .time = -1};

constexpr int max_written_digits = 2000;

std::optional<Number> read_decimal(std::string_view text) {
    int exponent = 0;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        if (!absl::SimpleAtoi(std::string(text.substr(mark + 1)), &exponent) || exponent < -max_written_digits ||
            exponent > max_written_digits) {
            return std::nullopt;
        }
        text = text.substr(0, mark);
    }
    const int sign = text.starts_with('-') ? -1 : 1;
    std::string digits(text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0));
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        exponent -= static_cast<int>(digits.size() - point);
    }
    if (digits.empty() || digits.size() > max_written_digits || !std::ranges::all_of(digits, absl::ascii_isdigit)) {
        return std::nullopt;
    }
    const Number whole(sign * mpz_class(digits, 10));
    return Number(whole * power_of_ten(exponent));
}

/// `mm^2 s^-1`
std::string base_units(Dimension dimension) {
    std::vector<std::string> factors;
    for (const auto& [name, power] :
         {std::pair{"mm", dimension.length}, {"dg", dimension.angle}, {"s", dimension.time}}) {
        if (power != 0) {
            factors.push_back(power == 1 ? name : fmt::format("{}^{}", name, power));
        }
    }
    return fmt::format("{}", fmt::join(factors, " "));
}

std::string objects_of(const Model& model, std::size_t sensor) {
    std::string text;
    for (const std::size_t object : model.sensors[sensor].objects) {
        text += (text.empty() ? "" : ", ") + model.objects[object].name;
    }
    return text;
}

std::string vector_label(const char* name, const Model& model, Target target, const Vector& vector) {
    return fmt::format("{}({}, {}, {})", name, model.objects[target.object].name,
                       movement_names[static_cast<std::size_t>(target.movement)], fmt::join(vector, ", "));
}

}  // namespace

std::span<const Unit> units() {
    static const std::vector<Unit> all{
        {"um", length, Number(1, 1000)},
        {"mm", length, 1},
        {"cm", length, 10},
        {"m", length, 1000},
        {"dg", angle, 1},
        {"ms", duration, Number(1, 1000)},
        {"s", duration, 1},
        {"mmps", linear_speed, 1},
        {"cmps", linear_speed, 10},
        {"mps", linear_speed, 1000},
        {"dgps", angular_speed, 1},
    };
    return all;
}

const Unit* find_unit(std::string_view name) {
    const std::span<const Unit> all = units();
    const auto found = std::ranges::find(all, name, &Unit::name);
    return found == all.end() ? nullptr : &*found;
}

std::string describe(Dimension dimension) {
    for (const auto& [known, words] : {std::pair{Dimension{}, "a plain number"},
                                       {length, "a length"},
                                       {angle, "an angle"},
                                       {duration, "a time"},
                                       {linear_speed, "a linear speed"},
                                       {angular_speed, "an angular speed"}}) {
        if (dimension == known) {
            return words;
        }
    }
    return "a value in " + base_units(dimension);
}

std::optional<Number> read_number(std::string_view text) {
    const std::size_t bar = text.find('/');
    if (bar == std::string_view::npos) {
        return read_decimal(text);
    }
    const std::optional<Number> above = read_decimal(text.substr(0, bar));
    const std::optional<Number> below = read_decimal(text.substr(bar + 1));
    return above && below && *below != 0 ? std::optional<Number>(*above / *below) : std::nullopt;
}

std::string spell(const Number& number) {
    mpz_class rest = number.get_den();
    const auto remove = [&](const mpz_class& factor) {
        return mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), factor.get_mpz_t());
    };
    const std::size_t places = std::max(remove(2), remove(5));
    if (rest != 1 || places == 0) {
        return number.get_str();
    }
    const Number scaled = abs(number) * power_of_ten(static_cast<int>(places));
    std::string digits = fmt::format("{:0>{}}", scaled.get_str(), places + 1);
    return (number < 0 ? "-" : "") + digits.insert(digits.size() - places, ".");
}

std::string spell(const Model& model, const Number& number, Dimension dimension) {
    for (const std::string& name : model.units) {
        if (const Unit* const unit = find_unit(name); unit != nullptr && unit->dimension == dimension) {
            return spell(Number(number / unit->size)) + " " + name;
        }
    }
    const std::string unit = dimension == linear_speed    ? "mmps"
                             : dimension == angular_speed ? "dgps"
                                                          : base_units(dimension);
    return spell(number) + (unit.empty() ? "" : " ") + unit;
}

std::string spell(const Model& model, Target target) {
    return fmt::format("{}[{}]", model.objects[target.object].name,
                       movement_names[static_cast<std::size_t>(target.movement)]);
}

std::string spell_sensor(const Model& model, std::size_t sensor) {
    return fmt::format("{}[{}]({})", model.function_of(sensor).name,
                       model.geometries[model.sensors[sensor].geometry].name, objects_of(model, sensor));
}

Dimension dimension_of(Kind kind, Movement movement) {
    return kind == Kind::relative ? Dimension{} : movement == Movement::rotation ? angular_speed : linear_speed;
}

std::string reading_label(const Model& model, std::size_t sensor, const std::string& value) {
    return fmt::format("{}({}, {}, {})", model.function_of(sensor).name,
                       model.geometries[model.sensors[sensor].geometry].name, objects_of(model, sensor), value);
}

std::string move_label(const Model& model, Target target, const Vector& request) {
    return vector_label("move", model, target, request);
}

std::string speed_label(const Model& model, Target target, const Vector& speed) {
    return vector_label("speed", model, target, speed);
}

std::vector<std::string> labels_of(const Model& model, std::span<const Readings> steps, Target target,
                                   const Vector& request) {
    std::vector<std::string> labels;
    const Readings* before = nullptr;
    for (const Readings& readings : steps) {
        for (std::size_t sensor = 0; sensor < readings.size(); ++sensor) {
            if (before == nullptr || (*before)[sensor] != readings[sensor]) {
                labels.push_back(reading_label(model, sensor, spell(readings[sensor])));
            }
        }
        labels.push_back(move_label(model, target, request));
        before = &readings;
    }
    return labels;
}

}  // namespace lockstep::motion
