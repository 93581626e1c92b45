#include "testing/intentions/product.hpp"

namespace lockstep::testing::intentions {

void Product::clear() {
    nodes_.clear();
    branches_.clear();
    chart_.clear();
    oracle_.clear();
    bytes_ = 0;
}

Product::Node* Product::root() {
    const Place place{chart_.start(wish_.intentions), chart_.start(wish_.earlier),
                      chart_.advance(chart_.start(wish_.all), negation_letter, true)};
    return node(place, {oracle_.start()}, true);
}

Product::Node* Product::node(Place place, Branch branch, bool is_trace) {
    const auto [own, earlier, negated] = place;
    const auto [entry, is_new] = nodes_.try_emplace({own, earlier, negated, branch, is_trace});
    Node& node = entry->second;
    if (is_new) {
        bytes_ += sizeof(*entry) + 32;
        has_met_duplicate_ = has_met_duplicate_ || (chart_.accepts(own) && chart_.accepts(earlier));
        const bool accepts =
            wish_.marked ? !chart_.marks(own).empty() : chart_.accepts(own) && !chart_.accepts(earlier);
        node = {.accepts = accepts, .is_trace = is_trace, .place = place, .branch = branch};
        // A negative trace ends at its refuted event, which may be the next.
        const Value distance = wish_.negative && is_trace && chart_.goes_on(own) ? 1 : chart_.distance(own);
        node.least = accepts ? 0 : static_cast<Length>(std::min<Value>(distance, endless));
        node.most = chart_.goes_on(own) ? endless : 0;
    }
    return &node;
}

Product::Node* Product::after(const Node& from, Letter letter, Oracle::States target) {
    const bool is_event = letter >= first_event;
    const bool is_real = target != Oracle::none;
    const std::uint64_t way = wish_.ways && is_event ? oracle_.way(from.branch.states, letter) : 0;
    const Chart::State own = chart_.advance(from.place.own, letter, is_real, way);
    if (own == Chart::dead) {
        return nullptr;
    }
    const Place place{own, chart_.advance(from.place.earlier, letter, is_real),
                      chart_.advance(from.place.negated, letter, is_real)};
    if (is_event && !is_real && from.is_trace) {
        if (!chart_.can_finish(own)) {
            return nullptr;
        }
        const bool is_duplicate = chart_.can_finish(place.earlier) || chart_.accepts(place.negated);
        has_met_duplicate_ = has_met_duplicate_ || is_duplicate;
        return is_duplicate ? nullptr : &refuted_;
    }
    Branch branch = from.branch;
    if (is_event) {
        branch.states = target;
    } else if (letter == negation_letter) {
        branch.is_negated = true;
    } else if (letter == conjunction_letter) {
        branch.next = branches_.add(branch) + 1;
    } else {
        branch = branches_[branch.next - 1];
    }
    return node(place, branch, from.is_trace && is_event);
}

void Product::expand(Node& node) {
    std::vector<Oracle::Move> moves;
    for (const Id awaited : chart_.awaited(node.place.own)) {
        if (awaited < first_event) {
            moves.push_back({awaited});
        } else {
            std::ranges::copy(oracle_.moves(node.branch.states, awaited - first_event), std::back_inserter(moves));
        }
    }
    if (wish_.negative || node.branch.is_negated) {
        std::ranges::for_each(chart_.letters(node.place.own), [&](Letter letter) { moves.push_back({letter}); });
    }
    std::ranges::sort(moves, [&](const Oracle::Move& a, const Oracle::Move& b) {
        return a.letter == b.letter ? a.target > b.target : vocabulary_.precedes(a.letter, b.letter);
    });
    for (std::size_t i = 0; i < moves.size(); ++i) {
        checkpoint();
        const auto [letter, states] = moves[i];
        Node* const target = i > 0 && moves[i - 1].letter == letter ? nullptr : after(node, letter, states);
        if (target != nullptr) {
            node.edges.push_back({target, vocabulary_.symbol(letter)});
        }
    }
    node.is_expanded = true;
    bytes_ += 16 + (node.edges.capacity() * sizeof(Edge));
}

}  // namespace lockstep::testing::intentions
