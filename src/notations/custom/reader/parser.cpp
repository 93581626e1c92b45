#include "notations/custom/reader/parser.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/custom/reader/grammar_parser.hpp"
#include "notations/custom/reader/term_parser.hpp"

namespace lockstep::custom::reader {
namespace {

class FileParser {
  public:
    FileParser(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics)
        : in_(all_of(source), diagnostics) {}

    ast::File file() && {
        while (!in_.at_end()) {
            declaration();
            in_.recover([&] { return in_.at_declaration(); });
        }
        return std::move(file_);
    }

  private:
    void declaration() {
        const bool is_equation = at_equation();
        const ast::Name word = in_.take_name();
        const auto note = [&](const ast::Name& name, SymbolKind kind) {
            note_declaration(name.location, kind, {}, in_.since(word.location));
        };
        if (word.text == "syntax") {
            file_.syntaxes.push_back(parse_syntax(in_));
            note(file_.syntaxes.back().name, SymbolKind::type);
        } else if (word.text == "type") {
            type();
            note(file_.types.back().name, SymbolKind::type);
        } else if (word.text == "function" || word.text == "relation") {
            file_.callables.push_back(signature(word.text == "function"));
            equations(file_.callables.back());
            note(file_.callables.back().name, SymbolKind::function);
        } else if (word.text == "rule") {
            rule();
            note(file_.rules.back().name, SymbolKind::rule);
        } else if (word.text == "check") {
            check(word.location);
        } else if (word.text == "parameter") {
            parameter();
        } else if (word.text == "import") {
            file_.uses.push_back({.target = in_.expect_text("the name of a file", R"(write import "file.lang")")});
        } else if (word.text == "compose") {
            composition();
        } else if (!setting(word)) {
            in_.fail(word.location, "expected a declaration, found " + in_quotes(word.text),
                     is_equation ? "equations come right after their 'function', and a rule starts with 'rule Name:'"
                     : word.text == ";"
                         ? "only an equation ends with ';'"
                         : suggestion(word.text, declaration_words(),
                                      "one starts with 'syntax', 'type', 'function', 'relation', 'rule' or 'check'"));
        }
    }

    bool setting(const ast::Name& word) {
        if (word.text == "language" || word.text == "start") {
            std::optional<ast::Name>& name = word.text == "start" ? file_.start : file_.name;
            if (name) {
                in_.diagnostics().error(word.location, fmt::format("this file has a '{}' already", word.text),
                                        fmt::format("it is on line {}", name->location.position().line));
            }
            name = word.text == "start" ? in_.expect_upper("a sort") : in_.expect_word("the name of the language");
            note_declaration(word.text == "start" ? Location() : name->location, SymbolKind::module);
        } else if (word.text == "files") {
            do {
                file_.extensions.push_back(in_.expect_text("the ending of a file's name", R"(write files ".model")"));
            } while (in_.accept(",") || in_.at_text());
        } else if (word.text == "comment") {
            file_.comments.push_back(
                {in_.expect_text("the start of a comment", R"(write comment "//" or comment "/*" "*/")")});
            if (in_.at_text()) {
                file_.comments.back().close = in_.expect_text("the end of a comment");
            }
        } else {
            return false;
        }
        return true;
    }

    ast::Sort sort() {
        using Kind = ast::Sort::Kind;
        const Tokens::Level level(in_);
        ast::Sort result{.location = in_.here()};
        if (in_.accept("[")) {
            result.kind = Kind::list;
            result.parts.push_back(sort());
            in_.expect("]");
        } else if (in_.accept("{")) {
            result.kind = Kind::map;
            result.parts.push_back(sort());
            in_.expect(":", "the sort of a map is written {Key: Value}");
            result.parts.push_back(sort());
            in_.expect("}");
        } else if (in_.at("(")) {
            result.kind = Kind::tuple;
            result.parts = sorts();
            if (result.parts.size() == 1) {
                return std::move(result.parts.front());
            }
            if (result.parts.empty()) {
                in_.fail(in_.since(result.location), "a tuple has at least two parts");
            }
        } else {
            if (in_.at_lower() && in_.at(":", 1)) {
                in_.fail_expected("a sort", "a declaration has only sorts; the patterns of its clauses give the names");
            }
            result.name = in_.expect_upper("a sort").text;
        }
        result.location = in_.since(result.location);
        return result;
    }

    std::vector<ast::Sort> sorts() {
        in_.expect("(", "the sorts of the arguments stand in brackets, even if there are none");
        return in_.row_until(")", [&] { return sort(); });
    }

    void type() {
        ast::Type& type = file_.types.emplace_back(ast::Type{.name = in_.expect_upper("the name of a sort")});
        in_.expect("=", "write 'type Nat = Zero | Succ(Nat)'");
        if (in_.at_any({"(", "[", "{"})) {
            type.alias = sort();
            return;
        }
        const bool has_bar = in_.accept("|");
        do {
            type.variants.push_back(
                {in_.expect_upper("a constructor"), in_.at("(") ? sorts() : std::vector<ast::Sort>{}});
            note_declaration(type.variants.back().name.location, SymbolKind::member);
        } while (in_.accept("|"));
        const ast::Variant& first = type.variants.front();
        if (!has_bar && type.variants.size() == 1 && first.parts.empty() && first.name.text != type.name.text) {
            type.alias = {.location = first.name.location, .name = first.name.text};
        }
    }

    ast::Callable signature(bool is_function) {
        ast::Callable callable{
            .name = in_.expect_lower(is_function ? "the name of a function" : "the name of a relation"),
            .is_function = is_function,
            .inputs = sorts()};
        if (is_function) {
            in_.expect(":", "write 'function name(Sort, ...): Sort'");
            callable.outputs.push_back(sort());
        } else if (in_.at(":")) {
            in_.fail_expected("'->'", "write 'relation name(Sort, ...) -> Sort'");
        } else if (in_.accept("->")) {
            callable.outputs = in_.at("(") ? sorts() : std::vector{sort()};
        }
        return callable;
    }

    bool at_equation() { return in_.at_lower() && in_.at("(", 1); }

    void equations(ast::Callable& function) {
        while (function.is_function && at_equation()) {
            ast::Equation equation{.location = in_.here(), .head = parse_term(in_)};
            in_.expect("=", "an equation is written 'name(PATTERNS) = VALUE if PREMISES;'");
            equation.value = parse_term(in_);
            if (in_.accept("if")) {
                equation.premises = parse_premises(in_);
            }
            equation.location = in_.since(equation.location);
            if (in_.at_end() || in_.starts_line()) {
                in_.expect(";", "the equation before this must end with ';'");
            } else {
                in_.expect(";", in_.at_any({",", "where", "when"}) ? "premises come after 'if'" : "");
            }
            function.equations.push_back(std::move(equation));
            in_.recover([&] {
                return in_.starts_line() && (in_.at_declaration() || (in_.at(function.name.text) && at_equation()));
            });
        }
    }

    void rule() {
        if (at_equation()) {
            in_.fail(in_.here(), "a rule needs a name", "write 'rule Name: ...'");
        }
        ast::Rule rule{.name = in_.expect_word("the name of a rule")};
        in_.expect(":", "write 'rule Name: ...'");
        if (!in_.at_line()) {
            rule.premises = parse_premises(in_);
        }
        if (in_.at_line()) {
            in_.take_line();
            rule.conclusion = parse_premise(in_);
        } else if (rule.premises.size() == 1 && (in_.at_end() || in_.at_declaration() || in_.at(";"))) {
            rule.conclusion = std::move(rule.premises.front());
            rule.premises.clear();
        } else {
            in_.fail_expected("',' or a line of dashes",
                              "premises have commas between them, and '---' before the conclusion");
        }
        file_.rules.push_back(std::move(rule));
    }

    void check(const Location& start) {
        ast::Check check{.location = start};
        do {
            in_.limit_row(check.heads.size(), "patterns");
            check.heads.push_back(parse_term(in_));
        } while (in_.accept("within"));
        if (in_.accept("if")) {
            check.premises = parse_premises(in_);
        }
        check.severity = in_.at("warning") ? Severity::warning : Severity::error;
        if (!in_.accept_any({"error", "warning"})) {
            in_.fail_expected("'error' or 'warning'", R"(write 'check PATTERN if PREMISES error "message"')");
        }
        if (in_.accept("at")) {
            check.place = parse_term(in_);
        }
        check.message = parse_term(in_);
        if (in_.accept("hint")) {
            check.hint = parse_term(in_);
        }
        check.location = in_.since(start);
        file_.checks.push_back(std::move(check));
    }

    void parameter() {
        if (in_.at_any({"syntax", "type"})) {
            const bool is_syntax = in_.take().text == "syntax";
            file_.sort_parameters.push_back({in_.expect_upper("the name of a sort"), is_syntax});
            note_declaration(file_.sort_parameters.back().name.location, SymbolKind::type);
        } else if (in_.at_any({"function", "relation"})) {
            file_.callables.push_back(signature(in_.take().text == "function"));
            file_.callables.back().is_parameter = true;
            note_declaration(file_.callables.back().name.location, SymbolKind::function);
        } else {
            in_.fail_expected("'syntax', 'type', 'function' or 'relation'");
        }
        if (in_.at("=") || at_equation()) {
            in_.fail(in_.here(), "a parameter has no definition here", "the file that says 'compose' gives it one");
        }
    }

    void composition() {
        ast::Use use{.is_composition = true, .is_built_in = in_.at_upper()};
        use.target = use.is_built_in
                         ? in_.take_name()
                         : in_.expect_text("the name of a file", R"(write compose "file.lang" or compose SATEL)");
        for (bool more = in_.accept("syntax"); more; more = in_.accept(",") && !(in_.at("rules") && in_.at_word(1))) {
            ast::Name formal = in_.expect_upper("a formal sort");
            in_.expect("=", "write 'syntax Formal = Effective, ...'");
            use.sorts.push_back({std::move(formal), sort()});
        }
        for (bool more = in_.accept("rules"); more; more = in_.accept(",")) {
            ast::Name formal = in_.expect_lower("a formal function or relation");
            in_.expect("=", "write 'rules formal = effective, ...'");
            use.rules.push_back({std::move(formal), in_.expect_lower("a function or a relation")});
        }
        if (in_.at_word() && in_.at("=", 1)) {
            in_.fail_expected(
                "','", "bindings have commas between them; those of sorts follow 'syntax', and the others 'rules'");
        }
        file_.uses.push_back(std::move(use));
    }

    Tokens in_;
    ast::File file_;
};

}  // namespace

ast::File parse_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return FileParser(source, diagnostics).file();
}

}  // namespace lockstep::custom::reader
