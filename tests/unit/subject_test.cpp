#include <gtest/gtest.h>

#include <map>
#include <set>

#include "kernel/branches.hpp"
#include "samples.hpp"
#include "support.hpp"
#include "testing/intentions/formula.hpp"
#include "testing/subject/model_subject.hpp"

namespace lockstep::testing {
namespace {

using lts::Direction;
using lts::Subject;
using States = std::set<lts::State>;
using Answers = std::map<std::vector<std::string>, States>;

/// The reactions of a model's direct interpreter, by their definition.
struct Twin {
    const lts::System& system;
    lts::Relabelling relabelling;
    lts::Walker walker{system};
    bool is_restless = false;
    std::map<lts::State, std::vector<lts::Move>> known;

    const std::vector<lts::Move>& moves(const lts::State& state) {
        return known.contains(state) ? known.at(state) : known[state] = walker.moves(state);
    }

    lts::Label label(const lts::Move& move) const { return relabelling.apply(system.signature().labels[move.label]); }

    States closure(const lts::State& state) {
        States all{state};
        for (std::vector<lts::State> open{state}; !open.empty();) {
            const std::vector<lts::Move>& steps = moves(open.back());
            open.pop_back();
            for (const lts::Move& move : steps) {
                if (label(move).direction == Direction::internal && all.insert(move.target).second) {
                    open.push_back(move.target);
                }
            }
        }
        return all;
    }

    std::vector<lts::Move> weak_moves(const lts::State& state, Direction direction) {
        std::vector<lts::Move> all;
        for (const lts::State& next : closure(state)) {
            std::ranges::copy_if(moves(next), std::back_inserter(all),
                                 [&](const lts::Move& move) { return label(move).direction == direction; });
        }
        return all;
    }

    void settle(const lts::State& state, std::vector<std::string> outputs, States path, Answers& answers) {
        is_restless = is_restless || !path.insert(state).second;
        for (const lts::State& next : is_restless ? States() : closure(state)) {
            if (weak_moves(next, Direction::output).empty() &&
                std::ranges::all_of(closure(next),
                                    [&](const lts::State& far) { return closure(far).contains(next); })) {
                answers[outputs].insert(next);
            }
        }
        for (const lts::Move& move : is_restless ? std::vector<lts::Move>() : weak_moves(state, Direction::output)) {
            outputs.emplace_back(lts::label_key(lts::unmarked(label(move))));
            settle(move.target, outputs, path, answers);
            outputs.pop_back();
        }
    }

    Answers step(const States& states, const std::string& input) {
        Answers answers;
        for (const lts::State& state : states) {
            for (const lts::Move& move : weak_moves(state, Direction::input)) {
                if (lts::label_key(lts::unmarked(label(move))) == lts::label_key(input)) {
                    settle(move.target, {}, {}, answers);
                }
            }
        }
        return answers;
    }
};

Subject::Call random_input(Subject& subject, Random& random) {
    Subject::Call call{random.below(subject.signature().inputs.size())};
    for (const Subject::SortId sort : subject.signature().inputs[call.event].parameters) {
        const std::optional<Subject::Value> value = subject.value(sort, random.below(4));
        call.arguments.push_back(value ? *value : subject.value(sort, 0).value());
    }
    return call;
}

/// Walks both at random, and returns how many answers were compared.
std::size_t compare(const notations::Model& model, const lts::Relabelling& relabelling, Random& random) {
    Budget budget;
    Diagnostics diagnostics;
    const std::unique_ptr<Subject> subject = subject_of(model, relabelling, {}, budget, diagnostics);
    Twin twin{*model.semantics, relabelling};
    Answers expected;
    twin.settle(model.semantics->initial(), {}, {}, expected);
    std::function<std::vector<Subject::Reaction>()> react = [&] { return subject->start(); };
    States twin_states;
    std::set<Subject::State> states;
    std::size_t compared = 0;
    for (int steps = 0; steps < 12 && !twin.is_restless && !subject->signature().inputs.empty(); ++steps) {
        std::map<std::vector<std::string>, std::set<Subject::State>> found;
        for (const Subject::Reaction& reaction : react()) {
            std::vector<std::string> outputs(reaction.outputs.size());
            std::ranges::transform(reaction.outputs, outputs.begin(), [&](const Subject::Call& output) {
                return lts::label_key(intentions::spell(*subject, subject->signature().outputs, output));
            });
            found[outputs].insert(reaction.target);
        }
        EXPECT_TRUE(
            std::ranges::equal(found, expected, [](const auto& a, const auto& b) { return a.first == b.first; }));
        compared += found.size();
        if (!found.empty()) {
            const auto chosen = std::next(found.begin(), static_cast<std::ptrdiff_t>(random.below(found.size())));
            states = chosen->second;
            twin_states = expected[chosen->first];
        }
        const Subject::Call input = random_input(*subject, random);
        expected = twin.step(twin_states, intentions::spell(*subject, subject->signature().inputs, input));
        react = [&, input] {
            std::vector<Subject::Reaction> all;
            for (const Subject::State state : states) {
                const std::vector<Subject::Reaction> some = subject->step(state, input);
                EXPECT_EQ(subject->ways(state, input).size(), some.size());
                all.insert(all.end(), some.begin(), some.end());
            }
            return all;
        };
    }
    if (twin.is_restless) {
        EXPECT_THROW(react(), InputError);
    }
    return compared;
}

TEST(Subject, ReactsAsItsTwinOnRandomGraphs) {
    lts::Alphabet labels;
    for (const char* text : {"?a", "?b(1)", "?b(2)", "!x", "!y(red)"}) {
        labels.add({text, text[0] == '?' ? Direction::input : Direction::output});
    }
    labels.add({"tau", Direction::internal});
    std::size_t compared = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const std::size_t states = 2 + random.below(8);
        lts::Graph graph(labels, states);
        for (std::size_t state = 0; state < states; ++state) {
            for (lts::Edge& edge : graph.expand_next(1 + random.below(3))) {
                edge = {static_cast<lts::LabelId>(random.below(random.percent(40) ? 3 : labels.size())),
                        static_cast<lts::StateId>(random.below(states))};
            }
        }
        compared += compare(notations::as_model(std::move(graph)), {}, random);
    }
    EXPECT_GT(compared, 500);
}

TEST(Subject, ReactsAsTheDirectInterpreterOfEachLoweredNotation) {
    for (const std::string& notation : test::lowered_notations) {
        std::size_t compared = 0;
        for (std::uint64_t seed = 0; seed < 25; ++seed) {
            Random random(seed);
            const test::Sample sample = test::random_sample(notation, random);
            SCOPED_TRACE(sample.text);
            lts::Relabelling relabelling;
            if (seed % 4 == 0) {
                relabelling.hidden = {sample.model.semantics->signature().labels[0].text};
            }
            compared += compare(sample.model, relabelling, random);
        }
        EXPECT_GT(compared, 100) << notation;
    }
}

TEST(Subject, TwoStepsOfAHandlerShareAWayJustIfTheyTakeTheSameBranches) {
    std::size_t most_ways = 0;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const notations::Model model = test::pedal_model(test::random_pedal(seed));
        Budget budget;
        Diagnostics diagnostics;
        const std::unique_ptr<Subject> subject = subject_of(model, {}, {}, budget, diagnostics);
        const kernel::Branches branches(*model.kernel);
        Twin twin{*model.system};
        Random random(seed);
        Subject::State state = subject->start().front().target;
        lts::State words = model.system->initial();
        std::map<std::uint64_t, std::vector<std::size_t>> by_way;
        std::map<std::vector<std::size_t>, std::uint64_t> by_branches;
        for (int steps = 0; steps < 60; ++steps) {
            const Subject::Call input = random_input(*subject, random);
            const std::string& name = subject->signature().inputs[input.event].name;
            for (const lts::Move& move : twin.moves(words)) {
                if (twin.label(move).text == name) {
                    const std::vector<std::size_t> taken = branches.taken(move.rule, model.system->values(words));
                    const std::uint64_t way = subject->ways(state, input).at(0);
                    EXPECT_EQ(by_way.try_emplace(way, taken).first->second, taken) << seed;
                    EXPECT_EQ(by_branches.try_emplace(taken, way).first->second, way) << seed;
                    state = subject->step(state, input).front().target;
                    words = *twin.step({words}, name).begin()->second.begin();
                }
            }
        }
        most_ways = std::max(most_ways, by_way.size());
    }
    EXPECT_GT(most_ways, 4);
}

}  // namespace
}  // namespace lockstep::testing
