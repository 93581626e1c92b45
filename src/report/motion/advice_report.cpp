#include "report/motion/advice_report.hpp"

#include <fmt/format.h>

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/motion/witness_text.hpp"

namespace lockstep::report {
namespace {

using motion::Edit;
using motion::Idle;
using motion::Model;

constexpr std::array<std::string_view, 5> part_names{"limit", "activation", "deactivation", "divisor", "condition"};

std::string text_of(const Edit& edit, const Model& model) {
    std::string text(model.exprs[edit.expr].location.text());
    absl::RemoveExtraAsciiWhitespace(&text);
    return printable(text);
}

std::string advice_for(const Edit& edit, const Model& model) {
    return edit.part == Edit::Part::condition
               ? fmt::format("drop '{}' from the activation", text_of(edit, model))
               : fmt::format("make the {} '{}'", part_names[static_cast<std::size_t>(edit.part)], edit.form);
}

std::string advice_for(const Model& model, const motion::Repair& repair) {
    std::vector<std::string> ways;
    for (const std::vector<Edit>& way : repair.ways) {
        std::vector<std::string> edits(way.size());
        std::ranges::transform(way, edits.begin(), [&](const Edit& edit) { return advice_for(edit, model); });
        ways.push_back(listed(edits, "and"));
    }
    return fmt::format("{}{}{}", repair.cause, repair.cause.empty() || ways.empty() ? "" : "; ",
                       fmt::join(ways, ", or "));
}

/// Those of its maskers that are masked themselves.
motion::Numbers masked_maskers(const Idle& idle, const motion::Idleness& idleness) {
    motion::Numbers masked = idle.masked_by;
    std::erase_if(masked, [&](std::size_t other) {
        const auto found = std::ranges::lower_bound(idleness.idle, other, {}, &Idle::restriction);
        return found == idleness.idle.end() || found->restriction != other || found->why != Idle::Why::always_masked;
    });
    return masked;
}

}  // namespace

std::vector<Diagnostic> warnings_of(const Model& model, const motion::Idleness& idleness) {
    std::vector<Diagnostic> warnings;
    for (const Idle& idle : idleness.idle) {
        const motion::Restriction& restriction = model.restrictions[idle.restriction];
        const std::string name = in_quotes(restriction.name);
        Diagnostic& warning = warnings.emplace_back(Severity::warning, model.source->name(), restriction.location);
        if (idle.why == Idle::Why::never_active) {
            warning.message = name + " is never active";
            warning.hint = model.assumptions.empty() ? "no readings meet its activation"
                                                     : "no readings meet both its activation and the assumptions";
        } else if (idle.why == Idle::Why::undecided) {
            warning.message = "it is not known whether " + name + " ever gives the minimum alone";
            warning.hint = idle.reason;
        } else {
            const std::string maskers = listed(restriction_names(idle.masked_by, model), "and");
            const motion::Numbers masked = masked_maskers(idle, idleness);
            warning.message =
                fmt::format("{} is always masked by {}{}", name, maskers, idle.masked_by.size() > 1 ? " together" : "");
            warning.hint =
                masked.empty()
                    ? "it is never the strictest, so no limit in force changes without it"
                    : fmt::format("{} {} masked too, perhaps by this one; remove one at a time and check again",
                                  listed(restriction_names(masked, model), "and"), masked.size() > 1 ? "are" : "is");
        }
    }
    if (idleness.stopped) {
        warnings.push_back({Severity::warning,
                            model.source->name(),
                            {},
                            "the search for masked restrictions was stopped " + *idleness.stopped});
    }
    return warnings;
}

std::vector<motion::Violation> with_hints(std::vector<motion::Violation> violations, const Model& model,
                                          const motion::Advice& advice) {
    for (motion::Violation& violation : violations) {
        const auto repair = std::ranges::find_if(advice.repairs, [&](const motion::Repair& one) {
            return one.pattern == violation.pattern && one.limit == violation.witness->limits.front();
        });
        if (repair != advice.repairs.end()) {
            violation.diagnostic.hint = advice_for(model, *repair);
        }
    }
    return violations;
}

Json to_json(const Model& model, const motion::Advice& advice) {
    motion::Numbers never_active;
    motion::Numbers undecided;
    std::vector<Json> masked;
    for (const Idle& idle : advice.idleness.idle) {
        if (idle.why == Idle::Why::always_masked) {
            masked.emplace_back()
                .text("restriction", model.restrictions[idle.restriction].name)
                .texts("by", restriction_names(idle.masked_by, model));
        } else {
            (idle.why == Idle::Why::undecided ? undecided : never_active).push_back(idle.restriction);
        }
    }
    std::vector<Json> repairs;
    for (const motion::Repair& repair : advice.repairs) {
        const motion::Limit& limit = model.limits[repair.limit];
        std::vector<Json> ways;
        for (const std::vector<Edit>& way : repair.ways) {
            std::vector<Json> edits;
            for (const Edit& edit : way) {
                edits.emplace_back()
                    .text("part", part_names[static_cast<std::size_t>(edit.part)])
                    .text("old", text_of(edit, model))
                    .text("new", edit.form);
            }
            ways.emplace_back().objects("edits", std::move(edits));
        }
        repairs.emplace_back()
            .text("pattern", motion::pattern_names[static_cast<std::size_t>(repair.pattern)])
            .text("restriction", model.restrictions[limit.restriction].name)
            .count("line", limit.location.position().line)
            .text("cause", repair.cause)
            .objects("ways", std::move(ways));
    }
    Json json;
    json.texts("never_active", restriction_names(never_active, model)).objects("always_masked", std::move(masked));
    json.texts("undecided_restrictions", restriction_names(undecided, model)).objects("repairs", std::move(repairs));
    return json;
}

}  // namespace lockstep::report
