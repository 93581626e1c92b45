#include "notations/mcrl2/load.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/text.hpp"
#include "lts/graph.hpp"
#include "notations/mcrl2/checker.hpp"
#include "notations/mcrl2/parameters.hpp"
#include "notations/mcrl2/parser.hpp"
#include "notations/mcrl2/processes.hpp"

namespace lockstep::mcrl2 {
namespace {

constexpr Value max_declared_labels = 4096;

/// Whether the declarations give a short list of all that the steps can be labelled with.
bool has_evident_labels(const Program& program) {
    Value count = 0;
    for (const Action& action : program.actions) {
        count += std::min(size_of_product(action.sorts), max_declared_labels + 1);
        if (count > max_declared_labels || std::ranges::any_of(action.sorts, &Sort::has_function)) {
            return false;
        }
    }
    for (const Node* node = &program.syntax.init; node->op >= Op::allow; node = &node->parts.back()) {
        if (node->op == Op::allow && std::all_of(node->parts.begin(), node->parts.end() - 1,
                                                 [](const Node& names) { return names.parts.size() == 1; })) {
            return true;
        }
    }
    return !program.has(Op::parallel) && !program.has(Op::synchronous);
}

/// Whether some branch ends with an action rather than a call or `delta`.
bool may_end(const Node& node) {
    if (node.op == Op::choice || node.op == Op::condition || node.op == Op::parallel || node.op == Op::synchronous) {
        return std::any_of(node.parts.begin() + (node.op == Op::condition ? 1 : 0), node.parts.end(), may_end);
    }
    return node.op == Op::action || node.op == Op::tau || (node.op >= Op::sum && may_end(node.parts.back()));
}

/// The states that have been met, numbered from 0, and the edges of those that have been expanded.
class Space {
  public:
    explicit Space(const Program& program) : processes_(program) { number(processes_.initial()); }

    std::size_t size() const { return states_.size(); }
    Term term(lts::StateId state) const { return processes_.evaluator.terms[states_[state].term]; }

    void add_declared_labels() {
        const Program& program = processes_.evaluator.program;
        const std::vector<Action>& actions = program.actions;
        for (Value action = 0; action < std::ssize(actions); ++action) {
            for (std::vector<Value>& row : processes_.evaluator.combinations(actions[action].sorts)) {
                row.insert(row.begin(), action);
                label(processes_.multi_actions.of(processes_.evaluator.terms.add(row)));
            }
        }
        if (program.has(Op::tau) || program.has(Op::hide)) {
            label(processes_.multi_actions.of(std::vector<Value>()));
        }
        if (may_end(program.syntax.init) || std::ranges::any_of(program.syntax.processes, may_end, &Process::body)) {
            labels.add(terminate);
        }
    }

    /// They last until the next call.
    std::span<const lts::Edge> edges(lts::StateId state) {
        if (states_[state].count == unexpanded) {
            expand(state);
        }
        return {edges_.data() + states_[state].first, states_[state].count};
    }

    lts::Alphabet labels;

  private:
    static constexpr std::uint32_t unexpanded = UINT32_MAX;

    /// As in mCRL2's tools, a process that ends says so, and then deadlocks.
    static inline const lts::Label terminate{"Terminate"};

    struct State {
        std::uint32_t term;
        std::uint32_t count = unexpanded;
        std::uint64_t first = 0;
    };

    lts::LabelId label(Value multi_action) {
        if (const auto known = label_of_.find(multi_action); known != label_of_.end()) {
            return known->second;
        }
        const bool is_tau = processes_.multi_actions.actions(multi_action).empty();
        const lts::LabelId id = labels.add(
            {processes_.multi_actions.spell(multi_action), is_tau ? lts::Direction::internal : lts::Direction::none});
        return label_of_[multi_action] = id;
    }

    lts::StateId number(Value term) {
        if (term >= std::ssize(numbers_)) {
            numbers_.resize(term + 1024);
        }
        if (numbers_[term] == 0) {
            states_.push_back({static_cast<std::uint32_t>(term)});
            numbers_[term] = states_.size();
        }
        return numbers_[term] - 1;
    }

    void expand(lts::StateId state) {
        const std::size_t first = edges_.size();
        if (const Value term = states_[state].term; term == nil) {
            edges_.push_back({labels.add(terminate), number(deadlock_)});
        } else if (term != deadlock_) {
            // Numbers depend on which thread came first, so the order of the edges must not.
            seen_.clear();
            for (const Step step : processes_.steps(term)) {
                const lts::Edge edge{label(step.multi_action), number(step.target)};
                if (seen_.insert(std::uint64_t{edge.label} << 32 | edge.target).second) {
                    edges_.push_back(edge);
                }
            }
        }
        states_[state].first = first;
        states_[state].count = edges_.size() - first;
    }

    Processes processes_;
    Value deadlock_ = processes_.evaluator.terms.add({-infinity});  // unlike any other state
    std::vector<State> states_;
    std::vector<std::uint32_t> numbers_;  // for each term, its number as a state plus one, or zero
    BigArray<lts::Edge> edges_;
    absl::flat_hash_map<Value, lts::LabelId> label_of_;
    absl::flat_hash_set<std::uint64_t> seen_;
};

class System final : public lts::System {
  public:
    System(std::shared_ptr<const Program> program, Budget& budget)
        : program_(std::move(program)), parameters_(*program_), space_(*program_) {
        if (has_evident_labels(*program_)) {
            space_.add_declared_labels();
        } else {
            for (lts::StateId state = 0; state < space_.size(); ++state) {
                space_.edges(state);
                budget.require_states(space_.size());
                if (state % 64 == 0) {
                    budget.poll([&] { return "finding the labels: " + counted(space_.size(), "state"); });
                }
            }
        }
        signature_ = {.bits = 32, .labels = space_.labels, .variables = parameters_.variables()};
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return {0}; }

    std::vector<data::Value> values(lts::StateView state) const override {
        const std::scoped_lock lock(mutex_);
        return parameters_.values(space_.term(state[0]));
    }

    lts::Stepper stepper() const override {
        return [this](std::span<const lts::Word> batch, lts::Steps& steps) {
            const std::scoped_lock lock(mutex_);
            for (std::uint32_t source = 0; source < batch.size(); ++source) {
                for (const lts::Edge edge : space_.edges(batch[source])) {
                    const lts::Word target = edge.target;
                    steps.add(source, edge.label, lts::no_rule, {&target, 1});
                }
            }
        };
    }

  private:
    std::shared_ptr<const Program> program_;
    Parameters parameters_;
    lts::Signature signature_;
    mutable std::mutex mutex_;
    mutable Space space_;
};

}  // namespace

notations::Model load(const std::string& path, Budget& budget, Diagnostics& diagnostics) {
    Syntax syntax = parse(Source::from_file(path), diagnostics);
    diagnostics.throw_if_errors();
    const auto system = std::make_shared<const System>(check(std::move(syntax), diagnostics), budget);
    return {.semantics = system, .system = system};
}

}  // namespace lockstep::mcrl2
