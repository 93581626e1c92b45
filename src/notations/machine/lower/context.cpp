#include "notations/machine/lower/context.hpp"

#include <algorithm>

#include "notations/machine/lower/term_values.hpp"

namespace lockstep::machine::lowering {
namespace {

kernel::Model bare_model(const Chart& chart, const Vocabulary& vocabulary) {
    kernel::Model model{
        .variables = vocabulary.variables, .initial = chart.initial, .actions = vocabulary.actions, .output_limit = 0};
    model.initial.resize(model.variables.size());
    return model;
}

bool needs_sensed_trigger(const Term& term) {
    using Op = Term::Op;
    if (term.op == Op::conjunction) {
        return std::ranges::any_of(term.operands, needs_sensed_trigger);
    }
    return (term.op == Op::subset || term.op == Op::equal) && term.operands[0].op == Op::pos &&
           term.operands[1].op == Op::sensed;
}

std::size_t most_generated_by(const std::vector<Action>& actions) {
    std::size_t count = 0;
    for (const Action& action : actions) {
        const bool generates = action.kind == Action::Kind::send || action.kind == Action::Kind::raise;
        count +=
            generates ? 1 : std::max(most_generated_by(action.then_actions), most_generated_by(action.else_actions));
    }
    return count;
}

/// The exits, the transitions and the entries are bounded each on their own.
std::size_t most_generated_in_step(const Chart& chart) {
    std::vector<std::array<std::size_t, 3>> most(chart.states.size());
    for (StateId id = most.size(); id-- > 0;) {
        const State& state = chart.states[id];
        auto& [exits, bodies, entries] = most[id];
        const bool one_moves =
            !is_concurrent(state.kind) || (state.kind >= Kind::cascade && state.kind <= Kind::alternate);
        for (const StateId child : state.children) {
            exits = is_exclusive(state.kind) ? std::max(exits, most[child][0]) : exits + most[child][0];
            bodies = one_moves ? std::max(bodies, most[child][1]) : bodies + most[child][1];
            entries = is_exclusive(state.kind) ? std::max(entries, most[child][2]) : entries + most[child][2];
        }
        std::array<std::size_t, 2> own{};  // with targets, and without
        for (const TransitionId transition : state.own) {
            std::size_t& count = own[chart.transitions[transition].targets.empty() ? 1 : 0];
            count = std::max(count, most_generated_by(chart.transitions[transition].actions));
        }
        bodies = chart.semantics.selects_by_document ? bodies + own[0] + own[1] : std::max({bodies, own[0], own[1]});
        exits += most_generated_by(state.exit);
        entries += most_generated_by(state.entry) + most_generated_by(state.initial_actions);
        for (const StateId history : state.histories) {
            entries += most_generated_by(chart.states[history].initial_actions);
        }
    }
    return most[0][0] + most[0][1] + most[0][2];
}

}  // namespace

Context::Context(const Chart& whole, const Vocabulary& words)
    : chart(whole),
      semantics(whole.semantics),
      vocabulary(words),
      model(bare_model(whole, words)),
      code(whole),
      storage(whole, words, code, model),
      marks(whole, model.marks),
      most_generated(most_generated_in_step(whole)) {
    const bool is_indexed = needs_sensed_trigger(semantics.en_events);
    for (TransitionId id = 0; id < chart.transitions.size(); ++id) {
        const Transition& transition = chart.transitions[id];
        ranks.push_back(rank_of(chart, id));
        if (!is_indexed || transition.trigger.is_empty() || (transition.meeting && transition.meeting->receives())) {
            by_trigger[std::nullopt].push_back(id);
        } else if (transition.trigger.any.empty()) {
            by_trigger[transition.trigger.all.front().event].push_back(id);
        } else {
            std::ranges::for_each(transition.trigger.any, [&](EventId event) { by_trigger[event].push_back(id); });
        }
    }
}

bool Context::can_coexist(StateId a, StateId b) const {
    const StateId shared = chart.common_ancestor(a, b);
    return shared == a || shared == b || !is_exclusive(chart.states[shared].kind);
}

bool Context::overlap(TransitionId a, TransitionId b) const {
    const StateId one = chart.transitions[a].scope;
    const StateId other = chart.transitions[b].scope;
    return chart.contains(one, other) || chart.contains(other, one);
}

}  // namespace lockstep::machine::lowering
