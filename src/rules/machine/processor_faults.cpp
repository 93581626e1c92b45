#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "rules/machine.hpp"
#include "rules/machine/processor.hpp"

namespace lockstep::rules::machine {

void Processor::pause(const Instruction* at) {
    next_pause_ = work_ + 1024;
    poll_current_budget();
    if (work_ - work_before_ > max_calls && frames_.size() > 1) {
        look_for_cycle();
        fail(at, fmt::format("{} does not end within {}", owner_of(at), counted(max_calls, "step")),
             "it was working on " + describe(frames_.back()));
    }
}

void Processor::deepen(const Instruction* at) {
    look_for_cycle();
    if (frames_.size() > max_call_depth + 1) {
        const std::string goal = describe(frames_.back());
        frames_.pop_back();
        fail(at, fmt::format("{} does not end within a depth of {}", owner_of(at), counted(max_call_depth, "call")),
             "the next was " + goal);
    }
    next_depth_ = std::min(2 * next_depth_, max_call_depth + 2);
}

void Processor::look_for_cycle() {
    absl::flat_hash_map<std::pair<const Routine*, absl::Span<const Term>>, std::size_t> seen;
    for (std::size_t depth = 1; depth < frames_.size(); ++depth) {
        const std::span<const Term> inputs = inputs_of(frames_[depth]);
        const auto [first, is_new] = seen.try_emplace({frames_[depth].routine, {inputs.data(), inputs.size()}}, depth);
        if (is_new) {
            continue;
        }
        frames_.resize(depth + 1);
        for (; depth > first->second; --depth) {
            const Instruction* const call = start_ + frames_[depth].call;
            if (program_.definitions[call->b].is_function) {
                frames_.resize(depth);
                fail_as_circular(call, call->b);
            }
            frames_[depth].routine->is_tabled = true;
        }
        throw Restart();
    }
}

std::span<const Term> Processor::inputs_of(const Frame& frame) const {
    return {&registers_[frame.base], frame.routine->inputs};
}

std::string Processor::describe(const Frame& frame) const {
    return program_.definitions[start_[frame.call].b].name + "(" +
           printable(terms_.show_all(inputs_of(frame), program_, 60)) + ")";
}

/// The instruction is one of the innermost call.
std::string Processor::owner_of(const Instruction* at) const {
    const Clause* const clause = code_.origins[at - start_].clause;
    return clause != nullptr && !clause->name.empty()
               ? "the rule " + in_quotes(clause->name)
               : "the equation of " + in_quotes(program_.definitions[start_[frames_.back().call].b].name);
}

void Processor::fail(const Instruction* at, const std::string& message, const std::string& hint) const {
    std::vector<Term> context;
    for (const Frame& frame : frames_ | std::views::drop(1) | std::views::reverse) {
        std::ranges::copy(inputs_of(frame), std::back_inserter(context));
    }
    const Origin& origin = code_.origins[at - start_];
    throw Fault(InputError(*origin.location || origin.clause == nullptr ? *origin.location : origin.clause->location,
                           message, hint.empty() ? owner_of(at) + " was working on " + describe(frames_.back()) : hint),
                std::move(context));
}

void Processor::fail_as_circular(const Instruction* at, DefinitionId definition) const {
    const Definition& callee = program_.definitions[definition];
    fail(at,
         fmt::format("{} needs {}, which {}", owner_of(at), in_quotes(callee.name),
                     callee.is_function ? "needs its own value" : "depends on it in turn"),
         fmt::format("it was working on {}; only the premises of rules can be circular, and not under 'not'",
                     describe(frames_.back())));
}

void Processor::fail_as_stuck() const {
    const Frame& frame = frames_.back();
    const std::string& name = program_.definitions[start_[frame.call].b].name;
    const Instruction* place = start_ + frame.procedure.entry;
    while (place->op != Op::stuck) {
        ++place;
    }
    fail(frames_.size() > 2 ? start_ + frame.call : place, "no equation applies to " + describe(frame),
         fmt::format("add one to {}, or rule this out with a static check", in_quotes(name)));
}

}  // namespace lockstep::rules::machine
