#include "transform/text/drafter.hpp"
#include "transform/text/syntax.hpp"

namespace lockstep::transform::syntax {
namespace {

class ContractsParser : PatternParser {
    using Kind = Formula::Kind;

  public:
    ContractsParser(const Location& text, Diagnostics& diagnostics)
        : PatternParser(text, diagnostics, {contract_keywords.begin(), contract_keywords.end()}) {}

    ContractsFile file() {
        ContractsFile result;
        while (!at_end()) {
            const Location start = here();
            if (accept("import")) {
                result.imports.push_back(string("a file's name"));
            } else if (accept("part")) {
                result.parts.push_back(part(start));
            } else if (at_any({"assume", "contract"})) {
                const bool is_assumption = take().text == "assume";
                result.statements.push_back(statement(!is_assumption));
                result.statements.back().is_assumption = is_assumption;
            } else {
                fail_expected("a declaration", at_any({"exists", "no", "exactly", "for"})
                                                   ? "put 'holds', 'where', 'and' or 'or' before it"
                                                   : "one starts with 'contract', 'assume', 'part' or 'import'");
            }
            recover([&] { return at_any({"assume", "contract", "import", "part"}); });
        }
        return result;
    }

    Statement whole() {
        Statement result = statement(false);
        expect_end("a formula reads like 'Name: if A then (B and not C)'");
        return result;
    }

  private:
    Statement statement(bool needs_name) {
        Statement result{.name = {{}, here()}};
        if (needs_name || at(":", 1)) {
            result.name = word("a name");
            expect(":");
        }
        result.formula = formula();
        note(result.name, SymbolKind::property);
        return result;
    }

    draft::Rule part(const Location& start) {
        const Name name = word("a name for the part");
        draft::Rule result{.name = name.text, .models = {std::nullopt}, .location = since(start)};
        expect(":");
        std::vector<Clause> clauses;
        if (accept("pre")) {
            clauses.push_back({.kind = Clause::Kind::pre, .pattern = pattern()});
        }
        if (accept("post")) {
            clauses.push_back({.kind = Clause::Kind::post, .pattern = pattern()});
        }
        if (!failed()) {
            fill_draft(clauses, result, diagnostics());
        }
        note(name, SymbolKind::rule);
        return result;
    }

    Formula joined(Kind kind, Formula first, std::optional<Formula> second, const Location& start) {
        Formula result{.kind = kind, .location = since(start)};
        result.operands.push_back(std::move(first));
        if (second) {
            result.operands.push_back(std::move(*second));
        }
        return result;
    }

    Formula formula() {
        const Nesting nesting(*this);
        const Location start = here();
        Formula left = chain(Kind::any_of);
        if (!accept_any({"implies", "=>"})) {
            return left;
        }
        Formula right = formula();
        return joined(Kind::implication, std::move(left), std::move(right), start);
    }

    Formula chain(Kind kind) {
        const Location start = here();
        Formula result{.kind = kind};
        for (bool more = true; more;
             more = kind == Kind::any_of ? accept_any({"or", "OR"}) : accept_any({"and", "AND"})) {
            result.operands.push_back(kind == Kind::any_of ? chain(Kind::all_of) : unary());
        }
        result.location = since(start);
        return std::move(result.operands.size() == 1 ? result.operands[0] : result);
    }

    Formula unary() {
        const Nesting nesting(*this);
        const Location start = here();
        if (accept_any({"not", "NOT"})) {
            return joined(Kind::negation, unary(), {}, start);
        }
        if (accept_any({"if", "IF"})) {
            Formula condition = formula();
            if (!accept("THEN")) {
                expect("then");
            }
            return joined(Kind::implication, std::move(condition), formula(), start);
        }
        if (accept("(")) {
            Formula inner = formula();
            expect(")");
            return inner;
        }
        if (accept("no")) {
            return joined(Kind::negation, quantified(Kind::some, start), {}, start);
        }
        if (accept("for")) {
            expect("all");
            return quantified(Kind::every, start);
        }
        if (accept("exactly")) {
            expect("one");
            return quantified(Kind::one, start);
        }
        return accept("exists") ? quantified(Kind::some, start) : atom();
    }

    Formula part_name(Kind kind) {
        const Name name = word("a part");
        return {.kind = kind, .name = {.name = name.text, .location = name.location}, .location = name.location};
    }

    Formula quantified(Kind kind, const Location& start) {
        Formula result = at_item() ? Formula{.kind = kind, .pattern = pattern()}
                                   : part_name(kind == Kind::one ? Kind::one_part : Kind::some_part);
        if (kind == Kind::every) {
            expect("holds", "write 'for all PATTERN holds FORMULA'");
        } else if (!accept("where")) {
            result.location = since(start);
            return result;
        }
        Formula body = formula();
        if (result.kind == Kind::some_part) {
            return joined(kind == Kind::every ? Kind::implication : Kind::all_of, std::move(result), std::move(body),
                          start);
        }
        result.operands.push_back(std::move(body));
        result.location = since(start);
        return result;
    }

    Formula atom() {
        const Location start = here();
        Formula result{.kind = Kind::some};
        if (at_any({"true", "false"})) {
            result.kind = take().text == "true" ? Kind::all_of : Kind::any_of;
        } else if (at("in", 1) && accept("rooted")) {
            take();
            result.kind = Kind::rooted;
            result.name = qualified("a class");
        } else if (!at_item()) {
            return part_name(Kind::part);
        } else if (at(":", 1) || (!at_word() && !at_any({"-", "*"}) && peek().kind != data::TokenKind::number)) {
            fail_expected("a formula", "such as 'for all a: A holds ...', 'exists a: A', or the name of a part");
        } else {
            item(result.pattern);
        }
        result.location = since(start);
        return result;
    }
};

}  // namespace

ContractsFile parse_contracts(const Location& text, Diagnostics& diagnostics) {
    return ContractsParser(text, diagnostics).file();
}

Statement parse_statement(const Location& text, Diagnostics& diagnostics) {
    return ContractsParser(text, diagnostics).whole();
}

}  // namespace lockstep::transform::syntax
