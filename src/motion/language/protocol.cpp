#include "motion/language/protocol.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::motion {
namespace {

Unknown unknown(const char* sort, std::string_view name, const auto& numbering) {
    std::vector<std::string> names;
    names.reserve(numbering.size());
    for (const auto& [known, number] : numbering) {
        names.push_back(known);
    }
    const std::string guess = suggestion(name, names);
    return {fmt::format("there is no {} {}{}{}", sort, in_quotes(name), guess.empty() ? "" : "; ", guess)};
}

bool is_not_finite(std::string_view text) {
    const std::string word = absl::AsciiStrToLower(std::string(text.substr(text.find_first_of("+-") == 0 ? 1 : 0)));
    return word == "nan" || word == "inf" || word == "infinity";
}

}  // namespace

Labels::Labels(const Model& model, bool takes_units) : model_(model), takes_units_(takes_units) {
    const auto number = [](Numbering& numbering, const auto& declarations) {
        for (const Declared& declared : declarations) {
            numbering.emplace(declared.name, numbering.size());
        }
    };
    number(objects_, model.objects);
    number(geometries_, model.geometries);
    number(functions_, model.functions);
    for (const Sensor& sensor : model.sensors) {
        sensors_.emplace(sensor, sensors_.size());
    }
}

Input Labels::read(std::string_view label) const {
    const auto [name, arguments] = lts::split_application(label.substr(label.starts_with('?') ? 1 : 0));
    if (name == "move") {
        return move(arguments);
    }
    if (const auto function = functions_.find(name); function != functions_.end()) {
        return reading(function->second, arguments);
    }
    return Unknown{
        "the inputs are Distance(MODEL, OBJECT, OBJECT, VALUE), the same for declared functions, and "
        "move(OBJECT, MOVEMENT, X, Y, Z)"};
}

std::optional<Move> Labels::read_speed(std::string_view label) const {
    const auto [name, arguments] = lts::split_application(label.substr(label.starts_with('!') ? 1 : 0));
    const Input input = name == "speed" ? move(arguments) : Input();
    const Move* const speed = std::get_if<Move>(&input);
    return speed != nullptr && speed->flaw.empty() ? std::optional(*speed) : std::nullopt;
}

std::optional<Number> Labels::value(std::string_view text, Dimension dimension, std::string& flaw) const {
    const std::size_t digits = takes_units_ ? text.find_last_of("0123456789.") + 1 : text.size();
    const std::optional<Number> number = read_number(text.substr(0, digits));
    const std::string_view name = trimmed(text.substr(digits));
    const Unit* const unit = find_unit(name);
    if (number && (name.empty() || (unit != nullptr && unit->dimension == dimension))) {
        return name.empty() ? *number : *number * unit->size;
    }
    if (!is_not_finite(text)) {
        flaw = in_quotes(text) + " is not " + (number ? describe(dimension) : "a number");
    }
    return std::nullopt;
}

Input Labels::reading(std::size_t function, Arguments arguments) const {
    const Function& declared = model_.functions[function];
    if (arguments.size() < declared.arity + 2) {
        return Unknown{fmt::format("{} takes a model, {} and a value", in_quotes(declared.name),
                                   counted(declared.arity, "object"))};
    }
    const auto geometry = geometries_.find(arguments[0]);
    if (geometry == geometries_.end()) {
        return unknown("model", arguments[0], geometries_);
    }
    Sensor sensor{function, geometry->second};
    for (const std::string_view name : arguments.subspan(1, declared.arity)) {
        const auto object = objects_.find(name);
        if (object == objects_.end()) {
            return unknown("object", name, objects_);
        }
        sensor.objects.push_back(object->second);
    }
    if (declared.is_symmetric) {
        std::ranges::sort(sensor.objects);
    }
    Reading result;
    if (const auto used = sensors_.find(sensor); used != sensors_.end()) {
        result.sensor = used->second;
    }
    if (arguments.size() == declared.arity + 2) {
        result.value = value(arguments.back(), declared.dimension, result.flaw);
    } else {
        result.flaw = "a reading has one value, with a decimal point";
    }
    return result;
}

Input Labels::move(Arguments arguments) const {
    if (arguments.size() != 5) {
        return Unknown{"'move' takes an object, a movement and three numbers"};
    }
    const auto object = objects_.find(arguments[0]);
    if (object == objects_.end()) {
        return unknown("object", arguments[0], objects_);
    }
    const auto* const movement = std::ranges::find(movement_names, arguments[1]);
    if (movement == movement_names.end()) {
        return Unknown{"the movements are Rotation and Translation"};
    }
    Move result{{object->second, static_cast<Movement>(movement - movement_names.begin())}};
    for (std::size_t axis = 0; axis < result.request.size(); ++axis) {
        const auto part = value(arguments[2 + axis], dimension_of(Kind::absolute, result.target.movement), result.flaw);
        result.request[axis] = part ? nearest_double(*part) : std::nan("");
    }
    return result;
}

void Layer::reset() {
    readings_.assign(model_.sensors.size(), std::nullopt);
    active_.assign(model_.restrictions.size(), false);
    situation_.reset();
    is_settled_ = false;
}

void Layer::set(const Reading& reading) {
    if (reading.sensor) {
        readings_[*reading.sensor] = reading.value;
        is_settled_ = false;
    }
}

bool Layer::is_sound(std::size_t sensor) const {
    const std::optional<Number>& reading = readings_[sensor];
    return reading && is_in_range(model_.function_of(sensor), *reading);
}

Vector Layer::move(const Move& move) {
    // A second step on the same readings changes neither the activation nor a limit.
    if (!is_settled_) {
        Readings sound;
        for (std::size_t sensor = 0; sensor < readings_.size() && is_sound(sensor); ++sensor) {
            sound.push_back(readings_[sensor].value_or(0));
        }
        situation_.reset();
        if (sound.size() == readings_.size()) {
            situation_ = step(model_, active_, sound);
            active_ = situation_->active;
        }
        is_settled_ = true;
    }
    return situation_ ? output(*situation_, move.target, move.request) : Vector{};
}

}  // namespace lockstep::motion
