#include "symbolic/bdd/order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "symbolic/bdd/dependencies.hpp"
#include "symbolic/bits.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr std::size_t least_hub_degree = 8;

/// A number that chooses among this many variables is an index. So many cells at most move with one.
constexpr std::size_t least_array = 4;
constexpr std::size_t largest_component = 8;

constexpr std::size_t pulling_rounds = 200;
constexpr double declaration_weight = 0.05;

/// Variables that should be close.
struct Tie {
    Variables members;
    double weight;
};

double length_of(const std::vector<Tie>& ties, const std::vector<double>& place) {
    double length = 0;
    for (const Tie& tie : ties) {
        const auto [first, last] = std::ranges::minmax(tie.members, {}, [&](std::size_t v) { return place[v]; });
        length += tie.weight * (place[last] - place[first]);
    }
    return length;
}

/// Aloul, Markov and Sakallah's FORCE: each variable moves to the mean of the centres of its ties.
Variables pulled_together(Variables order, const std::vector<Tie>& ties, std::size_t variables) {
    std::vector<double> place(variables);
    const auto measure = [&] {
        for (std::size_t i = 0; i < order.size(); ++i) {
            place[order[i]] = static_cast<double>(i);
        }
        return length_of(ties, place);
    };
    Variables best = order;
    double shortest = 0.9 * measure();  // the order of declaration stays unless another is clearly better
    for (std::size_t round = 0; round < pulling_rounds; ++round) {
        poll_current_budget();
        std::vector<double> pull(variables);
        std::vector<double> weight(variables);
        for (const Tie& tie : ties) {
            double centre = 0;
            for (const std::size_t v : tie.members) {
                centre += place[v] / static_cast<double>(tie.members.size());
            }
            for (const std::size_t v : tie.members) {
                pull[v] += tie.weight * centre;
                weight[v] += tie.weight;
            }
        }
        const Variables before = order;
        std::ranges::stable_sort(order, {},
                                 [&](std::size_t v) { return weight[v] > 0 ? pull[v] / weight[v] : place[v]; });
        if (order == before) {
            break;
        }
        if (const double length = measure(); length < shortest) {
            shortest = length;
            best = order;
        }
    }
    return best;
}

/// The least number that is far above most of these.
std::size_t hub_degree(std::vector<std::size_t> degrees) {
    std::erase(degrees, 0);
    std::ranges::sort(degrees);
    return std::max(least_hub_degree, degrees.empty() ? 0 : 2 * degrees[degrees.size() / 2] + 1);
}

class Orderer {
  public:
    explicit Orderer(const Relation& relation)
        : relation_(relation), uses_(relation), variables_(relation.terms.variables()), is_free_(variables_) {}

    std::vector<Bundle> order() {
        Variables top(relation_.cells() - relation_.first_pending);
        std::iota(top.begin(), top.end(), relation_.first_pending);
        Variables middle;
        Variables bottom;
        std::vector<std::size_t> influence(relation_.first_pending);
        std::vector<std::size_t> use(relation_.first_pending);
        for (std::size_t cell = 0; cell < use.size(); ++cell) {
            use[cell] = uses_.users[cell].size();
            influence[cell] = use[cell] > 0 ? uses_.partners[cell].size() + 1 : 0;
        }
        const std::size_t much_influence = hub_degree(influence);
        const std::size_t much_use = std::max(hub_degree(use), relation_.steps.size() / 4);
        for (std::size_t cell = 0; cell < use.size(); ++cell) {
            if (cell == relation_.signature.traits.error || (influence[cell] >= much_influence && !is_index(cell))) {
                top.push_back(cell);
            } else if (use[cell] >= much_use && !is_index(cell)) {
                bottom.push_back(cell);
            } else if (width_of(relation_.terms[relation_.terms.variable(cell)]) > 0) {
                is_free_[cell] = true;
                middle.push_back(cell);
            }
        }
        std::ranges::copy(pulled_together(middle, ties_among(middle), variables_), std::back_inserter(top));
        std::ranges::copy(bottom, std::back_inserter(top));
        raise_indices(top);
        return bundled(with_inputs(top));
    }

  private:
    bool is_index(std::size_t variable) const {
        const auto found = uses_.chosen_by.find(variable);
        return found != uses_.chosen_by.end() && found->second.size() >= least_array;
    }

    std::vector<Tie> ties_among(const Variables& cells) const {
        std::vector<Tie> ties;
        for (Variables members : uses_.groups) {
            std::erase_if(members, [&](std::size_t v) { return !is_free_[v]; });
            if (const std::size_t size = members.size(); size > 1) {
                ties.push_back({std::move(members), 1 / static_cast<double>(size - 1)});
            }
        }
        for (std::size_t i = 1; i < cells.size(); ++i) {
            ties.push_back({{cells[i - 1], cells[i]}, declaration_weight});
        }
        return ties;
    }

    /// Below an array, an index would have to remember all of its cells. So it goes above those, and above the cells
    /// that are only used with them. It takes along those that are used wherever it is, which belong to its component.
    void raise_indices(Variables& order) const {
        for (const auto& [index, chosen] : uses_.chosen_by) {
            checkpoint();
            if (index >= relation_.cells() || !is_index(index)) {
                continue;
            }
            std::set<std::size_t> users;
            for (const std::size_t v : chosen) {
                users.insert(uses_.users[v].begin(), uses_.users[v].end());
            }
            const auto first = std::ranges::find_if(order, [&](std::size_t v) {
                return chosen.contains(v) || (is_free_[v] && !uses_.users[v].empty() && !is_index(v) &&
                                              std::ranges::includes(users, uses_.users[v]));
            });
            const auto belongs = [&](std::size_t v) {
                return v == index || (!chosen.contains(v) && std::ranges::includes(uses_.users[v], uses_.users[index]));
            };
            const bool is_alone = std::cmp_greater(std::count_if(first, order.end(), belongs), largest_component);
            std::stable_partition(first, order.end(),
                                  [&](std::size_t v) { return is_alone ? v == index : belongs(v); });
        }
    }

    /// An input stands above the cells of the small groups that have it. Those of a large one, such as a whole
    /// command's, may be all over the order.
    Variables with_inputs(const Variables& cells) const {
        std::vector<std::size_t> place(variables_, cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            place[cells[i]] = i;
        }
        std::vector<std::size_t> smallest(variables_, variables_);
        for (const Variables& group : uses_.groups) {
            for (const std::size_t v : group) {
                smallest[v] = std::min(smallest[v], group.size());
            }
        }
        for (const Variables& group : uses_.groups) {
            std::size_t highest = cells.size();
            for (const std::size_t v : group) {
                highest = is_free_[v] ? std::min(highest, place[v]) : highest;
            }
            for (const std::size_t v : group) {
                if (v >= relation_.cells() && group.size() <= 2 * smallest[v] + largest_component) {
                    place[v] = std::min(place[v], highest);
                }
            }
        }
        Variables order(variables_);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t v) { return std::pair(place[v], v < relation_.cells()); });
        return order;
    }

    std::vector<Bundle> bundled(const Variables& order) const {
        std::vector<Bundle> bundles;
        std::map<std::size_t, std::size_t> numbers;
        for (const std::size_t v : order) {
            const auto [entry, is_new] = numbers.try_emplace(uses_.leader[v], bundles.size());
            (is_new ? bundles.emplace_back() : bundles[entry->second]).push_back(v);
        }
        return bundles;
    }

    const Relation& relation_;
    Dependencies uses_;
    std::size_t variables_;
    std::vector<bool> is_free_;  // a cell that goes where its ties pull it
};

}  // namespace

std::vector<Bundle> order_of(const Relation& relation) { return Orderer(relation).order(); }

}  // namespace lockstep::symbolic::bdd
