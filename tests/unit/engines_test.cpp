#include "engines/engines.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ranges>
#include <regex>
#include <set>
#include <thread>

#include "engines/evidence.hpp"
#include "engines/workers.hpp"
#include "kernel/interpreter.hpp"
#include "logic/check.hpp"
#include "logic/implicit.hpp"
#include "notations/file_types.hpp"
#include "notations/machine/load.hpp"
#include "notations/scxml/reader.hpp"
#include "samples.hpp"
#include "support.hpp"
#include "twins/harness.hpp"
#include "twins/mu.hpp"
#include "twins/temporal.hpp"

namespace lockstep::engines {
namespace {

using Kind = logic::Property::Kind;
using logic::Property;
using logic::Result;

constexpr std::size_t most_states = 600;

/// The solver is slow on tangled models, however few states they have.
constexpr std::size_t most_smt_statements = 100;
constexpr std::uint64_t smt_depth = 8;

/// Only a hang takes this long.
constexpr std::chrono::seconds patience(60);

/// Two regions with a variable each, which sometimes read the other's. Most charts have unknowns.
std::string random_scxml(Random& random) {
    const auto filled = [&](const auto& shapes, char own) {
        const char read = random.percent(85) ? own : static_cast<char>('x' + 'y' - own);
        const char* const value = random.percent(25) ? "unknown()" : "1";
        return fmt::format(fmt::runtime(random.pick(shapes)), own, read, value);
    };
    constexpr std::array guards{"true", "true", "{1} == {2}", "{1} != {2}", "In('{1}1')"};
    constexpr std::array actions{"", R"(<assign location="{0}" expr="({1} + 1) % 3"/>)",
                                 R"(<assign location="{0}" expr="{2}"/>)", R"(<send event="o{0}" target="#_parent"/>)"};
    constexpr std::array events{R"(event="a")", R"(event="b")", R"(event="c")", R"(event="a b")"};
    std::string text = R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">)"
                       R"(<datamodel><data id="x" expr="0"/><data id="y" expr="0"/></datamodel><parallel id="p">)";
    for (const char region : {'x', 'y'}) {
        text += fmt::format("\n<state id=\"in_{}\">", region);
        for (int state = 0; state < 3; ++state) {
            text += fmt::format("\n<state id=\"{}{}\">", region, state);
            for (std::size_t count = random.between(1, 2); count > 0; --count) {
                text += fmt::format("<transition {} ", random.percent(5) ? "" : random.pick(events));
                text += fmt::format("cond=\"{}\" ", filled(guards, region));
                text += fmt::format("target=\"{}{}\">", region, random.below(3));
                text += filled(actions, region) + "</transition>";
            }
            text += "</state>";
        }
        text += "</state>";
    }
    return text + "</parallel></scxml>\n";
}

test::Sample random_model(const std::string& notation, Random& random) {
    if (notation != "unknowns") {
        return test::random_sample(notation, random);
    }
    Diagnostics unheard;
    const std::string text = random_scxml(random);
    return {machine::load(scxml::read(Source::from_text("model.scxml", text), {}, unheard), unheard), text};
}

Subject subject_of(const notations::Model& model, const lts::Relabelling& relabelling = {}) {
    return {lts::relabelled(model.system, relabelling), lts::relabelled(model.semantics, relabelling), model.kernel,
            relabelling};
}

std::vector<Property> properties_of(const notations::Model& model, const std::vector<std::string>& texts) {
    Diagnostics unheard;
    return notations::load_properties(model, {}, texts, unheard);
}

std::string random_property(const twin::Space& space, Random& random) {
    const auto test = [&] {
        const std::size_t number = random.below(space.variables.size());
        const data::Variable& variable = space.variables[number];
        const std::string value = variable.type->spell(random.pick(space.values)[number]);
        return fmt::format("{} {} {}", variable.name, random.percent(50) ? "==" : "!=", value);
    };
    const std::size_t kind = random.below(6);
    if (kind < 3) {
        const std::string first = test();
        return fmt::format("{} {} {} {}", kind < 2 ? "always" : "reachable", first, kind < 2 ? "or" : "and", test());
    }
    const std::size_t size = random.between(1, 4);
    if (kind == 3) {
        const twin::Mu formula =
            random.percent(30) ? twin::random_safety(space, random) : twin::random_mu(space, random, size);
        return "mcf " + twin::print(formula, space, random);
    }
    const twin::Logic logic = kind == 4 ? twin::Logic::ltl : twin::Logic::ctl;
    const std::string formula = twin::print(twin::random_formula(logic, space, random, size), space, random);
    const twin::Fairness fairness = random.percent(25) ? twin::random_fairness(space, random) : twin::Fairness();
    return (kind == 4 ? "ltl " : "ctl ") + formula + twin::print(fairness, space, random);
}

std::size_t statements_in(const kernel::Model& model) {
    std::size_t count = 0;
    for (const kernel::Command& command : model.commands) {
        kernel::for_each_statement(command.body, [&](const kernel::Statement&) { ++count; });
    }
    return count;
}

/// A random model of a few hundred states at most, perhaps relabelled, and what is asked of it.
struct Sample {
    Sample(const std::string& notation, std::uint64_t seed, std::size_t largest = SIZE_MAX) {
        Random random(seed);
        twin::Space space;
        while (space.size() < 4 || space.variables.empty()) {
            test::Sample drawn = random_model(notation, random);
            model = std::move(drawn.model);
            if (notation != "unknowns" && statements_in(*model.kernel) > largest) {
                continue;
            }
            const lts::Relabelling relabelling =
                random.percent(25) ? test::random_relabelling(model.system->signature().labels, random)
                                   : lts::Relabelling();
            text = fmt::format("{}\n// hidden: {}\n// renamed: {}", drawn.text, fmt::join(relabelling.hidden, ", "),
                               fmt::join(std::views::keys(relabelling.renamed), ", "));
            subject = subject_of(model, relabelling);
            space = twin::space_of(*subject.system, most_states);
        }
        model.system = subject.system;
        model.semantics = subject.semantics;
        properties = logic::implicit_properties(subject.system->signature());
        std::ranges::for_each(properties, [](Property& property) { property.is_implicit = false; });
        add("no deadlock");
        for (int attempt = 0; attempt < 40 && properties.size() < 8; ++attempt) {
            add(random_property(space, random));
        }
    }

    /// The variables for a machine's states are named by their values. Some others have no name that a user can write.
    void add(std::string property) {
        static const std::regex is_in(R"([\w.]+ state == (\w+))");
        static const std::regex is_not_in(R"([\w.]+ state != (\w+))");
        property = std::regex_replace(std::regex_replace(property, is_in, "$1"), is_not_in, "(!$1)");
        try {
            properties.push_back(properties_of(model, {property}).front());
        } catch (const InputError&) {
            return;
        }
    }

    std::string text;
    notations::Model model;
    Subject subject;
    std::vector<Property> properties;
};

std::vector<Result> results_of(const Subject& subject, std::span<const Property> properties, const Request& request) {
    Budget budget({.timeout = patience});
    Diagnostics unheard;
    logic::Findings findings = check(subject, properties, request, budget, unheard);
    EXPECT_EQ(findings.extent.stopped, std::nullopt);
    return std::move(findings.results);
}

/// The length of a run that decides a property whatever follows it.
std::optional<std::size_t> safety_length(const Result& result) {
    const bool is_finite = result.holds && result.run && !result.loop && !result.is_branching;
    return is_finite ? std::optional(result.run->moves.size()) : std::nullopt;
}

/// Compares an engine's results with those of a plain explicit search.
struct Comparison {
    void add(const Sample& sample, const Request& request, const Result& wanted, const Result& got) {
        const Property& property = *wanted.property;
        SCOPED_TRACE(property.text);
        const bool has_unknowns = sample.model.kernel->traits.guessed.has_value();
        ++asked;
        if (!got.holds) {
            EXPECT_TRUE(!got.reason.empty() || got.depth) << "nothing explains that there is no verdict";
            const bool may_decline = request.engine == Engine::smt ||
                                     (request.engine == Engine::bdd && (has_unknowns || property.kind == Kind::mcf));
            EXPECT_TRUE(may_decline || !wanted.holds) << got.reason;
            EXPECT_FALSE(got.depth && !has_unknowns && !property.is_temporal() &&
                         safety_length(wanted).value_or(SIZE_MAX) <= *got.depth);
            return;
        }
        kinds.insert(property.kind);
        ++(*got.holds ? held : failed);
        sliced += got.dropped ? 1 : 0;
        EXPECT_EQ(got.holds, wanted.holds);
        if (got.run || property.kind != Kind::reachable) {
            twin::expect_real_evidence(sample.model, got);
        }
        if (!has_unknowns && (!property.is_temporal() || (safety_length(got) && safety_length(wanted)))) {
            EXPECT_EQ(safety_length(got), safety_length(wanted));
        }
    }

    std::size_t asked = 0;
    std::size_t held = 0;
    std::size_t failed = 0;
    std::size_t sliced = 0;
    std::set<Kind> kinds;  // of those with a verdict
};

class RandomModels : public testing::TestWithParam<std::string> {
  protected:
    /// LOCKSTEP_MODELS asks for more. A machine that SCXML can express takes long to draw.
    static std::uint64_t model_count(std::uint64_t usual) {
        const char* const asked = std::getenv("LOCKSTEP_MODELS");
        return asked != nullptr        ? std::stoull(asked)
               : GetParam() == "scxml" ? std::min<std::uint64_t>(usual, 10)
                                       : usual;
    }

    /// With `is_one_by_one`, no property keeps the whole model in use for the others.
    static Comparison compare(const Request& request, std::uint64_t models, bool is_one_by_one = false) {
        Comparison comparison;
        for (std::uint64_t seed = 0; seed < model_count(models); ++seed) {
            const Sample sample(GetParam(), seed, request.engine == Engine::smt ? most_smt_statements : SIZE_MAX);
            SCOPED_TRACE(fmt::format("seed {}\n{}", seed, sample.text));
            const std::span<const Property> all = sample.properties;
            const std::vector<Result> wanted =
                results_of(sample.subject, all, {.engine = Engine::explicit_, .slices = false});
            for (std::size_t first = 0, count = is_one_by_one ? 1 : all.size(); first < all.size(); first += count) {
                std::vector<Result> got;
                EXPECT_NO_THROW(got = results_of(sample.subject, all.subspan(first, count), request)) << fmt::format(
                    "{}", fmt::join(all.subspan(first, count) | std::views::transform(&Property::text), "\n"));
                for (std::size_t i = 0; i < got.size(); ++i) {
                    comparison.add(sample, request, wanted[first + i], got[i]);
                }
            }
            if (HasFailure()) {
                return comparison;
            }
        }
        EXPECT_GT(comparison.held, comparison.asked / 12);
        EXPECT_GT(comparison.failed, comparison.asked / 12);
        EXPECT_GE(comparison.kinds.size(), request.engine == Engine::smt ? 3 : 6);
        return comparison;
    }
};

TEST_P(RandomModels, SlicesKeepTheExplicitVerdicts) {
    const Comparison comparison = compare({.engine = Engine::explicit_, .head_start = 0}, 60, true);
    EXPECT_GT(comparison.sliced, comparison.asked / 12);
}

TEST_P(RandomModels, SlicesTakeTurnsWithTheWholeModel) { compare({.engine = Engine::explicit_, .head_start = 6}, 40); }

TEST_P(RandomModels, BddsAgreeOnTheWholeModel) {
    EXPECT_EQ(compare({.engine = Engine::bdd, .slices = false}, 40).sliced, 0);
}

TEST_P(RandomModels, BddsAgreeOnSlices) { EXPECT_GT(compare({.engine = Engine::bdd}, 40).sliced, 0); }

TEST_P(RandomModels, SmtAgreesOnTheWholeModel) {
    EXPECT_EQ(compare({.engine = Engine::smt, .depth = smt_depth, .slices = false}, 8).sliced, 0);
}

TEST_P(RandomModels, SmtAgreesOnSlices) {
    EXPECT_GT(compare({.engine = Engine::smt, .depth = smt_depth}, 8, true).sliced, 0);
}

TEST_P(RandomModels, AllEnginesTogetherAgree) { compare({.head_start = 0, .smt_delay = {}}, 25); }

TEST_P(RandomModels, BddsCountAndWarnAsTheExplicitEngineDoes) {
    for (std::uint64_t seed = 0; seed < model_count(40) && !HasFailure(); ++seed) {
        const Sample sample(GetParam(), seed);
        const auto census = [&](const Request& request) {
            Budget budget({.timeout = patience});
            Diagnostics diagnostics;
            const explore::Extent extent = count(sample.subject, request, budget, diagnostics).extent;
            EXPECT_TRUE(extent.complete && !extent.stopped);
            std::multiset<std::string> facts{counted(extent.states.value(), "state"),
                                             counted(extent.transitions.value(), "transition")};
            std::ranges::for_each(diagnostics.take(), [&](const Diagnostic& one) { facts.insert(one.message); });
            return facts;
        };
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, sample.text));
        EXPECT_EQ(census({.engine = Engine::bdd}), census({.engine = Engine::explicit_}));
        EXPECT_EQ(census({.head_start = 0}), census({.engine = Engine::explicit_}));
    }
}

INSTANTIATE_TEST_SUITE_P(Engines, RandomModels, testing::Values("pedal", "machine", "scxml", "unknowns"),
                         [](const auto& info) { return info.param; });

/// `a` and `b` are independent. Each flips with its own input.
class Evidence : public testing::Test {
  protected:
    /// The steps of the model that have these labels.
    static symbolic::Trail trail_of(const std::shared_ptr<const kernel::Model>& model,
                                    const std::vector<std::string>& labels) {
        const std::unique_ptr<lts::System> system = kernel::interpret(model);
        symbolic::Trail trail;
        for (lts::State at = system->initial(); const std::string& label : labels) {
            const std::vector<lts::Move> moves = lts::Walker(*system).moves(at);
            at = std::ranges::find(moves, system->signature().labels.find(label).value(), &lts::Move::label)->target;
            trail.steps.push_back({at});
        }
        return trail;
    }

    std::optional<Result> confirm(const std::string& property, std::optional<symbolic::Trail> trail,
                                  const kernel::Slice& slice) {
        return confirm_answer({false, std::move(trail)}, properties_of(model, {property}).front(), slice,
                              subject_of(model), budget);
    }

    notations::Model model = test::pedal_model(R"(
        InActions: A B
        Boolean variables: a b
        Init: a := false; b := false;
        Rule: A guard: true do: a := not a;
        Rule: B guard: true do: b := not b;)");
    kernel::Slice whole = kernel::unsliced(model.kernel);
    std::string output = "output(Standby, NONE)";
    Budget budget;
};

TEST_F(Evidence, AVerdictNeedsARunThatShowsIt) {
    const symbolic::Trail sets_a = trail_of(model.kernel, {"A"});
    EXPECT_EQ(confirm("always not a", sets_a, whole).value().run.value().moves.size(), 1);
    EXPECT_THROW(confirm("always not a", std::nullopt, whole), std::logic_error);
    EXPECT_THROW(confirm("always not b", sets_a, whole), std::logic_error);
    EXPECT_THROW(confirm("no deadlock", sets_a, whole), std::logic_error);
    EXPECT_THROW(confirm("ltl F b", sets_a, whole), std::logic_error);
}

TEST_F(Evidence, AStepMustBeOneOfTheModel) {
    symbolic::Trail leap = trail_of(model.kernel, {"A", output, "B"});
    leap.steps.erase(leap.steps.begin(), leap.steps.begin() + 2);
    EXPECT_THROW(confirm("always not b", leap, whole), std::logic_error);
}

TEST_F(Evidence, TheLoopOfASliceIsRepeatedUntilTheWholeModelReturns) {
    const kernel::Slice slice = kernel::Slicer(model.kernel).slice({kernel::Detail::steps, {0}});
    ASSERT_EQ(model.kernel->variables[0].name, "a");
    symbolic::Trail idle = trail_of(slice.model, {"B", output});
    idle.loop = 0;
    const Result result = confirm("ltl F a", idle, slice).value();
    EXPECT_EQ(result.run.value().moves.size(), 4);
    EXPECT_EQ(result.loop, 0);
}

TEST(Workers, OneThatIgnoresItsBudgetIsLeftBehind) {
    const auto is_released = std::make_shared<std::atomic<bool>>();
    {
        Budget budget;
        Workers workers(budget);
        workers.start(Engine::smt, [is_released](Budget&) { is_released->wait(false); });
        budget.cancel();
        EXPECT_TRUE(workers.wait([] { return false; }));
    }
    EXPECT_TRUE(has_stragglers());
    *is_released = true;
    is_released->notify_all();
}

TEST(Workers, AFailureReachesTheCaller) {
    Budget budget;
    Workers workers(budget);
    workers.start(Engine::bdd, [](Budget&) { throw std::logic_error("fault"); });
    EXPECT_THROW(workers.wait([] { return false; }), std::logic_error);
}

TEST(Workers, OneThatGaveWayStartsAgainWithAllTheMemory) {
    constexpr std::uint64_t limit = std::uint64_t{1} << 30;
    const auto limits = std::make_shared<std::vector<std::uint64_t>>();
    Budget budget({.max_memory = limit});
    Workers workers(budget);
    workers.start(Engine::bdd, [limits](Budget& own) {
        limits->push_back(own.memory_limit());
        own.require_memory(limit);
    });
    workers.end_explicit_search();
    EXPECT_TRUE(workers.wait([] { return false; }));
    EXPECT_EQ(*limits, (std::vector{budget.memory_limit() / 2, budget.memory_limit()}));
}

/// Static objects must outlive the engines.
class Stragglers : public testing::Environment {
    void TearDown() override {
        while (has_stragglers()) {
            std::this_thread::yield();
        }
    }
};

const testing::Environment* const stragglers = testing::AddGlobalTestEnvironment(new Stragglers);

}  // namespace
}  // namespace lockstep::engines
