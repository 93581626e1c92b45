#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "logic/mcf/syntax.hpp"
#include "logic/premises.hpp"
#include "logic/unused_rules.hpp"
#include "logic/vacuity.hpp"
#include "symbolic/bdd/counting.hpp"
#include "symbolic/bdd/decide.hpp"
#include "symbolic/bdd/search.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic::bdd {
namespace {

using logic::Property;

/// Saturation finds all states soonest, and a breadth-first search finds a near one where there are too many. They
/// take turns of growing length, in which the search gets a share.
constexpr std::uint64_t share_of_search = 8;

void warn_of_unused_rules(Space& space, Diagnostics& diagnostics) {
    const auto occurs = [&](Term term) { return space.occurs(term, space.states()); };
    const Relation& relation = space.relation();
    logic::warn_of_unused_rules(relation.signature,
                                {[&](std::size_t mark) { return occurs(relation.marks[mark]); },
                                 [&](lts::RuleId rule) { return occurs(relation.rules[rule]); }, true},
                                diagnostics);
}

Decision decide(const Property& property, Space& space, logic::Evidence evidence) {
    if (property.kind == Property::Kind::mcf) {
        return decide_mcf(property.mcf->formula, space, evidence);
    }
    return (property.kind == Property::Kind::ltl ? decide_ltl : decide_ctl)(*property.temporal, space, evidence);
}

class Checker {
  public:
    Checker(const Task& task, Board& board, Budget& budget)
        : task_(task), board_(board), relation_(*task.model, task.relabelling), space_(relation_, budget) {}

    void run() {
        for (std::size_t i = 0; i < task_.properties.size(); ++i) {
            if (const Property& property = task_.properties[i]; !property.is_temporal() && board_.is_open(i)) {
                goals_.push_back({i, deciding_condition(property)});
            }
        }
        for (std::uint64_t work = Space::first_turn; !space_.is_complete(); work *= 2) {
            if (std::ranges::none_of(std::views::iota(std::size_t{0}, task_.properties.size()),
                                     [&](std::size_t i) { return board_.is_open(i); })) {
                return;
            }
            space_.advance(work);
            if (space_.wants_reordering()) {
                search_.reset();
                space_.reorder();
            } else if (!space_.is_complete()) {
                search_until(work_done() + work / share_of_search);
            }
        }
        board_.measure({.states = count_states(space_), .complete = true});
        warn([&](Diagnostics& diagnostics) { warn_of_unused_rules(space_, diagnostics); });
        std::erase_if(goals_, [&](const Goal& goal) { return is_unreachable(goal); });
        search_until(UINT64_MAX);
        for (std::size_t i = 0; i < task_.properties.size(); ++i) {
            if (task_.properties[i].is_temporal() && board_.is_open(i)) {
                answer_temporal(i);
            }
        }
    }

  private:
    struct Goal {
        std::size_t property;
        std::optional<Term> condition;  // of the states that decide it, unless those are the deadlocks
    };

    std::optional<Term> deciding_condition(const Property& property) {
        if (property.kind == Property::Kind::no_deadlock) {
            return std::nullopt;
        }
        const Term holds = relation_.condition(property.condition);
        return property.kind == Property::Kind::reachable ? holds : relation_.terms.negated(holds);
    }

    Bdd meeting(const Goal& goal, const Bdd& states) {
        return goal.condition ? space_.satisfying(*goal.condition, states) : space_.deadlocked(states);
    }

    void warn(const std::function<void(Diagnostics&)>& look) {
        Diagnostics diagnostics;
        look(diagnostics);
        board_.warn(diagnostics.take());
    }

    /// If so, it is answered.
    bool is_unreachable(const Goal& goal) {
        if (!is_empty(meeting(goal, space_.states()))) {
            return false;
        }
        const Property& property = task_.properties[goal.property];
        if (property.kind == Property::Kind::always) {
            warn([&](Diagnostics& diagnostics) {
                for (const data::Expr* premise : logic::premises_of(property.condition)) {
                    if (is_empty(space_.satisfying(relation_.condition(*premise), space_.states()))) {
                        logic::warn_of_idle_premise(premise->location, diagnostics);
                    }
                }
            });
        }
        board_.post(goal.property, {.holds = property.kind != Property::Kind::reachable});
        return true;
    }

    void search_until(std::uint64_t deadline) {
        std::erase_if(goals_, [&](const Goal& goal) { return !board_.is_open(goal.property); });
        while (!goals_.empty() && work_done() < deadline && add_layer()) {
            std::erase_if(goals_,
                          [&](const Goal& goal) { return !board_.is_open(goal.property) || is_in_last_layer(goal); });
        }
    }

    bool add_layer() {
        if (!search_) {
            search_.emplace(graph_, Region(1, space_.initial()), Region(1, bddtrue), space_.encoding());
            return true;
        }
        graph_.arcs.front().moves = &space_.moves_from(search_->layer(search_->layers() - 1)[0]);
        return search_->advance();
    }

    /// If so, it is answered.
    bool is_in_last_layer(const Goal& goal) {
        const std::size_t last = search_->layers() - 1;
        const Bdd found = meeting(goal, search_->layer(last)[0]);
        if (is_empty(found)) {
            return false;
        }
        graph_.arcs.front().moves = &space_.moves_from(search_->reached()[0]);
        const Walk walk = search_->way_to(last, Region(1, found));
        board_.post(goal.property, {.holds = task_.properties[goal.property].kind == Property::Kind::reachable,
                                    .trail = trail_of(walk, space_.encoding())});
        return true;
    }

    void answer_temporal(std::size_t number) {
        const Property& property = task_.properties[number];
        Decision decision = decide(property, space_, logic::Evidence::wanted);
        const bool is_success = decision.answer.holds == true && !property.expected_to_fail && !property.is_implicit;
        board_.post(number, std::move(decision.answer));
        if (is_success) {
            const auto holds = [&](const Property& other) {
                return decide(other, space_, logic::Evidence::none).answer.holds == true;
            };
            warn([&](Diagnostics& diagnostics) {
                logic::warn_of_empty_success(property, decision.asks_progress && !is_empty(space_.ends()), holds,
                                             diagnostics);
            });
        }
    }

    const Task& task_;
    Board& board_;
    Relation relation_;
    Space space_;
    std::vector<Goal> goals_;
    Graph graph_{.arcs = {{.targets = {{0}}, .is_step = true}}};
    std::optional<Search> search_;
};

}  // namespace
}  // namespace lockstep::symbolic::bdd

namespace lockstep::symbolic {

void check_with_bdds(const Task& task, Board& board, Budget& budget) { bdd::Checker(task, board, budget).run(); }

void explore_with_bdds(const Task& task, Board& board, Budget& budget) {
    Relation relation(*task.model, task.relabelling);
    bdd::Space space(relation, budget);
    space.finish();
    const Count states = bdd::count_states(space);
    board.measure({.states = states});
    Diagnostics diagnostics;
    bdd::warn_of_unused_rules(space, diagnostics);
    board.warn(diagnostics.take());
    board.measure({.states = states, .transitions = bdd::count_transitions(space), .complete = true});
}

}  // namespace lockstep::symbolic
