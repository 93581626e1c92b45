#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "testing/learn/journal.hpp"
#include "testing/learn/observation_tree.hpp"
#include "testing/program.hpp"

namespace lockstep::testing::learn {

/// The program has replied to the same inputs in two ways. The runs differ in the outputs after their last input.
struct Nondeterminism : std::runtime_error {
    Nondeterminism(const char* what, Labels first, Labels second)
        : std::runtime_error(what), earlier(std::move(first)), later(std::move(second)) {}

    Labels earlier;
    Labels later;
};

/// Answers questions about a program: from the tree if it can, then from the journal, and else by running the program.
/// An answer from the journal is counted, and moves `current`, as if the program had given it. So the learner cannot
/// tell a resumed run from an uninterrupted one.
/// Asking throws `Stopped`, `ProgramFault` or `Nondeterminism`, and leaves the tree sound.
class Teacher {
  public:
    /// The journal may be null.
    Teacher(Program& program, Journal* journal, Labels inputs, std::optional<std::uint64_t> max_inputs, Budget& budget);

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

    std::uint64_t inputs_spent() const { return program_.inputs() + inputs_saved_; }
    std::uint64_t resets_spent() const { return program_.resets() + resets_saved_; }

  private:
    const Recording::Answer* recorded(Node from, Input input) const;
    Node add(Node from, Input input, const Labels& outputs);
    void replay(bool must_reset, std::span<const Node> steps, Input next);
    Labels listen(std::optional<Node> known);

    Program& program_;
    Journal* journal_;
    Labels inputs_;
    std::optional<std::uint64_t> max_inputs_;
    Budget& budget_;
    ObservationTree tree_;
    std::vector<Labels> replies_;
    std::map<Labels, Reply> reply_numbers_;
    std::optional<Labels> initial_outputs_;
    Node current_ = ObservationTree::none;
    Labels run_;
    std::vector<Node> journal_numbers_{0};  // by node, if there is a journal
    bool is_program_behind_ = false;        // the journal gave the last answer
    std::uint64_t inputs_saved_ = 0;
    std::uint64_t resets_saved_ = 0;
};

}  // namespace lockstep::testing::learn
