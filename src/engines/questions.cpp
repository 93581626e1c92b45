#include "engines/questions.hpp"

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/unknowns/doubts.hpp"
#include "logic/unknowns/flags.hpp"
#include "logic/unknowns/formulas.hpp"

namespace lockstep::engines {
namespace {

using data::Expr;
using Kind = logic::Property::Kind;
using Op = logic::temporal::Op;

/// Where a model's flags say that a property cannot be read, and so on.
struct Conditions {
    Conditions(const logic::Property& property, const lts::Signature& signature) {
        const auto flag = [&](std::optional<std::size_t> variable) {
            return variable ? data::reference(signature.variables, *variable) : data::truth(false);
        };
        is_blind = flag(logic::flag_named(logic::lost_flag, signature));
        for (const auto& [word, variable] : logic::unknown_flags_of(property, signature)) {
            is_blind = data::either(std::move(is_blind), flag(variable));
        }
        is_unsure = data::either(is_blind, flag(signature.traits.guessed));
        is_starting = flag(logic::flag_named(logic::starting_flag, signature));
        has_failed = flag(signature.traits.error);
    }

    Expr is_blind;
    Expr is_unsure;
    Expr is_starting;
    Expr has_failed;
};

/// The formula, and that no run gets to the condition; or with `is_way_out`, the formula or that one does.
logic::Property joined_with(logic::Property property, const Expr& condition, bool is_way_out) {
    using logic::temporal::make;
    using logic::temporal::Quantifier;
    if (data::is_false(condition)) {
        return property;
    }
    logic::temporal::Formula atom = make(Op::state, {});
    atom.expr = is_way_out ? condition : data::negated(condition);
    const Quantifier in_ctl = is_way_out ? Quantifier::some : Quantifier::all;
    const logic::temporal::Formula clause = make(is_way_out ? Op::eventually : Op::globally, {}, {atom},
                                                 property.kind == Kind::ltl ? Quantifier::none : in_ctl);
    property.temporal = std::make_shared<logic::temporal::Claim>(*property.temporal);
    logic::temporal::Formula& formula = property.temporal->formula;
    formula = make(is_way_out ? Op::disjunction : Op::conjunction, formula.location, {formula, clause});
    return property;
}

/// A formula of all runs may be shown on the over-approximation, and one of some runs refuted, if no state is blind.
std::vector<Question> formula_questions(std::size_t place, const logic::Property& property, const Conditions& model) {
    // Under other assumptions, a blind state might lie on no fair path and be overlooked.
    const bool can_exclude_blind =
        data::is_false(model.is_blind) || (property.temporal && property.temporal->always_feasible);
    const logic::Reach reach = logic::reach_of(property);
    std::vector<Question> questions{{place, property}};
    if (can_exclude_blind && !(reach.speaks_of_all && reach.speaks_of_some)) {
        questions[0] = {place, joined_with(property, model.is_blind, reach.speaks_of_some), !reach.speaks_of_some};
    }
    if (property.kind == Kind::ltl) {
        questions.push_back({place, joined_with(property, model.is_unsure, true)});
    }
    for (Question& question : questions) {
        if (!data::is_false(model.is_starting)) {
            question.asked = logic::postponed(std::move(question.asked));
        }
    }
    return questions;
}

/// Can a sought state be reached, or a blind one? And can a sought state be reached without a guess?
std::vector<Question> state_questions(std::size_t place, const logic::Property& property, const Conditions& model) {
    const Expr is_sought = property.kind == Kind::always ? data::negated(property.condition) : property.condition;
    const Expr has_started = data::either(data::negated(model.is_starting), model.has_failed);
    const auto reaching = [&](Expr condition) {
        return logic::Property{.name = property.name,
                               .kind = Kind::reachable,
                               .text = property.text,
                               .condition = data::both(has_started, std::move(condition))};
    };
    const Expr is_sure = data::negated(data::either(model.is_unsure, model.has_failed));
    return {{place, reaching(data::either(is_sought, model.is_blind)), false},
            {place, reaching(data::both(is_sought, is_sure))}};
}

/// Why the run might not be one, or might not show what it seems to. Empty if it can be relied on.
std::string doubt_about(const lts::Run& run, const logic::Property& property, const lts::System& semantics) {
    // The run's states are followed by all their successors, which `Doubts` needs to see.
    const auto length = static_cast<lts::StateId>(run.moves.size());
    std::vector<lts::State> states;
    states.reserve(length + 1);
    for (lts::StateId i = 0; i <= length; ++i) {
        states.push_back(run.after(i));
    }
    lts::Graph graph(semantics.signature().labels, 0);
    lts::Walker walker(semantics);
    for (lts::StateId i = 0; i <= length; ++i) {
        checkpoint();
        const std::vector<lts::Move> moves = walker.moves(run.after(i));
        std::ranges::transform(moves, graph.expand_next(moves.size()).begin(), [&](const lts::Move& move) {
            states.push_back(move.target);
            return lts::Edge{move.label, static_cast<lts::StateId>(states.size() - 1)};
        });
    }
    graph.grow_to(states.size());
    const logic::Space space{semantics, graph, length + 1, [&](lts::StateId i) { return lts::StateView(states[i]); }};
    const logic::Doubts doubts(property, space);

    for (lts::StateId i = 0; i <= length; ++i) {
        if ((property.is_temporal() || i == length) && doubts.is_blind(i)) {
            return doubts.blindness(i);
        }
        // A formula can also ask what is enabled.
        const auto is_plain = [&](lts::Edge edge) { return doubts.is_sure(i, edge) || doubts.guessed[edge.target]; };
        if ((i < length && !doubts.is_sure(i, {run.moves[i].label, i + 1})) ||
            (property.is_temporal() && !std::ranges::all_of(graph.edges(i), is_plain))) {
            return logic::depends_on_unknowns;
        }
    }
    return {};
}

}  // namespace

std::vector<Question> questions_for(std::size_t place, const logic::Property& property,
                                    const lts::Signature& signature) {
    if (!signature.traits.guessed || property.kind == Kind::no_deadlock) {
        return {{place, property}};
    }
    const Conditions model(property, signature);
    return property.is_temporal() ? formula_questions(place, property, model) : state_questions(place, property, model);
}

logic::Result conclude(logic::Result result, const Question& question, const logic::Property& property,
                       const lts::System& semantics) {
    if (!semantics.signature().traits.guessed) {
        return result;
    }
    if (!question.certain_answer) {
        result.depth.reset();
    }
    if (!result.holds) {
        return result;
    }
    if (result.holds != question.certain_answer) {
        const bool has_path = result.run && !result.is_branching;
        result.reason = has_path ? doubt_about(*result.run, property, semantics)
                                 : "with unknowns, this engine cannot decide it, though the explicit one might";
        if (!has_path) {
            result.run.reset();
            result.loop.reset();
            result.is_branching = false;
        }
    }
    const bool is_negated = property.kind == Kind::always;
    result.holds = result.reason.empty() ? std::optional(*result.holds != is_negated) : std::nullopt;
    return result;
}

}  // namespace lockstep::engines
