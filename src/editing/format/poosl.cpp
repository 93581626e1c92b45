#include "base/budget.hpp"
#include "editing/format/styles.hpp"
#include "notations/poosl/parser.hpp"

namespace lockstep::editing::layout {
namespace {

void space_poosl(const Token& before, Token& token) {
    if (token.is({":", "["}) || (token.text == "(" && before.text == "]")) {
        token.is_tight_before = false;
    } else if (token.text == "@") {
        token.is_tight_after = true;
    } else if (token.text == "!") {
        token.is_tight_before = before.ends_operand;
    } else if (token.text == "]") {
        token.ends_operand = false;
    }
}

void mark_statement(const Token& before, Token& token) {
    if (token.is({"if", "while", "switch", "sel", "par", "abort"})) {
        token.role = Role::block;
    } else if (token.is({"fi", "od", "les", "rap", "with"})) {
        token.role = Role::close;
    } else if (token.is({"else", "or", "and", "do"})) {
        token.role = Role::middle;
    } else if (token.is({"case", "default"})) {
        token.make_head(Token::statement - 1);
    }
    const bool is_first = before.is({";", "then", "else", "do", "default", "sel", "or", "par", "and", "abort"});
    if (is_first && token.rank == 0 && token.role != Role::close) {
        token.make_head(Token::statement);
    }
}

/// An annotation stands where that does which it is about.
void mark_annotations(Text& text) {
    for (std::size_t at = text.tokens.size(); at-- > 0;) {
        if (text[at].text == "@") {
            std::size_t after = at + 2;
            while (text[after].text == "(" || text[after].within != nowhere) {
                ++after;
            }
            text.tokens[at].rank = text[after].rank;
        }
    }
}

}  // namespace

void finish_poosl(Text& text, const std::shared_ptr<const Source>& source) {
    bool is_in_methods = false;
    for (std::size_t at = 0; at < text.tokens.size(); ++at) {
        checkpoint();
        Token& token = text.tokens[at];
        const Token& before = text[at - 1];
        space_poosl(before, token);
        mark_statement(before, token);
        const bool is_section =
            token.is({"ports", "messages", "variables", "init", "methods", "instances", "channels"}) &&
            !is_in_methods && token.within == nowhere && !before.is({"!", "?"}) &&
            !text[at + 1].is({":", ",", "!", "?", "("});
        if (is_section || token.is({"process", "cluster", "system"})) {
            token.make_head(1);
            is_in_methods = token.text == "methods";
        } else if (token.text == "{" && token.within == nowhere && !is_in_methods) {
            token.make_head(2);  // a channel
        }
    }
    // Nothing ends a method, so it takes the parser to find the next.
    Diagnostics unheard;
    const poosl::Syntax syntax = poosl::parse(source, unheard);
    for (const poosl::Class& type : syntax.classes) {
        for (const poosl::Method& method : type.methods) {
            text.tokens.at(text.token_at(method.name.location.begin)).make_head(2);
            text.tokens.at(text.token_at(method.body.location.begin)).make_head(Token::statement);
        }
    }
    mark_annotations(text);
}

}  // namespace lockstep::editing::layout
