#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "metamodel/model.hpp"

namespace lockstep::metamodel {

/// `Metamodel::find_feature` in constant time.
class FeatureNames {
  public:
    explicit FeatureNames(const Metamodel& metamodel) : metamodel_(metamodel), tables_(metamodel.classes.size()) {}

    std::optional<FeatureId> find(ClassId type, std::string_view name);

  private:
    const Metamodel& metamodel_;
    std::vector<absl::flat_hash_map<std::string_view, FeatureId>> tables_;
};

/// Finds the objects of one file by what follows the `#` of a URI.
class Fragments {
  public:
    Fragments(const Model& model, FeatureNames& names) : model_(model), names_(names) {}

    void add_root(ObjectId object) { roots_.push_back(object); }

    /// False if it is another object's. `id` must outlive this.
    bool add_id(std::string_view id, ObjectId object) { return ids_.try_emplace(id, object).first->second == object; }

    /// The value of an ID attribute. An `xmi:id` goes before it.
    void add_key(std::string_view value, ObjectId object) { keys_.try_emplace(value, object); }

    std::optional<ObjectId> find(std::string_view fragment);

  private:
    std::optional<ObjectId> by_id(std::string_view id) const;
    std::optional<ObjectId> step(ObjectId object, std::string_view segment);
    std::optional<ObjectId> by_name(ObjectId object, std::string_view segment);
    std::optional<ObjectId> by_keys(ObjectId object, FeatureId reference, std::string_view keys);
    std::string key_values(ObjectId object, const std::vector<std::string_view>& keys);

    const Model& model_;
    FeatureNames& names_;
    std::vector<ObjectId> roots_;
    absl::flat_hash_map<std::string_view, ObjectId> ids_;
    absl::flat_hash_map<std::string_view, ObjectId> keys_;

    // The parts of an object are indexed when first asked for: by name, or by a reference and its keys.
    absl::flat_hash_set<std::pair<ObjectId, std::string>> indexed_;
    absl::flat_hash_map<std::tuple<ObjectId, std::string, std::string>, ObjectId> parts_;
};

}  // namespace lockstep::metamodel
