#include <fmt/core.h>

#include "notations/custom/text/names.hpp"
#include "notations/custom/text/reading.hpp"

namespace lockstep::custom {
namespace text {
namespace {

/// Runs `work`, and returns whether the chart had enough steps for it.
template <class Work>
bool within_steps(const Work& work) {
    try {
        work();
        return true;
    } catch (const Chart::Exhausted&) {
        return false;
    }
}

/// Says where the steps ran out, and shows the ambiguity that is the likely cause.
void report_exhaustion(Chart& chart, const Tokens& tokens, const rules::Program& program, Diagnostics& diagnostics) {
    const std::size_t at = std::min(chart.taken(), tokens.all.size() - 1);
    diagnostics.error(tokens.location(at, at + 1), "the text up to here can be read in too many ways",
                      fmt::format("the parser's limit is {} steps, and {} more for each token; make the grammar decide "
                                  "sooner, with levels, 'left', 'right' or keywords",
                                  Chart::free_steps, Chart::steps_per_token));
    if (chart.taken() > 0) {
        std::vector<Span> spans;
        for (const Chart::Id entry : chart.last_entries()) {
            spans.push_back({entry, chart.taken() - 1});
        }
        within_steps([&] { report_ambiguities(chart, tokens, spans, program, diagnostics); });
    }
}

Tree tree_of(const Tables& tables, const rules::Program& program, const Tokens& tokens, rules::Terms& terms,
             Diagnostics& diagnostics) {
    diagnostics.throw_if_errors();
    Chart chart(tables);
    Tree tree;
    const bool is_done = within_steps([&] {
        if (!std::ranges::all_of(tokens.all, [&](const Token& token) { return chart.take(token.terminal); })) {
            report_syntax_errors(chart, tokens, diagnostics);
            return;
        }
        report_ambiguities(chart, tokens, {{chart.root(), tokens.all.size() - 1}}, program, diagnostics);
        diagnostics.throw_if_errors();
        tree = read_tree(chart, tokens, terms);
    });
    if (!is_done && !diagnostics.has_errors()) {
        report_exhaustion(chart, tokens, program, diagnostics);
    }
    diagnostics.throw_if_errors();
    return tree;
}

}  // namespace

Tree parse(const Tables& tables, const rules::Program& program, const std::shared_ptr<const Source>& source,
           rules::Terms& terms) {
    Diagnostics diagnostics;
    const Tokens tokens = cut(tables, source, diagnostics);
    try {
        Tree tree = tree_of(tables, program, tokens, terms, diagnostics);
        note_names(tokens, tree);
        return tree;
    } catch (const InputError&) {
        note_names(tokens, {});
        throw;
    }
}

}  // namespace text

Tree parse_model(const Language& language, const std::shared_ptr<const Source>& source, rules::Terms& terms) {
    return text::parse(text::Tables(language.grammar), language.program, source, terms);
}

}  // namespace lockstep::custom
