#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/packet.hpp"
#include "base/team.hpp"
#include "data/expr.hpp"
#include "explore/extent.hpp"
#include "explore/graph_builder.hpp"
#include "explore/state_store.hpp"
#include "explore/venue.hpp"
#include "lts/graph.hpp"
#include "lts/system.hpp"
#include "lts/trace.hpp"

namespace lockstep::explore {

class PartReader;

/// A kind of state to look for: one where `condition` or `test` has the value `wanted`, or with neither a deadlock.
struct Goal {
    const data::Expr* condition = nullptr;
    bool wanted = true;
    bool traced = true;  // otherwise its trace stays empty, and tells only that it was found
    lts::Predicate (*test)(const lts::System&) = nullptr;
};

enum class Keep : std::uint8_t { states, graph };

/// Breadth-first search, a layer at a time. Nothing that it tells depends on the number of threads or ranks, or on
/// whether it was resumed. All ranks make the same calls and get the same answers; they cannot keep a graph.
class Search {
  public:
    Search(const lts::System& system, Budget& budget, std::vector<Goal> goals = {}, Keep keep = Keep::states,
           Venue venue = {});
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search();

    /// Looks for the goals in the newest layer and finds the next one. Throws `Stopped` at a limit; what was found
    /// until then can still be asked for, but the search cannot go on.
    void advance();
    void finish();

    /// For a caller that is stopped between two layers: tells the other ranks, and writes the checkpoint.
    void stop(const std::string& reason);

    /// Has `call` called once, on any of the search's threads, as soon as there are more states than this.
    void when_past(std::uint64_t states, std::function<void()> call);

    bool complete() const { return is_complete_; }
    std::size_t expanded_layers() const { return layers_.size() - 2; }
    std::uint64_t states() const;
    Extent extent(std::optional<std::string> stopped = {}) const;

    /// A shortest trace to a state of the goal, once one is found.
    const std::optional<lts::Trace>& trace_to(std::size_t goal) const { return traces_[goal]; }

    /// The state after each step of that trace.
    std::span<const lts::State> states_to(std::size_t goal) const { return paths_[goal]; }

    /// Whether a step so far has met the mark, or has come from the rule.
    bool has_met(std::size_t mark) const;
    bool has_used(lts::RuleId rule) const;
    const lts::Signature& signature() const { return system_.signature(); }

    /// With `Keep::graph`: the states in breadth-first order, with the transitions out of all but the newest layer.
    const lts::Graph& graph() const { return builder_->graph(); }
    lts::Graph take_graph() { return builder_->take_graph(); }
    lts::StateView state(lts::StateId id) const { return store_.states(builder_->stored_as(id), 1); }

  private:
    struct Worker;

    struct Size {
        std::uint64_t states = 0;
        std::uint64_t transitions = 0;
    };

    /// The state with which a goal was found, and its layer.
    struct Sighting {
        std::size_t layer = SIZE_MAX;
        lts::State state;
    };

    unsigned rank() const;
    std::uint64_t stored() const { return store_.size() + elsewhere_.states; }
    bool has_room_for_more() const { return stored() <= budget_.limits().max_states.value_or(UINT64_MAX); }
    std::uint64_t own_transitions() const;
    std::string describe() const;
    std::size_t batches_in(std::size_t layer) const;
    std::span<const Word> batch_of(std::size_t layer, std::size_t index) const;
    Worker& worker(unsigned member);
    bool visit(Worker& worker, std::size_t index, const std::function<bool(Worker&)>& keep_steps);
    void with_room(std::size_t count, std::optional<std::string>& stopped,
                   const std::function<bool(Worker&, std::size_t)>& task);
    std::optional<std::string> expand_layer();
    void add_layer();
    void pack_usage(Packer& out) const;
    void add_usage(Unpacker& in);

    // search_goals.cpp
    void find_deadlocks(Worker& worker, std::span<const Word> batch) const;
    void look_for_goals(Worker& worker, std::span<const Word> batch);
    lts::State take_sighted(std::size_t goal);
    void trace_new_goals();
    lts::State least_parent(const lts::State& state, std::size_t layer);
    lts::Trace trace_back(lts::State state, std::vector<lts::State>& path);

    // search_ranks.cpp
    std::vector<PacketView> post_round(std::size_t& next_batch, bool storing);
    std::optional<std::string> expand_layer_on_ranks();
    void count_elsewhere(unsigned rank, Size size);
    void compare_notes(std::optional<std::string>& stopped, bool& saves);

    // search_checkpoint.cpp
    void save();
    void restore_notes();
    void restore_states(PartReader& in, bool is_own);
    void restore_edges(PartReader& in);
    void restore_layer();

    const lts::System& system_;
    Budget& budget_;
    std::vector<Goal> goals_;
    Venue venue_;
    std::vector<Sighting> sightings_;
    std::vector<std::optional<lts::Trace>> traces_;
    std::vector<std::vector<lts::State>> paths_;
    std::size_t width_;
    std::size_t batch_size_;
    std::vector<std::uint64_t> layers_;  // layer i is the stored states from layers_[i] to layers_[i + 1]
    std::uint64_t stored_before_ = 1;    // on all ranks, before the newest layer is expanded
    bool is_complete_ = false;
    bool has_stopped_ = false;
    Size elsewhere_;                                // on the other ranks
    std::size_t batches_a_round_ = 4;               // for each thread
    std::vector<std::uint64_t> transitions_after_;  // each layer, for a checkpoint
    std::optional<GraphBuilder> builder_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::atomic<std::uint64_t> alarm_at_ = UINT64_MAX;
    std::function<void()> alarm_;
    Team team_;
    StateStore store_;
};

/// The whole state space. Throws `Stopped` at a limit.
lts::Graph build_graph(const lts::System& system, Budget& budget);

}  // namespace lockstep::explore
