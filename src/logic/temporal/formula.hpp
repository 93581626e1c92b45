#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::logic::temporal {

/// The labels that have an action of this name, or with `is_text` this text.
struct ActionPattern {
    std::string name;
    std::optional<std::vector<std::string>> arguments;  // any, if there is no list; "_" is any one
    bool is_text = false;

    bool operator==(const ActionPattern&) const = default;
    bool matches(const lts::Label& label) const;
};

enum class Op : std::uint8_t {
    // Conditions on one position
    truth,
    falsity,
    state,
    action,
    enabled,  // its operand is a condition on actions
    deadlock,
    busy,  // the state's only step is an output
    // Connectives
    negation,
    conjunction,
    disjunction,
    implication,
    equivalence,
    // Temporal operators
    next,
    eventually,
    globally,
    until,
    weak_until,
    release,
};

enum class Quantifier : std::uint8_t { none, all, some };

/// A formula of LTL or of CTL, in which each temporal operator has a quantifier.
struct Formula {
    Op op = Op::truth;
    Location location;
    std::vector<Formula> operands;
    Quantifier quantifier = Quantifier::none;
    bool is_condition = true;  // it has no temporal operator
    data::Expr expr;           // of `state`
    ActionPattern action;
};

Formula make(Op op, Location location, std::vector<Formula> operands = {}, Quantifier quantifier = Quantifier::none);

/// Whether two conditions are written alike.
bool same_condition(const Formula& a, const Formula& b);

/// On a fair path `response` holds infinitely often if `request` does.
struct Fairness {
    Formula request;
    Formula response;
};

/// An assumption as it was written.
struct Assumption {
    enum class Kind : std::uint8_t { weak, strong, often };

    Kind kind = Kind::often;
    data::Expr subject;
    std::optional<data::Expr> premise;
};

struct Claim {
    // From the parser. A temporal operator is a name with operands.
    data::Expr written;
    std::vector<Assumption> assumptions;
    Location assuming;

    // From the checker.
    Formula formula;
    std::vector<Fairness> fairness;

    /// Whether every finite path can go on as a fair one, as it can under `weak` and `strong` alone.
    bool always_feasible = true;
};

}  // namespace lockstep::logic::temporal
