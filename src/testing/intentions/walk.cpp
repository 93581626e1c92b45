#include "testing/intentions/walk.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/text.hpp"

namespace lockstep::testing::intentions {

Walk::Walk(const Module& module, Chart& chart, Oracle& oracle, Wish wish, Budget& budget, std::size_t cache_bytes)
    : vocabulary_(*module.vocabulary),
      chart_(chart),
      oracle_(oracle),
      product_(module, chart, oracle, std::move(wish)),
      budget_(budget),
      cache_bytes_(cache_bytes),
      rebuild_at_(cache_bytes) {}

void Walk::run(const Visitor& visit, const std::function<std::string()>& describe) {
    for (Length length = 0; length < Product::endless; length = next_length_) {
        require_length(static_cast<std::size_t>(length));
        if (!pass(length, visit, describe)) {
            return;
        }
    }
}

bool Walk::pass(Length length, const Visitor& visit, const std::function<std::string()>& describe) {
    next_length_ = Product::endless;
    symbols_.resize(static_cast<std::size_t>(length) + 1);
    Node* const root = product_.root();
    if (length == 0) {
        next_length_ = 1;
        return !root->accepts || report(*root, 0, visit);
    }
    for (enter(root, 0); !frames_.empty();) {
        Frame& frame = frames_.back();
        if (frame.edge == frame.node->edges.size()) {
            leave();
            continue;
        }
        if (++prefixes_ % 1024 == 0) {
            budget_.poll(describe);
        }
        const Product::Edge& edge = frame.node->edges[frame.edge++];
        Node& child = *edge.target;
        const auto depth = static_cast<Length>(frames_.size());
        const Length left = length - depth;
        if (child.least > left || child.most < left) {
            next_length_ = child.most < left ? next_length_ : std::min(next_length_, depth + child.least);
            note(child);
            continue;
        }
        symbols_[depth - 1] = edge.symbol;
        if (edge.symbol.kind == Symbol::Kind::truth && is_refuted_operand(child)) {
            note(child);
        } else if (left > 0) {
            enter(&child, write(edge));
        } else {
            if (!report(child, write(edge), visit)) {
                return false;
            }
            next_length_ = child.most > 0 ? length + 1 : next_length_;
            note(child);
        }
    }
    return true;
}

void Walk::enter(Node* node, std::size_t text) {
    frames_.push_back({.node = node, .text = text, .least = node->accepts ? 0 : Product::endless});
    if (node->is_expanded) {
        return;
    }
    if (product_.bytes() > rebuild_at_) {
        rebuild();
    }
    Node& fresh = *frames_.back().node;
    product_.expand(fresh);
    if (fresh.edges.empty() && fresh.is_trace && frames_.size() > dead_end_depth_) {
        note_dead_end(fresh);
    }
}

void Walk::leave() {
    Node& node = *frames_.back().node;
    node.least = frames_.back().least;
    node.most = frames_.back().most;
    frames_.pop_back();
    if (!frames_.empty()) {
        note(node);
    }
}

void Walk::note(const Node& child) {
    if (child.least < Product::endless) {
        Frame& frame = frames_.back();
        frame.least = std::min(frame.least, child.least + 1);
        frame.most = std::max(frame.most, std::min(child.most + 1, Product::endless));
    }
}

/// Adds an edge to the text of the prefix, and returns its size.
std::size_t Walk::write(const Product::Edge& edge) {
    const std::size_t start = frames_.back().text;
    if (!edge.target->is_trace) {
        return start;
    }
    const std::string& text = edge.symbol.event->text;
    if (text_.size() <= start + text.size()) {
        text_.resize(2 * (start + text.size()));
    }
    text_[start] = ' ';
    std::memcpy(&text_[start + 1], text.data(), text.size());
    return start + 1 + text.size();
}

bool Walk::report(Node& node, std::size_t text, const Visitor& visit) {
    symbols_.back() = {};
    if (node.is_trace) {
        if (product_.wish().marked) {
            // Other prefixes that lead here have the same marks.
            node.accepts = false;
            node.least = node.most > 0 ? 1 : Product::endless;
        }
        const std::string_view all = text == 0 ? "T" : std::string_view(text_.data() + 1, text - 1);
        return visit({symbols_, all, node.branch.states != Oracle::none, node.place.own});
    }
    const bool is_positive = oracle_.satisfies(oracle_.start(), symbols_);
    if (is_positive || (product_.wish().negative && !chart_.accepts(node.place.negated))) {
        return visit({symbols_, to_text(symbols_), is_positive, node.place.own});
    }
    if (refuted_.empty()) {
        refuted_ = to_text(symbols_);
    }
    return true;
}

/// Whether the left operand that the prefix ends with is false, and makes the whole formula so.
bool Walk::is_refuted_operand(const Node& node) {
    if (node.branch.is_negated || product_.wish().negative) {
        return false;
    }
    std::size_t start = frames_.size() - 1;
    for (std::size_t open = 1; open > 0;) {
        --start;
        open += symbols_[start].kind == Symbol::Kind::truth ? 1 : 0;
        open -= symbols_[start].kind == Symbol::Kind::conjunction ? 1 : 0;
    }
    const Formula operand = Formula(symbols_).subspan(start + 1);
    if (oracle_.satisfies(node.branch.states, operand)) {
        return false;
    }
    if (refuted_.empty()) {
        refuted_ = to_text(first_formula(operand));
    }
    return true;
}

/// Drops the caches, and finds the nodes of the current prefix again.
void Walk::rebuild() {
    product_.clear();
    frames_[0].node = product_.root();
    for (std::size_t depth = 1; depth < frames_.size(); ++depth) {
        const Frame& before = frames_[depth - 1];
        product_.expand(*before.node);
        frames_[depth].node = before.node->edges[before.edge - 1].target;
    }
    rebuild_at_ = (2 * product_.bytes()) + cache_bytes_;
}

void Walk::note_dead_end(const Node& node) {
    const std::vector<Id> awaited = chart_.awaited(node.place.own);
    if (awaited.empty() || awaited.back() < first_event) {
        return;
    }
    const Id input = awaited.back() - first_event;
    std::vector<std::string> events;
    for (const Oracle::Move& move : oracle_.moves(node.branch.states, input)) {
        events.push_back(vocabulary_.symbol(move.letter).event->text);
    }
    const std::size_t size = frames_.back().text;
    const std::string where = size == 0 ? "at the start" : "after " + in_quotes(text_.substr(1, size - 1));
    dead_end_depth_ = frames_.size();
    dead_end_ = events.empty()
                    ? fmt::format("{} the model does not take {}", where,
                                  in_quotes(vocabulary_.spell(Vocabulary::Side::input, input)))
                    : fmt::format("{} the model has {}, which the axioms do not allow", where, listed(events, "or"));
}

std::string Walk::why_nothing() const {
    if (product_.has_met_duplicate()) {
        return "other intentions have the same tests";
    }
    if (!refuted_.empty()) {
        return "the model refutes its formulas, for example at " + in_quotes(refuted_);
    }
    return dead_end_.empty() ? "no values meet its conditions, or the model has none of its runs" : dead_end_;
}

}  // namespace lockstep::testing::intentions
