#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamodel/xml/document.hpp"

namespace lockstep::metamodel {

/// One reference as EMF writes it: `file#fragment`, `#fragment` or `fragment`.
struct Uri {
    std::string_view whole;
    std::string_view file;
    std::string_view fragment;
    xml::Attribute attribute;  // in which it stands

    Location location() const;

    /// Whether it points into Ecore, by its namespace or by its place in Eclipse.
    bool is_in_ecore() const;

    /// The path of its file, seen from the file that it stands in, if that is an ordinary file on this machine.
    std::optional<std::string> local_file() const;
};

/// Those of a list, without the class names that may stand before them.
std::vector<Uri> uris_in(const xml::Attribute& attribute);

/// The `href` or `xmi:idref` of an element that stands for another.
std::optional<xml::Attribute> proxy_of(const xml::Element& element);

/// The outermost objects of an XMI file.
std::vector<xml::Element> roots_of(const xml::Document& document);

std::optional<xml::Attribute> xmi_id_of(const xml::Element& element);

/// With each `%20` and the like replaced.
std::string unescaped(std::string_view text);

/// The same for all paths to one file.
std::string identity_of(const std::string& path);

}  // namespace lockstep::metamodel
