#include "testing/subject/operations.hpp"

#include <fmt/format.h>

#include "base/budget.hpp"
#include "data/compute.hpp"
#include "data/expr_parser.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::testing {
namespace {

using data::Meaning;
using data::TypePtr;

std::string argument(std::size_t number) { return fmt::format("argument_{}", number); }

std::string call_of(const std::string& name, std::size_t count) {
    std::vector<std::string> arguments;
    while (arguments.size() < count) {
        arguments.push_back(argument(arguments.size()));
    }
    return lts::spell_label(name, arguments);
}

bool reads_state(const data::Expr& expr) {
    return expr.op == data::Op::variable || expr.op == data::Op::active ||
           std::ranges::any_of(expr.operands, reads_state);
}

}  // namespace

Sorts::SortId Operations::sort_of_result(const TypePtr& type) {
    return type->is_integer() ? Sorts::integers : sorts_.of(type);
}

void Operations::add_constant(const std::string& name, Sorts::SortId sort, Sorts::Value value) {
    if (name != "true" && name != "false" && constants_.try_emplace({name, sort}, value).second) {
        all_.push_back({name, {}, sort});
        definitions_.push_back({value});
    }
}

void Operations::add_values(Sorts::SortId sort) {
    for (std::size_t place = 0; sorts_[sort].kind == lts::Subject::Sort::Kind::other; ++place) {
        checkpoint();
        const std::optional<Sorts::Value> value = sorts_.value(sort, place);
        if (!value) {
            return;
        }
        add_constant(sorts_.spell(sort, *value), sort, *value);
    }
}

void Operations::define(const std::string& name, const std::vector<TypePtr>& parameters, const std::string& text,
                        const data::Scope& scope, const TypePtr& wanted) {
    data::Scope inner(&scope);
    Definition definition;
    for (const TypePtr& type : parameters) {
        const data::Expr local{.op = data::Op::local, .type = type, .value = data::Scope::fresh_local()};
        inner.add(argument(definition.locals.size()), {.value = local});
        definition.locals.push_back(local.value);
    }
    Diagnostics mistakes;
    data::Expr& body = definition.body.emplace();
    try {
        data::Parser parser(all_of(Source::from_text(name, text)), mistakes);
        body = data::parse_expression(parser);
        inner.check(body, wanted, name, mistakes);
    } catch (const InputError&) {
        return;  // it is too large unless its arguments are constants
    }
    if (mistakes.has_errors() || !body.type || reads_state(body)) {
        return;
    }
    if (parameters.empty()) {
        const Sorts::SortId sort = sort_of_result(body.type);
        if (const std::optional<data::Cells> cells = data::constant_cells(body)) {
            return add_constant(name, sort, sorts_.from_cells(sort, *cells).value());
        }
    }
    lts::Subject::Operation& operation =
        all_.emplace_back(name, std::vector<Sorts::SortId>(), sort_of_result(body.type));
    std::ranges::transform(parameters, std::back_inserter(operation.parameters),
                           [&](const TypePtr& type) { return sorts_.of(type); });
    definitions_.push_back(std::move(definition));
}

void Operations::add_meaning(const std::string& name, const data::Scope& scope) {
    const Meaning& meaning = *scope.find(name);
    std::vector<TypePtr> parameters;
    if (meaning.kind == Meaning::Kind::function) {
        std::ranges::transform(meaning.function->parameters, std::back_inserter(parameters),
                               [](const auto& parameter) { return parameter.second; });
    } else if (meaning.kind == Meaning::Kind::constructor) {
        std::ranges::transform(meaning.type->constructors[meaning.value.value], std::back_inserter(parameters),
                               [&](std::size_t field) { return meaning.type->fields[field].type; });
    } else if (meaning.kind != Meaning::Kind::value || !data::constant_cells(meaning.value)) {
        return;
    }
    define(name, parameters, call_of(name, parameters.size()), scope);
}

void Operations::add_parts(Sorts::SortId sort, const data::Scope& scope) {
    using Kind = data::Type::Kind;
    const TypePtr type = sorts_.type(sort);
    std::vector<TypePtr> fields;
    std::vector<std::string> given;
    for (const data::Type::Field& field : type->fields) {
        define(field.name, {type}, "argument_0." + field.name, scope);
        given.push_back(field.name + ": " + argument(fields.size()));
        fields.push_back(field.type);
    }
    if (type->kind == Kind::record) {
        define(std::string(sorts_[sort].name), fields, fmt::format("{{{}}}", fmt::join(given, ", ")), scope, type);
    }
    if (type->element) {
        define("at", {type, type->index}, "argument_0[argument_1]", scope);
    }
    if (type->kind == Kind::list) {
        for (const char* name : {"len", "head", "tail"}) {
            define(name, {type}, call_of(name, 1), scope);
        }
        define("append", {type, type->element}, call_of("append", 2), scope);
        add_constant("[]", sort, sorts_.from_cells(sort, data::blank_of(type)).value());
    }
}

void Operations::add_types(const data::Scope& scope) {
    for (const std::string& name : scope.names()) {
        if (const Meaning* meaning = scope.find(name); meaning->kind == Meaning::Kind::type && meaning->type) {
            sorts_.declare(name, meaning->type);
        }
    }
}

void Operations::add_declarations(const data::Scope& scope) {
    for (const std::string& name : scope.names()) {
        checkpoint();
        add_meaning(name, scope);
    }
    for (Sorts::SortId sort = 0; sort < sorts_.size(); ++sort) {
        if (sorts_.type(sort)) {
            add_parts(sort, scope);
        }
    }
}

std::optional<Sorts::Value> Operations::apply(std::size_t operation, std::span<const Sorts::Value> arguments) {
    const Definition& definition = definitions_[operation];
    if (!definition.body) {
        return definition.constant;
    }
    data::Valuation valuation;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        valuation.locals[definition.locals[i]] = sorts_.cells(all_[operation].parameters[i], arguments[i]);
    }
    try {
        return sorts_.from_cells(all_[operation].result, data::compute(*definition.body, valuation));
    } catch (const data::Fault&) {
        return std::nullopt;
    }
}

}  // namespace lockstep::testing
