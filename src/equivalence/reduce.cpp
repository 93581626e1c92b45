#include "equivalence/reduce.hpp"

#include "equivalence/bisimulation.hpp"
#include "equivalence/subsets.hpp"
#include "equivalence/unfolding.hpp"

namespace lockstep::equivalence {

Reduction reduce(notations::Model model, Relation equivalence, const lts::Relabelling& relabelling, Budget& budget) {
    const JointLabels labels({&model.system->signature().labels}, relabelling, true);
    Rooted system = whole_graph({&model}, labels, budget);
    model = {};  // a stored graph would be in memory twice
    const std::uint64_t states = system.graph.states();
    const std::uint64_t transitions = system.graph.transitions();
    if (equivalence == Relation::trace || equivalence == Relation::weak_trace) {
        const bool weak = equivalence == Relation::weak_trace;
        system = minimised(std::move(system), weak ? Relation::branching : Relation::strong, budget);
        system = {determinised(std::move(system), weak, budget), {0}};
        equivalence = Relation::strong;
    }
    return {minimised(std::move(system), equivalence, budget).graph, states, transitions};
}

}  // namespace lockstep::equivalence
