#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Checks the names, sorts and modes of one clause, and lowers it. Its parts must be given in the order in which they
/// run. After an error, what it returns has no meaning.
class ClauseBuilder {
  public:
    ClauseBuilder(Scope& scope, UnitId unit) : scope_(scope), sorts_(scope.sorts), unit_(unit) {}

    rules::Pattern pattern(const ast::Term& term, Sort sort) { return pattern(term, sort, 0); }
    std::vector<rules::Premise> premises(const std::vector<ast::Premise>& written);
    rules::Expr expression(const ast::Term& term, Sort sort);

    /// A variable that the text does not have.
    rules::Slot hidden_slot(std::string name);

    /// The sorts for the operands of a call or a constructor, one for each. Reports if it has too many or too few.
    std::vector<Sort> operand_sorts(const ast::Term& term, const std::vector<Sort>& declared);

    /// The terms after the arrow of a goal, one for each output of the relation. Reports if there are not as many.
    std::vector<const ast::Term*> outputs_of(const ast::Premise& goal, const Callable& relation);

    /// The names of the slots. Warns of each variable that was bound and never used.
    std::vector<std::string> finish();

  private:
    struct Variable {
        ast::Name name;
        Sort sort = Sorts::broken;
        bool is_used = false;
    };

    // clause_builder.cpp
    void require(const ast::Term& term, Sort found, Sort expected);
    std::vector<Sort> require_compound(const ast::Term& term, Sorts::Kind kind, std::size_t parts, Sort expected);
    rules::Symbol constructor(const ast::Term& term, Sort expected, std::vector<Sort>& parts);
    rules::Slot bind(const ast::Name& name, Sort sort);
    rules::Slot use(const ast::Term& term, Sort sort);
    void end_scope(std::size_t first_slot);
    void error(const Location& location, std::string message, std::string hint = {});

    // patterns.cpp
    rules::Pattern pattern(const ast::Term& term, Sort sort, std::size_t depth);
    rules::Pattern list_pattern(const ast::Term& term, Sort sort, std::size_t depth);
    bool binds(const ast::Term& term) const;
    rules::Premise premise(const ast::Premise& written);
    rules::Premise generator(const ast::Term& term);
    rules::Premise goal(const ast::Premise& written, const ast::Term& call);
    const Callable* relation_of(const ast::Term& term) const;

    // expressions.cpp
    rules::Expr lowered(const ast::Term& term, Sort sort);
    std::vector<rules::Expr> expressions(std::span<const ast::Term> terms, const std::vector<Sort>& sorts);
    rules::Expr list(const ast::Term& term, Sort sort);
    rules::Expr map(const ast::Term& term, Sort sort);
    rules::Expr quantified(const ast::Term& term, Sort sort);
    rules::Expr call(const ast::Term& term, Sort sort);

    // navigation.cpp
    rules::Expr root_object(const ast::Term& term, Sort sort);
    rules::Expr navigation(const ast::Term& term, Sort sort);
    rules::Expr feature(const ast::Term& term, Sort sort);
    std::optional<metamodel::ClassId> class_of(const ast::Term& term);

    // operators.cpp
    rules::Expr prefix(const ast::Term& term, Sort sort);
    rules::Expr infix(const ast::Term& term, Sort sort);
    rules::Expr comparison(const ast::Term& term);
    rules::Expr membership(const ast::Term& term);
    rules::Expr concatenation(const ast::Term& term, Sort sort);
    rules::Expr index(const ast::Term& term, Sort sort);
    rules::Expr built_in(const ast::Term& term, Sort sort);

    /// A list or a map. A list has numbers as its keys.
    struct Collection {
        rules::Expr value;
        bool is_map = false;
        Sort key = Sorts::broken;
        Sort element = Sorts::broken;
    };
    Collection collection(const ast::Term& term);

    Scope& scope_;
    Sorts& sorts_;
    UnitId unit_;
    std::vector<Variable> variables_;  // for each slot
    std::map<std::string, rules::Slot> bound_;
};

}  // namespace lockstep::custom::reader
