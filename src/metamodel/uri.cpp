#include "metamodel/uri.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "metamodel/metamodel.hpp"

namespace lockstep::metamodel {
namespace {

std::optional<xml::Attribute> xmi_attribute(const xml::Element& element, std::string_view name) {
    const std::vector<xml::Attribute> all = element.attributes();
    const auto found = std::ranges::find_if(
        all, [&](const xml::Attribute& each) { return each.name == name && xml::is_xmi(each.uri); });
    return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

Location Uri::location() const {
    Location place = attribute.location();
    if (place.end - place.begin == attribute.value.size()) {  // so nothing in it was replaced
        place.begin += whole.data() - attribute.value.data();
        place.end = place.begin + whole.size();
    }
    return place;
}

bool Uri::is_in_ecore() const { return file == ecore_uri || file.ends_with("org.eclipse.emf.ecore/model/Ecore.ecore"); }

std::optional<std::string> Uri::local_file() const {
    std::string path = unescaped(file.substr(file.starts_with("file:") ? file.find(':') + 1 : 0));
    std::ranges::replace(path, '\\', '/');
    if (path.find(':') < path.find('/') || (path.starts_with("//") && !path.starts_with("///"))) {
        return std::nullopt;
    }
    const std::filesystem::path found =
        (std::filesystem::path(attribute.location().source->name()).parent_path() / path).lexically_normal();
    std::error_code error;
    return std::filesystem::is_regular_file(found, error) ? std::optional(found.string()) : std::nullopt;
}

std::vector<Uri> uris_in(const xml::Attribute& attribute) {
    std::vector<Uri> all;
    for (const std::string_view word : xml::words(attribute.value)) {
        const std::size_t mark = word.find('#');
        if (mark == std::string_view::npos) {
            all.push_back({word, {}, word, attribute});
            continue;
        }
        if (!all.empty() && all.back().whole.find_first_of("#/") == std::string_view::npos &&
            all.back().whole.find(':') != std::string_view::npos) {
            all.pop_back();
        }
        all.push_back({word, word.substr(0, mark), word.substr(mark + 1), attribute});
    }
    return all;
}

std::optional<xml::Attribute> proxy_of(const xml::Element& element) {
    const std::optional<xml::Attribute> href = element.find("href");
    return href ? href : xmi_attribute(element, "idref");
}

std::vector<xml::Element> roots_of(const xml::Document& document) {
    const xml::Element root = document.root();
    if (!xml::is_xmi(root.uri)) {
        return {root};
    }
    std::vector<xml::Element> roots = root.children();
    std::erase_if(roots, [](const xml::Element& each) { return xml::is_xmi(each.uri); });
    return roots;
}

std::optional<xml::Attribute> xmi_id_of(const xml::Element& element) { return xmi_attribute(element, "id"); }

std::string unescaped(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned char code = 0;
        const bool is_escape = text.size() >= 3 && text.front() == '%' &&
                               std::from_chars(text.data() + 1, text.data() + 3, code, 16).ptr == text.data() + 3;
        plain += is_escape ? static_cast<char>(code) : text.front();
        text.remove_prefix(is_escape ? 3 : 1);
    }
    return plain;
}

std::string identity_of(const std::string& path) {
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::canonical(path, error);
    return error ? path : whole.string();
}

}  // namespace lockstep::metamodel
