#include "explore/plan.hpp"

#include <array>
#include <map>
#include <stdexcept>

#include "explore/circuit.hpp"

namespace lockstep::explore {
namespace {

using Node = Circuit::Node;

/// Runs kernel code on a state whose words are terms. Both sides of a conditional are run, and then merged.
class SymbolicRun {
  public:
    explicit SymbolicRun(const Layout& layout) : layout_(layout) {}

    Circuit& circuit() { return circuit_; }

    Node read(const Field& field) { return circuit_.read(word(field.word), field); }

    void write(const Field& field, Node value) {
        const Node changed = circuit_.write(word(field.word), field, value);
        words_[field.word] = changed;
    }

    Node truth(const data::Expr& expr) {
        switch (expr.op) {
            case data::Op::constant:
                return circuit_.truth(expr.value != 0);
            case data::Op::variable:
                return circuit_.equal(code(expr), circuit_.constant(1));
            case data::Op::negation:
                return circuit_.negate(truth(expr.operands[0]));
            case data::Op::conjunction:
                return circuit_.all(truths(expr.operands));
            case data::Op::disjunction:
                return circuit_.any(truths(expr.operands));
            case data::Op::implication:
                return circuit_.any(std::array{circuit_.negate(truth(expr.operands[0])), truth(expr.operands[1])});
            case data::Op::equal:
                return equal(expr.operands[0], expr.operands[1]);
            case data::Op::not_equal:
                return circuit_.negate(equal(expr.operands[0], expr.operands[1]));
            default:
                break;
        }
        throw std::logic_error("an unchecked expression was compiled");
    }

    /// Runs a command's body in a state that has no pending output.
    void run_body(const kernel::Block& body, const kernel::LabelNumbers& labels) {
        pending_.assign(layout_.pending.size(), circuit_.constant(0));
        run(body, labels);
        for (std::size_t i = 0; i < pending_.size(); ++i) {
            write(layout_.pending[i], pending_[i]);
        }
    }

    /// A stage that does what has been run so far, in the states where `guard` holds.
    Stage stage(Node guard, Node label, lts::RuleId rule) {
        Stage stage{.guard = circuit_.schedule({&guard, 1}), .label = circuit_.known(label), .rule = rule};
        std::vector<Node> outputs;
        for (const auto& [index, term] : words_) {
            stage.written.push_back(index);
            outputs.push_back(term);
        }
        if (!stage.label) {
            outputs.push_back(label);
        }
        stage.body = circuit_.schedule(outputs);
        return stage;
    }

  private:
    Node word(std::size_t index) {
        const auto written = words_.find(index);
        return written != words_.end() ? written->second : circuit_.input(index);
    }

    /// The value of `expr` as a field would hold it.
    Node code(const data::Expr& expr) {
        if (expr.op == data::Op::constant) {
            return circuit_.constant(expr.value - expr.type->low);
        }
        return expr.op == data::Op::variable ? read(layout_.variables[expr.value]) : circuit_.mask(truth(expr), 1, 0);
    }

    Node equal(const data::Expr& left, const data::Expr& right) {
        const Node first = code(left);
        return circuit_.equal(first, code(right));
    }

    std::vector<Node> truths(const std::vector<data::Expr>& exprs) {
        std::vector<Node> nodes;
        nodes.reserve(exprs.size());
        for (const data::Expr& expr : exprs) {
            nodes.push_back(truth(expr));
        }
        return nodes;
    }

    void run(const kernel::Block& block, const kernel::LabelNumbers& labels) {
        for (const kernel::Statement& statement : block) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                write(layout_.variables[assign->variable], code(assign->value));
            } else if (const auto* branch = std::get_if<kernel::If>(&statement)) {
                run(*branch, labels);
            } else {
                run(std::get<kernel::Emit>(statement), labels);
            }
        }
    }

    void run(const kernel::If& branch, const kernel::LabelNumbers& labels) {
        const Node condition = truth(branch.condition);
        auto then_words = words_;
        auto then_pending = pending_;
        run(branch.then_block, labels);
        then_words.swap(words_);
        then_pending.swap(pending_);
        run(branch.else_block, labels);

        for (const auto& [index, term] : words_) {
            then_words.try_emplace(index, circuit_.input(index));
        }
        for (auto& [index, term] : then_words) {
            term = circuit_.select(condition, term, word(index));
        }
        words_ = std::move(then_words);
        for (std::size_t i = 0; i < pending_.size(); ++i) {
            pending_[i] = circuit_.select(condition, then_pending[i], pending_[i]);
        }
    }

    void run(const kernel::Emit& emit, const kernel::LabelNumbers& labels) {
        const Node zero = circuit_.constant(0);
        Node label = zero;
        for (const data::Expr& argument : emit.arguments) {
            const Node earlier = circuit_.multiply(label, argument.type->size());
            label = circuit_.add(earlier, code(argument));
        }
        Node unplaced = circuit_.add(label, circuit_.constant(labels.first_of(emit.action) + 1));
        for (Node& place : pending_) {
            const Node vacant = circuit_.equal(place, zero);
            place = circuit_.select(vacant, unplaced, place);
            unplaced = circuit_.select(vacant, zero, unplaced);
        }
    }

    const Layout& layout_;
    Circuit circuit_;
    std::map<std::size_t, Node> words_;  // those written so far
    std::vector<Node> pending_;
};

Stage command_stage(const kernel::Command& command, lts::RuleId rule, const Layout& layout,
                    const kernel::LabelNumbers& labels) {
    SymbolicRun run(layout);
    const Node guard = run.truth(command.guard);
    run.run_body(command.body, labels);
    return run.stage(guard, run.circuit().constant(labels.first_of(command.action)), rule);
}

/// The stage that sends the first pending output, and the one that runs the commands when there is none.
std::vector<Stage> output_or(std::vector<Stage> commands, const Layout& layout) {
    SymbolicRun run(layout);
    Circuit& circuit = run.circuit();
    const Node zero = circuit.constant(0);
    const Node first = run.read(layout.pending.front());
    const Node idle = circuit.equal(first, zero);

    std::vector<Stage> stages;
    stages.push_back(run.stage(idle, zero, lts::no_rule));
    stages.back().next = std::move(commands);

    for (std::size_t i = 0; i < layout.pending.size(); ++i) {
        run.write(layout.pending[i], i + 1 < layout.pending.size() ? run.read(layout.pending[i + 1]) : zero);
    }
    const Node busy = circuit.negate(idle);
    stages.push_back(run.stage(busy, circuit.add(first, circuit.constant(~Word{0})), lts::no_rule));
    return stages;
}

}  // namespace

std::vector<Stage> plan_steps(const kernel::Model& model, const Layout& layout) {
    const kernel::LabelNumbers labels(model);
    std::vector<Stage> commands;
    commands.reserve(model.commands.size());
    for (const kernel::Command& command : model.commands) {
        commands.push_back(command_stage(command, commands.size(), layout, labels));
    }
    return layout.pending.empty() ? std::move(commands) : output_or(std::move(commands), layout);
}

Program plan_condition(const data::Expr& condition, const Layout& layout) {
    SymbolicRun run(layout);
    const Node truth = run.truth(condition);
    return run.circuit().schedule({&truth, 1});
}

}  // namespace lockstep::explore
