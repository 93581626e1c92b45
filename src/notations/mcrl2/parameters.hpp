#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "data/type.hpp"
#include "notations/mcrl2/program.hpp"
#include "notations/mcrl2/terms.hpp"

namespace lockstep::mcrl2 {

/// The variables that properties and traces can name. If every state is a call of a process, they are the Boolean and
/// enumerated parameters that all those processes have. Otherwise there are none.
class Parameters {
  public:
    explicit Parameters(const Program& program);

    const std::vector<data::Variable>& variables() const { return variables_; }
    std::vector<data::Value> values(Term state) const;

  private:
    std::vector<data::Variable> variables_;
    std::vector<Value> first_values_;
    std::map<Value, std::vector<std::size_t>> places_;  // for the node of each body, those of the variables in a state
};

}  // namespace lockstep::mcrl2
