#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "metamodel/xml/document.hpp"
#include "transform/draft.hpp"

namespace lockstep::transform {

/// The elements of a `.dsltrans` or `.syvolt` file, and the references between them.
class Elements {
  public:
    struct Target {
        enum class Kind : std::uint8_t { source, rule, node, attribute };

        Kind kind = Kind::source;
        std::size_t index = 0;  // of the source, or else of the rule among all those of the file
        NodeId node = 0;
        std::string_view attribute;
    };

    explicit Elements(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    /// An element that references may name, by its path or by its ID.
    void declare(const xml::Element& element, const std::string& path, const Target& target);

    /// Of several with one ID, that in `rule` is meant. These two report an error where they give nothing.
    std::optional<Target> find(std::string_view reference, Target::Kind kind, const Location& location,
                               std::optional<std::size_t> rule = {});
    std::optional<Target> follow(const xml::Element& element, std::string_view attribute, Target::Kind kind,
                                 std::optional<std::size_t> rule = {});

    /// Reports other attributes and children. Both lists are words between spaces.
    void expect(const xml::Element& element, std::string_view attributes, std::string_view children);

    /// The element's type, which must be one of the words of `types`. Empty after an error.
    std::string_view type(const xml::Element& element, std::string_view types, std::string_view implied = {});

    /// A child that may occur once.
    std::optional<xml::Element> child(const xml::Element& element, std::string_view name);

    /// An attribute that is true unless it says otherwise.
    bool flag(const xml::Element& element, std::string_view name);

  private:
    Diagnostics& diagnostics_;
    std::multimap<std::string, Target, std::less<>> targets_;
};

struct RuleElement {
    xml::Element element;
    std::string path;
};

/// All the rules of a file, or all its parts.
std::vector<draft::Rule> read_rule_elements(const std::vector<RuleElement>& rules, bool are_parts, Elements& elements,
                                            Diagnostics& diagnostics);

}  // namespace lockstep::transform
