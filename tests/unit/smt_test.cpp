// The SMT engine gives the verdicts, shortest lengths and warnings of the explicit one.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "kernel/interpreter.hpp"
#include "logic/check.hpp"
#include "logic/confirm.hpp"
#include "logic/implicit.hpp"
#include "notations/file_types.hpp"
#include "samples.hpp"
#include "symbolic/relation.hpp"
#include "symbolic/task.hpp"
#include "twins/temporal.hpp"

namespace lockstep::symbolic {
namespace {

using Kind = logic::Property::Kind;
using testing::HasSubstr;

struct Notes : Board {
    bool is_open(std::size_t property) override { return !answers[property].holds; }
    void post(std::size_t property, Answer answer) override { answers[property] = std::move(answer); }
    void warn(std::vector<Diagnostic> more) override { std::ranges::move(more, std::back_inserter(warnings)); }
    void measure(explore::Extent /*extent*/) override {}

    std::map<std::size_t, Answer> answers;
    std::vector<Diagnostic> warnings;
};

std::vector<logic::Property> parsed(const notations::Model& model, const std::vector<std::string>& texts) {
    Diagnostics unheard;
    return notations::load_properties(model, {}, texts, unheard);
}

Notes notes_on(const Task& task) {
    Notes notes;
    Budget budget;
    check_with_smt(task, notes, budget);
    return notes;
}

/// Throws unless the trail is a run of the system that shows what it should.
void confirm(const Trail& trail, const logic::Property& property, const lts::System& system) {
    std::vector<lts::State> states{system.initial()};
    logic::Path path{.loop = trail.loop};
    for (const Trail::Step& step : trail.steps) {
        path.steps.push_back({static_cast<lts::LabelId>(std::ranges::find(*step.labels, 1) - step.labels->begin()),
                              static_cast<lts::StateId>(states.size())});
        states.push_back(step.target);
    }
    const lts::Graph graph(system.signature().labels, states.size());
    const logic::Space space{system, graph, 0, [&](lts::StateId state) { return lts::StateView(states[state]); }};
    if (property.kind == Kind::ltl) {
        Budget budget;
        logic::confirm_decision(property, {.holds = false, .path = path}, space, system, budget);
    } else {
        const explore::Goal goal{property.kind == Kind::no_deadlock ? nullptr : &property.condition,
                                 property.kind == Kind::reachable};
        logic::confirm_path(path, &goal, space, system);
    }
}

std::set<std::string> texts_of(const std::vector<Diagnostic>& warnings) {
    std::set<std::string> texts;
    for (const Diagnostic& warning : warnings) {
        for (const char* mark : {"the premise", "can deadlock", "no path meets"}) {
            if (warning.message.find(mark) != std::string::npos) {
                texts.insert(warning.message);
            }
        }
    }
    return texts;
}

/// How often each kind of answer came.
using Tally = std::map<std::string, std::size_t>;

void expect_same_answers(Task task, const lts::System& system, Tally& tally) {
    for (logic::Property& property : task.properties) {
        property.is_implicit = false;  // or a pass is left out
    }
    Budget budget;
    Diagnostics diagnostics;
    const logic::Findings findings =
        logic::check(system, system, task.properties, budget, diagnostics, logic::Guesses::as_choices);
    Notes notes = notes_on(task);
    for (std::size_t i = 0; const logic::Result& result : findings.results) {
        SCOPED_TRACE(result.property->text);
        const Answer& answer = notes.answers[i++];
        ASSERT_EQ(answer.holds, result.holds) << answer.reason;
        ASSERT_EQ(answer.trail.has_value(), result.run.has_value());
        ++tally[answer.method];
        if (!answer.trail) {
            continue;
        }
        ASSERT_NO_THROW(confirm(*answer.trail, *result.property, system));
        const std::size_t steps = answer.trail->steps.size();
        const bool is_finite = !result.loop && !answer.trail->loop;
        EXPECT_TRUE(result.loop || !answer.trail->loop || answer.trail->loop == steps);
        EXPECT_TRUE(!is_finite || steps == result.run->moves.size()) << steps;
        ++tally[is_finite ? "finite" : answer.trail->loop == steps ? "stays" : "lasso"];
    }
    EXPECT_EQ(texts_of(notes.warnings), texts_of(diagnostics.take()));
    tally["warning"] += notes.warnings.size();
}

/// A comparison of a variable with a value that it has somewhere, or something made of such.
twin::Temporal random_test(const twin::Space& space, Random& random, std::size_t size) {
    using Op = twin::Temporal::Op;
    if (size > 0) {
        return {random.pick(std::array{Op::and_, Op::or_, Op::implies}),
                {random_test(space, random, size / 2), random_test(space, random, size - 1)}};
    }
    const std::size_t variable = random.below(space.variables.size());
    return {.op = random.percent(60) ? Op::equals : Op::differs,
            .variable = variable,
            .value = random.pick(space.values)[variable]};
}

std::string random_safety(const twin::Space& space, Random& random) {
    const std::string kind = random.percent(60) ? "always " : "reachable ";
    return kind + twin::print(random_test(space, random, random.below(3)), space, random);
}

std::string random_ltl(const twin::Space& space, Random& random) {
    const twin::Temporal formula = twin::random_formula(twin::Logic::ltl, space, random, random.between(1, 4));
    const std::string text = "ltl " + twin::print(formula, space, random);
    return text + (random.percent(35) ? twin::print(twin::random_fairness(space, random), space, random) : "");
}

using Draw = std::string (*)(const twin::Space&, Random&);

/// Properties cannot name all variables and labels, so some draws are lost.
std::vector<logic::Property> random_properties(const notations::Model& model, const twin::Space& space, Random& random,
                                               Draw draw) {
    std::vector<logic::Property> properties;
    for (int attempts = 0; attempts < 30 && properties.size() < 4 && !space.variables.empty(); ++attempts) {
        try {
            properties.push_back(parsed(model, {draw(space, random)}).front());
        } catch (const InputError&) {
            continue;
        }
    }
    return properties;
}

/// Larger models take the solver too long for a test.
constexpr std::size_t most_terms = 250;

Tally compare_engines(const std::string& notation, std::uint64_t seeds, Draw draw) {
    Tally tally;
    for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
        Random random(seed);
        test::Sample sample = test::random_sample(notation, random);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + sample.text);
        Task task{sample.model.kernel};
        if (seed % 4 == 3) {
            task.relabelling = test::random_relabelling(sample.model.system->signature().labels, random);
        }
        sample.model.system = lts::relabelled(kernel::interpret(task.model), task.relabelling);
        const twin::Space space = twin::space_of(*sample.model.system, 1000);
        if (space.size() > 0 && Relation(*task.model).terms.size() < most_terms) {
            task.properties = random_properties(sample.model, space, random, draw);
            task.properties.push_back({.name = "no deadlock", .text = "no deadlock"});
            std::ranges::move(logic::implicit_properties(sample.model.system->signature()),
                              std::back_inserter(task.properties));
            expect_same_answers(task, *sample.model.system, tally);
        }
    }
    return tally;
}

void expect_some(Tally tally, std::initializer_list<const char*> kinds) {
    for (const char* kind : kinds) {
        EXPECT_GT(tally[kind], 0) << kind;
    }
}

TEST(Smt, AgreesOnSafetyOfPedalModels) {
    expect_some(compare_engines("pedal", 40, random_safety), {"finite", "k-induction", "IC3", "warning"});
}

TEST(Smt, AgreesOnSafetyOfMachines) {
    expect_some(compare_engines("machine", 50, random_safety), {"finite", "k-induction", "IC3", "k-liveness"});
}

TEST(Smt, AgreesOnScxmlDocuments) {
    expect_some(compare_engines("scxml", 12, random_safety), {"finite", "k-liveness"});
}

TEST(Smt, AgreesOnLtlOfPedalModels) {
    expect_some(compare_engines("pedal", 25, random_ltl), {"finite", "stays", "lasso", "k-liveness", "warning"});
}

TEST(Smt, AgreesOnLtlOfMachines) {
    expect_some(compare_engines("machine", 30, random_ltl), {"finite", "lasso", "k-liveness"});
}

const char* const counter = R"(
    semantics BTS { macro = simple }
    var n: 0..15
    state Counting { when n < 12 { n := n + 1 } }
)";

Notes notes_on(const char* machine, const std::vector<std::string>& texts, std::optional<std::uint64_t> depth = {}) {
    const notations::Model model = test::machine_model(machine);
    return notes_on({model.kernel, {}, parsed(model, texts), depth});
}

TEST(Smt, SaysHowDeepItLookedWithinABound) {
    const std::vector<std::string> texts{"always n < 9", "reachable n == 9", "ltl G (n == 8 -> X n == 0)"};
    for (const auto& [property, answer] : notes_on(counter, texts, 8).answers) {
        EXPECT_EQ(answer.holds, std::nullopt) << property;
        EXPECT_EQ(answer.depth, 8) << property;
    }
    for (const auto& [property, answer] : notes_on(counter, texts, 9).answers) {
        EXPECT_EQ(answer.holds, property == 1);
        EXPECT_EQ(answer.trail.value().steps.size(), 9) << property;
    }
    EXPECT_EQ(notes_on(counter, {"ltl F n == 13"}, 10).answers[0].depth, 10);
    EXPECT_EQ(notes_on(counter, {"ltl F n == 13"}, 12).answers[0].trail.value().loop, 12);
    EXPECT_EQ(notes_on(counter, {"always n <= 12"}, 3).answers[0].holds, true);
}

TEST(Smt, FindsDeadlocksWhereArgumentsAreTooManyToTry) {
    const std::string rules = R"(
        semantics CSP
        var n: 0..5
        input enter(0..4000)
        state Locked { on enter(code) when code * 7 % 4001 == n * 13 + 500 )";
    const std::vector<logic::Property> no_deadlock{{.name = "no deadlock"}};
    const auto answer_with = [&](const char* rest) {
        return notes_on({test::machine_model(rules + rest).kernel, {}, no_deadlock}).answers[0];
    };
    EXPECT_EQ(answer_with("{ n := (n + 1) % 6 } }").holds, true);
    EXPECT_EQ(answer_with("and n < 4 { n := n + 1 } }").trail.value().steps.size(), 4);
}

TEST(Smt, TellsWhetherEveryMacroStepEnds) {
    const auto answer_with = [](const std::string& guard) {
        const notations::Model model = test::machine_model(
            "semantics SCXML\nvar n: 0..7\ninput go\nstate Idle { on go goto Busy { n := 0 } }\n"
            "state Busy { when n == 7 goto Idle\n when " +
            guard + " { n := (n + 1) % 8 }\n when n == 5 { n := 2 } }");
        const logic::Property ends = logic::implicit_properties(model.system->signature()).back();
        const Answer answer = notes_on({model.kernel, {}, {ends}}).answers[0];
        if (answer.trail) {
            confirm(*answer.trail, ends, *kernel::interpret(model.kernel));
        }
        return answer;
    };
    EXPECT_EQ(answer_with("n < 7").holds, true);
    const Trail endless = answer_with("n < 5").trail.value();
    EXPECT_EQ(endless.steps.size() - endless.loop.value(), 4);
}

TEST(Smt, NamesWhatItDoesNotTake) {
    Notes notes = notes_on(counter, {"ctl AG EF n == 12", "mcf [true*]<true>true", "reachable n == 2"});
    EXPECT_THAT(notes.answers[0].reason, HasSubstr("CTL"));
    EXPECT_THAT(notes.answers[1].reason, HasSubstr("mu-calculus"));
    EXPECT_FALSE(notes.answers[0].holds || notes.answers[1].holds);
    EXPECT_EQ(notes.answers[2].holds, true);
}

}  // namespace
}  // namespace lockstep::symbolic
