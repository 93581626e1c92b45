#include "transform/engine/candidates.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::transform {

Candidates::Candidates(const Rule& rule, Index& index)
    : rule_(rule), scene_(index, rule.nodes, false), search_(scene_, rule.match, prohibitions()) {
    for (const NodeId node : rule.match.nodes) {
        if (std::ranges::count(rule.witnesses, node) == 0) {
            (rule.nodes[node].is_output ? outputs_ : keys_).push_back(node);
        }
    }
}

std::vector<Constraint> Candidates::prohibitions() {
    std::vector<Constraint> tests;
    tests.reserve(rule_.forbidden.size());
    forbidden_.reserve(rule_.forbidden.size());
    for (const Pattern& pattern : rule_.forbidden) {
        NodeList reads;
        add_reads(pattern, scene_, reads);
        remove_reads(pattern, reads);
        Search* const search = &forbidden_.emplace_back(scene_, pattern);
        tests.emplace_back(std::move(reads), [search] { return !search->exists(); });
    }
    return tests;
}

/// Visits each way in which candidates bind these nodes, once, by the first node's object and so on.
void Candidates::each_in_order(std::span<const NodeId> nodes, absl::FunctionRef<void()> visit) {
    std::vector<ObjectId>& binding = scene_.binding;
    absl::InlinedVector<ObjectId, 32> table;
    absl::InlinedVector<std::size_t, 8> rows;
    search_.each_by(nodes, [&] {
        rows.push_back(table.size());
        for (const NodeId node : nodes) {
            table.push_back(binding[node]);
        }
        return true;
    });
    const auto is_before = [&, width = nodes.size()](std::size_t one, std::size_t other) {
        scene_.index.tick();
        const ObjectId* const cells = table.data();
        return std::lexicographical_compare(cells + one, cells + one + width, cells + other, cells + other + width);
    };
    if (!std::ranges::is_sorted(rows, is_before)) {
        std::ranges::stable_sort(rows, is_before);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i == 0 || is_before(rows[i - 1], rows[i])) {
            for (std::size_t column = 0; column < nodes.size(); ++column) {
                binding[nodes[column]] = table[rows[i] + column];
            }
            visit();
        }
    }
    for (const NodeId node : nodes) {
        binding[node] = unbound;
    }
}

void Candidates::each_firing(absl::FunctionRef<void()> visit) {
    if (rule_.witnesses.empty()) {
        NodeList all = keys_;
        all.insert(all.end(), outputs_.begin(), outputs_.end());
        each_in_order(all, visit);
        return;
    }
    each_in_order(keys_, [&] {
        for (const NodeId witness : rule_.witnesses) {
            scene_.binding[witness] = search_.least(witness);
        }
        if (outputs_.empty()) {
            visit();
        } else {
            each_in_order(outputs_, visit);
        }
        for (const NodeId witness : rule_.witnesses) {
            scene_.binding[witness] = unbound;
        }
    });
}

}  // namespace lockstep::transform
