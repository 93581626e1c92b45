#include "notations/custom/reader/grammar_parser.hpp"

#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {
namespace {

using ItemKind = ast::Item::Kind;
using Associativity = Production::Associativity;

constexpr const char* separated_hint = R"(a list with separators is written {Item ","}* or {Item ","}+)";

ast::Item item(Tokens& in);

std::vector<ast::Item> items(Tokens& in) {
    std::vector<ast::Item> row;
    while (in.at_text() || in.at_upper() || in.at_any({"(", "{"})) {
        in.limit_row(row.size(), "items");
        if (in.at_upper() && in.at(":", 1)) {
            in.fail(in.here(), "a constructor starts an alternative",
                    "put '|' or '>' before " + in_quotes(in.peek().text));
        }
        row.push_back(item(in));
    }
    return row;
}

/// What stands between round brackets.
ast::Item group(Tokens& in) {
    ast::Item choice{.kind = ItemKind::choice};
    do {
        const Location start = in.here();
        std::vector<ast::Item> row = items(in);
        if (row.empty()) {
            in.fail_expected("an item of the grammar", "to make a part optional, put '?' after it");
        }
        choice.parts.push_back({.kind = ItemKind::sequence, .location = in.since(start), .parts = std::move(row)});
    } while (in.accept("|"));
    return choice.parts.size() == 1 ? std::move(choice.parts.front()) : std::move(choice);
}

ast::Item atom(Tokens& in) {
    const Location start = in.here();
    ast::Item result;
    if (in.at_text()) {
        result.text = in.take().unquoted();
    } else if (in.at_upper()) {
        result = {.kind = ItemKind::named, .text = in.take_name().text};
    } else if (in.accept("(")) {
        result = group(in);
        in.expect(")");
    } else if (in.accept("{")) {
        result.parts.push_back(item(in));
        result.parts.push_back(item(in));
        in.expect("}", separated_hint);
        result.kind = in.at("+") ? ItemKind::plus : ItemKind::star;
        if (!in.accept_any({"*", "+"})) {
            in.fail_expected("'*' or '+'", separated_hint);
        }
    } else {
        in.fail_expected("an item of the grammar", separated_hint);
    }
    result.location = in.since(start);
    return result;
}

ast::Item item(Tokens& in) {
    const Tokens::Level level(in);
    ast::Item part = atom(in);
    if (!in.at_any({"?", "*", "+"})) {
        return part;
    }
    ast::Item whole{.kind = in.at("?") ? ItemKind::option : in.at("*") ? ItemKind::star : ItemKind::plus};
    in.take();
    whole.location = in.since(part.location);
    whole.parts.push_back(std::move(part));
    return whole;
}

ast::Alternative alternative(Tokens& in, std::size_t level) {
    ast::Alternative result{.location = in.here(), .level = level};
    if (in.at_word() && in.at(":", 1)) {
        result.constructor = in.expect_upper("a constructor");
        note_declaration(result.constructor->location, SymbolKind::member);
        in.take();
    }
    result.items = items(in);
    if (result.items.empty() && !result.constructor) {
        in.fail_expected("an alternative", R"(write a constructor and its items, as in Add: Expr "+" Expr)");
    }
    if (in.at_any({"left", "right", "nonassoc"})) {
        result.associativity = in.at("left")    ? Associativity::left
                               : in.at("right") ? Associativity::right
                                                : Associativity::none;
        in.take();
    }
    result.location = in.since(result.location);
    return result;
}

}  // namespace

ast::Syntax parse_syntax(Tokens& in) {
    ast::Syntax syntax{.name = in.expect_upper("the name of a sort")};
    in.expect("=", R"(write 'syntax Sort = Constructor: "literal" Item ...')");
    in.accept("|");
    std::size_t level = 0;
    do {
        syntax.alternatives.push_back(alternative(in, level));
        level += in.at(">") ? 1 : 0;
    } while (in.accept_any({"|", ">"}));
    if (!in.at_end() && !in.at_declaration() && !in.starts_line()) {
        in.fail_expected("an item of the grammar",
                         in.at(",") ? "a literal stands in double quotes; in a 'compose', 'syntax' comes before 'rules'"
                                    : "a literal stands in double quotes, and a sort starts with a capital");
    }
    return syntax;
}

}  // namespace lockstep::custom::reader
