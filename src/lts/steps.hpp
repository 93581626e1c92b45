#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lts/alphabet.hpp"

namespace lockstep::lts {

using Word = std::uint64_t;
using State = std::vector<Word>;
using StateView = std::span<const Word>;

/// A place in `Signature::rules`.
using RuleId = std::uint32_t;
constexpr RuleId no_rule = UINT32_MAX;

/// The transitions out of a batch of states, as columns.
class Steps {
  public:
    /// The steps before `end`, and after the group before it, come from one rule.
    struct Group {
        RuleId rule;
        std::size_t end;
    };

    /// Where to write the steps that `extend` added.
    struct Room {
        std::uint32_t* sources;
        LabelId* labels;
        Word* targets;
    };

    explicit Steps(std::size_t width) : width_(width) {}

    /// A bit for each of the signature's marks that a step has met. `clear` keeps them.
    std::vector<Word> marks;

    void clear() {
        size_ = 0;
        groups_.clear();
    }

    Room extend(std::size_t count, RuleId rule) {
        const std::size_t first = size_;
        size_ += count;
        if (size_ > sources_.size()) {
            sources_.resize(size_);
            labels_.resize(size_);
            targets_.resize(size_ * width_);
        }
        if (groups_.empty() || groups_.back().rule != rule) {
            groups_.push_back({rule, 0});
        }
        groups_.back().end = size_;
        return {sources_.data() + first, labels_.data() + first, targets_.data() + first * width_};
    }

    void add(std::uint32_t source, LabelId label, RuleId rule, StateView target) {
        const Room room = extend(1, rule);
        *room.sources = source;
        *room.labels = label;
        std::ranges::copy(target, room.targets);
    }

    /// They must be in one group.
    void drop_last(std::size_t count) { groups_.back().end = size_ -= count; }

    std::size_t size() const { return size_; }

    /// For each step, the place in the batch of the state that it leaves.
    std::span<const std::uint32_t> sources() const { return {sources_.data(), size_}; }
    std::span<const LabelId> labels() const { return {labels_.data(), size_}; }
    std::span<const Word> targets() const { return {targets_.data(), size_ * width_}; }
    StateView target(std::size_t step) const { return targets().subspan(step * width_, width_); }
    std::span<const Group> groups() const { return groups_; }
    RuleId rule(std::size_t step) const { return std::ranges::upper_bound(groups_, step, {}, &Group::end)->rule; }

  private:
    std::size_t width_;
    std::size_t size_ = 0;
    std::vector<std::uint32_t> sources_;
    std::vector<LabelId> labels_;
    std::vector<Word> targets_;
    std::vector<Group> groups_;
};

}  // namespace lockstep::lts
