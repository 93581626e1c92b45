#include "testing/intentions/closure.hpp"
#include <ranges>

namespace lockstep::testing::intentions {
namespace {

std::int32_t bound(Value high) {
    return high > max_events ? Limit::none : static_cast<std::int32_t>(std::max<Value>(high, -1));
}

std::int32_t moved(std::int32_t limit, Value by) {
    return limit == Limit::none ? limit : static_cast<std::int32_t>(std::max<Value>(limit + by, -1));
}

Limit meet(const Limit& a, const Limit& b) {
    return {std::min(a.events, b.events), std::min(a.depth, b.depth), a.branches && b.branches, a.negates && b.negates,
            a.is_within_user || b.is_within_user};
}

bool is_within(const Outline& done, const Limit& limit, Value more_events, Value more_depth) {
    return done.events + more_events <= limit.events && done.depth <= limit.depth &&
           done.level + more_depth <= limit.depth && (limit.branches || !done.branches) &&
           (limit.negates || !done.negates);
}

}  // namespace

Limit limit_of(const Variable& variable) {
    return {bound(variable.range.high), bound(variable.depth.high), !variable.is_sequence, !variable.is_positive};
}

void Chart::Closure::predict(const Goal& goal, Id callers) {
    start_axioms(goal.intention, {.callers = callers, .goal = chart_.goals_.add(goal), .limit = goal.limit});
}

void Chart::Closure::start_axioms(std::size_t intention, Item item) {
    const bool is_within_user = item.limit.is_within_user;
    for (const std::size_t number : module_.intentions[intention].axioms) {
        const Axiom& axiom = module_.axioms[number];
        if (axiom.shape.least_events < Range::far && is_within(item.done, item.limit, axiom.shape.least_events, 0) &&
            (item.limit.branches || !axiom.formula.has(Term::Kind::conjunction)) &&
            (item.limit.negates || !axiom.formula.has(Term::Kind::negation))) {
            item.axiom = static_cast<Id>(number);
            item.limit.is_within_user = is_within_user || chart_.selection_.user == number;
            item.slots.assign(axiom.slots, 0);
            add(item);
        }
    }
}

void Chart::Closure::add(Item item) {
    if (seen_.insert(item).second) {
        pending_.push_back(std::move(item));
    }
}

/// Goes on to the item's next step.
void Chart::Closure::pass(Item item) {
    const Step& step = chart_.step_of(item);
    for (const std::size_t slot : step.releases) {
        item.slots[slot] = 0;
    }
    item.awaited = 0;
    ++item.step;
    if (step.kind == Step::Kind::call || (step.kind == Step::Kind::check && !step.releases.empty())) {
        add(std::move(item));
    } else {
        pending_.push_back(std::move(item));
    }
}

void Chart::Closure::append(Item& item, const Outline& more) {
    Outline& done = item.done;
    done.events += more.events;
    done.depth = std::max(done.depth, done.level + more.depth);
    done.level += more.level;
    done.branches = done.branches || more.branches;
    done.negates = done.negates || more.negates;
    if (chart_.goals_[item.goal].needs_word) {
        done.word = evaluator_.joined(done.word, evaluator_.word(more.word));
        done.ways = joined_ways(done.ways, more.ways, more.events);
    }
}

void Chart::Closure::choose(const Item& item, const Step& step) {
    const std::vector<Value> values = chart_.choices(module_.axioms[item.axiom], step.index, item.limit);
    for (const Value value : std::views::reverse(values)) {
        checkpoint();
        Item chosen = item;
        chosen.slots[step.index] = value;
        if (step.kind == Step::Kind::call) {
            start_copy(std::move(chosen), step);
        } else {
            pass(std::move(chosen));
        }
    }
}

void Chart::Closure::await(Item item, const Step& step) {
    const Value own = step.kind == Step::Kind::event ? 1 : 0;
    if (step.kind == Step::Kind::event) {
        const std::optional<Value> input = evaluator_.evaluate(step.term.operands[0], item.slots);
        if (!input) {
            return;
        }
        item.awaited = first_event + static_cast<Id>(*input);
    } else if (step.kind != Step::Kind::close) {
        item.awaited = step.kind == Step::Kind::negate ? negation_letter : conjunction_letter;
    }
    const Value depth = step.kind == Step::Kind::close ? 0 : own + step.depth_after;
    if (is_within(item.done, item.limit, own + step.events_after, depth)) {
        readers_.push_back(std::move(item));
    }
}

/// A first branch counts as its whole formula, and as the deepest branch, so the others add only their copies.
Outline Chart::Closure::part_to_copy(Outline whole, const Item& item, const Step& step) {
    if (step.kind != Step::Kind::first_branch && step.kind != Step::Kind::other_branches) {
        return whole;
    }
    const Outline& first = evaluator_.outline(item.slots[step.term.operands[0].index()]);
    const std::span letters = evaluator_.word(first.word);
    const auto start = static_cast<std::size_t>(std::ranges::find(letters, truth_letter) - letters.begin());
    if (step.kind == Step::Kind::first_branch) {
        whole.word = evaluator_.joined(0, letters.first(start));
        whole.level = whole.depth;
        return whole;
    }
    const std::span all = evaluator_.word(whole.word);
    const auto branches = static_cast<std::int32_t>(std::ranges::count(letters, truth_letter) + 1);
    return {.events = (whole.events - first.events) / branches * (branches - 1),
            .word = evaluator_.joined(0, all.subspan(start + ((all.size() - letters.size()) / branches)))};
}

void Chart::Closure::start_copy(Item item, const Step& step) {
    if (item.copied == 0) {
        const std::optional<Value> value = evaluator_.evaluate(step.term, item.slots);
        if (!value) {
            return;
        }
        const Outline part = part_to_copy(evaluator_.outline(*value), item, step);
        item.copy = part.word;
        append(item, part);
        if (!is_within(item.done, item.limit, step.events_after, 0)) {
            return;
        }
    }
    const std::vector<Letter>& word = evaluator_.word(item.copy);
    if (item.copied == word.size()) {
        item.copy = item.copied = 0;
        return pass(std::move(item));
    }
    const Letter next = word[item.copied];
    item.awaited = next < first_event ? next : first_event + chart_.vocabulary_.input_of(next);
    readers_.push_back(std::move(item));
}

void Chart::Closure::read(Item item, Letter letter, bool is_real, std::uint64_t way) {
    const Axiom& axiom = module_.axioms[item.axiom];
    const Step& step = chart_.step_of(item);
    if (item.copy != 0) {
        if (evaluator_.word(item.copy)[item.copied++] == letter) {
            start_copy(std::move(item), step);
        }
        return;
    }
    Outline more{.branches = letter == conjunction_letter, .negates = letter == negation_letter};
    if (step.kind == Step::Kind::event) {
        const Term& pattern = step.term.operands[1];
        const Id answer = chart_.vocabulary_.answer_of(letter);
        const bool is_foreign =
            pattern.kind == Term::Kind::binder && !is_real && !axiom.variables[pattern.index()].lists(answer);
        if (is_foreign || !evaluator_.match(pattern, answer, axiom, item.slots)) {
            return;
        }
        more = {.events = 1, .depth = 1, .level = 1, .ways = way};
        if (chart_.selection_.sought && module_.hypotheses[*chart_.selection_.sought].axiom == item.axiom) {
            item.ways = joined_ways(item.ways, way, 1);
        }
    } else if (step.kind == Step::Kind::branch) {
        item.slots[step.index] = item.done.level;
    } else if (step.kind == Step::Kind::close) {
        item.done.level = static_cast<std::int32_t>(item.slots[step.index]);
    }
    more.word = chart_.goals_[item.goal].needs_word ? evaluator_.joined(0, {&letter, 1}) : 0;
    append(item, more);
    pass(std::move(item));
}

void Chart::Closure::call(Item item, const Step& step) {
    const Axiom& axiom = module_.axioms[item.axiom];
    const Variable& variable = axiom.variables[step.index];
    if (variable.hypothesis && !chart_.selection_.passes_all(*variable.hypothesis)) {
        return choose(item, step);
    }
    const Intention& source = module_.intentions[variable.source];
    Limit left = item.limit;
    left.events = moved(left.events, -item.done.events);
    left.depth = moved(left.depth, -item.done.level);

    // A left recursion asks for the same goal again, rather than for one with each smaller limit.
    const bool is_left_recursion = item.callers == Item::here && source.uses[axiom.intention] &&
                                   !(left.branches && source.shape.branches) && !(left.negates && source.shape.negates);
    if (!is_left_recursion) {
        left.events = moved(left.events, -step.events_after);
        left.depth = moved(left.depth, -step.depth_after);
    }
    const Goal goal{static_cast<Id>(variable.source), meet(left, limit_of(variable)),
                    variable.needs_word || chart_.goals_[item.goal].needs_word};
    item.awaited = chart_.goals_.add(goal);
    const auto [place, is_new] = calls_.try_emplace(item.awaited);
    for (const Item& finished : place->second.finished) {
        resume(item, finished);
    }
    place->second.callers.push_back(std::move(item));
    if (is_new) {
        predict(goal, Item::here);
    }
}

void Chart::Closure::jump(Item item, const Step& step) {
    const Variable& variable = module_.axioms[item.axiom].variables[step.index];
    Limit own = limit_of(variable);
    own.events = moved(own.events, item.done.events);
    own.depth = moved(own.depth, item.done.level);

    // An item's limit covers all that it has read. If the variable's cannot, it takes a goal of its own.
    if (!is_within(item.done, own, 0, 0)) {
        return call(std::move(item), step);
    }
    item.limit = meet(item.limit, own);
    item.step = 0;
    item.ways = 0;
    start_axioms(variable.source, std::move(item));
}

void Chart::Closure::resume(Item caller, const Item& finished) {
    const Step& step = chart_.step_of(caller);
    const Variable& variable = module_.axioms[caller.axiom].variables[step.index];
    append(caller, finished.done);
    if (finished.done.events < variable.range.low ||
        !is_within(caller.done, caller.limit, step.events_after, step.depth_after)) {
        return;
    }
    Outline value = finished.done;
    if (!variable.needs_word) {
        value.word = 0;
        value.ways = 0;
    }
    caller.slots[step.index] = evaluator_.value_of(value);
    caller.mark = caller.mark == 0 ? finished.mark : caller.mark;
    pass(std::move(caller));
}

void Chart::Closure::complete(const Item& item) {
    const Item finished{
        .step = Item::here, .callers = item.callers, .goal = item.goal, .done = item.done, .mark = item.mark};
    if (item.callers == Item::root) {
        marks_.push_back(item.mark);
    } else if (!seen_.insert(finished).second) {
        return;
    } else if (item.callers == Item::here) {
        Call& call = calls_[item.goal];
        call.finished.push_back(finished);
        std::ranges::for_each(call.callers, [&](const Item& caller) { resume(caller, finished); });
    } else {
        for (Item caller : std::ranges::equal_range(chart_.callers_[item.callers], item.goal, {}, &Item::awaited)) {
            caller.callers = caller.callers == Item::here ? item.callers : caller.callers;
            resume(std::move(caller), finished);
        }
    }
}

void Chart::Closure::run(Item item) {
    const Step& step = chart_.step_of(item);
    bool goes_on = true;
    switch (step.kind) {
        case Step::Kind::choose:
            return choose(item, step);
        case Step::Kind::define: {
            const std::optional<Value> value = evaluator_.evaluate(step.term, item.slots);
            goes_on = value && evaluator_.fits(module_.axioms[item.axiom].variables[step.index], *value);
            item.slots[step.index] = value.value_or(0);
            break;
        }
        case Step::Kind::check:
            goes_on = evaluator_.evaluate(step.term, item.slots) == 1;
            break;
        case Step::Kind::keep:
            goes_on = is_kept(item, step.index);
            break;
        case Step::Kind::mark:
            mark(item, step.index);
            break;
        case Step::Kind::copy:
        case Step::Kind::first_branch:
        case Step::Kind::other_branches:
            return start_copy(std::move(item), step);
        case Step::Kind::call:
            return call(std::move(item), step);
        case Step::Kind::jump:
            return jump(std::move(item), step);
        case Step::Kind::finish:
            return complete(item);
        default:
            return await(std::move(item), step);
    }
    if (goes_on) {
        pass(std::move(item));
    }
}

Chart::State Chart::Closure::finish() {
    while (!pending_.empty()) {
        checkpoint();
        Item item = std::move(pending_.back());
        pending_.pop_back();
        run(std::move(item));
    }
    if (std::ranges::count(readers_, Item::here, &Item::callers) > 0) {
        std::vector<Item> callers;
        for (auto& [goal, call] : calls_) {
            std::ranges::move(call.callers, std::back_inserter(callers));
        }
        const Id id = chart_.add_callers(std::move(callers));
        for (Item& item : readers_) {
            item.callers = item.callers == Item::here ? id : item.callers;
        }
    }
    return chart_.add_state(std::move(readers_), std::move(marks_));
}

}  // namespace lockstep::testing::intentions
