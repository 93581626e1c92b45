#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/scope.hpp"
#include "testing/subject/sorts.hpp"

namespace lockstep::testing {

/// What conditions can use of a model's data: its constants, functions and constructors, and the parts of its values.
class Operations {
  public:
    explicit Operations(Sorts& sorts) : sorts_(sorts) {}

    /// Adds the scope's types to the sorts, under their names.
    void add_types(const data::Scope& scope);

    /// Adds all else in it that does not depend on the state, and the operations on the parts of each sort so far.
    void add_declarations(const data::Scope& scope);

    /// Makes each value of a sort that holds no numbers or Booleans a constant, which is named as it is spelled.
    void add_values(Sorts::SortId sort);

    const std::vector<lts::Subject::Operation>& all() const { return all_; }
    std::optional<Sorts::Value> apply(std::size_t operation, std::span<const Sorts::Value> arguments);

  private:
    struct Definition {
        Sorts::Value constant = 0;
        std::optional<data::Expr> body;
        std::vector<data::Value> locals;  // that stand for the arguments
    };

    void add_constant(const std::string& name, Sorts::SortId sort, Sorts::Value value);
    void add_meaning(const std::string& name, const data::Scope& scope);
    void add_parts(Sorts::SortId sort, const data::Scope& scope);

    /// In `text` the arguments are named `argument_0`, `argument_1` and so on. It is left out if it has a mistake.
    void define(const std::string& name, const std::vector<data::TypePtr>& parameters, const std::string& text,
                const data::Scope& scope, const data::TypePtr& wanted = nullptr);
    Sorts::SortId sort_of_result(const data::TypePtr& type);

    Sorts& sorts_;
    std::vector<lts::Subject::Operation> all_;
    std::vector<Definition> definitions_;
    absl::flat_hash_map<std::pair<std::string, Sorts::SortId>, Sorts::Value> constants_;
};

}  // namespace lockstep::testing
