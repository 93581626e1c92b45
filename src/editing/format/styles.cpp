#include "editing/format/styles.hpp"

#include "base/budget.hpp"

namespace lockstep::editing::layout {
namespace {

using data::Dialect;

/// A `finish` that looks at one token at a time.
template <void (*Visit)(const Text& text, std::size_t at, Token& token)>
void each_token(Text& text, const std::shared_ptr<const Source>& /*source*/) {
    for (std::size_t at = 0; at < text.tokens.size(); ++at) {
        checkpoint();
        Visit(text, at, text.tokens[at]);
    }
}

void pedal_token(const Text& text, std::size_t at, Token& token) {
    const Token& next = text[at + 1];
    if (token.is({"InActions", "Init"})) {
        token.make_head(1, 2);
    } else if (next.text == "variables" && text[at + 2].text == ":") {
        token.make_head(1, 3);
    } else if (token.is({"guard", "do"})) {
        token.make_head(2, 2);
    } else if (next.text == ":=") {
        token.make_head(Token::statement);
    } else if (token.is({"if", "then", "else", "fi"})) {
        token.role = token.text == "if" ? Role::block : token.text == "fi" ? Role::close : Role::middle;
        token.rank = token.text == "if" ? Token::statement : 0;
    }
}

/// Nothing ends an item, so one starts at each word that does not go on with an expression.
void finish_machine(Text& text, const std::shared_ptr<const Source>& /*source*/) {
    bool is_transition_open = false;
    for (std::size_t at = 0; at < text.tokens.size(); ++at) {
        checkpoint();
        Token& token = text.tokens[at];
        const Token& before = text[at - 1];
        const Token& next = text[at + 1];
        if (token.is({"+", "-"}) && next.text == "=") {
            token.is_tight_after = true;
        }
        token.rank = 0;
        const bool follows_item = at == 0 || before.is({"{", ";", "}"}) || (before.ends_operand && token.starts_line);
        const bool goes_on =
            token.is({"when", "goto", "priority"}) && next.text != ":="
                ? is_transition_open
                : !token.ends_operand && token.is({"and", "or", "implies", "then", "else", "in", "is", "of", "U", "W",
                                                   "R", "leads", "precedes", "between", "assuming"});
        const bool in_block = token.within == nowhere || text[token.within].role == Role::block;
        const bool is_last_branch = token.text == "else" && before.text == "}" && next.is({"{", "if"});
        // Of a record, or a parameter of the semantics.
        const bool is_field = token.is_word() && before.text == "," && token.within != nowhere &&
                              text[token.within].text == "{" && next.is({"=", ":"});
        if (token.is_word() && in_block && ((follows_item && !goes_on) || token.text == "property")) {
            token.make_head(Token::statement);
            is_transition_open = token.is({"on", "after", "when"});
        } else if (is_last_branch || is_field) {
            token.make_head(Token::statement);
        }
        is_transition_open = is_transition_open && !token.is({"goto", "{"});
        if (token.text == "(" && before.text == "after" && before.rank != 0) {
            token.is_tight_before = false;
        }
    }
}

void motion_token(const Text& text, std::size_t at, Token& token) {
    const Token& before = text[at - 1];
    if (token.rank != 0) {
        token.hang = token.is({"constant", "define", "assume"}) ? 3 : token.text == "property" ? 4 : 0;
    } else if (token.is({"activation", "deactivation", "effect"})) {
        token.make_head(2, 1);
    } else if (token.is({"absolute", "relative"}) && (before.ends_operand || before.text == "effect")) {
        token.make_head(3);
    }
    const auto follows = [&](std::size_t back, std::initializer_list<std::string_view> words) {
        return text[at - back].starts_line && text[at - back].is(words);
    };
    if (follows(1, {"activation", "deactivation"}) || follows(2, {"constant", "define", "model"}) ||
        follows(3, {"assume", "property"})) {
        token.tab = 1;
    }
}

/// Declarations line up behind the word of their section, and the parts of a process under its `=`.
void mcrl2_token(const Text& text, std::size_t at, Token& token) {
    const Token& before = text[at - 1];
    if (token.rank != 0) {
        token.hang = 1;
    } else if (before.rank == 1) {
        token.spaces = before.starts_line && before.text.size() == 3 ? 2 : 1;
    }
    if (token.rank == 0 && token.within == nowhere) {
        if (token.text == "=" && !text[at + 1].starts_line) {
            token.make_head(Token::statement + 1, 1);
        } else if (before.text == ";" || before.rank == 1) {
            token.make_head(Token::statement);
        }
    }
}

/// A formula is an item, with or without `form` before it.
void mcf_token(const Text& text, std::size_t at, Token& token) {
    if (at == 0 && token.rank == 0) {
        token.make_head(Token::statement);
    } else {
        mcrl2_token(text, at, token);
    }
}

void satel_token(const Text& text, std::size_t at, Token& token) {
    const Token& before = text[at - 1];
    if (token.text == ".") {
        // Between two names only their types tell a field from a concatenation.
        const bool is_between_names = before.is_word() && text[at + 1].is_word();
        token.make_tight((is_between_names || text[token.within].text == "<") && text.touches(at) &&
                         text.touches(at + 1));
    } else if (token.is({"=>", "->"}) && token.starts_line && token.within == nowhere) {
        token.make_head(2, 1);
    } else if (at == 0 || before.text == ";") {
        token.make_head(1);
    }
}

/// A link is written `a -name-> b`.
void pattern_token(const Text& text, std::size_t at, Token& token) {
    if (token.text == "-" && text[at + 2].text == "->") {
        token.is_tight_after = true;
    } else if (token.text == "->") {
        token.is_tight_before = true;
    }
}

void rules_token(const Text& text, std::size_t at, Token& token) {
    const bool is_name = text[at - 1].text == "." || text[at + 1].text == "->";
    if (!is_name && token.is({"rule", "match", "unless", "reuse", "create"})) {
        token.make_head(token.text == "rule" ? 2 : 3);
    }
    pattern_token(text, at, token);
}

void contracts_token(const Text& text, std::size_t at, Token& token) {
    const bool is_first = text[at - 1].text == ":" && text[at - 3].rank == 1;
    const bool is_clause =
        token.is({"holds", "where", "pre", "post", "then", "and", "or", "implies", "THEN", "AND", "OR"});
    if (token.rank == 0 && token.within == nowhere && (is_first || (is_clause && token.starts_line))) {
        token.make_head(2);
    }
    pattern_token(text, at, token);
}

const Words mcrl2_sections{"sort", "cons", "map", "var", "eqn", "act", "glob", "proc", "init", "form"};
const Words connectives{"and", "or", "not", "implies"};

Words with_connectives(Words words) {
    words.insert(words.end(), connectives.begin(), connectives.end());
    return words;
}

}  // namespace

const std::vector<Style>& styles() {
    static const std::vector<Style> all{
        {.extension = ".pedal",
         .step = 4,
         .declarations = {"InActions", "Init", "Rule", "property"},
         .keywords = with_connectives({"if", "then", "else"}),
         .has_properties = true,
         .finish = each_token<pedal_token>},
        {.extension = ".machine",
         .step = 4,
         .declarations = {"property", "const", "type", "function", "var", "input", "output", "internal", "environment",
                          "component", "state", "parallel"},
         .keywords = with_connectives({"if", "then", "else", "when", "goto"}),
         .infixes = {"in", "is", "of", "priority"},
         .has_properties = true,
         .finish = finish_machine},
        {.extension = ".props",
         .step = 4,
         .declarations = {"property"},
         .keywords = with_connectives({"if", "then", "else"}),
         .has_properties = true},
        {.extension = ".mcf",
         .dialect = Dialect::mcrl2,
         .step = 4,
         .declarations = mcrl2_sections,
         .has_tight_braces = true,
         .finish = each_token<mcf_token>},
        {.extension = ".mcrl2",
         .dialect = Dialect::mcrl2,
         .declarations = mcrl2_sections,
         .keywords = {"in", "div", "mod", "sum", "forall", "exists", "lambda", "struct", "whr"},
         .joined = {"<>"},
         .has_tight_braces = true,
         .finish = each_token<mcrl2_token>},
        {.extension = ".motion",
         .declarations = {"object", "model", "function", "constant", "define", "restriction", "assume", "property"},
         .keywords = with_connectives({"activation", "deactivation", "effect", "always", "reachable"}),
         .infixes = {"at", "in"},
         .finish = each_token<motion_token>},
        {.extension = ".lang",
         .keywords = {"and", "or", "not", "if", "then", "else", "for", "in"},
         .infixes = {"within", "error", "warning", "hint"},
         .joined = {"++", "--"},
         .has_tight_braces = true,
         .finish = finish_lang},
        {.extension = ".satel",
         .keywords = with_connectives({"in", "with", "if", "then", "else"}),
         .has_modalities = true,
         .finish = each_token<satel_token>},
        {.extension = ".poosl",
         .dialect = Dialect::poosl,
         .step = 4,
         .keywords = {"if", "then", "else", "while", "do", "switch", "case", "default", "sel", "or", "par", "and",
                      "abort", "with", "return"},
         .finish = finish_poosl},
        {.extension = ".rules",
         .declarations = {"input", "output", "layer", "lenient"},
         .infixes = {"from"},
         .finish = each_token<rules_token>},
        {.extension = ".contracts",
         .declarations = {"assume", "contract", "part", "import"},
         .keywords = with_connectives({"holds", "where", "if", "then", "AND", "OR", "NOT", "IF", "THEN"}),
         .infixes = {"from"},
         .finish = each_token<contracts_token>},
        {.extension = ".metamodel", .declarations = {"import", "package", "abstract", "class", "enum", "datatype"}},
    };
    return all;
}

}  // namespace lockstep::editing::layout
