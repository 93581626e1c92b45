#include <fmt/core.h>

#include <array>

#include "metamodel/ecore/read.hpp"
#include "metamodel/xml/document.hpp"

namespace lockstep::metamodel {
namespace {

/// A feature is `name:Type`, and then any of `*` for many, `!` for containment, `~opposite` and `=default`.
struct BuiltInClass {
    std::string_view name;
    std::string_view supertype;
    std::string_view features;
    bool is_abstract = false;
};

constexpr auto built_in_classes = std::to_array<BuiltInClass>({
    {"EObject"},
    {"EModelElement", "", "eAnnotations:EAnnotation*!~eModelElement", true},
    {"EAnnotation", "EModelElement",
     "source:EString details:EStringToStringMapEntry*! eModelElement:EModelElement~eAnnotations contents:EObject*! "
     "references:EObject*"},
    {"EStringToStringMapEntry", "", "key:EString value:EString"},
    {"EFactory", "EModelElement"},
    {"ENamedElement", "EModelElement", "name:EString", true},
    {"EPackage", "ENamedElement",
     "nsURI:EString nsPrefix:EString eClassifiers:EClassifier*!~ePackage eSubpackages:EPackage*!~eSuperPackage "
     "eSuperPackage:EPackage~eSubpackages"},
    {"EClassifier", "ENamedElement",
     "instanceClassName:EString instanceTypeName:EString ePackage:EPackage~eClassifiers "
     "eTypeParameters:ETypeParameter*!",
     true},
    {"EClass", "EClassifier",
     "abstract:EBoolean interface:EBoolean eSuperTypes:EClass* eOperations:EOperation*!~eContainingClass "
     "eStructuralFeatures:EStructuralFeature*!~eContainingClass eGenericSuperTypes:EGenericType*!"},
    {"EDataType", "EClassifier", "serializable:EBoolean=true"},
    {"EEnum", "EDataType", "eLiterals:EEnumLiteral*!~eEnum"},
    {"EEnumLiteral", "ENamedElement", "value:EInt literal:EString eEnum:EEnum~eLiterals"},
    {"ETypedElement", "ENamedElement",
     "ordered:EBoolean=true unique:EBoolean=true lowerBound:EInt upperBound:EInt=1 eType:EClassifier "
     "eGenericType:EGenericType!",
     true},
    {"EStructuralFeature", "ETypedElement",
     "changeable:EBoolean=true volatile:EBoolean transient:EBoolean defaultValueLiteral:EString unsettable:EBoolean "
     "derived:EBoolean eContainingClass:EClass~eStructuralFeatures",
     true},
    {"EAttribute", "EStructuralFeature", "iD:EBoolean"},
    {"EReference", "EStructuralFeature",
     "containment:EBoolean resolveProxies:EBoolean=true eOpposite:EReference eKeys:EAttribute*"},
    {"EOperation", "ETypedElement",
     "eContainingClass:EClass~eOperations eTypeParameters:ETypeParameter*! eParameters:EParameter*!~eOperation "
     "eExceptions:EClassifier* eGenericExceptions:EGenericType*!"},
    {"EParameter", "ETypedElement", "eOperation:EOperation~eParameters"},
    {"ETypeParameter", "ENamedElement", "eBounds:EGenericType*!"},
    {"EGenericType", "",
     "eUpperBound:EGenericType! eTypeArguments:EGenericType*! eLowerBound:EGenericType! "
     "eTypeParameter:ETypeParameter eClassifier:EClassifier"},
});

std::string built_in_feature(std::string_view word) {
    const auto has = [&](char mark) { return word.find(mark) != std::string_view::npos; };
    const auto after = [&](char mark) { return word.substr(word.find(mark) + 1); };
    const std::string_view type = after(':').substr(0, after(':').find_first_of("*!~="));
    return fmt::format("<eStructuralFeatures name='{}' eType='{}#//{}'{}{}{}{}/>\n", word.substr(0, word.find(':')),
                       ecore_uri, type, has('*') ? " upperBound='-1'" : "", has('!') ? " containment='true'" : "",
                       has('~') ? fmt::format(" eOpposite='#//{}/{}'", type, after('~')) : "",
                       has('=') ? fmt::format(" defaultValueLiteral='{}'", after('=')) : "");
}

}  // namespace

std::shared_ptr<const Source> built_in_ecore() {
    std::string text = fmt::format("<EPackage xmlns='{0}' xmlns:xsi='{1}' name='ecore' nsPrefix='ecore' nsURI='{0}'>\n",
                                   ecore_uri, xml::xsi_namespace);
    for (const BuiltInClass& type : built_in_classes) {
        text += fmt::format("<eClassifiers xsi:type='EClass' name='{}' abstract='{}' eSuperTypes='{}{}'>\n", type.name,
                            type.is_abstract, type.supertype.empty() ? "" : "#//", type.supertype);
        for (const std::string_view word : xml::words(type.features)) {
            text += built_in_feature(word);
        }
        text += "</eClassifiers>\n";
    }
    return Source::from_text(std::string(ecore_uri), text + "</EPackage>");
}

}  // namespace lockstep::metamodel
