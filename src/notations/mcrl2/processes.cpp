#include "notations/mcrl2/processes.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "notations/mcrl2/receptions.hpp"

namespace lockstep::mcrl2 {
namespace {

using Frame = Evaluator::Frame;

constexpr std::size_t max_steps = 10'000'000;

}  // namespace

Processes::Processes(const Program& program)
    : evaluator(program),
      is_parallel_(program.has(Op::parallel) || program.has(Op::synchronous)),
      tau_(multi_actions.of(std::vector<Value>())) {
    for (Value action = 0; action < std::ssize(program.actions); ++action) {
        bare_actions_.push_back(multi_actions.of(terms_.add({action})));
    }
}

Value Processes::initial() {
    const Node& init = evaluator.program.syntax.init;
    const Frame frame(evaluator, init);
    return close(init, frame.slots);
}

/// Computes the arguments, and returns the body. An undefined one is an error at once, unless it may belong to a step
/// that finds no partner.
const Node& Processes::enter(const Node& instance, Value* slots, Value* parameters) {
    evaluator.spend(instance);
    for (const Node& argument : instance.parts) {
        const Value value = evaluator.value(argument, slots);
        *parameters++ = is_parallel_ ? value : evaluator.need(value);
    }
    return evaluator.program.syntax.processes[instance.value].body;
}

/// The state in which the process is about to start.
Value Processes::close(const Node& node, Value* slots) {
    const Frame frame(evaluator, node);
    if (node.op == Op::instance) {
        return close(enter(node, slots, frame.slots), frame.slots);
    }
    if (node.op == Op::parallel) {
        return terms_.add({in_parallel, close(node.parts[0], slots), close(node.parts[1], slots)});
    }
    return node.op >= Op::allow ? terms_.add({node.id, close(node.parts.back(), slots)})
                                : evaluator.capture(node, slots);
}

Value Processes::then(Value first, Value second) {
    if (first == nil) {
        return second;
    }
    const Frame level(evaluator, evaluator.program.syntax.init);
    const Term term = terms_[first];
    return term[0] == in_sequence ? terms_.add({in_sequence, term[1], then(term[2], second)})
                                  : terms_.add({in_sequence, first, second});
}

/// Two targets in parallel, or an operator around one. What has terminated drops out.
Value Processes::plan(Value head, Value first, Value second) {
    if (first == nil || (head == in_parallel && second == nil)) {
        return first == nil ? second : first;
    }
    plans_.push_back({head, first, second});
    return ~static_cast<Value>(plans_.size() - 1);
}

Value Processes::build(Value target) {
    if (target >= 0) {
        return target;
    }
    const auto [head, first, second] = plans_[~target];
    return head == in_parallel ? terms_.add({head, build(first), build(second)}) : terms_.add({head, build(first)});
}

void Processes::add(Step step, const Node& place) {
    if (steps_.size() == max_steps) {
        throw InputError(place.location, "one state has more than 10,000,000 steps here",
                         "make the sums smaller, or put 'allow' around the parallel processes");
    }
    steps_.push_back(step);
}

/// Adds each step from `first` up to `second` together with each step from there on.
void Processes::combine(std::size_t first, std::size_t second, Filter filter, const Node& place) {
    const std::size_t end = steps_.size();
    for (std::size_t i = first; i < second; ++i) {
        for (std::size_t j = second; j < end; ++j) {
            evaluator.spend(place);
            if (const auto both = multi_actions.join(steps_[i].multi_action, steps_[j].multi_action, filter)) {
                add({*both, plan(in_parallel, steps_[i].target, steps_[j].target)}, place);
            }
        }
    }
}

void Processes::expand_action(const Node& node, Value* slots) {
    if (node.parts.empty()) {
        return add({bare_actions_[node.value], nil}, node);
    }
    const Frame row(evaluator, node);
    row.slots[0] = node.value;
    std::ranges::transform(node.parts, row.slots + 1, [&](const Node& argument) {
        const Value value = evaluator.value(argument, slots);
        return evaluator.is_unoffered(value) ? value : evaluator.need(value);
    });
    const Value action = terms_.add(Term(row.slots, node.parts.size() + 1));
    if (receptions_ > 0) {
        offered_.insert(action);
    }
    add({multi_actions.of(action), nil}, node);
}

void Processes::expand_sum(const Node& node, Value* slots, Filter filter) {
    auto values = evaluator.candidates(node, slots);
    if (!values) {
        values = is_parallel_ ? receivable(node, offered_, evaluator) : std::nullopt;
        if (!values) {
            evaluator.reject(undefined(node));
        }
        ++receptions_;
        values->push_back(undefined(node));  // an error if its step is not blocked
    }
    for (const Value value : *values) {
        evaluator.spend(node);
        slots[node.value] = value;
        expand(node.parts[0], slots, filter);
    }
}

void Processes::expand(const Node& node, Value* slots, Filter filter) {
    const Frame frame(evaluator, node);
    const std::vector<Node>& parts = node.parts;
    const std::size_t first = steps_.size();
    switch (node.op) {
        case Op::delta:
            return;
        case Op::tau:
            return add({tau_, nil}, node);
        case Op::action:
            return expand_action(node, slots);
        case Op::instance:
            return expand(enter(node, slots, frame.slots), frame.slots, filter);
        case Op::sum:
            return expand_sum(node, slots, filter);
        case Op::choice:
            for (const Node& part : parts) {
                expand(part, slots, filter);
            }
            return;
        case Op::condition: {
            const Value truth = evaluator.value(parts[0], slots);
            const bool is_open = evaluator.is_unoffered(truth);
            if (is_open || evaluator.need(truth) == 1) {
                expand(parts[1], slots, filter);
            }
            if (truth != 1 && parts.size() > 2) {
                expand(parts[2], slots, filter);
            }
            return;
        }
        case Op::sequence: {
            expand(parts[0], slots, filter);
            const Value rest = first == steps_.size() ? nil : close(parts[1], slots);
            for (Step& step : std::span(steps_).subspan(first)) {
                step.target = then(build(step.target), rest);
            }
            return;
        }
        case Op::synchronous: {
            expand(parts[0], slots, filter);
            const std::size_t second = steps_.size();
            expand(parts[1], slots, filter);
            const std::size_t end = steps_.size();
            combine(first, second, filter, node);
            steps_.erase(steps_.begin() + first, steps_.begin() + end);
            return;
        }
        default:
            return expand_state(close(node, slots), filter, node);
    }
}

/// A sequential component is in the same state in many states of the whole, so its steps are kept.
void Processes::expand_component(Value state, Filter filter, const Node& place) {
    const Value head = terms_[state][0];
    if (head == in_parallel || (head >= 0 && evaluator.program.nodes[head]->op >= Op::allow)) {
        return expand_state(state, filter, place);
    }
    if (const auto known = components_.find(std::pair(state, filter)); known != components_.end()) {
        for (const Step step : known->second) {
            add(step, place);
            if (receptions_ > 0) {
                const Term actions = multi_actions.actions(step.multi_action);
                offered_.insert(actions.begin(), actions.end());
            }
        }
        return;
    }
    const std::size_t first = steps_.size();
    const std::uint64_t before = receptions_;
    expand_state(state, filter, place);
    if (receptions_ == before) {
        for (Step& step : std::span(steps_).subspan(first)) {
            step.target = build(step.target);
        }
        components_[std::pair(state, filter)].assign(steps_.begin() + first, steps_.end());
    }
}

void Processes::expand_state(Value state, Filter filter, const Node& place) {
    const Frame frame(evaluator, place);
    const Term term = terms_[state];
    const std::size_t first = steps_.size();
    evaluator.spend(place);
    if (term[0] == in_sequence) {
        expand_state(term[1], filter, place);
        for (Step& step : std::span(steps_).subspan(first)) {
            step.target = then(build(step.target), term[2]);
        }
    } else if (term[0] == in_parallel) {
        expand_component(term[1], filter, place);
        const std::size_t second = steps_.size();
        expand_component(term[2], filter, place);
        const std::size_t end = steps_.size();
        combine(first, second, filter, place);
        for (std::size_t i = first; i < end; ++i) {
            Value& target = steps_[i].target;
            target = i < second ? plan(in_parallel, target, term[2]) : plan(in_parallel, term[1], target);
        }
    } else if (const Node& node = *evaluator.program.nodes[term[0]]; node.op >= Op::allow) {
        expand_state(term[1], multi_actions.inside(node, filter), node);
        std::size_t kept = first;
        for (const Step step : std::span(steps_).subspan(first)) {
            if (const auto changed = multi_actions.apply(node, step.multi_action)) {
                steps_[kept++] = {*changed, plan(node.id, step.target)};
            }
        }
        steps_.resize(kept);
    } else {
        expand(evaluator.restore(term, frame.slots), frame.slots, filter);
    }
}

std::span<const Step> Processes::steps(Value state) {
    evaluator.start_work();
    offered_.clear();
    // What a sum receives may be offered by a later component, so go round until the offers are complete.
    for (bool again = true; again;) {
        const std::uint64_t receptions = receptions_;
        const std::size_t offers = offered_.size();
        steps_.clear();
        plans_.clear();
        expand_state(state, MultiActions::everything, evaluator.program.syntax.init);
        again = receptions_ > receptions && (receptions == 0 || offered_.size() > offers);
    }
    for (Step& step : steps_) {
        step.target = build(step.target);
    }
    return steps_;
}

}  // namespace lockstep::mcrl2
