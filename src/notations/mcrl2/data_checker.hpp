#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "notations/mcrl2/program.hpp"

namespace lockstep::mcrl2 {

/// One meaning of an overloaded name.
struct Overload {
    Value number;
    std::vector<const Sort*> domain;
};

/// Resolves the names in data expressions and gives each part its sort. The first mistake throws `InputError`.
class DataChecker {
  public:
    explicit DataChecker(Program& program) : program(program) {}

  protected:
    /// Adds a function, or another place to the projection or recogniser that it repeats. Returns its number.
    Value declare(const Node& name, Function function);

    /// `hint` is the sort that is wanted, if that is known. It serves only to choose among overloaded functions.
    void check(Node& node, const Sort* hint = nullptr);
    void require(Node& node, const Sort* wanted);

    /// Checks the parts of `node`, and returns the narrowest of the overloads that take them, or null.
    const Overload* choose(Node& node, const std::vector<Overload>& overloads);
    [[noreturn]] static void reject_arguments(const Node& node, const std::vector<Overload>& overloads);

    /// Brings variables into scope, each in the next slot.
    void bind(std::span<Node> declarations);

    /// For a node of declarations and a body: binds them, and leaves only the body as a part.
    void open_binder(Node& node);

    std::optional<std::size_t> slot_of(const std::string& name) const;

    struct Variable {
        std::string name;
        const Sort* sort;
        Location location;
    };

    Program& program;
    std::vector<Variable> scope;
    const Sort* boolean = program.sorts.basic(Sort::Kind::boolean);

  private:
    void check_name(Node& node, const Sort* hint);
    void check_application(Node& node, const Sort* hint);
    void check_call(Node& node, const Sort* hint);
    void check_update(Node& node, const Sort* hint);
    void check_list(Node& node, const Sort* hint);
    void check_binder(Node& node, const Sort* hint);
    void check_where(Node& node, const Sort* hint);
    [[noreturn]] void reject_name(const Node& node) const;

    std::multimap<std::string, Value> functions_;
    absl::flat_hash_map<std::string, std::set<std::size_t>> slots_;  // where each name has ever been in `scope`
};

}  // namespace lockstep::mcrl2
