#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "transform/engine/remarks.hpp"

namespace lockstep::transform {

/// What is left of a run's links when they are written one by one to objects that behave as EMF's do.
class LinkTable {
  public:
    /// It stands for the link back through the opposite too. If either is a containment, it is this one.
    struct Entry {
        ObjectId source = 0;
        FeatureId reference = 0;
        ObjectId target = 0;
        bool is_live = true;
        bool is_own = true;  // and not a link of another output
        const OutputLink* cause = nullptr;
    };

    LinkTable(const Run& run, Remarks& remarks);

    void write(const OutputLink& link, bool is_own);

    /// Takes the newest link out of each cycle of containments.
    void break_cycles();

    /// In the order of writing.
    std::span<const Entry> entries() const { return entries_; }

    /// Or `unbound`.
    ObjectId container(ObjectId object) const {
        return is_live(containers_[object]) ? entries_[containers_[object]].source : unbound;
    }

  private:
    using Slot = std::pair<ObjectId, FeatureId>;
    using Triple = std::tuple<ObjectId, FeatureId, ObjectId>;
    static constexpr std::uint32_t none = UINT32_MAX;

    bool is_live(std::uint32_t entry) const { return entry != none && entries_[entry].is_live; }
    const Link* loop_at(const OutputLink& link, ObjectId object) const;
    bool extend_chain(Entry& entry);
    bool is_repeat(const Entry& entry);
    void fill(Slot slot, const Entry& entry);
    void contain(const Entry& entry);

    const Run& run_;
    const metamodel::Metamodel& metamodel_;
    Remarks& remarks_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> containers_;             // for each object, the entry that gave it one
    absl::flat_hash_map<Slot, std::uint32_t> singles_;  // the entry in each single-valued reference
    absl::flat_hash_map<Triple, std::uint32_t> listed_;
    absl::flat_hash_map<Slot, ObjectId> chain_ends_;
    absl::flat_hash_set<Triple> chained_;
};

}  // namespace lockstep::transform
