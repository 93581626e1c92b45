#include "view/behaviour.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <atomic>
#include <filesystem>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "lts/pilot.hpp"
#include "notations/custom/language.hpp"
#include "notations/file_types.hpp"
#include "notations/machine/interpreter/interpreter.hpp"
#include "view/chart.hpp"

namespace lockstep::view {
namespace {

constexpr std::size_t max_steps_kept = 1'000'000;

std::string fresh_key_prefix() {
    static std::atomic<std::uint64_t> loads = 0;
    return fmt::format("{}:", ++loads);
}

notations::Model load_from(const Origin& origin, const std::optional<std::string>& semantics, Budget& budget,
                           std::vector<Diagnostic>& warnings) {
    notations::Settings settings = origin.inputs().settings;
    settings.semantics = semantics ? semantics : settings.semantics;
    Diagnostics diagnostics;
    notations::Model model = notations::load_model(origin.inputs().model, budget, diagnostics, settings);
    warnings = diagnostics.take();
    return model;
}

const char* direction_name(const lts::Label& label, const lts::Traits& traits) {
    if (traits.tick && lts::elapsed_in(label.text)) {
        return "time";
    }
    return label.direction == lts::Direction::output     ? "output"
           : label.direction == lts::Direction::internal ? "internal"
                                                         : "input";
}

}  // namespace

Behaviour::Behaviour(std::shared_ptr<const Origin> origin, const std::optional<std::string>& semantics, Budget& budget)
    : origin_(std::move(origin)),
      model_(load_from(*origin_, semantics, budget, warnings_)),
      machine_(dynamic_cast<const machine::DirectSystem*>(model_.semantics.get())),
      walker_(system()),
      key_prefix_(fresh_key_prefix()) {}

Behaviour::Behaviour(std::shared_ptr<const Origin> origin, notations::Model model, std::vector<Diagnostic> warnings)
    : origin_(std::move(origin)),
      warnings_(std::move(warnings)),
      model_(std::move(model)),
      machine_(dynamic_cast<const machine::DirectSystem*>(model_.semantics.get())),
      walker_(system()),
      key_prefix_(fresh_key_prefix()) {}

std::vector<std::pair<std::string, std::string>> Behaviour::values(const lts::State& state) const {
    auto all = system().picture(state).values;
    if (machine_ != nullptr) {
        // The active states come first, and the timers and `stable` last. A snapshot has members for those.
        const machine::Chart& chart = *model_.chart;
        const bool shows_stable = chart.semantics.macro == machine::Semantics::Macro::stable;
        all.resize(all.size() - chart.timers.size() - (shows_stable ? 1 : 0));
        all.erase(all.begin());
    }
    return all;
}

Json Behaviour::description() const {
    std::map<std::string_view, const Location*> declarations;
    for (const data::Variable& variable : model_.chart ? model_.chart->variables : system().signature().variables) {
        declarations.emplace(variable.name, &variable.location);
    }
    Json variables = Json::array();
    for (const auto& [name, value] : values(system().initial())) {
        const auto declared = declarations.find(name);
        variables.push_back(
            {{"name", name}, {"place", declared == declarations.end() ? Json() : origin_->place(*declared->second)}});
    }
    const std::string extension = std::filesystem::path(origin_->inputs().model).extension();
    Json description = origin_->description("behaviour", warnings_);
    description["notation"] =
        model_.language ? model_.language->name : absl::AsciiStrToLower(extension.substr(extension.empty() ? 0 : 1));
    description["chart"] = model_.chart ? chart_json(*model_.chart, *origin_) : Json();
    description["variables"] = std::move(variables);
    description["has_timers"] = model_.chart && !model_.chart->timers.empty();
    return description;
}

Json Behaviour::snapshot(const lts::State& state) {
    const auto [entry, is_new] = numbers_.try_emplace(state, states_.size());
    if (is_new) {
        states_.push_back(&entry->first);
    }
    const bool has_failed = lts::has_failed(system(), state);  // then its values say nothing
    Json texts = Json::array();
    for (auto& [name, value] : values(state)) {
        texts.push_back(has_failed ? "" : std::move(value));
    }
    Json snapshot = {{"key", key_prefix_ + std::to_string(entry->second)},
                     {"values", std::move(texts)},
                     {"active", Json::array()},
                     {"is_stable", true},
                     {"timers", Json::array()}};
    if (machine_ != nullptr && !has_failed) {
        const machine::Chart& chart = *model_.chart;
        const machine::direct::Snapshot& inside = machine_->snapshot_of(state);
        snapshot["active"] = inside.cs;
        snapshot["is_stable"] = inside.stable && inside.pending.empty();
        for (std::size_t timer = 0; timer < inside.timers.size(); ++timer) {
            for (const std::uint64_t ticks : inside.timers[timer]) {
                snapshot["timers"].push_back(
                    {{"name", chart.spell(chart.timers[timer].event)}, {"remaining", ticks * chart.tick}});
            }
        }
    }
    return snapshot;
}

const lts::State& Behaviour::state_of(const std::string& key) const {
    std::size_t number = 0;
    if (!key.starts_with(key_prefix_) || !absl::SimpleAtoi(key.substr(key_prefix_.size()), &number) ||
        number >= states_.size()) {
        throw InputError::in_usage("there is no state with the key " + in_quotes(key),
                                   "the model may have been loaded again since");
    }
    return *states_[number];
}

const std::vector<Behaviour::Step>& Behaviour::steps(const lts::State& state) {
    if (const auto kept = steps_.find(state); kept != steps_.end()) {
        return kept->second;
    }
    std::vector<Step> all;
    std::map<lts::LabelId, std::size_t> uses;
    if (machine_ != nullptr) {
        for (auto& [move, transitions] : machine_->firings(state)) {
            all.push_back({move, uses[move.label]++, std::move(transitions)});
        }
    } else {
        for (const lts::Move& move : walker_.moves(state)) {
            all.push_back({move, uses[move.label]++});
        }
    }
    lts::State source = state;  // which may be the target of a step that is about to be forgotten
    if (steps_kept_ > max_steps_kept) {
        steps_.clear();
        steps_kept_ = 0;
    }
    steps_kept_ += all.size() + 1;
    return steps_.emplace(std::move(source), std::move(all)).first->second;
}

Json Behaviour::move(const Step& step) {
    const lts::Signature& signature = system().signature();
    const lts::Label& label = signature.labels[step.label];
    return {{"label", label.text},
            {"choice", step.choice},
            {"direction", direction_name(label, signature.traits)},
            {"place", step.rule == lts::no_rule ? Json() : origin_->place(signature.rules[step.rule].location)},
            {"transitions", step.transitions},
            {"target", snapshot(step.target)}};
}

Json Behaviour::run(const lts::Run& run, std::optional<std::size_t> loop) {
    Json initial = snapshot(run.initial);
    Json moves = Json::array();
    Json route = Json::array();
    for (const lts::Move& taken : run.moves) {
        poll_current_budget();
        const std::vector<Step>& offered = steps(run.after(moves.size()));
        const auto step = std::ranges::find_if(
            offered, [&](const Step& one) { return one.label == taken.label && one.target == taken.target; });
        if (step == offered.end()) {
            throw std::logic_error("a run has a step that the direct interpreter lacks");
        }
        Json told = move(*step);
        if (lts::has_failed(system(), taken.target)) {
            // An error is best seen where it happened.
            const Json& before = moves.empty() ? initial : moves.back()["target"];
            told["target"]["values"] = before["values"];
            told["target"]["active"] = before["active"];
        }
        route.push_back(Json::array({told["label"], step->choice}));
        moves.push_back(std::move(told));
    }
    return {{"initial", std::move(initial)},
            {"steps", std::move(moves)},
            {"route", std::move(route)},
            {"loop", loop ? Json(*loop) : Json()}};
}

Json Behaviour::successors(const lts::State& state, std::size_t offset, std::string_view filter) {
    const std::string wanted = absl::AsciiStrToLower(std::string(filter));
    Json moves = Json::array();
    std::size_t fitting = 0;
    std::size_t more = 0;
    for (const Step& step : steps(state)) {
        checkpoint();
        if (absl::AsciiStrToLower(system().signature().labels[step.label].text).find(wanted) == std::string::npos) {
            continue;
        }
        ++fitting;
        if (moves.size() == page_size) {
            ++more;
        } else if (fitting > offset) {
            moves.push_back(move(step));
        }
    }
    return {{"moves", std::move(moves)}, {"more", more}};
}

std::optional<std::string> semantics_in(const Json& request) {
    const auto semantics = request.find("semantics");
    return semantics == request.end() || semantics->is_null() ? std::nullopt
                                                              : std::optional(semantics->get<std::string>());
}

}  // namespace lockstep::view
