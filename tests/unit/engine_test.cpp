#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "explore/compile.hpp"
#include "explore/search.hpp"
#include "explore/vector_target.hpp"
#include "kernel/interpreter.hpp"
#include "logic/check.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

void expect_same_space(const lts::System& fast, const NaiveSpace& wanted, unsigned threads) {
    Budget budget(with_threads(threads));
    explore::Search search(fast, budget, {}, explore::Keep::graph);
    search.finish();
    ASSERT_EQ(transitions_of(search.graph()), wanted.transitions);
    ASSERT_EQ(search.graph().states(), wanted.values.size());
    for (lts::StateId state = 0; state < wanted.values.size(); ++state) {
        ASSERT_EQ(fast.values(search.state(state)), wanted.values[state]);
    }
    explore::Search counting(fast, budget);
    counting.finish();
    ASSERT_EQ(counting.extent().states, wanted.values.size());
    ASSERT_EQ(counting.extent().transitions, wanted.transitions.size());
}

void expect_three_agree(std::uint64_t seed, std::size_t extra_variables) {
    const std::string text = random_pedal(seed, extra_variables);
    SCOPED_TRACE(text);
    const notations::Model model = pedal_model(text);
    const NaiveSpace wanted(*model.semantics);
    const NaiveSpace lowered(*kernel::interpret(model.kernel));
    ASSERT_EQ(lowered.transitions, wanted.transitions);
    ASSERT_EQ(lowered.values, wanted.values);
    expect_same_space(*model.system, wanted, 1 + seed % 4);
}

TEST(Engine, InterpreterKernelAndCompiledCodeAgree) {
    for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        expect_three_agree(seed, 0);
    }
}

TEST(Engine, TheyAgreeOnWideStates) {
    for (std::uint64_t seed = 0; seed < 48 && !HasFailure(); ++seed) {
        expect_three_agree(seed, 25 + (seed * 4));
    }
}

TEST(Engine, EveryInstructionSetGivesTheSameAnswers) {
    const explore::VectorTarget best = explore::vector_target();
    for (int target = 0; target <= static_cast<int>(best); ++target) {
        SCOPED_TRACE(target);
        explore::vector_target() = static_cast<explore::VectorTarget>(target);
        for (std::uint64_t seed = 1000; seed < 1012 && !HasFailure(); ++seed) {
            expect_three_agree(seed, seed % 3 * 40);
        }
    }
}

/// Scatters emits through a block, so that a command leaves none, one or several outputs.
void scatter_emits(kernel::Block& block, const kernel::Emit& emit, Random& random) {
    for (kernel::Statement& statement : block) {
        if (auto* branch = std::get_if<kernel::If>(&statement)) {
            scatter_emits(branch->then_block, emit, random);
            scatter_emits(branch->else_block, emit, random);
        }
    }
    if (random.percent(40)) {
        block.insert(block.begin() + random.below(block.size() + 1), emit);
    }
}

TEST(Engine, BodiesMayEmitSeveralOutputs) {
    std::size_t most = 0;
    for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
        Random random(seed);
        auto model = std::make_shared<kernel::Model>(*pedal_model(random_pedal(seed)).kernel);
        const auto three = data::enumeration("Three", {"a", "b", "c"});
        kernel::Emit emit{model->actions.size(), {data::reference(model->variables, 0), {data::Op::constant}}};
        emit.arguments[1].type = three;
        emit.arguments[1].value = 2;
        model->actions.push_back({"extra", lts::Direction::output, {model->variables[0].type, three}});
        for (kernel::Command& command : model->commands) {
            if (random.percent(50)) {
                command.body.pop_back();
            }
            scatter_emits(command.body, emit, random);
        }
        most = std::max(most, kernel::most_pending(*model));
        expect_same_space(*explore::compile(*model), NaiveSpace(*kernel::interpret(model)), 2);
    }
    EXPECT_GE(most, 3);
}

TEST(Engine, VerdictsAndShortestTracesMatchANaiveSearchAtAnyThreadCount) {
    using Kind = logic::Property::Kind;
    std::set<std::pair<Kind, Verdict>> met;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const std::string text = random_pedal(seed, seed % 10 == 0 ? 60 : 0) + "\nproperty live: no deadlock";
        SCOPED_TRACE(text);
        const notations::Model model = pedal_model(text);
        const NaiveSpace space(*model.semantics);
        const auto check = [&](unsigned threads) {
            Budget budget(with_threads(threads));
            Diagnostics diagnostics;
            return logic::check(*model.system, *model.semantics, model.properties, budget, diagnostics).results;
        };
        const std::vector<logic::Result> alone = check(1);
        const std::vector<logic::Result> together = check(3);
        for (std::size_t i = 0; i < alone.size(); ++i) {
            const logic::Property& property = model.properties[i];
            const bool sought = property.kind == Kind::reachable;
            std::size_t first = 0;
            while (first < space.values.size() &&
                   !(property.kind == Kind::no_deadlock
                         ? space.deadlocked[first]
                         : (data::evaluate(property.condition, space.values[first]) != 0) == sought)) {
                ++first;
            }
            const bool exists = first < space.values.size();
            ASSERT_EQ(alone[i].verdict(), exists == sought ? Verdict::pass : Verdict::fail);
            ASSERT_EQ(together[i].verdict(), alone[i].verdict());
            ASSERT_EQ(alone[i].run.has_value(), exists);
            if (exists) {
                const lts::Alphabet& labels = model.semantics->signature().labels;
                ASSERT_EQ(alone[i].run->moves.size(), space.depth[first]);
                ASSERT_EQ(lts::trace_of(*alone[i].run, labels), lts::trace_of(*together[i].run, labels));
            }
            met.emplace(property.kind, alone[i].verdict());
        }
    }
    EXPECT_EQ(met.size(), 6);
}

TEST(Engine, ATraceThatTheSemanticsRefutesIsNeverShown) {
    const std::string start = "InActions: Go Boolean variables: On Init: On := false; property off: always not On ";
    const notations::Model right = pedal_model(start + "Rule: Go guard: true do: On := false;");
    const notations::Model wrong = pedal_model(start + "Rule: Go guard: true do: On := true;");
    Budget budget;
    Diagnostics diagnostics;
    EXPECT_THROW(logic::check(*wrong.system, *right.semantics, right.properties, budget, diagnostics),
                 std::logic_error);
}

TEST(Engine, ALimitOnStatesNeverGivesPassForPartOfTheSpace) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const notations::Model model = pedal_model(random_pedal(seed) + "\nproperty fine: always true");
        const std::size_t states = NaiveSpace(*model.semantics).values.size();
        for (const std::size_t limit : {states - 1, states}) {
            Budget budget({.max_states = limit, .threads = 2});
            Diagnostics diagnostics;
            const auto findings = logic::check(*model.system, *model.semantics, model.properties, budget, diagnostics);
            EXPECT_EQ(findings.results.back().verdict(), limit == states ? Verdict::pass : Verdict::inconclusive);
        }
    }
}

}  // namespace
}  // namespace lockstep::test
