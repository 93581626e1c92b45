#pragma once

#include <map>
#include <vector>

#include "explore/circuit.hpp"
#include "explore/plan.hpp"

namespace lockstep::explore {

/// Runs kernel code on a state whose words are terms. Both sides of a conditional are run, and then merged.
/// A Boolean is a truth value, and anything else is its value as a signed word.
class SymbolicRun {
  public:
    using Node = Circuit::Node;

    explicit SymbolicRun(const Layout& layout) : layout_(layout) {}

    Circuit& circuit() { return circuit_; }
    Node read(const Field& field) { return circuit_.read(word(field.word), field); }
    void write(const Field& field, Node value);

    Node term(const data::Expr& expr);

    /// The label of an action with these arguments.
    Node label(std::size_t action, std::span<const data::Expr> arguments, const kernel::Model& model,
               const kernel::LabelNumbers& labels);

    /// Gives the locals before a command's guard their values.
    void run_prelude(const kernel::Command& command);

    /// Runs a command's body in a state that has no pending output.
    void run_body(const kernel::Block& body, const kernel::Model& model, const kernel::LabelNumbers& labels);

    /// A stage that does what has been run so far, in the states where `guard` holds.
    Stage stage(Node guard, Node label, lts::RuleId rule);

  private:
    Node word(std::size_t index);
    Node number(const data::Expr& expr);
    Node binary(const data::Expr& expr);
    void run(const kernel::Block& block);
    void run(const kernel::If& branch);
    void run(const kernel::Choose& choose);
    void run(const kernel::Emit& emit);

    const Layout& layout_;
    const kernel::Model* model_ = nullptr;
    const kernel::LabelNumbers* labels_ = nullptr;
    Circuit circuit_;
    std::map<std::size_t, Node> words_;  // those written so far
    std::vector<Node> pending_;
    std::vector<Node> locals_;
    std::vector<data::TypePtr> parameters_;
    Node path_ = circuit_.truth(true);  // where the statement at hand is reached
    Node failed_ = circuit_.truth(false);
    std::map<std::size_t, Word> sure_marks_;
    std::map<std::size_t, Node> marks_;
};

}  // namespace lockstep::explore
