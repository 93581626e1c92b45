#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "notations/mcrl2/program.hpp"
#include "notations/mcrl2/terms.hpp"

namespace lockstep::mcrl2 {

/// What an expression gives where mCRL2's rewriting is stuck, such as `head([])`. It remembers the node, and is an
/// error only once the behaviour depends on it. That of a `sum` stands for any value that no partner offers.
inline Value undefined(const Node& cause) { return std::numeric_limits<Value>::min() + cause.id; }
inline bool is_undefined(Value value) { return value < -infinity; }

/// The term without values: the empty list. Term n, for the number of a constructor without fields, is its value.
constexpr Value nil = 0;

/// The values that a variable may take: `points` if there are any, or else those of its sort from `low` to `high`.
struct Range {
    Value low = -infinity;
    Value high = infinity;
    std::vector<Value> points;

    bool empty() const { return low > high; }
};

/// Computes data. A `struct` is a term of its constructor and fields, and a list a term of its head and tail.
/// A mistake or a limit throws `InputError`. One thread at a time.
class Evaluator {
  public:
    static constexpr std::size_t max_depth = 8000;
    static constexpr std::uint64_t max_work = 50'000'000;
    static constexpr Value max_values = 1'000'000;

    explicit Evaluator(const Program& program);

    /// `slots` holds the variables in scope. Those beyond them may change.
    Value value(const Node& node, Value* slots) {
        if (node.op == Op::not_ && node.parts[0].op == Op::slot && slots[node.parts[0].value] >= 0) {
            return 1 - slots[node.parts[0].value];  // most guards are made of these
        }
        return node.op == Op::slot ? slots[node.value] : node.op == Op::constant ? node.value : compute(node, slots);
    }

    /// The value itself, unless it is undefined.
    Value need(Value value) const { return is_undefined(value) ? reject(value) : value; }
    const Node& cause(Value undefined) const { return *program.nodes[undefined - std::numeric_limits<Value>::min()]; }
    bool is_unoffered(Value value) const { return is_undefined(value) && cause(value).op == Op::sum; }
    [[noreturn]] Value reject(Value undefined) const;

    /// All values of a sort of at most `max_values`.
    const std::vector<Value>& values(const Sort& sort);

    /// Every way to take a value of each sort. The last varies fastest.
    std::vector<std::vector<Value>> combinations(std::span<const Sort* const> sorts);

    /// The values for the variable of a sum or a quantifier, less some that its guard rules out. Nothing if there are
    /// more than `max_values`.
    std::optional<std::vector<Value>> candidates(const Node& binder, Value* slots);

    /// 1, 0 or undefined.
    Value equal(Value a, Value b, const Sort& sort, const Node& place);

    /// As mCRL2 spells it. An error is located at `place`.
    std::string spell(Value value, const Sort& sort, const Node& place);

    /// Counts a unit of work towards `max_work`.
    void spend(const Node& place) {
        if (++work_ % 1024 == 0) {
            check_work(place);
        }
    }
    void start_work() { work_ %= 1024; }

    /// One level of recursion while it lives, with room for `Program::frame_size` values.
    class Frame {
      public:
        Frame(Evaluator& evaluator, const Node& place) : depth_(evaluator.depth_) {
            if (depth_ == evaluator.deepest_) {
                evaluator.add_frame(place);
            }
            slots = evaluator.frames_[depth_++].data();
        }
        Frame(const Frame&) = delete;
        Frame& operator=(const Frame&) = delete;
        ~Frame() { --depth_; }

        Value* slots;

      private:
        std::size_t& depth_;
    };

    /// A term of the node and its free variables, and the reverse.
    Value capture(const Node& node, const Value* slots);
    const Node& restore(Term closure, Value* slots) const;

    const Program& program;
    Terms terms;

  private:
    /// What a function's term starts with, unless it is the closure of a lambda or of a function's name.
    enum Form : Value { table = -1, updated = -2 };

    struct Domain {
        std::vector<Value> values;
        absl::flat_hash_map<Value, std::size_t> places;
    };

    // evaluator.cpp
    Value compute(const Node& node, Value* slots);
    Value connective(const Node& node, Value* slots);
    Value quantifier(const Node& node, Value* slots);
    Value call(const Node& place, Value number, Value* row);
    Value rewrite(const Node& place, const std::vector<const Equation*>& equations, const Value* arguments);
    Value match(const Node& pattern, Value subject, Value* slots);
    Value named(const Node& place, Value number);
    void add_frame(const Node& place);
    void check_work(const Node& place) const;

    // operations.cpp
    Value operate(const Node& node, Value a, Value b);
    Value operate_on_list(const Node& node, Value a, Value b);
    Value list(const Node& node, Value* slots);
    std::vector<Value> elements(Value list, const Node& place);
    Value prepend(Term elements, Value list);
    int order(Value a, Value b, const Sort& sort, const Node& place);

    // functions.cpp
    Value function_value(const Node& node, const Value* slots);
    Value apply(const Node& place, const Sort& sort, Value function, Value* row);
    Value update(const Node& node, Value* slots);
    Value equal_functions(Value a, Value b, const Sort& sort, const Node& place);

    // domains.cpp
    std::size_t place_of(Value value, const Sort& sort);
    Range range(const Node& node, bool wanted, const Node& binder, Value* slots);
    Range compared_range(const Node& node, bool wanted, const Node& binder, Value* slots);

    std::vector<std::vector<Value>> frames_;
    std::size_t deepest_ = 0;  // their number
    std::size_t depth_ = 0;
    std::uint64_t work_ = 0;
    std::vector<std::optional<Value>> named_;  // of each function, from its equations without arguments
    std::vector<Domain> domains_;
    absl::flat_hash_map<Value, Value> closures_;  // of functions
    absl::flat_hash_map<Value, Value> tables_;    // of closures
};

}  // namespace lockstep::mcrl2
