#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// The containment trees of a model, numbered so that what an object contains is an interval.
class Forest {
  public:
    explicit Forest(const metamodel::Model& model);

    /// At any depth.
    bool contains(ObjectId outer, ObjectId inner) const {
        return place_[outer] < place_[inner] && place_[inner] < end_[outer];
    }

    /// Whether the objects' own numbers are in that order, as in a model that was read from a file.
    bool is_in_order() const { return is_in_order_; }

    /// Some of the objects, prepared for the queries below.
    struct Selection {
        std::vector<ObjectId> members;     // in the forest's order
        std::vector<ObjectId> above;       // for each object, the nearest member that contains it
        std::vector<std::uint32_t> depth;  // and how many do
    };

    Selection select(std::span<const ObjectId> objects) const;
    std::span<const ObjectId> descendants(const Selection& selection, ObjectId object) const;

    /// Changes `path`, the answer for some other object, to the members that contain this one, the outermost first.
    static void ancestors(const Selection& selection, ObjectId object, std::vector<ObjectId>& path);

  private:
    std::vector<ObjectId> parent_;
    std::vector<ObjectId> order_;
    std::vector<std::uint32_t> place_;
    std::vector<std::uint32_t> end_;
    bool is_in_order_ = true;
};

}  // namespace lockstep::transform
