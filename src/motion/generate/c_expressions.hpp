#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generate/lines.hpp"
#include "motion/model.hpp"

namespace lockstep::motion {

/// The double that is nearest to the number, as C reads it. Throws `InputError` if there is none of about its size.
std::string c_literal(const Number& number, const Location& location);

/// A model's expressions in code that is both C and C++.
///
/// A number that is undefined, or has overflowed, is not finite, and no operation makes it finite again. A condition
/// that meets such a number sets the variable `undefined`, so `&&` and `||` have the model's short circuits.
class CExpressions {
  public:
    /// `readings` has the code for each sensor.
    CExpressions(const Model& model, std::vector<std::string> readings);

    const std::string& text(ExprId expr) { return code(expr).text; }

    /// What is too deep, or too long to repeat, is in the array `shared`. These statements fill it for the texts that
    /// were asked for.
    std::size_t shared() const { return shared_; }
    std::string take_sharing() { return sharing_.take(); }

  private:
    enum class Rank : std::uint8_t { atom, negative, product, sum, comparison, connective };

    struct Code {
        std::string text;
        Rank rank = Rank::atom;
        bool is_finite = false;
        std::size_t depth = 0;
    };

    const Code& code(ExprId expr);
    Code folded(ExprId expr) const;
    Code operation(const Expr& expr);
    Code comparison(const Expr& expr, bool is_negated);
    std::string extreme(std::string_view function, std::span<const ExprId> operands);
    std::string operand(ExprId expr, Rank loosest);
    Code share(const Expr& expr, const Code& written);

    const Model& model_;
    std::vector<std::string> readings_;
    std::vector<std::size_t> uses_;
    std::vector<bool> is_constant_;
    std::vector<std::optional<Code>> codes_;
    generate::Lines sharing_;
    std::size_t shared_ = 0;
};

}  // namespace lockstep::motion
