#include "generate/scxml/actions.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::generate::scxml {

using data::Expr;
using machine::Action;

std::string attribute(std::string_view name, std::string_view value) {
    return fmt::format(" {}=\"{}\"", name,
                       absl::StrReplaceAll(std::string(value), {{"&", "&amp;"}, {"<", "&lt;"}, {"\"", "&quot;"}}));
}

ActionWriter::ActionWriter(const machine::Chart& chart, Vocabulary& vocabulary, Lines& out)
    : chart_(chart), vocabulary_(vocabulary), out_(out), heard_(chart.processes.front().heard) {}

void ActionWriter::write(const std::vector<Action>& actions, const data::Substitution& leaves) {
    for (const Action& action : actions) {
        checkpoint();
        write(action, leaves);
    }
}

void ActionWriter::write_fault() { out_.put(R"(<raise event="error.execution" lockstep:fatal="true"/>)"); }

void ActionWriter::write(const Action& action, const data::Substitution& leaves) {
    switch (action.kind) {
        case Action::Kind::assign:
            return write_assignment(action, leaves);
        case Action::Kind::send:
        case Action::Kind::raise:
            return write_event(action, leaves);
        case Action::Kind::conditional: {
            data::Flattened test = data::flatten(action.condition.holds, leaves);
            const std::function<void()> otherwise = [&] { write(action.else_actions, leaves); };
            return write_branches({{std::move(test.fault), [&] { write_fault(); }},
                                   {std::move(test.cells.front()), [&] { write(action.then_actions, leaves); }},
                                   {data::truth(true), action.else_actions.empty() ? nullptr : otherwise}},
                                  action.location);
        }
        default:
            return write_timer(action);
    }
}

void ActionWriter::write_branches(std::vector<Branch> branches, const Location& location) {
    std::erase_if(branches, [](const Branch& branch) { return data::is_false(branch.condition); });
    const auto certain = std::ranges::find_if(branches, data::is_true, &Branch::condition);
    branches.erase(certain == branches.end() ? certain : certain + 1, branches.end());
    for (std::size_t i = 0; i < branches.size(); ++i) {
        if (i + 1 < branches.size()) {
            const std::string condition = attribute("cond", vocabulary_.spell(branches[i].condition, location));
            i == 0 ? out_.open("<if{}>", condition) : out_.between("<elseif" + condition + "/>");
        } else if (i > 0 && branches[i].write) {
            out_.between("<else/>");
        }
        if (branches[i].write) {
            branches[i].write();
        }
    }
    if (branches.size() > 1) {
        out_.close("</if>");
    }
}

void ActionWriter::write_assignment(const Action& action, const data::Substitution& leaves) {
    const data::Flattened value = data::flatten_unchecked(action.values.front(), leaves);
    const data::Places places = data::flatten_place(action.place, leaves);
    std::vector<Branch> branches{{data::either(places.fault, value.fault), [&] { write_fault(); }}};
    branches.reserve(places.starts.size() + 1);
    for (const auto& place : places.starts) {
        branches.push_back({place.second, [&] { write_cells(place.first, value.cells, action.location); }});
    }
    write_branches(std::move(branches), action.location);
}

/// All at once: a cell that a later value reads gets its own value last, by way of a spare variable.
void ActionWriter::write_cells(std::size_t start, const data::Flat& values, const Location& location) {
    const auto assign = [&](const std::string& name, const std::string& value) {
        out_.add("<assign{}{}/>", attribute("location", name), attribute("expr", value));
    };
    std::map<std::size_t, std::size_t> last_reader;
    for (std::size_t i = 0; i < values.size(); ++i) {
        data::for_each_variable(values[i], [&](const Expr& read) { last_reader[read.value] = i; });
    }
    std::vector<std::size_t> postponed;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t cell = start + i;
        const std::string& name = vocabulary_.cells()[cell].name;
        const std::string value = vocabulary_.spell(values[i], location);
        if (value != name && last_reader[cell] > i) {
            if (!spares_.contains(cell)) {
                spares_[cell] = vocabulary_.fresh("next_" + name);
            }
            assign(spares_[postponed.emplace_back(cell)], value);
        } else if (value != name) {
            assign(name, value);
        }
    }
    for (const std::size_t cell : postponed) {
        assign(vocabulary_.cells()[cell].name, spares_[cell]);
        assign(spares_[cell], initial_value(cell));
    }
}

void ActionWriter::write_event(const Action& action, const data::Substitution& leaves) {
    data::Flat cells;
    std::vector<Expr> faults;
    faults.reserve(action.values.size());
    for (const Expr& datum : action.values) {
        data::Flattened flat = data::flatten_unchecked(datum, leaves);
        std::ranges::move(flat.cells, std::back_inserter(cells));
        faults.push_back(std::move(flat.fault));
    }
    std::vector<Branch> branches{{data::any_of(std::move(faults)), [&] { write_fault(); }}};
    const bool is_output = chart_.events[action.subject].role == machine::Event::Role::output;
    if (!is_output && !heard_.contains(action.subject)) {
        branches.push_back({data::truth(true), nullptr});
        return write_branches(std::move(branches), action.location);
    }
    for (const Vocabulary::Variant& variant : vocabulary_.variants(action.subject)) {
        std::vector<Expr> tests(cells.size());
        std::ranges::transform(cells, variant.data, tests.begin(),
                               [](const Expr& cell, data::Value value) { return data::equals(cell, value); });
        branches.push_back({data::all_of(std::move(tests)), [&] {
                                out_.add("<{}{}{}/>",
                                         action.kind == Action::Kind::raise && !is_output ? "raise" : "send",
                                         attribute("event", variant.name), is_output ? R"( target="#_parent")" : "");
                            }});
    }
    write_branches(std::move(branches), action.location);
}

void ActionWriter::write_timer(const Action& action) {
    std::vector<std::string>& ids = send_ids_[action.subject];
    if (action.kind == Action::Kind::stop_timer) {
        std::ranges::for_each(ids, [&](const std::string& id) { out_.add("<cancel{}/>", attribute("sendid", id)); });
        return;
    }
    const machine::Timer& timer = chart_.timers[action.subject];
    const std::size_t place = sends_so_far_[action.subject]++;
    if (place == ids.size()) {
        ids.push_back(vocabulary_.fresh(fmt::format("timer{}", action.subject + 1)));
    }
    out_.add(R"(<send{} delay="{}ms"{} lockstep:pending="{}"/>)",
             attribute("event", vocabulary_.variants(timer.event).front().name), timer.delay,
             attribute("id", ids[place]), timer.instances);
}

std::string ActionWriter::initial_value(std::size_t cell) const {
    return vocabulary_.spell(data::constant(vocabulary_.cells()[cell].type, chart_.initial[cell]), Location());
}

void ActionWriter::write_data() {
    const auto declare = [&](const std::string& name, std::size_t cell) {
        const data::Type& type = *vocabulary_.cells()[cell].type;
        const bool has_range = type.is_integer() && type.low < type.high;
        out_.add("<data{}{}{}/>", attribute("id", name), attribute("expr", initial_value(cell)),
                 has_range ? attribute("lockstep:range", fmt::format("{}..{}", type.low, type.high)) : "");
    };
    for (std::size_t cell = 0; cell < vocabulary_.cells().size(); ++cell) {
        declare(vocabulary_.cells()[cell].name, cell);
    }
    for (const auto& [cell, name] : spares_) {
        declare(name, cell);
    }
}

}  // namespace lockstep::generate::scxml
