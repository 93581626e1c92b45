#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/ranks.hpp"
#include "explore/checkpoint_files.hpp"
#include "explore/manifest.hpp"

namespace lockstep::explore {

/// The finished layers of a search, in a folder.
///
/// Each rank of each run appends to a file of its own, its part. Once all parts are on the disk, the first rank
/// replaces the manifest, which says how much of each counts. So the folder is whole at every moment.
class Checkpoint {
  public:
    struct Plan {
        std::string folder;
        bool resume = false;
        std::chrono::duration<double> interval = std::chrono::seconds(10);
        Identity identity;

        /// Told when writing starts to fail. The search goes on.
        std::function<void(const Diagnostic&)> warn;
    };

    /// Verifies what the folder holds. All ranks call this, and `write`, together. Throws `InputError`.
    Checkpoint(Plan plan, Ranks* ranks, Budget& budget);

    /// What earlier runs left.
    std::size_t layers() const { return old_layers_; }
    const Packet& notes() const { return manifest_.notes; }

    /// Calls `take` on each part that may have states of this rank in the layer; with `is_own` it has no others.
    /// The layers are read in order, and each to its end.
    void read(std::size_t layer, const std::function<void(PartReader& in, bool is_own)>& take);

    bool is_due() const { return Budget::Clock::now() - written_at_ >= plan_.interval; }

    /// Brings the folder up to this many layers, with `put` for each new one. It heeds no limit.
    void write(std::size_t layers, Packet notes, const std::function<void(std::size_t layer, PartWriter& out)>& put);

  private:
    std::string manifest_path() const { return plan_.folder + "/search.checkpoint"; }
    std::string part_path(std::size_t run, unsigned rank) const;
    std::string claim_folder();
    void require_same_job(const Identity& theirs) const;
    std::vector<PartReader> parts_to_read(std::size_t run) const;
    void record(std::size_t layers, Packet notes, std::span<const PacketView> reports);

    Plan plan_;
    Ranks alone_;
    Ranks& ranks_;
    Descriptor lock_;
    Manifest manifest_;  // its last run is this one
    std::size_t old_layers_ = 0;

    std::vector<PartReader> readers_;
    std::size_t next_run_ = 0;
    std::size_t readers_end_ = 0;  // the first layer that they do not have

    std::optional<PartWriter> writer_;
    std::size_t written_layers_ = 0;
    Budget::Clock::time_point written_at_ = Budget::Clock::now();
    bool is_failing_ = false;
};

}  // namespace lockstep::explore
