#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "generate/chart_text.hpp"
#include "generate/lines.hpp"
#include "generate/names.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using machine::StateId;

/// Text that PlantUML shows as it is, and takes for neither markup nor a command. A long one is cut short.
std::string escaped(std::string_view raw) {
    constexpr std::size_t longest = 200;
    const std::string_view start = first_characters(raw, longest);
    const std::string text = printable(start) + (start.size() < raw.size() ? " ..." : "");
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const char next = text[i + 1];
        const auto is_in = [&](std::string_view set) { return set.find(c) != std::string_view::npos; };
        const bool is_markup = is_in("\"'\\$~&@|") || (is_in("<%") && next != ' ' && next != '=') ||
                               (is_in("*/_-[{") && next == c) || (i == 0 && is_in("*#=.-!"));
        result += is_markup ? fmt::format("<U+{:04X}>", static_cast<int>(c)) : std::string(1, c);
    }
    return absl::StrReplaceAll(result, {{"«", "<U+00AB>"}, {"»", "<U+00BB>"}, {"“", "<U+201C>"}, {"”", "<U+201D>"}});
}

const char* word_for(machine::Kind kind) {
    constexpr std::array words{
        "",          "final",    "history",      "deep history", "",        "interrupt", "sequence",
        "choice",    "parallel", "simultaneous", "independent",  "ordered", "cascade",   "interleave",
        "alternate", "sync",     "rendezvous"};
    static_assert(words.size() == static_cast<std::size_t>(machine::Kind::rendezvous) + 1);
    return words[static_cast<std::size_t>(kind)];
}

class Diagram {
  public:
    explicit Diagram(const machine::Chart& chart)
        : chart_(chart),
          text_(chart),
          notes_(chart.states.size()),
          arrows_(chart.states.size()),
          is_crossed_(chart.states.size()) {}

    std::string write() {
        for (StateId id = 0; id < chart_.states.size(); ++id) {
            describe(id);
        }
        for (const machine::Transition& transition : chart_.transitions) {
            add_transition(transition);
        }
        lines_.add("' {} from the model '{}'. Change the model, not this file.", banner_start, escaped(chart_.name));
        lines_.add("@startuml\ntitle {}\nhide empty description\n", escaped(chart_.name));
        write_inside(0);
        if (!notes_[0].empty()) {
            lines_.add("note \"{}\" as top", fmt::join(notes_[0], "\\n"));
        }
        lines_.put("@enduml");
        return lines_.take();
    }

  private:
    std::string label(const std::string& cause, const std::vector<machine::Action>& actions) const {
        std::vector<std::string> lines = text_.actions(actions);
        std::ranges::transform(lines, lines.begin(), escaped);
        return lines.empty()
                   ? escaped(cause)
                   : fmt::format("{}{}/ {}", escaped(cause), cause.empty() ? "" : " ", fmt::join(lines, ";\\n"));
    }

    std::string listed_events(const char* word, const std::set<machine::EventId>& events) const {
        std::vector<std::string> names(events.size());
        std::ranges::transform(events, names.begin(), [&](machine::EventId id) { return text_.event(id); });
        return escaped(fmt::format("{} {}", word, fmt::join(names, ", ")));
    }

    void describe(StateId id) {
        const machine::State& state = chart_.states[id];
        for (const auto& [word, events] : {std::pair{"on", &state.events}, std::pair{"defer", &state.deferred}}) {
            if (!events->empty()) {
                notes_[id].push_back(listed_events(word, *events));
            }
        }
        for (const auto& [word, actions] : {std::pair{"entry", &state.entry}, std::pair{"exit", &state.exit}}) {
            if (std::string line = label(word, *actions); line != word) {
                notes_[id].push_back(std::move(line));
            }
        }
        for (const StateId target : state.initial) {
            if (is_history(state.kind)) {
                add_arrow(id, target, label("", state.initial_actions));
            } else {
                cross(target, id);
                arrows_[id].push_back(arrow("[*]", target, label("", state.initial_actions)));
            }
        }
    }

    void add_transition(const machine::Transition& transition) {
        checkpoint();
        const std::string cause = text_.cause(transition);
        const std::string words = label(cause, transition.actions);
        if (transition.targets.empty()) {
            notes_[transition.source].push_back(words.empty() ? "/" : words);
        }
        for (std::size_t i = 0; const StateId target : transition.targets) {
            const std::size_t count = transition.targets.size();
            add_arrow(transition.source, target, count == 1 ? words : fmt::format("{} ({} of {})", words, ++i, count));
        }
    }

    static std::string arrow(const std::string& from, StateId to, const std::string& words) {
        return fmt::format("{} --> s{}{}{}", from, to, words.empty() ? "" : " : ", words);
    }

    /// An arrow is written in the lowest state that has both ends in it.
    void add_arrow(StateId from, StateId to, const std::string& words) {
        const StateId home = chart_.common_ancestor(chart_.states[from].parent, chart_.states[to].parent);
        cross(from, home);
        cross(to, home);
        arrows_[home].push_back(arrow(fmt::format("s{}", from), to, words));
    }

    void cross(StateId inner, StateId outer) {
        while (inner != outer) {
            inner = chart_.states[inner].parent;
            is_crossed_[inner] = true;
        }
    }

    void write_state(StateId id) {
        const machine::State& state = chart_.states[id];
        const std::string_view word = word_for(state.kind);
        const bool says_kind = word.empty() || state.name.starts_with(fmt::format("{}#", word));
        const std::string head =
            fmt::format("state \"{}{}\" as s{}", escaped(state.name), says_kind ? "" : fmt::format(" ({})", word), id);
        if (state.children.empty()) {
            lines_.put(head);
        } else {
            lines_.open("{} {{", head);
            write_inside(id);
            lines_.close("}");
        }
        for (const std::string& note : notes_[id]) {
            lines_.add("s{} : {}", id, note);
        }
    }

    void write_inside(StateId id) {
        const machine::State& state = chart_.states[id];
        // PlantUML lets no arrow cross the line between regions.
        const bool has_lines = is_concurrent(state.kind) && !is_crossed_[id];
        for (const StateId child : state.children) {
            if (has_lines && child != state.children.front()) {
                lines_.put("--");
            }
            write_state(child);
        }
        std::ranges::for_each(state.histories, [&](StateId history) { write_state(history); });
        std::ranges::for_each(arrows_[id], [&](const std::string& line) { lines_.put(line); });
    }

    const machine::Chart& chart_;
    ChartText text_;
    Lines lines_;

    // For each state
    std::vector<std::vector<std::string>> notes_;
    std::vector<std::vector<std::string>> arrows_;
    std::vector<bool> is_crossed_;  // an arrow that starts or ends in it is written in it or further out
};

}  // namespace

Artifact to_plantuml(const machine::Chart& chart) {
    return {.files = {{as_identifier(chart.name) + ".puml", Diagram(chart).write()}}};
}

}  // namespace lockstep::generate
