#pragma once

#include <absl/container/node_hash_map.h>

#include <limits>
#include <tuple>
#include <vector>

#include "testing/intentions/chart.hpp"
#include "testing/intentions/oracle.hpp"

namespace lockstep::testing::intentions {

/// Which formulas are wanted.
struct Wish {
    std::vector<std::size_t> intentions;
    std::vector<std::size_t> earlier;  // but none of theirs
    std::vector<std::size_t> all;      // a refuted formula is not wanted if one of these has its negation
    bool negative = false;
    bool marked = false;  // only those with marks, for a hypothesis
    bool ways = false;    // marks tell ways apart
};

/// The graph of the prefixes that both the intentions and the model allow, built on demand. It has no cycle.
class Product {
  public:
    using Length = std::int32_t;
    static constexpr Length endless = std::numeric_limits<Length>::max() / 2;

    /// Where a branch of a formula stands.
    struct Branch {
        Oracle::States states = Oracle::none;
        bool is_negated = false;
        Id next = 0;  // the right operand that waits, as the number of a branch plus one

        bool operator==(const Branch&) const = default;

        template <class H>
        friend H AbslHashValue(H hash, const Branch& a) {
            return H::combine(std::move(hash), a.states, a.is_negated, a.next);
        }
    };

    /// The states of the chart for the three lists of a wish. The last has read a `not` before the prefix.
    struct Place {
        Chart::State own = Chart::dead;
        Chart::State earlier = Chart::dead;
        Chart::State negated = Chart::dead;
    };

    struct Node;

    struct Edge {
        Node* target = nullptr;
        Symbol symbol;
    };

    struct Node {
        // A wanted formula ends no fewer than `least` letters from here, and no more than `most`.
        Length least = 1;
        Length most = endless;

        bool accepts = false;
        bool is_trace = true;
        bool is_expanded = false;
        std::vector<Edge> edges;

        Place place;
        Branch branch;
    };

    Product(const Module& module, Chart& chart, Oracle& oracle, Wish wish)
        : vocabulary_(*module.vocabulary), chart_(chart), oracle_(oracle), wish_(std::move(wish)) {}

    const Wish& wish() const { return wish_; }
    Node* root();

    /// Gives a node its edges, in the order of tests.
    void expand(Node& node);

    /// Whether a formula was met that other intentions yield.
    bool has_met_duplicate() const { return has_met_duplicate_; }

    /// About how many bytes it holds, with its chart and its oracle.
    std::size_t bytes() const { return bytes_ + chart_.bytes() + oracle_.bytes(); }

    /// Clears the chart and the oracle too.
    void clear();

  private:
    Node* node(Place place, Branch branch, bool is_trace);
    Node* after(const Node& from, Letter letter, Oracle::States target);

    Vocabulary& vocabulary_;
    Chart& chart_;
    Oracle& oracle_;
    Wish wish_;
    Table<Branch> branches_;
    absl::node_hash_map<std::tuple<Chart::State, Chart::State, Chart::State, Branch, bool>, Node> nodes_;
    Node refuted_{.least = 0, .most = 0, .accepts = true};  // the end of a trace whose last event the model lacks
    std::size_t bytes_ = 0;
    bool has_met_duplicate_ = false;
};

}  // namespace lockstep::testing::intentions
