#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace lockstep::scxml {

constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";
constexpr std::string_view our_namespace = "urn:lockstep:scxml";

/// A name without a namespace counts as SCXML's.
enum class Namespace : std::uint8_t { scxml, ours, foreign };

/// The value of an attribute, or the text in an element.
struct Text {
    std::string value;  // with its references replaced
    Location location;

    /// Its words, each with the place of the whole.
    std::vector<Text> words() const;

    /// The value as a source of its own, which starts at the same line and column.
    Location as_source() const;
};

struct Attribute : Text {
    Namespace space = Namespace::scxml;
    std::string name;
    Location name_location;
};

struct Element {
    static constexpr std::size_t max_depth = 200;

    Namespace space = Namespace::scxml;
    std::string uri;
    std::string name;
    Location location;
    std::vector<Attribute> attributes;
    std::vector<Element> children;
    Text text;

    bool is(std::string_view wanted) const { return space == Namespace::scxml && name == wanted; }
    const Attribute* find(std::string_view wanted, Namespace in = Namespace::scxml) const;
    const Attribute* ours(std::string_view wanted) const { return find(wanted, Namespace::ours); }

    /// The words of an attribute; none if it is absent.
    std::vector<Text> words(std::string_view wanted, Namespace in = Namespace::scxml) const;
    std::vector<const Element*> all(std::string_view wanted) const;
};

/// The root element. Throws `InputError`.
Element parse_xml(const std::shared_ptr<const Source>& source);

}  // namespace lockstep::scxml
