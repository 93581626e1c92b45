#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "data/parser.hpp"
#include "logic/mcf/syntax.hpp"

namespace lockstep::logic::mcf {

/// mCRL2's sorts and data expressions, and the connectives that all its kinds of formula share.
class DataParser {
  public:
    explicit DataParser(data::Parser& parser) : in(parser) {}

  protected:
    using Parse = std::function<Node()>;

    Node expression();
    Sort sort();
    data::Name identifier(std::string_view what);

    /// `(e, e)`, if that is next.
    void arguments(Node& node);

    /// Operands joined by `=>`, `||` and `&&`.
    Node connectives(const Parse& operand);

    /// Operands joined by one operator, as one node.
    Node chain(Kind kind, const std::function<bool()>& accept_operator, const Parse& operand);

    bool at_quantifier() { return in.at_any({"forall", "exists"}); }
    Node quantifier(const Parse& body);

    /// A node of the next token, which it takes.
    Node start(Kind kind);
    void append(Node& node, Node operand);

    /// Fails with "WHAT not supported" at the next token.
    void refuse(const std::string& what, std::string hint);

    data::Parser& in;

  private:
    Node binary(std::size_t level);
    Node unary();
    Node primary();
};

}  // namespace lockstep::logic::mcf
