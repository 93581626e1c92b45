#include "symbolic/smt/wiring.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "symbolic/elimination.hpp"
#include "symbolic/smt/unrolling.hpp"
#include "symbolic/substitution.hpp"

namespace lockstep::symbolic::smt {
namespace {

// What it may take to try all inputs of a step, if there is another way and if there is none.
constexpr std::size_t few_terms = 1000;
constexpr std::size_t many_terms = 500'000;

Value number_of(const Bits::Word& word, const Values& values) {
    Value number = 0;
    for (int place = 0; const Term bit : word) {
        number |= static_cast<Value>(values[bit] & 1) << place++;
    }
    return number;
}

}  // namespace

Wiring::Wiring(const Task& task)
    : relation_(*task.model, task.relabelling),
      bits_(relation_.terms),
      circuit_(bits_.gates),
      drops_steps_(task.model->traits.ignores_inputs && !task.relabelling.empty()) {
    add_selector();
    add_latches();
}

void Wiring::add_selector() {
    Terms& gates = circuit_.gates;
    std::vector<Term> picks{Terms::truth};
    while (picks.size() < relation_.steps.size()) {
        const Term bit = circuit_.fresh();
        for (std::size_t i = 0, half = picks.size(); i < half && i + half < relation_.steps.size(); ++i) {
            picks.push_back(gates.both(picks[i], bit));
            picks[i] = gates.both(picks[i], gates.negated(bit));
        }
    }
    for (const Step& step : relation_.steps) {
        Term is_possible = bits_.gate(step.guard);
        for (const std::size_t input : step.inputs) {
            is_possible = gates.both(is_possible, bits_.in_range(input));
        }
        fires_.push_back(gates.both(picks[fires_.size()], is_possible));
    }
    moves_ = gates.any_of(fires_);
}

void Wiring::add_latches() {
    Terms& gates = circuit_.gates;
    std::map<Term, std::map<Term, std::vector<Term>>> writers;  // for each latch and value, when it gets that
    for (std::size_t i = 0; i < fires_.size(); ++i) {
        for (const auto [cell, value] : relation_.steps[i].updates) {
            const Bits::Word next = bits_.encoded(value, cell);
            for (std::size_t place = 0; const Term latch : bits_.of(cell)) {
                if (const Term bit = next[place++]; bit != latch) {
                    writers[latch][bit].push_back(fires_[i]);
                }
            }
        }
    }
    for (std::size_t cell = 0; cell < relation_.cells(); ++cell) {
        const Value initial = relation_.initial[cell] - relation_.terms[relation_.terms.variable(cell)].low;
        for (int place = 0; const Term latch : bits_.of(cell)) {
            std::vector<Term> writes;
            std::vector<Term> sets;
            for (const auto& [value, fires] : writers[latch]) {
                writes.push_back(gates.any_of(fires));
                sets.push_back(gates.both(writes.back(), value));
            }
            sets.push_back(gates.both(gates.negated(gates.any_of(writes)), latch));
            circuit_.latch(latch, gates.any_of(sets), (initial >> place++ & 1) != 0);
            state_.push_back(latch);
        }
        cells_.push_back(bits_.of(cell));
        circuit_.add_fact(bits_.in_range(cell));
    }
}

Term Wiring::fires_with(const std::function<Term(const Step&)>& condition) {
    std::vector<Term> ways(fires_.size());
    std::ranges::transform(fires_, relation_.steps, ways.begin(), [&](Term fires, const Step& step) {
        return circuit_.gates.both(fires, bits_.gate(condition(step)));
    });
    return circuit_.gates.any_of(ways);
}

Term Wiring::takes(const logic::Flags& labels) {
    return fires_with([&](const Step& step) { return relation_.has_label(step, labels); });
}

Term Wiring::for_some_inputs(Term condition) {
    std::vector<std::size_t> inputs = relation_.terms.variables_of({&condition, 1});
    std::erase_if(inputs, [&](std::size_t variable) { return variable < relation_.cells(); });
    const std::optional<Term> term = for_some(relation_.terms, inputs, condition, many_terms);
    if (!term) {
        throw NotTaken("a step has too many arguments and choices for the SMT engine to tell when it is possible");
    }
    return bits_.gate(*term);
}

/// Whether a rule is enabled depends neither on its choices nor on whether it fails, so rules are asked if they can be.
Term Wiring::enables(const logic::Flags& labels) {
    const auto is_command = [](const Step& step) { return step.kind == Step::Kind::command; };
    const bool asks_rules = !drops_steps_ && std::ranges::count_if(relation_.steps, is_command) +
                                                     std::ranges::count(relation_.rules, Terms::falsity) ==
                                                 std::ssize(relation_.rules);
    std::vector<Term> ways;
    for (const Step& step : relation_.steps) {
        if (!asks_rules || step.kind != Step::Kind::failure) {
            const Term guard = asks_rules && is_command(step) ? relation_.rules[step.rule] : step.guard;
            ways.push_back(for_some_inputs(relation_.terms.both(guard, relation_.has_label(step, labels))));
        }
    }
    return circuit_.gates.any_of(ways);
}

Term Wiring::has_no_step() {
    if (!has_no_step_) {
        std::vector<Term> ways = drops_steps_ ? std::vector<Term>() : relation_.rules;
        for (const Step& step : relation_.steps) {
            ways.push_back(drops_steps_ || step.kind == Step::Kind::send ? step.guard : Terms::falsity);
        }
        std::ranges::transform(ways, ways.begin(), [&](Term way) { return for_some_inputs(way); });
        has_no_step_ = circuit_.gates.negated(circuit_.gates.any_of(ways));
    }
    return *has_no_step_;
}

Term Wiring::may_be_deadlock() {
    if (!may_be_deadlock_) {
        Terms& terms = relation_.terms;
        std::vector<Term> ways{relation_.has_failed()};
        for (const Step& step : relation_.steps) {
            const Term goes_on = relation_.makes_progress(step);
            Substitution with_first_inputs(terms, terms);
            for (const std::size_t input : step.inputs) {
                with_first_inputs.assign(input, terms[terms.variable(input)].low);
            }
            const std::optional<Term> exact = for_some(terms, step.inputs, goes_on, few_terms);
            ways.push_back(exact ? *exact : with_first_inputs(goes_on));
        }
        may_be_deadlock_ = bits_.gate(terms.negated(terms.any_of(ways)));
    }
    return *may_be_deadlock_;
}

bool Wiring::refutes_deadlock(Context& context, const Stimulus& run) {
    Terms& gates = circuit_.gates;
    const Term goes_on = fires_with([&](const Step& step) { return relation_.makes_progress(step); });
    const Circuit::Cone cone = circuit_.cone_of({&goes_on, 1});
    Values last;
    circuit_.simulate(cone, run, [&](const Values& values) { last = values; });
    Unrolling now(context, circuit_, Unrolling::Start::anywhere);
    std::vector<Literal> assumptions{now.at(0, goes_on)};
    for (const Term latch : cone.latches) {
        assumptions.push_back(now.at(0, Bit{latch, last[latch] != 0}));
    }
    if (!now.solver.allows(assumptions)) {
        return false;
    }
    const Inputs inputs = now.true_among(0, cone.inputs);
    Substitution with_those(gates, gates);
    for (const Term input : cone.inputs) {
        with_those.replace(input, Terms::boolean(std::ranges::binary_search(inputs, input)));
    }
    may_be_deadlock_ = gates.both(may_be_deadlock(), gates.negated(with_those(goes_on)));
    return true;
}

Term Wiring::is_busy() {
    logic::Flags outputs(labels().size());
    for (lts::LabelId label = 0; label < outputs.size(); ++label) {
        outputs[label] = labels()[label].direction == lts::Direction::output ? 1 : 0;
    }
    for (const Step& step : relation_.steps) {
        if (step.kind != Step::Kind::send && relation_.has_label(step, outputs) != Terms::falsity) {
            throw NotTaken("the SMT engine does not take 'weak' where an input has been given the name of an output");
        }
    }
    return enables(outputs);
}

std::optional<std::size_t> Wiring::first_moment(Term gate, const Stimulus& stimulus) const {
    std::vector<bool> truths;
    circuit_.simulate(circuit_.cone_of({&gate, 1}), stimulus,
                      [&](const Values& values) { truths.push_back(values[gate] != 0); });
    const std::size_t moment = std::ranges::find(truths, true) - truths.begin();
    return moment < truths.size() ? std::optional(moment) : std::nullopt;
}

Trail Wiring::trail_of(const Stimulus& stimulus) {
    const std::size_t any_label = relation_.terms.add_integer(0, labels().size());
    std::vector<Term> roots = state_;
    roots.push_back(moves_);
    std::vector<Bits::Word> label_words;
    for (std::size_t i = 0; i < fires_.size(); ++i) {
        roots.push_back(fires_[i]);
        std::ranges::copy(label_words.emplace_back(bits_.encoded(relation_.steps[i].label, any_label)),
                          std::back_inserter(roots));
    }
    Trail trail;
    std::map<Value, std::shared_ptr<logic::Flags>> alone;
    std::shared_ptr<logic::Flags> taken;
    bool has_stayed = false;
    circuit_.simulate(circuit_.cone_of(roots), stimulus, [&](const Values& values) {
        if (taken) {
            lts::State& target = trail.steps.emplace_back(lts::State(), std::exchange(taken, {})).target;
            for (std::size_t cell = 0; cell < relation_.cells(); ++cell) {
                target.push_back(relation_.terms[relation_.terms.variable(cell)].low + number_of(cells_[cell], values));
            }
            target.resize(std::max<std::size_t>(1, target.size()));
        }
        has_stayed = has_stayed || values[moves_] == 0;
        if (!has_stayed) {
            const auto fired = std::ranges::find_if(fires_, [&](Term fires) { return values[fires] != 0; });
            const Value label = number_of(label_words[fired - fires_.begin()], values);
            if (!alone.contains(label)) {
                (*(alone[label] = std::make_shared<logic::Flags>(labels().size())))[label] = 1;
            }
            taken = alone[label];
        }
    });
    return trail;
}

}  // namespace lockstep::symbolic::smt
