#include "testing/learn/lsharp.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace lockstep::testing::learn {
namespace {

constexpr Node none = ObservationTree::none;

/// Where a candidate has got to in the tree, and how likely it is to be the right one.
struct Suspect {
    Node node;
    double weight;
};

struct Choice {
    Input input = 0;
    double gain = 0;  // how many suspects are expected to be ruled out
};

/// The first input of the best adaptive distinguishing sequence that the tree holds for the suspects.
Choice best_input(const ObservationTree& tree, std::span<const Suspect> suspects, int lookahead = 5) {
    constexpr double discount = 0.85;  // of what is gained one input later
    Choice best;
    std::vector<Suspect> next;
    for (Input input = 0; suspects.size() > 1 && lookahead > 0 && input < tree.inputs(); ++input) {
        next.clear();
        double total = 0;
        for (const auto [node, weight] : suspects) {
            if (const Node child = tree.child(node, input); child != none) {
                next.push_back({child, weight});
                total += weight;
            }
        }
        std::ranges::sort(next, {}, [&](Suspect suspect) { return std::pair(tree.reply(suspect.node), suspect.node); });
        double gain = 0;
        for (std::size_t begin = 0, end = 0; begin < next.size(); begin = end) {
            double weight = 0;
            for (; end < next.size() && tree.reply(next[end].node) == tree.reply(next[begin].node); ++end) {
                weight += next[end].weight;
            }
            const auto alike = std::span(next).subspan(begin, end - begin);
            const double later = best_input(tree, alike, lookahead - 1).gain;
            gain += weight / total * (static_cast<double>(next.size() - alike.size()) + discount * later);
        }
        if (gain > best.gain) {
            best = {input, gain};
        }
    }
    return best;
}

State state_after(const Hypothesis& hypothesis, std::span<const Input> word) {
    State state = 0;
    for (const Input input : word) {
        state = hypothesis.targets[state][input];
    }
    return state;
}

}  // namespace

LSharp::LSharp(Teacher& teacher, Random& random, Budget& budget)
    : teacher_(teacher), tree_(teacher.tree()), random_(random), budget_(budget) {
    add_state(ObservationTree::root);
}

void LSharp::add_state(Node node) {
    const State added = basis_.size();
    basis_.push_back(node);
    const auto consider = [&](Transition& transition, State state) {
        const Node target = node_of(transition);
        if (target == none || !tree_.witness(target, basis_[state])) {
            transition.candidates.push_back(state);
        }
    };
    for (Transition& transition : transitions_) {
        if (node_of(transition) == node) {
            transition.is_in_basis = true;
            transition.candidates = {added};
        } else if (!transition.is_in_basis) {
            consider(transition, added);
        }
    }
    for (Input input = 0; input < tree_.inputs(); ++input) {
        transitions_.push_back({added, input});
        for (State state = 0; state <= added; ++state) {
            consider(transitions_.back(), state);
        }
    }
}

/// Drops the candidates that new observations rule out, and adds the states that this reveals, nearest first.
void LSharp::update() {
    for (Transition& transition : transitions_) {
        if (const Node node = node_of(transition); node != none && !transition.is_in_basis) {
            std::erase_if(transition.candidates,
                          [&](State state) { return tree_.witness(node, basis_[state], updated_).has_value(); });
        }
    }
    updated_ = tree_.size();
    while (true) {
        Node nearest = none;
        for (const Transition& transition : transitions_) {
            const Node node = node_of(transition);
            if (transition.candidates.empty() && (nearest == none || tree_.depth(node) < tree_.depth(nearest))) {
                nearest = node;
            }
        }
        if (nearest == none) {
            return;
        }
        add_state(nearest);
    }
}

/// Untried transitions go first: the sooner a state is found, the fewer others must be identified again.
LSharp::Transition* LSharp::next_open() {
    Transition* ambiguous = nullptr;
    for (Transition& transition : transitions_) {
        if (node_of(transition) == none) {
            return &transition;
        }
        if (transition.candidates.size() > 1) {
            ambiguous = &transition;
        }
    }
    return ambiguous;
}

/// A weight for each candidate. Transitions with the same reply tend to share their target, or all to be loops.
std::vector<double> LSharp::likelihoods(const Transition& transition) const {
    constexpr double same_input = 4;
    const Reply reply = tree_.reply(node_of(transition));
    std::vector<double> by_state(basis_.size(), 1);
    by_state[transition.source] += 1;
    for (const Transition& other : transitions_) {
        if (const Node node = node_of(other);
            node != none && other.candidates.size() == 1 && tree_.reply(node) == reply) {
            const State target = other.candidates.front();
            by_state[target == other.source ? transition.source : target] +=
                other.input == transition.input ? same_input : 1;
        }
    }
    std::vector<double> weights(transition.candidates.size());
    std::ranges::transform(transition.candidates, weights.begin(), [&](State state) { return by_state[state]; });
    return weights;
}

/// Tries the transition, and rules out at least one of its candidates if it has several.
void LSharp::identify(const Transition& transition) {
    const Node start = teacher_.ask(basis_[transition.source], transition.input);
    const std::vector<double> weights = likelihoods(transition);
    std::vector<Suspect> suspects(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
        suspects[i] = {basis_[transition.candidates[i]], weights[i]};
    }
    bool has_progressed = suspects.size() < 2;
    Node at = start;
    for (Choice choice = best_input(tree_, suspects); choice.gain > 0; choice = best_input(tree_, suspects)) {
        at = teacher_.ask(at, choice.input);
        for (Suspect& suspect : suspects) {
            suspect.node = tree_.child(suspect.node, choice.input);
        }
        std::erase_if(suspects, [](Suspect suspect) { return suspect.node == none; });
        const auto differs = [&](Suspect suspect) { return tree_.reply(suspect.node) != tree_.reply(at); };
        has_progressed = std::erase_if(suspects, differs) > 0 || has_progressed;
    }
    if (at + 1 == tree_.size()) {  // the program is there, so one more input is a test that needs no way to it
        teacher_.ask(at, random_.below(tree_.inputs()));
    }
    if (!has_progressed) {
        teacher_.ask(start, *tree_.witness(basis_[transition.candidates[0]], basis_[transition.candidates[1]]));
    }
}

Hypothesis LSharp::guess() {
    update();
    Hypothesis hypothesis{basis_, std::vector<std::vector<State>>(basis_.size())};
    for (const Transition& transition : transitions_) {
        std::size_t best = 0;
        if (transition.candidates.size() > 1 && node_of(transition) != none) {
            const std::vector<double> weights = likelihoods(transition);
            best = std::ranges::max_element(weights) - weights.begin();
        }
        hypothesis.targets[transition.source].push_back(transition.candidates[best]);
    }
    return hypothesis;
}

/// The nearest node whose reply is not the one that the hypothesis gives.
std::optional<Node> LSharp::find_conflict(const Hypothesis& hypothesis) const {
    std::optional<Node> nearest;
    std::vector<State> states(tree_.size());
    for (Node node = 1; node < tree_.size(); ++node) {
        const State source = states[tree_.parent(node)];
        states[node] = hypothesis.targets[source][tree_.input(node)];
        if (tree_.reply(node) != tree_.reply(tree_.child(basis_[source], tree_.input(node))) &&
            (!nearest || tree_.depth(node) < tree_.depth(*nearest))) {
            nearest = node;
        }
    }
    return nearest;
}

/// Halves the part beyond the frontier of a word whose node is apart from its state in the hypothesis, until a node
/// of the frontier has lost its candidate.
void LSharp::resolve(const Hypothesis& hypothesis, Node conflict) {
    for (Node node = tree_.parent(conflict);;) {
        const Word word = tree_.word(node);
        const std::vector<Node> path = tree_.path(node);
        const auto is_state = [&](Node step) { return std::ranges::count(basis_, step) > 0; };
        const std::size_t to_frontier = std::ranges::find_if_not(path, is_state) - path.begin() + 1;
        if (word.size() <= to_frontier) {
            return;
        }
        const std::size_t half = (to_frontier + word.size()) / 2;
        const Node middle = basis_[state_after(hypothesis, std::span(word).first(half))];
        if (!tree_.witness(path[half - 1], middle)) {
            const Word witness = *tree_.witness(node, basis_[state_after(hypothesis, word)]);
            node = teacher_.ask(middle, std::span(word).subspan(half));
            teacher_.ask(node, witness);
        }
        if (tree_.witness(path[half - 1], middle)) {
            node = path[half - 1];
        }
    }
}

Hypothesis LSharp::stabilise() {
    while (true) {
        budget_.poll();
        update();
        budget_.require_states(basis_.size());
        if (const Transition* const open = next_open()) {
            identify(*open);
            continue;
        }
        Hypothesis hypothesis = guess();
        const std::optional<Node> conflict = find_conflict(hypothesis);
        if (!conflict) {
            return hypothesis;
        }
        resolve(hypothesis, *conflict);
    }
}

}  // namespace lockstep::testing::learn
