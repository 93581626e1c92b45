#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/expr.hpp"
#include "data/type.hpp"

namespace lockstep::data {

/// The names that expressions may use, and the type checker that holds expressions to them.
class Scope {
  public:
    /// The variables, numbered in order, and the values of their types. Of two equal names the first counts.
    explicit Scope(std::span<const Variable> variables);

    /// Resolves the names in `expr` and gives each part its type.
    void check(Expr& expr, Diagnostics& diagnostics) const;

    /// The same, where the expression must have the type `wanted`, if there is one. `role` is what needs that type.
    void check(Expr& expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const;

    bool knows(const std::string& name) const { return meanings_.contains(name); }
    const std::vector<std::string>& names() const { return names_; }

  private:
    struct Meaning {
        Op op;
        TypePtr type;
        Value value;
    };

    void add(const std::string& name, const Meaning& meaning);
    void add_values_of(const TypePtr& type);
    void resolve(Expr& expr, const TypePtr& wanted, Diagnostics& diagnostics) const;

    std::unordered_map<std::string, Meaning> meanings_;
    std::vector<std::string> names_;
};

}  // namespace lockstep::data
