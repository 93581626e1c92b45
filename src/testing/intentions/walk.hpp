#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "testing/intentions/product.hpp"

namespace lockstep::testing::intentions {

/// Lists the wanted formulas, shortest first, by one depth-first pass over the tree of prefixes for each length.
///
/// It holds the current prefix and no other. The product is a cache, which it drops when that grows too large; each
/// pass leaves in it how far the formulas are, so that later passes skip what has none of their length.
class Walk {
  public:
    struct Found {
        Formula formula;
        std::string_view text;
        bool is_positive = true;
        Chart::State state = Chart::dead;
    };

    /// Returns whether to go on.
    using Visitor = std::function<bool(const Found&)>;

    Walk(const Module& module, Chart& chart, Oracle& oracle, Wish wish, Budget& budget, std::size_t cache_bytes);

    /// `describe` gives the text that shows progress.
    void run(const Visitor& visit, const std::function<std::string()>& describe);

    std::uint64_t prefixes() const { return prefixes_; }

    /// The likely reason, after a walk that found nothing.
    std::string why_nothing() const;

  private:
    using Node = Product::Node;
    using Length = Product::Length;

    struct Frame {
        Node* node = nullptr;
        std::size_t edge = 0;  // the next to take
        std::size_t text = 0;  // the size of the prefix's text
        Length least = Product::endless;
        Length most = 0;
    };

    bool pass(Length length, const Visitor& visit, const std::function<std::string()>& describe);
    void enter(Node* node, std::size_t text);
    void leave();
    void note(const Node& child);
    std::size_t write(const Product::Edge& edge);
    bool report(Node& node, std::size_t text, const Visitor& visit);
    bool is_refuted_operand(const Node& node);
    void note_dead_end(const Node& node);
    void rebuild();

    Vocabulary& vocabulary_;
    Chart& chart_;
    Oracle& oracle_;
    Product product_;
    Budget& budget_;
    std::size_t cache_bytes_;
    std::size_t rebuild_at_;

    std::vector<Frame> frames_;
    std::vector<Symbol> symbols_;  // the prefix
    std::string text_;             // of the prefix, while that is a trace; each event comes after a space
    Length next_length_ = 0;       // the least that a longer formula may have
    std::uint64_t prefixes_ = 0;

    std::string dead_end_;
    std::size_t dead_end_depth_ = 0;
    std::string refuted_;
};

}  // namespace lockstep::testing::intentions
