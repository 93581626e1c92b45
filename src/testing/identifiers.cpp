#include "testing/identifiers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::testing {

Identifiers::Identifiers(std::vector<std::vector<Reaction>> machine)
    : machine_(std::move(machine)), nodes_(1), leaf_(machine_.size()) {
    nodes_[0].states.resize(machine_.size());
    std::iota(nodes_[0].states.begin(), nodes_[0].states.end(), 0);
    bool by_answer = true;  // in the first round, so that the short sequences are near the root
    for (std::size_t before = 0; before < nodes_.size(); by_answer = false) {
        before = by_answer ? 0 : nodes_.size();
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (nodes_[node].states.size() > 1) {
                for (const Reaction& reaction : machine_[nodes_[node].states.front()]) {
                    if (split(node, reaction.input, true) || (!by_answer && split(node, reaction.input, false))) {
                        break;
                    }
                }
            }
        }
    }
}

std::size_t Identifiers::common_ancestor(std::size_t left, std::size_t right) const {
    while (left != right) {
        std::size_t& deeper = nodes_[left].depth > nodes_[right].depth ? left : right;
        deeper = nodes_[deeper].parent;
    }
    return left;
}

bool Identifiers::split(std::size_t node, lts::LabelId input, bool by_answer) {
    std::vector<std::size_t> keys;
    for (const lts::StateId state : nodes_[node].states) {
        checkpoint();
        const auto found = std::ranges::lower_bound(machine_[state], input, {}, &Reaction::input);
        if (found == machine_[state].end() || found->input != input) {
            return false;
        }
        keys.push_back(by_answer ? found->answer : leaf_[found->target]);
    }
    if (std::ranges::count(keys, keys.front()) == std::ssize(keys)) {
        return false;
    }
    nodes_[node].input = input;
    if (!by_answer) {
        const std::size_t then = std::accumulate(keys.begin(), keys.end(), keys.front(),
                                                 [&](auto left, auto right) { return common_ancestor(left, right); });
        nodes_[node].then = then;
        for (std::size_t& key : keys) {
            for (; nodes_[key].parent != then; key = nodes_[key].parent) {
            }
        }
    }
    const std::vector<lts::StateId> states = std::exchange(nodes_[node].states, {});
    std::map<std::size_t, std::size_t> children;
    for (std::size_t i = 0; i < states.size(); ++i) {
        const auto [child, is_new] = children.try_emplace(keys[i], nodes_.size());
        if (is_new) {
            nodes_.push_back({.parent = node, .depth = nodes_[node].depth + 1});
        }
        nodes_[leaf_[states[i]] = child->second].states.push_back(states[i]);
    }
    return true;
}

std::vector<std::vector<lts::LabelId>> Identifiers::of(lts::StateId state) const {
    std::set<std::vector<lts::LabelId>> all{{}};
    for (std::size_t node = leaf_[state]; node != 0;) {
        node = nodes_[node].parent;
        std::vector<lts::LabelId> sequence;
        for (std::optional<std::size_t> part = node; part; part = nodes_[*part].then) {
            checkpoint();
            sequence.push_back(nodes_[*part].input);
        }
        all.insert(std::move(sequence));
    }
    std::vector<std::vector<lts::LabelId>> longest;
    for (const std::vector<lts::LabelId>& sequence : all) {
        if (!longest.empty() && std::ranges::mismatch(longest.back(), sequence).in1 == longest.back().end()) {
            longest.pop_back();
        }
        longest.push_back(sequence);
    }
    return longest;
}

}  // namespace lockstep::testing
