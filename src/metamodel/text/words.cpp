#include "metamodel/text/words.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "data/characters.hpp"

namespace lockstep::metamodel {
namespace {

constexpr std::array<std::string_view, 7> always_reserved{"and", "or", "not", "implies", "true", "false", "property"};

bool is_identifier(std::string_view text) {
    for (const char* at = text.data(); at < text.data() + text.size();) {
        if (!data::is_letter_or_digit(utf8::unchecked::next(at))) {
            return false;
        }
    }
    return !text.empty() && !data::is_digit(text.front());
}

}  // namespace

data::Name WordParser::word(std::string_view what) {
    if (!at_word() && peek().kind == data::TokenKind::word) {
        fail_expected(what, in_quotes(peek().text) + " is a keyword; as a name it must stand in double quotes");
    }
    return at_string() ? string(what) : expect_name(what);
}

data::Name WordParser::any_word(std::string_view what) {
    if (peek().kind != data::TokenKind::word) {
        return word(what);
    }
    const data::Token token = take();
    return {std::string(token.text), location_of(token)};
}

QualifiedName WordParser::qualified(std::string_view what) {
    const Location start = here();
    QualifiedName result{.name = word(what).text};
    while (accept(".")) {
        result.package += result.package.empty() ? "" : ".";
        result.package += result.name;
        result.name = any_word(what).text;
    }
    result.location = since(start);
    return result;
}

data::Name WordParser::string(std::string_view what) {
    if (!at_string()) {
        fail_expected(what, "write it in double quotes");
        return {{}, here()};
    }
    const data::Token token = take();
    data::Name result{{}, location_of(token)};
    for (std::size_t at = 1; at + 1 < token.text.size(); ++at) {
        char c = token.text[at];
        if (c == '\\') {
            const std::size_t escape = std::string_view(R"("\nrt)").find(token.text[++at]);
            if (escape == std::string_view::npos) {
                diagnostics().error(result.location, "this text has an unknown escape",
                                    R"(there are \", \\, \n, \r and \t; in a path, write '/')");
                break;
            }
            c = "\"\\\n\r\t"[escape];
        } else if (static_cast<unsigned char>(c) < ' ' && c != '\t') {
            diagnostics().error(result.location, "this text has a control character", "XML cannot hold it; remove it");
            break;
        }
        result.text += c;
    }
    return result;
}

data::Name WordParser::literal() {
    if (at_string()) {
        return string("a text");
    }
    const Location start = here();
    if (!accept_any({"true", "false"})) {
        std::string text = accept("-") ? "-" : "";
        for (bool more = true; more;) {
            if (peek().kind != data::TokenKind::number) {
                fail_expected("a value", "a value is a text in double quotes, a number, 'true' or 'false'");
            }
            text += take().text;
            more = accept(".");
            text += more ? "." : "";
        }
        return {text, since(start)};
    }
    return {std::string(start.text()), start};
}

void WordParser::note(const data::Name& name, SymbolKind kind) const {
    note_declaration(name_in(name.location, name.text), kind, {}, name.location ? since(name.location) : Location());
}

data::Name WordParser::shared_word(std::string_view what) {
    data::Name name = word(what);
    note(name, SymbolKind::constant);
    note_member(name_in(name.location, name.text), what);
    return name;
}

std::string path_beside(const std::string& from, const std::string& written) {
    return (std::filesystem::path(from).parent_path() / written).string();
}

std::string as_string(std::string_view text) {
    return '"' +
           absl::StrReplaceAll(std::string(text),
                               {{"\"", R"(\")"}, {"\\", R"(\\)"}, {"\n", R"(\n)"}, {"\r", R"(\r)"}, {"\t", R"(\t)"}}) +
           '"';
}

std::string as_word(std::string_view name, std::span<const std::string_view> keywords) {
    const bool is_plain =
        is_identifier(name) && std::ranges::count(keywords, name) + std::ranges::count(always_reserved, name) == 0;
    return is_plain ? std::string(name) : as_string(name);
}

std::string as_qualified(std::string_view package, std::string_view name, std::span<const std::string_view> keywords) {
    std::string text;
    const std::vector<std::string> steps = absl::StrSplit(std::string(package), '.', absl::SkipEmpty());
    for (const std::string& step : steps) {
        text += as_word(step, keywords);
        text += '.';
    }
    return text + as_word(name, keywords);
}

}  // namespace lockstep::metamodel
