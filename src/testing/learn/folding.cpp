#include "testing/learn/folding.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace lockstep::testing::learn {
namespace {

constexpr std::size_t max_visits = 48;  // the newest ones, by which a transition is judged
constexpr int max_passes = 3;

}  // namespace

void Folding::extend() {
    fold();
    settle();
}

void Folding::rebuild() {
    unfold(1);
    const State known = hypothesis_.nodes.size();
    const State states = basis_.nodes().size();
    hypothesis_.nodes = basis_.nodes();
    hypothesis_.targets.resize(states, std::vector(tree_.inputs(), no_state));
    hypothesis_.replies.resize(states, std::vector(tree_.inputs(), no_reply));
    evidence_.resize(std::size_t{states} * tree_.inputs());
    for (Index at = 0; at < evidence_.size(); ++at) {
        const auto [source, input] = transition_at(at);
        drop_disproven({source, input});
        if (const Node node = basis_.node_of({source, input}); node != ObservationTree::none) {
            hypothesis_.replies[source][input] = tree_.reply(node);
        }
    }
    fold();
    for (Index at = 0; states > known && at < evidence_.size(); ++at) {
        const std::vector<State>& candidates = basis_.candidates(transition_at(at));
        const auto fits = [&](State state) { return misfit(evidence_[at], state, 0) == 0; };
        if (std::any_of(std::ranges::lower_bound(candidates, known), candidates.end(), fits)) {
            mark_stale(at);
        }
    }
    settle();
}

bool Folding::review(Transition transition) {
    Evidence& evidence = evidence_[index(transition)];
    if (evidence.visits.empty() || std::exchange(evidence.reviewed, tree_.size()) == tree_.size() ||
        !judge(transition)) {
        return false;
    }
    unfold(evidence.visits.front());
    extend();
    return true;
}

std::optional<Node> Folding::nearest_conflict() const {
    if (conflicts_.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(conflicts_, {}, [this](Node node) { return tree_.depth(node); });
}

void Folding::drop_disproven(Transition transition) {
    Evidence& evidence = evidence_[index(transition)];
    const std::vector<State>& candidates = basis_.candidates(transition);
    const std::size_t disproven = hypothesis_.nodes.size() - candidates.size();
    if (std::exchange(evidence.disproven, disproven) == disproven) {
        return;
    }
    const auto is_disproven = [&](State state) { return !std::ranges::binary_search(candidates, state); };
    std::erase_if(evidence.suspects, is_disproven);
    if (State& target = hypothesis_.targets[transition.source][transition.input]; is_disproven(target)) {
        target = no_state;
        mark_stale(index(transition));
    }
}

void Folding::mark_stale(Index index) {
    if (index != no_index && !std::exchange(evidence_[index].is_stale, true)) {
        stale_.push_back(index);
    }
}

/// Marks the transitions for which the node's reply is evidence.
void Folding::mark_above(Node node) {
    for (int step = 0; step < horizon && node != ObservationTree::root; ++step) {
        node = tree_.parent(node);
        mark_stale(places_[node].visited);
    }
}

/// Takes back the visits of the nodes from this one on.
void Folding::unfold(Node from) {
    std::erase_if(conflicts_, [&](Node node) { return node >= from; });
    while (folded_ > from) {
        const Index visited = places_[--folded_].visited;
        if (visited == no_index) {
            continue;
        }
        evidence_[visited].visits.pop_back();
        if (evidence_[visited].visits.empty()) {
            const auto [source, input] = transition_at(visited);
            hypothesis_.replies[source][input] = no_reply;
        }
    }
}

void Folding::fold() {
    for (; folded_ < tree_.size(); ++folded_) {
        if (folded_ == places_.size()) {
            places_.emplace_back();
            mark_above(folded_);
        }
        const Index before = places_[folded_].visited;
        fold_node(folded_);
        if (const Index after = places_[folded_].visited; after != before) {
            mark_stale(before);
            mark_stale(after);
        }
    }
}

void Folding::fold_node(Node node) {
    places_[node] = {};
    const Transition transition{state_of(tree_.parent(node)), tree_.input(node)};
    if (transition.source == no_state) {
        return;
    }
    Reply& reply = hypothesis_.replies[transition.source][transition.input];
    if (reply == no_reply) {
        const Node proven = basis_.node_of(transition);
        reply = tree_.reply(proven != ObservationTree::none ? proven : node);
    }
    const State& target = hypothesis_.targets[transition.source][transition.input];
    if (reply != tree_.reply(node)) {
        conflicts_.push_back(node);
        mark_above(node);
        return;
    }
    evidence_[index(transition)].visits.push_back(node);
    if (target == no_state) {
        judge(transition);
    }
    places_[node] = {target, index(transition)};
}

/// A new target moves visits, and so may change other targets. That need not end, hence the limit.
void Folding::settle() {
    for (int pass = 0; pass < max_passes && !stale_.empty(); ++pass) {
        Node first_moved = folded_;
        for (const Index at : std::exchange(stale_, {})) {
            evidence_[at].is_stale = false;
            if (!evidence_[at].visits.empty() && judge(transition_at(at))) {
                first_moved = std::min(first_moved, evidence_[at].visits.front());
            }
        }
        unfold(first_moved);
        fold();
    }
}

/// The replies below the node that the state does not give. Later ones count less, since other guesses may be to blame.
double Folding::misfit(Node node, State state, int depth) const {
    double sum = 0;
    for (Input input = 0; depth > 0 && state != no_state && input < tree_.inputs(); ++input) {
        const Node child = tree_.child(node, input);
        if (const Reply reply = hypothesis_.replies[state][input];
            child != ObservationTree::none && reply != no_reply) {
            sum += reply != tree_.reply(child) ? 1 : misfit(child, hypothesis_.targets[state][input], depth - 1) / 2;
        }
    }
    return sum;
}

/// The same over the visits, cut short once it is more than `enough`.
double Folding::misfit(const Evidence& evidence, State target, double enough) const {
    double sum = 0;
    for (const Node visit : std::span(evidence.visits).last(std::min(evidence.visits.size(), max_visits))) {
        sum += misfit(visit, target, horizon);
        if (sum > enough) {
            break;
        }
    }
    return sum;
}

/// Finds the suspects of a transition that has visits, and makes the likeliest its target. Tells whether that is new.
bool Folding::judge(Transition transition) {
    Evidence& evidence = evidence_[index(transition)];
    const std::vector<State>& candidates = basis_.candidates(transition);
    State& target = hypothesis_.targets[transition.source][transition.input];
    const State before = target;
    if (candidates.size() == 1) {
        evidence.suspects = candidates;
    } else {
        double least = std::numeric_limits<double>::infinity();
        const auto weigh = [&](State candidate) {
            target = candidate;  // a run may take the transition again
            const double sum = misfit(evidence, candidate, least);
            if (sum < least) {
                least = sum;
                evidence.suspects.clear();
            }
            if (sum == least) {
                evidence.suspects.push_back(candidate);
            }
        };
        if (before != no_state) {
            weigh(before);
        }
        for (const State candidate : candidates) {
            if (candidate != before) {
                weigh(candidate);
            }
        }
    }
    target = evidence.suspects.front();
    if (evidence.suspects.size() > 1) {
        const Reply reply = hypothesis_.replies[transition.source][transition.input];
        const std::vector<double> weights = likelihoods(transition, reply, evidence.suspects);
        target = evidence.suspects[std::ranges::max_element(weights) - weights.begin()];
    }
    return target != before;
}

/// Transitions with the same reply tend to share their target, or all to be loops.
std::vector<double> Folding::likelihoods(Transition transition, Reply reply, std::span<const State> states) const {
    constexpr double same_input = 4;
    std::vector<double> by_state(hypothesis_.nodes.size(), 1);
    by_state[transition.source] += 1;
    for (State source = 0; source < by_state.size(); ++source) {
        for (Input input = 0; input < tree_.inputs(); ++input) {
            if (hypothesis_.replies[source][input] == reply && suspects({source, input}).size() == 1) {
                const State target = suspects({source, input}).front();
                by_state[target == source ? transition.source : target] += input == transition.input ? same_input : 1;
            }
        }
    }
    std::vector<double> weights(states.size());
    std::ranges::transform(states, weights.begin(), [&](State state) { return by_state[state]; });
    return weights;
}

}  // namespace lockstep::testing::learn
