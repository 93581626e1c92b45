#include "testing/complete.hpp"

#include <gtest/gtest.h>

#include <array>

#include "base/random.hpp"
#include "kernel/branches.hpp"
#include "support.hpp"

namespace lockstep::testing {
namespace {

constexpr std::size_t inputs = 2;

struct Cell {
    std::size_t output;
    std::size_t target;
};

/// For each state and input the reactions that are allowed. A program has just one.
using Table = std::vector<std::array<std::vector<Cell>, inputs>>;

Table random_table(Random& random, std::size_t states, unsigned undefined, unsigned twice) {
    Table table(states);
    for (auto& row : table) {
        for (std::vector<Cell>& cells : row) {
            if (!random.percent(undefined)) {
                cells.push_back({random.percent(25) ? 1U : 0U, random.below(states)});
            }
            if (!cells.empty() && random.percent(twice)) {
                cells.push_back({1 - cells.front().output, random.below(states)});
            }
        }
    }
    return table;
}

/// One that mostly follows the model, with copies of states to hide a fault behind.
Table program_near(const Table& model, std::size_t states, Random& random) {
    Table program = random_table(random, states, 0, 0);
    for (std::size_t state = 0; state < states; ++state) {
        for (std::size_t input = 0; input < inputs; ++input) {
            if (const auto& cells = model[state % model.size()][input]; !cells.empty() && !random.percent(8)) {
                Cell cell = random.pick(cells);
                cell.target += cell.target + model.size() < states && random.percent(50) ? model.size() : 0;
                program[state][input] = {{cell.output, cell.target % states}};
            }
        }
    }
    return program;
}

notations::Model model_of(const Table& table) {
    lts::Alphabet labels;
    for (const char* text : {"?0", "?1", "!0", "!1"}) {
        labels.add({text, text[0] == '?' ? lts::Direction::input : lts::Direction::output});
    }
    std::vector<std::vector<Edge>> edges(table.size());
    for (std::size_t state = 0; state < table.size(); ++state) {
        for (LabelId input = 0; input < inputs; ++input) {
            for (const Cell cell : table[state][input]) {
                edges[state].push_back({input, static_cast<lts::StateId>(edges.size())});
                edges.push_back({{static_cast<LabelId>(inputs + cell.output), static_cast<lts::StateId>(cell.target)}});
            }
        }
    }
    lts::Graph graph(labels, edges.size());
    for (const std::vector<Edge>& out : edges) {
        std::ranges::copy(out, graph.expand_next(out.size()).begin());
    }
    return notations::as_model(std::move(graph));
}

/// The naive twin, which tries each pair of states that the two can be in.
bool conforms_to(const Table& model, const Table& program) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs{{0, 0}};
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        for (std::size_t input = 0; input < inputs; ++input) {
            const std::vector<Cell>& allowed = model[pairs[i].first][input];
            const Cell done = program[pairs[i].second][input].front();
            const auto match = std::ranges::find(allowed, done.output, &Cell::output);
            if (!allowed.empty() && match == allowed.end()) {
                return false;
            }
            if (!allowed.empty() && std::ranges::count(pairs, std::pair{match->target, done.target}) == 0) {
                pairs.emplace_back(match->target, done.target);
            }
        }
    }
    return true;
}

class TableDriver final : public Driver {
  public:
    struct Killed {};

    TableDriver(Specification& specification, const Table& program, Budget& budget)
        : Driver(specification, Coverage(specification, Measure::states), UINT64_MAX, budget), program_(program) {}

    bool attempt(const std::function<void()>& work) override {
        work();
        return true;
    }

    void finish() override {}

  private:
    void play(LabelId opening, std::span<const Edge> /*hoped*/) override {
        if (opening == restart) {
            state_ = 0;
            return;
        }
        const Cell cell = program_[state_][specification().line(opening) == "0" ? 0 : 1].front();
        state_ = cell.target;
        const LabelId output = specification().find(std::to_string(cell.output), lts::Direction::output).value();
        const auto next = specification().after(specification().after(belief(), opening).value(), output);
        next ? move_to(*next) : throw Killed{};
    }

    const Table& program_;
    std::size_t state_ = 0;
};

TEST(Complete, NoWrongProgramWithinTheGuaranteePasses) {
    std::size_t killed = 0;
    std::size_t plain = 0;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        Random random(seed);
        const Table table = random_table(random, random.between(1, 4), seed % 3 == 1 ? 20 : 0, seed % 3 == 2 ? 20 : 0);
        const std::size_t extra = random.below(3);
        const Table program = program_near(table, table.size() + random.below(extra + 1), random);
        const notations::Model model = model_of(table);
        Budget budget;
        Diagnostics diagnostics;
        Specification specification(model, {}, budget, diagnostics);
        TableDriver driver(specification, program, budget);
        const bool conforms = conforms_to(table, program);
        try {
            const Guarantee guarantee = test_completely(driver, extra, budget);
            const bool is_promised = guarantee.is_plain && program.size() <= guarantee.states;
            ASSERT_TRUE(conforms || !is_promised) << "seed " << seed;
            ASSERT_TRUE(guarantee.is_plain || seed % 3 != 0) << "seed " << seed;
            plain += is_promised ? 1 : 0;
        } catch (const TableDriver::Killed&) {
            ASSERT_FALSE(conforms) << "seed " << seed;
            ++killed;
        }
    }
    EXPECT_GT(killed, 60U);
    EXPECT_GT(plain, 60U);
}

TEST(Branches, TheDistanceIsZeroJustWhereABranchIsTaken) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const notations::Model model = test::pedal_model(test::random_pedal(seed));
        const kernel::Branches branches(*model.kernel);
        for (const std::vector<data::Value>& values : test::NaiveSpace(*model.system).values) {
            for (std::size_t branch = 0; branch < branches.all().size(); ++branch) {
                const std::size_t command = branches.all()[branch].command;
                const bool is_taken = data::evaluate(model.kernel->commands[command].guard, values) != 0 &&
                                      std::ranges::count(branches.taken(command, values), branch) > 0;
                ASSERT_EQ(branches.distance(branch, values) == 0, is_taken) << "seed " << seed;
            }
        }
    }
}

}  // namespace
}  // namespace lockstep::testing
