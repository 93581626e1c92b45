#pragma once

#include <map>
#include <string>
#include <vector>

#include "motion/solver/formulas.hpp"

namespace lockstep::motion {

/// Whether some facts can hold together.
struct Query {
    struct Fact {
        std::string remark;
        Formula formula = Formulas::yes;
    };

    std::vector<Fact> facts;               // with at most one quantifier among them
    std::map<Formula, std::string> names;  // of parts that a reader would know
};

/// SMT-LIB 2.6, from `set-logic` to the last `assert`. No part is written twice, and no term is deep.
std::string smt_text(const Formulas& formulas, const Query& query);

}  // namespace lockstep::motion
