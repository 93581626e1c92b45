#include "metamodel/xml/document.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <pugixml.hpp>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "metamodel/xml/characters.hpp"

// The address of a name or a value tells its place in the file, and is not read as a string.
// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
namespace lockstep::xml {
namespace {

std::optional<std::string_view> declared_prefix(std::string_view name) {
    if (name == "xmlns" || name.starts_with("xmlns:")) {
        return name.substr(std::min(name.size(), std::strlen("xmlns:")));
    }
    return std::nullopt;
}

bool is_text(const pugi::xml_node& node) { return node.type() != pugi::node_element && *node.value() != '\0'; }

}  // namespace

/// Parses in a copy of the text, so that each name and value points at its own offset.
class Tree {
  public:
    Tree(std::shared_ptr<const Source> source, Values values) : source_(std::move(source)) {
        const std::string_view text = source_->text();
        if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
            throw InputError(at(zero, 1), "this text is not UTF-8", "if it is UTF-16, save it as UTF-8");
        }
        buffer_.reserve(text.size() + 1);
        buffer_.append(text).push_back('\n');  // the parser takes the last character for its end mark
        const unsigned spaces = values == Values::lenient ? pugi::parse_ws_pcdata
                                                          : pugi::parse_ws_pcdata_single | pugi::parse_wconv_attribute;
        const pugi::xml_parse_result result = document_.load_buffer_inplace(
            buffer_.data(), buffer_.size(),
            pugi::parse_cdata | pugi::parse_escapes | pugi::parse_declaration | pugi::parse_doctype | spaces,
            pugi::encoding_utf8);
        if (!result) {
            throw InputError(at(result.offset, 1),
                             "this is not well-formed XML: " + absl::AsciiStrToLower(result.description()),
                             "a file is one element, in which each tag is closed and each value is in quotes");
        }
        check_outermost();
        if (values == Values::standard) {
            check_characters(source_);
        }
        bind_prefixes();
    }

    const pugi::xml_document& document() const { return document_; }
    Location place_of(std::string_view name) const { return at(offset_of(name.data()), name.size()); }

    Location quoted_at(const char* value) const {
        const std::size_t begin = offset_of(value);
        return {source_, begin, source_->text().find(source_->text()[begin - 1], begin)};
    }

    /// The name whose local part is this one.
    Location with_prefix(std::string_view local) const {
        Location place = place_of(local);
        place.begin = source_->text().find_last_of("< \t\n", place.begin - 1) + 1;
        return place;
    }

    /// With the prefixes that are declared at `where`.
    std::optional<Name> resolve(std::string_view whole, const char* where, bool has_default) const {
        const std::size_t colon = whole.find(':');
        if (colon == std::string_view::npos) {
            return Name{has_default ? uri_of("", where) : "", whole};
        }
        const std::string_view uri = uri_of(whole.substr(0, colon), where);
        return uri.empty() ? std::nullopt : std::optional(Name{uri, whole.substr(colon + 1)});
    }

    Name declared(std::string_view whole, bool has_default) const {
        if (const std::optional<Name> name = resolve(whole, whole.data(), has_default)) {
            return *name;
        }
        const std::string_view prefix = whole.substr(0, whole.find(':'));
        throw InputError(
            place_of(whole), fmt::format("the prefix {} is not declared", in_quotes(prefix)),
            fmt::format("give the root element an attribute {}", in_quotes(fmt::format("xmlns:{}", prefix))));
    }

    Element element(const pugi::xml_node& node) const {
        return {declared(node.name(), true), node.internal_object(), this};
    }

    Attribute attribute(const pugi::xml_attribute& written) const {
        return {declared(written.name(), false), written.value(), this};
    }

  private:
    /// What a prefix stands for from an offset on.
    struct Binding {
        std::size_t from;
        std::string_view uri;
    };

    std::size_t offset_of(const char* text) const { return text - buffer_.data(); }

    Location at(std::size_t offset, std::size_t size) const {
        const std::size_t end = source_->text().size();
        return {source_, std::min(offset, end), std::min(offset + size, end)};
    }

    std::string_view uri_of(std::string_view prefix, const char* where) const {
        const auto found = bindings_.find(prefix);
        if (found == bindings_.end()) {
            return {};
        }
        const auto after = std::ranges::upper_bound(found->second, offset_of(where), {}, &Binding::from);
        return after == found->second.begin() ? std::string_view() : std::prev(after)->uri;
    }

    void check_outermost() const {
        for (const pugi::xml_node node : document_.children()) {
            if (node.type() == pugi::node_doctype && absl::StrContains(node.value(), "<!")) {
                throw InputError(at(offset_of(node.value()), 1), "declarations in a DOCTYPE are not supported",
                                 "write them out, as 'xmllint --noent --dtdattr --dropdtd' does");
            }
            if (node.type() == pugi::node_element && node != document_.document_element()) {
                throw InputError(place_of(node.name()), "a second root element", "a file holds one outermost element");
            }
        }
    }

    void bind_prefixes() {
        struct Hidden {
            std::size_t depth;
            std::string_view prefix;
            std::string_view uri;
        };
        std::vector<Hidden> hidden;
        std::vector<std::string_view> names;
        std::size_t depth = 0;
        for (pugi::xml_node node = document_.document_element(); !node.empty(); node = following(node, depth)) {
            checkpoint();
            if (node.type() != pugi::node_element) {
                continue;
            }
            const std::size_t from = offset_of(node.name());
            for (; !hidden.empty() && hidden.back().depth >= depth; hidden.pop_back()) {
                bindings_[hidden.back().prefix].push_back({from, hidden.back().uri});
            }
            names.clear();
            for (const pugi::xml_attribute written : node.attributes()) {
                names.emplace_back(written.name());
                if (const auto prefix = declared_prefix(names.back())) {
                    hidden.push_back({depth, *prefix, uri_of(*prefix, node.name())});
                    bindings_[*prefix].push_back({from, written.value()});
                }
            }
            std::ranges::sort(names);
            if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
                throw InputError(place_of({std::max(twice[0].data(), twice[1].data()), twice->size()}),
                                 "a second attribute " + in_quotes(*twice), "remove one");
            }
        }
    }

    static pugi::xml_node following(pugi::xml_node node, std::size_t& depth) {
        if (!node.first_child().empty()) {
            ++depth;
            return node.first_child();
        }
        for (; depth > 0 && node.next_sibling().empty(); --depth) {
            node = node.parent();
        }
        return node.next_sibling();
    }

    std::shared_ptr<const Source> source_;
    std::string buffer_;
    pugi::xml_document document_;
    absl::flat_hash_map<std::string_view, std::vector<Binding>> bindings_{
        {"xml", {{0, "http://www.w3.org/XML/1998/namespace"}}}};
};

Location Attribute::location() const { return tree->quoted_at(value.data()); }
Location Attribute::name_location() const { return tree->with_prefix(name); }
Name Attribute::as_name() const { return tree->declared(value, true); }

Location Element::location() const { return tree->with_prefix(name); }

std::vector<Attribute> Element::attributes() const {
    std::vector<Attribute> all;
    for (const pugi::xml_attribute written : pugi::xml_node(node).attributes()) {
        if (!declared_prefix(written.name())) {
            all.push_back(tree->attribute(written));
        }
    }
    return all;
}

std::optional<Attribute> Element::find(std::string_view wanted, std::string_view in) const {
    for (const pugi::xml_attribute written : pugi::xml_node(node).attributes()) {
        if (const std::string_view whole = written.name(); whole.ends_with(wanted) && !declared_prefix(whole)) {
            if (const Attribute found = tree->attribute(written); found.name == wanted && found.uri == in) {
                return found;
            }
        }
    }
    return std::nullopt;
}

std::string_view Element::value(std::string_view wanted) const { return find(wanted).value_or(Attribute()).value; }

std::optional<Attribute> Element::type() const {
    for (const pugi::xml_attribute written : pugi::xml_node(node).attributes()) {
        if (const std::string_view whole = written.name(); whole.ends_with(":type") && !declared_prefix(whole)) {
            if (const Attribute found = tree->attribute(written); found.uri == xsi_namespace || is_xmi(found.uri)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

std::optional<Name> Element::resolve(std::string_view word) const { return tree->resolve(word, name.data(), true); }

std::vector<Element> Element::children() const {
    std::vector<Element> all;
    for (const pugi::xml_node child : pugi::xml_node(node).children()) {
        if (child.type() == pugi::node_element) {
            all.push_back(tree->element(child));
        }
    }
    return all;
}

std::vector<Element> Element::children(std::string_view wanted) const {
    std::vector<Element> all = children();
    std::erase_if(all, [&](const Element& child) { return child.name != wanted; });
    return all;
}

std::string Element::text() const {
    std::string whole;
    for (const pugi::xml_node child : pugi::xml_node(node).children()) {
        whole += child.value();
    }
    return whole;
}

Location Element::text_location() const {
    const pugi::xml_node first = pugi::xml_node(node).find_child(is_text);
    return first.empty() ? location() : tree->place_of(first.value());
}

Document::Document(std::shared_ptr<const Source> source, Values values)
    : tree_(std::make_shared<Tree>(std::move(source), values)) {}

Document Document::from_file(const std::string& path) { return Document(decoded_file(path, max_file_bytes)); }

Element Document::root() const { return tree_->element(tree_->document().document_element()); }

std::optional<Attribute> Document::encoding() const {
    const pugi::xml_node first = tree_->document().first_child();
    const pugi::xml_attribute written = first.attribute("encoding");
    if (first.type() != pugi::node_declaration || written.empty()) {
        return std::nullopt;
    }
    return tree_->attribute(written);
}

bool is_xmi(std::string_view uri) {
    return uri == "http://www.omg.org/XMI" || uri.starts_with("http://schema.omg.org/spec/XMI/") ||
           uri.starts_with("http://www.omg.org/spec/XMI/");
}

std::vector<std::string_view> words(std::string_view list) {
    constexpr std::string_view spaces = " \t\n\r";
    std::vector<std::string_view> all;
    for (std::size_t begin = list.find_first_not_of(spaces); begin != std::string_view::npos;) {
        const std::size_t end = list.find_first_of(spaces, begin);
        all.push_back(list.substr(begin, end - begin));
        begin = list.find_first_not_of(spaces, end);
    }
    return all;
}

}  // namespace lockstep::xml
// NOLINTEND(bugprone-suspicious-stringview-data-usage)
