#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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
/// A rule fires in the order of its input objects' numbers, by the nodes that are no witnesses, and then in that of the
/// output objects that it matches.
class Run {
  public:
    /// Both must outlive it. Throws `Stopped`.
    Run(const Transformation& transformation, const Inputs& inputs, Budget& budget);

    const Transformation& transformation() const { return *transformation_; }
    const Inputs& inputs() const { return *inputs_; }

    std::size_t size() const { return objects_.size(); }
    ClassId class_of(ObjectId object) const { return objects_[object].type; }

    /// With the default. `attribute` may be `tag`.
    std::optional<std::string_view> value(ObjectId object, FeatureId attribute) const;

    /// Those that were given, without defaults.
    std::vector<std::pair<FeatureId, std::string_view>> values(ObjectId object) const;

    /// In the order in which they were added, repeats too, and without those that opposites imply. An import may
    /// have both directions of a link.
    std::span<const OutputLink> links() const { return links_; }

    std::size_t firing_count() const { return firings_.size(); }
    Firing firing(std::size_t index) const;

    /// The firing that created an object.
    std::size_t maker_of(ObjectId object) const { return objects_[object].maker; }
    LayerId layer_of(ObjectId object) const { return firings_[maker_of(object)].rule.layer; }

  private:
    struct Object {
        ClassId type = 0;
        std::uint32_t maker = 0;
        std::size_t first_value = 0;
    };

    struct Value {
        FeatureId attribute = 0;
        std::uint32_t size = 0;
        std::size_t offset = 0;  // in `texts_`
    };

    struct Fired {
        RuleId rule;
        std::size_t offset = 0;  // in `bindings_`
    };

    void fire(RuleId id, std::span<ObjectId> binding, Budget& budget);
    ObjectId add_object(ClassId type);
    void add_value(FeatureId attribute, std::string_view text, Budget& budget);
    void add_copy(ObjectId original, Budget& budget);
    void add_contents(ObjectId original, ObjectId copy, Budget& budget);
    std::span<const Value> values_of(ObjectId object) const;

    const Transformation* transformation_;
    const Inputs* inputs_;
    std::vector<Object> objects_;
    std::vector<Value> values_;
    std::string texts_;
    std::vector<OutputLink> links_;
    std::vector<Fired> firings_;
    std::vector<ObjectId> bindings_;
};

/// Where a contract does not hold.
struct Breach {
    /// For each node of the contract, or `unbound`. These are the occurrences of `every` that lead to the failure, and
    /// those of a pattern that should not occur, or not twice.
    std::vector<ObjectId> objects;
    const Formula* failed = nullptr;  // the innermost part that is to blame
    bool is_negated = false;          // that part holds, and should not
};

/// None if it holds, and otherwise from one to `limit`. Throws `Stopped`.
std::vector<Breach> breaches(const Contract& contract, const Run& run, std::size_t limit, Budget& budget);

}  // namespace lockstep::transform
