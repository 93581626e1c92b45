// The symbolic relation of a model, as words and as gates, has the steps of the kernel's interpreter.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "kernel/interpreter.hpp"
#include "lts/deadlock.hpp"
#include "samples.hpp"
#include "symbolic/bits.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/relation.hpp"
#include "symbolic/substitution.hpp"

namespace lockstep::symbolic {
namespace {

using Values = std::vector<Value>;

Value applied(const Terms::Node& node, Value a, Value b, Value c) {
    switch (node.op) {
        case Op::negation:
            return 1 - a;
        case Op::conjunction:
            return a & b;
        case Op::disjunction:
            return a | b;
        case Op::equal:
            return a == b ? 1 : 0;
        case Op::less:
            return a < b ? 1 : 0;
        case Op::add:
            return a + b;
        case Op::subtract:
            return a - b;
        case Op::multiply:
            return a * b;
        case Op::divide:
            return a / b;
        case Op::modulo:
            return a % b;
        case Op::conditional:
            return a != 0 ? b : c;
        default:
            return std::clamp(a, node.low, node.high);
    }
}

/// The values of these parts, by term.
Values evaluated(const Terms& terms, std::span<const Term> parts, const Values& variables) {
    Values values(terms.size());
    for (const Term part : parts) {
        const Terms::Node node = terms[part];
        const auto [a, b, c] = node.slots;
        values[part] = node.op == Op::constant   ? node.value
                       : node.op == Op::variable ? variables[node.value]
                                                 : applied(node, values[a], values[b], values[c]);
    }
    return values;
}

/// Works out some terms as words and as gates.
class Probe {
  public:
    Probe(const Terms& terms, Bits& bits, std::vector<Term> roots)
        : terms_(terms), bits_(bits), roots_(std::move(roots)), parts_(terms.parts_of(roots_)) {}

    /// Gates are made for the term as a value of the variable, or else as a condition.
    static constexpr std::size_t as_condition = SIZE_MAX;

    void add_gates(std::span<const std::size_t> targets) {
        std::vector<Term> all;
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const bool is_condition = targets[i] == as_condition;
            words_.emplace_back(
                is_condition ? 0 : terms_[terms_.variable(targets[i])].low,
                is_condition ? Bits::Word{bits_.gate(roots_[i])} : bits_.encoded(roots_[i], targets[i]));
            std::ranges::copy(words_.back().second, std::back_inserter(all));
        }
        gates_ = bits_.gates.parts_of(all);
    }

    Values as_words(const Values& variables) const {
        const Values all = evaluated(terms_, parts_, variables);
        Values values(roots_.size());
        std::ranges::transform(roots_, values.begin(), [&](Term root) { return all[root]; });
        return values;
    }

    Values as_gates(const Values& variables) const {
        Values flags(bits_.gates.variables());
        for (const Term part : parts_) {
            if (const Terms::Node node = terms_[part]; node.op == Op::variable) {
                for (int place = 0; const Term bit : bits_.of(node.value)) {
                    flags.at(bits_.gates[bit].value) = (variables[node.value] - node.low) >> place++ & 1;
                }
            }
        }
        const Values all = evaluated(bits_.gates, gates_, flags);
        Values values;
        for (const auto& [low, word] : words_) {
            values.push_back(low);
            for (int place = 0; const Term bit : word) {
                values.back() += all[bit] << place++;
            }
        }
        return values;
    }

    /// Calls `visit` with each choice of the inputs that the terms have.
    void for_each_input(std::size_t cells, Values variables, const std::function<void(const Values&)>& visit) const {
        const std::vector<Terms::Node> inputs = inputs_after(cells);
        variables.resize(terms_.variables());
        for (std::size_t choice = 0; choice < choices(cells); ++choice) {
            for (std::size_t rest = choice; const Terms::Node& input : inputs) {
                const std::size_t size = input.high - input.low + 1;
                variables[input.value] = input.low + static_cast<Value>(rest % size);
                rest /= size;
            }
            visit(variables);
        }
    }

    double choices(std::size_t cells) const {
        double count = 1;
        for (const Terms::Node& input : inputs_after(cells)) {
            count *= input.high - input.low + 1;
        }
        return count;
    }

  private:
    std::vector<Terms::Node> inputs_after(std::size_t cells) const {
        std::vector<Terms::Node> inputs;
        for (const Term part : parts_) {
            if (terms_[part].op == Op::variable && std::cmp_greater_equal(terms_[part].value, cells)) {
                inputs.push_back(terms_[part]);
            }
        }
        return inputs;
    }

    const Terms& terms_;
    Bits& bits_;
    std::vector<Term> roots_;
    std::vector<Term> parts_;
    std::vector<std::pair<Value, Bits::Word>> words_;
    std::vector<Term> gates_;
};

/// How often the models had what is rare.
using Tally = std::map<std::string, std::size_t>;

class Comparison {
  public:
    Comparison(const std::shared_ptr<const kernel::Model>& model, const lts::Relabelling& relabelling, Tally& tally)
        : model_(*model),
          system_(lts::relabelled(kernel::interpret(model), relabelling)),
          relation_(*model, relabelling),
          bits_(relation_.terms),
          tally_(tally) {
        Terms& terms = relation_.terms;
        const std::size_t any_label = terms.add_integer(0, relation_.signature.labels.size());
        for (const Step& step : relation_.steps) {
            std::vector<Term> roots{step.guard, relation_.makes_progress(step), step.label};
            std::vector<std::size_t> targets{Probe::as_condition, Probe::as_condition, any_label};
            for (const auto [cell, value] : step.updates) {
                roots.push_back(value);
                targets.push_back(cell);
            }
            for (const std::size_t variable : terms.variables_of(roots)) {
                EXPECT_TRUE(variable < relation_.cells() || std::ranges::count(step.inputs, variable) > 0);
            }
            steps_.emplace_back(terms, bits_, roots).add_gates(targets);
        }
    }

    bool has_few_inputs() const {
        return std::ranges::all_of(steps_, [&](const Probe& step) { return step.choices(relation_.cells()) <= 300; });
    }

    /// Follows random steps, and often goes back to an earlier state.
    void walk(Random& random, std::size_t count) {
        ASSERT_EQ(relation_.signature.labels.texts(), system_->signature().labels.texts());
        std::vector<lts::State> seen{system_->initial()};
        ASSERT_EQ(state_of(relation_.initial), seen.front());
        lts::Walker walker(*system_);
        for (lts::State state = seen.front(); count-- > 0 && !::testing::Test::HasFailure();) {
            SCOPED_TRACE(::testing::PrintToString(state));
            const std::vector<lts::Move> moves = walker.moves(state);
            compare_steps(state, moves, lts::is_deadlock(*system_, walker, state));
            compare_marks_and_rules(state);
            state = moves.empty() || random.percent(15) ? random.pick(seen) : random.pick(moves).target;
            seen.push_back(state);
        }
    }

  private:
    lts::State state_of(const Values& variables) const {
        lts::State state(variables.begin(), variables.begin() + relation_.cells());
        state.resize(system_->signature().width());
        return state;
    }

    void compare_steps(const lts::State& state, std::span<const lts::Move> moves, bool is_deadlock) {
        std::set<std::pair<lts::LabelId, lts::State>> found;
        std::set<std::tuple<lts::RuleId, lts::LabelId, lts::State>> by_rule;
        bool makes_progress = false;
        for (std::size_t i = 0; const Step& step : relation_.steps) {
            const Probe& probe = steps_[i++];
            probe.for_each_input(relation_.cells(), {state.begin(), state.end()}, [&](Values variables) {
                const Values values = probe.as_words(variables);
                const Values from_gates = probe.as_gates(variables);
                ASSERT_EQ(values[0], from_gates[0]);
                ASSERT_EQ(values[1], from_gates[1]);
                makes_progress = makes_progress || values[1] != 0;
                if (values[0] == 0) {
                    return;
                }
                ASSERT_EQ(values, from_gates);
                for (std::size_t place = 3; const Update& update : step.updates) {
                    variables[update.cell] = values[place++];
                }
                found.emplace(values[2], state_of(variables));
                by_rule.emplace(step.rule, values[2], state_of(variables));
                ++tally_[step.kind == Step::Kind::failure ? "failure"
                         : step.kind == Step::Kind::send  ? "send"
                         : step.inputs.empty()            ? "plain"
                                                          : "inputs"];
            });
        }
        std::set<std::pair<lts::LabelId, lts::State>> wanted;
        for (const lts::Move& move : moves) {
            wanted.emplace(move.label, move.target);
            EXPECT_TRUE(by_rule.contains({move.rule, move.label, move.target}) ||
                        by_rule.contains({lts::no_rule, move.label, move.target}));
        }
        EXPECT_EQ(found, wanted);
        EXPECT_EQ(!makes_progress && !can_hold(relation_.has_failed(), state), is_deadlock);
        tally_["deadlock"] += is_deadlock ? 1 : 0;
    }

    bool can_hold(Term condition, const lts::State& state) {
        bool holds = false;
        const Probe probe(relation_.terms, bits_, {condition});
        probe.for_each_input(relation_.cells(), {state.begin(), state.end()},
                             [&](const Values& variables) { holds = holds || probe.as_words(variables)[0] != 0; });
        return holds;
    }

    void compare_marks_and_rules(const lts::State& state) {
        lts::Steps steps(state.size());
        system_->stepper()(state, steps);
        steps.marks.resize(model_.marks.size() / 64 + 1);
        for (std::size_t mark = 0; mark < model_.marks.size(); ++mark) {
            const bool is_met = (steps.marks[mark / 64] >> mark % 64 & 1) != 0;
            if (Probe(relation_.terms, bits_, {relation_.marks[mark]}).choices(relation_.cells()) <= 300) {
                EXPECT_EQ(can_hold(relation_.marks[mark], state), is_met) << "mark " << mark;
                tally_["mark"] += is_met ? 1 : 0;
            }
        }
        // Alone in a model, a rule has no step that another has given already.
        const lts::RuleId rule = tally_["rule"]++ % std::max<std::size_t>(1, model_.commands.size());
        if (rule < model_.commands.size()) {
            const auto alone = std::make_shared<kernel::Model>(model_);
            for (lts::RuleId other = 0; other < model_.commands.size(); ++other) {
                alone->commands[other].guard = other == rule ? model_.commands[rule].guard : data::truth(false);
            }
            const std::unique_ptr<lts::System> system = kernel::interpret(alone);
            const std::vector<lts::Move> moves = lts::Walker(*system).moves(state);
            EXPECT_EQ(can_hold(relation_.rules[rule], state), !moves.empty() && moves.front().rule == rule);
        }
    }

    const kernel::Model& model_;
    std::shared_ptr<const lts::System> system_;
    Relation relation_;
    Bits bits_;
    std::vector<Probe> steps_;
    Tally& tally_;
};

void expect_same_steps(const std::string& notation, std::uint64_t seeds, const std::vector<std::string>& expected) {
    Tally tally;
    for (std::uint64_t seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
        Random random(seed);
        const test::Sample sample = test::random_sample(notation, random);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + sample.text);
        const lts::Alphabet& labels = sample.model.system->signature().labels;
        Comparison comparison(sample.model.kernel,
                              seed % 3 == 0 ? test::random_relabelling(labels, random) : lts::Relabelling(), tally);
        if (comparison.has_few_inputs()) {
            comparison.walk(random, 30);
            ++tally["model"];
        }
    }
    EXPECT_GT(tally["model"], seeds * 3 / 4);
    for (const std::string& kind : expected) {
        EXPECT_GT(tally[kind], 0) << kind;
    }
}

TEST(Relation, HasTheStepsOfPedalModels) { expect_same_steps("pedal", 100, {"plain", "send", "deadlock"}); }

TEST(Relation, HasTheStepsOfMachines) {
    expect_same_steps("machine", 60, {"plain", "inputs", "send", "failure", "mark"});
}

TEST(Relation, HasTheDeadlockOfAMachine) {
    Tally tally;
    Random random(0);
    const notations::Model model = test::machine_model("input Shut state Open { on Shut goto Stuck } state Stuck");
    Comparison(model.kernel, {}, tally).walk(random, 30);
    EXPECT_GT(tally["deadlock"], 0);
}

TEST(Relation, HasTheStepsOfScxmlDocuments) { expect_same_steps("scxml", 8, {"plain", "send", "mark"}); }

/// A term, and its value as it was worked out without the builders.
using Known = std::pair<Term, Value>;

Known random_operation(Terms& terms, std::span<const Known> known, Random& random) {
    const auto [a, x] = random.pick(known);
    const auto [b, y] = random.pick(known);
    const auto [c, z] = random.pick(known);
    const auto op = static_cast<Op>(random.between(static_cast<int>(Op::negation), static_cast<int>(Op::within)));
    const auto logical = [&](Value p, Value q) { return applied({op}, p != 0 ? 1 : 0, q != 0 ? 1 : 0, 0); };
    switch (op) {
        case Op::negation:
            return {terms.negated(a), logical(x, y)};
        case Op::conjunction:
            return {terms.both(a, b), logical(x, y)};
        case Op::disjunction:
            return {terms.either(a, b), logical(x, y)};
        case Op::equal:
        case Op::less:
            return {op == Op::equal ? terms.equal(a, b) : terms.less(a, b), applied({op}, x, y, 0)};
        case Op::conditional:
            return {terms.choice(a, b, c), x != 0 ? y : z};
        case Op::within: {
            const Value low = x - static_cast<Value>(random.below(5));
            return {terms.within(a, low, x + static_cast<Value>(random.below(5))), x};
        }
        case Op::divide:
        case Op::modulo:
            return {terms.calculated(op, a, b), applied({op}, std::max<Value>(x, 0), std::max<Value>(y, 1), 0)};
        default:
            return {terms.calculated(op, a, b), applied({op}, x, y, 0)};
    }
}

TEST(Terms, KeepTheirValuesWhenFoldedSubstitutedOrMadeIntoGates) {
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        Random random(seed);
        Terms terms;
        Values variables;
        std::vector<Known> known{{Terms::falsity, 0}, {Terms::truth, 1}};
        for (int i = 0; i < 5; ++i) {
            const Value low = i < 2 ? 0 : static_cast<Value>(random.below(14)) - 8;
            const Value high = i < 2 ? 1 : low + static_cast<Value>(random.below(12));
            variables.push_back(low + static_cast<Value>(random.below(high - low + 1)));
            known.emplace_back(terms.variable(i < 2 ? terms.add_boolean() : terms.add_integer(low, high)),
                               variables[i]);
            known.emplace_back(terms.number(high), high);
        }
        Bits bits(terms);
        Terms others;
        Substitution substitution(terms, others);
        for (std::size_t i = 0; i < variables.size(); ++i) {
            substitution.assign(i, variables[i]);
        }
        while (known.size() < 40) {
            const auto [term, value] = random_operation(terms, known, random);
            const Terms::Node node = terms[term];
            if (node.high > 100'000 || node.low < -100'000) {
                continue;
            }
            known.emplace_back(term, value);
            ASSERT_TRUE(node.low <= value && value <= node.high) << "seed " << seed;
            Probe probe(terms, bits, {term});
            probe.add_gates(std::array{node.is_boolean ? Probe::as_condition : terms.add_integer(node.low, node.high)});
            ASSERT_EQ(probe.as_words(variables)[0], value) << "seed " << seed;
            ASSERT_EQ(probe.as_gates(variables)[0], value) << "seed " << seed;
            ASSERT_EQ(substitution.value(term), value) << "seed " << seed;
        }
    }
}

TEST(Terms, LoseTheVariablesThatAreQuantified) {
    std::size_t mixed = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Random random(seed);
        Terms terms;
        std::vector<Known> known;
        known.reserve(44);
        for (int i = 0; i < 4; ++i) {
            known.emplace_back(terms.variable(i % 2 == 0 ? terms.add_boolean() : terms.add_integer(-1, 1)), 0);
        }
        for (int i = 0; i < 40; ++i) {
            const Known next = random_operation(terms, known, random);
            if (const Terms::Node node = terms[next.first]; node.low < node.high && node.high - node.low < 100) {
                known.push_back(next);
            }
        }
        const Term condition = terms.as_boolean(known.back().first);
        const Term for_any = for_some(terms, std::array<std::size_t, 2>{2, 3}, condition, 10'000).value();
        Bits bits(terms);
        const Probe before(terms, bits, {condition});
        const Probe after(terms, bits, {for_any});
        ASSERT_EQ(after.choices(2), 1) << "seed " << seed;
        for (const Values& outer : {Values{0, -1}, {0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}) {
            std::set<Value> truths;
            before.for_each_input(2, outer, [&](const Values& all) { truths.insert(before.as_words(all)[0]); });
            ASSERT_EQ(after.as_words(outer)[0], *truths.rbegin()) << "seed " << seed;
            mixed += truths.size() - 1;
        }
    }
    EXPECT_GT(mixed, 200);
}

}  // namespace
}  // namespace lockstep::symbolic
