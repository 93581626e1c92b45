#include "report/motion/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "motion/language/words.hpp"
#include "report/motion/advice_report.hpp"
#include "report/motion/chart.hpp"
#include "report/motion/witness_text.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using motion::Model;
using motion::Pattern;
using motion::Result;
using motion::Target;
using motion::Violation;

constexpr std::string_view style_sheet = R"(
:root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--ink:#1c2128;--soft:#59636e;--line:#dde1e6;--fail:#c4242f;
--pass:#1a7540;--inconclusive:#8a5d00;--c0:#0b66c3;--c1:#c76400;--c2:#0d8a6a;--c3:#8a4bd0;--c4:#b8368a;--c5:#6d7410}
@media(prefers-color-scheme:dark){:root{--page:#101419;--card:#181d24;--ink:#e4e9ef;--soft:#9aa5b1;--line:#2f3741;
--fail:#ff7b78;--pass:#58cb85;--inconclusive:#e3b341;--c0:#62aeff;--c1:#ffa657;--c2:#3fd0a8;--c3:#c398ff;--c4:#f58bcb;
--c5:#c3cc52}}
body{margin:0 auto;max-width:74rem;padding:1.5rem;background:var(--page);color:var(--ink);
font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1{font-size:1.5rem;margin:0}h2{font-size:1.2rem;margin:2rem 0 .5rem}h3{font-size:1rem;margin:1.2rem 0 .4rem}
h4{font-size:.85rem;margin:0 0 .3rem}p{margin:.3rem 0}a{color:var(--c0)}
nav a{display:inline-block;margin-right:1rem}
.soft,figcaption{color:var(--soft)}.fail{color:var(--fail)}.pass{color:var(--pass)}
.inconclusive{color:var(--inconclusive)}
.tiles,.plots{display:grid;gap:.75rem;margin:.75rem 0}.tiles{grid-template-columns:repeat(auto-fit,minmax(9rem,1fr))}
.plots{grid-template-columns:repeat(auto-fill,minmax(min(20rem,100%),1fr))}
.tiles div,article,figure{background:var(--card);border:1px solid var(--line);border-radius:8px;padding:.7rem .9rem}
.tiles b{display:block}article{margin:.5rem 0}article:target{border-color:var(--fail)}
figure{margin:0;content-visibility:auto;contain-intrinsic-size:auto 17rem}
pre{margin:.5rem 0;font:13px/1.45 ui-monospace,monospace;white-space:pre-wrap}
mark{background:color-mix(in srgb,var(--fail) 18%,transparent);color:inherit}
.number{display:inline-block;min-width:1.4rem;border-radius:1rem;background:var(--fail);color:var(--card);
text-align:center;font-size:.8rem;line-height:1.4rem;margin-right:.4rem}
details{border-top:1px solid var(--line);padding:.45rem 0}summary{cursor:pointer}summary span{margin-left:.6rem}
svg{display:block;width:100%;font-size:11px;fill:var(--soft)}.grid{stroke:var(--line)}.out{fill:var(--fail);opacity:.09}
polyline{fill:none;stroke:currentColor;stroke-width:2.2;stroke-linecap:round;stroke-linejoin:round}
polyline.back{stroke-dasharray:1 5}.pin{stroke:var(--fail)}.dot,.mark circle{fill:var(--fail)}
.mark text{fill:var(--card);text-anchor:middle;font-size:10px;font-weight:700}
figcaption{font-size:.8rem}figcaption span{display:inline-block;margin-right:.6rem}
i{display:inline-block;width:1rem;border-top:3px solid;margin-right:.3rem;vertical-align:middle}
i.back{border-top-style:dotted}.c0{color:var(--c0)}.c1{color:var(--c1)}.c2{color:var(--c2)}.c3{color:var(--c3)}
.c4{color:var(--c4)}.c5{color:var(--c5)}
)";

/// With more plots than this before it, a target starts folded.
constexpr std::size_t most_unfolded = 24;

std::string verdict_of(Verdict verdict) { return fmt::format(R"(<span class="{0}">{0}</span>)", name_of(verdict)); }

/// The lines of a location, in which it is marked.
std::string quotation(const Location& location) {
    constexpr std::size_t most_shown = 2000;
    if (!location) {
        return {};
    }
    const std::string_view all = location.source->text();
    const std::string_view line = location.source->line_at(location.begin);
    const std::string_view before = all.substr(line.data() - all.data(), all.data() + location.begin - line.data());
    const std::string_view after = all.substr(location.end, all.find('\n', location.end) - location.end);
    const auto cut = [](std::string_view text) {
        const std::string_view shown = first_characters(text, most_shown);
        return html_text(shown) + (shown.size() < text.size() ? " ... " : "");
    };
    return fmt::format("<pre>{}<mark>{}</mark>{}</pre>", cut(before), cut(location.text()), cut(after));
}

std::string card(const Diagnostic& diagnostic, const std::string& id, const std::string& label,
                 const std::string& body) {
    return fmt::format(R"(<article{}><p>{}{} <span class="soft">{}</span></p>{}{}</article>)"
                       "\n",
                       id.empty() ? "" : " id=\"" + id + "\"", label, html_text(diagnostic.message),
                       diagnostic.location ? fmt::format("line {}", diagnostic.location.position().line) : "", body,
                       diagnostic.hint.empty() ? "" : "<p><b>Hint:</b> " + html_text(diagnostic.hint) + "</p>");
}

std::string tiles(const std::vector<Result>& results) {
    std::string html;
    for (std::size_t pattern = 0; pattern < motion::pattern_names.size(); ++pattern) {
        std::vector<std::string> counts;
        for (const auto& [verdict, word] :
             {std::pair{Verdict::fail, "failed"}, {Verdict::inconclusive, "undecided"}, {Verdict::pass, "passed"}}) {
            const std::size_t count =
                std::ranges::count(results, std::pair{static_cast<Pattern>(pattern), verdict},
                                   [](const Result& one) { return std::pair{one.pattern, one.verdict}; });
            if (count > 0) {
                counts.push_back(fmt::format(R"(<span class="{}">{} {}</span>)", name_of(verdict), count, word));
            }
        }
        if (!counts.empty()) {
            html += fmt::format("<div><b>{}</b>{}</div>", motion::pattern_names[pattern], fmt::join(counts, ", "));
        }
    }
    return R"(<div class="tiles">)" + html + "</div>\n";
}

std::string violation_cards(const Model& model, const std::vector<Violation>& violations) {
    std::string html;
    for (std::size_t number = 0; number < violations.size(); ++number) {
        const Violation& violation = violations[number];
        const motion::Witness& witness = *violation.witness;
        if (number == 0 || violations[number - 1].witness->restrictions != witness.restrictions) {
            html += "<h3>" + html_text(listed(restriction_names(witness.restrictions, model), "with")) + "</h3>\n";
        }
        std::vector<std::string> links;
        links.reserve(violation.targets.size());
        for (const Target target : violation.targets) {
            links.push_back(fmt::format(R"(<a href="#t{}">{}</a>)", target.number(), html_text(spell(model, target))));
        }
        html += card(
            violation.diagnostic, fmt::format("v{}", number + 1),
            fmt::format(R"(<b class="number">{}</b><b>{}:</b> )", number + 1,
                        motion::pattern_names[static_cast<std::size_t>(violation.pattern)]),
            fmt::format(R"({}<pre class="soft">{}</pre><p>Plots: {}</p>)", quotation(violation.diagnostic.location),
                        html_text(describe(witness, violation.pattern, violation.targets.front(), model)),
                        listed(links, "and")));
    }
    return html;
}

/// The user's own, and the instances of the patterns that are not settled.
std::string property_cards(const Model& model, const motion::Findings& findings) {
    std::string html;
    for (const Result& result : findings.results) {
        const bool is_own = result.pattern == Pattern::own;
        if (is_own || (!result.reason.empty() && !result.reason.starts_with("stopped"))) {
            std::string body = is_own ? "<pre>" + html_text(model.properties[result.property].text) + "</pre>" : "";
            if (is_own && !result.witnesses.empty()) {
                body += R"(<pre class="soft">)" +
                        html_text(describe(result.witnesses.front(), Pattern::own, {}, model)) + "</pre>";
            }
            body += result.reason.empty() ? "" : "<p>" + html_text(result.reason) + "</p>";
            html += card({.message = name_of(result, model)}, {}, "<b>" + verdict_of(result.verdict) + "</b> ", body);
        }
    }
    return html;
}

std::string plot_sections(const Model& model, const std::vector<Violation>& violations, Budget& budget) {
    std::string html = R"(<p class="soft">Each curve is the limit in force as the reading falls, in the colour of the
restriction that gives it. Where there is no curve there is no limit, and shading is out of range. Readings that are
not named are far off, or at the top of their range.</p>)";
    const std::optional<std::string> stopped = until_stopped([&] {
        const motion::Dependencies dependencies(model);
        motion::Solver solver(budget);
        std::optional<motion::Explorer> explorer;
        try {
            explorer.emplace(dependencies, solver);
        } catch (const motion::Undecided& undecided) {
            throw Stopped(fmt::format("at the assumptions, for which {}", undecided.what()));
        }
        std::size_t unfolded = 0;
        for (std::size_t number = 0; number < model.targets(); ++number) {
            budget.poll([&] { return fmt::format("plots for {} of {} targets", number, model.targets()); });
            const Target target = Target::numbered(number);
            const std::size_t limits = dependencies.limits_on(target).size();
            const std::vector<motion::Plot> plots = plots_of(target, violations, *explorer);
            const std::size_t faults = std::ranges::count_if(
                violations, [&](const Violation& one) { return std::ranges::count(one.targets, target) > 0; });
            const bool is_open =
                unfolded < most_unfolded && limits > 0 && (faults > 0 || model.limits.size() < most_unfolded);
            unfolded += is_open ? plots.size() : 0;
            std::string figures;
            for (const motion::Plot& plot : plots) {
                figures += figure_of(plot, target, model);
            }
            html +=
                limits == 0
                    ? ""
                    : fmt::format(
                          R"(<details{}><summary><b>{}</b><span class="soft">{}</span><span class="fail">{}</span></summary>)"
                          R"(<div class="plots" id="t{}">{}</div></details>)"
                          "\n",
                          is_open ? " open" : "", html_text(spell(model, target)), counted(limits, "limit"),
                          faults > 0 ? counted(faults, "violation") : "", number,
                          plots.empty() ? "<p>No limit on it changes with a reading.</p>" : figures);
        }
    });
    return stopped ? html + R"(<p class="inconclusive">Plots are missing: stopped )" + html_text(*stopped) + ".</p>"
                   : html;
}

}  // namespace

std::string html_page(const Model& model, const motion::Findings& findings, const std::vector<Violation>& violations,
                      const motion::Idleness& idleness, Budget& budget) {
    std::string idle;
    for (const Diagnostic& warning : warnings_of(model, idleness)) {
        idle += card(warning, {}, {}, {});
    }
    std::string contents;
    std::string body;
    for (const auto& [id, title, html] : {std::tuple{"violations", "Violations", violation_cards(model, violations)},
                                          {"properties", "Properties", property_cards(model, findings)},
                                          {"idle", "Restrictions without effect", idle},
                                          {"limits", "Limits in force", plot_sections(model, violations, budget)}}) {
        if (!html.empty()) {
            contents += fmt::format(R"(<a href="#{}">{}</a>)", id, title);
            body += fmt::format("<h2 id=\"{}\">{}</h2>\n{}", id, title, html);
        }
    }
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head><body>
<h1>{0}: {2}</h1><p class="soft">{3}, {4}, {5}{6}</p>
{7}<nav>{8}</nav>
{9}</body></html>
)",
                       html_text(model.source->name()), style_sheet, verdict_of(findings.verdict()),
                       counted(model.objects.size(), "object"), counted(model.restrictions.size(), "restriction"),
                       counted(violations.size(), "violation") + " of the patterns",
                       findings.stopped ? "; stopped " + html_text(*findings.stopped) : "", tiles(findings.results),
                       contents, body);
}

}  // namespace lockstep::report
