#include "explore/graph_builder.hpp"

#include <numeric>

#include "base/text.hpp"

namespace lockstep::explore {

GraphBuilder::GraphBuilder(const lts::Alphabet& labels, std::size_t batch_size)
    : batch_size_(batch_size), graph_(labels, 1) {
    stored_as_.push_back(0);
    renamed_.push_back(1);
}

void GraphBuilder::record(std::size_t batch, std::size_t sources, const lts::Steps& steps,
                          std::span<const std::uint64_t> numbers) {
    auto& [first, edges] = batches_[batch];
    first.assign(sources + 2, 0);
    for (const std::uint32_t source : steps.sources()) {
        ++first[source + 2];
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
    edges.resize(steps.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[first[steps.sources()[i] + 1]++] = {steps.labels()[i], static_cast<lts::StateId>(numbers[i])};
    }
}

void GraphBuilder::adopt_states(std::uint64_t stored) {
    renamed_.grow(stored);
    stored_as_.grow(stored);
    std::iota(stored_as_.begin() + graph_.states(), stored_as_.end(), graph_.states());
    std::iota(renamed_.begin() + graph_.states(), renamed_.end(), graph_.states() + 1);
    graph_.grow_to(stored);
}

void GraphBuilder::finish_layer(std::uint64_t stored, Budget& budget) {
    if (stored > lts::max_graph_states) {
        throw Stopped("at the " + counted(lts::max_graph_states, "state") + " that a stored graph can have");
    }
    const lts::StateId begin = graph_.expanded();
    const lts::StateId end = graph_.states();
    renamed_.grow(stored);
    stored_as_.grow(stored + 1);
    graph_.grow_to(stored);

    const auto edges_of = [&](lts::StateId state) {
        const std::size_t place = stored_as_[state] - begin;
        const Batch& batch = batches_[place / batch_size_];
        const std::uint32_t* const first = &batch.first[place % batch_size_];
        return std::span(batch.edges).subspan(first[0], first[1] - first[0]);
    };
    Ticker tick(budget, "numbering states");
    lts::StateId next = end;
    for (lts::StateId state = begin; state < end; ++state) {
        tick();
        if (end - state > 8) {
            __builtin_prefetch(edges_of(state + 8).data());
        }
        const std::span<const lts::Edge> edges = edges_of(state);
        lts::Edge* added = graph_.expand_next(edges.size()).data();
        for (const lts::Edge edge : edges) {  // without a branch, which would be guessed wrong half the time
            std::uint32_t& name = renamed_[edge.target];
            const auto is_new = static_cast<std::uint32_t>(name == 0);
            stored_as_[next] = edge.target;
            next += is_new;
            name |= next & -is_new;
            *added++ = {edge.label, name - 1};
        }
    }
    batches_.clear();
}

}  // namespace lockstep::explore
