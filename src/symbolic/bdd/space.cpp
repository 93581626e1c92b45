#include "symbolic/bdd/space.hpp"

#include <algorithm>
#include <functional>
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

/// That no step has the quality with any inputs.
Condition for_no_step(Encoding& encoding, const std::function<Term(const Step&)>& quality) {
    std::vector<Bdd> parts;
    for (const Step& step : encoding.relation().steps) {
        const Term term = quality(step);
        for (const Bdd& cause : step.kind == Step::Kind::failure ? encoding.parts_of(term, Op::disjunction)
                                                                 : std::vector{encoding.of(term)}) {
            parts.push_back(!encoding.possible(cause));
        }
    }
    return {clustered(parts, bddop_and)};
}

Bdd closure(Bdd set, Bdd fresh, const Moves& moves) {
    while (!is_empty(fresh = without(fresh, set))) {
        set |= fresh;
        fresh = moves.successors(fresh);
    }
    return set;
}

}  // namespace

Space::Space(Relation& relation, Budget& budget)
    : encoding_(relation, budget), steps_(encoding_), initial_(state_of(relation.initial, encoding_)) {
    std::vector<Value> sent = relation.initial;
    std::fill(sent.begin() + static_cast<std::ptrdiff_t>(relation.first_pending), sent.end(), 0);
    saturation_.emplace(steps_.whole_commands(), state_of(sent, encoding_), encoding_);
}

void Space::advance(std::uint64_t work) {
    if (saturation_ && saturation_->advance(work)) {
        complete(saturation_->reached());
        saturation_.reset();
    }
}

void Space::finish() {
    for (std::uint64_t work = 1 << 18; !is_complete(); work *= 2) {
        advance(work);
    }
}

/// Adds the states in which outputs are pending, and those after an error.
void Space::complete(const Bdd& idle) {
    std::vector<Move> emitting;
    std::vector<Move> sending;
    bool can_fail = false;
    for (const Step& step : relation().steps) {
        if (step.kind == Step::Kind::failure) {
            can_fail = can_fail || std::ranges::any_of(
                                       encoding_.parts_of(step.guard, Op::disjunction),
                                       [&](const Bdd& cause) { return intersects(idle, encoding_.possible(cause)); });
        } else if (!step.updates.empty() && step.updates.back().cell >= relation().first_pending) {
            std::ranges::move(steps_.moves_of(step),
                              std::back_inserter(step.kind == Step::Kind::send ? sending : emitting));
        }
    }
    Bdd busy = initial_;
    for (const Move& move : emitting) {
        busy |= move.successors(idle);
    }
    states_ = closure(idle, busy, Moves(std::move(sending)));
    if (can_fail) {
        states_ = closure(states_, steps_.moves().successors(idle), steps_.moves());
    } else {
        steps_.forget_failures();
    }
}

Condition Space::deadlock() {
    Condition stuck = for_no_step(encoding_, [&](const Step& step) { return relation().makes_progress(step); });
    stuck.parts.push_back(!encoding_.of(relation().has_failed()));
    return stuck;
}

Bdd Space::enabling(const Flags& labels) {
    const auto has_label = [&](const Step& step) {
        return relation().terms.both(step.guard, relation().has_label(step, labels));
    };
    return (!for_no_step(encoding_, has_label)).within(states_);
}

const Bdd& Space::ends() {
    if (!ends_) {
        ends_ = for_no_step(encoding_, [](const Step& step) { return step.guard; }).within(states_);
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
