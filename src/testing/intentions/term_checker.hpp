#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "testing/intentions/module.hpp"
#include "testing/intentions/syntax.hpp"
#include "testing/intentions/vocabulary.hpp"

namespace lockstep::testing::intentions {

/// What a file declares.
struct Scope {
    std::map<std::string, std::size_t> intentions;
    std::map<std::string, Type> variables;
};

/// Resolves the names and checks the types in one axiom, to which it adds the variables that it meets.
class TermChecker {
  public:
    TermChecker(const Scope& scope, Vocabulary& vocabulary, Axiom& axiom, Diagnostics& diagnostics)
        : scope_(scope), vocabulary_(vocabulary), axiom_(axiom), diagnostics_(diagnostics) {}

    Term check(const data::Expr& expr, const Type& wanted);
    std::size_t intention(const data::Name& name);

    /// The axiom's number for a declared variable, if the expression is one.
    std::optional<std::size_t> variable(const data::Expr& expr);

  private:
    using Side = Vocabulary::Side;

    Term fail(const Location& location, std::string message, std::string hint = {});
    Term mismatch(const data::Expr& expr, const Type& found, const Type& wanted);
    std::string describe(const Type& type) const;

    /// The type that an expression has wherever it stands, or else an invalid one.
    Type evident_type(const data::Expr& expr) const;
    Type type_of_name(const data::Expr& expr) const;
    Type common_type(const data::Expr& first, const data::Expr& second) const;

    Term node(Term::Kind kind, const data::Expr& expr, const Type& operands);
    Term scalar(const data::Expr& expr, const Type& wanted);
    Term comparison(const data::Expr& expr);
    Term membership(const data::Expr& expr);
    Term computation(Term::Kind kind, const data::Expr& expr);
    Term measure(const data::Expr& expr);
    Term operation(const data::Expr& expr, const Type& wanted);
    Term unknown_name(const data::Expr& expr);
    Term call(const data::Expr& written, Side side);
    Term answer(std::span<const data::Expr> outputs, const Location& location);
    Term with_arguments(Term term, const data::Expr& expr, std::span<const SortId> parameters);
    std::vector<Term> word(const data::Expr& expr);
    void concatenate(std::vector<Term>& first, const data::Expr& second);

    const Scope& scope_;
    Vocabulary& vocabulary_;
    Axiom& axiom_;
    Diagnostics& diagnostics_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace lockstep::testing::intentions
