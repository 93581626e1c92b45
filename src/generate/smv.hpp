#pragma once

#include <string>
#include <vector>

#include "generate/claims.hpp"
#include "generate/names.hpp"

namespace lockstep::generate {

/// How a model and its properties are laid out in SMV. The input variable `step` says what comes next.
struct SmvPlan {
    /// A value of `step`: one label if the machine has a flag, and otherwise one step with all its labels.
    struct Move {
        std::string name;
        const Machine::Step* step = nullptr;
        std::vector<std::string> arguments;
        data::Expr condition;  // beside the step's guard
    };

    explicit SmvPlan(const Job& job);
    SmvPlan(const SmvPlan&) = delete;
    SmvPlan& operator=(const SmvPlan&) = delete;

    /// The type to declare.
    std::string type(const data::TypePtr& type) const;

    // Integers that are words all have `word_bits` in expressions, and as few as they need in variables.
    std::string constant(const data::TypePtr& type, data::Value value) const;
    std::string read(const std::string& variable, const data::TypePtr& type) const;
    std::string stored(const std::string& value, const data::TypePtr& type) const;
    Spelling spelling() const;

    std::string is_in_range(const std::string& value, const data::Type& type) const;

    /// `step`, the parameters, and these for choices.
    void declare_inputs(Lines& lines, std::span<const data::Variable> choices = {}) const;
    void declare_variables(Lines& lines, std::string_view title, std::size_t begin, std::size_t end) const;

    /// The enumerations that no variable has.
    void declare_constants(Lines& lines) const;

    /// The claims, as the last part of the file.
    void write_claims(Lines& lines, const Spelling& spelling) const;

    Machine machine;
    Artifact artifact;              // without files
    std::vector<Formula> formulas;  // for each claim
    std::vector<bool> is_ctl;       // the same
    Names names;
    std::size_t word_bits = 0;  // or else integers are ranges
    std::vector<Move> moves;    // without `stay`

    /// For each parameter of each input, the input variable that gives it, unless it has only one value.
    std::vector<std::vector<std::string>> parameters;

  private:
    Names prepare_claims(const Job& job);
    void choose_integers();
    void name_moves();
};

/// That `step` has one of the values.
std::string is_among(std::span<const std::string> moves);

/// For a machine without a flag: in parts for the snapshot, the active states, enabling, effects and next values.
std::string smv_in_parts(const Job& job, SmvPlan& plan);

}  // namespace lockstep::generate
