#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "symbolic/bdd/graph.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic::bdd {

/// One state at one place, with the arc that led there, if one did.
struct Point {
    std::size_t place = 0;
    Bdd state;
    const Arc* arc = nullptr;

    Region region(const Graph& graph) const;
    bool is_in(const Region& region) const { return intersects(state, region[place]); }
};

/// A path through a graph. It has at least the point at which it starts.
struct Walk {
    std::vector<Point> points;

    /// If it is endless, the number of the point that its last one repeats.
    std::optional<std::size_t> loop;

    /// Goes on with a walk that starts where this one ends.
    void append(const Walk& more);
};

/// The steps of the model that a walk takes. `labels_of` tells which labels lead to a point with a tag.
Trail trail_of(const Walk& walk, const Encoding& encoding,
               const std::function<std::shared_ptr<const Flags>(std::uint32_t)>& labels_of = {});

/// A breadth-first search. Its layers are in the order of the least number of steps that reach them.
class Search {
  public:
    /// No path leaves `within`. With `returning`, the start counts as reached only when a path comes back to it.
    Search(const Graph& graph, const Region& start, Region within, Encoding& encoding, bool returning = false);

    /// Adds a layer, unless all is found.
    bool advance();

    const Region& reached() const { return reached_; }
    std::size_t layers() const { return layers_.size(); }
    const Region& layer(std::size_t number) const { return layers_[number].region; }

    Point some_point(const Region& region) const;

    /// A shortest way to something in `goal`, which is a part of the layer.
    Walk way_to(std::size_t layer, const Region& goal) const;

    /// A shortest way to the goal, for which the search goes as far as it needs.
    std::optional<Walk> find(const Region& goal);

  private:
    struct Layer {
        Region region;
        std::size_t first_source;  // it is reached from the layers between this one and itself
        bool by_steps;
    };

    std::size_t step_back(std::size_t layer, std::vector<Point>& points) const;

    const Graph& graph_;
    Region within_;
    Encoding& encoding_;
    std::size_t first_counted_;
    Region reached_;
    std::vector<Layer> layers_;
    std::size_t first_unstepped_ = 0;
    std::size_t steps_ = 0;
};

}  // namespace lockstep::symbolic::bdd
