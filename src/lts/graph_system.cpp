#include "lts/graph_system.hpp"

#include <bit>
#include <utility>

namespace lockstep::lts {
namespace {

class GraphSystem final : public System {
  public:
    explicit GraphSystem(std::shared_ptr<const Graph> graph) : graph_(std::move(graph)) {
        signature_.bits = std::bit_width(graph_->states());
        signature_.labels = graph_->labels();
    }

    const Signature& signature() const override { return signature_; }
    State initial() const override { return {0}; }
    std::vector<data::Value> values(StateView /*state*/) const override { return {}; }

    Stepper stepper() const override {
        return [graph = graph_](std::span<const Word> batch, Steps& steps) {
            std::size_t count = 0;
            for (const Word state : batch) {
                const std::span<const Edge> edges = graph->edges(state);
                __builtin_prefetch(edges.data());
                count += edges.size();
            }
            Steps::Room room = steps.extend(count, no_rule);
            for (std::uint32_t source = 0; source < batch.size(); ++source) {
                for (const Edge edge : graph->edges(batch[source])) {
                    *room.sources++ = source;
                    *room.labels++ = edge.label;
                    *room.targets++ = edge.target;
                }
            }
        };
    }

  private:
    std::shared_ptr<const Graph> graph_;
    Signature signature_;
};

}  // namespace

std::shared_ptr<const System> as_system(std::shared_ptr<const Graph> graph) {
    return std::make_shared<const GraphSystem>(std::move(graph));
}

}  // namespace lockstep::lts
