#include "report/crosscheck_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "report/fields.hpp"
#include "report/tool_output.hpp"

namespace lockstep::report {
namespace {

using crosscheck::Row;

std::string_view verdict_name(const Row& row) {
    return row.judgement.verdict ? name_of(*row.judgement.verdict) : "skipped";
}
std::string_view kind_name(const Row& row) { return row.is_proof ? "proof" : "test"; }

std::string table(std::span<const Row> rows, const Style& style) {
    std::size_t name_width = 0;
    std::size_t verdict_width = 0;
    for (const Row& row : rows) {
        name_width = std::max(name_width, count_characters(printable(row.name)));
        verdict_width = std::max(verdict_width, verdict_name(row).size());
    }
    std::string text;
    for (const Row& row : rows) {
        const std::optional<Verdict> verdict = row.judgement.verdict;
        text += fmt::format("{}{:{}}  {:{}}  {:9}  {:5}  {}\n", verdict ? style.verdict(*verdict) : "skipped", "",
                            verdict_width - verdict_name(row).size(), printable(row.name), name_width, row.judge,
                            verdict ? kind_name(row) : "", printable(row.judgement.detail));
    }
    return text.empty() ? text : text + "\n";
}

std::string evidence(const Row& row, const Style& style) {
    const crosscheck::Judgement& judgement = row.judgement;
    std::string text;
    for (std::size_t i = 0; i < judgement.trace.size(); ++i) {
        text += fmt::format("{:5}  {}\n", i + 1, printable(judgement.trace[i]));
    }
    if (judgement.trace.empty() && judgement.formula) {
        text += "  A formula that holds in the model and fails in the artifact:\n" + indented(*judgement.formula);
    }
    text += titled_output("Its output", judgement.log);
    return text.empty() ? "" : fmt::format("{} ({})\n{}\n", style.bold(printable(row.name)), row.judge, text);
}

std::string all_evidence(std::span<const Row> rows, const Style& style) {
    std::string text;
    std::ranges::for_each(rows, [&](const Row& row) { text += evidence(row, style); });
    return text;
}

std::string tally(std::span<const Row> rows) {
    std::vector<std::string> parts;
    for (const auto& [name, word] : {std::pair{"pass", "passed"}, std::pair{"fail", "failed"},
                                     std::pair{"inconclusive", "inconclusive"}, std::pair{"skipped", "skipped"}}) {
        if (const auto count = std::ranges::count(rows, name, verdict_name); count > 0) {
            parts.push_back(fmt::format("{} {}", count, word));
        }
    }
    return parts.empty() ? "nothing judged" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string extent(const crosscheck::Campaign& campaign) {
    const crosscheck::Constructs::Count singles = campaign.constructs.singles();
    if (!campaign.constructs.are_productions()) {
        const crosscheck::Constructs::Count pairs = campaign.constructs.pairs();
        return fmt::format("{} with {} of {} constructs and {} of {} pairs", counted(campaign.models, "model"),
                           singles.covered, singles.total, pairs.covered, pairs.total);
    }
    std::string text =
        fmt::format("{}, {} non-trivial, with {} of {}", counted(campaign.models, "model"),
                    format_count(campaign.non_trivial), singles.covered, counted(singles.total, "production"));
    for (const auto& [count, reason] :
         {std::pair{campaign.too_large, "as too large"}, std::pair{campaign.faulty, "for a fault in the rules"}}) {
        text += count == 0 ? "" : fmt::format("; {} skipped {}", format_count(count), reason);
    }
    return text;
}

Json to_json(const crosscheck::Constructs::Count& count) {
    Json json;
    json.count("covered", count.covered).count("total", count.total).texts("missing", count.missing);
    return json;
}

}  // namespace

std::string describe(std::span<const Row> rows, const Style& style) {
    return fmt::format("{}{}{}: {}\n", table(rows, style), all_evidence(rows, style), style.verdict(verdict_of(rows)),
                       tally(rows));
}

Json to_json(std::span<const Row> rows) {
    std::vector<Json> artifacts;
    for (const Row& row : rows) {
        const crosscheck::Judgement& judgement = row.judgement;
        Json& json = artifacts.emplace_back();
        json.text("name", row.name).text("judge", row.judge).text("verdict", verdict_name(row));
        json.text("kind", kind_name(row))
            .text("detail", judgement.detail)
            .count("milliseconds", std::llround(1000 * row.seconds));
        if (judgement.verdict == Verdict::fail) {
            json.texts("trace", judgement.trace).text("log", judgement.log);
            judgement.formula ? json.text("formula", *judgement.formula) : json.null("formula");
        }
    }
    Json json;
    json.objects("artifacts", std::move(artifacts));
    if (verdict_of(rows) == Verdict::inconclusive) {
        const auto open = std::ranges::find(rows, "inconclusive", verdict_name);
        json.text("reason", open == rows.end() ? "nothing was judged" : undecided(open->name, open->judgement.detail));
    }
    return json;
}

std::string describe(const crosscheck::Campaign& campaign, const Style& style) {
    std::string text = table(campaign.rows, style);
    if (campaign.failing_model) {
        text +=
            fmt::format("{}, shrunk from that of seed {}\n{}\n{}", style.bold("A model that shows it"),
                        campaign.failing_seed, indented(*campaign.failing_model), all_evidence(campaign.rows, style));
    }
    if (campaign.faulty > 0 && !campaign.failing_model) {
        text += fmt::format("{}: {}\n{}\n", style.bold("The rules have a fault"), printable(campaign.first_fault),
                            indented(campaign.faulty_model));
    }
    const bool has_grammar = campaign.constructs.are_productions();
    const std::vector<std::string> missing =
        (has_grammar ? campaign.constructs.singles() : campaign.constructs.pairs()).missing;
    if (!campaign.failing_model && !missing.empty() && campaign.models > 0) {
        text += "Not drawn: " + listed(missing, "and") + ".\n";
    }
    return fmt::format("{}{}: {}{}; {}\n", text, style.verdict(campaign.verdict()),
                       campaign.stopped ? "stopped " + *campaign.stopped + "; " : "", tally(campaign.rows),
                       extent(campaign));
}

Json to_json(const crosscheck::Campaign& campaign) {
    Json json = to_json(campaign.rows);
    json.count("models", campaign.models).object("constructs", to_json(campaign.constructs.singles()));
    json.object("pairs", to_json(campaign.constructs.pairs()));
    json.count("non_trivial", campaign.non_trivial)
        .count("too_large", campaign.too_large)
        .count("faulty", campaign.faulty);
    if (campaign.faulty > 0) {
        json.text("fault", campaign.first_fault).text("faulty_model", campaign.faulty_model);
    }
    campaign.failing_model ? json.text("model", *campaign.failing_model).count("seed", campaign.failing_seed)
                           : json.null("model");
    if (campaign.stopped) {
        json.text("reason", "stopped " + *campaign.stopped);
    }
    return json;
}

}  // namespace lockstep::report
