#include "symbolic/bdd/order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "symbolic/bits.hpp"

namespace lockstep::symbolic::bdd {
namespace {

using Variables = std::vector<std::size_t>;

/// Two numbers of more bits than this, one above the other, take too many nodes to compare.
constexpr std::size_t widest_apart = 6;

constexpr std::size_t least_hub_degree = 8;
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

class Orderer {
  public:
    explicit Orderer(const Relation& relation)
        : relation_(relation), terms_(relation.terms), leader_(terms_.variables()), is_free_(terms_.variables()) {
        std::iota(leader_.begin(), leader_.end(), 0);
        for (const Step& step : relation.steps) {
            if (step.kind == Step::Kind::command) {
                add(step);
            }
        }
    }

    std::vector<Bundle> order() {
        Variables order = top();
        Variables rest;
        for (std::size_t cell = 0; cell < relation_.first_pending; ++cell) {
            if (std::ranges::find(order, cell) == order.end() && width(cell) > 0) {
                is_free_[cell] = true;
                rest.push_back(cell);
            }
        }
        std::ranges::copy(pulled_together(rest, ties_among(rest), terms_.variables()), std::back_inserter(order));
        return bundled(with_inputs(order));
    }

  private:
    std::size_t width(std::size_t variable) const { return width_of(terms_[terms_.variable(variable)]); }

    std::size_t leader(std::size_t v) {
        while (leader_[v] != v) {
            v = leader_[v] = leader_[leader_[v]];
        }
        return v;
    }

    void add(const Step& step) {
        Variables all = terms_.variables_of(std::array{step.guard, step.label});
        std::vector<Term> roots{step.guard};
        for (const auto& [cell, value] : step.updates) {
            Variables own = terms_.variables_of(std::array{value});
            own.push_back(cell);
            all.insert(all.end(), own.begin(), own.end());
            if (cell < relation_.first_pending) {
                note(std::move(own));
                bundle_with(cell, value);
            }
            roots.push_back(value);
        }
        note(std::move(all));
        for (const Term part : terms_.parts_of(roots)) {
            const Terms::Node node = terms_[part];
            if ((node.op == Op::equal || node.op == Op::less) && !terms_[node.slots[0]].is_boolean) {
                bundle_with(bundle_with(std::nullopt, node.slots[0]), node.slots[1]);
            }
        }
    }

    void note(Variables group) {
        std::ranges::sort(group);
        group.erase(std::ranges::unique(group).begin(), group.end());
        groups_.insert(std::move(group));
    }

    /// Bundles the wide variables that a number is calculated from, also with `other`. Returns one of them all.
    std::optional<std::size_t> bundle_with(std::optional<std::size_t> other, Term number) {
        if (other && width(*other) <= widest_apart) {
            return std::nullopt;
        }
        std::set<Term> seen;
        for (std::vector<Term> stack{number}; !stack.empty();) {
            const Terms::Node node = terms_[stack.back()];
            const bool is_new = !node.is_boolean && seen.insert(stack.back()).second;
            stack.pop_back();
            if (is_new && node.op == Op::variable && width_of(node) > widest_apart) {
                const std::size_t found = leader(node.value);
                leader_[found] = leader(other.value_or(found));
                other = found;
            } else if (is_new) {
                stack.insert(stack.end(), node.operands().begin(), node.operands().end());
            }
        }
        return other;
    }

    /// The pending outputs, the sign of an error, and the cells that are in far more groups than most.
    Variables top() const {
        Variables cells(relation_.cells() - relation_.first_pending);
        std::iota(cells.begin(), cells.end(), relation_.first_pending);
        const std::optional<std::size_t> error = relation_.signature.traits.error;
        if (error) {
            cells.push_back(*error);
        }
        std::vector<std::size_t> degree(terms_.variables());
        for (const Variables& group : groups_) {
            for (const std::size_t v : group) {
                ++degree[v];
            }
        }
        degree.resize(relation_.first_pending);
        std::vector<std::size_t> used = degree;
        std::erase(used, 0);
        std::ranges::sort(used);
        for (std::size_t cell = 0; cell < degree.size(); ++cell) {
            if (cell != error && degree[cell] >= least_hub_degree && degree[cell] > 2 * used[used.size() / 2]) {
                cells.push_back(cell);
            }
        }
        return cells;
    }

    std::vector<Tie> ties_among(const Variables& cells) const {
        std::vector<Tie> ties;
        for (Variables members : groups_) {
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

    /// An input that all of a step reads stands above its cells, and one that few assignments read above theirs.
    Variables with_inputs(const Variables& cells) const {
        std::vector<std::size_t> place(terms_.variables(), cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            place[cells[i]] = i;
        }
        for (const Variables& group : groups_) {
            std::size_t highest = cells.size();
            for (const std::size_t v : group) {
                highest = v < relation_.first_pending && is_free_[v] ? std::min(highest, place[v]) : highest;
            }
            for (const std::size_t v : group) {
                if (v >= relation_.cells() && group.size() <= smallest_group(v)) {
                    place[v] = std::min(place[v], highest);
                }
            }
        }
        Variables order(terms_.variables());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t v) { return std::pair(place[v], v < relation_.cells()); });
        return order;
    }

    /// Twice the size of the smallest group that has the input. Larger ones, such as a whole step's, do not place it.
    std::size_t smallest_group(std::size_t input) const {
        if (smallest_.empty()) {
            smallest_.assign(terms_.variables(), SIZE_MAX);
            for (const Variables& group : groups_) {
                for (const std::size_t v : group) {
                    smallest_[v] = std::min(smallest_[v], 2 * group.size() + 4);
                }
            }
        }
        return smallest_[input];
    }

    std::vector<Bundle> bundled(const Variables& order) {
        std::vector<Bundle> bundles;
        std::map<std::size_t, std::size_t> numbers;
        for (const std::size_t v : order) {
            const auto [entry, is_new] = numbers.try_emplace(leader(v), bundles.size());
            (is_new ? bundles.emplace_back() : bundles[entry->second]).push_back(v);
        }
        return bundles;
    }

    const Relation& relation_;
    const Terms& terms_;
    std::set<Variables> groups_;  // the variables of each step and of each assignment
    Variables leader_;            // of a variable's bundle
    std::vector<bool> is_free_;   // a cell that is not on top
    mutable std::vector<std::size_t> smallest_;
};

}  // namespace

std::vector<Bundle> order_of(const Relation& relation) { return Orderer(relation).order(); }

}  // namespace lockstep::symbolic::bdd
