#include <fmt/core.h>

#include <array>

#include "metamodel/ecore/read.hpp"
#include "models/folder.hpp"

namespace lockstep::metamodel::test {
namespace {

constexpr std::string_view xmi_prefixes =
    "xmlns:xmi='http://www.omg.org/XMI' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' "
    "xmlns:e='http://www.eclipse.org/emf/2002/Ecore' xmlns:t='t'";

std::string package_text(std::string_view name, std::string_view body) {
    return fmt::format("<e:EPackage {0} name='{1}' nsURI='{1}'>{2}</e:EPackage>", xmi_prefixes, name, body);
}

std::string class_text(std::string_view name, std::string_view body = "", std::string_view more = "") {
    return fmt::format("<eClassifiers xsi:type='e:EClass' name='{}' {}>{}</eClassifiers>", name, more, body);
}

std::string reference_text(std::string_view name, std::string_view type, std::string_view more = "") {
    return fmt::format("<eStructuralFeatures xsi:type='e:EReference' name='{}' eType='{}' {}/>", name, type, more);
}

std::string attribute_text(std::string_view name, std::string_view type, std::string_view more = "") {
    return fmt::format("<eStructuralFeatures xsi:type='e:EAttribute' name='{}' eType='e:EDataType {}#//{}' {}/>", name,
                       ecore_uri, type, more);
}

std::string node_text(std::string_view body, std::string_view more = "") {
    return fmt::format("<t:Node {} {}>{}</t:Node>", xmi_prefixes, more, body);
}

class ModelFiles : public WithFiles {
  protected:
    std::shared_ptr<const Metamodel> trees() {
        return load({put("t.metamodel", R"(package t
            class Node {
                name: Text  key: Text id  size: Int = 3  marks: Int[*]  total: Int transient
                contains parts: Node[*]  up: Node opposite parts  next: Node opposite last  last: Node  see: Node[*]
            }
            class Other)")});
    }

    /// The names of what the first object refers to through `reference`.
    std::string seen(std::string_view text, std::string_view reference = "see") {
        const Model model = read(trees(), put("m.xmi", text));
        const auto feature = [&](std::string_view name) { return model.metamodel().find_feature(0, name).value_or(0); };
        std::string names;
        for (const ObjectId target : model.targets(0, feature(reference))) {
            names += model.value(target, feature("name")).value_or("?");
        }
        return names;
    }
};

TEST_F(ModelFiles, ReferencesTakeEveryFormOfEmf) {
    const std::string parts =
        "<parts name='a' xmi:id='i'/><parts name='b' key='k'><parts name='c' size='4'/></parts>"
        "<parts name='b'><parts name='d e' marks='1 2'/></parts>";
    EXPECT_EQ(seen(node_text(parts, "see='//@parts.1/@parts.0 i #k'")), "cab");
    EXPECT_EQ(seen(node_text(parts, "see='t:Node m.xmi#//b/c /0/b.1/d%20e'")), "cd e");
    EXPECT_EQ(seen(node_text(parts, R"(see="//@parts[name='b',key='k']/@parts[size='4'] //@parts[key=null]")")), "ca");
    EXPECT_EQ(seen(node_text(parts, R"(see="//@parts.2/@parts[marks=['1','2'],name='d%20e']")")), "d e");
    EXPECT_EQ(seen(node_text(parts + "<see href='#k'/><see xmi:idref='i'/><next xsi:nil='true'/>")), "ba");
    EXPECT_EQ(seen(node_text("<parts name='a' next='/'/>"), "last"), "a");

    put("o ther.xmi",
        fmt::format("<xmi:XMI {}><t:Node name='x'/><t:Node name='y'><see href='m.xmi#/'/></t:Node></xmi:XMI>",
                    xmi_prefixes));
    EXPECT_EQ(seen(node_text("<see href='o%20ther.xmi#/1'/>")), "y");
    EXPECT_EQ(seen(node_text("<parts name='a'/><parts href='o%20ther.xmi#/0'/><parts name='b'/>"), "parts"), "axb");
}

TEST_F(ModelFiles, EncodingsAndPrefixesAreFollowed) {
    const auto named = [](std::string_view name) {
        return node_text(fmt::format("\r\n<name>{}</name>", name), "see='/'");
    };
    EXPECT_EQ(seen("<?xml version='1.0' encoding='ISO-8859-1'?>" + named("\xE9")), "é");
    EXPECT_EQ(seen("<?xml version='1.0' encoding='ASCII'?>" + named("&#xe9;<!-- & --><![CDATA[&]]>")), "é&");
    EXPECT_EQ(seen("\xEF\xBB\xBF" + named("é")), "é");
    std::string wide = "\xFF\xFE";
    for (const char c : named("\xE9")) {
        wide.append({c, '\0'});
    }
    EXPECT_EQ(seen(wide), "é");
    EXPECT_EQ(seen(node_text("<parts name='a' xmlns:t='u'/><parts name='b' xsi:type='t:Node'/>"), "parts"), "ab");
}

TEST_F(ModelFiles, BadModelsAreRefusedAtTheirPlace) {
    const std::vector<std::array<std::string, 2>> cases{
        {node_text("", "size='x' nam='a'"),
         "x: 'x' is no value for 'size'\nnam: the class 'Node' has no feature 'nam'"},
        {node_text("", "see='/ //@parts.0'"), "//@parts.0: '//@parts.0' points at no object"},
        {node_text("<see href='urn:far#/'/>"), "urn:far#/: there is no local file 'urn:far'"},
        {node_text("<parts xsi:type='t:Other'/>"), "parts: 'parts' cannot hold an object of the class 'Other'"},
        {node_text("<parts xsi:type='u:Node'/>"), "u:Node: the prefix 'u' is not declared"},
        {node_text("<parts xsi:type='e:Node'/>"),
         fmt::format("e:Node: no metamodel has the namespace '{}'", ecore_uri)},
        {node_text("<parts next='/'/><parts next='/'/>"), "t:Node: Node has 2 objects in 'last'"},
        {node_text("<parts key='k'/>", "key='k'"), "parts: Node \"k\" has the ID 'k', as another object does"},
        {node_text("<parts href='#/'/>"), "t:Node: Node contains itself"},
        {node_text("<size xsi:nil='true'/>"), "xsi:nil: a null in place of a default is not supported"},
        {node_text("", "name='&#1;'"), "&#1;: XML cannot hold this character"},
        {node_text("", "name='&e;'"), "&: this '&' starts no reference that XML knows"},
        {"<!DOCTYPE a [<!ENTITY e SYSTEM 'm.xmi'>]>" + node_text("&e;"),
         "a: declarations in a DOCTYPE are not supported"},
        {node_text("stray"), "stray: text stands directly in an object"},
        {node_text("", "total='1'"), "warning total: 'total' is derived or transient, so this is left out"}};
    for (const auto& each : cases) {
        EXPECT_EQ(complaints([&] { seen(each[0]); }), each[1] + "\n");
    }
}

TEST_F(ModelFiles, DeepAndWideModelsStaySmall) {
    constexpr ObjectId size = 50000;
    Model model(trees());
    const auto link = [&](ObjectId source, std::string_view name, ObjectId target) {
        const FeatureId reference = model.metamodel().find_feature(0, name).value_or(0);
        model.add_target(source, reference, target);
    };
    model.add(0);
    for (ObjectId object = 1; object < size; ++object) {
        link(object - 1, "parts", model.add(0));
        link(0, "see", object);
    }
    const std::string text = to_xmi(model);
    EXPECT_LT(text.size(), 250 * size);
    EXPECT_TRUE(to_xmi(read(model.shared_metamodel(), put("deep.xmi", text))) == text);
}

TEST_F(ModelFiles, MetamodelsReferAcrossFilesAndIntoEcore) {
    put("base.ecore",
        package_text("base", "<eSubpackages name='in' nsURI='in'>" + class_text("Base") + "</eSubpackages>"));
    const std::string path = put(
        "t.ecore",
        package_text("t", class_text("Node",
                                     "<eTypeParameters name='T'><eBounds "
                                     "eClassifier='base.ecore#//@eSubpackages.0/@eClassifiers.0'/></eTypeParameters>"
                                     "<eStructuralFeatures xsi:type='e:EReference' name='item'><eGenericType "
                                     "eTypeParameter='#//Node/T'/></eStructuralFeatures>" +
                                         reference_text("any", fmt::format("{}#//EObject", ecore_uri)),
                                     fmt::format("eSuperTypes='base.ecore#//in/Base {}#//ENamedElement'", ecore_uri))));
    const auto metamodel =
        load({path, path, put("user.metamodel", "import \"t.ecore\" package u class U extends Node")});
    std::string names;
    for (const FeatureId id : metamodel->classes.back().features) {
        const Feature& feature = metamodel->features[id];
        names += fmt::format("{}:{} ", feature.name, feature.target ? metamodel->classes[*feature.target].name : "");
    }
    EXPECT_EQ(names, "eAnnotations:EAnnotation name: item:Base any: ");
    EXPECT_EQ(metamodel->packages[2].name, "base.in");
}

TEST_F(ModelFiles, PackagesWithoutNamesStayApart) {
    const std::string text = package_text("", class_text("A"));
    const auto metamodel = load({put("in.ecore", text), put("out.ecore", text)});
    EXPECT_EQ(read(metamodel, put("m.xmi", "<p:A xmlns:p='in'/>")).class_of(0), 0);
    EXPECT_EQ(read(metamodel, put("m.xmi", "<p:A xmlns:p='out'/>")).class_of(0), 1);
}

TEST_F(ModelFiles, AnEcoreFileIsAModelOfEcore) {
    const auto ecore = load({put("Ecore.ecore", built_in_ecore()->text())});
    const std::string original = to_ecore(*trees());
    const std::string copy = to_xmi(read(ecore, put("t.ecore", original)));
    EXPECT_EQ(to_ecore(*load({put("copy.ecore", copy)})), original);
}

TEST_F(ModelFiles, DirtyMetamodelsAreMendedOrRefused) {
    const std::vector<std::array<std::string, 2>> cases{
        {class_text("A", reference_text("x", "#//A", "eOpposite='#//A/y'") + reference_text("y", "#//A")),
         "warning y: 'y' does not name its opposite 'x'"},
        {class_text("A", reference_text("x", "#//A", "eOpposite='#//B/y'")) +
             class_text("B", reference_text("y", "#//A")),
         "warning x: 'x' cannot have the opposite 'y', so it has none"},
        {class_text("A", reference_text("x", "")), "warning x: 'x' has no type, so it takes any object"},
        {class_text("A", attribute_text("x", "EInt") + attribute_text("x", "EInt")),
         "warning x: 'x' is the name of two features of 'A'"},
        {class_text("A", attribute_text("x", "EInt", "defaultValueLiteral='z'")),
         "warning x: 'x' has the default 'z', which is left out"},
        {class_text("A", attribute_text("x", "EFeatureMapEntry")),
         "warning x: 'x' is a feature map, which is not supported"},
        {class_text("A", "", "abstrct='true'"), "warning abstrct: Ecore has no 'abstrct' here, so it is left out"},
        {class_text("A") + class_text("A"), "warning A: a second class 'A'"},
        {class_text("B", "", "eSuperTypes='#//A'") + class_text("A", "", "eSuperTypes='#//A'"),
         "A: 'A' inherits from itself"},
        {class_text("A", reference_text("x", "#//B")), "#//B: '#//B' points at nothing"},
        {class_text("A", reference_text("x", "urn:far#//B")), "urn:far#//B: the metamodel 'urn:far' is not there"},
        {class_text("A", attribute_text("x", "EInt", "lowerBound='2'")),
         "x: 'x' has the lower bound 2, above its upper bound 1"},
        {class_text("A", attribute_text("x", "EInt", "upperBound='*'")), "*: '*' is no value for 'upperBound'"}};
    for (const auto& each : cases) {
        EXPECT_EQ(complaints([&] { load({put("t.ecore", package_text("t", each[0]))}); }), each[1] + "\n");
    }
    EXPECT_EQ(
        complaints([&] { load({put("1.ecore", package_text("t", "")), put("2.ecore", package_text("t", " "))}); }),
        "warning t: this package is left out, since one of its name and nsURI came first\n");
}

}  // namespace
}  // namespace lockstep::metamodel::test
