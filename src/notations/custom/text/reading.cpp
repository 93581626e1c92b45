#include "notations/custom/text/reading.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"

namespace lockstep::custom::text {
namespace {

using Build = Tables::Build;

/// Only phrases without tokens can make a tree grow faster than its text.
constexpr std::size_t free_nodes = 1'000'000;
constexpr std::size_t nodes_per_token = 100;

class TreeBuilder {
  public:
    TreeBuilder(Chart& chart, const Tokens& tokens, rules::Terms& terms)
        : chart_(chart), tables_(chart.tables()), tokens_(tokens), terms_(terms) {}

    /// Starts with a node for the span if `root` says what it is, or else with the one that its parts yield.
    Reading run(Span span, Chart::Link link, Build root) {
        expand(span, link, root, 0);
        while (!open_.empty()) {
            checkpoint();
            const Task task = open_.back();
            open_.pop_back();
            if (task.is_token) {
                add_node(task.span.entry, task.span.entry + 1, task.parent, nullptr, Build::splice);
                nodes_.back().term = tokens_.value(task.span.entry, terms_);
            } else {
                expand(task.span, chart_.link(task.span.entry), rule_of(task.span).build, task.parent);
            }
        }
        make_terms();
        return {{tokens_.source, std::move(nodes_)}, std::move(productions_)};
    }

  private:
    struct Task {
        Span span;
        std::size_t parent;
        bool is_token;
    };

    const Tables::Rule& rule_of(Span span) const { return tables_.rules[tables_.dots[chart_[span.entry].dot].rule]; }

    void add_node(std::size_t first, std::size_t last, std::size_t parent, const Production* production, Build build) {
        const std::size_t begin = tokens_.all[first].begin;
        const std::size_t end = first == last ? begin : tokens_.all[last - 1].end;
        if (nodes_.size() > free_nodes + (nodes_per_token * tokens_.all.size())) {
            throw InputError({tokens_.source, begin, end}, "the syntax tree is too large for this text",
                             fmt::format("the limit is {} nodes, and {} more for each token; look for empty "
                                         "productions in the grammar that multiply",
                                         free_nodes, nodes_per_token));
        }
        nodes_.push_back({rules::Terms::none, begin, end, parent, nodes_.size() + 1});
        productions_.push_back(production);
        builds_.push_back(build);
    }

    void expand(Span span, Chart::Link link, Build build, std::size_t parent) {
        const Tables::Rule& rule = rule_of(span);
        if (build != Build::splice) {
            add_node(start_of(chart_, span), span.end, parent, rule.production, build);
            parent = nodes_.size() - 1;
        }
        std::size_t end = span.end;
        for (std::uint32_t dot = chart_[span.entry].dot; dot > rule.first; --dot) {
            const Tables::Dot& symbol = tables_.dots[dot - 1];
            const bool is_token = symbol.kind == Tables::Dot::Kind::terminal;
            if (symbol.is_kept) {
                open_.push_back({{link.part, end}, parent, is_token});
            }
            end = is_token ? end - 1 : start_of(chart_, {link.part, end});
            link = chart_.link(link.before);
        }
    }

    void make_terms() {
        std::vector<rules::Term> parts;
        for (std::size_t at = nodes_.size(); at-- > 0;) {
            checkpoint();
            Tree::Node& node = nodes_[at];
            parts.clear();
            for (; node.after < nodes_.size() && nodes_[node.after].parent == at;
                 node.after = nodes_[node.after].after) {
                parts.push_back(nodes_[node.after].term);
            }
            if (builds_[at] == Build::list) {
                node.term = terms_.list(parts);
            } else if (builds_[at] != Build::splice) {
                const bool is_tuple = builds_[at] == Build::tuple;
                node.term = terms_.make(
                    is_tuple ? rules::symbol::tuple : productions_[at]->constructor.value_or(rules::symbol::tuple),
                    parts);
            }
        }
    }

    Chart& chart_;
    const Tables& tables_;
    const Tokens& tokens_;
    rules::Terms& terms_;
    std::vector<Task> open_;
    std::vector<Tree::Node> nodes_;
    std::vector<const Production*> productions_;
    std::vector<Build> builds_;  // `splice` for a token
};

}  // namespace

Tree read_tree(Chart& chart, const Tokens& tokens, rules::Terms& terms) {
    const Span whole{chart.root(), tokens.all.size() - 1};
    return TreeBuilder(chart, tokens, terms).run(whole, chart.link(whole.entry), Build::splice).tree;
}

Reading read_span(Chart& chart, const Tokens& tokens, Span span, Chart::Link link, rules::Terms& terms) {
    const Tables::Dot& dot = chart.tables().dots[chart[span.entry].dot];
    const Build build = dot.kind == Tables::Dot::Kind::end ? chart.tables().rules[dot.rule].build : Build::splice;
    return TreeBuilder(chart, tokens, terms).run(span, link, build == Build::splice ? Build::list : build);
}

}  // namespace lockstep::custom::text
