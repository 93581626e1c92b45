#include "equivalence/compare.hpp"

#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "equivalence/bisimulation.hpp"
#include "equivalence/formula_judge.hpp"
#include "equivalence/guesses.hpp"
#include "equivalence/inclusion.hpp"
#include "equivalence/levels.hpp"
#include "equivalence/rest_states.hpp"
#include "equivalence/runs.hpp"
#include "equivalence/simulation.hpp"

namespace lockstep::equivalence {
namespace {

using Flags = std::vector<std::uint8_t>;

/// What an attempt that may come to nothing is allowed, for graphs of this many transitions.
std::uint64_t modest_work(std::uint64_t transitions) { return 8 * transitions + 200'000; }

/// The expanded states that the root reaches.
std::vector<StateId> known_states(const Graph& graph, StateId root) {
    std::vector<StateId> found{root};
    Flags seen(graph.states());
    seen[root] = 1;
    for (std::size_t next = 0; next < found.size();) {
        checkpoint();
        const StateId state = found[next++];
        for (const Edge edge : state < graph.expanded() ? graph.edges(state) : std::span<const Edge>()) {
            if (std::exchange(seen[edge.target], 1) == 0) {
                found.push_back(edge.target);
            }
        }
    }
    std::erase_if(found, [&](StateId state) { return state >= graph.expanded(); });
    return found;
}

class Comparer {
  public:
    Comparer(std::vector<const notations::Model*> models, const Question& question, Budget& budget,
             Diagnostics& diagnostics)
        : models_(std::move(models)),
          question_(question),
          relation_(question.relation),
          budget_(budget),
          diagnostics_(diagnostics),
          labels_(alphabets(), question.relabelling, question.marks_count && relation_ != Relation::ioco) {}

    Comparison run() {
        question_.relabelling.warn_of_unused_names(alphabets(), diagnostics_);
        if (relation_ == Relation::ioco) {
            labels_.require_directions(question_.outputs, diagnostics_);
        }
        if (relation_ <= Relation::weak || relation_ == Relation::simulation) {
            by_states();
        } else {
            by_traces();
        }
        for (LabelId label = tau + 1; label < labels_.alphabet.size(); ++label) {
            for (const Side side : {left, right}) {
                if (has_[side][label] != 0 && may_have_[1 - side][label] == 0) {
                    result_.own_labels[side].push_back(labels_.alphabet[label].text);
                }
            }
        }
        return std::move(result_);
    }

  private:
    std::vector<const lts::Alphabet*> alphabets() const {
        return {&models_[left]->system->signature().labels, &models_[right]->system->signature().labels};
    }

    /// Notes the labels that occur in a side's states. If those are not all, it may have any that it declares.
    void note_labels(Side side, const Graph& graph, StateId root) {
        has_[side].assign(labels_.alphabet.size(), 0);
        for (const StateId state : known_states(graph, root)) {
            for (const Edge edge : graph.edges(state)) {
                has_[side][edge.label] = 1;
            }
        }
        may_have_[side] = has_[side];
        for (const LabelId label : labels_.of_model[side]) {
            may_have_[side][label] |= graph.expanded() == graph.states() ? 0 : 1;
        }
    }

    Rooted both_graphs() {
        Rooted both = whole_graph(models_, labels_, budget_);
        note_labels(left, both.graph, both.roots[left]);
        note_labels(right, both.graph, both.roots[right]);
        return both;
    }

    /// First on the models as they unfold, which is all that an early difference or a deterministic RIGHT needs. If
    /// that grows out of proportion, on both reduced together, where equivalent states need not be compared at all.
    void by_traces() {
        InclusionOutcome outcome;
        {
            std::array<Unfolding, 2> sides{Unfolding(*models_[left], labels_, left, budget_),
                                           Unfolding(*models_[right], labels_, right, budget_)};
            const auto is_too_much = [&](std::uint64_t work) {
                return !question_.on_the_fly ||
                       work > modest_work(sides[left].graph().transitions() + sides[right].graph().transitions());
            };
            outcome = find_discrepancy({sides[left], 0}, {sides[right], 0}, relation_, labels_, is_too_much, budget_);
            for (const Side side : {left, right}) {
                note_labels(side, sides[side].graph(), 0);
            }
            if (relation_ == Relation::ioco) {
                warn_unless_input_enabled(sides[left].graph());
                warn_of_divergence(sides[left]);
            }
        }
        if (!outcome.finished) {
            const Relation finer = is_strong(relation_) ? Relation::strong
                                   : relation_ == Relation::weak_trace || relation_ == Relation::weak_trace_inclusion
                                       ? Relation::branching
                                       : Relation::divergence;
            outcome = search(minimised(both_graphs(), finer, budget_), relation_, UINT64_MAX);
        }
        result_.holds = !outcome.discrepancy;
        if (outcome.discrepancy) {
            result_.difference = confirm(*outcome.discrepancy, models_, labels_, !is_strong(relation_), budget_);
        }
    }

    InclusionOutcome search(Rooted both, Relation relation, std::uint64_t most_work) {
        Unfolding system(std::move(both.graph), budget_);
        return find_discrepancy(
            {system, both.roots[left]}, {system, both.roots[right]}, relation, labels_,
            [&](std::uint64_t work) { return work > most_work; }, budget_);
    }

    void warn_unless_input_enabled(const Graph& graph) {
        std::vector<LabelId> inputs;
        for (LabelId label = 0; label < labels_.alphabet.size(); ++label) {
            if (labels_.directions[label] == lts::Direction::input) {
                inputs.push_back(label);
            }
        }
        for (const StateId state : known_states(graph, 0)) {
            const std::span<const Edge> edges = graph.edges(state);
            const auto missing =
                std::ranges::find_if(inputs, [&](LabelId input) { return edges_with(edges, input).empty(); });
            if (missing != inputs.end() && internal_edges(edges).empty()) {
                diagnostics_.warning({},
                                     "LEFT is not input-enabled: a stable state does not accept " +
                                         in_quotes(labels_.alphabet[*missing].text),
                                     "a trace that LEFT cannot follow counts as one that never happens, so refusing an "
                                     "input is no failure");
                return;
            }
        }
    }

    void warn_of_divergence(Unfolding& system) {
        const Graph& graph = system.graph();
        if (graph.expanded() == graph.states() &&
            std::ranges::any_of(known_states(graph, 0), [&](StateId state) { return system.diverges(state); })) {
            diagnostics_.warning({}, "LEFT can take internal steps for ever",
                                 "ioco does not count that as silence, so it is no failure");
        }
    }

    void by_states() {
        const bool simulates = relation_ == Relation::simulation;
        Rooted both = quotient(both_graphs(), simulates ? Relation::strong : relation_, budget_);
        std::optional<Distinction> formula = simulates ? refute_simulation(both, budget_) : std::nullopt;
        result_.holds = simulates ? !formula : both.roots[left] == both.roots[right];
        if (!result_.holds) {
            both = reachable(both.graph, both.roots, budget_);
            if (const auto stopped = until_stopped([&] { explain(both, std::move(formula)); })) {
                result_.why_no_formula = "the search for one stopped " + *stopped;
            }
        }
    }

    void explain(const Rooted& both, std::optional<Distinction> formula) {
        const bool weak = !is_strong(relation_);
        const std::uint64_t modest = modest_work(both.graph.transitions());
        Rooted plain = reachable(both.graph, both.roots, budget_);
        plain.graph = with_internal_loops(std::move(plain.graph), budget_);
        const Relation on_traces = relation_ == Relation::simulation ? Relation::trace_inclusion
                                   : weak                            ? Relation::weak_trace
                                                                     : Relation::trace;
        std::optional<Discrepancy> trace;
        until_stopped([&] { trace = search(std::move(plain), on_traces, modest).discrepancy; });
        if (trace) {
            result_.difference = confirm(*trace, models_, labels_, weak, budget_);
        }
        if (!formula) {  // with a trace at hand, it is worth only a short search for something shorter
            formula = distinguish(both, relation_, trace ? trace->trace.size() - 1 : SIZE_MAX,
                                  trace ? modest : 256 * modest, budget_);
        }

        FormulaJudge judge({lts::relabelled(models_[left]->system, question_.relabelling),
                            lts::relabelled(models_[right]->system, question_.relabelling)},
                           question_.marks_count, labels_, budget_);
        if (formula && both.graph.transitions() < 1'000'000) {
            formula->simplify([&] {
                const std::optional<std::string> text = judge.spell(*formula);
                return text && text->size() < 100'000 && judge.tells_apart(*text);
            });
        }
        std::optional<std::string> text = formula ? judge.spell(*formula) : std::nullopt;
        if (trace) {
            const auto path = judge.spell(Distinction::of_trace(trace->trace, weak, trace->side == right));
            text = path && (!text || path->size() <= text->size()) ? path : text;
        }
        if (text && !judge.tells_apart(*text)) {
            throw std::logic_error("the comparison found a formula that does not tell the models apart");
        }
        result_.why_no_formula = text ? "" : "it would be too large";
        result_.formula = std::move(text);
    }

    std::vector<const notations::Model*> models_;
    const Question& question_;
    Relation relation_;
    Budget& budget_;
    Diagnostics& diagnostics_;
    JointLabels labels_;
    std::array<Flags, 2> has_;
    std::array<Flags, 2> may_have_;
    Comparison result_;
};

}  // namespace

Comparison compare(const notations::Model& left_model, const notations::Model& right_model, const Question& question,
                   Budget& budget, Diagnostics& diagnostics) {
    std::optional<RestStates> rest;
    std::vector models{&left_model, &right_model};
    if (question.sees_rest) {
        rest.emplace(left_model, right_model);
        models = {&rest->model(left), &rest->model(right)};
    }
    Comparison comparison = Comparer(models, question, budget, diagnostics).run();
    comparison.is_certain = is_certain(comparison, {&left_model, &right_model}, budget);
    if (rest) {
        rest->strip(comparison, budget);
    }
    return comparison;
}

}  // namespace lockstep::equivalence
