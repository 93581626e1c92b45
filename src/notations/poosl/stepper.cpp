#include "notations/poosl/stepper.hpp"

#include <algorithm>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::poosl {
namespace {

class Stepper {
  public:
    Stepper(const Program& program, const Layout& layout, const Labels& labels, const Rules& rules, std::size_t width)
        : program_(program),
          layout_(layout),
          labels_(labels),
          rules_(rules),
          width_(width),
          machine_(program, layout),
          latest_(labels.alphabet().size(), none) {}

    void operator()(std::span<const lts::Word> batch, lts::Steps& steps) {
        steps_ = &steps;
        for (source_ = 0; source_ < batch.size() / width_; ++source_) {
            state_ = batch.subspan(source_ * width_, width_);
            expand();
        }
    }

  private:
    /// An edge whose guards hold.
    struct Ready {
        const Edge* edge;
        Id process;
        lts::RuleId rule;
    };

    void expand() {
        checkpoint();
        for (const Added& step : added_) {
            latest_[step.label] = none;
        }
        added_.clear();
        senders_.clear();
        receivers_.clear();
        for (Id thread = 0; thread < program_.threads.size(); ++thread) {
            if (const Value number = layout_.counters[thread].get(state_.data()); number != 0) {
                const Id point = program_.threads[thread].points[number - 1];
                const lts::RuleId* rule = rules_[point].data();
                for (const Edge& edge : program_.points[point].edges) {
                    try_edge({&edge, program_.threads[thread].process, *rule++});
                }
            }
        }
        for (const Ready& sender : senders_) {
            for (const Ready& receiver : receivers_) {
                if (sender.edge->gate == receiver.edge->gate && sender.process != receiver.process) {
                    communicate(sender, *receiver.edge);
                }
            }
        }
    }

    bool start(const Edge& edge) {
        machine_.load(state_);
        return machine_.run(edge.before);
    }

    void evaluate_values(const Edge& edge) {
        values_.clear();
        for (const Id node : edge.values) {
            values_.push_back(machine_.evaluate(node));
        }
    }

    bool receive(const Edge& edge) {
        for (std::size_t i = 0; i < edge.values.size(); ++i) {
            machine_.store(edge.values[i], values_[i]);
        }
        return machine_.run(edge.after);
    }

    void try_edge(const Ready& ready) {
        const Edge& edge = *ready.edge;
        if (!start(edge)) {
            return;
        }
        if (edge.message == nullptr) {
            if (machine_.run(edge.after)) {
                add(Labels::tau, lts::no_rule);
            }
            return;
        }
        const Gate& gate = program_.gates[edge.gate];
        if (gate.shared) {
            (edge.sends() ? senders_ : receivers_).push_back(ready);
        }
        if (gate.open && edge.sends()) {
            evaluate_values(edge);
            if (machine_.run(edge.after)) {
                add(labels_.find(edge, Partner::environment, values_, key_), ready.rule);
            }
        } else if (gate.open) {
            bool fresh = true;
            for_each_choice(edge.offers, values_, [&] {
                if ((std::exchange(fresh, false) || start(edge)) && receive(edge)) {
                    add(labels_.find(edge, Partner::environment, values_, key_), ready.rule);
                }
            });
        }
    }

    /// Two processes share no slot, so one can run after the other.
    void communicate(const Ready& sender, const Edge& receiver) {
        checkpoint();
        start(*sender.edge);
        evaluate_values(*sender.edge);
        if (machine_.run(receiver.before) && receive(receiver) && machine_.run(sender.edge->after)) {
            add(labels_.find(*sender.edge, Partner::process, values_, key_), sender.rule);
        }
    }

    /// Adds the step to the machine's state, unless the source has it already.
    void add(lts::LabelId label, lts::RuleId rule) {
        const lts::StateView target = machine_.state(width_);
        const std::size_t first = steps_->size() - added_.size();
        for (Id earlier = latest_[label]; earlier != none; earlier = added_[earlier].earlier) {
            if (std::ranges::equal(steps_->target(first + earlier), target)) {
                return;
            }
        }
        added_.push_back({label, std::exchange(latest_[label], added_.size())});
        steps_->add(source_, label, rule, target);
    }

    struct Added {
        lts::LabelId label;
        Id earlier;  // the step before it with the same label
    };

    const Program& program_;
    const Layout& layout_;
    const Labels& labels_;
    const Rules& rules_;
    std::size_t width_;
    Machine machine_;
    lts::Steps* steps_ = nullptr;
    std::uint32_t source_ = 0;
    lts::StateView state_;
    std::vector<Ready> senders_;
    std::vector<Ready> receivers_;
    std::vector<Value> values_;
    std::vector<Value> key_;
    std::vector<Added> added_;  // the steps of this source
    std::vector<Id> latest_;    // of those, for each label
};

}  // namespace

lts::Stepper make_stepper(const Program& program, const Layout& layout, const Labels& labels, const Rules& rules,
                          std::size_t width) {
    return Stepper(program, layout, labels, rules, width);
}

}  // namespace lockstep::poosl
