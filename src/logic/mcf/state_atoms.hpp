#pragma once

#include <functional>
#include <map>
#include <string>

#include "data/expr.hpp"
#include "logic/game/equations.hpp"
#include "logic/mcf/evaluator.hpp"
#include "lts/system.hpp"

namespace lockstep::logic::mcf {

/// The first of the model's variables in the expression that the environment does not fix, or null.
const Node* first_open_variable(const Node& expression, const Environment& environment);

/// Turns data that reads the model's variables into sets of states.
class StateAtoms {
  public:
    /// Adds an atom for the states in which a condition holds.
    using Maker = std::function<Equations::Id(const data::Expr&)>;

    StateAtoms(const lts::Signature& signature, Maker make, Evaluator& evaluator, Equations& equations)
        : signature_(signature), make_(std::move(make)), evaluator_(evaluator), equations_(equations) {}

    /// Where the Boolean expression has the value `wanted`. `doubt` stands in where its value is not known.
    Equations::Id condition(const Node& expression, bool wanted, Environment& environment,
                            const std::function<Equations::Id()>& doubt);

    /// The formula that `each` gives with the variable fixed at the value that it has in the state.
    Equations::Id by_cases(const Node& variable, Environment& environment, const std::function<Equations::Id()>& each);

  private:
    data::Expr bound(const Node& expression, bool wanted, bool if_unknown, Environment& environment);
    data::Expr has_value(std::size_t variable, data::Value value) const;
    Equations::Id atom(const data::Expr& condition);

    const lts::Signature& signature_;
    Maker make_;
    Evaluator& evaluator_;
    Equations& equations_;
    std::map<std::string, Equations::Id> atoms_;
};

}  // namespace lockstep::logic::mcf
