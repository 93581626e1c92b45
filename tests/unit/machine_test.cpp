// Random machines hold the direct interpreter, the kernel's interpreter and the compiled engine to one state space.
// LOCKSTEP_SEEDS=FIRST..LAST runs other seeds.

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "kernel/interpreter.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/random/random_machine.hpp"
#include "notations/machine/random/simplify.hpp"
#include "notations/machine/reader/read.hpp"

namespace lockstep::machine {
namespace {

using Edges = std::set<std::pair<std::string, std::size_t>>;

/// Past this, a machine is not compared.
constexpr std::size_t most_states = 3000;

struct Space {
    Space(const lts::System& system, std::size_t limit) {
        std::vector<lts::State> states{system.initial()};
        std::map<lts::State, std::size_t> numbers{{states[0], 0}};
        lts::Walker walker(system);
        for (std::size_t source = 0; source < states.size() && states.size() <= limit; ++source) {
            values.push_back(system.values(states[source]));
            edges.emplace_back();
            for (const lts::Move& move : walker.moves(states[source])) {
                const auto [entry, is_new] = numbers.try_emplace(move.target, states.size());
                if (is_new) {
                    states.push_back(move.target);
                }
                edges.back().emplace(system.signature().labels[move.label].text, entry->second);
                ++transitions;
            }
        }
        is_whole = values.size() == states.size();
    }

    std::vector<data::Cells> values;
    std::vector<Edges> edges;
    std::size_t transitions = 0;
    bool is_whole = false;
};

/// Strong bisimilarity, in which only states with the same values are alike.
bool are_bisimilar(const Space& left, const Space& right) {
    std::array<std::vector<std::size_t>, 2> blocks{std::vector<std::size_t>(left.values.size()),
                                                   std::vector<std::size_t>(right.values.size())};
    for (std::size_t count = 0;;) {
        std::map<std::tuple<std::size_t, data::Cells, Edges>, std::size_t> numbers;
        for (std::size_t side = 0; const Space* space : {&left, &right}) {
            const std::vector<std::size_t> before = blocks[side];
            for (std::size_t state = 0; state < before.size(); ++state) {
                Edges edges;
                for (const auto& [label, target] : space->edges[state]) {
                    edges.emplace(label, before[target]);
                }
                blocks[side][state] =
                    numbers.try_emplace({before[state], space->values[state], edges}, numbers.size()).first->second;
            }
            ++side;
        }
        if (std::exchange(count, numbers.size()) == numbers.size()) {
            return blocks[0][0] == blocks[1][0];
        }
    }
}

std::string listing(const Space& space) {
    std::string text;
    for (std::size_t state = 0; state < std::min<std::size_t>(space.values.size(), 24); ++state) {
        text += fmt::format("  {} ({}): {}\n", state, absl::StrJoin(space.values[state], " "),
                            absl::StrJoin(space.edges[state], ", ", absl::PairFormatter(" -> ")));
    }
    return text;
}

/// Puts into a chart what only SCXML can write. A choice goes by the name of a state, so that it outlasts shrinking.
class Variation {
  public:
    Variation(Chart& chart, std::uint64_t seed) : chart_(chart), seed_(seed) {
        const Semantics& semantics = chart.semantics;
        takes_unknowns_ = semantics.macro == Semantics::Macro::stable && !semantics.refuses_unused &&
                          !semantics.is_spontaneous && semantics.en_cond.op == Term::Op::guard_on_av &&
                          std::ranges::count(chart.states, Kind::rendezvous, &State::kind) == 0;
    }

    void run() {
        for (Transition& transition : chart_.transitions) {
            Random random = random_for(transition.source);
            transition.is_local = transition.is_local && random.percent(50);
            blur(transition.guard, random, 30);
            blur(transition.actions, random);
        }
        for (StateId id = 0; id < chart_.states.size(); ++id) {
            vary(id);
        }
    }

  private:
    Random random_for(StateId state) const {
        std::uint64_t seed = seed_;
        std::ranges::for_each(chart_.states[state].name, [&](char c) { seed = seed * 131 + c; });
        return Random(seed);
    }

    void blur(Condition& condition, Random& random, unsigned percent) const {
        if (takes_unknowns_ && random.percent(percent)) {
            condition = random.percent(50) ? Condition{condition.holds, data::truth(false)}
                                           : Condition{data::truth(true), condition.holds};
        }
    }

    void blur(std::vector<Action>& actions, Random& random) const {
        for (Action& action : actions) {
            if (action.kind == Action::Kind::conditional) {
                blur(action.condition, random, 60);
            }
        }
    }

    void vary(StateId id) {
        State& state = chart_.states[id];
        Random random = random_for(id);
        const bool keeps_timers = random.percent(60);
        std::erase_if(state.exit, [&](const Action& action) {
            if (action.kind != Action::Kind::stop_timer || !keeps_timers) {
                return false;
            }
            Timer& timer = chart_.timers[action.subject];
            timer.instances = random.between(1, 2);
            timer.delay = random.percent(20) ? 0 : timer.delay;
            return true;
        });
        blur(state.exit, random);
        if (is_exclusive(state.kind) && random.percent(30)) {
            state.initial = {random.between(id + 1, state.end - 1)};
        }
        if ((is_exclusive(state.kind) || is_history(state.kind)) && random.percent(50)) {
            const State& donor = chart_.states[is_history(state.kind) ? state.parent : id];
            std::ranges::copy_if(donor.exit, std::back_inserter(state.initial_actions),
                                 [](const Action& action) { return !action.condition.surely; });
        }
    }

    Chart& chart_;
    std::uint64_t seed_;
    bool takes_unknowns_ = false;
};

struct Finding {
    enum class Kind : std::uint8_t { agreement, invalid, too_large, disagreement };

    Kind kind = Kind::agreement;
    std::string detail;
    bool has_guessed = false;
};

Finding compare(const notations::Model& model) {
    const Space wanted(*model.semantics, most_states);
    if (!wanted.is_whole) {
        return {Finding::Kind::too_large};
    }
    const std::shared_ptr<const lts::System> plain = kernel::interpret(model.kernel);
    for (const auto& [name, system] : {std::pair("lowering", plain), std::pair("engine", model.system)}) {
        const Space found(*system, 2 * most_states);
        const bool is_alike = found.is_whole && are_bisimilar(wanted, found);
        if (!is_alike || found.values.size() != wanted.values.size() || found.transitions != wanted.transitions) {
            return {
                Finding::Kind::disagreement,
                fmt::format("the semantics has {} states and {} transitions:\n{}the {} has {} and {}, and is {}:\n{}",
                            wanted.values.size(), wanted.transitions, listing(wanted), name, found.values.size(),
                            found.transitions, is_alike ? "bisimilar" : "not bisimilar", listing(found))};
        }
    }
    const std::optional<std::size_t> guessed = model.semantics->signature().traits.guessed;
    return {.has_guessed = guessed && std::ranges::any_of(wanted.values, [&](const data::Cells& values) {
                               return values[*guessed] != 0;
                           })};
}

Finding judge(const std::string& text, std::optional<std::uint64_t> variation) {
    try {
        Diagnostics unheard;
        const std::shared_ptr<Chart> chart = read(Source::from_text("random.machine", text), {}, unheard);
        if (variation) {
            Variation(*chart, *variation).run();
        }
        return compare(load(chart, unheard));
    } catch (const InputError& error) {
        return {Finding::Kind::invalid, error.what()};
    } catch (const std::exception& error) {
        return {Finding::Kind::disagreement, error.what()};
    }
}

std::string shrunk(std::string text, const std::function<bool(const std::string&)>& keeps) {
    std::vector<std::string> candidates = simplified(text);
    for (std::size_t next = 0, tried = 0; tried++ < candidates.size();) {
        next %= candidates.size();
        if (keeps(candidates[next])) {
            text = candidates[next];
            candidates = simplified(text);
            tried = 0;
        } else {
            ++next;
        }
    }
    return text;
}

std::string evidence(const std::string& text, std::optional<std::uint64_t> variation) {
    const std::string least = shrunk(
        text, [&](const std::string& other) { return judge(other, variation).kind == Finding::Kind::disagreement; });
    return least + judge(least, variation).detail;
}

std::pair<std::uint64_t, std::uint64_t> seeds() {
    std::pair<std::uint64_t, std::uint64_t> range{1, 50};
    if (const char* given = std::getenv("LOCKSTEP_SEEDS")) {
        const std::pair<std::string, std::string> ends = absl::StrSplit(given, "..");
        EXPECT_TRUE(absl::SimpleAtoi(ends.first, &range.first) && absl::SimpleAtoi(ends.second, &range.second));
    }
    return range;
}

TEST(RandomMachines, HaveOneStateSpaceInEveryEngine) {
    const auto [first, last] = seeds();
    std::size_t varied = 0;
    std::size_t guessing = 0;
    for (std::uint64_t seed = first; seed <= last; ++seed) {
        Random random(seed);
        const std::string text = random_machine(random);
        const Finding plain = judge(text, {});
        ASSERT_NE(plain.kind, Finding::Kind::disagreement) << "seed " << seed << "\n" << evidence(text, {});
        ASSERT_EQ(plain.kind, Finding::Kind::agreement) << "seed " << seed << "\n" << text << plain.detail;

        const Finding other = judge(text, seed);
        ASSERT_NE(other.kind, Finding::Kind::disagreement) << "varied seed " << seed << "\n" << evidence(text, seed);
        varied += other.kind == Finding::Kind::agreement ? 1 : 0;
        guessing += other.has_guessed ? 1 : 0;
    }
    if (const std::uint64_t count = last - first + 1; count >= 50) {
        EXPECT_GT(varied, count * 3 / 4);
        EXPECT_GE(guessing, count / 20);
    }
}

TEST(RandomMachines, ShrinkToWhatMatters) {
    Random random(1);
    const auto is_wanted = [](const std::string& text) {
        return text.find(":=") != std::string::npos && judge(text, {}).kind != Finding::Kind::invalid;
    };
    std::string text;
    while (!is_wanted(text)) {
        text = random_machine(random);
    }
    const std::string least = shrunk(text, is_wanted);
    EXPECT_LE(std::ranges::count(least, '\n'), 12) << least;
}

}  // namespace
}  // namespace lockstep::machine
