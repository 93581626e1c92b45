#include "notations/scxml/xml.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "metamodel/xml/document.hpp"

namespace lockstep::scxml {
namespace {

Namespace space_of(std::string_view uri, const Location& name) {
    if (name.text().starts_with("lockstep:") && uri != our_namespace) {
        throw InputError(name, "the prefix 'lockstep' does not stand for Lockstep's namespace",
                         fmt::format("give <scxml> the attribute xmlns:lockstep=\"{}\"", our_namespace));
    }
    return uri.empty() || uri == scxml_namespace ? Namespace::scxml
           : uri == our_namespace                ? Namespace::ours
                                                 : Namespace::foreign;
}

Element element_from(const xml::Element& written, std::size_t depth) {
    checkpoint();
    Element made{space_of(written.uri, written.location()), std::string(written.uri), std::string(written.name),
                 written.location()};
    if (depth > Element::max_depth) {
        throw InputError(made.location, fmt::format("elements are nested more than {} deep", Element::max_depth),
                         "that is the limit");
    }
    for (const xml::Attribute& attribute : written.attributes()) {
        const Location name = attribute.name_location();
        made.attributes.push_back({{std::string(attribute.value), attribute.location()},
                                   space_of(attribute.uri, name),
                                   std::string(attribute.name),
                                   name});
    }
    for (const xml::Element& child : written.children()) {
        made.children.push_back(element_from(child, depth + 1));
    }
    made.text = {written.text(), written.text_location()};
    return made;
}

void check_encoding(const xml::Attribute& encoding, std::string_view text) {
    const std::string name = absl::AsciiStrToLower(std::string(encoding.value));
    if (!name.empty() && name != "utf-8" && name != "utf8" && !std::ranges::all_of(text, absl::ascii_isascii)) {
        throw InputError(encoding.location(),
                         fmt::format("the encoding {} is not supported", in_quotes(encoding.value)),
                         "save the file as UTF-8, and declare that");
    }
}

}  // namespace

std::vector<Text> Text::words() const {
    const std::vector<std::string> parts = absl::StrSplit(value, absl::ByAnyChar(" \t\n\r"), absl::SkipEmpty());
    std::vector<Text> all(parts.size());
    std::ranges::transform(parts, all.begin(), [&](const std::string& part) { return Text{part, location}; });
    return all;
}

Location Text::as_source() const {
    const Position start = location.position();
    const std::size_t indent = start.column - 1;
    Location whole = all_of(Source::from_text(location.source->name(), std::string(indent, ' ') + value, start.line));
    whole.begin = indent;
    return whole;
}

const Attribute* Element::find(std::string_view wanted, Namespace in) const {
    const auto found = std::ranges::find_if(
        attributes, [&](const Attribute& attribute) { return attribute.space == in && attribute.name == wanted; });
    return found == attributes.end() ? nullptr : &*found;
}

std::vector<Text> Element::words(std::string_view wanted, Namespace in) const {
    const Attribute* attribute = find(wanted, in);
    return attribute == nullptr ? std::vector<Text>() : attribute->words();
}

std::vector<const Element*> Element::all(std::string_view wanted) const {
    std::vector<const Element*> found;
    for (const Element& child : children) {
        if (child.is(wanted)) {
            found.push_back(&child);
        }
    }
    return found;
}

Element parse_xml(const std::shared_ptr<const Source>& source) {
    const xml::Document document(source, xml::Values::lenient);
    if (const std::optional<xml::Attribute> encoding = document.encoding()) {
        check_encoding(*encoding, source->text());
    }
    return element_from(document.root(), 1);
}

}  // namespace lockstep::scxml
