#include <nlohmann/json.hpp>

#include "notations/machine/chart.hpp"
#include "notations/machine/presets.hpp"
#include "notations/machine/semantics_parser.hpp"
#include "view/results/answers.hpp"

namespace lockstep::view {
namespace {

const machine::Semantics& semantics_of_machine(const Behaviour& behaviour) {
    if (!behaviour.model().chart) {
        throw InputError::in_usage("only a state machine has a choice of semantics");
    }
    return behaviour.model().chart->semantics;
}

Json menu_values(const machine::Semantics& semantics) {
    Json values = Json::object();
    for (const machine::MenuItem& item : machine::menu_of(semantics)) {
        values[item.name] = item.value;
    }
    return {{"preset", semantics.preset}, {"values", std::move(values)}};
}

}  // namespace

Json comparison_json(const std::array<Behaviour*, 2>& sides, const report::ComparisonReport& report) {
    const equivalence::Comparison& comparison = report.comparison;
    Json both = Json::array();
    for (const auto side : {equivalence::left, equivalence::right}) {
        Json description = sides[side]->description();
        description.erase("sources");  // which the page has
        both.push_back(
            {{"name", report.sides[side].name},
             {"description", std::move(description)},
             {"own_labels", comparison.own_labels[side]},
             {"evidence",
              comparison.difference ? evidence_json(*sides[side], comparison.difference->runs[side]) : Json()}});
    }
    return {{"verdict", name_of(comparison.verdict())},
            {"summary", report.summary()},
            {"ending", report.ending()},
            {"formula", comparison.formula.value_or("")},
            {"why_no_formula", comparison.why_no_formula},
            {"sides", std::move(both)}};
}

Json answer_menu(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget) {
    const Behaviour behaviour(origin, semantics_in(request), budget);
    const machine::Semantics& semantics = semantics_of_machine(behaviour);
    Json menu = {{"chosen", menu_values(semantics)}};
    for (const machine::MenuItem& item : machine::menu_of(semantics)) {
        menu["parameters"].push_back({{"name", item.name}, {"choices", item.choices}});
    }
    for (const machine::Preset& preset : machine::presets()) {
        Diagnostics none;
        menu["presets"].push_back(menu_values(machine::read_semantics({}, preset.name, std::nullopt, none)));
    }
    return menu;
}

Json answer_difference(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget) {
    Behaviour own(origin, std::nullopt, budget);
    Behaviour other(origin, semantics_in(request), budget);
    const std::string own_preset = semantics_of_machine(own).preset;
    const std::string other_preset = semantics_of_machine(other).preset;
    const equivalence::Question question{.relation = equivalence::Relation::weak_trace, .sees_rest = true};
    Diagnostics unheard;
    const equivalence::Comparison comparison =
        equivalence::compare(own.model(), other.model(), question, budget, unheard);
    const bool is_one_preset = own_preset == other_preset;
    return comparison_json({&own, &other}, {question.relation,
                                            comparison,
                                            {{{is_one_preset ? "Original" : own_preset, own.system()},
                                              {is_one_preset ? "Changed" : other_preset, other.system()}}}});
}

}  // namespace lockstep::view
