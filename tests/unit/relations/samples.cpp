#include "samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "lts/graph_system.hpp"

namespace lockstep::relations {
namespace {

/// Draws from the first few visible actions, and `tau`.
struct Palette {
    Action operator()(Random& random) const {
        return random.percent(tau_chance) ? tau : static_cast<Action>(random.between(1, visible));
    }

    std::size_t visible;
    unsigned tau_chance;
};

template <class Iterator>
void shuffle_range(Iterator first, Iterator last, Random& random) {
    for (; first != last; ++first) {
        std::iter_swap(first, first + random.below(last - first));
    }
}

void add_random_steps(Lts& lts, std::size_t count, const Palette& palette, Random& random) {
    for (; count > 0; --count) {
        const std::size_t source = random.below(lts.size());
        lts[source].insert({palette(random), random.below(lts.size())});
    }
}

Lts small(std::size_t most, unsigned tau_chance, Random& random) {
    const Palette palette{random.between(1, 4), tau_chance};
    Lts lts(random.between(1, most));
    for (std::size_t target = 1; target < lts.size(); ++target) {
        const std::size_t source = random.percent(50) ? target - 1 : random.below(target);
        lts[source].emplace(palette(random), target);
    }
    add_random_steps(lts, random.below(2 * lts.size() + 1), palette, random);
    return lts;
}

Lts deep(Random& random) {
    const Palette palette{random.between(1, 3), random.pick(std::array{10U, 50U, 80U})};
    Lts lts(random.between(30, random.percent(70) ? 60 : 150));

    // The labels repeat, so that only the distance to the end tells states apart.
    std::vector<std::array<Action, 2>> pattern(random.percent(75) ? random.between(1, 6) : lts.size());
    std::ranges::generate(pattern, [&] { return std::array{palette(random), palette(random)}; });
    const auto connect = [&](std::size_t source, std::size_t which, std::size_t target) {
        if (target < lts.size()) {
            lts[source].emplace(pattern[source % pattern.size()][which], target);
        }
    };
    enum Form { chain, comb, ladder, comb_into_chain };
    const Form form = random.pick(std::array{chain, comb, ladder, comb_into_chain});
    for (std::size_t state = 0; state < lts.size(); ++state) {
        const bool on_spine = state % 2 == 0;
        if (form == chain) {
            connect(state, 0, state + 1);
        } else if (on_spine) {
            connect(state, 0, state + 2);
            connect(state, 1, state + 1);
        } else if (form == ladder) {
            connect(state, 0, state + 2);
        } else if (form == comb_into_chain && state + 2 < lts.size()) {
            lts[state].emplace(a, state + 2);
        }
    }
    lts[lts.size() - 2].emplace(x, lts.size() - 1);
    add_random_steps(lts, random.below(5), palette, random);
    return lts;
}

/// Copies a state, and leads some of the steps into it to the copy, instead or as well.
void split(Lts& lts, Random& random) {
    const std::size_t state = random.below(lts.size());
    const std::size_t copy = lts.size();
    lts.push_back(lts[state]);
    for (auto& edges : lts) {
        for (const Action action : {tau, a, x, b, c}) {
            if (edges.contains({action, state}) && random.percent(60)) {
                edges.emplace(action, copy);
                if (random.percent(60)) {
                    edges.erase({action, state});
                }
            }
        }
    }
}

/// Moves a state's steps behind a `tau`. Some stay in front of it too.
void insert_inert_step(Lts& lts, Random& random) {
    const std::size_t state = random.below(lts.size());
    lts.push_back(lts[state]);
    std::erase_if(lts[state], [&](const auto&) { return random.percent(60); });
    lts[state].emplace(tau, lts.size() - 1);
}

/// Two copies, between which the steps cross at random.
Lts unfolded(const Lts& lts, Random& random) {
    Lts twice(2 * lts.size());
    for (std::size_t state = 0; state < twice.size(); ++state) {
        for (const auto& [action, target] : lts[state / 2]) {
            twice[state].emplace(action, 2 * target + random.below(2));
        }
    }
    return twice;
}

Lts permuted(const Lts& lts, Random& random) {
    std::vector<std::size_t> number(lts.size());
    std::iota(number.begin(), number.end(), 0);
    shuffle_range(number.begin() + 1, number.end(), random);
    Lts result(lts.size());
    for (std::size_t state = 0; state < lts.size(); ++state) {
        for (const auto& [action, target] : lts[state]) {
            result[number[state]].emplace(action, number[target]);
        }
    }
    return result;
}

void mutate(Lts& lts, Random& random) {
    const Palette palette{random.between(1, 4), 30};
    const std::size_t state = random.below(lts.size());
    auto& edges = lts[state];
    if (edges.empty() || random.percent(25)) {
        edges.insert({palette(random), random.percent(30) ? state : random.below(lts.size())});
        return;
    }
    const auto edge = *std::next(edges.begin(), static_cast<std::ptrdiff_t>(random.below(edges.size())));
    const std::size_t kind = random.below(5);
    if (kind == 0) {  // a short cut, which `weak` does not see and `branching` may
        const States targets = after(Relation::weak, lts, {state}, edge.first);
        edges.emplace(edge.first, *std::next(targets.begin(), random.below(targets.size())));
        return;
    }
    edges.erase(edge);
    if (kind == 1) {
        edges.emplace(palette(random), edge.second);
    } else if (kind == 2) {
        edges.emplace(edge.first, random.below(lts.size()));
    } else if (kind == 3) {  // an internal choice, which keeps the weak traces
        edges.emplace(tau, lts.size());
        lts.push_back({edge});
    }
}

notations::Model model_over(const std::vector<Action>& actions, const Lts& lts, bool stored) {
    using lts::Direction;
    constexpr std::array directions{Direction::internal, Direction::none, Direction::output, Direction::input,
                                    Direction::none};
    lts::Alphabet labels;
    std::array<lts::LabelId, delta> ids{};
    for (const Action action : actions) {
        ids[action] = labels.add({std::string(spellings[action]), directions[action]});
    }
    const auto graph = std::make_shared<lts::Graph>(labels, lts.size());
    for (const auto& edges : lts) {
        const std::span<lts::Edge> out = graph->expand_next(edges.size());
        std::ranges::transform(edges, out.begin(), [&](const auto& edge) {
            return lts::Edge{ids[edge.first], static_cast<lts::StateId>(edge.second)};
        });
        std::ranges::sort(out);
    }
    const auto system = lts::as_system(graph);
    return {.semantics = system, .system = system, .graph = stored ? graph : nullptr};
}

}  // namespace

Lts draw(Shape shape, Random& random) {
    return shape == Shape::dense      ? small(7, 20, random)
           : shape == Shape::internal ? small(12, 60, random)
                                      : deep(random);
}

Lts disguised(Lts lts, bool inert_steps, Random& random) {
    if (lts.size() < 40 && random.percent(25)) {
        lts = unfolded(lts, random);
    }
    for (std::size_t count = random.below(5); count > 0; --count) {
        if (inert_steps && random.percent(60)) {
            insert_inert_step(lts, random);
        } else {
            split(lts, random);
        }
    }
    return random.percent(50) ? permuted(lts, random) : lts;
}

std::pair<Lts, Lts> draw_pair(Shape shape, Random& random) {
    Lts left = draw(shape, random);
    const bool inert_steps = random.percent(40);
    const std::size_t kind = random.below(10);
    Lts right = kind < 2 ? draw(shape, random) : disguised(left, inert_steps, random);
    for (std::size_t count = kind < 5 ? 0 : random.between(1, 3); count > 0; --count) {
        mutate(right, random);
    }
    if (random.percent(50)) {
        left.swap(right);
    }
    return {left, right};
}

notations::Model model_of(const Lts& lts, Random& random) {
    std::set<Action> used;
    for (const auto& edges : lts) {
        for (const auto& edge : edges) {
            used.insert(edge.first);
        }
    }
    std::vector actions = random.percent(50) ? std::vector{tau, a, x, b, c} : std::vector(used.begin(), used.end());
    shuffle_range(actions.begin(), actions.end(), random);
    return model_over(actions, lts, random.percent(50));
}

notations::Model model_with_all_labels(const Lts& lts) { return model_over({tau, a, x, b, c}, lts, false); }

Action action_of(std::string_view text) {
    const auto* const place = std::ranges::find(spellings, text);
    if (place == spellings.end()) {
        throw std::invalid_argument(fmt::format("no system has the label '{}'", text));
    }
    return static_cast<Action>(place - spellings.begin());
}

Lts lts_of(const lts::Graph& graph) {
    Lts lts(graph.states());
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        for (const lts::Edge edge : graph.edges(state)) {
            lts[state].emplace(action_of(graph.labels()[edge.label].text), edge.target);
        }
    }
    return lts;
}

std::size_t transitions_in(const Lts& lts) {
    return std::accumulate(lts.begin(), lts.end(), std::size_t{0},
                           [](std::size_t sum, const auto& edges) { return sum + edges.size(); });
}

std::string aut_text(const Lts& lts) {
    std::string text = fmt::format("des (0,{},{})\n", transitions_in(lts), lts.size());
    for (std::size_t state = 0; state < lts.size(); ++state) {
        for (const auto& [action, target] : lts[state]) {
            text += fmt::format("({},\"{}\",{})\n", state, spellings[action], target);
        }
    }
    return text;
}

}  // namespace lockstep::relations
