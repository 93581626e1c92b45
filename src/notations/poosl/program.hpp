#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/poosl/syntax.hpp"

// A model as flat code. All recursion is by tail calls, so the call stacks and the branches of `par` and `abort` can be
// listed beforehand. Each gets variables and a program counter of its own, and a state is a fixed row of slots.

namespace lockstep::poosl {

/// A place in one of the vectors of a `Program`.
using Id = std::uint32_t;
constexpr Id none = UINT32_MAX;

/// At least the values that something can have.
struct ValueSet {
    std::vector<Value> listed;  // in order
    bool any_integer = false;   // then no Integer is listed

    bool has(Sort sort) const;
    bool operator==(const ValueSet&) const = default;
};

struct Slot {
    enum class Role : std::uint8_t { variable, local, temporary, cluster_parameter };

    Name name;
    Role role = Role::variable;
    Id process = none;
    ValueSet values;  // that are stored in it; it is nil before that, and again when its method has ended
};

/// An expression. Its operands are the nodes from `first` on.
struct Node {
    Op op = Op::constant;
    bool may_be_unset = false;  // for a variable: whether it can be read before anything is stored
    Id first = 0;
    Id count = 0;
    Value value = nil;  // a constant, or the slot of a variable
    const Expr* source = nullptr;
};

struct Instruction {
    enum class Kind : std::uint8_t {
        require,   // the step exists only if node `id` is true
        refute,    // ... is false
        joined,    // ... all threads of point `id` have ended
        unjoined,  // ... not all have
        evaluate,  // node `id`
        store,     // node `node` in slot `id`
        clear,     // slot `id`
        go,        // to point `id`
        end,       // thread `id`
        kill,      // thread `id`, with its locals and the threads that it started
    };

    Kind kind;
    Id id;
    Id node = none;
};

using Code = std::vector<Instruction>;

/// One way to take a step: `before`, then perhaps a message, then `after`.
struct Edge {
    Code before;
    const Statement* message = nullptr;
    Id gate = none;
    std::vector<Id> values;  // the nodes that are sent, or the slots that receive
    Id condition = none;     // of a receive; `after` requires it
    Code after;

    /// For a receive from the environment, what each of the values can be.
    std::vector<std::vector<Value>> offers;

    bool sends() const { return message != nullptr && message->kind == Statement::Kind::send; }
    bool receives() const { return message != nullptr && !sends(); }
};

/// Where a thread can be between two steps.
struct Point {
    const Statement* statement = nullptr;
    const Method* method = nullptr;
    Id thread = none;
    Id number = 0;            // within its thread, from 1
    std::vector<Id> threads;  // that run meanwhile: the branches of a `par`, or the body of an `abort`
    std::vector<Edge> edges;
};

struct Thread {
    Id process = none;
    std::vector<Id> points;
    std::vector<Id> locals;
};

/// The messages of one name and length on one channel.
struct Gate {
    std::string name;
    bool open = false;    // to the environment
    bool shared = false;  // by two or more processes
    std::string input;    // the names of its labels
    std::string output;
    std::string between;  // empty if a message between two processes is `tau`
};

/// An instance of a process class.
struct Process {
    std::string name;  // with those of the clusters around it
    const Class* type = nullptr;
    Id first_slot = 0;
    Id thread = none;
    std::vector<Id> gates;  // for each message of its class
};

struct Program {
    std::shared_ptr<const Syntax> syntax;
    std::vector<Process> processes;
    std::vector<Gate> gates;
    std::vector<Slot> slots;
    std::vector<Node> nodes;
    std::vector<Thread> threads;
    std::vector<Point> points;
    Code start;  // makes the initial state

    Id add_slot(const Name& name, Slot::Role role, Id process);

    /// The variables of the class are the `own` slots from `first` on, and those of the method start at `locals`.
    struct Scope {
        Id first = 0;
        std::size_t own = 0;
        Id locals = 0;

        Id slot(const Expr& variable) const {
            return static_cast<Id>(variable.value < own ? first + variable.value : locals + variable.value - own);
        }
    };
    Id add_node(const Expr& expr, const Scope& scope);

    /// The thread and all that it can start, directly or not.
    std::vector<Id> family(Id thread) const;
};

/// Parses, checks, flattens and analyses a model. Throws `InputError`.
Program compile(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::poosl
