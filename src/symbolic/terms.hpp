#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "base/budget.hpp"
#include "data/type.hpp"

namespace lockstep::symbolic {

using data::Value;

/// A term's number, which is higher than those of its operands.
using Term = std::uint32_t;

enum class Op : std::uint8_t {
    constant,  // `value`
    variable,  // `value` is its number
    negation,
    conjunction,
    disjunction,
    equal,  // of two Booleans or two integers
    less,
    add,
    subtract,
    multiply,
    divide,  // of a number that is not negative by one that is positive
    modulo,  // the same
    conditional,
    within,  // its operand, which is in this term's range wherever its value matters
};

/// Boolean and integer terms, each stored once. An enumerator is an integer. The builders fold what constants and
/// ranges tell, and take 0 and 1 for false and true, and the other way round.
class Terms {
  public:
    static constexpr Term falsity = 0;
    static constexpr Term truth = 1;

    struct Node {
        Op op = Op::constant;
        bool is_boolean = true;
        std::uint8_t arity = 0;
        std::array<Term, 3> slots{};
        Value value = 0;
        Value low = 0;  // its values, if all variables are in their ranges
        Value high = 1;

        std::span<const Term> operands() const { return {slots.data(), arity}; }
    };

    Terms();

    /// A copy, since building a term may move the others.
    Node operator[](Term term) const { return nodes_[term]; }
    std::size_t size() const { return nodes_.size(); }

    /// Adds a variable and returns its number.
    std::size_t add_boolean();
    std::size_t add_integer(Value low, Value high);
    std::size_t variables() const { return variables_.size(); }

    /// A constant, if the variable has only one value.
    Term variable(std::size_t number) const { return variables_[number]; }

    /// Adds a variable that has this one value.
    std::size_t add_fixed(Term constant);

    static Term boolean(bool value) { return value ? truth : falsity; }
    Term number(Value value);

    Term negated(Term a);
    Term both(Term a, Term b) { return junction(Op::conjunction, a, b); }
    Term either(Term a, Term b) { return junction(Op::disjunction, a, b); }
    Term all_of(std::span<const Term> parts) { return junction(Op::conjunction, parts); }
    Term any_of(std::span<const Term> parts) { return junction(Op::disjunction, parts); }
    Term equal(Term a, Term b);
    Term differ(Term a, Term b) { return negated(equal(a, b)); }
    Term less(Term a, Term b);
    Term choice(Term condition, Term then, Term otherwise);

    /// For `add` to `modulo`. A dividend below 0 counts as 0, and a divisor below 1 as 1.
    Term calculated(Op op, Term a, Term b);
    Term within(Term a, Value low, Value high);

    Term as_boolean(Term a);
    Term as_integer(Term a);

    /// Calls `visit` on each part of `root` that is not `done`, operands first. It must make its term done.
    template <class Done, class Visit>
    void visit(Term root, const Done& done, const Visit& visit) const {
        for (std::vector<Term> stack{root}; !stack.empty();) {
            checkpoint();
            const Term term = stack.back();
            const std::size_t depth = stack.size();
            if (done(term)) {
                stack.pop_back();
                continue;
            }
            for (const Term operand : nodes_[term].operands()) {
                if (!done(operand)) {
                    stack.push_back(operand);
                }
            }
            if (stack.size() == depth) {
                visit(term);
            }
        }
    }

    /// All parts of the terms, in rising order.
    std::vector<Term> parts_of(std::span<const Term> roots) const;

    /// The numbers of the variables in the terms, in rising order.
    std::vector<std::size_t> variables_of(std::span<const Term> roots) const;

  private:
    Term make(Op op, bool is_boolean, std::initializer_list<Term> operands, Value low = 0, Value high = 1,
              Value value = 0);
    Term junction(Op op, Term a, Term b);
    Term junction(Op op, std::span<const Term> parts);
    bool are_opposed(Term a, Term b) const;
    bool is_constant(Term a) const { return nodes_[a].op == Op::constant; }

    std::vector<Node> nodes_;
    std::vector<Term> variables_;
    absl::flat_hash_map<std::tuple<Op, std::array<Term, 3>, Value, Value>, Term> known_;
};

}  // namespace lockstep::symbolic
