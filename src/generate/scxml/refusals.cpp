#include "generate/scxml/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "notations/machine/semantics_parser.hpp"

namespace lockstep::generate::scxml {
namespace {

using machine::Kind;
using machine::Semantics;
using machine::Term;

bool is_same(const Term& a, const Term& b) {
    return a.op == b.op && a.value == b.value && std::ranges::equal(a.operands, b.operands, is_same);
}

/// The size of the queues is only a bound, and `completion` and `matching` have done their work in the reader.
std::vector<std::string> differences(const Semantics& a, const Semantics& b) {
    const auto same = [&](auto Semantics::* member) { return a.*member == b.*member; };
    std::vector<std::pair<std::string, bool>> all{
        {"next_CS", same(&Semantics::next_cs)},
        {"reset_AV", same(&Semantics::takes_environment)},
        {"next_AV", same(&Semantics::assigns_in_sequence) && same(&Semantics::assigns_from_old)},
        {"reset_AVa", same(&Semantics::reset_ava)},
        {"next_AVa", same(&Semantics::renews_old)},
        {"sensed", is_same(a.sensed, b.sensed)},
        {"en_states", is_same(a.en_states, b.en_states)},
        {"en_events", is_same(a.en_events, b.en_events)},
        {"en_cond", is_same(a.en_cond, b.en_cond)},
        {"macro", same(&Semantics::macro)},
        {"pri", std::ranges::equal(a.pri, b.pri, is_same)},
        {"resolve", same(&Semantics::resolve)},
        {"regions", same(&Semantics::regions)},
        {"selection", same(&Semantics::selects_by_document)},
        {"eventless_first", same(&Semantics::eventless_first)},
        {"unheard", same(&Semantics::drops_unheard)},
        {"unused_input", same(&Semantics::refuses_unused)},
        {"inputs", same(&Semantics::several_inputs)},
        {"spontaneous", same(&Semantics::is_spontaneous)},
        {"outputs", same(&Semantics::outputs_each_step)},
        {"queues", same(&Semantics::queues_per_process)},
    };
    for (const auto& [name, element] :
         {std::pair{"CSa", &Semantics::csa}, std::pair{"IE", &Semantics::ie}, std::pair{"IEa", &Semantics::iea},
          std::pair{"Ia", &Semantics::ia}, std::pair{"O", &Semantics::o}}) {
        all.emplace_back(fmt::format("reset_{}", name), is_same((a.*element).reset, (b.*element).reset));
        all.emplace_back(fmt::format("next_{}", name), is_same((a.*element).next, (b.*element).next));
    }
    std::vector<std::string> names;
    for (const auto& [name, is_equal] : all) {
        if (!is_equal) {
            names.push_back(name);
        }
    }
    return names;
}

}  // namespace

void require_expressible(const machine::Chart& chart) {
    Diagnostics diagnostics;
    const Semantics wanted = machine::read_semantics({}, "SCXML", std::nullopt, diagnostics);
    if (const std::vector<std::string> names = differences(chart.semantics, wanted); !names.empty()) {
        throw InputError::in_usage(
            fmt::format("the machine's semantics differs from SCXML's in {}", listed(names, "and")),
            "an SCXML engine would run it differently; --semantics SCXML writes it all the same");
    }
    if (chart.has_unknowns) {
        throw InputError::in_usage("a model with unknowns cannot be written as SCXML",
                                   "what was abstracted would be lost; use the original document");
    }
    std::set<std::string> said;
    const auto refuse = [&](const Location& location, const std::string& what, const std::string& hint) {
        if (said.insert(what).second) {
            diagnostics.error(location, "SCXML cannot express " + what, hint);
        }
    };
    for (const machine::State& state : chart.states) {
        if (state.kind > Kind::interrupt && state.kind != Kind::ordered && state.kind != Kind::sequence) {
            refuse(state.location, "the operator of " + in_quotes(state.name),
                   "its one concurrent operator is 'parallel'");
        }
        if (!state.deferred.empty()) {
            refuse(state.location, "deferred events", "note the event in a variable, and raise it again later");
        }
    }
    for (const machine::Event& event : chart.events) {
        if (event.sets) {
            refuse(event.location, "environment variables", "let an input with data set a variable");
        }
    }
    for (const machine::Transition& transition : chart.transitions) {
        if (transition.trigger.all.size() > 1 || !transition.trigger.none.empty()) {
            refuse(transition.location, "a trigger that needs several events, or the absence of one",
                   "it takes one event at a time");
        }
    }
    diagnostics.throw_if_errors();
}

}  // namespace lockstep::generate::scxml
