#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "testing/intentions/odometer.hpp"
#include "testing/intentions/passes.hpp"
#include "testing/intentions/vocabulary.hpp"

namespace lockstep::testing::intentions {
namespace {

using Side = Vocabulary::Side;

/// How many values a hypothesis looks at, of a domain without end: for one variable, and for each of several.
constexpr std::size_t lone_sample = 1000;
constexpr std::size_t shared_sample = 32;

Side side_of(const Variable& variable) { return variable.type.kind == Type::Kind::input ? Side::input : Side::output; }
bool is_call(const Variable& variable) {
    return variable.type.kind == Type::Kind::input || variable.type.kind == Type::Kind::answer;
}

const lts::Subject::Event* first_infinite(Side side, const Vocabulary& vocabulary) {
    for (const lts::Subject::Event& event : vocabulary.events(side)) {
        for (const SortId sort : event.parameters) {
            if (!vocabulary.signature().sorts[sort].is_finite) {
                return &event;
            }
        }
    }
    return nullptr;
}

/// At most `count` for each event. An output variable has no output, or one.
std::vector<Value> calls(Side side, std::size_t count, Vocabulary& vocabulary) {
    std::vector<Value> all;
    if (side == Side::output) {
        all.push_back(vocabulary.answer(std::vector<Id>{}));
    }
    for (std::size_t event = 0; event < vocabulary.events(side).size() && all.size() <= max_values; ++event) {
        const std::vector<SortId>& parameters = vocabulary.events(side)[event].parameters;
        std::vector<std::vector<Value>> columns;
        columns.reserve(parameters.size());
        for (const SortId sort : parameters) {
            const bool is_shared = !vocabulary.signature().sorts[sort].is_finite && parameters.size() > 1;
            columns.push_back(vocabulary.values(sort, is_shared ? shared_sample : count));
        }
        const std::size_t end = all.size() + count;
        for_each_row(columns, [&](const std::vector<Value>& arguments) {
            if (const std::optional<Id> call = vocabulary.call(side, event, arguments)) {
                all.push_back(side == Side::input ? *call : vocabulary.answer(std::vector{*call}));
            }
            return all.size() < end;
        });
    }
    return all;
}

/// Up from the lower end, or else outwards from zero or the upper end.
std::vector<Value> numbers(const Variable& variable, std::size_t count, Vocabulary& vocabulary) {
    const auto [low, high] = variable.range;
    const Value start = low > -Range::far ? low : std::min<Value>(high, 0);
    std::vector<Value> all;
    for (Value distance = 0; distance < static_cast<Value>(count); ++distance) {
        checkpoint();
        if (start + distance > high && start - distance < low) {
            break;
        }
        for (const Value value : {start + distance, start - distance - 1}) {
            if (value >= low && value <= high && all.size() < count &&
                (!variable.type.sort || vocabulary.has(*variable.type.sort, value, variable.location))) {
                all.push_back(value);
            }
        }
    }
    return all;
}

bool is_narrow(Range range) { return range.is_empty() || range.high - range.low < static_cast<Value>(max_values); }

std::vector<Value> first_values(const Variable& variable, std::size_t count, Vocabulary& vocabulary) {
    if (is_call(variable)) {
        return calls(side_of(variable), count, vocabulary);
    }
    if (variable.type.kind == Type::Kind::integer && (!variable.type.sort || is_narrow(variable.range) ||
                                                      !vocabulary.signature().sorts[*variable.type.sort].is_finite ||
                                                      (variable.hypothesis && variable.range.low > -Range::far))) {
        return numbers(variable, count, vocabulary);
    }
    return variable.type.sort ? vocabulary.values(*variable.type.sort, count) : std::vector<Value>{0, 1};
}

std::string how_to_bound(const Variable& variable, Vocabulary& vocabulary) {
    const std::string name = variable.name == "_" ? "x" : variable.name;
    const std::string start = variable.name == "_" ? "use a variable x, and " : "";
    if (is_call(variable)) {
        const lts::Subject::Event* event = first_infinite(side_of(variable), vocabulary);
        const char* const what = side_of(variable) == Side::input ? "input" : "output";
        return fmt::format("{}name the {}s that you want, and bound their arguments",
                           event == nullptr
                               ? ""
                               : fmt::format("the {} {} has infinitely many arguments; ", what, in_quotes(event->name)),
                           what);
    }
    if (variable.type.kind != Type::Kind::integer) {
        return fmt::format("{0}add 'uniformity({1})' or 'subuniformity({1})', or an equation for it", start, name);
    }
    return fmt::format("{0}add a condition such as '{1} {2}', or 'uniformity({1})' or 'subuniformity({1})'", start,
                       name, variable.range.low == -Range::far && variable.range.high < Range::far ? ">= 0" : "< 10");
}

}  // namespace

bool has_finite_domain(const Variable& variable, Vocabulary& vocabulary) {
    if (is_call(variable) && !variable.domain) {
        return first_infinite(side_of(variable), vocabulary) == nullptr;
    }
    return variable.domain || variable.type.kind == Type::Kind::boolean ||
           (variable.type.kind == Type::Kind::integer && variable.range.is_bounded()) ||
           (variable.type.sort && vocabulary.signature().sorts[*variable.type.sort].is_finite);
}

std::optional<Diagnostic> list_domain(Variable& variable, const Module& module) {
    Vocabulary& vocabulary = *module.vocabulary;
    const bool is_finite = has_finite_domain(variable, vocabulary);
    const bool is_wide = variable.type.kind == Type::Kind::integer && !is_narrow(variable.range) &&
                         (variable.range.is_bounded() || variable.hypothesis);
    variable.lacks_several_outputs |=
        !variable.domain && variable.type.kind == Type::Kind::answer && !vocabulary.events(Side::output).empty();
    if (!variable.domain && is_finite && !is_wide) {
        variable.domain = first_values(variable, max_values + 1, vocabulary);
    }
    if (variable.domain && variable.domain->size() <= max_values) {
        return std::nullopt;
    }
    if (variable.hypothesis) {
        const bool is_alone = module.hypotheses[*variable.hypothesis].variables.size() == 1;
        variable.domain = first_values(variable, is_alone ? lone_sample : shared_sample, vocabulary);
        variable.is_sampled = true;
        return std::nullopt;
    }
    return Diagnostic{
        .location = variable.location,
        .message = is_finite ? "more than " + format_count(max_values) + " values" : "infinitely many values",
        .hint = how_to_bound(variable, vocabulary)};
}

}  // namespace lockstep::testing::intentions
