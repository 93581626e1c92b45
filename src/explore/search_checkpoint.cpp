// What a search keeps in a checkpoint. It resumes by taking its layers from there, one by one, so that whoever drives
// it sees just what the first run saw.
//
// A layer is the transitions so far on all ranks, and the number and the words of the states that it found. With a
// graph they are in the graph's order, and the edges of each state that it expanded follow, after their number.

#include <algorithm>

#include "explore/checkpoint.hpp"
#include "explore/search_worker.hpp"

namespace lockstep::explore {

void Search::save() {
    Packer notes;
    pack_usage(notes);
    for (const Sighting& sighting : sightings_) {
        notes.number(sighting.layer).words(sighting.layer < expanded_layers() ? sighting.state : lts::State());
    }
    venue_.checkpoint->write(expanded_layers(), std::move(notes.packet), [&](std::size_t layer, PartWriter& out) {
        const std::uint64_t first = layers_[layer + 1];
        const std::uint64_t end = layers_[layer + 2];
        out.add(transitions_after_[layer]);
        out.add(end - first);
        if (!builder_) {
            out.add(store_.states(first, end - first));
            return;
        }
        for (std::uint64_t id = first; id < end; ++id) {
            out.add(state(id));
        }
        for (std::uint64_t id = layers_[layer]; id < first; ++id) {
            out.add(graph().edges(id).size());
            for (const lts::Edge edge : graph().edges(id)) {
                out.add(Word{edge.label} << 32 | edge.target);
            }
        }
    });
}

void Search::restore_notes() {
    Unpacker notes(venue_.checkpoint->notes());
    add_usage(notes);
    for (Sighting& sighting : sightings_) {
        sighting.layer = notes.number();
        const PacketView state = notes.words();
        sighting.state.assign(state.begin(), state.end());
    }
}

void Search::restore_states(PartReader& in, bool is_own) {
    constexpr std::uint64_t at_once = 4096;
    for (std::uint64_t left = in.next(); left > 0; left -= std::min(left, at_once)) {
        budget_.poll([&] { return "resuming, " + describe(); });
        std::span<const Word> states = in.next(std::min(left, at_once) * width_);
        if (!is_own) {
            worker(0).outbox.post(states);
            states = worker(0).outbox.words_for(rank());
        }
        store_.append(states);
        worker(0).outbox.clear();
    }
}

void Search::restore_edges(PartReader& in) {
    builder_->adopt_states(store_.size());
    Ticker tick(budget_, "resuming");
    while (graph().expanded() < layers_.back()) {
        tick();
        const std::span<const Word> edges = in.next(in.next());
        std::ranges::transform(edges, builder_->adopt_edges(edges.size()).begin(), [](Word edge) {
            return lts::Edge{static_cast<lts::LabelId>(edge >> 32), static_cast<lts::StateId>(edge)};
        });
    }
}

void Search::restore_layer() {
    const std::size_t layer = expanded_layers();
    if (layer == 0) {
        restore_notes();
    }
    venue_.checkpoint->read(layer, [&](PartReader& in, bool is_own) {
        const std::uint64_t transitions = in.next();
        restore_states(in, is_own);
        if (builder_) {
            restore_edges(in);
        }
        worker(0).transitions = rank() == 0 ? transitions : 0;
    });
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (sightings_[goal].layer == layer) {
            worker(0).sighted[goal] = sightings_[goal].state;
        }
    }
}

}  // namespace lockstep::explore
