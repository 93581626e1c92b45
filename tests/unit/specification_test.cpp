#include "testing/specification.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace lockstep::testing {
namespace {

/// Half of its steps are internal, so that it has cycles of them.
notations::Model random_model(Random& random) {
    lts::Alphabet labels;
    labels.add({"tau", lts::Direction::internal});
    labels.add({"?a", lts::Direction::input});
    labels.add({"?b", lts::Direction::input});
    labels.add({"!x", lts::Direction::output});
    const std::size_t states = 2 + random.below(8);
    lts::Graph graph(labels, states);
    for (std::size_t state = 0; state < states; ++state) {
        for (Edge& edge : graph.expand_next(1 + random.below(3))) {
            edge = {static_cast<LabelId>(random.percent(50) ? 0 : 1 + random.below(3)),
                    static_cast<lts::StateId>(random.below(states))};
        }
    }
    return notations::as_model(std::move(graph));
}

TEST(Specification, AllowsTheSameWhetherItIsStoredOrNot) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const notations::Model model = random_model(random);
        Budget budget;
        Diagnostics diagnostics;
        Specification stored(model, {}, budget, diagnostics);
        Specification visited(model, {.stored = false}, budget, diagnostics);
        std::set<std::pair<Belief, Belief>> seen;
        for (std::vector<std::pair<Belief, Belief>> open{{Specification::start, Specification::start}};
             !open.empty();) {
            const auto [here, there] = open.back();
            open.pop_back();
            for (const LabelId label :
                 {*stored.find("a", lts::Direction::input), *stored.find("b", lts::Direction::input),
                  *stored.find("x", lts::Direction::output), delta}) {
                const std::optional<Belief> left = stored.after(here, label);
                const std::optional<Belief> right = visited.after(there, label);
                ASSERT_EQ(left.has_value(), right.has_value()) << "seed " << seed << ", " << stored.text(label);
                if (left && right && seen.emplace(*left, *right).second) {
                    open.emplace_back(*left, *right);
                }
            }
        }
    }
}

}  // namespace
}  // namespace lockstep::testing
