#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "notations/custom/model_text.hpp"
#include "notations/custom/text/chart.hpp"
#include "notations/custom/text/tokens.hpp"

namespace lockstep::custom::text {

/// An entry of a chart, and the token before which it ends.
struct Span {
    Chart::Id entry = 0;
    std::size_t end = 0;
};

inline std::size_t start_of(const Chart& chart, Span span) {
    return chart[span.entry].origin == Chart::none ? span.end : chart[span.entry].origin;
}

/// "file:line"
inline std::string place_of(const Production& production) {
    return printable(production.location.source->name()) + ":" + std::to_string(production.location.position().line);
}

/// One way to read a part of a model.
struct Reading {
    Tree tree;
    std::vector<const Production*> productions;  // for each node, the one that it comes from; null for a token
};

/// The model by its first links.
Tree read_tree(Chart& chart, const Tokens& tokens, rules::Terms& terms);

/// The span by this link, and below that by first links. If its rule builds no node, or is not complete, the root is
/// the list of the values so far.
Reading read_span(Chart& chart, const Tokens& tokens, Span span, Chart::Link link, rules::Terms& terms);

/// Reports where these spans can be read in ways that yield different terms, innermost first.
void report_ambiguities(Chart& chart, const Tokens& tokens, const std::vector<Span>& spans,
                        const rules::Program& program, Diagnostics& diagnostics);

/// Reports the token that the chart has just refused, and, as far as it can mend the text, later mistakes.
void report_syntax_errors(Chart& chart, const Tokens& tokens, Diagnostics& diagnostics);

/// `parse_model` for many models of one language.
Tree parse(const Tables& tables, const rules::Program& program, const std::shared_ptr<const Source>& source,
           rules::Terms& terms);

}  // namespace lockstep::custom::text
