#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "transform/engine/constraints.hpp"

namespace lockstep::transform {

/// Finds the occurrences of one pattern. It plans as it goes: binding a node narrows the choices of its neighbours
/// through the indexes, and the node that is narrowed most comes next, so a skewed model cannot mislead it as it would
/// a plan made from averages. A dead end jumps back to the last node that had a part in it (Prosser's conflict-directed
/// backjumping), and an object that fails whatever the other nodes take is not tried again.
///
/// Nodes that are bound at a call keep their objects, and the others are unbound again after it.
class Search {
  public:
    /// Returns whether to go on.
    using Visitor = absl::FunctionRef<bool()>;

    /// An occurrence must also satisfy `more`.
    Search(Scene& scene, const Pattern& pattern, std::vector<Constraint> more = {});

    /// Visits each occurrence once. Returns false if the visitor stopped it.
    bool each(Visitor visit);

    /// Visits at least one occurrence for each way to bind `keys`.
    void each_by(std::span<const NodeId> keys, Visitor visit);

    bool exists() {
        return !each([] { return false; });
    }

    /// The first object that the node takes in any occurrence, or `unbound`.
    ObjectId least(NodeId node);

  private:
    /// A bit for each node of the pattern. The last stands for all further ones, and for all that is around it.
    using Mask = std::uint64_t;
    static constexpr Mask elsewhere = Mask{1} << 63;
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Domain {
        Choices choices;
        std::uint32_t origin = none;  // the constraint that gave them
        bool is_joined = false;       // to a bound node
    };

    struct Slot {
        NodeId node = 0;
        Mask bit = 0;
        Mask neighbours = 0;
        bool is_key = false;
        std::span<const ObjectId> extent;
        std::span<const std::uint8_t> layers;  // that it sees, or empty for all
        Domain domain;
        absl::InlinedVector<std::uint32_t, 8> constraints;
    };

    /// Of the first `tried` objects of a span, those that may be in an occurrence.
    struct Survivors {
        std::vector<ObjectId> objects;
        std::size_t tried = 0;
    };

    bool start(Visitor visit);
    bool is_bound(const Slot& slot) const { return scene_.binding[slot.node] != unbound; }
    bool admits(const Slot& slot, ObjectId object) const;
    bool propagate(std::uint32_t constraint);
    void undo(std::size_t mark);
    Slot* choose();
    std::size_t size_of(const Slot& slot) const;

    // These return the bound nodes that must change for anything new to be found.
    Mask descend();
    Mask branch(Slot& slot);
    Mask attempt(Slot& slot, ObjectId object);

    Scene& scene_;
    std::vector<Constraint> constraints_;
    std::vector<Mask> masks_;  // for each constraint
    std::vector<Slot> slots_;
    absl::InlinedVector<std::uint32_t, 16> slot_of_;  // for each node
    absl::InlinedVector<std::pair<Slot*, Domain>, 8> trail_;
    std::map<std::tuple<NodeId, const ObjectId*, std::size_t>, Survivors> survivors_;

    // Of the call under way.
    const Visitor* visit_ = nullptr;
    Mask keys_ = 0;
    Mask dead_end_ = 0;  // the nodes that made `propagate` fail
    std::size_t found_ = 0;
    bool is_stopped_ = false;
    Slot* goal_ = nullptr;  // of `least`, which wants only objects before `limit_`
    ObjectId limit_ = unbound;
};

}  // namespace lockstep::transform
