#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "lts/graph.hpp"

namespace lockstep::equivalence {

/// Tells, and remembers, from which states steps of one kind can go on for ever.
class EndlessPaths {
  public:
    /// `successor(state, i)` is the target of that state's step number i, if it has so many. The search is depth first:
    /// as soon as one state on the path is found to have an endless path, they all have.
    template <class Successor>
    bool start_at(lts::StateId state, const Successor& successor) {
        std::vector<std::pair<lts::StateId, std::size_t>> path;
        for (lts::StateId next = state; status(state) < Status::yes;) {
            checkpoint();
            if (status(next) == Status::unknown) {
                status(next) = Status::being_tried;
                path.emplace_back(next, 0);
            } else if (status(next) != Status::no) {
                for (const auto& [member, tried] : path) {
                    status(member) = Status::yes;
                }
                break;
            }
            auto& [top, tried] = path.back();
            if (const std::optional<lts::StateId> target = successor(top, tried++)) {
                next = *target;
            } else {
                status(next = top) = Status::no;
                path.pop_back();
            }
        }
        return status(state) == Status::yes;
    }

  private:
    enum class Status : std::uint8_t { unknown, being_tried, yes, no };

    Status& status(lts::StateId state) {
        status_.grow(std::size_t{state} + 1);
        return status_[state];
    }

    BigArray<Status> status_;
};

}  // namespace lockstep::equivalence
