#include "notations/mcrl2/parser.hpp"

#include <map>
#include <span>
#include <utility>

#include "base/symbols.hpp"
#include "notations/mcrl2/data_parser.hpp"

namespace lockstep::mcrl2 {
namespace {

using Nesting = data::Parser::Nesting;

class Parser : DataParser {
  public:
    using DataParser::DataParser;

    Syntax specification() {
        while (!in.at_end()) {
            section();
            in.recover([&] { return at_section(); });
        }
        if (!has_init_ && !in.diagnostics().has_errors()) {
            in.fail_expected("'init'", "a specification names its first process, as in 'init P;'");
        }
        syntax_.sorts = std::move(sorts);
        return std::move(syntax_);
    }

  private:
    bool at_section() { return in.at_any({"sort", "cons", "map", "var", "eqn", "glob", "act", "proc", "init"}); }

    /// The items of a section, each with its semicolon.
    void items(const std::function<void()>& item) {
        do {
            item();
            if (at_pair("<", '>')) {
                in.fail(in.here(), "this '<>' belongs to no condition",
                        "put the process between '->' and '<>' in brackets");
            }
            in.expect(";");
            if (in.failed()) {
                in.recover([&] { return in.at(";") || at_section(); });
                in.accept(";");
            }
        } while (!in.at_end() && !at_section());
    }

    void section() {
        if (in.accept("sort")) {
            items([&] { sort_declaration(); });
        } else if (in.accept("map")) {
            const std::size_t first = syntax_.maps.size();
            items([&] { declare(syntax_.maps); });
            for (const Node& map : std::span(syntax_.maps).subspan(first)) {
                note_declaration(map.location, SymbolKind::function);
                note_member(map.location, operation_group);
            }
        } else if (in.at_any({"var", "eqn"})) {
            equations(syntax_.sections.emplace_back());
        } else if (in.accept("act")) {
            items([&] { action_declaration(); });
        } else if (in.accept("proc")) {
            items([&] { process_declaration(); });
        } else if (in.at("init")) {
            const Location keyword = in.location_of(in.take());
            items([&] {
                if (std::exchange(has_init_, true)) {
                    in.fail(keyword, "there is more than one initial process", "keep one, or join them with '||'");
                }
                syntax_.init = choice();
            });
        } else if (in.at_any({"cons", "glob"})) {
            const bool is_cons = in.at("cons");
            const Node keyword = start(Op::name);
            in.fail(keyword.location,
                    is_cons ? "'cons' is not supported" : "global variables ('glob') are not supported",
                    is_cons ? "declare the sort as a 'struct'" : "give each a value with 'map' and 'eqn'");
        } else {
            in.fail_expected("a section", "one starts with 'sort', 'map', 'var', 'eqn', 'act', 'proc' or 'init'");
        }
    }

    void sort_declaration() {
        Node node = identifier("the name of a sort");
        if (in.at_any({";", ","})) {
            in.fail(node.location, "a sort without a definition is not supported",
                    "list its values, as in 'sort D = struct d1 | d2;'");
        }
        in.expect("=");
        node.parts.push_back(in.at("struct") ? structure() : sort());
        note_declaration(node.location, SymbolKind::type, {}, in.since(node.location));
        note_member(node.location, sort_group);
        sorts.push_back(std::move(node));
    }

    void equations(EquationSection& section) {
        if (in.accept("var")) {
            items([&] { std::ranges::move(variables(), std::back_inserter(section.variables)); });
        }
        in.expect("eqn", "the variables of 'var' belong to the equations that follow it");
        if (in.failed()) {
            return;
        }
        items([&] {
            Equation equation{.condition = {.name = "true"}, .left = expression()};
            if (in.accept("->")) {
                equation.condition = std::exchange(equation.left, expression());
            }
            in.expect("=");
            equation.right = expression();
            section.equations.push_back(std::move(equation));
        });
    }

    void action_declaration() {
        std::size_t next = syntax_.actions.size();
        do {
            syntax_.actions.push_back(identifier("an action"));
            note_declaration(syntax_.actions.back().location, SymbolKind::event);
        } while (in.accept(","));
        if (in.accept(":")) {
            for (const std::vector<Node> domain = product(); next < syntax_.actions.size(); ++next) {
                syntax_.actions[next].parts = domain;
            }
        }
    }

    void process_declaration() {
        Process process{identifier("the name of a process")};
        if (in.accept("(")) {
            process.parameters = variables();
            in.expect(")");
        }
        in.expect("=");
        process.body = choice();
        note_declaration(process.name.location, SymbolKind::module, {}, in.since(process.name.location));
        syntax_.processes.push_back(std::move(process));
    }

    Node choice() {
        Node node = parallel();
        if (in.at("+")) {
            node = around(Op::choice, std::move(node));
            while (in.accept("+")) {
                append(node, parallel());
            }
        }
        return node;
    }

    /// `left`, or if the symbol follows, a node of it and what `right` parses.
    Node joined(Node left, std::string_view symbol, Op op, Node (Parser::*right)()) {
        if (!in.accept(symbol)) {
            return left;
        }
        const Nesting nesting(in);
        Node node = around(op, std::move(left));
        append(node, (this->*right)());
        return node;
    }

    Node parallel() {
        Node left = in.at("sum") ? binder(Op::sum, [&] { return parallel(); }) : sequence();
        if (at_pair("||", '_')) {
            refuse("the left merge '||_' is", "use '||'");
        }
        return joined(std::move(left), "||", Op::parallel, &Parser::parallel);
    }

    Node sequence() {
        Node left = synchronous();
        if (in.at("@")) {
            refuse("time ('@') is", "model the passing of time as an action");
        } else if (at_pair("<", '<')) {
            refuse("the timed operator '<<' is", "model the passing of time as an action");
        }
        return joined(std::move(left), ".", Op::sequence, &Parser::sequence);
    }

    Node synchronous() { return joined(primary(), "|", Op::synchronous, &Parser::synchronous); }

    /// A condition looks like an action or a bracketed process until its arrow.
    bool at_condition() {
        if (in.at_any({"!", "-", "#", "true", "false"})) {
            return true;
        }
        const std::size_t first = at_identifier() ? 1 : 0;
        if (!in.at("(", first)) {
            return in.at("->", first);
        }
        if (!precedes_arrow_.contains(in.peek(first).offset)) {
            look_past_brackets(first);
        }
        return precedes_arrow_.at(in.peek(first).offset);
    }

    /// Notes the brackets inside too, so that nested ones are passed only once.
    void look_past_brackets(std::size_t ahead) {
        precedes_arrow_.clear();
        std::vector<std::size_t> open;
        do {
            if (in.at("(", ahead)) {
                precedes_arrow_[open.emplace_back(in.peek(ahead).offset)] = false;
            } else if (in.at(")", ahead) && in.at("(", ahead + 1)) {
                ++ahead;  // in `f(x)(y)` the arrow follows the last bracket
            } else if (in.at(")", ahead)) {
                precedes_arrow_[open.back()] = in.at("->", ahead + 1);
                open.pop_back();
            }
            ++ahead;
        } while (!open.empty() && in.peek(ahead).kind != data::TokenKind::end && !in.at(";", ahead));
    }

    Node condition() {
        Node node = around(Op::condition, unit());
        in.expect("->", "a condition with an operator in it needs brackets");
        append(node, sequence());
        if (at_pair("<", '>')) {
            in.take();
            in.take();
            append(node, sequence());
        }
        return node;
    }

    Node action_operator(Op op) {
        Node node = start(op);
        in.expect("(");
        in.expect("{");
        while (!in.at("}") && !in.failed()) {
            if (!node.parts.empty()) {
                in.expect(",");
            }
            Node names = around(Op::list, identifier("an action"));
            if (op == Op::comm && !in.at("|")) {
                in.fail_expected("'|'", "a communication is written 'a | b -> c'");
            }
            while ((op == Op::allow || op == Op::comm) && in.accept("|")) {
                append(names, identifier("an action"));
            }
            if (op == Op::rename || op == Op::comm) {
                in.expect("->");
                append(names, identifier("an action"));
            }
            node.parts.push_back(std::move(names));
        }
        in.expect("}");
        in.expect(",");
        node.parts.push_back(choice());
        in.expect(")");
        return node;
    }

    Node primary() {
        static const std::map<std::string_view, Op> operators{
            {"allow", Op::allow}, {"block", Op::block}, {"hide", Op::hide}, {"rename", Op::rename}, {"comm", Op::comm}};
        const Nesting nesting(in);
        if (const auto found = operators.find(in.peek().text); found != operators.end()) {
            return action_operator(found->second);
        }
        if (in.at_any({"delta", "tau"})) {
            return start(in.at("tau") ? Op::tau : Op::delta);
        }
        if (in.at("sum")) {
            return binder(Op::sum, [&] { return sequence(); });
        }
        if (in.at("dist")) {
            refuse("probability ('dist') is", "'sum' chooses without probabilities");
        }
        if (at_condition()) {
            return condition();
        }
        if (in.accept("(")) {
            Node inner = choice();
            in.expect(")");
            return inner;
        }
        Node node = identifier("an action or a process");
        if (in.accept("(")) {
            if (in.at(")") || in.at("=", 1)) {
                node.op = Op::assigning;
            }
            if (!in.at(")")) {
                node.op == Op::assigning ? assignments(node) : expressions(node);
            }
            in.expect(")");
            node.location = in.since(node.location);
        }
        return node;
    }

    Syntax syntax_;
    bool has_init_ = false;
    std::map<std::size_t, bool> precedes_arrow_;  // by the offset of a bracket that opens
};

}  // namespace

Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return Parser(all_of(source), diagnostics).specification();
}

}  // namespace lockstep::mcrl2
