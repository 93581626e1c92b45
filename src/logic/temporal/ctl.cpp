#include <map>
#include <memory>
#include <utility>

#include "logic/game/play.hpp"
#include "logic/temporal/ctl_equations.hpp"
#include "logic/temporal/decide.hpp"
#include "logic/temporal/fair_cycles.hpp"
#include "logic/temporal/product.hpp"

namespace lockstep::logic::temporal {
namespace {

using Id = Equations::Id;

class CtlGame : CtlEquations {
  public:
    CtlGame(const Claim& claim, const Space& space, Budget& budget)
        : CtlEquations(claim, no_step(space) + 1),
          claim_(claim),
          space_(space),
          budget_(budget),
          classes_(label_classes({&claim.formula}, space.graph.labels())),
          product_(build_product(
              space, budget,
              [&](std::uint32_t, lts::LabelId label, lts::StateId) { return std::span(&classes_[label], 1); },
              [](std::uint32_t) { return true; })),
          obligations_(obligations_of(claim.fairness, product_, space)) {}

    Decision decide(Evidence evidence) {
        const Id formula = translate_claim();
        Game game = new_game();
        const Vertex root = game.add(formula, first_position);
        const Outcome outcome = decide_game(game, root);
        Decision decision{.holds = outcome.holds, .asks_progress = asks_progress()};
        if (evidence == Evidence::wanted && outcome.holds && wants_evidence(*outcome.holds)) {
            explain(game, outcome.solution, root, decision);
        }
        return decision;
    }

  private:
    static constexpr lts::StateId first_position = 1;

    /// The nodes on a fair cycle within a formula, as an atom.
    struct Recurrence {
        std::shared_ptr<FairCycles> cycles;
        bool within_condition;
    };

    Game new_game() { return {equations, product_.graph, product_.graph.states(), budget_}; }

    void explain(Game& game, const Solution& solution, Vertex root, Decision& decision) {
        const auto stays = [&](lts::StateId node) { return space_.graph.edges(product_.nodes[node].state).empty(); };
        const Play play = winning_play(game, solution, root, budget_, stays);
        Path path = play.path;
        path.steps.insert(path.steps.begin(), {no_step(space_), first_position});
        path.loop = path.loop ? std::optional(*path.loop + 1) : std::nullopt;
        if (play.branches || !close_fairly(game, play, path)) {
            if (*decision.holds) {
                return;
            }
            decision.branches.emplace();
            for (const auto& [node, edge] :
                 claim_.fairness.empty() ? winning_transitions(game, solution, play, budget_) : all_from(path)) {
                if (edge.label != no_step(space_) && edge.target != Product::beyond) {
                    decision.branches->push_back(
                        {product_.nodes[node].state, {edge.label, product_.nodes[edge.target].state}});
                }
            }
        }
        decision.path = product_.project(path, space_);
    }

    /// If the play ends on a fair cycle, adds that to the path. False if the path then still does not show it all.
    bool close_fairly(const Game& game, const Play& play, Path& path) const {
        const auto found = recurrences_.find(game.node_of(play.last_of_formula()));
        if (found == recurrences_.end()) {
            return true;
        }
        const auto& [cycles, within_condition] = found->second;
        const lts::StateId end = path.steps.back().target;
        if (!within_condition || !cycles->passes_through(end)) {
            return false;
        }
        path.loop = path.steps.size();
        std::ranges::copy(cycles->cycle_from(end), std::back_inserter(path.steps));
        return true;
    }

    /// The path and all that can follow it. Fairness depends on what could have happened, so nothing is left out.
    std::vector<Transition> all_from(const Path& path) const {
        std::vector<Transition> transitions = path.transitions(0);
        std::vector<lts::StateId> queue{path.steps.back().target};
        Flags seen(product_.nodes.size());
        seen[queue.front()] = 1;
        for (std::size_t i = 0; i < queue.size(); ++i) {
            checkpoint();
            for (const lts::Edge edge : product_.graph.edges(queue[i])) {
                transitions.emplace_back(queue[i], edge);
                if (edge.target != Product::beyond && std::exchange(seen[edge.target], 1) == 0) {
                    queue.push_back(edge.target);
                }
            }
        }
        return transitions;
    }

    Sides atom(Flags nodes) {
        Flags others(nodes.size());
        std::ranges::transform(nodes, others.begin(), [](std::uint8_t flag) { return flag ^ 1; });
        return {equations.atom(std::move(nodes)), equations.atom(std::move(others))};
    }

    Sides condition(const Formula& formula) override {
        std::vector<lts::LabelId> example(classes_.size());
        for (lts::LabelId label = 0; label < classes_.size(); ++label) {
            example[classes_[label]] = label;
        }
        const Condition table(formula, space_);
        Flags nodes(product_.nodes.size());
        for (lts::StateId node = 0; node < nodes.size(); ++node) {
            nodes[node] = table.holds(example[product_.nodes[node].memory], product_.nodes[node].state) ? 1 : 0;
        }
        return atom(std::move(nodes));
    }

    Sides recurring(Sides body, bool is_condition) override {
        Game game = new_game();
        std::vector<Vertex> vertices(product_.nodes.size());
        for (lts::StateId node = 0; node < vertices.size(); ++node) {
            vertices[node] = game.add(body.holds, node);
        }
        const Solution solution = game.solve(false);
        Flags allowed(vertices.size());
        for (lts::StateId node = first_position; node < vertices.size(); ++node) {
            allowed[node] = solution.winner[vertices[node]] == Player::verifier ? 1 : 0;
        }
        const auto cycles = std::make_shared<FairCycles>(product_, obligations_, allowed, budget_);
        for (lts::StateId node = 0; node < allowed.size(); ++node) {
            allowed[node] = cycles->passes_through(node) ? 1 : 0;
        }
        Sides recurs = atom(std::move(allowed));
        for (Id* side : {&recurs.holds, &recurs.fails}) {  // named, so that a play that ends there is recognised
            const Id name = equations.fixpoint(0);
            equations.define(name, std::exchange(*side, name));
            recurrences_[name] = {cycles, is_condition};
        }
        // In a part of the space, more cycles may come.
        return product_.is_open ? either(recurs, {Equations::unknown, Equations::unknown}) : recurs;
    }

    const Claim& claim_;
    const Space& space_;
    Budget& budget_;
    std::vector<std::uint32_t> classes_;
    Product product_;
    std::vector<Obligation> obligations_;
    std::map<Id, Recurrence> recurrences_;
};

}  // namespace

Decision decide_ctl(const Claim& claim, const Space& space, Evidence evidence, Budget& budget) {
    return CtlGame(claim, space, budget).decide(evidence);
}

}  // namespace lockstep::logic::temporal
