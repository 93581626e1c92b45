#include "notations/custom/reader/satel.hpp"

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {
namespace {

constexpr std::string_view text = R"(language SATEL

parameter type Machine
parameter type Algebra
parameter type Sort
parameter type Operation
parameter type Input
parameter type Output
parameter type Value
parameter type State

parameter function machine(): Machine
parameter function algebra(): Algebra
parameter function sorts(Algebra): [(Sort, Text, Bool)]
parameter function values(Algebra, Sort, Int): [Value]
parameter relation numeral(Algebra, Sort, Int) -> Value
parameter function spelling(Value): Text
parameter function operations(Algebra): [(Operation, Text, [Sort], Sort)]
parameter function apply(Algebra, Operation, [Value]): Value
parameter function inputs(Machine): [(Input, Text, [Sort])]
parameter function outputs(Machine): [(Output, Text, [Sort])]
parameter function start(Machine): State
parameter relation oracle(State, Input, [Value]) -> ([(Output, [Value])], State)
)";

SatelBinding binding_of(const Scope& scope, UnitId satel, const Location& location) {
    const auto bound = [&](const std::string& name) {
        return scope.callables[scope.callable_names.find(satel, name).value()].definition;
    };
    return {.location = location,
            .machine = bound("machine"),
            .algebra = bound("algebra"),
            .sorts = bound("sorts"),
            .values = bound("values"),
            .numeral = bound("numeral"),
            .spelling = bound("spelling"),
            .operations = bound("operations"),
            .apply = bound("apply"),
            .inputs = bound("inputs"),
            .outputs = bound("outputs"),
            .start = bound("start"),
            .oracle = bound("oracle")};
}

}  // namespace

std::shared_ptr<const Source> satel_source() { return Source::from_text(std::string(satel_name), text); }

std::optional<SatelBinding> satel_binding(const Scope& scope) {
    for (const Composition& composition : scope.compositions) {
        if (scope.units[composition.target].is_satel) {
            return binding_of(scope, composition.target, composition.use->target.location);
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::custom::reader
