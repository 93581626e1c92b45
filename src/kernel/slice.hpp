#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "kernel/model.hpp"

namespace lockstep::kernel {

/// What a slice must preserve. Each level includes the ones before it.
enum class Detail : std::uint8_t {
    /// Which values the variables can have together, and after how many steps at the least: the cone of influence.
    values,

    /// All steps, up to bisimilarity, but for the arguments of outputs.
    steps,

    /// Those arguments too.
    labels,
};

struct Interest {
    Detail detail = Detail::values;
    std::vector<std::size_t> variables;

    void add(const Interest& other);
};

/// A model with the same variables and actions as another, in which the variables that are dropped never change.
/// It has no marks. A step that changes only dropped variables becomes a loop, so `lts::is_ignored` is not preserved.
struct Slice {
    std::shared_ptr<const Model> model;
    Detail detail = Detail::labels;
    std::vector<bool> drops;  // for each variable
};

inline Slice unsliced(const std::shared_ptr<const Model>& model) {
    return {model, Detail::labels, std::vector<bool>(model->variables.size())};
}

/// Knows what each variable, statement and command of a model depends on. The order of statements is not considered.
class Slicer {
  public:
    explicit Slicer(std::shared_ptr<const Model> model);

    /// How many bits the variables that can change take, in the whole model and in a slice.
    std::size_t bits() const { return bits_in(std::vector<bool>(needs_.size(), true)); }
    std::size_t bits(const Interest& interest) const { return bits_in(closure(interest)); }

    /// The model itself if no variable can be dropped.
    Slice slice(const Interest& interest) const;

  private:
    /// The variables come first.
    using Node = std::size_t;

    /// The nodes of a command: its own, and after it one for each local.
    struct Scope {
        Node command;

        Node local(std::size_t number) const { return command + 1 + number; }
    };

    Node add_nodes(std::size_t count);
    void add_reads(Node reader, const data::Expr& expr, Scope scope);
    void add_block(const Block& block, Node parent, Scope scope);
    std::vector<bool> closure(const Interest& interest) const;
    std::size_t bits_in(const std::vector<bool>& kept) const;
    Block cut(const Block& block, const std::vector<bool>& kept) const;

    std::shared_ptr<const Model> model_;
    std::vector<bool> changes_;
    std::vector<std::vector<Node>> needs_;
    std::vector<Scope> scopes_;
    std::unordered_map<const Statement*, Node> statements_;
    Node all_steps_;
    Node all_arguments_;
    Node all_failures_;
};

}  // namespace lockstep::kernel
