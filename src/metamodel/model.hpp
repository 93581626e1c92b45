#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metamodel/metamodel.hpp"

namespace lockstep::metamodel {

using ObjectId = std::uint32_t;

/// Where an object is contained.
struct Place {
    ObjectId container = 0;
    FeatureId feature = 0;
    std::uint32_t index = 0;

    bool operator==(const Place&) const = default;
};

/// Objects with their values and links. It holds whatever it is given: `validate` says whether that conforms. The
/// texts and lists that it returns stay as they were for as long as it lives.
class Model {
  public:
    explicit Model(std::shared_ptr<const Metamodel> metamodel);
    Model(const Model& other);
    Model(Model&&) = default;
    Model& operator=(const Model& other) { return *this = Model(other); }
    Model& operator=(Model&&) = default;
    ~Model() = default;

    const Metamodel& metamodel() const { return *metamodel_; }
    const std::shared_ptr<const Metamodel>& shared_metamodel() const { return metamodel_; }

    /// Objects are numbered from 0.
    std::size_t size() const { return objects_.size(); }
    ObjectId add(ClassId type, const Location& location = {});
    ClassId class_of(ObjectId object) const { return objects_[object].type; }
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
    std::optional<Place> place_of(ObjectId object) const;

    /// How many values or targets were added.
    std::size_t count(ObjectId object, FeatureId feature) const;

    /// Makes a root stand for an object elsewhere, such as Ecore's `EString`. It is saved as its URI.
    void set_uri(ObjectId object, std::string uri) { uris_[object] = std::move(uri); }
    const std::map<ObjectId, std::string>& uris() const { return uris_; }

  private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Object {
        ClassId type = 0;
        std::uint32_t last_slot = none;
        Place place{.container = none};
        std::uint32_t source = none;
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };

    /// The list of one feature of one object. Its capacity is the next power of two.
    struct Slot {
        FeatureId feature = 0;
        std::uint32_t previous = none;
        std::uint32_t size = 0;
        void* items = nullptr;
    };

    std::uint32_t slot_of(ObjectId object, FeatureId feature) const;
    Slot& slot_for(ObjectId object, FeatureId feature);
    std::string_view stored(std::string_view text);

    template <class Item>
    std::span<const Item> items(ObjectId object, FeatureId feature) const;
    template <class Item>
    void append(Slot& slot, Item item);

    std::shared_ptr<const Metamodel> metamodel_;
    std::vector<Object> objects_;
    std::vector<Slot> slots_;
    std::vector<std::shared_ptr<const Source>> sources_;
    std::map<ObjectId, std::string> uris_;
    std::unique_ptr<std::pmr::monotonic_buffer_resource> arena_ =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
};

/// Each object in the order of a saved file: the roots by their numbers, and after each object what it contains, a
/// feature at a time. Objects on a cycle of containments are left out.
std::vector<ObjectId> document_order(const Model& model);

/// EMF's paths to objects, such as `//@cities.0/@neighborhoods.1`.
class Paths {
  public:
    explicit Paths(const Model& model);

    /// Those that are saved, by their numbers.
    const std::vector<ObjectId>& roots() const { return roots_; }
    std::string of(ObjectId object) const;

  private:
    const Model& model_;
    std::vector<ObjectId> roots_;
};

/// For a single path, since it looks at every object.
std::string path_of(const Model& model, ObjectId object);

/// The links that the opposites of those from the objects from `first` on call for, and that are not there.
struct MissingLink {
    ObjectId source = 0;
    FeatureId reference = 0;
    ObjectId target = 0;
};
std::vector<MissingLink> missing_opposites(const Model& model, ObjectId first = 0);

/// For messages: its class, and its name if it has something like one, as in `City "Home"`.
std::string describe(const Model& model, ObjectId object);

}  // namespace lockstep::metamodel
