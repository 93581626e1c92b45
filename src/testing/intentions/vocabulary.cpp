#include "testing/intentions/vocabulary.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <array>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::testing::intentions {

using SortKind = lts::Subject::Sort::Kind;

Vocabulary::Vocabulary(lts::Subject& subject) : subject_(subject), signature_(subject.signature()) {}

Type Vocabulary::type_of(SortId sort) const {
    const SortKind kind = signature_.sorts[sort].kind;
    if (kind == SortKind::other) {
        return {Type::Kind::data, sort};
    }
    return {kind == SortKind::number ? Type::Kind::integer : Type::Kind::boolean, sort};
}

std::optional<Value> Vocabulary::to_subject(SortId sort, Value value) {
    const SortKind kind = signature_.sorts[sort].kind;
    if (kind == SortKind::other) {
        return value;
    }
    if (const auto known = to_subject_.find({sort, value}); known != to_subject_.end()) {
        return known->second;
    }
    std::optional<Value> found = kind == SortKind::number ? subject_.numeral(sort, value) : std::nullopt;
    for (std::size_t place = 0; kind == SortKind::boolean && place < 2; ++place) {
        const std::optional<Value> truth = subject_.value(sort, place);
        found = truth && from_subject(sort, *truth) == value ? truth : found;
    }
    return to_subject_[{sort, value}] = found;
}

/// A finite sort has the numbers that it has numerals for. An infinite one may have more, on a side where it has some.
bool Vocabulary::has(SortId sort, Value value, const Location& place) {
    if (to_subject(sort, value)) {
        return true;
    }
    if (place.source && !signature_.sorts[sort].is_finite && (value > 1 || (value < -1 && to_subject(sort, -1)))) {
        Gap& gap = gaps_.try_emplace(place.begin, Gap{place, sort, value}).first->second;
        if (gap.sort == sort && (value > 0 ? value < gap.number : value > gap.number)) {
            gap.number = value;
        }
    }
    return false;
}

void Vocabulary::warn_of_missing_numerals(Diagnostics& diagnostics) const {
    for (const auto& [begin, gap] : gaps_) {
        diagnostics.warning(gap.place,
                            fmt::format("tests may be missing: the infinite sort {} has no numeral for {}",
                                        in_quotes(signature_.sorts[gap.sort].name), gap.number),
                            "such numbers are left out; keep to those that the model's language can write");
    }
}

Value Vocabulary::from_subject(SortId sort, Value value) {
    const SortKind kind = signature_.sorts[sort].kind;
    if (kind == SortKind::other) {
        return value;
    }
    if (const auto known = from_subject_.find({sort, value}); known != from_subject_.end()) {
        return known->second;
    }
    const std::string text = subject_.spell(sort, value);
    Value number = text == "true" ? 1 : 0;
    if (kind == SortKind::number && !absl::SimpleAtoi(text, &number)) {
        throw InputError::in_usage(fmt::format("the model spells a number of the sort {} as {}",
                                               in_quotes(signature_.sorts[sort].name), in_quotes(text)),
                                   "a sort that has numerals must spell its values in decimal digits");
    }
    to_subject_[{sort, number}] = value;
    return from_subject_[{sort, value}] = number;
}

std::vector<Value> Vocabulary::values(SortId sort, std::size_t count) {
    std::vector<Value> all;
    while (all.size() < count) {
        checkpoint();
        const std::optional<Value> value = subject_.value(sort, all.size());
        if (!value) {
            break;
        }
        all.push_back(from_subject(sort, *value));
    }
    return all;
}

Range Vocabulary::range_of(SortId sort) {
    constexpr std::size_t most_listed = 1 << 16;
    if (const auto known = ranges_.find(sort); known != ranges_.end()) {
        return known->second;
    }
    Range range;
    if (signature_.sorts[sort].is_finite && !subject_.value(sort, most_listed)) {
        range = {Range::far, -Range::far};
        for (const Value value : values(sort, most_listed)) {
            range = {std::min(range.low, value), std::max(range.high, value)};
        }
    } else if (!to_subject(sort, -1) && (to_subject(sort, 0) || to_subject(sort, 1))) {
        range.low = 0;
    }
    return ranges_[sort] = range;
}

std::optional<Value> Vocabulary::apply(std::size_t operation, std::vector<Value> arguments, const Location& place) {
    const lts::Subject::Operation& declared = signature_.operations[operation];
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!has(declared.parameters[i], arguments[i], place)) {
            return std::nullopt;
        }
        arguments[i] = to_subject(declared.parameters[i], arguments[i]).value_or(0);
    }
    const std::optional<Value> result = subject_.apply(operation, arguments);
    return result ? std::optional(from_subject(declared.result, *result)) : std::nullopt;
}

std::optional<Id> Vocabulary::call(Side side, std::size_t event, std::vector<Value> arguments, const Location& place) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!has(events(side)[event].parameters[i], arguments[i], place)) {
            return std::nullopt;
        }
    }
    arguments.insert(arguments.begin(), static_cast<Value>(event));
    return calls_.add(std::move(arguments));
}

lts::Subject::Call Vocabulary::for_subject(Side side, Id call) {
    const std::vector<Value>& all = parts(call);
    lts::Subject::Call result{static_cast<std::size_t>(all[0]), {all.begin() + 1, all.end()}};
    for (std::size_t i = 0; i < result.arguments.size(); ++i) {
        result.arguments[i] = to_subject(events(side)[result.event].parameters[i], result.arguments[i]).value_or(0);
    }
    return result;
}

std::string Vocabulary::spell(Side side, Id call) {
    return intentions::spell(subject_, events(side), for_subject(side, call));
}

Id Vocabulary::answer(std::span<const lts::Subject::Call> outputs) {
    std::vector<Id> calls;
    calls.reserve(outputs.size());
    for (const lts::Subject::Call& output : outputs) {
        std::vector<Value> all{static_cast<Value>(output.event)};
        for (std::size_t i = 0; i < output.arguments.size(); ++i) {
            all.push_back(from_subject(signature_.outputs[output.event].parameters[i], output.arguments[i]));
        }
        calls.push_back(calls_.add(std::move(all)));
    }
    return answer(std::move(calls));
}

Letter Vocabulary::letter(Id input, Id answer) { return first_event + pairs_.add({input, answer}); }

Symbol Vocabulary::symbol(Letter letter) {
    if (letter < first_event) {
        constexpr std::array kinds{Symbol::Kind::truth, Symbol::Kind::negation, Symbol::Kind::conjunction};
        return {kinds[letter]};
    }
    events_.resize(pairs_.size());
    std::unique_ptr<Event>& event = events_[letter - first_event];
    if (!event) {
        Event made{.input = for_subject(Side::input, input_of(letter)),
                   .text = "<" + spell(Side::input, input_of(letter)),
                   .number = letter - first_event};
        for (const Id output : outputs(answer_of(letter))) {
            made.text += (made.outputs.empty() ? " with " : ", ") + spell(Side::output, output);
            made.outputs.push_back(for_subject(Side::output, output));
        }
        made.text += '>';
        event = std::make_unique<Event>(std::move(made));
    }
    return {Symbol::Kind::next, event.get()};
}

std::strong_ordering Vocabulary::compare(Side side, Id first, Id second) {
    const std::vector<Value>& left = parts(first);
    const auto [a, b] = std::ranges::mismatch(left, parts(second));
    if (first == second) {
        return std::strong_ordering::equal;
    }
    if (a != left.begin()) {
        const SortId sort = events(side)[left[0]].parameters[a - left.begin() - 1];
        if (signature_.sorts[sort].kind == SortKind::other) {
            return std::pair(subject_.spell(sort, *a), *a) <=> std::pair(subject_.spell(sort, *b), *b);
        }
    }
    return *a <=> *b;
}

bool Vocabulary::precedes(Letter first, Letter second) {
    if (first < first_event || second < first_event) {
        return first - first_event < second - first_event;  // wraps round, so that operators come last
    }
    if (input_of(first) != input_of(second)) {
        return std::is_lt(compare(Side::input, input_of(first), input_of(second)));
    }
    return std::ranges::lexicographical_compare(outputs(answer_of(first)), outputs(answer_of(second)),
                                                [&](Id a, Id b) { return std::is_lt(compare(Side::output, a, b)); });
}

}  // namespace lockstep::testing::intentions
