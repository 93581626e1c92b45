#include "equivalence/formula_judge.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <set>

#include "logic/decide.hpp"
#include "logic/mcf/evaluator.hpp"
#include "logic/property_parser.hpp"

namespace lockstep::equivalence {
namespace {

std::optional<logic::Property> read_formula(const std::string& text, const lts::System& system) {
    Diagnostics diagnostics;
    std::vector<logic::Property> properties =
        logic::parse_formula_file(Source::from_text("formula", text), diagnostics);
    if (!diagnostics.has_errors()) {
        logic::check_properties(properties, system.signature(), diagnostics);
    }
    return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(properties.front()));
}

/// Whether the text, read as an action, matches just the labels that `is_meant`.
bool reads_as(const std::string& text, const lts::System& system, const std::function<bool(LabelId)>& is_meant) {
    const std::optional<logic::Property> property = read_formula("<" + text + ">true", system);
    if (!property || property->mcf->formula.kind != logic::mcf::Kind::diamond ||
        property->mcf->formula.operands.front().kind != logic::mcf::Kind::multi_action) {
        return false;
    }
    logic::mcf::Evaluator evaluator(system.signature(), 1);
    logic::mcf::Environment empty;
    for (LabelId label = 0; label < system.signature().labels.size(); ++label) {
        if (evaluator.matches(property->mcf->formula.operands.front(), label, empty) != is_meant(label)) {
            return false;
        }
    }
    return true;
}

}  // namespace

FormulaJudge::FormulaJudge(std::array<std::shared_ptr<const lts::System>, 2> systems, bool marks_count,
                           const JointLabels& labels, Budget& budget)
    : systems_(std::move(systems)),
      own_labels_({&systems_[0]->signature().labels, &systems_[1]->signature().labels}, {}, marks_count),
      labels_(labels),
      budget_(budget) {}

/// In mCRL2's syntax where that means this label alone on both sides, and otherwise in quotes.
std::string FormulaJudge::spell_label(LabelId label) const {
    const lts::Label& joint = labels_.alphabet[label];
    const LabelId own = own_labels_.alphabet.find(joint.text).value();
    std::string plain(lts::unmarked(joint));
    bool is_plain = true;
    std::set<std::string> quoted;
    for (std::size_t side = 0; side < systems_.size() && label != tau; ++side) {
        const auto is_meant = [&](LabelId id) { return own_labels_.of_model[side][id] == own; };
        is_plain = is_plain && reads_as(plain, *systems_[side], is_meant);
        const lts::Alphabet& alphabet = systems_[side]->signature().labels;
        for (LabelId id = 0; id < alphabet.size(); ++id) {
            if (is_meant(id)) {
                quoted.insert('"' + absl::StrReplaceAll(alphabet[id].text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"');
            }
        }
    }
    return is_plain ? plain : fmt::format("{}", fmt::join(quoted, " || "));
}

std::optional<std::string> FormulaJudge::spell(const Distinction& formula) {
    return formula.spell([&](LabelId label) {
        const auto [entry, added] = spelled_.try_emplace(label);
        return added ? entry->second = spell_label(label) : entry->second;
    });
}

bool FormulaJudge::tells_apart(const std::string& text) const {
    const auto holds = [&](const lts::System& system) {
        const std::optional<logic::Property> property = read_formula(text, system);
        return property ? logic::holds(*property, system, budget_) : std::nullopt;
    };
    return holds(*systems_[0]) == true && holds(*systems_[1]) == false;
}

}  // namespace lockstep::equivalence
