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

/// Depth first: as soon as one state on the path is found to diverge, they all do.
bool Unfolding::diverges(StateId state) {
    const auto status = [&](StateId id) -> Divergence& {
        divergence_.grow(graph_.states());
        return divergence_[id];
    };
    std::vector<std::pair<StateId, std::size_t>> path;
    for (StateId next = state; status(state) < Divergence::yes;) {
        checkpoint();
        if (status(next) == Divergence::unknown) {
            status(next) = Divergence::being_tried;
            path.emplace_back(next, 0);
        } else if (status(next) != Divergence::no) {
            for (const auto& [member, tried] : path) {
                status(member) = Divergence::yes;
            }
            break;
        }
        auto& [top, tried] = path.back();
        if (const std::span<const Edge> out = edges(top); tried < out.size() && out[tried].label == tau) {
            next = out[tried++].target;
        } else {
            status(next = top) = Divergence::no;
            path.pop_back();
        }
    }
    return status(state) == Divergence::yes;
}

}  // namespace lockstep::equivalence
