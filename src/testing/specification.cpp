#include "testing/specification.hpp"

#include <utility>

namespace lockstep::testing {
namespace {

equivalence::JointLabels directed_labels(const notations::Model& model, const std::set<std::string>& outputs,
                                         Diagnostics& diagnostics) {
    equivalence::JointLabels labels({&model.system->signature().labels}, {}, true);
    labels.require_directions(outputs, diagnostics);
    return labels;
}

lts::Graph reachable_graph(const notations::Model& model, const equivalence::JointLabels& labels, Budget& budget) {
    const equivalence::Rooted whole = equivalence::whole_graph({&model}, labels, budget);
    return equivalence::reachable(whole.graph, whole.roots, budget).graph;
}

}  // namespace

Specification::Specification(const notations::Model& model, const std::set<std::string>& outputs, Budget& budget,
                             Diagnostics& diagnostics)
    : labels_(directed_labels(model, outputs, diagnostics)),
      system_(reachable_graph(model, labels_, budget), budget),
      subsets_(system_, true, budget),
      start_(subsets_.set_of({0})) {}

std::optional<Belief> Specification::after(Belief belief, LabelId label) {
    if (label == delta) {
        return subsets_.after_silence(belief, labels_.directions);
    }
    const std::span<const Edge> found = equivalence::edges_with(subsets_.edges(belief), label);
    return found.empty() ? std::nullopt : std::optional(found.front().target);
}

std::vector<Edge> Specification::moves(Belief belief) {
    const std::optional<Belief> silent = after(belief, delta);
    std::vector<Edge> all;
    std::ranges::copy_if(subsets_.edges(belief), std::back_inserter(all),
                         [&](Edge edge) { return is_input(edge.label) == (silent == belief); });
    if (silent && silent != belief) {
        all.push_back({delta, *silent});
    }
    return all;
}

std::vector<Edge> Specification::Ways::by(std::size_t node, Edge last) const {
    std::vector<Edge> way{last};
    for (; node != 0; node = nodes[node].parent) {
        way.push_back(nodes[node].move);
    }
    std::ranges::reverse(way);
    return way;
}

Specification::Ways Specification::search(Belief from, const MoveTest& wanted, const MoveTest& usable,
                                          std::size_t most_beliefs) {
    ++searches_;
    const auto is_new = [&](Belief belief) {
        seen_in_.resize(subsets_.size());
        return std::exchange(seen_in_[belief], searches_) != searches_;
    };
    is_new(from);
    Ways ways{{{0, {delta, from}}}, std::nullopt};
    for (std::size_t i = 0; i < std::min(ways.nodes.size(), most_beliefs); ++i) {
        checkpoint();
        const Belief belief = ways.nodes[i].move.target;
        for (const Edge move : moves(belief)) {
            if (usable && !usable(belief, move)) {
                continue;
            }
            if (wanted(belief, move)) {
                ways.found = ways.by(i, move);
                return ways;
            }
            if (is_new(move.target)) {
                ways.nodes.push_back({i, move});
            }
        }
    }
    return ways;
}

std::optional<LabelId> Specification::find(std::string_view line, lts::Direction direction) const {
    for (const char* mark : {"", direction == lts::Direction::input ? "?" : "!"}) {
        if (const auto label = labels_.alphabet.find(mark + std::string(line));
            label && labels_.directions[*label] == direction) {
            return label;
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::testing
