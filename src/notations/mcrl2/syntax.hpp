#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep::mcrl2 {

/// A Boolean is 0 or 1, a number is itself, and anything else is the number of a term. Only its sort tells which.
using Value = std::int64_t;

/// Numbers lie strictly between this and its negation.
constexpr Value infinity = Value{1} << 62;

struct Sort;

enum class Op : std::uint8_t {
    // Only before checking
    name,
    builtin,      // an operator, spelled in `name`
    declaration,  // of a name, with its sort as the one part
    assignment,   // to a name
    assigning,    // `P(x = e)`
    list_sort,
    function_sort,  // the arguments, and then the result
    struct_sort,    // of constructors, each with a declaration for every field and then perhaps a recogniser's name
    // Data. A binder has the first of its slots in `value`, and its body as the last part.
    constant,
    slot,
    bind,      // the first occurrence of a variable in a pattern
    call,      // of the function `value`
    function,  // the same, without arguments
    apply,     // the first part to the others
    update,
    lambda,
    forall,
    exists,
    where,
    not_,
    and_,
    or_,
    implies,
    if_,
    list,
    // Data with one or two operands, which all need a value
    equal,
    unequal,
    less,
    at_most,
    greater,
    at_least,
    add,
    subtract,
    multiply,
    divide,
    modulo,
    power,
    negate,
    minimum,
    maximum,
    absolute,
    successor,
    predecessor,
    convert,
    prepend,
    append,
    concatenate,
    member,
    element,
    length,
    head,
    tail,
    last,
    all_but_last,
    // Processes
    delta,
    tau,
    action,    // the declared action `value`
    instance,  // of the process `value`
    choice,
    sum,
    condition,  // with one branch or two
    sequence,
    parallel,
    synchronous,
    // These have a list of names for each member of their set, and then the process. A new name is last in its list.
    allow,
    block,
    hide,
    rename,
    comm,
};

/// A sort, a data expression or a process.
struct Node {
    Op op = Op::name;
    Value value = 0;
    std::vector<Node> parts;
    Location location;
    std::string name;

    // From the checker
    const Sort* sort = nullptr;
    const Sort* about = nullptr;      // the sort that is compared, or that a binder ranges over
    std::uint32_t id = 0;             // its place in `Program::nodes`
    std::vector<std::uint32_t> free;  // the slots that it reads and does not bind, in order
};

struct Equation {
    Node condition;
    Node left;
    Node right;
};

struct EquationSection {
    std::vector<Node> variables;
    std::vector<Equation> equations;
};

struct Process {
    Node name;
    std::vector<Node> parameters;
    Node body;
};

/// The sections of a specification. The declaration of an action has a part for the sort of each argument.
struct Syntax {
    std::vector<Node> sorts;
    std::vector<Node> maps;
    std::vector<EquationSection> sections;
    std::vector<Node> actions;
    std::vector<Process> processes;
    Node init;
};

}  // namespace lockstep::mcrl2
