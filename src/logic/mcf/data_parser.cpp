#include "logic/mcf/data_parser.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include "base/symbols.hpp"

namespace lockstep::logic::mcf {
namespace {

/// The binary operators, from loose to tight. All but `|>` group to the left.
const std::vector<std::vector<std::string_view>>& levels() {
    static const std::vector<std::vector<std::string_view>> all{
        {"==", "!="}, {"<", "<=", ">=", ">", "in"}, {"|>"},    {"<|"}, {"++"},
        {"+", "-"},   {"/", "div", "mod"},          {"*", "."}};
    return all;
}

}  // namespace

Node DataParser::start(Kind kind) {
    const data::Token token = in.take();
    return {kind, in.location_of(token), std::string(token.text)};
}

void DataParser::append(Node& node, Node operand) {
    node.operands.push_back(std::move(operand));
    node.location = in.since(node.location);
}

void DataParser::refuse(const std::string& what, std::string hint) {
    in.fail(in.here(), what + " not supported", std::move(hint));
}

/// Any word will do, since Lockstep's keywords are not mCRL2's.
data::Name DataParser::identifier(std::string_view what) {
    if (in.peek().kind != data::TokenKind::word) {
        return in.expect_name(what);
    }
    const Node word = start(Kind::name);
    return {word.name, word.location};
}

Sort DataParser::sort() {
    const data::Parser::Nesting nesting(in);
    const std::map<std::string_view, Sort::Kind> basic{{"Bool", Sort::Kind::boolean},
                                                       {"Pos", Sort::Kind::positive},
                                                       {"Nat", Sort::Kind::natural},
                                                       {"Int", Sort::Kind::integer},
                                                       {"List", Sort::Kind::list}};
    Sort result;
    if (in.at("Real")) {
        refuse("the sort 'Real' is", "numbers are Pos, Nat or Int");
    } else if (in.at_any({"Set", "FSet", "Bag", "FBag"})) {
        refuse("sets and bags are", "a List may do");
    } else if (in.at("struct")) {
        refuse("a 'struct' without a name is", "declare it first, as in 'sort D = struct d1 | d2; form ...;'");
    } else if (in.accept("(")) {
        result = sort();
        in.expect(")");
    } else {
        const data::Name name = identifier("a sort");
        note_member_use(name.location, sort_group);
        result.name = name.text;
        result.kind = basic.contains(result.name) ? basic.at(result.name) : Sort::Kind::opaque;
        if (result.kind == Sort::Kind::list) {
            in.expect("(");
            result.name += "(" + sort().name + ")";
            in.expect(")");
        }
    }
    if (in.at("->")) {
        refuse("function sorts are", "a List may do");
    }
    return result;
}

void DataParser::arguments(Node& node) {
    if (in.accept("(")) {
        const data::Parser::Nesting nesting(in);
        do {
            node.operands.push_back(expression());
        } while (in.accept(","));
        in.expect(")");
        node.location = in.since(node.location);
    }
}

Node DataParser::chain(Kind kind, const std::function<bool()>& accept_operator, const Parse& operand) {
    Node first = operand();
    if (!accept_operator()) {
        return first;
    }
    Node node{kind, first.location};
    node.operands.push_back(std::move(first));
    do {
        append(node, operand());
    } while (accept_operator());
    return node;
}

Node DataParser::within(Reach reach, const Parse& parse) {
    const Reach outer = std::exchange(reach_, reach);
    Node node = parse();
    reach_ = outer;
    return node;
}

Node DataParser::binder_body(const Parse& body) {
    Node node = within(wide_ ? Reach::implication : reach_, body);
    if (in.at_any({"&&", "||", "=>", "and", "or", "implies"})) {
        early_ends.push_back(in.here());
    }
    return node;
}

Node DataParser::connectives(const Parse& operand) {
    const auto joined = [&](Kind kind, Reach level, std::initializer_list<std::string_view> spellings,
                            const Parse& part) {
        bool is_first = true;
        return chain(
            kind, [&] { return reach_ <= level && in.accept_any(spellings); },
            [&] { return within(std::exchange(is_first, false) ? reach_ : level, part); });
    };
    Node premise = joined(Kind::disjunction, Reach::disjunction, {"||", "or"},
                          [&] { return joined(Kind::conjunction, Reach::conjunction, {"&&", "and"}, operand); });
    if (reach_ != Reach::implication || !in.accept_any({"=>", "implies"})) {
        return premise;
    }
    const data::Parser::Nesting nesting(in);
    Node node{Kind::implication, premise.location};
    node.operands.push_back(std::move(premise));
    append(node, connectives(operand));
    return node;
}

Node DataParser::quantifier(const Parse& body) {
    const Node keyword = start(in.at("forall") ? Kind::forall : Kind::exists);
    std::deque<data::Parser::Nesting> nesting;
    std::vector<Binder> binders;
    do {
        const std::size_t first = binders.size();
        do {
            nesting.emplace_back(in);
            data::Name name = identifier("a variable");
            note_declaration(name.location, SymbolKind::parameter);
            binders.push_back({std::move(name.text), name.location});
        } while (in.accept(","));
        in.expect(":", "a variable has a sort, as in 'forall n: Nat . ...'");
        const Sort shared = sort();
        std::for_each(binders.begin() + first, binders.end(), [&](Binder& binder) { binder.sort = shared; });
    } while (in.accept(","));
    in.expect(".");
    Node node = binder_body(body);
    for (; !binders.empty(); binders.pop_back()) {
        Node outer = keyword;
        outer.binders = {binders.back()};
        append(outer, std::move(node));
        node = std::move(outer);
    }
    return node;
}

Node DataParser::expression() {
    Node node = within(Reach::implication, [&] { return connectives([&] { return binary(0); }); });
    if (in.at("whr")) {
        refuse("'whr' is", "write the values in place");
    }
    return node;
}

/// An expression whose operators are of this level or tighter.
Node DataParser::binary(std::size_t level) {
    Node left = unary();
    std::deque<data::Parser::Nesting> nesting;
    while (true) {
        const auto found = std::ranges::find_if(
            levels(), [&](const auto& operators) { return std::ranges::count(operators, in.peek().text) > 0; });
        const std::size_t own = found - levels().begin();
        if (found == levels().end() || own < level) {
            return left;
        }
        if (in.at("/")) {
            refuse("division of reals with '/' is", "'div' divides whole numbers");
        }
        nesting.emplace_back(in);
        Node call = start(Kind::call);
        call.location = left.location;
        call.operands.push_back(std::move(left));
        append(call, within(Reach::operand, [&] { return binary(call.name == "|>" ? own : own + 1); }));
        left = std::move(call);
    }
}

Node DataParser::unary() {
    if (!in.at_any({"!", "not", "-", "#"})) {
        Node node = primary();
        if (in.at("[")) {
            refuse("function update is", "a List may do");
        }
        return node;
    }
    const data::Parser::Nesting nesting(in);
    const bool loose = in.at("not");  // as in Lockstep's own expressions
    Node node = start(loose || in.at("!") ? Kind::negation : Kind::call);
    append(node, within(Reach::operand, [&] { return loose ? binary(0) : unary(); }));
    return node;
}

Node DataParser::primary() {
    if (at_quantifier()) {
        return quantifier([&] { return connectives([&] { return binary(0); }); });
    }
    if (in.at("lambda")) {
        refuse("'lambda' is", "there are no function sorts");
    } else if (in.at("{")) {
        refuse("sets and bags are", "a List may do");
    } else if (in.at_any({"true", "false"})) {
        return start(in.at("true") ? Kind::truth : Kind::falsity);
    } else if (in.peek().kind == data::TokenKind::number &&
               in.peek().text.find_first_not_of("0123456789") == std::string_view::npos) {
        return start(Kind::number);
    } else if (in.peek().kind == data::TokenKind::word) {
        Node node = start(Kind::name);
        arguments(node);
        return node;
    }
    const data::Parser::Nesting nesting(in);
    if (in.accept("(")) {
        Node inner = expression();
        in.expect(")");
        return inner;
    }
    if (!in.at("[")) {
        in.fail_expected("a data expression", "such as a number, a name or 'n + 1'");
    }
    Node list = start(Kind::list);
    if (!in.at("]")) {
        do {
            list.operands.push_back(in.failed() ? Node() : expression());
        } while (in.accept(","));
    }
    in.expect("]");
    list.location = in.since(list.location);
    return list;
}

}  // namespace lockstep::logic::mcf
