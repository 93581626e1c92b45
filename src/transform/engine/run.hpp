#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "metamodel/model.hpp"
#include "transform/contract.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

using metamodel::ObjectId;

constexpr ObjectId unbound = UINT32_MAX;

/// The objects of all ports, a port at a time. No link leads from one port to another.
struct Inputs {
    metamodel::Model model;
    std::vector<ObjectId> ends;  // for each port
};

struct Firing {
    RuleId rule;
    std::span<const ObjectId> objects;  // for each node of the rule, matched or created; `unbound` for a negative one
};

struct OutputLink {
    ObjectId source = 0;
    FeatureId reference = 0;
    ObjectId target = 0;
    std::uint32_t firing = 0;
};

/// All that the rules create from an input, before it is saved. Output objects have numbers of their own, from 0.
class Run {
  public:
    /// Both must outlive it. Throws `Stopped`.
    Run(const Transformation& transformation, const Inputs& inputs, Budget& budget);

    const Transformation& transformation() const;
    const Inputs& inputs() const;

    std::size_t size() const;
    ClassId class_of(ObjectId object) const;

    /// With the default. `attribute` may be `tag`.
    std::optional<std::string_view> value(ObjectId object, FeatureId attribute) const;

    /// In the order in which they were added, repeats too, and without those that opposites imply.
    std::span<const OutputLink> links() const;

    std::size_t firing_count() const;
    Firing firing(std::size_t index) const;

    /// The firing that created an object.
    std::size_t maker_of(ObjectId object) const;
};

/// Where a contract does not hold.
struct Breach {
    /// For each node of the contract, or `unbound`. These are the occurrences of `every` that lead to the failure, and
    /// those of a pattern that should not occur.
    std::vector<ObjectId> objects;
    const Formula* failed = nullptr;  // the innermost part that is to blame
};

/// None if it holds, and otherwise from one to `limit`. Throws `Stopped`.
std::vector<Breach> breaches(const Contract& contract, const Run& run, std::size_t limit, Budget& budget);

}  // namespace lockstep::transform
