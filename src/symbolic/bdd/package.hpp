#pragma once

#include <bdd.h>
#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::symbolic::bdd {

using Bdd = ::bdd;

/// One bit of a state or of an input. It has two neighbouring variables: its value now, and after a step.
using Slot = int;
inline int now(Slot slot) { return 2 * slot; }
inline int after(Slot slot) { return 2 * slot + 1; }

/// The use of BuDDy, whose tables are global: a second user waits for the first. It must outlive every `Bdd`.
/// Operations throw `Stopped` at the budget's limits, and after that a `Bdd` may only be destroyed.
class Package {
  public:
    /// Recursion is as deep as there are variables.
    static constexpr Slot max_slots = 16'384;

    Package(Slot slots, Budget& budget);
    Package(const Package&) = delete;
    Package& operator=(const Package&) = delete;
    ~Package();

  private:
    std::unique_lock<std::timed_mutex> lock_;
};

using Renaming = std::unique_ptr<bddPair, decltype(&bdd_freepair)>;
inline Renaming new_renaming() { return {bdd_newpair(), bdd_freepair}; }

/// How many nodes have been made. It measures effort in a way that is the same on every run.
std::uint64_t work_done();

inline bool is_empty(const Bdd& set) { return set.id() == bddfalse.id(); }
inline bool same(const Bdd& a, const Bdd& b) { return a.id() == b.id(); }
inline std::size_t size_of(const Bdd& set) { return bdd_nodecount(set); }

/// BuDDy's own difference does not stop at the parts that two sets share.
inline Bdd without(const Bdd& set, const Bdd& other) { return set ^ (set & other); }

bool intersects(const Bdd& a, const Bdd& b);

/// The place of the topmost variable in the order, which for a constant is past the last.
int level_of(int node);

/// In rising order.
std::vector<int> variables_of(const Bdd& set);

/// The conjunction of parts that have no variables between each other's, in linear time.
Bdd stacked(std::vector<Bdd> parts);
Bdd cube_of(std::span<const int> variables);

/// That the slots keep their values.
Bdd unchanged(std::span<const Slot> slots);

/// The number of assignments to `variables` variables, among which are all that the set depends on.
mpz_class count(const Bdd& set, std::size_t variables);

/// `a op b`, unless that is large or might take long.
std::optional<Bdd> if_small(const Bdd& a, const Bdd& b, int op);

/// Joins neighbours, and then neighbouring results, for as long as `join` gives something.
template <class Part, class Join>
std::vector<Part> merged(std::span<const Part> parts, const Join& join) {
    if (parts.size() < 2) {
        return {parts.begin(), parts.end()};
    }
    std::vector<Part> result = merged(parts.first(parts.size() / 2), join);
    const std::vector<Part> rest = merged(parts.subspan(parts.size() / 2), join);
    std::optional<Part> joint = join(result.back(), rest.front());
    if (joint) {
        result.back() = *joint;
    }
    result.insert(result.end(), rest.begin() + (joint ? 1 : 0), rest.end());
    return result;
}

/// Fewer parts with the same conjunction or disjunction, none of them large unless it was before.
std::vector<Bdd> clustered(std::span<const Bdd> parts, int op);

}  // namespace lockstep::symbolic::bdd
