#include "notations/machine/chart.hpp"

#include <algorithm>

#include "data/checker.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::machine {

bool Trigger::needs(EventId event) const { return std::ranges::count(all, event, &Pattern::event) > 0; }

Chart::Chart() {
    scope.is_finished = [this](std::size_t state) { return finished(state); };
}

void Chart::link() {
    for (StateId id = 0; id < states.size(); ++id) {
        State& state = states[id];
        state.children.clear();
        state.histories.clear();
        state.end = id + 1;
        if (id > 0) {
            State& parent = states[state.parent];
            (is_history(state.kind) ? parent.histories : parent.children).push_back(id);
            state.rank = parent.rank + 1;
        }
    }
    for (StateId id = states.size(); id-- > 1;) {
        State& parent = states[states[id].parent];
        parent.end = std::max(parent.end, states[id].end);
    }
}

StateId Chart::common_ancestor(StateId a, StateId b) const {
    while (!contains(a, b)) {
        a = states[a].parent;
    }
    return a;
}

StateId Chart::child_towards(StateId outer, StateId inner) const {
    while (states[inner].parent != outer) {
        inner = states[inner].parent;
    }
    return inner;
}

data::Expr Chart::finished(StateId state) const {
    const State& whole = states[state];
    if (whole.kind == Kind::final) {
        return data::typed(data::Op::active, data::boolean_type(), {}, {}, static_cast<data::Value>(state));
    }
    std::vector<data::Expr> parts;
    for (const StateId child : whole.children) {
        const bool counts = whole.kind == Kind::sequence ? child == whole.children.back()
                            : whole.kind == Kind::compound
                                ? states[child].kind == Kind::final || (state == 0 && whole.children.size() == 1)
                                : true;
        if (counts) {
            parts.push_back(finished(child));
        }
    }
    return data::operation(is_concurrent(whole.kind) ? data::Op::conjunction : data::Op::disjunction, std::move(parts));
}

std::string Chart::spell(EventId event, std::span<const data::Value> data) const {
    const Event& declared = events[event];
    std::vector<std::string> arguments(declared.indices.size());
    std::ranges::transform(declared.indices, arguments.begin(),
                           [](const data::Expr& index) { return index.type->spell(index.value); });
    for (std::size_t i = 0; i < declared.data.size() && !data.empty(); ++i) {
        arguments.push_back(declared.data[i]->spell(data));
        data = data.subspan(declared.data[i]->width());
    }
    return lts::spell_label(declared.name, arguments);
}

}  // namespace lockstep::machine
