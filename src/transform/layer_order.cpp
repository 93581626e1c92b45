#include "transform/layer_order.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::transform {
namespace {

void check_source_limits(const draft::Transformation& draft) {
    std::size_t runs = 0;
    std::size_t rules = 0;
    for (const draft::Source& source : draft.sources) {
        runs += std::max<std::size_t>(source.previous.size(), 1);
        rules += source.previous.size() * source.rules.size();
        if (runs > draft::max_layer_runs || rules > draft::max_rules) {
            throw InputError(source.location,
                             fmt::format("a transformation may have at most {} ports and layers, and {} rules",
                                         draft::max_layer_runs, draft::max_rules),
                             "a layer and its rules count once for each predecessor");
        }
    }
}

/// `waiting` is a layer that never gets its turn.
[[noreturn]] void blame_waiting(const draft::Transformation& draft, const std::vector<bool>& is_done,
                                std::size_t waiting) {
    std::vector<bool> is_seen(draft.sources.size());
    while (!is_seen[waiting]) {
        is_seen[waiting] = true;
        const draft::Source& layer = draft.sources[waiting];
        if (layer.previous.empty()) {
            throw InputError(layer.location, "this layer has no predecessor", "it must follow a port or another layer");
        }
        waiting = *std::ranges::find_if(layer.previous, [&](std::size_t source) { return !is_done[source]; });
    }
    throw InputError(draft.sources[waiting].location, "this layer comes after itself",
                     "its predecessors form a cycle, where they must lead back to a port");
}

}  // namespace

std::vector<LayerRun> order_layers(const draft::Transformation& draft, Diagnostics& diagnostics) {
    check_source_limits(draft);
    const std::vector<draft::Source>& sources = draft.sources;
    std::vector<bool> is_done(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        is_done[index] = sources[index].is_port;
    }
    std::vector<LayerRun> runs;
    std::vector<LayerId> last_run(sources.size());
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const std::vector<std::size_t>& previous = sources[index].previous;
            if (is_done[index] || previous.empty() ||
                !std::ranges::all_of(previous, [&](std::size_t source) { return is_done[source]; })) {
                continue;
            }
            for (const std::size_t before : previous) {
                last_run[index] = static_cast<LayerId>(runs.size());
                runs.push_back(sources[before].is_port
                                   ? LayerRun{index, before, std::nullopt}
                                   : LayerRun{index, runs[last_run[before]].port, last_run[before]});
            }
            is_done[index] = true;
            goes_on = true;
        }
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (!is_done[index] && sources[index].previous.empty() && sources[index].rules.empty()) {
            diagnostics.warning(sources[index].location, "this layer has no predecessor and no rules",
                                "it is left out");
        } else if (!is_done[index]) {
            blame_waiting(draft, is_done, index);
        }
    }
    if (runs.empty()) {
        throw InputError(draft.location, "this transformation has no layers");
    }
    return runs;
}

}  // namespace lockstep::transform
