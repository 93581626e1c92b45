#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "metamodel/metamodel.hpp"
#include "rules/program.hpp"

namespace lockstep::custom {

/// Something that rules ask about a model's objects. It is worked out when the model is read.
struct View {
    enum class Kind : std::uint8_t {
        root,     // the one root of the model's file that is a `type`
        objects,  // the list of the objects that are a `type`
        members,  // a map with the same objects as its keys
        feature,  // a map from each object that has one of `features` to its value
    };

    Kind kind = Kind::root;
    metamodel::ClassId type = 0;
    std::vector<metamodel::FeatureId> features;

    bool operator==(const View&) const = default;
};

/// How the models of a metamodel become terms. An object is the constructor of its class, with the object's number and
/// then its fields. Terms have no cycles, so other references are followed through views: the term that the program
/// gets as its model is a map from each place in `views` to what that view holds.
struct AbstractSyntax {
    std::shared_ptr<const metamodel::Metamodel> metamodel;
    std::vector<rules::Symbol> constructors;    // for each class that is concrete
    std::vector<rules::Symbol> first_literals;  // for each feature that has an enumeration; the others follow it
    std::vector<View> views;
};

inline bool is_field(const metamodel::Feature& feature) {
    return feature.is_kept && (!feature.is_reference || feature.is_containment);
}

inline bool has_texts(const metamodel::Feature& feature) {
    using enum metamodel::ValueKind;
    const metamodel::ValueKind kind = feature.type.kind;
    return !feature.is_reference && kind != integer && kind != boolean && kind != enumeration;
}

/// Whether its value is a list. A single text is never missing, but empty.
inline bool is_list(const metamodel::Feature& feature) {
    return feature.upper != 1 || (feature.lower == 0 && !feature.default_value && !has_texts(feature));
}

}  // namespace lockstep::custom
