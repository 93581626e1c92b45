#include <algorithm>
#include <array>

#include "transform/samples.hpp"

namespace lockstep::transform::twin {
namespace {

using metamodel::unbounded;
using metamodel::ValueKind;

void draw_bounds(Feature& reference, Random& random) {
    reference.upper = random.pick(std::array{1U, 1U, 2U, unbounded, unbounded, unbounded});
    reference.lower = std::min<std::uint32_t>(reference.upper, random.percent(75) ? 0 : 1 + random.percent(20));
}

Feature random_attribute(Random& random) {
    Feature attribute;
    attribute.lower = random.percent(25);
    const std::size_t kind = random.below(10);
    if (kind == 0) {
        attribute.type = {ValueKind::boolean, "EBoolean", "boolean", {}};
    } else if (kind == 1) {
        attribute.type = {ValueKind::integer, "EInt", "int", {}};
    } else if (kind == 2) {
        attribute.type = {ValueKind::enumeration, "Letters", "Letters", {"a", "b", "c"}};
        attribute.type.literals.resize(random.between(2, 3));
    }
    if (random.percent(kind <= 2 ? 75 : 20)) {
        attribute.default_value = texts_of(attribute)[random.below(2)];
    } else if (random.percent(8)) {
        attribute.lower = random.below(3);
        attribute.upper = unbounded;
    }
    return attribute;
}

void add_reference(Metamodel& made, const std::vector<ClassId>& classes, bool is_first, Random& random) {
    const auto id = FeatureId(made.features.size());
    Feature reference{.owner = random.pick(classes), .is_reference = true, .target = random.pick(classes)};
    reference.is_containment = random.percent(is_first ? 75 : 30);
    draw_bounds(reference, random);
    if (reference.is_containment && made.is_a(*reference.target, reference.owner) && random.percent(90)) {
        reference.lower = 0;  // or else the class has no finite model
    }
    if (random.percent(65)) {
        reference.is_unique = reference.is_containment || random.percent(85);
        reference.is_kept = made.classes[reference.owner].package == 1 || random.percent(97);
        if (random.percent(6)) {
            reference.target.reset();
        }
        made.features.push_back(reference);
    } else if (!reference.is_containment && reference.owner == reference.target && random.percent(40)) {
        reference.opposite = id;
        made.features.push_back(reference);
    } else {
        Feature back{.owner = *reference.target, .is_reference = true, .target = reference.owner, .opposite = id};
        if (reference.is_containment) {
            back.lower = !made.is_a(reference.owner, back.owner) && random.percent(40);
        } else {
            draw_bounds(back, random);
        }
        reference.opposite = id + 1;
        made.features.insert(made.features.end(), {reference, back});
    }
}

std::vector<ClassId> add_classes(Metamodel& made, metamodel::PackageId package, Random& random) {
    std::vector<ClassId> classes;
    for (std::size_t left = random.between(2, package == 0 ? 4 : 3); left > 0; --left) {
        metamodel::Class type{.name = {char((package == 0 ? 'A' : 'P') + classes.size())}, .package = package};
        std::ranges::copy_if(classes, std::back_inserter(type.supertypes), [&](ClassId) { return random.percent(30); });
        type.is_abstract = left > 1 && random.percent(15);
        classes.push_back(made.classes.size());
        made.classes.push_back(type);
    }
    return classes;
}

}  // namespace

std::vector<std::string> texts_of(const Feature& attribute) {
    switch (attribute.type.kind) {
        case ValueKind::boolean:
            return {"false", "true"};
        case ValueKind::integer:
            return {"0", "1", "-1", "10"};
        case ValueKind::enumeration:
            return attribute.type.literals;
        default:
            return {"a", "b", "ab", "ba", "aa", "1", "true", attribute.is_id ? "c" : ""};
    }
}

std::shared_ptr<const Metamodel> random_metamodel(Random& random) {
    Metamodel made;
    made.packages = {{"in", "urn:in", "in"}, {"out", "urn:out", "out"}};
    const std::array packages{add_classes(made, 0, random), add_classes(made, 1, random)};
    made.complete();
    for (const std::vector<ClassId>& classes : packages) {
        for (std::size_t index = 0, count = random.between(1, 3); index < count; ++index) {
            add_reference(made, classes, index == 0, random);
        }
        for (std::size_t index = 0, count = random.between(1, 3); index < count; ++index) {
            Feature attribute = random_attribute(random);
            attribute.owner = random.pick(classes);
            attribute.is_id = index == 0 && attribute.type.kind == ValueKind::text && attribute.upper == 1 &&
                              !attribute.default_value && random.percent(25);
            made.features.push_back(attribute);
        }
    }
    for (FeatureId id = 0; id < made.features.size(); ++id) {
        made.features[id].name = (made.features[id].is_reference ? "r" : "v") + std::to_string(id);
    }
    for (metamodel::Class& type : made.classes) {
        type.features = type.ancestors = type.instances = {};
    }
    made.complete();
    return std::make_shared<const Metamodel>(std::move(made));
}

}  // namespace lockstep::transform::twin
