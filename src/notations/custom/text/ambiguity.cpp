#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/custom/text/reading.hpp"

namespace lockstep::custom::text {
namespace {

using rules::Term;
using rules::Terms;

constexpr std::size_t max_ambiguities = 10;
constexpr std::size_t max_shown = 160;

/// A span, and a link that gives it other values than its first.
struct Fork {
    Span span;
    Chart::Link link;
};

/// Gives each entry a term that stands for its values by first links. If every other link of every entry in use gives
/// the same, then by induction so does every reading, even round a cycle.
class ForkFinder {
  public:
    ForkFinder(Chart& chart, const Tokens& tokens) : chart_(chart), tables_(chart.tables()), tokens_(tokens) {}

    std::vector<Fork> run(std::vector<Span> open) {
        std::vector<Fork> forks;
        std::vector<bool> is_seen;
        while (!open.empty()) {
            checkpoint();
            const Span span = open.back();
            open.pop_back();
            is_seen.resize(chart_.size());
            if (is_seen[span.entry] || is_at_start(span.entry)) {
                continue;
            }
            is_seen[span.entry] = true;
            follow(span, chart_.link(span.entry), open);
            for (const Chart::Link link : chart_.other_links(span.entry)) {
                follow(span, link, open);
                evaluate(span.entry);
                evaluate(link.before);
                if (has_phrase(span.entry)) {
                    evaluate(link.part);
                }
                if (values_by(span.entry, link) != values_[span.entry]) {
                    forks.push_back({span, link});
                    break;
                }
            }
        }
        return forks;
    }

  private:
    bool is_at_start(Chart::Id entry) const {
        return chart_[entry].dot == tables_.rules[tables_.dots[chart_[entry].dot].rule].first;
    }
    const Tables::Dot& symbol_before(Chart::Id entry) const { return tables_.dots[chart_[entry].dot - 1]; }
    bool has_phrase(Chart::Id entry) const {
        return symbol_before(entry).is_kept && symbol_before(entry).kind == Tables::Dot::Kind::choice;
    }

    void follow(Span span, Chart::Link link, std::vector<Span>& open) const {
        const bool is_token = symbol_before(span.entry).kind == Tables::Dot::Kind::terminal;
        open.push_back({link.before, is_token ? span.end - 1 : start_of(chart_, {link.part, span.end})});
        if (has_phrase(span.entry)) {
            open.push_back({link.part, span.end});
        }
    }

    void evaluate(Chart::Id goal) {
        std::vector<Chart::Id> open{goal};
        while (!open.empty()) {
            checkpoint();
            const Chart::Id entry = open.back();
            const Chart::Link link = chart_.link(entry);
            values_.resize(chart_.size(), Terms::none);
            if (values_[entry] != Terms::none) {
                open.pop_back();
            } else if (is_at_start(entry)) {
                values_[entry] = Terms::nil;
            } else if (values_[link.before] == Terms::none) {
                open.push_back(link.before);
            } else if (has_phrase(entry) && values_[link.part] == Terms::none) {
                open.push_back(link.part);
            } else {
                values_[entry] = values_by(entry, link);
            }
        }
    }

    /// A list of the values, the last first.
    Term values_by(Chart::Id entry, Chart::Link link) {
        const Term before = values_[link.before];
        const auto and_then = [&](Term value) { return terms_.make(rules::symbol::cons, {value, before}); };
        if (!has_phrase(entry)) {
            return symbol_before(entry).is_kept ? and_then(tokens_.value(link.part, terms_)) : before;
        }
        const Tables::Rule& rule = tables_.rules[tables_.dots[chart_[link.part].dot].rule];
        const Term parts = values_[link.part];
        if (rule.build == Tables::Build::splice) {
            // Only the elements of a list are several values, and nothing comes before them in a rule.
            return before == Terms::nil ? parts : parts == Terms::nil ? before : and_then(terms_.child(parts, 0));
        }
        const rules::Symbol other = rule.build == Tables::Build::list ? rules::symbol::map : rules::symbol::tuple;
        return and_then(terms_.make(
            rule.build == Tables::Build::construct ? rule.production->constructor.value_or(other) : other, {parts}));
    }

    Chart& chart_;
    const Tables& tables_;
    const Tokens& tokens_;
    Terms terms_;
    std::vector<Term> values_;
};

/// Neighbouring nodes of a reading.
struct Side {
    Reading reading;
    std::vector<std::size_t> nodes{0};

    const Tree::Node& node(std::size_t at) const { return reading.tree.nodes[at]; }

    std::vector<std::size_t> parts_of(std::size_t whole) const {
        std::vector<std::size_t> parts;
        for (std::size_t part = whole + 1; part < node(whole).after; part = node(part).after) {
            parts.push_back(part);
        }
        return parts;
    }
};

/// Goes down both readings for as long as their difference lies in one part, or among some elements of a list.
void narrow(Side& a, Side& b, const Terms& terms) {
    const auto is_list = [&](Term term) { return term == Terms::nil || terms.symbol_of(term) == rules::symbol::cons; };
    const auto is_same = [&](std::size_t x, std::size_t y) {
        return a.node(x).term == b.node(y).term && a.node(x).begin == b.node(y).begin;
    };
    while (a.nodes.size() == 1 && b.nodes.size() == 1) {
        const Term x = a.node(a.nodes.front()).term;
        const Term y = b.node(b.nodes.front()).term;
        if (!(is_list(x) && is_list(y)) && terms.symbol_of(x) != terms.symbol_of(y)) {
            return;
        }
        std::vector<std::size_t> left = a.parts_of(a.nodes.front());
        std::vector<std::size_t> right = b.parts_of(b.nodes.front());
        for (int end = 0; end < 2; ++end) {
            for (; !left.empty() && !right.empty() && is_same(left.back(), right.back()); right.pop_back()) {
                left.pop_back();
            }
            std::ranges::reverse(left);
            std::ranges::reverse(right);
        }
        if (left.empty() || right.empty() || (!is_list(x) && left.size() > 1)) {
            return;
        }
        a.nodes = std::move(left);
        b.nodes = std::move(right);
    }
}

std::string shown(const Side& side, Terms& terms, const rules::Program& program) {
    std::vector<Term> values;
    values.reserve(side.nodes.size());
    for (const std::size_t node : side.nodes) {
        values.push_back(side.node(node).term);
    }
    const bool is_one = values.size() == 1 && terms.is_compound(values.front());
    return printable(terms.show(is_one ? values.front() : terms.list(values), program, max_shown));
}

/// Where the language has the productions at the top of a reading.
void add_places(const Side& side, std::vector<std::string>& places) {
    for (const std::size_t node : side.nodes) {
        const Production* production = side.reading.productions[node];
        production = production != nullptr ? production : side.reading.productions[side.node(node).parent];
        if (production != nullptr && production->location) {
            std::string place = place_of(*production);
            if (std::ranges::find(places, place) == places.end()) {
                places.push_back(std::move(place));
            }
        }
    }
}

void report(Chart& chart, const Tokens& tokens, const Fork& fork, const rules::Program& program,
            Diagnostics& diagnostics) {
    Terms terms;
    Side a{read_span(chart, tokens, fork.span, chart.link(fork.span.entry), terms)};
    Side b{read_span(chart, tokens, fork.span, fork.link, terms)};
    narrow(a, b, terms);
    std::vector<std::string> places;
    add_places(a, places);
    add_places(b, places);
    diagnostics.error(
        {tokens.source, std::min(a.node(a.nodes.front()).begin, b.node(b.nodes.front()).begin),
         std::max(a.node(a.nodes.back()).end, b.node(b.nodes.back()).end)},
        fmt::format("this can be read as {} and as {}", shown(a, terms, program), shown(b, terms, program)),
        fmt::format("the grammar is ambiguous{}{}; add brackets here, or levels, 'left', 'right' or a keyword there",
                    places.empty() ? "" : " at ", listed(places, "and")));
}

}  // namespace

void report_ambiguities(Chart& chart, const Tokens& tokens, const std::vector<Span>& spans,
                        const rules::Program& program, Diagnostics& diagnostics) {
    if (!chart.has_other_links()) {
        return;
    }
    std::vector<Fork> forks = ForkFinder(chart, tokens).run(spans);
    const auto start = [&](const Fork& fork) { return start_of(chart, fork.span); };
    std::ranges::stable_sort(forks, {}, [&](const Fork& fork) { return std::pair(fork.span.end, ~start(fork)); });
    std::optional<std::size_t> reported_end;
    std::size_t reports = 0;
    for (const Fork& fork : forks) {
        if (reports < max_ambiguities && (!reported_end || start(fork) > *reported_end)) {
            report(chart, tokens, fork, program, diagnostics);
            reported_end = fork.span.end;
            ++reports;
        }
    }
}

}  // namespace lockstep::custom::text
