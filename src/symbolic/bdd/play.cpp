#include "symbolic/bdd/play.hpp"

#include <algorithm>
#include <set>

#include "symbolic/bdd/cycles.hpp"

namespace lockstep::symbolic::bdd {

using Kind = Equations::Kind;

ForcedPlays::ForcedPlays(Equations& equations, const Domain& domain, Valuation& valuation, Equations::Id root,
                         const Bdd& start, bool holds, Encoding& encoding)
    : equations_(equations),
      domain_(domain),
      valuation_(valuation),
      holds_(holds),
      encoding_(encoding),
      nodes_(valuation.nodes_from(root)),
      places_(places_of(nodes_)),
      graph_{.places = nodes_.size()},
      won_(nodes_.size()),
      beaten_(nodes_.size()),
      choices_(nodes_.size()) {
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        won_[place] = valuation.holding(nodes_[place]) ^ (holds ? bddfalse : domain.all);
    }
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        add_place(place);
    }
    const Region first = Point{0, start}.region(graph_);
    if (const Region leading = graph_.leading_to(beaten_, won_, encoding.budget()); leading.meets(first)) {
        play = Search(graph_, first, leading, encoding).find(beaten_).value();
    } else if (std::optional<Walk> loop = winning_loop(first)) {
        play = std::move(*loop);
    } else {
        play = Search(graph_, first, won_, encoding).find(choices_).value();
        branches = true;
    }
}

/// Where the winner has won by a look at the state alone.
Bdd ForcedPlays::settled(Equations::Id id) {
    const Equations::Node& node = equations_[id];
    if (node.kind != Kind::junction) {
        return node.kind == Kind::atom || node.kind == Kind::constant ? won_[places_.at(id)] : bddfalse;
    }
    if (!settled_.contains(id)) {
        Bdd states = settled(node.parts.front());
        for (const Equations::Id part : node.parts) {
            states = node.universal == holds_ ? states & settled(part) : states | settled(part);
        }
        settled_[id] = states;
    }
    return settled_.at(id);
}

void ForcedPlays::add_place(std::size_t place) {
    const Equations::Node& node = equations_[nodes_[place]];
    const bool is_losers = node.kind != Kind::fixpoint && node.universal == holds_;
    beaten_[place] = settled(nodes_[place]);
    if (node.kind == Kind::modality) {
        Bdd forced = bddtrue;
        if (is_losers) {
            beaten_[place] = without(won_[place], valuation_.before(domain_.all, node));
            forced = domain_.forced(won_[place], *node.set);
            choices_[place] = without(won_[place], beaten_[place] | forced);
        }
        for (Arc& arc : domain_.arcs(*node.set, place, places_.at(node.parts.front()))) {
            arc.condition &= forced;
            graph_.arcs.push_back(std::move(arc));
        }
    } else if (node.kind == Kind::junction && is_losers) {
        add_losers_junction(place);
    } else {
        Arc& arc = graph_.arcs.emplace_back(Arc{.from = place});
        for (const Equations::Id part : node.parts) {
            arc.targets.push_back({places_.at(part)});
        }
    }
}

void ForcedPlays::add_losers_junction(std::size_t place) {
    const std::vector<Equations::Id>& parts = equations_[nodes_[place]].parts;
    Bdd some_open = bddfalse;
    for (const Equations::Id part : parts) {
        const Bdd open = without(won_[place], settled(part));
        choices_[place] |= some_open & open;
        some_open |= open;
    }
    Arc arc{.from = place, .condition = without(won_[place], choices_[place])};
    for (const Equations::Id part : parts) {
        arc.targets.push_back({places_.at(part), !settled(part)});
    }
    graph_.arcs.push_back(std::move(arc));
}

/// A play that ends in a cycle whose highest priority favours the winner.
std::optional<Walk> ForcedPlays::winning_loop(const Region& start) {
    std::set<std::uint32_t> priorities;
    for (const Equations::Id id : nodes_) {
        if (const std::uint32_t priority = equations_[id].priority; priority > 0 && (priority % 2 == 0) == holds_) {
            priorities.insert(priority);
        }
    }
    for (const std::uint32_t top : priorities) {
        Region allowed = won_;
        Obligation recurs{Region(nodes_.size(), bddtrue), Region(nodes_.size())};
        for (std::size_t place = 0; place < nodes_.size(); ++place) {
            const std::uint32_t priority = equations_[nodes_[place]].priority;
            allowed[place] &= priority <= top ? bddtrue : bddfalse;
            recurs.response[place] = priority == top ? bddtrue : bddfalse;
        }
        const FairCycles cycles(graph_, allowed, {recurs}, encoding_);
        if (const Region leading = graph_.leading_to(cycles.hull(), won_, encoding_.budget()); leading.meets(start)) {
            return cycles.lasso_from(start, leading);
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::symbolic::bdd
