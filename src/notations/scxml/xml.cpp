#include "notations/scxml/xml.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::scxml {
namespace {

/// Parses in a copy of the text, so that each name and value points at its own offset.
class XmlReader {
  public:
    explicit XmlReader(const std::shared_ptr<const Source>& source)
        : source_(source), text_(source->text()), buffer_(text_) {}

    Element read() {
        if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
            throw InputError(at(zero, 1), "this text is not UTF-8", "if it is UTF-16, save it as UTF-8");
        }
        pugi::xml_document document;
        buffer_ += '\n';  // the parser takes the last character for its end mark
        const pugi::xml_parse_result result =
            document.load_buffer_inplace(buffer_.data(), buffer_.size(),
                                         pugi::parse_cdata | pugi::parse_escapes | pugi::parse_declaration |
                                             pugi::parse_doctype | pugi::parse_ws_pcdata,
                                         pugi::encoding_utf8);
        if (!result) {
            throw InputError(at(result.offset, 1),
                             "this is not well-formed XML: " + absl::AsciiStrToLower(result.description()),
                             "a chart is one <scxml> element, in which each tag is closed and each value is in quotes");
        }
        for (const pugi::xml_node node : document.children()) {
            if (node.type() == pugi::node_declaration) {
                check_encoding(node.attribute("encoding"));
            } else if (node.type() == pugi::node_doctype && absl::StrContains(node.value(), "<!")) {
                throw InputError(at(offset_of(node.value()), 1), "declarations in a DOCTYPE are not supported",
                                 "write them out, as 'xmllint --noent --dtdattr --dropdtd' does");
            } else if (node.type() == pugi::node_element && node != document.document_element()) {
                throw InputError(place_of(node.name()), "a second root element", "a file holds one <scxml> element");
            }
        }
        return element(document.document_element(), 1);
    }

  private:
    std::size_t offset_of(const char* text) const { return text - buffer_.data(); }
    Location place_of(const char* name) const { return at(offset_of(name), std::strlen(name)); }

    Location at(std::size_t offset, std::size_t size) const {
        return {source_, std::min(offset, text_.size()), std::min(offset + size, text_.size())};
    }

    void check_encoding(const pugi::xml_attribute& encoding) const {
        const std::string name = absl::AsciiStrToLower(encoding.value());
        if (!name.empty() && name != "utf-8" && name != "utf8" && !std::ranges::all_of(text_, absl::ascii_isascii)) {
            throw InputError(place_of(encoding.value()),
                             fmt::format("the encoding {} is not supported", in_quotes(encoding.value())),
                             "save the file as UTF-8, and declare that");
        }
    }

    /// The namespace and the local part of a name.
    std::pair<std::string, std::string> resolved(const char* name, bool is_element) {
        const std::string_view whole = name;
        const std::size_t colon = whole.find(':');
        const bool has_prefix = colon != std::string_view::npos;
        const std::string prefix(has_prefix ? whole.substr(0, colon) : "");
        const std::vector<std::string>& bound = prefixes_[prefix];
        if (prefix == "lockstep" && (bound.empty() || bound.back() != our_namespace)) {
            throw InputError(place_of(name), "the prefix 'lockstep' does not stand for Lockstep's namespace",
                             fmt::format("give <scxml> the attribute xmlns:lockstep=\"{}\"", our_namespace));
        }
        if (has_prefix && bound.empty()) {
            throw InputError(place_of(name), fmt::format("the prefix {} is not declared", in_quotes(prefix)),
                             "give <scxml> an 'xmlns:' attribute for it");
        }
        return {bound.empty() || !(has_prefix || is_element) ? "" : bound.back(),
                std::string(has_prefix ? whole.substr(colon + 1) : whole)};
    }

    static Namespace space_of(std::string_view uri) {
        return uri.empty() || uri == scxml_namespace ? Namespace::scxml
               : uri == our_namespace                ? Namespace::ours
                                                     : Namespace::foreign;
    }

    static bool declares_prefix(std::string_view name) { return name == "xmlns" || name.starts_with("xmlns:"); }

    Attribute attribute(const pugi::xml_attribute& written) {
        const Location name = place_of(written.name());
        const std::size_t open = text_.find_first_of("\"'", name.end);
        const auto [uri, local] = resolved(written.name(), false);
        return {{written.value(), {source_, open + 1, text_.find(text_[open], open + 1)}}, space_of(uri), local, name};
    }

    Element element(const pugi::xml_node& node, std::size_t depth) {
        checkpoint();
        Element made{.location = place_of(node.name())};
        if (depth > Element::max_depth) {
            throw InputError(made.location, fmt::format("elements are nested more than {} deep", Element::max_depth),
                             "that is the limit");
        }
        std::set<std::string_view> names;
        std::vector<std::string> declared;
        for (const pugi::xml_attribute written : node.attributes()) {
            const std::string_view name = written.name();
            if (!names.insert(name).second) {
                throw InputError(place_of(written.name()), "a second attribute " + in_quotes(name), "remove one");
            }
            if (declares_prefix(name)) {
                declared.emplace_back(name.substr(std::min(name.size(), std::strlen("xmlns:"))));
                prefixes_[declared.back()].emplace_back(written.value());
            }
        }
        std::tie(made.uri, made.name) = resolved(node.name(), true);
        made.space = space_of(made.uri);
        for (const pugi::xml_attribute written : node.attributes()) {
            if (!declares_prefix(written.name())) {
                made.attributes.push_back(attribute(written));
            }
        }
        made.text.location = made.location;
        for (const pugi::xml_node child : node.children()) {
            if (child.type() == pugi::node_element) {
                made.children.push_back(element(child, depth + 1));
            } else if (*child.value() != '\0') {
                made.text.location = made.text.value.empty() ? place_of(child.value()) : made.text.location;
                made.text.value += child.value();
            }
        }
        std::ranges::for_each(declared, [&](const std::string& prefix) { prefixes_[prefix].pop_back(); });
        return made;
    }

    std::shared_ptr<const Source> source_;
    std::string_view text_;
    std::string buffer_;
    std::map<std::string, std::vector<std::string>> prefixes_{{"xml", {"http://www.w3.org/XML/1998/namespace"}}};
};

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

Element parse_xml(const std::shared_ptr<const Source>& source) { return XmlReader(source).read(); }

}  // namespace lockstep::scxml
