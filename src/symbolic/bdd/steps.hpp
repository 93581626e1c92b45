#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "logic/space.hpp"
#include "symbolic/bdd/move.hpp"

namespace lockstep::symbolic::bdd {

using logic::Flags;

/// For each label, the tag that a step with it leaves. If there are none, steps leave the tag alone.
using Tags = std::vector<std::uint32_t>;

/// The steps of a relation as moves. Those are right for sources within the encoding's confines.
class Steps {
  public:
    explicit Steps(Encoding& encoding);

    /// Those with one of the labels, or without `labels` all.
    const Moves& moves(const Flags* labels = nullptr, const Tags& tags = {});

    /// Each label as its own tag.
    Tags exact_tags() const;

    /// One move, or for failures several.
    std::vector<Move> moves_of(const Step& step, const Flags* labels = nullptr, const Tags& tags = {});

    /// A command with the sending of all its outputs, for states that have none pending and no error.
    Move whole_command(const Step& step);

    /// The encoding's confines are now all reachable states, for good. Earlier results of `moves` end here.
    void settle(bool can_fail);

  private:
    Move move_of(const Step& step, std::vector<Bdd> parts, std::size_t cells, const std::vector<Flags>& tag_bits,
                 const Bdd& known);
    const std::vector<Flags>& bits_of(const Tags& tags);

    Encoding& encoding_;
    Relation& relation_;
    Bdd between_commands_;  // the cells that are then always the same
    bool is_settled_ = false;
    bool can_fail_ = true;
    std::map<Tags, std::vector<Flags>> tag_bits_;
    std::map<std::pair<Flags, Tags>, Confined<Moves>> known_;
};

}  // namespace lockstep::symbolic::bdd
