#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "motion/language/builder.hpp"
#include "motion/language/names.hpp"
#include "motion/language/syntax.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {

/// Resolves the names in terms, checks their types and units, and adds them to a model that has its objects, geometries
/// and functions. A function that returns nothing has reported why.
class Checker {
  public:
    using Term = syntax::Term;
    using Result = std::optional<ExprId>;

    Checker(const syntax::File& file, Model& model, Diagnostics& diagnostics);

    /// Only a condition that is `in_property` may speak of restrictions and limits.
    Result condition(const Term& term, bool in_property);

    /// `role` says what must have that dimension, as in "a relative limit".
    Result quantity(const Term& term, Dimension dimension, const std::string& role);
    std::optional<Number> constant(const Term& term, Dimension dimension, const std::string& role);

    std::optional<Target> target(const Term& term);
    const Unit* unit(const syntax::Name& name);

    /// Checks the definitions that nothing has used, and completes the model. Throws `InputError` for all errors.
    void finish();

  private:
    struct Meaning {
        enum class Progress : std::uint8_t { unseen, open, done };
        Progress progress = Progress::unseen;
        Result expr;
    };

    Result any(const Term& term);
    Result by_form(const Term& term);
    Result number(const Term& term);
    Result literal(const Term& term);
    Result named(const Term& term);
    Result definition(std::size_t number);
    Result call(const Term& term);
    Result signed_value(const Term& term, Expr::Op op);
    Result extremum(const Term& term);
    Result sensor(const Term& term);
    Result still(const Term& term);
    Result connective(const Term& term);
    Result comparison(const Term& term);
    Result limit_comparison(const Term& term);
    Result arithmetic(const Term& term);

    std::optional<std::size_t> bare_name(const Term& term, const Names& names, const char* what);
    bool fits(ExprId expr, Dimension dimension);
    bool agree(ExprId left, ExprId right, const Location& place, const std::string& verb);
    Result add(Expr expr, std::span<const Result> operands);
    Result add(Expr::Op op, const Location& location, std::initializer_list<Result> operands);
    std::nullopt_t error(const Location& location, std::string message, std::string hint = {});

    const syntax::File& file_;
    Model& model_;
    Diagnostics& diagnostics_;
    Builder builder_;
    Names objects_;
    Names geometries_;
    Names functions_;
    Names definitions_;
    Names restrictions_;
    std::vector<Meaning> meanings_;  // of the definitions
    std::map<Sensor, std::size_t> sensors_;
    std::map<const Unit*, std::size_t> unit_uses_;
    std::set<ExprId> bare_zeros_;  // which may still take any unit
    std::size_t depth_ = 0;
};

}  // namespace lockstep::motion
