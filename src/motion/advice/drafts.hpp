#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "motion/advice/advice.hpp"
#include "motion/language/interpreter.hpp"

namespace lockstep::motion {

/// Guesses at a repair, which have yet to be verified. Their numbers are those of `Drafts::model`.
struct Draft {
    /// A copy of the blamed limit with these edits, on no target, in a restriction of its own.
    struct Variant {
        std::vector<Edit> edits;
        std::size_t limit = 0;
    };

    /// It is right if the conditions `fault` and `where` are the same.
    struct Cause {
        std::string text;
        ExprId fault = 0;
        ExprId where = 0;
        std::vector<Variant> variants;  // which rely on it
    };

    std::vector<Variant> variants;  // the plainest first
    std::vector<Cause> causes;
};

/// A model, and beside its restrictions changed copies of them.
class Drafts {
  public:
    explicit Drafts(const Dependencies& dependencies) : model(dependencies.model()), dependencies_(dependencies) {}

    Model model;

    /// For one of the limits that the witness blames.
    Draft draft(Pattern pattern, std::size_t limit, const Witness& witness);

  private:
    /// An edit, and the expression that it gives.
    using Change = std::pair<Edit, ExprId>;

    void keep_in_range(Draft& draft);
    void guard_divisor(Draft& draft, const Witness& witness);
    void look_ahead(Draft& draft);
    void extend_band(Draft& draft, const Witness& witness);

    struct Crossing {
        Draft::Cause cause;
        std::string inside;   // the opposite of `cause.where`
        std::string outside;  // `cause.where`
    };

    /// Where `a op b` holds, of which one is a number, if the other is a straight line in one sensor.
    std::optional<Crossing> crossing(ExprId a, Expr::Op op, ExprId b, const std::string& what);

    /// The restriction is active only where the condition holds: one variant for each way to bring that about.
    std::vector<Draft::Variant> confined(ExprId condition, const std::string& inside, const std::string& outside);

    Draft::Variant variant(const std::vector<Change>& changes);
    ExprId add(Expr::Op op, std::vector<ExprId> operands);
    ExprId add(const Number& number);
    ExprId add(const Sensor& sensor);

    const Limit& limit() const { return dependencies_.model().limits[limit_]; }
    const Restriction& restriction() const { return dependencies_.model().restrictions[limit().restriction]; }

    const Dependencies& dependencies_;
    std::size_t limit_ = 0;
    Situation last_;  // only the readings of the witness
};

}  // namespace lockstep::motion
