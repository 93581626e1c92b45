// Each method of the SMT engine on its own, against a breadth-first search of random circuits.

#include <gtest/gtest.h>

#include <map>

#include "base/random.hpp"
#include "symbolic/smt/bounded.hpp"
#include "symbolic/smt/certificates.hpp"
#include "symbolic/smt/guesses.hpp"
#include "symbolic/smt/ic3.hpp"

namespace lockstep::symbolic::smt {
namespace {

constexpr std::size_t latch_count = 8;
constexpr std::size_t input_count = 2;

/// A state is a number with a bit for each latch.
struct Puzzle {
    explicit Puzzle(std::uint64_t seed) {
        Random random(seed);
        while (variables.size() < latch_count + input_count) {
            variables.push_back(circuit.fresh());
        }
        std::vector<Term> pool = variables;
        const auto any = [&] {
            const Term term = random.pick(pool);
            return gates.equal(term, Terms::boolean(random.percent(50)));
        };
        while (pool.size() < 35) {
            const std::array parts{any(), any(), any()};
            pool.push_back(random.percent(30)   ? gates.choice(parts[0], parts[1], parts[2])
                           : random.percent(20) ? gates.equal(parts[0], parts[1])
                                                : gates.both(parts[0], parts[1]));
        }
        std::size_t start = 0;
        for (std::size_t i = 0; i < latch_count; ++i) {
            start |= random.below(2) << i;
            const std::array parts{any(), any()};
            circuit.latch(variables[i], gates.choice(parts[0], parts[1], variables[i]), (start >> i & 1) != 0);
        }
        goal.gate = gates.all_of(std::array{any(), any(), any(), any()});
        std::vector<Term> roots = variables;
        roots.push_back(goal.gate);
        cone = circuit.cone_of(roots);
        explore(start);
    }

    Values values_at(std::size_t bits) const {
        Values values(gates.size());
        for (std::size_t i = 0; i < variables.size(); ++i) {
            values[variables[i]] = in_all_runs((bits >> i & 1) != 0);
        }
        circuit.evaluate(cone, values);
        return values;
    }

    void explore(std::size_t start) {
        distances[start] = 0;
        std::vector<std::size_t> queue{start};
        for (std::size_t head = 0; head < queue.size(); ++head) {
            for (std::size_t inputs = 0; inputs >> input_count == 0; ++inputs) {
                const Values values = values_at(queue[head] | inputs << latch_count);
                if (values[goal.gate] != 0 && !shortest) {
                    shortest = distances[queue[head]];
                }
                std::size_t next = 0;
                for (std::size_t i = 0; i < latch_count; ++i) {
                    next |= (values[circuit.find(variables[i])->next] & 1) << i;
                }
                if (distances.emplace(next, distances[queue[head]] + 1).second) {
                    queue.push_back(next);
                }
            }
        }
    }

    void expect_shortest(const Stimulus& run) const {
        bool is_at_goal = false;
        circuit.simulate(cone, run, [&](const Values& values) { is_at_goal = values[goal.gate] != 0; });
        EXPECT_TRUE(is_at_goal);
        EXPECT_EQ(run.size() - 1, shortest);
    }

    Terms gates;
    Circuit circuit{gates};
    std::vector<Term> variables;
    Goal goal;
    Circuit::Cone cone;
    std::map<std::size_t, std::size_t> distances;
    std::optional<std::size_t> shortest;
};

/// `test` tells whether the puzzle was of the kind that must not be rare.
void for_each_puzzle(std::uint64_t count, const std::function<bool(Context&, Puzzle&)>& test) {
    Budget budget;
    Context context(budget);
    std::uint64_t telling = 0;
    for (std::uint64_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Puzzle puzzle(seed);
        telling += test(context, puzzle) ? 1 : 0;
    }
    EXPECT_GT(telling, count / 25);
}

TEST(Circuits, Ic3FindsAShortestRunOrAnInvariant) {
    for_each_puzzle(300, [](Context& context, Puzzle& puzzle) {
        Ic3 ic3(context, puzzle.circuit, puzzle.goal, true);
        while (!ic3.run() && !ic3.lemmas()) {
            ic3.advance();
            EXPECT_LE(ic3.cleared(), puzzle.shortest.value_or(SIZE_MAX));
        }
        if (ic3.run()) {
            puzzle.expect_shortest(*ic3.run());
            return puzzle.shortest > 2;
        }
        EXPECT_FALSE(puzzle.shortest);
        EXPECT_TRUE(is_proof_by_invariant(context, puzzle.circuit, puzzle.goal.gate, *ic3.lemmas()));
        return false;
    });
}

TEST(Circuits, BoundedSearchFindsAShortestRun) {
    for_each_puzzle(150, [](Context& context, Puzzle& puzzle) {
        BoundedSearch search(context, puzzle.circuit, puzzle.goal, puzzle.cone);
        while (search.cleared() <= puzzle.shortest.value_or(4)) {
            if (const std::optional<Stimulus> run = search.advance()) {
                puzzle.expect_shortest(*run);
                return run->size() > 2;
            }
        }
        EXPECT_FALSE(puzzle.shortest);
        return false;
    });
}

TEST(Circuits, InductionProvesOnlyWhatHolds) {
    for_each_puzzle(150, [](Context& context, Puzzle& puzzle) {
        Induction induction(context, puzzle.circuit, puzzle.goal, puzzle.cone);
        std::size_t k = 0;
        while (!induction.has_succeeded() && induction.k() < 4) {
            k = induction.k();
            induction.advance();
        }
        const bool is_proof = induction.has_succeeded() && !puzzle.shortest;
        EXPECT_EQ(is_proof_by_induction(context, puzzle.circuit, puzzle.goal, k), is_proof);
        return is_proof && k > 0;
    });
}

TEST(Circuits, AnInvariantMustHoldAtFirstBeKeptAndRuleOutTheGoal) {
    Budget budget;
    Context context(budget);
    Terms gates;
    Circuit circuit(gates);
    const Term never = circuit.fresh();
    circuit.latch(never, never);
    const Term later = circuit.once(circuit.fresh());
    const auto is_proof = [&](Term goal, Term lemma) {
        return is_proof_by_invariant(context, circuit, goal, {&lemma, 1});
    };
    EXPECT_TRUE(is_proof(never, gates.negated(never)));
    EXPECT_FALSE(is_proof(gates.negated(never), never));
    EXPECT_FALSE(is_proof(later, gates.negated(later)));
    EXPECT_FALSE(is_proof(later, gates.negated(never)));
}

TEST(Circuits, GuessedFactsHoldInAllReachableStates) {
    for_each_puzzle(40, [](Context& context, Puzzle& puzzle) {
        const std::vector<Term> latches(puzzle.variables.begin(), puzzle.variables.begin() + latch_count);
        const std::vector<std::vector<Term>> cells{{latches.begin(), latches.begin() + 3},
                                                   {latches.begin() + 3, latches.end()}};
        add_guessed_facts(context, puzzle.circuit, cells, 10'000'000);
        const Term facts = puzzle.gates.all_of(puzzle.circuit.cone_of(latches).facts);
        puzzle.cone = puzzle.circuit.cone_of({&facts, 1});
        for (const auto& [state, distance] : puzzle.distances) {
            EXPECT_NE(puzzle.values_at(state)[facts], 0) << state;
        }
        return facts != Terms::truth;
    });
}

/// There are more pigeons than holes, which no solver of clauses can show in a lifetime.
TEST(Circuits, ALimitStopsTheSolverWithinOneQuestion) {
    Budget budget({.timeout = std::chrono::milliseconds(200)});
    Context context(budget);
    const auto ask = [&] {
        Solver solver(context);
        std::vector<std::vector<Literal>> pigeons;
        while (pigeons.size() <= 25) {
            std::vector<Literal> holes(25);
            std::ranges::generate(holes, [&] { return solver.fresh(); });
            solver.add(holes);
            for (const std::vector<Literal>& other : pigeons) {
                for (std::size_t hole = 0; hole < holes.size(); ++hole) {
                    solver.add({-holes[hole], -other[hole]});
                }
            }
            pigeons.push_back(holes);
        }
        solver.allows({});
    };
    EXPECT_EQ(until_stopped(ask), "at the time limit of 0.2 s");
}

}  // namespace
}  // namespace lockstep::symbolic::smt
