#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep::lts {

/// What test intentions need of a model: its signatures, its types, its initial state and its step. Unlike a `System`
/// it may have infinitely many labels. It belongs to one thread. Any function may throw `InputError` or `Stopped`.
class Subject {
  public:
    using SortId = std::size_t;

    /// Two values of a sort are equal if these numbers are. The same goes for states.
    using Value = std::int64_t;
    using State = std::uint64_t;

    struct Sort {
        /// Booleans are spelled `true` and `false`. Numbers have numerals, and are spelled as those.
        enum class Kind : std::uint8_t { boolean, number, other };

        std::string name;
        Kind kind = Kind::other;
        bool is_finite = true;
    };

    struct Event {
        std::string name;
        std::vector<SortId> parameters;
    };

    /// The name may be an operator, such as `+` or `<`, and may serve several operations. A constant has no parameters.
    struct Operation {
        std::string name;
        std::vector<SortId> parameters;
        SortId result = 0;
    };

    struct Signature {
        std::vector<Sort> sorts;
        std::vector<Operation> operations;
        std::vector<Event> inputs;
        std::vector<Event> outputs;
    };

    /// One of the inputs, or of the outputs, with its arguments.
    struct Call {
        std::size_t event = 0;
        std::vector<Value> arguments;

        auto operator<=>(const Call&) const = default;
    };

    /// The outputs that come before the model is at rest again, and the state in which it then is.
    struct Reaction {
        std::vector<Call> outputs;
        State target = 0;
    };

    virtual ~Subject() = default;

    virtual const Signature& signature() const = 0;

    /// A sort's value number `place`, from 0, in a fixed order with small values first. Nothing past the last.
    virtual std::optional<Value> value(SortId sort, std::size_t place) = 0;
    virtual std::optional<Value> numeral(SortId sort, std::int64_t number) = 0;
    virtual std::string spell(SortId sort, Value value) = 0;

    /// Nothing where the operation is not defined.
    virtual std::optional<Value> apply(std::size_t operation, std::span<const Value> arguments) = 0;

    /// The ways in which the model can start. There is at least one.
    virtual std::vector<Reaction> start() = 0;

    /// Each reaction once, in a fixed order. There is none if the model does not take the input then.
    virtual std::vector<Reaction> step(State state, const Call& input) = 0;

    /// For each reaction of `step`, a number that two steps share if they take the same way through the model's rules.
    virtual std::vector<std::uint64_t> ways(State state, const Call& input) = 0;
};

}  // namespace lockstep::lts
