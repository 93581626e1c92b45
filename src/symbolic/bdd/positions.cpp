#include "symbolic/bdd/positions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "logic/temporal/condition.hpp"

namespace lockstep::symbolic::bdd {

using logic::temporal::Formula;
using Connective = logic::temporal::Op;

Positions::Positions(const logic::temporal::Claim& claim, Space& space) : claim_(claim), space_(space) {
    std::vector<const Formula*> formulas{&claim.formula};
    for (const logic::temporal::Fairness& pair : claim.fairness) {
        formulas.insert(formulas.end(), {&pair.request, &pair.response});
    }
    classes_ = logic::temporal::label_classes(formulas, space.relation().signature.labels);
    Encoding& encoding = space.encoding();
    const bool has_tags = std::ranges::max(classes_) > 0;
    stepping_ = &space.steps().moves(nullptr, has_tags ? Tags(classes_.begin(), classes_.end() - 1) : Tags());

    std::vector<Bdd> parts{space.ends()};
    std::vector<Slot> written;
    for (std::size_t bit = 0; has_tags && bit < encoding.tag_slots().size(); ++bit) {
        const Slot slot = encoding.tag_slots()[bit];
        parts.push_back((classes_.back() >> bit & 1) != 0 ? bdd_ithvar(after(slot)) : bdd_nithvar(after(slot)));
        written.insert(written.begin(), slot);
    }
    if (!is_empty(space.ends())) {
        staying_.emplace(std::vector{Move(parts, written, encoding)});
    }
    const Bdd without_label = encoding.has_tag(classes_.back());
    first_ = space.initial() & without_label;
    all_ = has_tags ? first_ | stepping_->successors(space.states()) | (space.ends() & without_label)
                    : space.states() & without_label;
}

Bdd Positions::atom(const Formula& formula) {
    const lts::Alphabet& labels = space_.relation().signature.labels;
    switch (formula.op) {
        case Connective::state:
            return space_.satisfying(space_.relation().condition(formula.expr), all_);
        case Connective::action: {
            std::set<std::uint32_t> tags;
            for (lts::LabelId label = 0; label < labels.size(); ++label) {
                if (formula.action.matches(labels[label])) {
                    tags.insert(classes_[label]);
                }
            }
            Bdd taken = bddfalse;
            for (const std::uint32_t tag : tags) {
                taken |= space_.encoding().has_tag(tag);
            }
            return all_ & taken;
        }
        case Connective::enabled:
            return all_ & space_.enabling(logic::temporal::labels_of(formula.operands.front(), labels));
        case Connective::deadlock:
            return all_ & space_.ends();
        case Connective::busy: {
            Flags outputs(labels.size());
            for (lts::LabelId label = 0; label < labels.size(); ++label) {
                outputs[label] = labels[label].direction == lts::Direction::output ? 1 : 0;
            }
            return all_ & space_.with_one_step(space_.enabling(outputs), Flags(labels.size(), 1));
        }
        default:
            return formula.op == Connective::truth ? all_ : bddfalse;
    }
}

Bdd Positions::satisfying(const Formula& condition) {
    if (condition.op < Connective::negation) {
        return atom(condition);
    }
    Bdd result = satisfying(condition.operands.front());
    if (condition.op != Connective::conjunction && condition.op != Connective::disjunction) {
        result ^= all_;
    }
    for (const Formula& operand : std::span(condition.operands).subspan(1)) {
        const int op = condition.op == Connective::conjunction   ? bddop_and
                       : condition.op == Connective::equivalence ? bddop_xor
                                                                 : bddop_or;
        result = bdd_apply(result, satisfying(operand), op);
    }
    return result;
}

std::vector<Arc> Positions::arcs(std::size_t from, const std::vector<Arc::Target>& targets) const {
    std::vector<Arc> both{{from, targets, stepping_, true}};
    if (staying_) {
        both.push_back({from, targets, &*staying_, false});
    }
    return both;
}

std::vector<Obligation> Positions::obligations(std::size_t places) {
    std::vector<Obligation> all;
    all.reserve(claim_.fairness.size());
    for (const logic::temporal::Fairness& pair : claim_.fairness) {
        all.push_back({Region(places, satisfying(pair.request)), Region(places, satisfying(pair.response))});
    }
    return all;
}

Trail Positions::trail_of(const Walk& walk) const {
    std::map<std::uint32_t, std::shared_ptr<Flags>> known;
    return bdd::trail_of(walk, space_.encoding(), [&](std::uint32_t tag) {
        std::shared_ptr<Flags>& labels = known[tag];
        if (!labels) {
            labels = std::make_shared<Flags>(classes_.size() - 1);
            std::transform(classes_.begin(), classes_.end() - 1, labels->begin(),
                           [&](std::uint32_t own) { return own == tag ? 1 : 0; });
        }
        return labels;
    });
}

}  // namespace lockstep::symbolic::bdd
