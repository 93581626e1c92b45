#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "data/parser.hpp"
#include "notations/mcrl2/syntax.hpp"

namespace lockstep::mcrl2 {

/// The sorts and data expressions of a specification.
class DataParser {
  public:
    DataParser(const Location& text, Diagnostics& diagnostics);

  protected:
    Node sort();

    /// `struct a | b(x: S)`
    Node structure();

    /// `A # B`, or one sort.
    std::vector<Node> product();

    Node expression();

    /// An expression with no binary operator outside brackets.
    Node unit();

    /// `x, y: S`, as a declaration for each name.
    void declare(std::vector<Node>& declarations);

    /// `x, y: S, z: T`
    std::vector<Node> variables();

    /// `x = e, y = f`
    void assignments(Node& node);

    /// `e, f`
    void expressions(Node& node);

    /// The keyword, variables and dot of a quantifier or a sum, as a node for each variable around `body()`.
    Node binder(Op op, const std::function<Node()>& body);

    bool at_identifier(std::size_t ahead = 0);
    Node identifier(std::string_view what);

    /// Whether a symbol is next that the lexer cuts in two, such as `<>`.
    bool at_pair(std::string_view first, char second);

    /// A node of the next token, which it takes.
    Node start(Op op);

    /// A node that begins with its first part.
    Node around(Op op, Node first);
    void append(Node& node, Node part);

    /// Fails with "WHAT not supported" at the next token.
    void refuse(const std::string& what, std::string hint);

    data::Parser in;
    std::vector<Node> sorts;  // the declarations so far, with one for each `struct` that has no name

  private:
    Node simple_sort();
    Node constructor();
    Node binary(int level);
    Node prefixed(int level);
    Node primary();
    Node number();

    std::set<std::string> nameless_;
};

}  // namespace lockstep::mcrl2
