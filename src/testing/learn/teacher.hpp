#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "testing/learn/observation_tree.hpp"
#include "testing/program.hpp"

namespace lockstep::testing::learn {

using Labels = std::vector<std::string>;

/// The program has replied to the same inputs in two ways. The runs differ in the outputs after their last input.
struct Nondeterminism : std::runtime_error {
    Nondeterminism(Labels first, Labels second)
        : std::runtime_error("is not deterministic"), earlier(std::move(first)), later(std::move(second)) {}

    Labels earlier;
    Labels later;
};

/// Answers questions about a program: from the tree if it can, and else by running the program.
/// Asking throws `Stopped`, `ProgramFault` or `Nondeterminism`, and leaves the tree sound.
class Teacher {
  public:
    Teacher(Program& program, Labels inputs, std::optional<std::uint64_t> max_inputs, Budget& budget);

    const ObservationTree& tree() const { return tree_; }
    const std::string& name(Input input) const { return inputs_[input]; }
    const Labels& outputs(Reply reply) const { return replies_[reply]; }
    Labels initial_outputs() const { return initial_outputs_.value_or(Labels()); }

    /// The node that follows. The program is reset only if its current run does not lead to `from`.
    Node ask(Node from, Input input);
    Node ask(Node from, std::span<const Input> word);

    /// Where the program is, or `none` before its start.
    Node current() const { return current_; }

    /// The current run, up to the last input whose reply was awaited.
    const Labels& run() const { return run_; }

  private:
    void replay(bool must_reset, std::span<const Node> steps, Input next);
    Labels listen(const Labels* expected);

    Program& program_;
    Labels inputs_;
    std::optional<std::uint64_t> max_inputs_;
    Budget& budget_;
    ObservationTree tree_;
    std::vector<Labels> replies_;
    std::map<Labels, Reply> reply_numbers_;
    std::optional<Labels> initial_outputs_;
    Node current_ = ObservationTree::none;
    Labels run_;
};

}  // namespace lockstep::testing::learn
