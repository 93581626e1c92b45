#include "notations/mcrl2/data_parser.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::mcrl2 {
namespace {

using Nesting = data::Parser::Nesting;

constexpr int loosest = 1;
constexpr int tightest = 12;

/// How tightly a binary operator binds, or 0 for any other token.
int level_of(std::string_view token) {
    static const std::map<std::string_view, int> levels{{"=>", 1}, {"||", 2}, {"&&", 3}, {"==", 4},   {"!=", 4},
                                                        {"<", 5},  {"<=", 5}, {">", 5},  {">=", 5},   {"in", 5},
                                                        {"|>", 6}, {"<|", 7}, {"++", 8}, {"+", 9},    {"-", 9},
                                                        {"/", 10}, {"*", 11}, {".", 11}, {"div", 10}, {"mod", 10}};
    const auto found = levels.find(token);
    return found == levels.end() ? 0 : found->second;
}

bool is_keyword(std::string_view word) {
    static const std::set<std::string_view> keywords{
        "sort", "cons",   "map",    "var",    "eqn", "glob", "act", "proc",  "init", "struct", "true", "false", "whr",
        "end",  "lambda", "forall", "exists", "div", "mod",  "in",  "delta", "tau",  "sum",    "dist", "block", "allow",
        "hide", "rename", "comm",   "Bool",   "Pos", "Nat",  "Int", "Real",  "List", "Set",    "Bag",  "FSet",  "FBag"};
    return keywords.contains(word);
}

}  // namespace

DataParser::DataParser(const Location& text, Diagnostics& diagnostics) : in(text, diagnostics) {
    in.set_dialect(data::Dialect::mcrl2);
}

Node DataParser::start(Op op) {
    const data::Token token = in.take();
    return {.op = op, .location = in.location_of(token), .name = std::string(token.text)};
}

Node DataParser::around(Op op, Node first) {
    Node node{.op = op, .location = first.location};
    append(node, std::move(first));
    return node;
}

void DataParser::append(Node& node, Node part) {
    node.parts.push_back(std::move(part));
    node.location = in.since(node.location);
}

void DataParser::refuse(const std::string& what, std::string hint) {
    in.fail(in.here(), what + " not supported", std::move(hint));
}

bool DataParser::at_pair(std::string_view first, char second) {
    return in.at(first) && in.peek(1).text.starts_with(second) && in.peek(1).offset == in.peek().end();
}

bool DataParser::at_identifier(std::size_t ahead) {
    return in.peek(ahead).kind == data::TokenKind::word && !is_keyword(in.peek(ahead).text);
}

Node DataParser::identifier(std::string_view what) {
    if (!at_identifier()) {
        const std::string_view found = in.peek().text;
        in.fail_expected(what, is_keyword(found) ? in_quotes(found) + " is a keyword, and cannot be a name"
                                                 : "a name is a letter, then letters, digits, '_' or primes");
    }
    return start(Op::name);
}

Node DataParser::constructor() {
    Node node = identifier("a constructor");
    note_declaration(node.location, SymbolKind::member);
    note_member(node.location, operation_group);
    if (in.accept("(")) {
        do {
            Node field{.location = in.here()};
            if (in.at(":", 1)) {
                field = identifier("a projection");
                note_declaration(field.location, SymbolKind::field);
                note_member(field.location, operation_group);
                in.take();
            }
            field.op = Op::declaration;
            field.parts.push_back(sort());
            node.parts.push_back(std::move(field));
        } while (in.accept(","));
        in.expect(")");
    }
    if (in.accept("?")) {
        node.parts.push_back(identifier("a recogniser"));
        note_declaration(node.parts.back().location, SymbolKind::function);
        note_member(node.parts.back().location, operation_group);
    }
    return node;
}

Node DataParser::structure() {
    Node node = start(Op::struct_sort);
    do {
        append(node, constructor());
    } while (in.accept("|"));
    return node;
}

Node DataParser::simple_sort() {
    const Nesting nesting(in);
    if (in.at("Real")) {
        refuse("the sort 'Real' is", "numbers are Pos, Nat or Int");
    } else if (in.at_any({"Set", "FSet", "Bag", "FBag"})) {
        refuse("sets and bags are", "use a List, or a function to Bool or Nat");
    } else if (in.at("struct")) {
        // It is named after its text, so that the same text is the same sort.
        Node definition = structure();
        Node name{.location = definition.location, .name = "struct "};
        data::Lexer lexer(definition.location, in.diagnostics());
        lexer.set_dialect(data::Dialect::mcrl2);
        for (data::Token token = lexer.next(); (token = lexer.next()).kind != data::TokenKind::end;) {
            name.name += token.text;
        }
        if (nameless_.insert(name.name).second) {
            sorts.push_back(name);
            sorts.back().parts.push_back(std::move(definition));
        }
        return name;
    } else if (in.at("List")) {
        Node node = start(Op::list_sort);
        in.expect("(");
        append(node, sort());
        in.expect(")");
        return node;
    } else if (in.accept("(")) {
        Node node = sort();
        in.expect(")");
        return node;
    }
    return in.at_any({"Bool", "Pos", "Nat", "Int"}) ? start(Op::name) : identifier("a sort");
}

std::vector<Node> DataParser::product() {
    const Nesting nesting(in);
    Node node{.op = Op::function_sort, .location = in.here()};
    do {
        append(node, simple_sort());
    } while (in.accept("#"));
    if (!in.accept("->")) {
        return std::move(node.parts);
    }
    append(node, sort());
    std::vector<Node> one;
    one.push_back(std::move(node));
    return one;
}

Node DataParser::sort() {
    std::vector<Node> factors = product();
    if (factors.size() > 1) {
        in.fail_expected("'->'", "'#' joins the arguments of a function or an action; for a pair, declare a 'struct'");
    }
    return std::move(factors.front());
}

void DataParser::declare(std::vector<Node>& declarations) {
    std::size_t next = declarations.size();
    do {
        declarations.push_back(identifier("a name"));
    } while (in.accept(","));
    in.expect(":", "a name is declared with its sort, as in 'n: Nat'");
    for (const Node shared = sort(); next < declarations.size(); ++next) {
        declarations[next].op = Op::declaration;
        declarations[next].parts = {shared};
    }
}

std::vector<Node> DataParser::variables() {
    std::vector<Node> declarations;
    do {
        declare(declarations);
    } while (in.accept(","));
    return declarations;
}

void DataParser::assignments(Node& node) {
    do {
        Node assignment = identifier("a variable");
        assignment.op = Op::assignment;
        in.expect("=");
        assignment.parts.push_back(expression());
        append(node, std::move(assignment));
    } while (in.accept(","));
}

void DataParser::expressions(Node& node) {
    do {
        append(node, expression());
    } while (in.accept(","));
}

Node DataParser::binder(Op op, const std::function<Node()>& body) {
    const Node keyword = start(op);
    std::vector<Node> declarations = variables();
    in.expect(".");
    std::deque<Nesting> nesting;
    while (nesting.size() < declarations.size() && !in.failed()) {
        nesting.emplace_back(in);
    }
    Node node = body();
    for (; !declarations.empty() && !in.failed(); declarations.pop_back()) {
        Node outer = keyword;
        append(outer, std::move(declarations.back()));
        append(outer, std::move(node));
        node = std::move(outer);
    }
    return node;
}

Node DataParser::expression() {
    std::deque<Nesting> nesting;
    nesting.emplace_back(in);
    Node node = binary(loosest);
    while (in.accept("whr")) {
        nesting.emplace_back(in);
        Node where{.op = Op::where, .location = node.location};
        assignments(where);
        in.expect("end");
        append(where, std::move(node));
        node = std::move(where);
    }
    return node;
}

Node DataParser::unit() { return prefixed(tightest); }

/// An expression whose operators are of this level or tighter. A chain of `&&` or of `||` is one node.
Node DataParser::binary(int level) {
    Node left = prefixed(level);
    std::deque<Nesting> nesting;
    for (int own = 0; (own = level_of(in.peek().text)) >= level;) {
        if (in.at("/")) {
            refuse("division of reals with '/' is", "'div' divides whole numbers");
        }
        const std::string_view symbol = in.take().text;
        if (left.op != Op::builtin || left.name != symbol || (symbol != "&&" && symbol != "||")) {
            nesting.emplace_back(in);
            left = around(Op::builtin, std::move(left));
            left.name = symbol;
        }
        append(left, binary(symbol == "=>" || symbol == "|>" ? own : own + 1));
    }
    return left;
}

/// An operand of an operator that is just looser than `level`.
Node DataParser::prefixed(int level) {
    std::deque<Nesting> nesting;
    // mCRL2 ends a binder that follows an operator at the next looser one.
    const auto body = [&] { return binary(std::max(level - 1, loosest)); };
    if (in.at_any({"forall", "exists"})) {
        return binder(in.at("forall") ? Op::forall : Op::exists, body);
    }
    if (in.at_any({"lambda", "!", "-", "#"})) {
        nesting.emplace_back(in);
        Node node = start(in.at("lambda") ? Op::lambda : Op::builtin);
        if (node.op == Op::lambda) {
            node.parts = variables();
            in.expect(".");
        }
        append(node, node.op == Op::lambda ? body() : unit());
        return node;
    }
    Node node = primary();
    while (in.at_any({"(", "["})) {
        nesting.emplace_back(in);
        node = around(in.at("(") ? Op::apply : Op::update, std::move(node));
        in.take();
        if (node.op == Op::apply) {
            expressions(node);
        } else {
            append(node, expression());
            in.expect("->", "a function is updated as in 'f[x -> y]', and a list is indexed as in 'l . 0'");
            append(node, expression());
        }
        in.expect(node.op == Op::apply ? ")" : "]");
        node.location = in.since(node.location);
    }
    return node;
}

Node DataParser::number() {
    Node node = start(Op::constant);
    if (node.name.find_first_not_of("0123456789") != std::string::npos) {
        in.fail(node.location, in_quotes(node.name) + " is not a number", "a name starts with a letter");
    } else if (!absl::SimpleAtoi(node.name, &node.value) || node.value >= infinity) {
        in.fail(node.location, "this number is too large", "numbers must stay below 2^62");
    }
    return node;
}

Node DataParser::primary() {
    if (in.at("{")) {
        refuse("sets and bags are", "use a List, or a function to Bool or Nat");
    } else if (in.peek().kind == data::TokenKind::number) {
        return number();
    } else if (in.accept("(")) {
        Node inner = expression();
        in.expect(")");
        return inner;
    } else if (in.at("[")) {
        Node list = start(Op::list);
        if (!in.at("]")) {
            expressions(list);
        }
        in.expect("]");
        list.location = in.since(list.location);
        return list;
    } else if (!at_identifier() && !in.at_any({"true", "false"})) {
        in.fail_expected("a data expression", "such as a number, a name or 'n + 1'");
    }
    return start(Op::name);
}

}  // namespace lockstep::mcrl2
