#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace pugi {
struct xml_node_struct;
}

namespace lockstep::xml {

constexpr std::string_view xsi_namespace = "http://www.w3.org/2001/XMLSchema-instance";

class Tree;

/// A name with its prefix resolved. Here and below, everything points into a `Document`, and is cheap to copy.
struct Name {
    std::string_view uri;  // empty if it has no namespace
    std::string_view name;
};

struct Attribute : Name {
    std::string_view value;  // with its references replaced
    const Tree* tree = nullptr;

    /// Of the value, between its quotes.
    Location location() const;
    Location name_location() const;

    /// The value read as `prefix:name`. Throws `InputError` if the prefix is not declared.
    Name as_name() const;
};

struct Element : Name {
    pugi::xml_node_struct* node = nullptr;
    const Tree* tree = nullptr;

    /// Of the name in its opening tag.
    Location location() const;

    /// Without those that declare prefixes.
    std::vector<Attribute> attributes() const;
    std::optional<Attribute> find(std::string_view wanted, std::string_view in = {}) const;

    /// Of an attribute without a namespace; empty if it is absent.
    std::string_view value(std::string_view wanted) const;

    /// Its `xsi:type` or `xmi:type`.
    std::optional<Attribute> type() const;

    /// A word of one of its values, read as `prefix:name`; nothing if the prefix is not declared.
    std::optional<Name> resolve(std::string_view word) const;

    std::vector<Element> children() const;
    std::vector<Element> children(std::string_view wanted) const;

    /// What stands directly in it, and where that starts.
    std::string text() const;
    Location text_location() const;
};

/// `lenient` is for values that are code: they keep their line ends and tabs, and a stray `&` stands for itself.
enum class Values : std::uint8_t { standard, lenient };

/// Well-formed XML, of any depth. It opens no other file, and refuses a DOCTYPE that declares anything.
class Document {
  public:
    static constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

    /// Both throw `InputError`. A file is read in the encoding that it declares.
    explicit Document(std::shared_ptr<const Source> source, Values values = Values::standard);
    static Document from_file(const std::string& path);

    Element root() const;

    /// The `encoding` of its declaration.
    std::optional<Attribute> encoding() const;

  private:
    std::shared_ptr<const Tree> tree_;
};

/// Whether this is the namespace of some version of XMI.
bool is_xmi(std::string_view uri);

/// The words of a list of values or of references.
std::vector<std::string_view> words(std::string_view list);

}  // namespace lockstep::xml
