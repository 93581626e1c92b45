#include "metamodel/ecore/read.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::metamodel {
namespace {

/// Follows the references of classes and features. That may add files, so nothing in the metamodel is held meanwhile.
class EcoreLinker {
  public:
    EcoreLinker(Declarations& declarations, Metamodel& metamodel, Diagnostics& diagnostics)
        : metamodel_(metamodel), diagnostics_(diagnostics), declarations_(declarations) {}

    void link() {
        for (; !declarations_.members.empty() && !diagnostics_.full(); declarations_.members.pop_front()) {
            checkpoint();
            const Declared member = declarations_.members.front();
            if (member.kind == Kind::a_class) {
                link_supertypes(member);
            } else {
                link_type(member);
                link_opposite(member);
            }
        }
    }

  private:
    using Kind = Declared::Kind;

    /// A chain of type parameters that is longer than this is taken for a cycle.
    static constexpr std::size_t max_bounds = 100;

    /// Written as an attribute or as elements.
    static std::vector<Uri> references(const xml::Element& element, std::string_view name) {
        std::vector<Uri> all = uris_in(element.find(name).value_or(xml::Attribute()));
        for (const xml::Element& child : element.children(name)) {
            std::ranges::copy(uris_in(proxy_of(child).value_or(xml::Attribute())), std::back_inserter(all));
        }
        return all;
    }

    /// What a generic type is without its arguments. A type parameter is its first bound; nothing if it has none.
    std::optional<Declared> erasure(xml::Element generic) {
        for (std::size_t steps = 0; steps < max_bounds; ++steps) {
            std::vector<Uri> uris = references(generic, "eClassifier");
            if (uris.empty()) {
                uris = references(generic, "eTypeParameter");
            }
            const std::optional<Declared> found = uris.empty() ? std::nullopt : declarations_.find(uris.front());
            if (!found || found->kind != Kind::type_parameter) {
                return found;
            }
            const std::vector<xml::Element> bounds = found->element.children("eBounds");
            if (bounds.empty()) {
                break;
            }
            generic = bounds.front();
        }
        return std::nullopt;
    }

    void link_supertypes(const Declared& member) {
        const auto inherit = [&](const std::optional<Declared>& found, const Location& place) {
            if (found && found->kind == Kind::a_class) {
                metamodel_.classes[member.id].supertypes.push_back(found->id);
            } else if (found && found->kind != Kind::any_object) {
                diagnostics_.error(place, "this supertype is not a class", "a class inherits only from classes");
            }
        };
        for (const Uri& uri : references(member.element, "eSuperTypes")) {
            inherit(declarations_.find(uri), uri.location());
        }
        for (const xml::Element& generic : member.element.children("eGenericSuperTypes")) {
            inherit(erasure(generic), generic.location());
        }
    }

    void link_type(const Declared& member) {
        const std::vector<Uri> plain = references(member.element, "eType");
        const std::vector<xml::Element> generic = member.element.children("eGenericType");
        const std::optional<Declared> found = !plain.empty()     ? declarations_.find(plain.front())
                                              : !generic.empty() ? erasure(generic.front())
                                                                 : std::nullopt;
        Feature& feature = metamodel_.features[member.id];
        const std::string name = in_quotes(feature.name);
        if (plain.empty() && generic.empty()) {
            diagnostics_.warning(
                feature.location,
                fmt::format("{} has no type, so it takes any {}", name, feature.is_reference ? "object" : "text"),
                "give it an 'eType'");
        } else if (found && (found->kind == Kind::feature || found->kind == Kind::type_parameter)) {
            diagnostics_.error(feature.location, fmt::format("the type of {} is no class or data type", name));
        } else if (found) {
            give_type(feature, member.element.type().has_value(), *found);
        } else if (!feature.is_reference) {
            feature.type = data_type("EJavaObject", "java.lang.Object");
        }
    }

    void give_type(Feature& feature, bool has_kind, const Declared& type) {
        const bool is_class = type.kind != Kind::data_type;
        if (has_kind && is_class != feature.is_reference) {
            diagnostics_.warning(
                feature.location,
                fmt::format("{} has a {} for its type, so it is read as {}", in_quotes(feature.name),
                            is_class ? "class" : "data type", is_class ? "a reference" : "an attribute"),
                "change its xsi:type or its type");
        }
        feature.is_reference = is_class;
        if (!is_class) {
            feature.type = declarations_.types[type.id];
            name_default_by_literal(feature, type.element);
        } else if (type.kind == Kind::a_class && !is_any_object(metamodel_.classes[type.id])) {
            feature.target = type.id;
        }
    }

    bool is_any_object(const Class& type) const {
        return type.name == "EObject" && metamodel_.packages[type.package].uri == ecore_uri;
    }

    static void name_default_by_literal(Feature& feature, const xml::Element& enumeration) {
        if (feature.type.kind != ValueKind::enumeration || !feature.default_value ||
            feature.type.canonical(*feature.default_value)) {
            return;
        }
        for (const xml::Element& literal : enumeration.children("eLiterals")) {
            if (literal.value("name") == feature.default_value) {
                feature.default_value = literal.value("literal");
                return;
            }
        }
    }

    void link_opposite(const Declared& member) {
        for (const Uri& uri : references(member.element, "eOpposite")) {
            const std::optional<Declared> found = declarations_.find(uri);
            if (found && found->kind == Kind::feature) {
                metamodel_.features[member.id].opposite = found->id;
            } else if (found) {
                diagnostics_.error(uri.location(), "this opposite is not a feature",
                                   "write it as '#//Class/reference'");
            }
        }
    }

    Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    Declarations& declarations_;
};

}  // namespace

void link_ecore(Declarations& declarations, Metamodel& metamodel, Diagnostics& diagnostics) {
    EcoreLinker(declarations, metamodel, diagnostics).link();
}

}  // namespace lockstep::metamodel
