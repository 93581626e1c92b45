#include "testing/learn/lsharp.hpp"

#include <algorithm>
#include <climits>
#include <span>
#include <utility>

#include "testing/learn/distinguish.hpp"

namespace lockstep::testing::learn {
namespace {

constexpr unsigned chance_of_proof = 2;  // in percent
constexpr int probe_lookahead = 3;
constexpr int proof_lookahead = 5;

}  // namespace

LSharp::LSharp(Teacher& teacher, Random& random, Budget& budget)
    : teacher_(teacher),
      tree_(teacher.tree()),
      random_(random),
      budget_(budget),
      basis_(tree_),
      folding_(tree_, basis_),
      hypothesis_(folding_.hypothesis()) {}

void LSharp::update() {
    basis_.update();
    folding_.rebuild();
}

bool LSharp::is_open(Transition transition) const {
    return hypothesis_.replies[transition.source][transition.input] == no_reply ||
           folding_.suspects(transition).size() != 1;
}

/// The open transition that is cheapest to get to, by a reset or by going on with the current run.
std::optional<LSharp::Probe> LSharp::next_probe() {
    const Node current = teacher_.current();
    std::optional<Routes> routes;
    if (current != ObservationTree::none && tree_.depth(current) < longest_run_to_continue) {
        routes.emplace(hypothesis_, folding_.state_of(current));
    }
    const auto goes_on_to = [&](State state) {
        return routes && routes->distance(state) < tree_.depth(hypothesis_.nodes[state]);
    };
    std::optional<Transition> best;
    std::pair<std::size_t, std::size_t> least;
    for (State state = 0; state < hypothesis_.nodes.size(); ++state) {
        const std::size_t distance =
            goes_on_to(state) ? routes->distance(state) : tree_.depth(hypothesis_.nodes[state]);
        for (Input input = 0; input < tree_.inputs(); ++input) {
            if (!is_open({state, input})) {
                continue;
            }
            const std::pair cost(distance, random_.below(100));
            if (!best || cost < least) {
                best = {state, input};
                least = cost;
            }
        }
    }
    if (!best) {
        return std::nullopt;
    }
    return goes_on_to(best->source) ? Probe{*best, current, routes->word(best->source)}
                                    : Probe{*best, hypothesis_.nodes[best->source], {}};
}

/// Takes the transition, and tells its suspects apart as the hypothesis would. Tells whether that taught anything.
bool LSharp::run(const Probe& probe) {
    const Node known = tree_.size();
    Node at = probe.start;
    State state = folding_.state_of(at);
    for (const Input input : probe.way) {
        at = teacher_.ask(at, input);
        if (tree_.reply(at) != hypothesis_.replies[state][input]) {
            return true;
        }
        state = hypothesis_.targets[state][input];
    }
    const Transition transition = probe.transition;
    const Reply expected = hypothesis_.replies[state][transition.input];
    at = teacher_.ask(at, transition.input);
    if (expected != no_reply && expected != tree_.reply(at)) {
        return true;
    }
    const std::vector<State>& states =
        expected == no_reply ? basis_.candidates(transition) : folding_.suspects(transition);
    const std::vector<double> weights = folding_.likelihoods(transition, tree_.reply(at), states);
    std::vector<Suspect> suspects(states.size());
    for (std::size_t i = 0; i < states.size(); ++i) {
        suspects[i] = {states[i], weights[i]};
    }
    const auto in_hypothesis = [&](State from, Input input) {
        return std::pair(hypothesis_.targets[from][input], hypothesis_.replies[from][input]);
    };
    const bool has_ruled_out =
        distinguish(teacher_, at, std::move(suspects), in_hypothesis, probe_lookahead, Folding::horizon);
    return tree_.size() > known && (has_ruled_out || expected == no_reply);
}

/// Takes the transition from the node of its source, and disproves a candidate if it has several.
void LSharp::identify(Transition transition) {
    const Node start = teacher_.ask(basis_.nodes()[transition.source], transition.input);
    const std::vector<State>& candidates = basis_.candidates(transition);
    const std::vector<double> weights = folding_.likelihoods(transition, tree_.reply(start), candidates);
    std::vector<Suspect> suspects(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        suspects[i] = {basis_.nodes()[candidates[i]], weights[i]};
    }
    const auto in_tree = [&](Node from, Input input) {
        const Node child = tree_.child(from, input);
        return std::pair(child, child == ObservationTree::none ? no_reply : tree_.reply(child));
    };
    if (!distinguish(teacher_, start, std::move(suspects), in_tree, proof_lookahead, INT_MAX) &&
        candidates.size() > 1) {
        teacher_.ask(start, *tree_.witness(basis_.nodes()[candidates[0]], basis_.nodes()[candidates[1]]));
    }
}

/// Cuts down the part beyond the frontier of a word whose node is apart from its state in the hypothesis, until a node
/// of the frontier is apart from its target. The wrong guess is mostly near the end, so the cuts start there.
void LSharp::shorten(Node conflict) {
    const auto node_after = [&](std::span<const Input> word) {
        State state = 0;
        for (const Input input : word) {
            state = hypothesis_.targets[state][input];
        }
        return hypothesis_.nodes[state];
    };
    std::size_t reach = 1;
    for (Node node = tree_.parent(conflict);; reach = std::min(2 * reach, tree_.depth(conflict))) {
        const Word word = tree_.word(node);
        const std::vector<Node> path = tree_.path(node);
        const auto is_state = [&](Node step) { return std::ranges::count(hypothesis_.nodes, step) > 0; };
        const std::size_t to_frontier = std::ranges::find_if_not(path, is_state) - path.begin() + 1;
        if (word.size() <= to_frontier) {
            return;
        }
        const std::size_t cut = word.size() - std::min(reach, (word.size() - to_frontier + 1) / 2);
        const Node middle = node_after(std::span(word).first(cut));
        if (!tree_.witness(path[cut - 1], middle)) {
            const Word witness = *tree_.witness(node, node_after(word));
            node = teacher_.ask(middle, std::span(word).subspan(cut));
            teacher_.ask(node, witness);
        }
        if (tree_.witness(path[cut - 1], middle)) {
            node = path[cut - 1];
        }
    }
}

/// Turns a conflict into something that the tree proves: a reply, or a candidate less.
/// A transition that so loses its target has misled the folding once, and is identified by proof.
void LSharp::explain(Node conflict) {
    const Transition last{folding_.state_of(tree_.parent(conflict)), tree_.input(conflict)};
    if (basis_.node_of(last) == ObservationTree::none) {
        teacher_.ask(hypothesis_.nodes[last.source], last.input);
        return;
    }
    shorten(conflict);
    basis_.update();
    std::vector<Transition> disproven;
    for (State state = 0; state < hypothesis_.nodes.size(); ++state) {
        for (Input input = 0; input < tree_.inputs(); ++input) {
            const std::vector<State>& candidates = basis_.candidates({state, input});
            const State target = hypothesis_.targets[state][input];
            if (target != no_state && candidates.size() > 1 && !std::ranges::binary_search(candidates, target)) {
                disproven.push_back({state, input});
            }
        }
    }
    folding_.rebuild();
    for (const Transition transition : disproven) {
        identify(transition);
    }
}

Hypothesis LSharp::guess() {
    update();
    return hypothesis_;
}

Hypothesis LSharp::stabilise() {
    while (true) {
        budget_.poll();
        folding_.extend();
        if (folding_.nearest_conflict()) {
            update();
        }
        budget_.require_states(hypothesis_.nodes.size());
        if (const std::optional<Node> conflict = folding_.nearest_conflict()) {
            explain(*conflict);
            update();
            continue;
        }
        const std::optional<Probe> probe = next_probe();
        if (!probe) {
            return hypothesis_;
        }
        // What was learned of other states since the transition was judged may settle it for free.
        if (folding_.review(probe->transition) || !is_open(probe->transition)) {
            continue;
        }
        // Probes alone could go round in circles. Each proof brings the end nearer.
        if (random_.percent(chance_of_proof) || !run(*probe)) {
            update();
            identify(probe->transition);
            update();
        }
    }
}

}  // namespace lockstep::testing::learn
