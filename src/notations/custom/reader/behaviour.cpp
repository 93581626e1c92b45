#include "notations/custom/reader/behaviour.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::custom::reader {
namespace {

const Callable* named(const Scope& scope, const std::string& name) {
    const auto place = scope.callable_names.find(scope.root, name);
    return place ? &scope.callables[*place] : nullptr;
}

rules::DefinitionId checked(Scope& scope, const Callable& callable, const Signature& wanted, std::string_view purpose) {
    const ast::Name& name = callable.declaration->name;
    if (!scope.agree(callable.signature, wanted)) {
        scope.diagnostics.error(
            name.location,
            fmt::format("{} must be declared as '{}'", in_quotes(name.text), scope.show(name.text, wanted)),
            fmt::format("that name is for {}; give anything else another name", purpose));
    }
    return callable.definition;
}

void report_missing(Scope& scope, const Callable* initial, const Callable* step) {
    constexpr std::string_view first = "'function initial(): State' with its equation";
    constexpr std::string_view second = "'relation step(State) -> (Label, State)' with its rules";
    const std::string missing = initial != nullptr ? std::string(second)
                                : step != nullptr  ? std::string(first)
                                                   : fmt::format("{}, and {}", first, second);
    scope.diagnostics.error(
        scope.language.location,
        fmt::format("the language has no {}, so its models cannot run", initial != nullptr ? "'step'"
                                                                        : step != nullptr  ? "'initial'"
                                                                                           : "behaviour"),
        fmt::format("add {}; State is any sort", missing));
}

}  // namespace

std::optional<Behaviour> find_behaviour(Scope& scope, bool is_needed) {
    const Callable* initial = named(scope, "initial");
    const Callable* step = named(scope, "step");
    if (initial == nullptr || step == nullptr) {
        if (is_needed) {
            report_missing(scope, initial, step);
        }
        return std::nullopt;
    }
    Sorts& sorts = scope.sorts;
    const Sort state = initial->signature.outputs.size() == 1 ? initial->signature.outputs.front() : Sorts::broken;
    Behaviour behaviour{checked(scope, *initial, {true, {}, {state}}, "the state in which a model starts"),
                        checked(scope, *step, {false, {state}, {Sorts::label, state}},
                                "the steps between states of the sort of 'initial'")};
    if (const Callable* labels = named(scope, "labels")) {
        behaviour.labels = checked(scope, *labels, {false, {}, {Sorts::label}}, "the labels that a model has");
    }
    if (const Callable* variables = named(scope, "variables")) {
        behaviour.variables =
            checked(scope, *variables, {true, {}, {sorts.list(sorts.tuple({Sorts::text, Sorts::domain}))}},
                    "the variables that properties and traces show");
        const Signature wanted{true, {state, Sorts::text}, {Sorts::text}};
        if (const Callable* value = named(scope, "value")) {
            behaviour.value = checked(scope, *value, wanted, "the value of one of the 'variables' in a state");
        } else {
            scope.diagnostics.error(
                variables->declaration->name.location, "the language has 'variables' but no 'value'",
                fmt::format("add '{}', which spells a variable's value in a state", scope.show("value", wanted)));
        }
    }
    if (const Callable* properties = named(scope, "properties")) {
        behaviour.properties =
            checked(scope, *properties, {true, {}, {sorts.list(sorts.tuple({Sorts::text, Sorts::text}))}},
                    "the names and the claims of a model's own properties");
    }
    return behaviour;
}

}  // namespace lockstep::custom::reader
