#include <deque>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "logic/temporal/tableau.hpp"
#include "symbolic/bdd/decide.hpp"
#include "symbolic/bdd/positions.hpp"

namespace lockstep::symbolic::bdd {
namespace {

using logic::temporal::Tableau;
using Promise = Tableau::Promise;

constexpr std::size_t most_places = 4096;

/// The ways to meet a formula: what is left to the rest of the path, and at which positions that will do.
using Options = std::map<Promise, Bdd>;

/// No option is taken where one that asks less can be.
Options simplified(Options options) {
    for (auto& [promise, where] : options) {
        for (const auto& [other, there] : options) {
            checkpoint();
            where = &other != &promise && other.asks_no_more_than(promise) ? without(where, there) : where;
        }
    }
    std::erase_if(options, [](const auto& option) { return is_empty(option.second); });
    return options;
}

Options either(Options options, const Options& more) {
    for (const auto& [promise, where] : more) {
        options[promise] |= where;
    }
    return simplified(std::move(options));
}

Options both(const Options& left, const Options& right) {
    Options options;
    for (const auto& [a, here] : left) {
        for (const auto& [b, there] : right) {
            if (const Bdd where = here & there; !is_empty(where)) {
                options[a.joined(b)] |= where;
            }
        }
    }
    return simplified(std::move(options));
}

/// The product of the positions with an automaton for the violations of a formula. Its places are promises.
class Product {
  public:
    static constexpr std::size_t violated = 0;

    Product(const Tableau& tableau, Positions& positions) : tableau_(tableau), positions_(positions) {
        place_of({});
        const std::vector<Arc::Target> first = targets_of({{tableau.root()}, 0});
        for (std::size_t place = 0; place < promises_.size(); ++place) {
            std::ranges::move(positions.arcs(place, targets_of(promises_[place])), std::back_inserter(graph.arcs));
        }
        graph.places = promises_.size();
        start = possible = Region(graph.places);
        for (const Arc::Target& target : first) {
            start[target.place] = possible[target.place] = target.condition & positions.first();
        }
        for (const Arc& arc : graph.arcs) {
            for (const Arc::Target& target : arc.targets) {
                possible[target.place] |= target.condition;
            }
        }
    }

    /// The cycles on which no eventuality is put off for ever.
    FairCycles accepting_cycles(Encoding& encoding) const {
        std::vector<Obligation> obligations(tableau_.eventualities(),
                                            {Region(graph.places, bddtrue), Region(graph.places)});
        Region allowed = possible;
        for (std::size_t place = 0; place < graph.places; ++place) {
            allowed[place] &= tableau_.may_recur(promises_[place]) ? bddtrue : bddfalse;
            for (std::size_t bit = 0; bit < tableau_.eventualities(); ++bit) {
                obligations[bit].response[place] = (promises_[place].put_off >> bit & 1) == 0 ? bddtrue : bddfalse;
            }
        }
        std::ranges::move(positions_.obligations(graph.places), std::back_inserter(obligations));
        return {graph, allowed, std::move(obligations), encoding};
    }

    Graph graph;
    Region start{0};
    Region possible{0};  // all that can be reached, and more

  private:
    std::size_t place_of(const Promise& promise) {
        const auto [entry, is_new] = places_.try_emplace(promise, promises_.size());
        if (is_new && promises_.size() == most_places) {
            throw Stopped("at the " + counted(most_places, "state") + " of an automaton that the BDD engine takes");
        }
        if (is_new) {
            promises_.push_back(promise);
        }
        return entry->second;
    }

    Options anywhere(Promise promise) const { return {{std::move(promise), positions_.all()}}; }

    std::vector<Arc::Target> targets_of(const Promise& promise) {
        Options ways = anywhere({});
        for (const Tableau::Id id : promise.next) {
            ways = both(ways, options(id));
        }
        std::vector<Arc::Target> targets;
        targets.reserve(ways.size());
        for (const auto& [next, where] : ways) {
            targets.push_back({place_of(next), where});
        }
        return targets;
    }

    const Options& options(Tableau::Id id) {
        if (const auto found = known_.find(id); found != known_.end()) {
            return found->second;
        }
        using Kind = Tableau::Kind;
        const Tableau::Node& node = tableau_[id];
        const auto part = [&](std::size_t i) -> const Options& { return options(node.parts[i]); };
        Options result;
        switch (node.kind) {
            case Kind::literal:
                result[{}] = positions_.satisfying(*tableau_.conditions()[node.bit]) ^
                             (node.positive ? bddfalse : positions_.all());
                break;
            case Kind::truth:
            case Kind::conjunction:
                result = anywhere({});
                for (const Tableau::Id operand : node.parts) {
                    result = both(result, options(operand));
                }
                break;
            case Kind::falsity:
            case Kind::disjunction:
                for (const Tableau::Id operand : node.parts) {
                    result = either(std::move(result), options(operand));
                }
                break;
            case Kind::next:
                result = anywhere({node.parts, 0});
                break;
            case Kind::until:
                result = either(part(1), both(part(0), anywhere({{id}, std::uint64_t{1} << node.bit})));
                break;
            case Kind::release:
                result = both(part(1), either(part(0), anywhere({{id}, 0})));
                break;
        }
        return known_[id] = std::move(result);
    }

    const Tableau& tableau_;
    Positions& positions_;
    std::deque<Promise> promises_;
    std::map<Promise, std::size_t> places_;
    std::map<Tableau::Id, Options> known_;
};

}  // namespace

Decision decide_ltl(const logic::temporal::Claim& claim, Space& space, logic::Evidence evidence) {
    const Tableau tableau(claim.formula);
    Positions positions(claim, space);
    const Product product(tableau, positions);
    const Graph& graph = product.graph;
    Decision decision{.answer = {.holds = true}, .asks_progress = tableau.needs_cycles()};
    const auto refute = [&](const Region& goal, const std::function<Walk(const Region&)>& walk_within) {
        const Region doomed = graph.leading_to(goal, product.possible, space.encoding().budget());
        if (doomed.meets(product.start)) {
            decision.answer.holds = false;
            if (evidence == logic::Evidence::wanted) {
                const Walk walk = walk_within(doomed);
                Trail& trail = decision.answer.trail.emplace(positions.trail_of(walk));
                trail.loop = intersects(walk.points.back().state, space.ends()) ? trail.steps.size() : trail.loop;
            }
        }
    };
    if (claim.always_feasible) {
        Region violation(graph.places);
        violation[Product::violated] = positions.all();
        refute(violation, [&](const Region& within) {
            return Search(graph, product.start, within, space.encoding()).find(violation).value();
        });
    }
    if (decision.answer.holds == true && (tableau.needs_cycles() || !claim.always_feasible)) {
        const FairCycles cycles = product.accepting_cycles(space.encoding());
        refute(cycles.hull(), [&](const Region& within) { return cycles.lasso_from(product.start, within); });
    }
    return decision;
}

}  // namespace lockstep::symbolic::bdd
