#include "symbolic/bdd/space.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace lockstep::symbolic::bdd {
namespace {

Bdd state_of(const std::vector<Value>& values, const Encoding& encoding) {
    std::vector<Bdd> cells(values.size());
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        cells[cell] = encoding.has_value(cell, values[cell]);
    }
    return stacked(std::move(cells));
}

/// That no step has the quality with any inputs, as a conjunction.
std::vector<Bdd> for_no_step(Encoding& encoding, const std::function<Term(const Step&)>& quality) {
    std::vector<Bdd> parts;
    for (const Step& step : encoding.relation().steps) {
        const Term term = quality(step);
        for (const Bdd& cause : step.kind == Step::Kind::failure ? encoding.parts_of(term, Op::disjunction)
                                                                 : std::vector{encoding.of(term)}) {
            parts.push_back(!encoding.possible(cause));
        }
    }
    return clustered(parts, bddop_and);
}

Bdd meeting(const std::vector<Bdd>& conditions, const Bdd& states) {
    return std::accumulate(conditions.begin(), conditions.end(), states, std::bit_and());
}

}  // namespace

Space::Space(Relation& relation, Budget& budget, std::optional<std::size_t> largest_gate)
    : encoding_(relation, budget, largest_gate), steps_(encoding_), initial_(state_of(relation.initial, encoding_)) {
    std::vector<Value> sent = relation.initial;
    std::fill(sent.begin() + static_cast<std::ptrdiff_t>(relation.first_pending), sent.end(), 0);
    reach_.emplace(state_of(sent, encoding_), steps_, encoding_);
}

void Space::advance(std::uint64_t work) {
    if (reach_ && reach_->advance(work)) {
        complete(reach_->reached());
        reach_.reset();
    }
}

void Space::finish() {
    for (std::uint64_t work = first_turn; !is_complete(); work *= 2) {
        advance(work);
        if (wants_reordering()) {
            reorder();
        }
    }
}

/// Adds the states in which outputs are pending, and those after an error.
void Space::complete(const Bdd& idle) {
    encoding_.confine_to(idle);
    Bdd fresh = initial_;
    bool can_fail = false;
    for (const Step& step : relation().steps) {
        const bool fails = step.kind == Step::Kind::failure && occurs(step.guard, idle);
        const bool emits = step.kind == Step::Kind::command && !step.updates.empty() &&
                           step.updates.back().cell >= relation().first_pending;
        for (const Move& move : fails || emits ? steps_.moves_of(step) : std::vector<Move>()) {
            fresh |= move.successors(idle);
        }
        can_fail = can_fail || fails;
    }
    for (states_ = idle; !is_empty(fresh = without(fresh, states_));) {
        states_ |= fresh;
        encoding_.confine_to(fresh);
        const Bdd sources = std::exchange(fresh, bddfalse);
        for (const Step& step : relation().steps) {
            for (const Move& move :
                 can_fail || step.kind == Step::Kind::send ? steps_.moves_of(step) : std::vector<Move>()) {
                fresh |= move.successors(sources);
            }
        }
    }
    encoding_.confine_to(states_);
    steps_.settle(can_fail);
}

void Space::attend_to(const Bdd& states) {
    if (!is_complete()) {
        encoding_.confine_to(states);
    }
}

const Moves& Space::moves_from(const Bdd& states) {
    attend_to(states);
    return steps_.moves();
}

Bdd Space::satisfying(Term condition, const Bdd& states) {
    attend_to(states);
    return encoding_.of(condition) & states;
}

bool Space::occurs(Term condition, const Bdd& states) {
    attend_to(states);
    return std::ranges::any_of(encoding_.parts_of(condition, Op::disjunction),
                               [&](const Bdd& cause) { return intersects(states, encoding_.possible(cause)); });
}

Bdd Space::deadlocked(const Bdd& states) {
    attend_to(states);
    const std::vector<Bdd>& stuck = without_progress_.get(encoding_, [&] {
        return for_no_step(encoding_, [&](const Step& step) { return relation().makes_progress(step); });
    });
    return without(meeting(stuck, states), encoding_.of(relation().has_failed()));
}

Bdd Space::enabling(const Flags& labels) {
    const auto has_label = [&](const Step& step) {
        return relation().terms.both(step.guard, relation().has_label(step, labels));
    };
    return states_ ^ meeting(for_no_step(encoding_, has_label), states_);
}

const Bdd& Space::ends() {
    if (!ends_) {
        ends_ = meeting(for_no_step(encoding_, [](const Step& step) { return step.guard; }), states_);
    }
    return *ends_;
}

Bdd Space::is_idle() {
    return relation().first_pending < relation().cells() ? encoding_.has_value(relation().first_pending, 0) : bddtrue;
}

/// Two transitions differ in some bit of their label or their target. A state that sends has no other step.
Bdd Space::with_one_step(const Bdd& states, const Flags& labels) {
    const Bdd some = states & enabling(labels);
    Bdd single = some & is_idle();
    const Bdd sending = some ^ single;
    std::vector<Slot> slots = encoding_.tag_slots();
    slots.insert(slots.end(), encoding_.state_slots().begin(), encoding_.state_slots().end());
    const Tags tags = steps_.exact_tags();
    for (std::size_t i = 0; i < slots.size() && !is_empty(single); ++i) {
        const Moves& moves = steps_.moves(&labels, tags);
        const Bdd bit = bdd_ithvar(now(slots[i]));
        single ^= single & moves.predecessors(bit) & moves.predecessors(!bit);
    }
    return single | sending;
}

}  // namespace lockstep::symbolic::bdd
