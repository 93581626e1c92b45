#include "logic/mcf/decide.hpp"

#include <algorithm>
#include <array>

#include "logic/game/play.hpp"
#include "logic/mcf/grounder.hpp"

namespace lockstep::logic::mcf {
namespace {

constexpr std::array<Effort, 4> efforts{{{64, 128}, {512, 4096}, {4096, 65'536}, {65'536, 1'048'576}}};
constexpr std::size_t efforts_on_a_part = 2;

void explain(Game& game, const Solution& solution, Vertex root, Decision& decision, Budget& budget) {
    const Play play = winning_play(game, solution, root, budget);
    if (*decision.holds && (play.branches || play.path.steps.empty())) {
        return;
    }
    if (play.branches) {
        decision.branches = winning_transitions(game, solution, play, budget);
    }
    decision.path = play.path;
    decision.path->tighten();
}

}  // namespace

Decision decide(const Node& formula, const Space& space, Evidence evidence, Budget& budget) {
    const NormalForm form(formula);
    const std::size_t most_vertices =
        std::max<std::size_t>(space.final ? 1 << 24 : 1 << 16, std::size_t{64} * space.known);
    Decision decision{.asks_progress = form.asks_progress};
    for (const Effort effort : std::span(efforts).first(space.final ? efforts.size() : efforts_on_a_part)) {
        Equations equations;
        const auto atom = [&](const data::Expr& condition) { return equations.atom(space.satisfying(condition)); };
        Grounder grounder(form, space.system.signature(), atom, effort, equations);
        Game game(equations, space.graph, space.known, budget);
        grounder.is_full = [&] { return game.arena().size() > most_vertices; };
        const Vertex root = game.add(grounder.root(), 0);
        const Outcome outcome = decide_game(game, root);
        decision.holds = outcome.holds;
        decision.reason = outcome.holds ? "" : grounder.reason();
        if (outcome.holds && evidence == Evidence::wanted && (!*outcome.holds || form.is_existential())) {
            explain(game, outcome.solution, root, decision, budget);
        }
        if (outcome.holds || !grounder.ran_out() || grounder.is_full()) {
            break;
        }
    }
    return decision;
}

}  // namespace lockstep::logic::mcf
