#include <map>
#include <memory>
#include <utility>

#include "logic/game/play.hpp"
#include "logic/temporal/decide.hpp"
#include "logic/temporal/fair_cycles.hpp"
#include "logic/temporal/product.hpp"

namespace lockstep::logic::temporal {
namespace {

using Id = Equations::Id;

constexpr std::uint32_t least = 1;
constexpr std::uint32_t greatest = 2;

/// A formula in both polarities, so that negation is a swap.
struct Sides {
    Id holds;
    Id fails;

    Sides operator!() const { return {fails, holds}; }
};

constexpr Sides always_true{Equations::truth, Equations::falsity};

/// Every operator is reduced to EX, EU and EG. Each fixed point recurs only in itself, so the game has no alternation.
class CtlGame {
  public:
    CtlGame(const Claim& claim, const Space& space, Budget& budget)
        : claim_(claim),
          space_(space),
          budget_(budget),
          classes_(label_classes({&claim.formula}, space)),
          product_(build_product(
              space, budget,
              [&](std::uint32_t, lts::LabelId label, lts::StateId) { return std::span(&classes_[label], 1); },
              [](std::uint32_t) { return true; })),
          obligations_(obligations_of(claim.fairness, product_, space)),
          any_label_(equations_.keep(Flags(classes_.size(), 1))) {
        if (!claim.always_feasible) {
            fair_ = fairly_globally(always_true, true);
        }
    }

    Decision decide(Evidence evidence) {
        Game game = new_game();
        const Id formula = translate(claim_.formula).holds;
        const Vertex root = game.add(formula, first_position);
        const Outcome outcome = decide_game(game, root);
        Decision decision{.holds = outcome.holds, .asks_progress = asks_progress(claim_.formula, true)};
        if (evidence == Evidence::wanted && outcome.holds &&
            (!*outcome.holds || claim_.formula.quantifier == Quantifier::some)) {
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

    Game new_game() { return {equations_, product_.graph, product_.graph.states(), budget_}; }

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

    static bool asks_progress(const Formula& formula, bool positive) {
        const bool is_least = formula.op == Op::eventually || formula.op == Op::until;
        const bool is_greatest = formula.op >= Op::globally && !is_least;
        if (positive ? is_least && formula.quantifier == Quantifier::all
                     : is_greatest && formula.quantifier == Quantifier::some) {
            return true;
        }
        for (std::size_t i = 0; i < formula.operands.size(); ++i) {
            const bool flips = formula.op == Op::negation || (formula.op == Op::implication && i == 0);
            if (formula.op == Op::equivalence ? !formula.is_condition
                                              : asks_progress(formula.operands[i], positive != flips)) {
                return true;
            }
        }
        return false;
    }

    Sides atom(Flags nodes) {
        Flags others(nodes.size());
        std::ranges::transform(nodes, others.begin(), [](std::uint8_t flag) { return flag ^ 1; });
        return {equations_.atom(std::move(nodes)), equations_.atom(std::move(others))};
    }

    Sides condition(const Formula& formula) {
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

    Sides both(Sides a, Sides b) { return {equations_.all({a.holds, b.holds}), equations_.any({a.fails, b.fails})}; }
    Sides either(Sides a, Sides b) { return !both(!a, !b); }

    Sides step(Sides body) {
        return {equations_.modality(false, any_label_, body.holds), equations_.modality(true, any_label_, body.fails)};
    }

    /// E[meanwhile U goal] on all paths, fair or not; or with `weak`, E[meanwhile W goal].
    Sides reach(Sides meanwhile, Sides goal, bool weak = false) {
        const Sides self{equations_.fixpoint(weak ? greatest : least), equations_.fixpoint(weak ? least : greatest)};
        const Sides body = either(goal, both(meanwhile, step(self)));
        equations_.define(self.holds, body.holds);
        equations_.define(self.fails, body.fails);
        return self;
    }

    Sides until(Sides meanwhile, Sides goal) { return reach(meanwhile, both(goal, fair_)); }

    Sides fairly_globally(Sides body, bool is_condition) {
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
            const Id name = equations_.fixpoint(0);
            equations_.define(name, std::exchange(*side, name));
            recurrences_[name] = {cycles, is_condition};
        }
        if (product_.is_open) {  // more cycles may come
            recurs = either(recurs, {Equations::unknown, Equations::unknown});
        }
        return reach(body, recurs);
    }

    /// E[meanwhile W goal]
    Sides unless(Sides meanwhile, Sides goal, bool is_condition) {
        if (claim_.fairness.empty()) {
            return reach(meanwhile, goal, true);
        }
        const Sides finite = until(meanwhile, goal);
        return either(finite, fairly_globally(meanwhile, is_condition));
    }

    Sides translate(const Formula& formula) {
        if (formula.is_condition) {
            return condition(formula);
        }
        std::vector<Sides> parts;
        parts.reserve(formula.operands.size());
        for (const Formula& operand : formula.operands) {
            parts.push_back(translate(operand));
        }
        const Sides p = parts.front();
        const Sides q = parts.back();
        const bool some = formula.quantifier == Quantifier::some;
        const bool plain = std::ranges::all_of(formula.operands, &Formula::is_condition);
        switch (formula.op) {
            case Op::negation:
                return !p;
            case Op::implication:
                return either(!p, q);
            case Op::equivalence:
                return either(both(p, q), both(!p, !q));
            case Op::next:
                return some ? step(both(p, fair_)) : !step(both(!p, fair_));
            case Op::eventually:
                return some ? until(always_true, p) : !unless(!p, !always_true, plain);
            case Op::globally:
                return some ? unless(p, !always_true, plain) : !until(always_true, !p);
            case Op::until:
                return some ? until(p, q) : !unless(!q, both(!p, !q), plain);
            case Op::weak_until:
                return some ? unless(p, q, plain) : !until(!q, both(!p, !q));
            case Op::release:
                return some ? unless(q, both(p, q), plain) : !until(!p, !q);
            default:
                return junction(formula.op == Op::conjunction, parts);
        }
    }

    Sides junction(bool universal, const std::vector<Sides>& parts) {
        std::vector<Id> holds;
        std::vector<Id> fails;
        for (const Sides part : parts) {
            holds.push_back(part.holds);
            fails.push_back(part.fails);
        }
        return {equations_.junction(universal, holds), equations_.junction(!universal, fails)};
    }

    const Claim& claim_;
    const Space& space_;
    Budget& budget_;
    std::vector<std::uint32_t> classes_;
    Product product_;
    std::vector<Obligation> obligations_;
    Equations equations_;
    const Flags* any_label_;
    std::map<Id, Recurrence> recurrences_;
    Sides fair_ = always_true;  // some fair path starts here
};

}  // namespace

Decision decide_ctl(const Claim& claim, const Space& space, Evidence evidence, Budget& budget) {
    return CtlGame(claim, space, budget).decide(evidence);
}

}  // namespace lockstep::logic::temporal
