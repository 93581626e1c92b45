#include "symbolic/bdd/counting.hpp"

#include <algorithm>
#include <iterator>
#include <string>

namespace lockstep::symbolic::bdd {
namespace {

/// The transitions of one move, over the source, the label, and the written slots of the target.
struct Family {
    Bdd triples;
    std::vector<Slot> written;
    std::vector<Slot> changed;  // by each of its transitions
    Value first_label = 0;
    Value last_label = 0;
};

std::vector<Slot> only_in(const std::vector<Slot>& a, const std::vector<Slot>& b) {
    std::vector<Slot> rest;
    std::ranges::set_difference(a, b, std::back_inserter(rest));
    return rest;
}

Bdd new_values(const std::vector<Slot>& slots) {
    std::vector<int> variables(slots.size());
    std::ranges::transform(slots, variables.begin(), after);
    return cube_of(variables);
}

bool may_overlap(const Family& a, const Family& b) {
    return a.first_label <= b.last_label && b.first_label <= a.last_label &&
           std::ranges::includes(a.written, b.changed) && std::ranges::includes(b.written, a.changed);
}

/// The transitions of `other` that `family` could have too, over the variables of `family`.
Bdd shared_with(const Family& family, const Family& other) {
    const std::vector<Slot> extra = only_in(other.written, family.written);
    return bdd_appex(other.triples, unchanged(extra), bddop_and, new_values(extra)) &
           unchanged(only_in(family.written, other.written));
}

}  // namespace

Count count_states(Space& space) {
    return Count(count(space.states(), space.encoding().state_slots().size()).get_str());
}

Count count_transitions(Space& space) {
    const Tags tags = space.steps().exact_tags();
    const Slot first_cell = static_cast<Slot>(space.encoding().tag_slots().size());
    std::vector<Family> families;
    mpz_class total = 0;
    for (const Step& step : space.relation().steps) {
        space.encoding().budget().poll([] { return std::string("counting transitions"); });
        const Terms::Node label = space.relation().terms[step.label];
        for (const Move& move : space.steps().moves_of(step, nullptr, tags)) {
            // Only a large relation is cut down to the reachable states before it is compared.
            Family family{move.pairs_from(move.is_one_cluster() ? bddtrue : space.states()),
                          move.written(),
                          {},
                          label.low,
                          label.high};
            if (!intersects(family.triples, space.states())) {
                continue;
            }
            std::ranges::copy_if(family.written, std::back_inserter(family.changed), [&](Slot slot) {
                return slot >= first_cell && move.is_one_cluster() &&
                       !intersects(family.triples, unchanged({&slot, 1}));
            });
            Bdd own = family.triples;
            for (const Family& earlier : families) {
                own = may_overlap(family, earlier) ? without(own, shared_with(family, earlier)) : own;
            }
            const bool is_function = step.inputs.empty();
            const std::size_t variables =
                space.encoding().state_slots().size() + (is_function ? 0 : family.written.size());
            total +=
                count(space.states() & (is_function ? bdd_exist(own, new_values(family.written)) : own), variables);
            families.push_back(std::move(family));
        }
    }
    return Count(total.get_str());
}

}  // namespace lockstep::symbolic::bdd
