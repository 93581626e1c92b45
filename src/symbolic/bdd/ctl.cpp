#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "logic/temporal/ctl_equations.hpp"
#include "symbolic/bdd/decide.hpp"
#include "symbolic/bdd/play.hpp"
#include "symbolic/bdd/positions.hpp"

namespace lockstep::symbolic::bdd {
namespace {

using logic::temporal::Sides;
using Id = Equations::Id;

class Ctl : logic::temporal::CtlEquations {
  public:
    Ctl(const logic::temporal::Claim& claim, Space& space)
        : CtlEquations(claim, space.relation().signature.labels.size() + 1),
          space_(space),
          positions_(claim, space),
          paths_{1, positions_.arcs(0, {{0}})},
          valuation_(equations, domain_, false, space.encoding().budget()) {
        domain_.all = positions_.all();
        domain_.arcs = [this](const Flags&, std::size_t from, std::size_t to) { return positions_.arcs(from, {{to}}); };
        domain_.forced = [this](const Bdd& states, const Flags&) {
            if (!without_choice_) {
                const Flags any(space_.relation().signature.labels.size(), 1);
                without_choice_ = space_.with_one_step(space_.states(), any) | space_.ends();
            }
            return states & *without_choice_;
        };
    }

    Decision decide(logic::Evidence evidence) {
        const Id root = translate_claim();
        const bool holds = intersects(valuation_.holding(root), positions_.first());
        Decision decision{.answer = {.holds = holds}, .asks_progress = asks_progress()};
        if (evidence == logic::Evidence::wanted && wants_evidence(holds)) {
            decision.answer.trail = explain(root, holds);
        }
        return decision;
    }

  private:
    std::optional<Trail> explain(Id root, bool holds) {
        ForcedPlays plays(equations, domain_, valuation_, root, positions_.first(), holds, space_.encoding());
        const bool branches = plays.branches || !close_fairly(plays.play, plays.last_node());
        if (branches && holds) {
            return std::nullopt;
        }
        Trail trail = positions_.trail_of(plays.play);
        trail.is_branching = branches;
        return trail;
    }

    /// If the play ends at fair cycles, adds one to it. False if it then still does not show it all.
    bool close_fairly(Walk& play, Id last) const {
        const auto found = recurrences_.find(last);
        if (found == recurrences_.end()) {
            return true;
        }
        const Region end(1, play.points.back().state);
        if (!found->second || !end.meets(found->second->hull())) {
            return false;
        }
        play.append(found->second->lasso_from(end, found->second->hull()));
        return true;
    }

    Sides atom(const Bdd& positions) {
        const Sides sides{equations.atom({}), equations.atom({})};
        domain_.atoms[sides.holds] = positions;
        domain_.atoms[sides.fails] = positions ^ domain_.all;
        return sides;
    }

    Sides condition(const logic::temporal::Formula& formula) override { return atom(positions_.satisfying(formula)); }

    Sides recurring(Sides body, bool is_condition) override {
        const auto cycles = std::make_shared<FairCycles>(paths_, Region(1, valuation_.holding(body.holds)),
                                                         positions_.obligations(1), space_.encoding());
        Sides recurs = atom(cycles->hull()[0]);
        for (Id* side : {&recurs.holds, &recurs.fails}) {  // named, so that a play does not end before it is there
            recurrences_[*side] = is_condition ? cycles : nullptr;
            const Id name = equations.fixpoint(0);
            equations.define(name, std::exchange(*side, name));
        }
        return recurs;
    }

    Space& space_;
    Positions positions_;
    Graph paths_;
    Domain domain_;
    Valuation valuation_;
    std::optional<Bdd> without_choice_;  // the states that have one way on, once evidence needs them

    /// By their atoms. Null where a cycle alone would not show that it stays within its formula.
    std::map<Id, std::shared_ptr<FairCycles>> recurrences_;
};

}  // namespace

Decision decide_ctl(const logic::temporal::Claim& claim, Space& space, logic::Evidence evidence) {
    return Ctl(claim, space).decide(evidence);
}

}  // namespace lockstep::symbolic::bdd
