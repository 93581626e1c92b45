#include "symbolic/bdd/graph.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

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

/// A backward search by chaining: each move is applied to all that the moves before it have found.
class Closure {
  public:
    Closure(const Graph& graph, Region goal, const Region& within)
        : graph_(graph), found_(std::move(goal)), into_(graph.places), done_(graph.arcs.size(), bddfalse) {
        for (std::size_t i = 0; i < graph.arcs.size(); ++i) {
            allowed_.push_back(graph.arcs[i].condition & within[graph.arcs[i].from]);
            for (const Arc::Target& target : graph.arcs[i].targets) {
                into_[target.place].push_back(i);
            }
        }
    }

    Region run() && {
        for (std::size_t place = 0; place < graph_.places; ++place) {
            spread_from(place);
        }
        for (bool grows = true; grows; is_upward_ = !is_upward_) {
            grows = false;
            for (std::size_t arc = 0; arc < graph_.arcs.size(); ++arc) {
                grows = (graph_.arcs[arc].is_step && sweep(arc)) || grows;
            }
        }
        return std::move(found_);
    }

  private:
    bool add(std::size_t arc, const Bdd& sources) {
        Bdd& states = found_[graph_.arcs[arc].from];
        const Bdd before = std::exchange(states, states | (sources & allowed_[arc]));
        return !same(before, states);
    }

    /// Follows the arcs that are no steps, and the sending of outputs, which leaves no choice.
    void spread_from(std::size_t start) {
        for (std::vector<std::size_t> grown{start}; !grown.empty();) {
            const std::size_t place = grown.back();
            grown.pop_back();
            for (const std::size_t number : into_[place]) {
                const Arc& arc = graph_.arcs[number];
                if (arc.is_step && !arc.moves->sending()) {
                    continue;
                }
                const Bdd goal = arriving(arc, found_);
                if (add(number, arc.is_step            ? arc.moves->sending()->predecessors(goal)
                                : arc.moves != nullptr ? arc.moves->predecessors(goal)
                                                       : goal)) {
                    grown.push_back(arc.from);
                }
            }
        }
    }

    bool sweep(std::size_t number) {
        const Arc& arc = graph_.arcs[number];
        Bdd goal = arriving(arc, found_);
        if (is_empty(allowed_[number]) || same(goal, std::exchange(done_[number], goal)) ||
            !add(number, arc.moves->predecessors(goal))) {
            return false;
        }
        spread_from(arc.from);
        const std::vector<Move>& moves = arc.moves->others();
        goal = arriving(arc, found_);
        if (same(goal, done_[number])) {
            return true;
        }
        for (std::size_t i = 0; i < moves.size(); ++i) {
            if (add(number, moves[is_upward_ ? moves.size() - 1 - i : i].predecessors(goal))) {
                spread_from(arc.from);
                goal = arriving(arc, found_);
            }
        }
        return true;
    }

    const Graph& graph_;
    Region found_;
    std::vector<std::vector<std::size_t>> into_;  // for each place, the arcs that lead there
    std::vector<Bdd> allowed_;                    // for each arc, the states that may leave by it
    std::vector<Bdd> done_;                       // and the arrivals whose sources have been added
    bool is_upward_ = true;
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

Region Graph::leading_to(Region goal, const Region& within) const {
    return Closure(*this, std::move(goal), within).run();
}

}  // namespace lockstep::symbolic::bdd
