#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

/// A real or a Boolean term in a `Formulas`. Operands have lower numbers.
using Formula = std::uint32_t;

/// Formulas over the reals, shared, and with their constant parts worked out. They belong to one thread.
class Formulas {
  public:
    enum class Op : std::uint8_t {
        number,   // `number`
        real,     // a variable called `name`
        boolean,  // the same
        add,
        multiply,
        divide,  // by zero it has some value
        choice,  // a condition and two reals
        less,
        less_equal,
        equal,  // of reals
        negation,
        all,  // of any number
        any,
        forall,  // variables, and then the body
    };

    struct Node {
        Op op = Op::number;
        std::vector<Formula> operands;
        Number number;
        std::string name;
        bool is_linear = true;
        bool has_quantifier = false;
    };

    static constexpr Formula no = 0;
    static constexpr Formula yes = 1;

    Formulas();

    const Node& operator[](Formula formula) const { return nodes_[formula]; }
    std::size_t size() const { return nodes_.size(); }

    static Formula truth(bool value) { return value ? yes : no; }
    Formula number(const Number& value);

    /// A new variable each time. The name is only for readers.
    Formula real(std::string name);
    Formula boolean(std::string name);

    Formula add(Formula a, Formula b);
    Formula subtract(Formula a, Formula b) { return add(a, negative(b)); }
    Formula negative(Formula a) { return multiply(number(-1), a); }
    Formula multiply(Formula a, Formula b);
    Formula divide(Formula a, Formula b);
    Formula choice(Formula condition, Formula a, Formula b);

    Formula less(Formula a, Formula b) { return compare(Op::less, a, b); }
    Formula less_equal(Formula a, Formula b) { return compare(Op::less_equal, a, b); }
    Formula equal(Formula a, Formula b) { return compare(Op::equal, a, b); }

    Formula negation(Formula a);
    Formula all(std::vector<Formula> operands) { return connect(Op::all, std::move(operands)); }
    Formula any(std::vector<Formula> operands) { return connect(Op::any, std::move(operands)); }
    Formula implies(Formula a, Formula b) { return any({negation(a), b}); }
    Formula is(Formula a, bool value) { return value ? a : negation(a); }
    Formula forall(std::vector<Formula> variables, Formula body);

  private:
    const Number* constant(Formula a) const { return nodes_[a].op == Op::number ? &nodes_[a].number : nullptr; }
    Formula compare(Op op, Formula a, Formula b);
    Formula connect(Op op, std::vector<Formula> operands);
    Formula make(Op op, std::vector<Formula> operands, bool is_linear = true);
    Formula append(Node node);

    std::deque<Node> nodes_;
    std::map<Number, Formula> numbers_;
    absl::flat_hash_map<std::pair<Op, std::vector<Formula>>, Formula> known_;
};

}  // namespace lockstep::motion
