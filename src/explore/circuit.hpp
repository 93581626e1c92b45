#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "explore/layout.hpp"
#include "explore/program.hpp"

namespace lockstep::explore {

/// Word-wide terms over a packed state, shared and simplified as they are built. The simplifications aim at one
/// thing: tests and assignments of several fields in the same word become one operation.
class Circuit {
  public:
    using Node = std::uint32_t;

    Node input(std::size_t word) { return share({.op = Opcode::input, .x = word}); }
    Node constant(Word value) { return share({.op = Opcode::constant, .x = value}); }
    Node truth(bool value) { return constant(value ? ~Word{0} : 0); }

    Node read(Node word, const Field& field);

    /// The value must fit in the field.
    Node write(Node word, const Field& field, Node value);

    /// (a & keep) | set
    Node mask(Node a, Word keep, Word set);

    /// For `bit_and` and `bit_or`.
    Node bitwise(Opcode op, Node a, Node b);
    Node add(Node a, Node b);
    Node subtract(Node a, Node b);
    Node multiply(Node a, Node b);

    /// For `divide` and `modulo`.
    Node divide(Opcode op, Node a, Node b);

    Node equal(Node a, Node b);
    Node less(Node a, Node b);
    Node fork(Node truth);
    Node negate(Node truth);
    Node all(std::span<const Node> truths) { return join(truths, true); }
    Node any(std::span<const Node> truths) { return join(truths, false); }
    Node both(Node a, Node b) { return all(std::array{a, b}); }
    Node either(Node a, Node b) { return any(std::array{a, b}); }
    Node select(Node truth, Node then, Node otherwise);

    std::optional<Word> known(Node node) const;

    /// The code that computes `outputs` and nothing else.
    Program schedule(std::span<const Node> outputs) const;

  private:
    Node share(const Instruction& gate);

    /// The node as another one plus a constant.
    std::pair<Node, Word> split_sum(Node node) const;
    Node match(Node a, Word bits, Word wanted);
    Node rotate(Node a, Word distance);
    Node join(std::span<const Node> truths, bool conjunction);

    std::vector<Instruction> gates_;  // whose operands are nodes
    absl::flat_hash_map<std::tuple<Opcode, Node, Node, Node, Word, Word>, Node> nodes_;
};

}  // namespace lockstep::explore
