#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "data/parser.hpp"
#include "logic/mcf/syntax.hpp"

namespace lockstep::logic::mcf {

/// mCRL2's sorts and data expressions, and the connectives that all its kinds of formula share.
class DataParser {
  public:
    /// mCRL2 ends a binder that follows an operator at the next looser one. With `wide`, it goes as far as it can.
    DataParser(data::Parser& parser, bool wide) : in(parser), wide_(wide) {}

  protected:
    using Parse = std::function<Node()>;

    Node expression();
    Sort sort();
    data::Name identifier(std::string_view what);

    /// `(e, e)`, if that is next.
    void arguments(Node& node);

    /// The loosest operator that the formula at hand may have.
    enum class Reach : std::uint8_t { implication, disjunction, conjunction, operand };

    Node within(Reach reach, const Parse& parse);

    /// Operands joined by `=>`, `||` and `&&`, as far as the reach allows.
    Node connectives(const Parse& operand);

    /// The body of a quantifier or a fixed point.
    Node binder_body(const Parse& body);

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
    std::vector<Location> early_ends;  // the operators at which a binder ended

  private:
    Node binary(std::size_t level);
    Node unary();
    Node primary();

    bool wide_;
    Reach reach_ = Reach::implication;
};

}  // namespace lockstep::logic::mcf
