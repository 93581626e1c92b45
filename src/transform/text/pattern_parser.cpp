#include <fmt/core.h>

#include <algorithm>

#include "transform/text/syntax.hpp"

namespace lockstep::transform::syntax {

Pattern PatternParser::pattern() {
    Pattern result;
    for (bool more = true; more; more = accept(",")) {
        item(result);
    }
    if (at_word() && at_item()) {
        fail_expected("','", "the items of a pattern have commas between them");
    }
    return result;
}

bool PatternParser::at_item() {
    constexpr std::array<std::string_view, 10> after_name{":",  "-",  "->",       ".",    "+",
                                                          "==", "!=", "contains", "from", "may"};
    return !at_word() || std::ranges::count(after_name, peek(1).text) > 0 || (at_any({"class", "type"}) && at("(", 1));
}

void PatternParser::item(Pattern& pattern) {
    const Location start = here();
    if (at(":", 1) || (at_any({"exists", "input", "output"}) && at(":", 2))) {
        node(pattern);
        return;
    }
    const bool is_identity = at_name() && (at("==", 1) || at("!=", 1));
    if (!is_identity &&
        !(at_word() && (at("-", 1) || at("->", 1) || at("contains", 1) || at("from", 1) || at("may", 1)))) {
        if (!at_word() && peek().kind != data::TokenKind::number && !at_any({"-", "*", "true", "false"})) {
            fail_expected("a node, a link or a condition", R"(such as 'a: A', 'a -parts-> b' or 'a.name == "x"')");
        }
        equation(term(), start, pattern);
        return;
    }
    Link link{.source = word("a node")};
    if (accept("from")) {
        traces(link.source, pattern);
        return;
    }
    if (accept("contains")) {
        link.kind = draft::Link::Kind::indirect;
    } else if (accept("may")) {
        expect("be");
        link.kind = draft::Link::Kind::may_be_same;
    } else if (is_identity) {
        link.is_difference = take().text == "!=";
        link.kind = link.is_difference ? draft::Link::Kind::may_be_same : draft::Link::Kind::same;
    } else {
        expect("-", "a link names its reference, as in 'a -parts-> b'");
        link.reference = any_word("a reference").text;
        expect("->", "a link reads like 'a -parts-> b'");
    }
    link.target = word("a node");
    link.location = since(start);
    pattern.links.push_back(std::move(link));
}

void PatternParser::node(Pattern& pattern) {
    Node node;
    const Location start = here();
    if (!at(":", 1) && accept("exists")) {
        node.declared.kind = draft::Node::Kind::exists;
    } else if (!at(":", 1)) {
        node.is_output = take().text == "output";
    }
    const Name name = word("a name for the node");
    note(name, SymbolKind::parameter);
    expect(":");
    node.declared.is_exact = at_word(1) && accept("exact");
    metamodel::QualifiedName type = qualified("a class");
    node.declared.name = name.text;
    node.declared.package = std::move(type.package);
    node.declared.type = std::move(type.name);
    node.declared.location = since(start);
    while (at_any({"group", "pivot", "copies", "from", "{"})) {
        const std::string_view setting = take().text;
        if (setting == "group") {
            node.declared.group = shared_word("a name for the group").text;
        } else if (setting == "pivot") {
            node.declared.pivots.push_back(shared_word("a name for the pivot").text);
        } else if (setting == "copies") {
            const Name source = word("a node");
            pattern.links.push_back(
                {.kind = draft::Link::Kind::import, .source = source, .target = name, .location = source.location});
        } else if (setting == "from") {
            traces(name, pattern);
        } else {
            for (bool more = true; more && !at("}"); more = accept(",")) {
                const Location first = here();
                equation({attribute_of(name, first)}, first, pattern);
            }
            expect("}", "attributes have commas between them");
        }
    }
    if (pattern.nodes.size() == draft::max_nodes) {
        fail(name.location, fmt::format("this pattern has more than {} nodes", draft::max_nodes), "that is the limit");
    }
    pattern.nodes.push_back(std::move(node));
}

void PatternParser::traces(const Name& target, Pattern& pattern) {
    const bool is_list = accept("(");
    for (bool more = true; more; more = is_list && accept(",")) {
        const Name source = word("an input node");
        pattern.links.push_back(
            {.kind = draft::Link::Kind::backward, .source = source, .target = target, .location = source.location});
    }
    if (is_list) {
        expect(")");
    }
}

void PatternParser::equation(Term left, const Location& start, Pattern& pattern) {
    Equation result{.left = std::move(left)};
    const bool is_attribute = result.left.size() == 1 && result.left[0].kind == draft::Piece::Kind::attribute;
    if (is_attribute && accept("is")) {
        result.kind = accept("unset") ? Equation::Kind::unset : Equation::Kind::set;
        if (result.kind == Equation::Kind::set) {
            expect("set", "write 'is set' or 'is unset'");
        }
    } else if (at_any({"==", "!="}) || (is_attribute && at("="))) {
        result.kind = at("=") ? Equation::Kind::assign : at("==") ? Equation::Kind::equal : Equation::Kind::differ;
        take();
        result.right = term();
    } else {
        fail_expected(is_attribute ? "'==', '!=', '=' or 'is'" : "'==' or '!='",
                      at_any({"<", ">", "<=", ">="}) ? "values are texts, and have no order" : "");
    }
    result.location = since(start);
    for (const Piece& each : result.left) {
        if (each.kind == draft::Piece::Kind::wildcard) {
            fail(each.location, "'*' stands on the left", "swap the two sides");
        }
    }
    pattern.equations.push_back(std::move(result));
}

Term PatternParser::term() {
    Term result;
    for (bool more = true; more; more = accept("+")) {
        if (result.size() == draft::max_term_pieces) {
            fail(here(), fmt::format("this term has more than {} pieces", draft::max_term_pieces), "that is the limit");
        }
        result.push_back(piece());
    }
    return result;
}

Piece PatternParser::piece() {
    const Location start = here();
    Piece result;
    if (at_any({"class", "type"}) && at("(", 1)) {
        const bool is_class = take().text == "class";
        take();
        result.node = word("a node");
        if (!is_class) {
            expect(".", "write 'type(node.attribute)'");
            result = attribute_of(*result.node, start);
        }
        result.kind = is_class ? draft::Piece::Kind::class_name : draft::Piece::Kind::type_name;
        expect(")");
    } else if (at_word() && at(".", 1)) {
        const Name node = word("a node");
        take();
        result = attribute_of(node, start);
    } else if (accept("*")) {
        result.kind = draft::Piece::Kind::wildcard;
    } else if (accept("counter")) {
        result.kind = draft::Piece::Kind::sequencer;
    } else if (at_name()) {
        fail_expected("a text or an attribute", "a text stands in double quotes, and an attribute reads like 'a.name'");
    } else {
        result.text = literal().text;
    }
    result.location = since(start);
    return result;
}

Piece PatternParser::attribute_of(const Name& node, const Location& start) {
    Piece result{.kind = draft::Piece::Kind::attribute, .node = node};
    if (accept("@")) {
        expect("tag");
    } else {
        result.text = any_word("an attribute").text;
    }
    result.location = since(start);
    return result;
}

}  // namespace lockstep::transform::syntax
