#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metamodel/metamodel.hpp"

namespace lockstep::metamodel {

using ObjectId = std::uint32_t;

/// Objects with their values and links. It holds whatever it is given: `validate` says whether that conforms.
class Model {
  public:
    explicit Model(std::shared_ptr<const Metamodel> metamodel);

    const Metamodel& metamodel() const { return *metamodel_; }
    const std::shared_ptr<const Metamodel>& shared_metamodel() const { return metamodel_; }

    /// Objects are numbered from 0.
    std::size_t size() const;
    ObjectId add(ClassId type, const Location& location = {});
    ClassId class_of(ObjectId object) const;
    Location location_of(ObjectId object) const;

    /// `attribute` and `reference` below must be features of the object's class.
    void add_value(ObjectId object, FeatureId attribute, std::string_view text);

    /// Those that were added.
    std::vector<std::string_view> values(ObjectId object, FeatureId attribute) const;

    /// The first that was added, or else the default.
    std::optional<std::string_view> value(ObjectId object, FeatureId attribute) const;

    /// Appends to this one list. The link back through an opposite takes a call of its own.
    void add_target(ObjectId source, FeatureId reference, ObjectId target);
    std::span<const ObjectId> targets(ObjectId source, FeatureId reference) const;

    /// The first object that got this one through a containment.
    std::optional<ObjectId> container(ObjectId object) const;

  private:
    std::shared_ptr<const Metamodel> metamodel_;
};

/// Each object in the order of a saved file: the roots by their numbers, and after each object what it contains, a
/// feature at a time. Objects on a cycle of containments are left out.
std::vector<ObjectId> document_order(const Model& model);

/// EMF's path to an object, such as `//@cities.0/@neighborhoods.1`.
std::string path_of(const Model& model, ObjectId object);

/// For messages: its class, and its name if it has something like one, as in `City "Home"`.
std::string describe(const Model& model, ObjectId object);

}  // namespace lockstep::metamodel
