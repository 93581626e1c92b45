#include "notations/machine/reader/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "data/expr_parser.hpp"
#include "notations/machine/reader/events.hpp"

namespace lockstep::machine {

std::map<std::string, data::Expr> read_constants(const syntax::Body& top, std::span<const std::string> settings,
                                                 Diagnostics& diagnostics) {
    std::vector<std::string> known;
    for (const auto& member : top.declarations) {
        const auto* declaration = std::get_if<data::Declaration>(&member);
        if (declaration != nullptr && declaration->kind == data::Declaration::Kind::constant) {
            known.push_back(declaration->name.text);
        }
    }
    std::map<std::string, data::Expr> values;
    for (const std::string& setting : settings) {
        data::Parser in(all_of(Source::from_text("--set", setting)), diagnostics);
        const data::Name name = in.expect_name("the name of a constant");
        in.expect("=", "as in '--set N=3'");
        const bool is_new = values.try_emplace(name.text, data::parse_expression(in)).second;
        in.expect_end("give each constant its own --set");
        if (std::ranges::count(known, name.text) == 0) {
            in.fail(name.location, "the model has no constant " + in_quotes(name.text),
                    suggestion(name.text, known,
                               known.empty() ? "declare it at the top level, as in 'const N = 3'"
                                             : "it has " + listed(known, "and")));
        } else if (!is_new) {
            in.fail(name.location, in_quotes(name.text) + " is set twice", "keep one");
        }
    }
    diagnostics.throw_if_errors();
    return values;
}

void declare_with_value(Expansion& expansion, Frame& frame, data::Declaration constant, const data::Expr& value) {
    Diagnostics& diagnostics = expansion.diagnostics;
    const std::string role = "the constant " + in_quotes(constant.name.text);
    if (constant.type) {
        constant.value = value;
        return data::declare(constant, frame.scope, diagnostics);
    }
    data::TypePtr type = frame.scope.constant_of(constant.value, nullptr, role, diagnostics).type;
    if (type && type->is_integer()) {
        type = expansion.checked_number(frame.scope, value, role).type;
    }
    frame.scope.declare(constant.name,
                        {.value = type ? frame.scope.constant_of(value, type, role, diagnostics) : data::Expr()},
                        diagnostics);
}

data::Expr add_variable(Expansion& expansion, Frame& frame, const syntax::Variable& variable) {
    Chart& chart = expansion.chart;
    const data::Name& name = variable.name;
    const data::TypePtr type = frame.scope.type_of(variable.type, expansion.diagnostics);
    if (!type) {
        return {};
    }
    const std::size_t first = chart.initial.size();
    expansion.require_room(first + type->width(), Expansion::max_cells, "numbers and names in its variables",
                           name.location);
    std::optional<data::Cells> value;
    if (variable.value) {
        value = data::constant_cells(frame.scope.constant_of(
            *variable.value, type, "the initial value of " + in_quotes(name.text), expansion.diagnostics));
    }
    std::ranges::copy(value.value_or(data::blank_of(type)), std::back_inserter(chart.initial));
    chart.variables.push_back({name.text, type, name.location});
    expansion.environment.resize(chart.initial.size(), variable.is_environment);
    if (variable.is_environment) {
        Family family{.data = {type}};
        for (data::TypePtr& datum = family.data.front(); datum->kind == data::Type::Kind::array;
             datum = data::TypePtr(datum->element)) {
            family.indices.push_back(datum->index);
        }
        declare_events(expansion, frame, name, Event::Role::input, std::move(family), first);
    }
    return {data::Op::variable, name.location, name.text, {}, type, static_cast<data::Value>(first)};
}

void add_events(Expansion& expansion, Frame& frame, const syntax::Event& event) {
    Family family;
    std::ranges::transform(event.indices, std::back_inserter(family.indices), [&](const data::Expr& type) {
        return frame.scope.index_type_of(type, expansion.diagnostics);
    });
    std::ranges::transform(event.data, std::back_inserter(family.data),
                           [&](const data::Expr& type) { return frame.scope.type_of(type, expansion.diagnostics); });
    if (std::ranges::count(family.indices, nullptr) + std::ranges::count(family.data, nullptr) == 0) {
        declare_events(expansion, frame, event.name, event.role, std::move(family));
    }
}

}  // namespace lockstep::machine
