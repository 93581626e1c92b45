#include "logic/temporal/fair_cycles.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "lts/components.hpp"

namespace lockstep::logic::temporal {

std::vector<Obligation> obligations_of(const std::vector<Fairness>& fairness, const Product& product,
                                       const Space& space) {
    const auto on_edges = [&](const Formula& formula) {
        return [&product, condition = std::make_shared<Condition>(formula, space)](lts::Edge edge) {
            return condition->holds(edge.label, product.nodes[edge.target].state);
        };
    };
    std::vector<Obligation> obligations;
    obligations.reserve(fairness.size());
    for (const Fairness& pair : fairness) {
        obligations.push_back({on_edges(pair.request), on_edges(pair.response)});
    }
    return obligations;
}

FairCycles::FairCycles(const Product& product, const std::vector<Obligation>& obligations, const Flags& allowed,
                       Budget& budget)
    : product_(product),
      obligations_(obligations),
      budget_(budget),
      region_(allowed.size()),
      banned_(2),
      undecided_(1) {
    for (lts::StateId node = 0; node < allowed.size(); ++node) {
        if (allowed[node] != 0) {
            region_[node] = 1;
            undecided_.front().push_back(node);
        }
    }
    lts::ComponentFinder finder(allowed.size(), budget);
    while (!undecided_.empty() && !undecided_.back().empty()) {
        const std::vector<lts::StateId> nodes = std::move(undecided_.back());
        undecided_.pop_back();
        const std::uint32_t region = region_[nodes.front()];
        finder.find(
            nodes, [&](lts::StateId node) { return product.graph.edges(node); },
            [&](lts::Edge edge) { return is_usable(edge, region) ? edge.target : lts::ComponentFinder::none; },
            [&](std::span<const lts::StateId> members) {
                const auto is_loop = [&](lts::Edge edge) {
                    return edge.target == members[0] && is_usable(edge, region);
                };
                if (members.size() > 1 || std::ranges::any_of(product.graph.edges(members[0]), is_loop)) {
                    judge({members.begin(), members.end()}, region);
                } else {
                    region_[members[0]] = 0;
                }
            });
    }
}

inline bool FairCycles::is_usable(lts::Edge edge, std::uint32_t region) const {
    return edge.target != Product::beyond && region_[edge.target] == region &&
           (banned_[region].empty() || !is_banned(edge, region));
}

bool FairCycles::is_banned(lts::Edge edge, std::uint32_t region) const {
    return std::ranges::any_of(banned_[region], [&](std::size_t i) { return obligations_[i].request(edge); });
}

/// Makes a component of `outer` a region of its own, which is fair unless it is put among the undecided.
void FairCycles::judge(std::vector<lts::StateId> members, std::uint32_t outer) {
    const std::uint32_t region = banned_.size();
    banned_.push_back(banned_[outer]);
    for (const lts::StateId node : members) {
        region_[node] = region;
    }
    const auto has_edge = [&](const std::function<bool(lts::Edge)>& wanted) {
        return std::ranges::any_of(members, [&](lts::StateId node) {
            checkpoint();
            return std::ranges::any_of(product_.graph.edges(node),
                                       [&](lts::Edge edge) { return is_usable(edge, region) && wanted(edge); });
        });
    };
    bool fair = true;
    for (std::size_t i = 0; i < obligations_.size(); ++i) {
        if (has_edge(obligations_[i].response)) {
            continue;
        }
        if (!obligations_[i].request) {
            for (const lts::StateId node : members) {
                region_[node] = 0;
            }
            return;
        }
        if (has_edge(obligations_[i].request)) {
            banned_[region].push_back(i);
            fair = false;
        }
    }
    if (!fair) {
        undecided_.push_back(std::move(members));
    }
}

/// Adds a shortest way within the region that ends with a wanted edge.
void FairCycles::extend(std::vector<lts::Edge>& way, lts::StateId from,
                        const std::function<bool(lts::Edge)>& wanted) const {
    Ticker tick(budget_, "finding evidence");
    absl::flat_hash_map<lts::StateId, lts::Edge> back{{from, {}}};  // for each node its label and its parent
    std::vector<lts::StateId> queue{from};
    for (std::size_t i = 0; i < queue.size(); ++i) {
        tick();
        for (const lts::Edge edge : product_.graph.edges(queue[i])) {
            if (!is_usable(edge, region_[from])) {
                continue;
            }
            if (wanted(edge)) {
                const std::size_t start = way.size();
                way.push_back(edge);
                for (lts::StateId node = queue[i]; node != from; node = back[node].target) {
                    way.push_back({back[node].label, node});
                }
                std::reverse(way.begin() + start, way.end());
                return;
            }
            if (back.try_emplace(edge.target, lts::Edge{edge.label, queue[i]}).second) {
                queue.push_back(edge.target);
            }
        }
    }
    throw std::logic_error("a fair component lacks an edge that it should have");
}

/// Goes to the nearest response that is owed until none is, and then home, which may raise new requests.
std::vector<lts::Edge> FairCycles::cycle_from(lts::StateId node) const {
    std::vector<lts::Edge> cycle;
    while (true) {
        std::vector<const Obligation*> owed;
        for (const Obligation& obligation : obligations_) {
            if ((!obligation.request || std::ranges::any_of(cycle, obligation.request)) &&
                std::ranges::none_of(cycle, obligation.response)) {
                owed.push_back(&obligation);
            }
        }
        const lts::StateId here = cycle.empty() ? node : cycle.back().target;
        if (!owed.empty()) {
            extend(cycle, here, [&](lts::Edge edge) {
                return std::ranges::any_of(owed, [&](const Obligation* o) { return o->response(edge); });
            });
        } else if (cycle.empty() || here != node) {
            extend(cycle, here, [&](lts::Edge edge) { return edge.target == node; });
        } else {
            return cycle;
        }
    }
}

}  // namespace lockstep::logic::temporal
