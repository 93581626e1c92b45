#include "symbolic/bdd/package.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <new>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr int first_nodes = 1 << 16;
constexpr int nodes_per_cache_entry = 4;
constexpr int most_growth = 1 << 24;
constexpr int least_free_percent = 75;

/// A node, and its share of the six caches.
constexpr std::uint64_t bytes_per_node = 20 + 6 * 24 / nodes_per_cache_entry;

constexpr std::size_t largest_cluster = 5000;
constexpr std::size_t largest_product = 1 << 18;

std::timed_mutex in_use;
Budget* current_budget = nullptr;

void on_collection(int is_before, bddGbcStat* /*statistics*/) {
    if (is_before != 0) {
        current_budget->poll();
    }
}

void on_growth(int before, int nodes) { current_budget->require_memory((nodes - before) * bytes_per_node); }

int on_reordering_step() {
    current_budget->poll();
    return bdd_getnodenum();
}

void on_error(int code) {
    if (std::uncaught_exceptions() > 0) {
        return;  // a stop can leave the tables in disorder
    }
    if (code == BDD_MEMORY || code == BDD_NODENUM) {
        throw std::bad_alloc();
    }
    throw std::logic_error(std::string("BuDDy: ") + bdd_errstring(code));
}

/// BuDDy claims a place on its stack of live results before it writes there, and a collection in between follows what
/// the place held. One operation that is deeper than any other leaves a valid node in every place.
void fill_result_stack() {
    std::vector<int> all(bdd_varnum());
    std::iota(all.begin(), all.end(), 0);
    bdd_not(cube_of(all));
}

bool is_constant(int node) { return node < 2; }

bool overlap(int a, int b, absl::flat_hash_set<std::pair<int, int>>& apart) {
    if (a == 0 || b == 0 || a == 1 || b == 1 || a == b) {
        return a != 0 && b != 0;
    }
    if (!apart.emplace(a, b).second) {
        return false;
    }
    checkpoint();
    const bool splits_a = level_of(a) <= level_of(b);
    const bool splits_b = level_of(b) <= level_of(a);
    return overlap(splits_a ? bdd_low(a) : a, splits_b ? bdd_low(b) : b, apart) ||
           overlap(splits_a ? bdd_high(a) : a, splits_b ? bdd_high(b) : b, apart);
}

/// The assignments to the variables from `level` on.
mpz_class count_from(int node, int level, absl::flat_hash_map<int, mpz_class>& known) {
    const int own = level_of(node);
    auto found = known.find(node);
    if (found == known.end()) {
        checkpoint();
        mpz_class sum = count_from(bdd_low(node), own + 1, known);
        sum += count_from(bdd_high(node), own + 1, known);
        found = known.emplace(node, std::move(sum)).first;
    }
    return found->second << (own - level);
}

}  // namespace

Package::Package(Slot slots, Budget& budget) : lock_(in_use, std::defer_lock) {
    if (slots > max_slots) {
        throw Stopped("at the " + counted(max_slots, "bit") + " of state and input that the BDD engine takes");
    }
    while (!lock_.try_lock_for(std::chrono::milliseconds(20))) {
        budget.poll();
    }
    constexpr int spare_variables = 4;
    const int variables = 2 * slots + spare_variables;
    const int nodes = first_nodes + 4 * variables;
    current_budget = &budget;
    bdd_error_hook(on_error);
    bdd_init(nodes, nodes / nodes_per_cache_entry);
    bdd_error_hook(on_error);
    bdd_gbc_hook(on_collection);
    bdd_resize_hook(on_growth);
    bdd_reorder_probe(on_reordering_step);
    bdd_setcacheratio(nodes_per_cache_entry);
    bdd_setmaxincrease(most_growth);
    bdd_setminfreenodes(least_free_percent);
    bdd_setvarnum(variables);
    fill_result_stack();
}

Package::~Package() { bdd_done(); }

std::uint64_t work_done() {
    bddStat statistics{};
    bdd_stats(&statistics);
    return statistics.produced;
}

bool intersects(const Bdd& a, const Bdd& b) {
    absl::flat_hash_set<std::pair<int, int>> apart;
    return overlap(a.id(), b.id(), apart);
}

int level_of(int node) { return is_constant(node) ? bdd_varnum() : bdd_var2level(bdd_var(node)); }

std::vector<int> variables_of(const Bdd& set) {
    std::vector<int> variables;
    absl::flat_hash_set<int> seen;
    for (std::vector<int> stack{set.id()}; !stack.empty();) {
        const int node = stack.back();
        stack.pop_back();
        if (!is_constant(node) && seen.insert(node).second) {
            variables.push_back(bdd_var(node));
            stack.insert(stack.end(), {bdd_low(node), bdd_high(node)});
        }
    }
    std::ranges::sort(variables);
    variables.erase(std::ranges::unique(variables).begin(), variables.end());
    return variables;
}

Bdd stacked(std::vector<Bdd> parts) {
    std::sort(parts.begin(), parts.end(),
              [](const Bdd& a, const Bdd& b) { return level_of(a.id()) > level_of(b.id()); });
    return std::accumulate(parts.begin(), parts.end(), bddtrue, [](const Bdd& a, const Bdd& b) { return a & b; });
}

Bdd cube_of(std::span<const int> variables) {
    std::vector<Bdd> parts(variables.size());
    std::ranges::transform(variables, parts.begin(), [](int variable) { return bdd_ithvar(variable); });
    return stacked(std::move(parts));
}

Bdd unchanged(std::span<const Slot> slots) {
    std::vector<Bdd> parts(slots.size());
    std::ranges::transform(slots, parts.begin(),
                           [](Slot slot) { return bdd_biimp(bdd_ithvar(now(slot)), bdd_ithvar(after(slot))); });
    return stacked(std::move(parts));
}

mpz_class count(const Bdd& set, std::size_t variables) {
    absl::flat_hash_map<int, mpz_class> known{{0, 0}, {1, 1}};
    return count_from(set.id(), 0, known) >> (bdd_varnum() - variables);
}

std::optional<Bdd> if_small(const Bdd& a, const Bdd& b, int op) {
    if (size_of(a) * size_of(b) > largest_product) {
        return std::nullopt;
    }
    const Bdd result = bdd_apply(a, b, op);
    return size_of(result) <= largest_cluster ? std::optional(result) : std::nullopt;
}

std::vector<Bdd> clustered(std::span<const Bdd> parts, int op) {
    return merged(parts, [op](const Bdd& a, const Bdd& b) { return if_small(a, b, op); });
}

}  // namespace lockstep::symbolic::bdd
