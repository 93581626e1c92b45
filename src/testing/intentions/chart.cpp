#include "testing/intentions/chart.hpp"

#include "base/text.hpp"
#include "testing/intentions/closure.hpp"
#include "testing/intentions/odometer.hpp"

namespace lockstep::testing::intentions {

Chart::Chart(const Module& module, Selection& selection)
    : module_(module),
      vocabulary_(*module.vocabulary),
      selection_(selection),
      evaluator_(vocabulary_, std::bind_front(&Chart::is_member, this)) {
    clear();
}

void Chart::clear() {
    evaluator_.clear();
    goals_.clear();
    callers_.clear();
    states_.clear();
    marks_.clear();
    moves_.clear();
    starts_.clear();
    can_finish_.clear();
    formulas_.clear();
    bytes_ = 0;
    needs_.clear();
    distances_.clear();
    add_state({}, {});
    marks_.add({});
}

void Chart::count(const std::vector<Item>& items) {
    bytes_ += 96 + (items.capacity() * sizeof(Item));
    for (const Item& item : items) {
        bytes_ += 24 + (item.slots.size() * sizeof(Value));
    }
}

Chart::Need Chart::need_of_step(const Item& item, Id callers) const {
    const auto known = needs_.find({item.callers == Item::here ? callers : item.callers, item.goal});
    if (item.callers != Item::root && known == needs_.end()) {
        return {};
    }
    const Need goal = item.callers == Item::root ? Need{0, 0} : known->second;
    const Step& step = step_of(item);
    const bool is_call = item.copy == 0 && (step.kind == Step::Kind::call || step.kind == Step::Kind::jump);
    const Value own = is_call ? module_.axioms[item.axiom].variables[step.index].shape.least_events : 1;
    const Value after = std::min(step.events_after + goal.from_end, Range::far);
    return {std::min(std::max(own + after, goal.from_start - item.done.events), Range::far), after};
}

Id Chart::add_callers(std::vector<Item> items) {
    sort_unique(items);
    const Id next = callers_.size();
    const Id id = callers_.add(std::move(items));
    if (id != next) {
        return id;
    }
    count(callers_[id]);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Item& caller : callers_[id]) {
            checkpoint();
            const Need own = need_of_step(caller, id);
            Need& need = needs_[{id, caller.awaited}];
            const Need least{std::min(need.from_start, own.from_start), std::min(need.from_end, own.from_end)};
            has_changed = has_changed || least != need;
            need = least;
        }
    }
    return id;
}

Chart::State Chart::add_state(std::vector<Item> readers, std::vector<Id> marks) {
    sort_unique(readers);
    sort_unique(marks);
    const State state = states_.add({std::move(readers), std::move(marks)});
    if (state == distances_.size()) {
        count(states_[state].first);
        Value& least = distances_.emplace_back(Range::far);
        for (const Item& item : states_[state].first) {
            least = std::min(least, need_of_step(item, item.callers).from_start);
        }
    }
    return state;
}

Chart::State Chart::start(std::span<const std::size_t> intentions) {
    Closure closure(*this);
    for (const std::size_t intention : intentions) {
        closure.predict({.intention = static_cast<Id>(intention)}, Item::root);
    }
    return closure.finish();
}

Chart::State Chart::start(const Goal& goal) {
    if (!starts_.contains(goal)) {
        Closure closure(*this);
        closure.predict(goal, Item::root);
        const State state = closure.finish();
        starts_[goal] = state;
    }
    return starts_[goal];
}

Chart::State Chart::advance(State state, Letter letter, bool is_real, std::uint64_t way) {
    if (!goes_on(state)) {
        return dead;
    }
    is_real = is_real || letter < first_event || vocabulary_.outputs(vocabulary_.answer_of(letter)).size() <= 1;
    const std::tuple key(state, letter, is_real, way);
    if (const auto known = moves_.find(key); known != moves_.end()) {
        return known->second;
    }
    Closure closure(*this);
    const Id awaited = letter < first_event ? letter : first_event + vocabulary_.input_of(letter);
    for (const Item& item : std::ranges::equal_range(states_[state].first, awaited, {}, &Item::awaited)) {
        closure.read(item, letter, is_real, way);
    }
    const State next = closure.finish();
    return moves_[key] = next;
}

std::vector<Chart::Mark> Chart::marks(State state) const {
    std::vector<Mark> all;
    for (const Id mark : states_[state].second) {
        if (mark != 0) {
            all.push_back(marks_[mark]);
        }
    }
    std::ranges::sort(all);
    return all;
}

std::vector<Id> Chart::awaited(State state) const {
    std::vector<Id> all;
    for (const Item& item : states_[state].first) {
        if (all.empty() || all.back() != item.awaited) {
            all.push_back(item.awaited);
        }
    }
    return all;
}

std::vector<Letter> Chart::letters(State state) {
    std::vector<Letter> all;
    for (const Item& item : states_[state].first) {
        const Step& step = step_of(item);
        if (step.kind != Step::Kind::event) {
            all.push_back(item.copy != 0 ? evaluator_.word(item.copy)[item.copied] : item.awaited);
            continue;
        }
        std::vector<std::size_t> binders;
        std::vector<std::vector<Value>> columns;
        for_each_part(step.term, [&](const Term& part) {
            if (part.kind == Term::Kind::binder) {
                binders.push_back(part.index());
                columns.push_back(choices(module_.axioms[item.axiom], part.index(), item.limit));
            }
        });
        std::vector<Value> slots = item.slots;
        for_each_row(columns, [&](const std::vector<Value>& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                slots[binders[i]] = row[i];
            }
            if (const std::optional<Value> letter = evaluator_.evaluate(step.term, slots)) {
                all.push_back(static_cast<Letter>(*letter));
            }
            return true;
        });
    }
    sort_unique(all);
    return all;
}

bool Chart::can_finish(State state) {
    std::vector<std::pair<State, std::vector<Letter>>> path;
    for (State next = state;;) {
        checkpoint();
        const auto known = can_finish_.find(next);
        if (accepts(next) || (known != can_finish_.end() && known->second)) {
            std::ranges::for_each(path, [&](const auto& step) { can_finish_[step.first] = true; });
            return true;
        }
        if (known == can_finish_.end()) {
            path.emplace_back(next, letters(next));
        }
        for (; !path.empty() && path.back().second.empty(); path.pop_back()) {
            can_finish_[path.back().first] = false;
        }
        if (path.empty()) {
            return false;
        }
        next = advance(path.back().first, path.back().second.back(), false);
        path.back().second.pop_back();
    }
}

bool Chart::is_member(std::span<const Letter> word, std::size_t intention) {
    State state = start(Goal{.intention = static_cast<Id>(intention)});
    for (const Letter letter : word) {
        state = advance(state, letter, true);
    }
    return accepts(state);
}

const std::vector<Value>& Chart::formulas(const Goal& goal) {
    if (const auto known = formulas_.find(goal); known != formulas_.end()) {
        return known->second;
    }
    std::vector<Value> all;
    for (std::vector<std::pair<State, std::vector<Letter>>> pending{{start(goal), {}}}; !pending.empty();) {
        checkpoint();
        const auto [state, word] = std::move(pending.back());
        pending.pop_back();
        require_length(word.size());
        if (accepts(state)) {
            all.push_back(evaluator_.value_of(word));
        }
        if (all.size() > max_values) {
            throw Stopped("at a variable that must list more than " + format_count(max_values) + " formulas");
        }
        for (const Letter letter : letters(state)) {
            if (const State next = advance(state, letter, false); can_finish(next)) {
                pending.emplace_back(next, word);
                pending.back().second.push_back(letter);
            }
        }
    }
    return formulas_[goal] = std::move(all);
}

/// Within a recursion each round asks for fewer events, so it is listed from its shortest formulas up.
const std::vector<Value>& Chart::formulas_of(const Axiom& axiom, std::size_t variable, const Limit& outer) {
    const Variable& listed = axiom.variables[variable];
    Goal goal{static_cast<Id>(listed.source), limit_of(listed)};
    if (module_.intentions[listed.source].uses[axiom.intention]) {
        const Value left = outer.events == Limit::none ? Limit::none : outer.events - axiom.events_besides(variable);
        goal.limit.events = static_cast<std::int32_t>(std::clamp<Value>(left, -1, goal.limit.events));
        goal.limit.branches = goal.limit.branches && outer.branches;
        goal.limit.negates = goal.limit.negates && outer.negates;
        Goal shorter = goal;
        for (shorter.limit.events = 0; shorter.limit.events < goal.limit.events && !formulas_.contains(goal);
             ++shorter.limit.events) {
            formulas(shorter);
        }
    }
    return formulas(goal);
}

std::vector<Value> Chart::choices(const Axiom& axiom, std::size_t variable, const Limit& outer) {
    const Variable& chosen = axiom.variables[variable];
    const bool is_formula = chosen.type.kind == Type::Kind::formula;
    if (!chosen.hypothesis || selection_.passes_all(*chosen.hypothesis)) {
        return is_formula ? formulas_of(axiom, variable, outer) : chosen.domain.value_or(std::vector<Value>{});
    }
    const std::vector<std::size_t>& together = module_.hypotheses[*chosen.hypothesis].variables;
    const auto column = std::ranges::find(together, variable) - together.begin();
    std::vector<Value> all;
    for (const Tuple& tuple : selection_.kept[*chosen.hypothesis].tuples) {
        const std::vector<Value>& kept = tuple[column];
        all.push_back(is_formula ? evaluator_.value_of(std::vector<Letter>(kept.begin(), kept.end())) : kept[0]);
    }
    if (selection_.sought == chosen.hypothesis && selection_.trial) {
        all.push_back((*selection_.trial)[column][0]);
    }
    sort_unique(all);
    return all;
}

}  // namespace lockstep::testing::intentions
