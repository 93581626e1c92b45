#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"
#include "transform/engine/candidates.hpp"
#include "transform/engine/save.hpp"

namespace lockstep::transform {
namespace {

std::vector<const Assignment*> assignments_from_witnesses(const Rule& rule) {
    const auto is_of_witness = [&](const Piece& piece) {
        return piece.kind == Piece::Kind::attribute && std::ranges::count(rule.witnesses, piece.node) > 0;
    };
    std::vector<const Assignment*> all;
    for (const Creation& creation : rule.creations) {
        for (const Assignment& assignment : creation.assignments) {
            if (!creation.copy_of && std::ranges::any_of(assignment.term, is_of_witness)) {
                all.push_back(&assignment);
            }
        }
    }
    return all;
}

/// Returns whether it did.
bool warn_of_firing(const Rule& rule, const Firing& firing, std::span<const Assignment* const> assignments,
                    Candidates& candidates, Diagnostics& diagnostics) {
    constexpr std::size_t max_tried = 8;
    Scene& scene = candidates.scene();
    for (const NodeId key : candidates.keys()) {
        scene.binding[key] = firing.objects[key];
    }
    const TermReader chosen{scene.index.run(), rule.nodes, firing.objects};
    std::size_t tried = 0;
    bool has_warned = false;
    std::array<std::string, 2> buffers;
    candidates.search().each_by(rule.witnesses, [&] {
        // The output objects are those of the firing, so that only the witnesses differ.
        absl::InlinedVector<ObjectId, 16> other(firing.objects.begin(), firing.objects.end());
        for (const NodeId witness : rule.witnesses) {
            other[witness] = scene.binding[witness];
        }
        for (const Assignment* assignment : assignments) {
            const std::string_view taken = chosen.text(assignment->term, buffers[0]);
            const std::string_view passed =
                TermReader{chosen.run, rule.nodes, other}.text(assignment->term, buffers[1]);
            if (taken != passed) {
                has_warned = true;
                diagnostics.warning(assignment->location,
                                    fmt::format("the first witness gives {} here, and another would give {}",
                                                in_quotes(taken), in_quotes(passed)),
                                    "so the output depends on the order of the input's objects");
            }
        }
        ++tried;
        return !has_warned && tried < max_tried;
    });
    return has_warned;
}

}  // namespace

void warn_of_witnesses(const Run& run, Diagnostics& diagnostics, Budget& budget) {
    Index index(run, budget);
    std::optional<RuleId> current;
    std::optional<Candidates> candidates;
    std::vector<const Assignment*> assignments;
    for (std::size_t number = 0; number < run.firing_count(); ++number) {
        const Firing firing = run.firing(number);
        const Rule& rule = rule_of(run.transformation(), firing.rule);
        if (firing.rule != current) {
            current = firing.rule;
            assignments = assignments_from_witnesses(rule);
            if (!assignments.empty()) {
                candidates.emplace(rule, index);
            }
        }
        if (!assignments.empty() && warn_of_firing(rule, firing, assignments, *candidates, diagnostics)) {
            assignments.clear();
        }
    }
}

}  // namespace lockstep::transform
