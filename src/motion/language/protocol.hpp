#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "motion/language/interpreter.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {

// The program's side of the adapter protocol, whose labels are in words.hpp.

struct Unknown {
    std::string why;
};

/// A value that cannot be read still has its effect, which is to stop the movement. `flaw` then says what is wrong with
/// it, unless it is a proper `nan` or `inf`.
struct Reading {
    std::optional<std::size_t> sensor;  // none if the model does not use it
    std::optional<Number> value;        // none if it is not a finite number
    std::string flaw;
};

struct Move {
    Target target;
    Vector request{};
    std::string flaw;
};

using Input = std::variant<Unknown, Reading, Move>;

/// Reads labels, with or without the `?` or `!` of their direction.
class Labels {
  public:
    /// With `takes_units`, a unit may follow a number.
    explicit Labels(const Model& model, bool takes_units = false);

    Input read(std::string_view label) const;

    /// Nothing unless it is a `speed` without a flaw.
    std::optional<Move> read_speed(std::string_view label) const;

  private:
    using Arguments = std::span<const std::string_view>;
    using Numbering = std::map<std::string, std::size_t, std::less<>>;

    Input reading(std::size_t function, Arguments arguments) const;
    Input move(Arguments arguments) const;
    std::optional<Number> value(std::string_view text, Dimension dimension, std::string& flaw) const;

    const Model& model_;
    bool takes_units_;
    Numbering objects_;
    Numbering geometries_;
    Numbering functions_;
    std::map<Sensor, std::size_t> sensors_;
};

/// A model as a running safety layer.
class Layer {
  public:
    explicit Layer(const Model& model) : model_(model) { reset(); }

    void reset();
    void set(const Reading& reading);
    Vector move(const Move& move);

    /// None for one that is missing or not a number.
    const std::vector<std::optional<Number>>& readings() const { return readings_; }

    /// Whether the sensor has a reading in its range.
    bool is_sound(std::size_t sensor) const;

    const Activation& active() const { return active_; }

    /// After the last move. None if that was no step.
    const std::optional<Situation>& situation() const { return situation_; }

  private:
    const Model& model_;
    std::vector<std::optional<Number>> readings_;
    Activation active_;
    std::optional<Situation> situation_;
    bool is_settled_ = false;  // no reading has been set since the last move
};

}  // namespace lockstep::motion
