#include "view/chart.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <array>
#include <map>

#include <nlohmann/json.hpp>

#include "data/lexer.hpp"
#include "metamodel/xml/document.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::view {
namespace {

constexpr std::array state_kind_names{"basic",    "final",      "history",   "history",  "exclusive",   "interrupt",
                                      "sequence", "choice",     "parallel",  "parallel", "independent", "ordered",
                                      "cascade",  "interleave", "alternate", "sync",     "rendezvous"};
static_assert(state_kind_names.size() == static_cast<std::size_t>(machine::Kind::rendezvous) + 1);

/// A caption is cut after the word that passes this length.
constexpr std::size_t caption_bytes = 200;

/// A transition of a `.machine` on one line, without its comments and its targets.
std::string machine_caption(const Location& transition) {
    Diagnostics unheard;
    data::Lexer lexer(transition, unheard);
    std::string caption;
    bool is_in_targets = false;
    bool is_in_actions = false;
    std::size_t end = transition.begin;
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        const std::string_view gap = transition.source->text().substr(end, token.offset - end);
        end = token.offset + token.text.size();
        is_in_actions = is_in_actions || token.text == "{";
        is_in_targets = !is_in_actions && (is_in_targets || token.text == "goto");
        if (is_in_targets) {
            continue;
        }
        if (caption.size() > caption_bytes) {
            return caption + " …";
        }
        caption += gap.empty() || caption.empty() ? "" : " ";
        caption += token.text;
    }
    return caption;
}

/// `event [cond] / actions`
std::string scxml_caption(const xml::Element& transition) {
    std::vector<std::string> parts;
    if (!transition.value("event").empty()) {
        parts.emplace_back(transition.value("event"));
    }
    if (!transition.value("cond").empty()) {
        parts.push_back(fmt::format("[{}]", transition.value("cond")));
    }
    std::vector<std::string> actions;
    for (const xml::Element& action : transition.children()) {
        const std::string_view event = action.value("event");
        actions.push_back(action.name == "assign"
                              ? fmt::format("{} = {}", action.value("location"), action.value("expr"))
                              : fmt::format("{}{}{}", action.name, event.empty() ? "" : " ", event));
    }
    if (!actions.empty()) {
        parts.push_back("/ " + absl::StrJoin(actions, "; "));
    }
    std::string caption;
    const std::string whole = absl::StrJoin(parts, " ");
    for (const std::string_view word : xml::words(whole)) {
        if (caption.size() > caption_bytes) {
            return caption + " …";
        }
        caption += caption.empty() ? "" : " ";
        caption += word;
    }
    return caption;
}

/// Those of a document's transitions, by where they start.
std::map<std::size_t, std::string> scxml_captions(const std::shared_ptr<const Source>& source) {
    const xml::Document document(source, xml::Values::lenient);
    std::map<std::size_t, std::string> captions;
    std::vector<xml::Element> open{document.root()};
    while (!open.empty()) {
        const xml::Element element = open.back();
        open.pop_back();
        if (element.name == "transition") {
            captions.emplace(element.location().begin, scxml_caption(element));
        } else {
            std::ranges::copy(element.children(), std::back_inserter(open));
        }
    }
    return captions;
}

Json states_json(const machine::Chart& chart, const Origin& origin) {
    std::vector<bool> is_initial(chart.states.size());
    for (machine::StateId id = 0; id < chart.states.size(); ++id) {
        if (const machine::State& state = chart.states[id]; machine::is_exclusive(state.kind)) {
            for (const machine::StateId first : state.initial) {
                is_initial[chart.child_towards(id, first)] = true;
            }
        }
    }
    Json states = Json::array();
    for (const machine::State& state : chart.states) {
        checkpoint();
        states.push_back({{"name", state.name},
                          {"kind", state_kind_names[static_cast<std::size_t>(state.kind)]},
                          {"is_deep", state.kind == machine::Kind::deep_history},
                          {"parent", states.empty() ? Json() : Json(state.parent)},
                          {"is_initial", static_cast<bool>(is_initial[states.size()])},
                          {"place", origin.place(state.location)}});
    }
    return states;
}

}  // namespace

Json chart_json(const machine::Chart& chart, const Origin& origin) {
    const bool is_scxml = absl::EndsWithIgnoreCase(origin.inputs().model, ".scxml");
    std::map<const Source*, std::map<std::size_t, std::string>> captions;
    const auto caption_at = [&](const Location& location) {
        const auto [in_file, is_new_file] = captions.try_emplace(location.source.get());
        if (is_scxml && is_new_file) {
            in_file->second = scxml_captions(location.source);
        }
        const auto [caption, is_new] = in_file->second.try_emplace(location.begin);
        if (!is_scxml && is_new) {
            caption->second = machine_caption(location);
        }
        return caption->second;
    };
    Json transitions = Json::array();
    for (const machine::Transition& transition : chart.transitions) {
        checkpoint();
        transitions.push_back({{"source", transition.source},
                               {"targets", transition.targets},
                               {"text", transition.location ? caption_at(transition.location) : ""},
                               {"place", origin.place(transition.location)}});
    }
    return {{"states", states_json(chart, origin)}, {"transitions", std::move(transitions)}};
}

}  // namespace lockstep::view
