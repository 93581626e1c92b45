#include "metamodel/xml/characters.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <iconv.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"

namespace lockstep::xml {
namespace {

std::string encoding_of(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return "UTF-16";
    }
    const std::string_view declaration = bytes.starts_with("<?xml") ? bytes.substr(0, bytes.find("?>")) : "";
    const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
    if (open == std::string_view::npos) {
        return "UTF-8";
    }
    const std::string_view rest = declaration.substr(open + 1);
    const std::string name = absl::AsciiStrToUpper(std::string(rest.substr(0, rest.find_first_of("\"'/"))));
    // What declares ASCII has often been edited as UTF-8 since; and this declaration was not in UTF-16.
    return name.empty() || name.ends_with("ASCII") || name.starts_with("UTF") ? "UTF-8" : name;
}

std::shared_ptr<const Source> converted(const std::string& path, std::string& bytes, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw InputError::in_file(path, fmt::format("the encoding {} is not supported", in_quotes(encoding)),
                                  "save the file as UTF-8, and declare that");
    }
    const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
    std::string text;
    std::array<char, 1 << 14> piece{};
    char* in = bytes.data();
    std::size_t in_left = bytes.size();
    for (bool advanced = true; advanced && in_left > 0;) {
        char* out = piece.data();
        std::size_t out_left = piece.size();
        iconv(converter, &in, &in_left, &out, &out_left);
        text.append(piece.data(), out);
        advanced = out != piece.data();
    }
    std::shared_ptr<const Source> source = Source::from_text(path, text);
    if (in_left > 0) {
        throw InputError({source, source->text().size(), source->text().size()},
                         fmt::format("from here on, the text is not in the encoding {}", in_quotes(encoding)),
                         "save the file as UTF-8, and declare that");
    }
    return source;
}

bool is_character(std::uint32_t code) {
    return code == '\t' || code == '\n' || code == '\r' || (code >= 0x20 && code < 0xD800) ||
           (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code < 0x110000);
}

/// `text` is UTF-8.
std::size_t first_foreign(std::string_view text) {
    for (const char* next = text.data(); next != text.data() + text.size();) {
        const char* here = next;
        if (!is_character(utf8::unchecked::next(next))) {
            return here - text.data();
        }
    }
    return std::string_view::npos;
}

InputError foreign_character(const Location& place) {
    return {place, "XML cannot hold this character",
            "remove it; of the control characters, XML has tabs and line ends"};
}

void check_reference(const std::shared_ptr<const Source>& source, std::size_t at) {
    const std::string_view rest = source->text().substr(at + 1, 32);
    const std::size_t end = rest.find(';');
    const std::string_view name = end == std::string_view::npos ? "" : rest.substr(0, end);
    if (name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos") {
        return;
    }
    if (name.starts_with('#')) {
        const bool is_hex = name.starts_with("#x");
        const char* last = name.data() + name.size();
        std::uint32_t code = 0;
        if (std::from_chars(name.data() + (is_hex ? 2 : 1), last, code, is_hex ? 16 : 10).ptr == last) {
            if (!is_character(code)) {
                throw foreign_character({source, at, at + name.size() + 2});
            }
            return;
        }
    }
    throw InputError({source, at, at + 1}, "this '&' starts no reference that XML knows",
                     "write '&amp;' for the sign itself; entities are not expanded");
}

}  // namespace

std::shared_ptr<const Source> decoded_file(const std::string& path, std::size_t max_bytes) {
    std::string bytes = read_whole_file(path, max_bytes, "that is the limit for an XML file");
    const std::string encoding = encoding_of(bytes);
    return encoding == "UTF-8" ? Source::from_text(path, bytes) : converted(path, bytes, encoding);
}

void check_characters(const std::shared_ptr<const Source>& source) {
    const std::string_view text = source->text();
    if (const std::size_t at = first_foreign(text); at != std::string_view::npos) {
        throw foreign_character({source, at, at + 1});
    }
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '&') {
            check_reference(source, at);
        } else if (text[at] == '<') {
            const std::string_view rest = text.substr(at);
            const std::string_view end = rest.starts_with("<!--")        ? "-->"
                                         : rest.starts_with("<![CDATA[") ? "]]>"
                                         : rest.starts_with("<?")        ? "?>"
                                                                         : "";
            at = std::min(text.find(end, at), text.size());
        }
    }
}

bool can_hold(std::string_view text) { return utf8::is_valid(text) && first_foreign(text) == std::string_view::npos; }

bool is_name(std::string_view text) {
    const auto starts = [](char c) { return absl::ascii_isalpha(c) || c == '_' || !absl::ascii_isascii(c); };
    const auto continues = [&](char c) { return starts(c) || absl::ascii_isdigit(c) || c == '-' || c == '.'; };
    return !text.empty() && starts(text.front()) && std::ranges::all_of(text, continues) && text != "xmlns";
}

void append_escaped(std::string& out, std::string_view text) {
    constexpr std::string_view special = "&<>\"\n\r\t";
    constexpr std::array references{"&amp;", "&lt;", "&gt;", "&quot;", "&#xA;", "&#xD;", "&#x9;"};
    for (const char c : text) {
        if (const std::size_t index = c > '>' ? std::string_view::npos : special.find(c); index < references.size()) {
            out += references[index];
        } else {
            out += c;
        }
    }
}

}  // namespace lockstep::xml
