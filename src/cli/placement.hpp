#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/commands.hpp"
#include "explore/checkpoint.hpp"
#include "explore/venue.hpp"

namespace lockstep::cli {

/// Whether this is a rank other than the first. It does its share of the work, and prints and writes no result.
bool is_assistant();

/// Sends the other ranks away if the options alone show that the job cannot be shared.
void dismiss_idle_ranks(Context& context);

/// Throws `InputError` unless all ranks give the same description.
void require_same_model(const Context& context, Packet description);

/// The ranks and the checkpoint of the search that `check` or `explore` is about to make.
class Placement {
  public:
    /// Sends the other ranks away if the search keeps its graph. Throws `InputError`.
    Placement(Context& context, const lts::System& system, std::span<const logic::Property> properties,
              bool keeps_graph);

    /// False on a rank that was sent away.
    bool has_work() const { return ranks_ != nullptr || !is_assistant(); }
    explore::Venue venue() { return {ranks_, checkpoint_ ? &*checkpoint_ : nullptr}; }

  private:
    Ranks* ranks_;
    std::optional<explore::Checkpoint> checkpoint_;
};

}  // namespace lockstep::cli
