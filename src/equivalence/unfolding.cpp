#include "equivalence/unfolding.hpp"

namespace lockstep::equivalence {
namespace {

/// A stored graph may have unreachable states, which must not count against the limit.
bool can_use_stored(const notations::Model& model, const Budget& budget) {
    return model.graph && model.graph->states() <= budget.limits().max_states.value_or(UINT64_MAX);
}

}  // namespace

Rooted whole_graph(const std::vector<const notations::Model*>& models, const JointLabels& labels, Budget& budget) {
    Rooted whole{Graph(labels.alphabet, 0), {}};
    for (std::size_t i = 0; i < models.size(); ++i) {
        const notations::Model& model = *models[i];
        const StateId offset = whole.roots.emplace_back(whole.graph.states());
        if (can_use_stored(model, budget)) {
            append(whole.graph, *model.graph, 0, labels.of_model[i], offset, budget);
        } else if (Graph explored = explore::build_graph(*model.system, budget); i == 0) {
            whole.graph = with_labels(std::move(explored), labels.alphabet, labels.of_model[i], budget);
        } else {
            append(whole.graph, explored, 0, labels.of_model[i], offset, budget);
        }
    }
    return whole;
}

Unfolding::Unfolding(const notations::Model& model, const JointLabels& labels, std::size_t index, Budget& budget)
    : graph_(labels.alphabet, 1), budget_(budget), new_label_(labels.of_model[index]) {
    if (can_use_stored(model, budget)) {
        append(graph_, *model.graph, 0, new_label_, 0, budget);
    } else {
        search_ = std::make_unique<explore::Search>(*model.system, budget, std::vector<explore::Goal>(),
                                                    explore::Keep::graph);
    }
}

void Unfolding::deepen() {
    search_->advance();
    append(graph_, search_->graph(), graph_.expanded(), new_label_, 0, budget_);
    if (search_->complete()) {
        search_ = nullptr;
    }
}

bool Unfolding::diverges(StateId state) {
    return divergence_.start_at(state, [&](StateId from, std::size_t i) {
        const std::span<const Edge> out = edges(from);
        return i < out.size() && out[i].label == tau ? std::optional(out[i].target) : std::nullopt;
    });
}

}  // namespace lockstep::equivalence
