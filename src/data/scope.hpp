#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/expr.hpp"
#include "data/parser.hpp"
#include "data/type.hpp"

namespace lockstep::data {

class Scope;

/// A function is expanded where it is used, so a constant argument is a constant in its body.
struct Function {
    std::vector<std::pair<std::string, TypePtr>> parameters;
    TypePtr result;  // null if it is not declared
    Expr body;       // unchecked
    const Scope* home = nullptr;
};

/// What a name stands for.
struct Meaning {
    enum class Kind : std::uint8_t { value, type, function, constructor, family, ambiguous };

    Kind kind = Kind::value;
    Location location;
    Expr value;    // checked; for a constructor, its tag
    TypePtr type;  // the type that is named or constructed, or the index of a family
    std::shared_ptr<const Function> function;
    std::vector<Meaning> members;  // of a family

    // For a state of a machine
    const Scope* inner = nullptr;
};

/// The names that expressions may use, and the type checker that holds expressions to them.
class Scope {
  public:
    /// How many operations an expression may grow to, and how many cells a type may have.
    static constexpr std::size_t max_operations = 1'000'000;
    static constexpr std::size_t max_cells = 65'536;

    /// The variables, numbered in order, and the values of their types. A variable's name that is taken is ambiguous.
    explicit Scope(std::span<const Variable> variables);

    /// An empty scope within another, which must outlive it. One with none around it works out constant expressions,
    /// and so do those in it.
    explicit Scope(const Scope* outer = nullptr);

    /// Returns false, and changes nothing, if this scope has the name already.
    bool add(const std::string& name, Meaning meaning);

    /// The same, with an error for a name that is taken.
    void declare(const Name& name, Meaning meaning, Diagnostics& diagnostics);

    /// A short name for something further in. It counts if no scope has the name itself, and if it is the only one.
    void add_shortcut(const std::string& name, const Meaning* meaning);

    /// A scope within this one that lives as long.
    Scope& open();

    const Meaning* find(const std::string& name) const;

    /// Looks no further out.
    const Meaning* find_within(const std::string& name) const;
    bool knows(const std::string& name) const { return find(name) != nullptr; }
    std::vector<std::string> names() const;
    bool works_out_constants() const { return works_out_constants_; }

    /// Resolves the names in `expr` and gives each part its type.
    void check(Expr& expr, Diagnostics& diagnostics) const;

    /// The same, where the expression must have the type `wanted`, if there is one. `role` is what needs that type.
    void check(Expr& expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const;

    /// Checks a condition on states, and makes it plain. It is false where it has a fault, which the result tells.
    Expr check_condition(Expr& expr, Diagnostics& diagnostics) const;

    /// Checks a constant. After an error it is `Op::invalid`.
    Expr constant_of(Expr expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const;

    /// Null after an error.
    TypePtr type_of(const Expr& syntax, Diagnostics& diagnostics) const;

    /// The same, for a type whose values are counted through.
    TypePtr index_type_of(const Expr& syntax, Diagnostics& diagnostics) const;

    /// A number for a local that no other has.
    static Value fresh_local();

    /// In the outermost scope of a machine: for each state the plain condition that it is active, and the checked one
    /// that it has finished.
    std::function<Expr(std::size_t state)> is_active;
    std::function<Expr(std::size_t state)> is_finished;
    const Scope& outermost() const { return outer_ == nullptr ? *this : outer_->outermost(); }

  private:
    const Scope* outer_ = nullptr;
    bool works_out_constants_ = false;
    std::unordered_map<std::string, Meaning> meanings_;
    std::unordered_map<std::string, const Meaning*> shortcuts_;
    std::vector<std::string> names_;
    std::vector<std::unique_ptr<Scope>> inner_;
};

/// Whether a checked expression is a constant of any type, and if so its value.
std::optional<Cells> constant_cells(const Expr& expr);

/// `door.open` for that chain of names, or else nothing.
std::optional<std::string> dotted_name(const Expr& syntax);

}  // namespace lockstep::data
