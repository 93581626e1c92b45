#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"
#include "data/type.hpp"
#include "lts/alphabet.hpp"
#include "lts/steps.hpp"

namespace lockstep::lts {

/// The part of a model that a step comes from.
struct Rule {
    std::string name;
    Location location;
};

/// What there is to know about a system without running it.
struct Signature {
    /// A state is `width()` words, of which only the first `bits` bits can be set.
    std::size_t bits = 0;
    Alphabet labels;
    std::vector<data::Variable> variables;
    std::vector<Rule> rules;

    std::size_t width() const { return std::max<std::size_t>(1, (bits + 63) / 64); }
};

/// A batch is up to this many states, one after the other.
constexpr std::size_t max_batch = 256;

/// Appends the steps out of a batch. Each (source, label, target) comes once, and the steps of one state come in
/// an order that does not depend on the rest of the batch.
using Stepper = std::function<void(std::span<const Word> batch, Steps& steps)>;

/// Sets `holds[i]` to whether a condition holds in state i of a batch.
using Predicate = std::function<void(std::span<const Word> batch, std::span<std::uint8_t> holds)>;

/// Behaviour on demand. Two states are the same if their words are. A system whose states vary in length keeps
/// them in a table of its own, and hands out their numbers as states.
///
/// Threads may share a system. A stepper or a predicate has scratch space and belongs to one thread.
class System {
  public:
    virtual ~System() = default;

    virtual const Signature& signature() const = 0;
    virtual State initial() const = 0;
    virtual Stepper stepper() const = 0;

    /// The values of the signature's variables.
    virtual std::vector<data::Value> values(StateView state) const = 0;

    /// `condition` is a Boolean expression over those variables. By default it is evaluated on `values`.
    virtual Predicate predicate(const data::Expr& condition) const;
};

/// One step out of a state.
struct Move {
    LabelId label = 0;
    RuleId rule = no_rule;
    State target;
};

/// The steps out of one state at a time, for code that has no use for batches.
class Walker {
  public:
    explicit Walker(const System& system) : stepper_(system.stepper()), steps_(system.signature().width()) {}

    std::vector<Move> moves(StateView state);

  private:
    Stepper stepper_;
    Steps steps_;
};

}  // namespace lockstep::lts
