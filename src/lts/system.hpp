#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "data/expr.hpp"
#include "data/type.hpp"
#include "lts/alphabet.hpp"
#include "lts/steps.hpp"

namespace lockstep::data {
class Scope;
}

namespace lockstep::lts {

/// The part of a model that a step comes from.
struct Rule {
    std::string name;
    Location location;
};

/// Something that steps can meet, with the warning that is due if one does, or else if none does.
struct Mark {
    Location location;
    std::string message;
    std::string hint;
    bool is_wanted = true;
};

/// The label of the step that follows an error.
constexpr std::string_view error_label = "runtime_error";

/// What a state machine has beyond other systems. The numbers are those of Boolean variables.
struct Traits {
    /// What properties may name, if that is more than the variables.
    std::shared_ptr<const data::Scope> names;

    /// True between macro-steps. Set only if a macro-step can have several steps, and so might never end.
    std::optional<std::size_t> stable;

    /// True once a step has had an error. Set only if one can.
    std::optional<std::size_t> error;

    /// True once a step has depended on something that the model leaves unknown. Set only if one can.
    std::optional<std::size_t> guessed;

    /// Whether every input is always possible. Then a deadlock is a state in which no input changes anything.
    bool ignores_inputs = false;

    /// With timers, time passes by the one input `elapse(tick)`.
    std::optional<std::uint64_t> tick;
};

/// What there is to know about a system without running it.
struct Signature {
    /// A state is `width()` words, of which only the first `bits` bits can be set.
    std::size_t bits = 0;
    Alphabet labels;
    std::vector<data::Variable> variables;
    std::vector<Rule> rules;

    /// Empty if a rule that gives no step is all there is to warn of.
    std::vector<Mark> marks;
    Traits traits;

    std::size_t width() const { return std::max<std::size_t>(1, (bits + 63) / 64); }
};

/// A batch is up to this many states, one after the other.
constexpr std::size_t max_batch = 256;

/// Appends the steps out of a batch. Each (source, label, target) comes once, and the steps of one state come in
/// an order that does not depend on the rest of the batch.
using Stepper = std::function<void(std::span<const Word> batch, Steps& steps)>;

/// Sets `holds[i]` to whether a condition holds in state i of a batch.
using Predicate = std::function<void(std::span<const Word> batch, std::span<std::uint8_t> holds)>;

/// A state as a user reads it.
struct Picture {
    std::vector<std::pair<std::string, std::string>> values;  // the same names in each state of a system
    std::optional<std::vector<std::string>> configuration;    // of a machine: its active basic states
};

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

    /// By default the variables.
    virtual Picture picture(StateView state) const;

    /// What goes wrong in a step with this label that leads to an error. Only a direct interpreter can tell.
    virtual std::optional<Diagnostic> fault(StateView /*source*/, LabelId /*label*/) const { return std::nullopt; }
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
