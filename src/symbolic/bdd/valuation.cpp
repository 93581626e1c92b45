#include "symbolic/bdd/valuation.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "lts/components.hpp"

namespace lockstep::symbolic::bdd {

using Kind = Equations::Kind;

absl::flat_hash_map<Equations::Id, std::size_t> places_of(const std::vector<Equations::Id>& nodes) {
    absl::flat_hash_map<Equations::Id, std::size_t> places;
    for (const Equations::Id id : nodes) {
        places.emplace(id, places.size());
    }
    return places;
}

std::vector<Valuation::Id> Valuation::nodes_from(Id root) {
    std::vector<Id> nodes{root};
    absl::flat_hash_set<Id> seen{root};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        checkpoint();
        const Id id = nodes[i];
        if (equations_[id].kind == Kind::fixpoint) {
            equations_.body(id);
        }
        std::ranges::copy_if(equations_[id].parts, std::back_inserter(nodes),
                             [&](Id part) { return seen.insert(part).second; });
    }
    return nodes;
}

Bdd Valuation::holding(Id id) {
    if (!values_.contains(id)) {
        std::vector<Id> nodes = nodes_from(id);
        std::erase_if(nodes, [&](Id node) { return values_.contains(node); });
        solve(nodes);
    }
    return values_.at(id);
}

Bdd Valuation::before(const Bdd& states, const Equations::Node& modality) const {
    return Graph{1, domain_.arcs(*modality.set, 0, 0)}.predecessors(Region(1, states))[0] & domain_.all;
}

Bdd Valuation::evaluated(Id id) const {
    const Equations::Node& node = equations_[id];
    const Bdd& all = domain_.all;
    switch (node.kind) {
        case Kind::constant:
            return id == Equations::truth || (id == Equations::unknown && unknown_) ? all : bddfalse;
        case Kind::atom:
            return domain_.atoms.at(id);
        case Kind::modality: {
            const Bdd& body = values_.at(node.parts.front());
            return node.universal ? all ^ before(all ^ body, node) : before(body, node);
        }
        default: {
            Bdd value = values_.at(node.parts.front());
            for (const Id part : node.parts) {
                value = node.universal ? value & values_.at(part) : value | values_.at(part);
            }
            return value;
        }
    }
}

/// With the present values of all other nodes.
void Valuation::solve(const std::vector<Id>& nodes) {
    using Place = lts::ComponentFinder::Node;
    const auto places = places_of(nodes);
    lts::ComponentFinder(nodes.size(), budget_)
        .find(
            std::views::iota(Place{0}, static_cast<Place>(nodes.size())),
            [&](Place place) { return std::span(equations_[nodes[place]].parts); },
            [&](Id part) {
                return places.contains(part) ? static_cast<Place>(places.at(part)) : lts::ComponentFinder::none;
            },
            [&](std::span<const Place> members) {
                std::vector<Id> component(members.size());
                std::ranges::transform(members, component.begin(), [&](Place place) { return nodes[place]; });
                const Id first = component.front();
                if (component.size() > 1 || std::ranges::count(equations_[first].parts, first) > 0) {
                    solve_cycle(component);
                } else {
                    values_[first] = evaluated(first);
                }
            });
}

/// Iterates the outermost fixed points of a component, and solves the rest anew each time.
void Valuation::solve_cycle(const std::vector<Id>& nodes) {
    const auto priority = [&](Id id) { return equations_[id].priority; };
    const std::uint32_t top = priority(std::ranges::max(nodes, {}, priority));
    const bool is_greatest = top % 2 == 0;
    std::uint32_t alternation = 0;
    for (const Id id : nodes) {
        alternation = priority(id) % 2 != top % 2 ? std::max(alternation, priority(id)) : alternation;
    }
    if (alternation == 0 && solve_by_search(nodes, is_greatest)) {
        return;
    }
    std::vector<Id> outer;
    std::vector<Id> inner;
    for (const Id id : nodes) {
        (priority(id) > alternation ? outer : inner).push_back(id);
        values_[id] = is_greatest ? domain_.all : bddfalse;
    }
    for (bool changes = true; std::exchange(changes, false);) {
        budget_.poll([] { return std::string("applying the formula"); });
        solve(inner);
        for (const Id id : outer) {
            const Bdd value = evaluated(id);
            changes = !same(value, std::exchange(values_[id], value)) || changes;
        }
    }
}

/// A least fixed point that offers only alternatives asks for a path, and so does the negation of a greatest one that
/// makes only demands. False if the component is not of that kind.
bool Valuation::solve_by_search(const std::vector<Id>& nodes, bool is_greatest) {
    const auto places = places_of(nodes);
    const auto is_inside = [&](Id id) { return places.contains(id); };
    const auto needs_all = [&](const Equations::Node& node) {
        return node.kind != Kind::fixpoint && node.universal != is_greatest;
    };
    if (std::ranges::any_of(nodes, [&](Id id) {
            const Equations::Node& node = equations_[id];
            return needs_all(node) && (node.kind == Kind::modality || std::ranges::count_if(node.parts, is_inside) > 1);
        })) {
        return false;
    }
    const Bdd flip = is_greatest ? domain_.all : bddfalse;
    Graph graph{.places = nodes.size()};
    Region goal(nodes.size());
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        const Equations::Node& node = equations_[nodes[place]];
        if (node.kind == Kind::modality) {
            std::ranges::move(domain_.arcs(*node.set, place, places.at(node.parts.front())),
                              std::back_inserter(graph.arcs));
            continue;
        }
        Arc& arc = graph.arcs.emplace_back(Arc{.from = place});
        for (const Id part : node.parts) {
            if (is_inside(part)) {
                arc.targets.push_back({places.at(part)});
            } else if (needs_all(node)) {
                arc.condition &= values_.at(part) ^ flip;
            } else {
                goal[place] |= values_.at(part) ^ flip;
            }
        }
    }
    // What is found is a part of the domain already, until it has been through a modality.
    Region within(nodes.size(), bddtrue);
    for (const Arc& arc : graph.arcs) {
        within[arc.from] = arc.moves != nullptr ? domain_.all : bddtrue;
    }
    const Region found = graph.leading_to(goal, within, budget_);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        values_[nodes[place]] = found[place] ^ flip;
    }
    return true;
}

}  // namespace lockstep::symbolic::bdd
