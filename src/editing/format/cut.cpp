#include "editing/format/styles.hpp"
#include "logic/mcf/parser.hpp"

namespace lockstep::editing::layout {
namespace {

/// The offset of the first token after the formula that starts at `offset`.
std::size_t end_of_formula(const std::shared_ptr<const Source>& source, std::size_t offset) {
    Diagnostics unheard;
    data::Parser parser({source, offset, source->text().size()}, unheard);
    logic::mcf::parse_claim(parser);
    return parser.peek().offset;
}

/// A line of dashes is one symbol, however long.
bool extends(const Token& last, const data::Token& token, const Words& joined) {
    if (!last.is_symbol() || last.text.end() != token.text.begin()) {
        return false;
    }
    const std::string_view both(last.text.begin(), token.text.end());
    return std::ranges::count(joined, last.text.starts_with("--") && token.text == "-" ? "--" : both) != 0;
}

}  // namespace

bool starts_formula(const Text& text, std::size_t at) {
    const std::size_t colon = text[at - 1].text == "fail" ? at - 3 : at - 1;
    return text[at].text == "mcf" && text[colon].text == ":" && text[colon - 2].text == "property";
}

Text cut(const std::shared_ptr<const Source>& source, const Style& style) {
    Text text{
        .source = source->text(),
        .long_symbols = {"<->", ":=", "==", "!=", "&&", "||", "=>", "<=", ">=", "..", "//", "/*", "|>", "<|", "++"},
        .step = style.step};
    text.long_symbols.insert(text.long_symbols.end(), style.joined.begin(), style.joined.end());
    Diagnostics problems;
    data::Lexer lexer(all_of(source), problems);
    lexer.set_dialect(style.dialect);
    std::size_t formula_end = 0;
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        if (!text.tokens.empty() && extends(text.tokens.back(), token, style.joined)) {
            text.tokens.back().text = {text.tokens.back().text.begin(), token.text.end()};
            continue;
        }
        text.tokens.push_back({token.text, token.kind});
        if (style.has_properties && starts_formula(text, text.tokens.size() - 1)) {
            formula_end = end_of_formula(source, token.end());
        }
        lexer.set_dialect(token.offset < formula_end ? data::Dialect::mcrl2 : style.dialect);
    }
    problems.throw_if_errors();
    read_gaps(text, {{"//", ""}, {"%", ""}, {"/*", "*/"}}, style.dialect == data::Dialect::poosl);
    return text;
}

}  // namespace lockstep::editing::layout
