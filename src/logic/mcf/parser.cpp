#include "logic/mcf/parser.hpp"

#include <optional>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "logic/mcf/data_parser.hpp"

namespace lockstep::logic::mcf {
namespace {

constexpr const char* no_time = "Lockstep's formulas have no time";
constexpr const char* no_quantities = "a formula is true or false";

class FormulaParser : public DataParser {
  public:
    using DataParser::DataParser;

    Claim parse() {
        declarations();
        const bool framed = in.accept("form");
        claim_.formula = state();
        if (framed) {
            in.expect(";");
            declarations();
        }
        claim_.early_ends = std::move(early_ends);
        return std::move(claim_);
    }

  private:
    bool at_section() { return in.at_any({"sort", "cons", "map", "var", "eqn", "glob", "act", "form"}); }

    void declarations() {
        while (at_section() && !in.at("form")) {
            if (!in.at_any({"sort", "act"})) {
                refuse("functions defined with " + in_quotes(in.peek().text) + " are",
                       "only sorts and actions can be declared");
            }
            const bool sorts = in.take().text == "sort";
            do {
                if (sorts) {
                    sort_declaration();
                }
                while (!sorts && !in.at_end() && !in.at(";")) {  // the model says which actions there are
                    in.take();
                }
                in.expect(";");
            } while (in.peek().kind == data::TokenKind::word && !at_section() && in.at_name() &&
                     (in.at("=", 1) || in.at(",", 1) || in.at(";", 1) || in.at(":", 1)));
        }
    }

    void sort_declaration() {
        const data::Name name = identifier("a sort");
        while (in.accept(",")) {
            identifier("a sort");
        }
        if (!in.accept("=")) {
            return;
        }
        note_declaration(name.location, SymbolKind::type);
        note_member(name.location, sort_group);
        Sort declared{Sort::Kind::enumeration, name.text};
        if (in.accept("struct")) {
            do {
                constructor(declared);
            } while (in.accept("|"));
        } else {
            declared = sort();
            declared = claim_.sorts.contains(declared.name) ? claim_.sorts[declared.name] : declared;
        }
        if (!claim_.sorts.try_emplace(name.text, std::move(declared)).second) {
            in.fail(name.location, in_quotes(name.text) + " is declared twice", "keep one declaration");
        }
    }

    void constructor(Sort& declared) {
        const data::Name name = identifier("a constructor");
        note_declaration(name.location, SymbolKind::member);
        note_member(name.location, operation_group);
        declared.values.push_back(name.text);
        if (in.accept("(")) {
            declared.kind = Sort::Kind::opaque;
            do {
                if (in.at(":", 1)) {
                    in.take();
                    in.take();
                }
                sort();
            } while (in.accept(","));
            in.expect(")");
        }
        if (in.accept("?")) {
            identifier("a recogniser");
        }
    }

    Node state() {
        Node node = connectives([&] { return state_operand(); });
        if (in.at_any({"+", "*"})) {
            refuse("quantitative formulas with " + in_quotes(in.peek().text) + " are", no_quantities);
        }
        return node;
    }

    Node state_operand() {
        const data::Parser::Nesting nesting(in);
        if (in.at_any({"delay", "yaled"})) {
            refuse("time, with " + in_quotes(in.peek().text) + ", is", no_time);
        } else if (in.at("-") || (in.at_any({"inf", "sup", "sum"}) && in.peek(1).kind == data::TokenKind::word)) {
            refuse("quantitative formulas with " + in_quotes(in.peek().text) + " are", no_quantities);
        } else if (in.at_any({"mu", "nu"})) {
            return fixpoint();
        } else if (in.at_any({"[", "<"})) {
            Node node = start(in.at("[") ? Kind::box : Kind::diamond);
            node.operands.push_back(within(Reach::implication, [&] { return regular(); }));
            in.expect(node.kind == Kind::box ? "]" : ">");
            append(node, within(Reach::operand, [&] { return state_operand(); }));
            return node;
        }
        if (auto node = common([&] { return state(); }, [&] { return state_operand(); }, [&] { return state(); })) {
            return std::move(*node);
        }
        if (in.peek().kind != data::TokenKind::word) {
            in.fail_expected("a formula", "such as '[true*] <true> true'");
        }
        Node node = start(Kind::recursion);
        arguments(node);
        return node;
    }

    /// What state formulas and action formulas have in common.
    std::optional<Node> common(const Parse& formula, const Parse& operand, const Parse& bracketed) {
        if (at_quantifier()) {
            return quantifier(formula);
        }
        if (in.at_any({"true", "false"})) {
            return start(in.at("true") ? Kind::truth : Kind::falsity);
        }
        if (in.at("!")) {
            Node node = start(Kind::negation);
            append(node, within(Reach::operand, operand));
            return node;
        }
        if (!in.at_any({"val", "("})) {
            return std::nullopt;
        }
        Node node{Kind::val, in.here()};
        const bool is_val = in.accept("val");
        in.expect("(");
        node.operands.push_back(is_val ? expression() : within(Reach::implication, bracketed));
        in.expect(")");
        node.location = in.since(node.location);
        if (!is_val && !node.operands.front().operands.empty()) {
            node.operands.front().location = node.location;
        }
        return is_val ? std::move(node) : std::move(node.operands.front());
    }

    Node fixpoint() {
        Node node = start(in.at("mu") ? Kind::mu : Kind::nu);
        const data::Name own = identifier("the name of a fixed point");
        note_declaration(own.location, SymbolKind::function);
        node.name = own.text;
        node.operands.emplace_back();
        if (in.accept("(")) {
            constexpr const char* form = "a parameter has a sort and a first value, as in 'X(n: Nat = 0)'";
            do {
                data::Name name = identifier("a parameter");
                note_declaration(name.location, SymbolKind::parameter);
                in.expect(":", form);
                node.binders.push_back({std::move(name.text), name.location, sort()});
                in.expect("=", form);
                node.operands.push_back(expression());
            } while (in.accept(","));
            in.expect(")");
        }
        in.expect(".", "a fixed point is written 'nu X . FORMULA'");
        node.operands.front() = binder_body([&] { return state(); });
        node.location = in.since(node.location);
        return node;
    }

    /// A `+` joins two regular formulas if one follows it, and otherwise repeats the one before it.
    bool at_choice() {
        const data::TokenKind next = in.at("+") ? in.peek(1).kind : data::TokenKind::end;
        return next == data::TokenKind::word || next == data::TokenKind::string ||
               (next == data::TokenKind::symbol && (in.at("(", 1) || in.at("!", 1)));
    }

    Node regular() {
        return chain(
            Kind::choice, [&] { return at_choice() && in.accept("+"); },
            [&] { return chain(Kind::sequence, [&] { return in.accept("."); }, [&] { return repetition(); }); });
    }

    Node repetition() {
        Node node = actions();
        while (in.at_any({"*", "+", "++"}) && !at_choice()) {
            const Kind kind = in.take().text == "*" ? Kind::star : Kind::plus;
            if (node.kind == Kind::star || node.kind == Kind::plus) {
                node.kind = node.kind == kind ? kind : Kind::star;
                continue;
            }
            Node repeated{kind, node.location};
            append(repeated, std::move(node));
            node = std::move(repeated);
        }
        return node;
    }

    Node actions() {
        return connectives([&] { return action_operand(); });
    }

    Node action_operand() {
        const data::Parser::Nesting nesting(in);
        std::optional<Node> node =
            common([&] { return actions(); }, [&] { return action_operand(); }, [&] { return regular(); });
        if (!node) {
            node = multi_action();
        }
        if (in.at("@")) {
            refuse("time, with '@', is", no_time);
        }
        return std::move(*node);
    }

    Node multi_action() {
        if (in.peek().kind == data::TokenKind::string) {
            const data::Token token = in.take();
            return {Kind::label_text, in.location_of(token), token.unquoted()};
        }
        Node node{Kind::multi_action, in.here()};
        if (in.accept("tau")) {
            return node;
        }
        do {
            if (in.peek().kind != data::TokenKind::word) {
                in.fail_expected("an action", "a label's '?' or '!' is left out; any label may stand in double quotes");
            }
            Node action = start(Kind::action);
            arguments(action);
            append(node, std::move(action));
        } while (in.accept("|"));
        return node;
    }

    Claim claim_;
};

}  // namespace

Claim parse_claim(data::Parser& parser) {
    parser.set_dialect(data::Dialect::mcrl2);
    const Location start = parser.here();
    Claim claim = FormulaParser(parser, false).parse();
    if (!claim.early_ends.empty() && !parser.failed()) {
        Diagnostics problems;
        data::Parser again(parser.since(start), problems);
        again.set_dialect(data::Dialect::mcrl2);
        Node wide = FormulaParser(again, true).parse().formula;
        claim.wide_reading = problems.has_errors() ? std::nullopt : std::optional(std::move(wide));
    }
    parser.set_dialect(data::Dialect::lockstep);
    return claim;
}

}  // namespace lockstep::logic::mcf
