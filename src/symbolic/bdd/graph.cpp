#include "symbolic/bdd/graph.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "symbolic/bdd/saturation.hpp"

namespace lockstep::symbolic::bdd {
namespace {

template <class Operation>
Region combined(const Region& a, const Region& b, const Operation& operation) {
    Region result(a.places());
    for (std::size_t place = 0; place < a.places(); ++place) {
        result[place] = operation(a[place], b[place]);
    }
    return result;
}

Bdd arriving(const Arc& arc, const Region& region) {
    Bdd states = bddfalse;
    for (const Arc::Target& target : arc.targets) {
        states |= region[target.place] & target.condition;
    }
    return states;
}

/// A backward search. Steps that can follow each other at one place are saturated.
class Closure {
  public:
    Closure(const Graph& graph, const Region& within, Budget& budget)
        : graph_(graph), budget_(budget), into_(graph.places) {
        for (std::size_t i = 0; i < graph.arcs.size(); ++i) {
            allowed_.push_back(graph.arcs[i].condition & within[graph.arcs[i].from]);
            for (const Arc::Target& target : graph.arcs[i].targets) {
                into_[target.place].push_back(i);
            }
        }
    }

    Region of(Region found) {
        for (std::size_t place = 0; place < graph_.places; ++place) {
            spread(found, place, true);
        }
        std::vector<Bdd> done(graph_.arcs.size());  // for each arc, the arrivals whose sources have been added
        for (bool grows = true; std::exchange(grows, false);) {
            for (std::size_t number = graph_.arcs.size(); number-- > 0;) {
                const Arc& arc = graph_.arcs[number];
                const Bdd goal = arc.is_step && !is_empty(allowed_[number]) ? arriving(arc, found) : bddfalse;
                if (!same(goal, std::exchange(done[number], goal)) &&
                    add(found, number, arc.moves->predecessors(goal))) {
                    saturate(found, number, goal);
                    spread(found, arc.from, true);
                    grows = true;
                }
            }
        }
        return found;
    }

  private:
    bool add(Region& region, std::size_t arc, const Bdd& sources) const {
        Bdd& states = region[graph_.arcs[arc].from];
        const Bdd before = std::exchange(states, states | (sources & allowed_[arc]));
        return !same(before, states);
    }

    /// Follows the arcs that are no steps, or only those of them that leave the state as it is.
    void spread(Region& region, std::size_t start, bool with_moves) const {
        for (std::vector<std::size_t> grown{start}; !grown.empty();) {
            const std::size_t place = grown.back();
            grown.pop_back();
            for (const std::size_t number : into_[place]) {
                const Arc& arc = graph_.arcs[number];
                if (arc.is_step || (arc.moves != nullptr && !with_moves)) {
                    continue;
                }
                const Bdd goal = arriving(arc, region);
                if (add(region, number, arc.moves != nullptr ? arc.moves->predecessors(goal) : goal)) {
                    grown.push_back(arc.from);
                }
            }
        }
    }

    void saturate(Region& found, std::size_t number, const Bdd& goal) {
        const Arc& arc = graph_.arcs[number];
        const auto [repeating, is_new] = repeating_.try_emplace(number);
        if (is_new) {
            Region leaving(graph_.places);
            leaving[arc.from] = allowed_[number];
            spread(leaving, arc.from, false);
            repeating->second = arriving(arc, leaving);
        }
        if (!is_empty(repeating->second)) {
            const Bdd closed = Saturation(*arc.moves, Direction::backward, budget_).closure(goal, repeating->second);
            add(found, number, closed ^ goal);
        }
    }

    const Graph& graph_;
    Budget& budget_;
    std::vector<std::vector<std::size_t>> into_;  // for each place, the arcs that lead there
    std::vector<Bdd> allowed_;                    // for each arc, the states that may leave by it
    std::map<std::size_t, Bdd> repeating_;        // and those that may arrive by it and then leave by it again
};

}  // namespace

bool Region::is_empty() const { return std::ranges::all_of(sets_, bdd::is_empty); }

bool Region::meets(const Region& other) const {
    return !std::ranges::equal(sets_, other.sets_, std::not_fn(intersects));
}

bool Region::operator==(const Region& other) const { return std::ranges::equal(sets_, other.sets_, same); }
Region Region::operator&(const Region& other) const { return combined(*this, other, std::bit_and()); }
Region Region::operator|(const Region& other) const { return combined(*this, other, std::bit_or()); }
Region Region::operator-(const Region& other) const { return combined(*this, other, without); }

Region Graph::successors(const Region& region, bool by_steps) const {
    Region result(places);
    for (const Arc& arc : arcs) {
        if (const Bdd leaving = arc.is_step == by_steps ? region[arc.from] & arc.condition : bddfalse;
            !is_empty(leaving)) {
            const Bdd states = arc.moves != nullptr ? arc.moves->successors(leaving) : leaving;
            for (const Arc::Target& target : arc.targets) {
                result[target.place] |= states & target.condition;
            }
        }
    }
    return result;
}

Region Graph::predecessors(const Region& region) const {
    Region result(places);
    for (const Arc& arc : arcs) {
        if (const Bdd states = arriving(arc, region); !is_empty(states)) {
            result[arc.from] |= (arc.moves != nullptr ? arc.moves->predecessors(states) : states) & arc.condition;
        }
    }
    return result;
}

Region Graph::leading_to(Region goal, const Region& within, Budget& budget) const {
    return Closure(*this, within, budget).of(std::move(goal));
}

}  // namespace lockstep::symbolic::bdd
