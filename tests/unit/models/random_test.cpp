#include <algorithm>
#include <array>
#include <map>

#include "base/random.hpp"
#include "models/folder.hpp"

namespace lockstep::metamodel::test {
namespace {

using RandomModels = WithFiles;

constexpr std::array sample_texts{"0", "1", "-7", "true", "false", "2.5",     "1.0E10",   "red",   "dark blue",
                                  "",  " ", "a",  "b",    "_3",    "é<&>\"'", "x\ny\r\t", "//@f0", "a#b"};

void add_random_feature(Metamodel& made, Random& random) {
    const FeatureId id = made.features.size();
    Feature feature{.name = "f" + std::to_string(id), .is_reference = random.percent(55)};
    feature.owner = random.below(made.classes.size());
    feature.lower = random.percent(8) ? 1 : 0;
    feature.upper = random.pick(std::array{1U, 1U, 2U, unbounded});
    feature.is_unique = random.percent(80);
    feature.is_kept = random.percent(95);
    if (!feature.is_reference) {
        const char* name = random.pick(std::array{"EString", "EString", "EInt", "EBoolean", "EDouble", "Colour"});
        feature.type = ecore_type(name).value_or(ValueType{ValueKind::enumeration, name, name, {"red", "dark blue"}});
        feature.default_value = random.percent(25) ? feature.type.canonical(random.pick(sample_texts)) : std::nullopt;
        feature.is_id = random.percent(20);
    } else if (random.percent(90)) {
        feature.target = random.below(made.classes.size());
        feature.is_containment = random.percent(50);
    }
    made.features.push_back(feature);
    if (feature.target && random.percent(40)) {
        made.features.push_back({.name = "back" + std::to_string(id),
                                 .owner = *feature.target,
                                 .is_reference = true,
                                 .upper = feature.is_containment || random.percent(50) ? 1 : unbounded,
                                 .target = feature.owner,
                                 .opposite = id});
    }
}

std::shared_ptr<const Metamodel> some_metamodel(Random& random) {
    auto made = std::make_shared<Metamodel>();
    made->packages = {{"a", "urn:a", "p"}, {random.percent(50) ? "a.b" : "b", "urn:b?x&y", "p"}};
    const std::size_t classes = random.between(1, 4);
    for (ClassId id = 0; id < classes; ++id) {
        Class type{"C" + std::to_string(id), id / 2, id + 1 < classes && random.percent(20)};
        for (ClassId above = 0; above < id; ++above) {
            if (random.percent(50)) {
                type.supertypes.push_back(above);
            }
        }
        made->classes.push_back(type);
    }
    for (std::size_t left = random.between(2, 8); left > 0; --left) {
        add_random_feature(*made, random);
    }
    Diagnostics diagnostics;
    check_and_complete(*made, diagnostics);
    return made;
}

/// The definition of conformance, word for word. A model may be `partial`: below its lower bounds.
bool conforms(const Model& model, bool partial = false) {
    const Metamodel& metamodel = model.metamodel();
    std::multimap<ObjectId, ObjectId> containers;
    std::map<std::string_view, ObjectId> ids;
    bool holds = true;
    for (ObjectId object = 0; object < model.size(); ++object) {
        holds &= !metamodel.classes[model.class_of(object)].is_abstract;
        for (const FeatureId id : metamodel.classes[model.class_of(object)].features) {
            const Feature& feature = metamodel.features[id];
            const auto targets = feature.is_reference ? model.targets(object, id) : std::span<const ObjectId>();
            const auto values = feature.is_reference ? std::vector<std::string_view>() : model.values(object, id);
            const std::size_t count = targets.size() + values.size();
            holds &= count <= (feature.is_kept ? feature.upper : 0);
            holds &= partial || !feature.is_kept || count >= feature.lower || feature.default_value;
            for (const std::string_view value : values) {
                holds &= feature.type.canonical(value) == value;
                holds &= !feature.is_unique || std::ranges::count(values, value) == 1;
            }
            if (const auto value = feature.is_id && feature.is_kept ? model.value(object, id) : std::nullopt) {
                holds &= ids.emplace(*value, object).first->second == object;
            }
            for (const ObjectId target : targets) {
                holds &= !feature.target || metamodel.is_a(model.class_of(target), *feature.target);
                holds &= !feature.is_unique || std::ranges::count(targets, target) == 1;
                holds &= !feature.opposite || std::ranges::count(model.targets(target, *feature.opposite), object) > 0;
                if (feature.is_containment) {
                    containers.emplace(target, object);
                }
            }
        }
    }
    for (const auto& [part, container] : containers) {
        holds &= containers.count(part) == 1;
        ObjectId above = container;
        for (std::size_t step = 0; step < model.size() && containers.contains(above); ++step) {
            holds &= above != part;
            above = containers.find(above)->second;
        }
    }
    return holds;
}

Model changed(Model model, Random& random) {
    const Metamodel& metamodel = model.metamodel();
    if (model.size() == 0 || random.percent(15)) {
        model.add(random.below(metamodel.classes.size()));
        return model;
    }
    const ObjectId object = random.below(model.size());
    const ObjectId other = random.below(model.size());
    if (const auto& features = metamodel.classes[model.class_of(object)].features; !features.empty()) {
        const FeatureId id = random.pick(features);
        const Feature& feature = metamodel.features[id];
        if (!feature.is_reference) {
            model.add_value(object, id, random.pick(sample_texts));
            return model;
        }
        model.add_target(object, id, other);
        if (feature.opposite && metamodel.is_a(model.class_of(other), *feature.target) && random.percent(90)) {
            model.add_target(other, *feature.opposite, object);
        }
    }
    return model;
}

/// All that a model holds, whatever the numbers of its objects and features.
std::map<std::string, std::vector<std::string>> contents(const Model& model) {
    std::map<std::string, std::vector<std::string>> all;
    for (const ObjectId object : document_order(model)) {
        const Class& type = model.metamodel().classes[model.class_of(object)];
        all[path_of(model, object)] = {type.name};
        for (const FeatureId id : type.features) {
            const Feature& feature = model.metamodel().features[id];
            std::vector<std::string>& list = all[path_of(model, object).append(" ").append(feature.name)];
            if (feature.is_reference) {
                std::ranges::transform(model.targets(object, id), std::back_inserter(list),
                                       [&](ObjectId target) { return path_of(model, target); });
            } else if (feature.upper > 1) {
                std::ranges::for_each(model.values(object, id), [&](auto value) { list.emplace_back(value); });
            } else if (const auto value = model.value(object, id)) {
                list.emplace_back(*value);
            }
        }
    }
    return all;
}

TEST_F(RandomModels, ValidateAgreesWithTheDefinitionAndFilesKeepEverything) {
    std::size_t saved = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto metamodel = some_metamodel(random);
        const std::string name = std::to_string(seed);
        const auto loaded = load({put(name + ".ecore", to_ecore(*metamodel))});
        ASSERT_EQ(to_ecore(*loaded), to_ecore(*metamodel));

        Model model(metamodel);
        Model valid = model;
        for (int step = 0; step < 80; ++step) {
            const Model next = changed(model, random);
            Diagnostics diagnostics;
            validate(next, diagnostics);
            ASSERT_EQ(!diagnostics.has_errors(), conforms(next));
            model = conforms(next, true) ? next : model;
            valid = diagnostics.has_errors() ? valid : next;
        }
        ASSERT_EQ(contents(read(loaded, put(name + ".xmi", to_xmi(valid)))), contents(valid));
        saved += valid.size();
    }
    EXPECT_GT(saved, 1500);
}

TEST(Values, HaveOneTextEach) {
    const std::vector<std::array<const char*, 3>> cases{
        {"EInt", "+007", "7"},
        {"EInt", "-0", "0"},
        {"EInt", "2147483648", "?"},
        {"EInt", "", "?"},
        {"EInt", "1 ", "?"},
        {"EByte", "-128", "-128"},
        {"EBoolean", "TRUE", "true"},
        {"EBoolean", "1", "?"},
        {"EBigInteger", "099999999999999999999", "99999999999999999999"},
        {"EDouble", "20", "20.0"},
        {"EDouble", "1e7", "1.0E7"},
        {"EDouble", ".00125", "0.00125"},
        {"EDouble", "-0.0001", "-1.0E-4"},
        {"EDouble", "+-1", "?"},
        {"EDouble", "inf", "?"},
        {"EFloat", "0.10000000001", "0.1"},
        {"EBigDecimal", "01.50", "1.50"},
        {"EBigDecimal", "15e2", "1.5E+3"},
        {"EBigDecimal", ".", "?"},
        {"EString", "a\1", "?"}};
    for (const auto& [type, written, wanted] : cases) {
        EXPECT_EQ(ecore_type(type).value_or(ValueType()).canonical(written).value_or("?"), wanted) << written;
    }
    Random random(1);
    for (int round = 0; round < 20000; ++round) {
        const auto type = ecore_type(random.pick(std::array{"EInt", "EFloat", "EDouble", "EBigDecimal"}));
        std::string text(random.between(1, 8), ' ');
        std::ranges::generate(text, [&] { return random.pick(std::string_view("0001259.-+E")); });
        if (const auto value = type ? type->canonical(text) : std::nullopt) {
            ASSERT_EQ(type->canonical(*value), value) << text;
            ASSERT_TRUE(type->name == "EFloat" ||
                        std::strtod(text.c_str(), nullptr) == std::strtod(value->c_str(), nullptr))
                << text;
        }
    }
}

}  // namespace
}  // namespace lockstep::metamodel::test
