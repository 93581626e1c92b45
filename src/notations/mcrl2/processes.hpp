#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "notations/mcrl2/evaluator.hpp"
#include "notations/mcrl2/multi_actions.hpp"

namespace lockstep::mcrl2 {

struct Step {
    Value multi_action;
    Value target;
};

/// The operational rules of processes. A state is a term: `nil` once it has terminated, a closure of a process
/// expression, an operator's node with its operand, or two states in sequence or in parallel. One thread at a time.
class Processes {
  public:
    explicit Processes(const Program& program);

    Value initial();

    /// Perhaps with repeats. They last until the next call.
    std::span<const Step> steps(Value state);

    Evaluator evaluator;
    MultiActions multi_actions{evaluator};

  private:
    using Filter = MultiActions::Filter;

    /// What a term of two states starts with.
    enum Pair : Value { in_sequence = -1, in_parallel = -2 };

    Value close(const Node& node, Value* slots);
    const Node& enter(const Node& instance, Value* slots, Value* parameters);
    Value then(Value first, Value second);
    Value plan(Value head, Value first, Value second = nil);
    Value build(Value target);

    // These append to `steps_`.
    void expand(const Node& node, Value* slots, Filter filter);
    void expand_action(const Node& node, Value* slots);
    void expand_sum(const Node& node, Value* slots, Filter filter);
    void expand_state(Value state, Filter filter, const Node& place);
    void expand_component(Value state, Filter filter, const Node& place);
    void combine(std::size_t first, std::size_t second, Filter filter, const Node& place);
    void add(Step step, const Node& place);

    Terms& terms_ = evaluator.terms;
    bool is_parallel_;
    Value tau_;
    std::vector<Value> bare_actions_;  // the multi-action of each action that has no arguments
    std::vector<Step> steps_;

    /// Most steps of a component are blocked further out. So a target is at first only planned, as ~n for entry n.
    std::vector<std::array<Value, 3>> plans_;
    absl::flat_hash_map<std::pair<Value, Filter>, std::vector<Step>> components_;

    std::set<Value> offered_;       // the actions in this state, once any sum has needed them
    std::uint64_t receptions_ = 0;  // how often a sum has
};

}  // namespace lockstep::mcrl2
