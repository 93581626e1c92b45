#include "notations/machine/semantics_parser.hpp"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "notations/machine/presets.hpp"
#include "notations/machine/sense.hpp"
#include "notations/machine/term_parser.hpp"

namespace lockstep::machine {
namespace {

using data::Parser;
using Sort = Term::Sort;

constexpr std::size_t max_queue_size = 64;
constexpr std::size_t max_priorities = 8;

struct Parameter {
    std::string_view name;
    std::function<void(Parser&, Semantics&)> read;
    std::function<std::string(const Semantics&)> spell;
    std::vector<std::string> choices;
};

/// Reads a value such as `stable` or `AV + run(AV)`, and gives its place among `values`.
std::size_t read_choice(Parser& parser, std::string_view name, const std::vector<std::string>& values) {
    const Location start = parser.here();
    const std::string hint = fmt::format("{} is {}", name, listed(values, "or"));
    if (parser.peek().kind != data::TokenKind::word) {
        parser.fail_expected(fmt::format("a value for {}", name), hint);
    }
    std::string text(parser.take().text);
    while (parser.accept("+")) {
        text.append(" + ").append(parser.take().text);
        if (parser.accept("(")) {
            text.append("(").append(parser.take().text).append(")");
            parser.expect(")", hint);
        }
    }
    const auto found = std::ranges::find(values, text);
    if (found == values.end()) {
        parser.fail(parser.since(start), fmt::format("{} is no value of {}", in_quotes(text), name), hint);
        return 0;
    }
    return found - values.begin();
}

/// On one line, and without comments.
std::string as_written(const Term& term) {
    Diagnostics none;
    std::string text;
    std::size_t end = 0;
    for (Parser parser(term.location, none); !parser.at_end();) {
        const Location place = parser.here();
        text.append(!text.empty() && place.begin > end ? " " : "").append(parser.take().text);
        end = place.end;
    }
    return text;
}

/// `values` are in the order of the field's own, from `first` on.
template <class Field>
Parameter choice(std::string_view name, Field Semantics::* field, const std::vector<std::string>& values,
                 Field first = {}) {
    const auto offset = static_cast<std::size_t>(first);
    return {name,
            [=](Parser& parser, Semantics& semantics) {
                semantics.*field = static_cast<Field>(offset + read_choice(parser, name, values));
            },
            [=](const Semantics& semantics) { return values[static_cast<std::size_t>(semantics.*field) - offset]; },
            values};
}

Parameter term(Term Semantics::* field, const TermUse& use) {
    return {use.parameter, [=](Parser& parser, Semantics& semantics) { semantics.*field = parse_term(parser, use); },
            [=](const Semantics& semantics) { return as_written(semantics.*field); }};
}

Parameter equation(Element Semantics::* element, Term Element::* side, const TermUse& use) {
    return {use.parameter,
            [=](Parser& parser, Semantics& semantics) { semantics.*element.*side = parse_term(parser, use); },
            [=](const Semantics& semantics) { return as_written(semantics.*element.*side); }};
}

Parameter reset_events(std::string_view name, Element Semantics::* element) {
    return equation(element, &Element::reset,
                    {name, Sort::events, "IE IEa Ia I internal output",
                     "a reset knows only the input and the events that the process holds"});
}

Parameter next_events(std::string_view name, Element Semantics::* element) {
    return equation(element, &Element::next,
                    {name, Sort::events, "IE IEa Ia gen raised sent pos neg sensed internal output",
                     "it knows only the events of the process and of the transitions that fired"});
}

Parameter next_values() {
    const std::vector<std::string> values{"AV + asn(AV)", "AV + asn(AVa)", "AV + run(AV)", "AV + run(AVa)"};
    return {"next_AV",
            [=](Parser& parser, Semantics& semantics) {
                const std::size_t place = read_choice(parser, "next_AV", values);
                semantics.assigns_from_old = place % 2 == 1;
                semantics.assigns_in_sequence = place >= 2;
            },
            [=](const Semantics& semantics) {
                return values[(semantics.assigns_in_sequence ? 2 : 0) + (semantics.assigns_from_old ? 1 : 0)];
            },
            values};
}

std::string spell_priorities(const Semantics& semantics) {
    const std::string list =
        absl::StrJoin(semantics.pri, ", ", [](std::string* text, const Term& term) { *text += as_written(term); });
    return semantics.pri.empty() ? "none" : semantics.pri.size() == 1 ? list : "[" + list + "]";
}

void read_priorities(Parser& parser, Semantics& semantics) {
    constexpr TermUse use{"pri", Sort::number, "number position rank(src) rank(dest) rank(scope)",
                          "a transition's priority is fixed before the machine runs"};
    semantics.pri.clear();
    if (parser.accept("none")) {
        return;
    }
    const bool is_list = parser.accept("[");
    if (is_list && parser.accept("]")) {
        return;
    }
    do {
        if (semantics.pri.size() == max_priorities) {
            parser.fail(parser.here(), fmt::format("pri has more than {} numbers", max_priorities),
                        "that is the limit");
        }
        semantics.pri.push_back(parse_term(parser, use));
    } while (is_list && parser.accept(","));
    if (is_list) {
        parser.expect("]");
    }
}

void read_queue_size(Parser& parser, Semantics& semantics) {
    std::size_t& size = semantics.queue_size;
    if (!absl::SimpleAtoi(std::string(parser.peek().text), &size) || size < 1 || size > max_queue_size) {
        parser.fail_expected(fmt::format("a number from 1 to {}", max_queue_size),
                             "queue_size is how many events a queue has room for");
    }
    parser.take();
}

const std::vector<Parameter>& parameters() {
    using S = Semantics;
    static const std::vector<Parameter> all{
        {"reset_CS",
         [](Parser& parser, S&) { read_choice(parser, "reset_CS", {"CS"}); },
         [](const S&) { return "CS"; },
         {"CS"}},
        choice("next_CS", &S::next_cs, {"dest", "entered", "resumed"}),
        equation(&S::csa, &Element::reset,
                 {"reset_CSa", Sort::states, "CS CSa", "it is a set of states from before any transition fires"}),
        equation(&S::csa, &Element::next,
                 {"next_CSa", Sort::states, "CS CSa entered exited moved", "it is a set of states for the whole step"}),
        reset_events("reset_IE", &S::ie),
        next_events("next_IE", &S::ie),
        reset_events("reset_IEa", &S::iea),
        next_events("next_IEa", &S::iea),
        reset_events("reset_Ia", &S::ia),
        next_events("next_Ia", &S::ia),
        choice("reset_AV", &S::takes_environment, {"AV", "AV + I"}),
        next_values(),
        choice("reset_AVa", &S::reset_ava, {"none", "AV", "AV + I"}),
        choice("next_AVa", &S::renews_old, {"AVa", "AV"}),
        equation(&S::o, &Element::reset,
                 {"reset_O", Sort::events, "O internal output", "O belongs to no process, and nothing has fired yet"}),
        equation(&S::o, &Element::next,
                 {"next_O", Sort::events, "O gen raised sent internal output", "O belongs to no process"}),
        term(&S::sensed,
             {"sensed", Sort::events, "IE IEa Ia internal output", "it is the same for all transitions of a process"}),
        term(&S::en_states, {"en_states", Sort::condition, "src CS CSa", "it is about states before the step"}),
        term(&S::en_events, {"en_events", Sort::condition, "IE IEa Ia sensed pos neg gen internal output",
                             "it is about one transition and the events that its process holds"}),
        term(&S::en_cond, {"en_cond", Sort::condition, "cond(AV) cond(AVa)", "it is about the guard"}),
        choice("macro", &S::macro, {"simple", "nondiligent", "stable"}),
        {"pri", read_priorities, spell_priorities},
        choice("resolve", &S::resolve, {"any", "last", "error"}),
        choice("regions", &S::regions, {"simultaneous", "independent", "ordered", "cascade", "interleave", "alternate"},
               Kind::simultaneous),
        choice("selection", &S::selects_by_document, {"operators", "document"}),
        choice("eventless_first", &S::eventless_first, {"false", "true"}),
        choice("unheard", &S::drops_unheard, {"keep", "drop"}),
        choice("unused_input", &S::refuses_unused, {"accept", "refuse"}),
        choice("inputs", &S::several_inputs, {"one", "several"}),
        choice("spontaneous", &S::is_spontaneous, {"false", "true"}),
        choice("outputs", &S::outputs_each_step, {"when_stable", "each_step"}),
        choice("queues", &S::queues_per_process, {"shared", "per_process"}),
        {"queue_size", read_queue_size, [](const S& semantics) { return std::to_string(semantics.queue_size); }},
        choice("completion", &S::completes_by_event, {"condition", "event"}),
        choice("matching", &S::matches_prefixes, {"exact", "prefix"}),
    };
    return all;
}

template <class Table>
std::vector<std::string> names_in(const Table& table) {
    std::vector<std::string> names(table.size());
    std::ranges::transform(table, names.begin(), [](const auto& row) { return std::string(row.name); });
    return names;
}

const Preset* find_preset(std::string_view name) {
    const auto found = std::ranges::find_if(presets(), [&](const Preset& preset) {
        return absl::EqualsIgnoreCase(std::string(name), std::string(preset.name));
    });
    return found == presets().end() ? nullptr : &*found;
}

std::string list_presets() {
    std::string text = "the presets are";
    for (const Preset& preset : presets()) {
        text.append(&preset == presets().data() ? " " : ", ").append(preset.name);
    }
    return text;
}

class Reader {
  public:
    explicit Reader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void start_from(const Preset& preset) {
        semantics = {.preset = std::string(preset.name)};
        for (const std::string_view text : {base_parameters(), preset.parameters}) {
            Parser parser(all_of(Source::from_text("the preset " + semantics.preset, text)), diagnostics_);
            read_entries(parser);
        }
        places.clear();
    }

    void read(const Location& text) {
        Parser parser(text, diagnostics_);
        if (parser.at_name() && !parser.at("=", 1) && !parser.at(":=", 1) && !parser.at(":", 1)) {
            read_preset(parser);
        }
        const bool has_braces = parser.accept("{");
        read_entries(parser);
        if (has_braces) {
            parser.expect("}");
        }
        parser.expect_end("write a preset, or parameters, or both, as in 'UML { queue_size = 2 }'");
    }

    Semantics semantics;
    ParameterPlaces places;

  private:
    void read_preset(Parser& parser) {
        const data::Name name = parser.expect_name("a preset");
        if (const Preset* preset = find_preset(name.text)) {
            start_from(*preset);
        } else {
            diagnostics_.error(name.location, "there is no preset " + in_quotes(name.text),
                               suggestion(name.text, names_in(presets()), list_presets()));
        }
        parser.accept_any({",", ";"});
    }

    void read_entries(Parser& parser) {
        std::set<std::string> seen;
        while (!parser.at_end() && !parser.at("}")) {
            const Location start = parser.here();
            std::string name = parser.expect_name("a parameter").text;
            name = name == "macro_semantics" ? "macro" : name;
            const auto found = std::ranges::find(parameters(), name, &Parameter::name);
            if (found == parameters().end()) {
                parser.fail(start, "there is no parameter " + in_quotes(name),
                            find_preset(name) != nullptr
                                ? "a preset comes first, and there is only one"
                                : suggestion(name, names_in(parameters()), "docs/semantics.md lists the parameters"));
            } else if (!seen.insert(name).second) {
                parser.fail(start, name + " is set twice", "remove one of the two");
            } else {
                parser.expect("=", "write a parameter as in 'macro = stable'");
                found->read(parser, semantics);
                places[name] = parser.since(start);
            }
            parser.accept_any({",", ";"});
            parser.recover([&] {
                const bool is_entry = parser.at_name() && parser.at("=", 1);
                return is_entry || (parser.at("}") && parser.peek(1).kind == data::TokenKind::end);
            });
        }
    }

    Diagnostics& diagnostics_;
};

}  // namespace

std::vector<MenuItem> menu_of(const Semantics& semantics) {
    std::vector<MenuItem> menu(parameters().size());
    std::ranges::transform(parameters(), menu.begin(), [&](const Parameter& parameter) {
        return MenuItem{std::string(parameter.name), parameter.spell(semantics), parameter.choices};
    });
    return menu;
}

Semantics read_semantics(const Location& written, std::string_view fallback, const std::optional<std::string>& option,
                         Diagnostics& diagnostics) {
    const Preset* const preset = find_preset(fallback);
    if (preset == nullptr) {
        throw InputError::in_usage("there is no preset " + in_quotes(fallback), list_presets());
    }
    Reader reader(diagnostics);
    reader.start_from(*preset);
    if (written) {
        reader.read(written);
    }
    if (option) {
        reader.read(all_of(Source::from_text("--semantics", *option)));
    }
    diagnostics.throw_if_errors();
    reader.semantics.option = option.value_or("");
    require_sense(reader.semantics, reader.places, diagnostics);
    return std::move(reader.semantics);
}

}  // namespace lockstep::machine
