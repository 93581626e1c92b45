#include "engines/questions.hpp"

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/unknowns/doubts.hpp"
#include "logic/unknowns/flags.hpp"

namespace lockstep::engines {
namespace {

using data::Expr;
using Kind = logic::Property::Kind;
using Op = logic::temporal::Op;
using Role = Question::Role;

/// The formula together with `G condition`, or with the way out `F condition`.
logic::Property joined_with(logic::Property property, Op junction, Expr condition, bool has_false_start) {
    using logic::temporal::make;
    property.temporal = std::make_shared<logic::temporal::Claim>(*property.temporal);
    logic::temporal::Formula& formula = property.temporal->formula;
    if (!data::is_true(condition)) {
        logic::temporal::Formula atom = make(Op::state, {});
        atom.expr = std::move(condition);
        const Op when = junction == Op::conjunction ? Op::globally : Op::eventually;
        formula = make(junction, formula.location, {formula, make(when, {}, {atom})});
    }
    if (has_false_start) {
        formula = make(Op::next, formula.location, {formula});
    }
    return property;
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
    if (!signature.traits.guessed) {
        return {{place, property}};
    }
    const auto flag = [&](std::optional<std::size_t> variable) {
        return variable ? data::reference(signature.variables, *variable) : data::truth(false);
    };
    Expr is_blind = flag(logic::flag_named(logic::lost_flag, signature));
    for (const auto& [word, variable] : logic::unknown_flags_of(property, signature)) {
        is_blind = data::either(std::move(is_blind), flag(variable));
    }
    const std::optional<std::size_t> starting = logic::flag_named(logic::starting_flag, signature);

    // Under other assumptions, a blind state might lie on no fair path and be overlooked.
    if (property.kind == Kind::ltl && (property.temporal->always_feasible || data::is_false(is_blind))) {
        const Expr is_unsure = data::either(is_blind, flag(signature.traits.guessed));
        return {{place, joined_with(property, Op::conjunction, data::negated(is_blind), starting.has_value()),
                 Role::all_runs},
                {place, joined_with(property, Op::disjunction, is_unsure, starting.has_value()), Role::sure_runs}};
    }
    if (property.kind != Kind::always && property.kind != Kind::reachable) {
        return {};
    }
    const Expr is_sought = property.kind == Kind::always ? data::negated(property.condition) : property.condition;
    const Expr has_failed = flag(signature.traits.error);
    const Expr has_started = data::either(data::negated(flag(starting)), has_failed);
    const auto reaching = [&](Role role, Expr condition) {
        return Question{place,
                        {.name = property.name,
                         .kind = Kind::reachable,
                         .text = property.text,
                         .condition = data::both(has_started, std::move(condition))},
                        role};
    };
    const Expr is_doubtful = data::any_of({is_blind, flag(signature.traits.guessed), has_failed});
    return {reaching(Role::perhaps, data::either(is_sought, is_blind)),
            reaching(Role::surely, data::both(is_sought, data::negated(is_doubtful)))};
}

logic::Result conclude(logic::Result result, const Question& question, const logic::Property& property,
                       const lts::System& semantics) {
    const bool covers_all = question.role != Role::surely && question.role != Role::sure_runs;
    if (!covers_all) {
        result.depth.reset();
    }
    if (question.role == Role::same || !result.holds) {
        return result;
    }
    const bool has_found = *result.holds == (question.asked.kind == Kind::reachable);
    if (has_found) {
        result.reason = doubt_about(result.run.value(), property, semantics);
    } else {
        result.reason = covers_all ? "" : logic::depends_on_unknowns;
    }
    result.holds =
        result.reason.empty() ? std::optional(has_found == (property.kind == Kind::reachable)) : std::nullopt;
    return result;
}

}  // namespace lockstep::engines
