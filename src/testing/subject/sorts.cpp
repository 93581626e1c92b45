#include "testing/subject/sorts.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::testing {

using Kind = lts::Subject::Sort::Kind;

std::optional<std::int64_t> numeral_in(std::string_view spelling) {
    std::int64_t number = 0;
    const bool is_number = absl::SimpleAtoi(std::string(spelling), &number) && std::to_string(number) == spelling;
    return is_number ? std::optional(number) : std::nullopt;
}

Sorts::Sorts() {
    entries_.push_back({{"Int", Kind::number, false}, data::integer_type(-data::max_magnitude, data::max_magnitude)});
    of(data::boolean_type());
}

Sorts::SortId Sorts::add_type(const data::TypePtr& type, const std::string& name) {
    const Kind kind = type == data::boolean_type() ? Kind::boolean : type->is_integer() ? Kind::number : Kind::other;
    by_type_name_[type->name].push_back(size());
    entries_.push_back({{name, kind}, type});
    return size() - 1;
}

Sorts::SortId Sorts::of(const data::TypePtr& type, const std::string& alias) {
    for (const SortId sort : by_type_name_[type->name]) {
        if (data::is_same(entries_[sort].type, type)) {
            return sort;
        }
    }
    return add_type(type, alias.empty() ? type->name : alias);
}

Sorts::SortId Sorts::declare(const std::string& name, const data::TypePtr& type) {
    return type->is_integer() ? add_type(type, name) : of(type, name);
}

Sorts::SortId Sorts::add(std::string name, std::vector<std::string> spellings) {
    const bool has_numbers =
        std::ranges::all_of(spellings, [](const auto& text) { return numeral_in(text).has_value(); });
    Entry& entry = entries_.emplace_back(Entry{{std::move(name), has_numbers ? Kind::number : Kind::other}});
    for (std::string& spelling : spellings) {
        const Value value = has_numbers ? numeral_in(spelling).value() : static_cast<Value>(entry.listed.size());
        if (entry.by_key.try_emplace(lts::label_key(spelling), value).second) {
            entry.listed.push_back(value);
            entry.spellings.push_back(std::move(spelling));
        }
    }
    std::ranges::sort(entry.listed);
    return size() - 1;
}

const Sorts::Entry& Sorts::listed_entry(SortId sort) {
    Entry& entry = entries_[sort];
    if (entry.listed.empty()) {
        for (const data::Cells& cells :
             data::all_values(entry.type, entry.type->is_scalar() ? SIZE_MAX : most_listed)) {
            const Value value = from_cells(sort, cells).value();
            entry.listed.push_back(value);
            entry.by_key.try_emplace(lts::label_key(spell(sort, value)), value);
        }
    }
    return entry;
}

std::optional<Sorts::Value> Sorts::value(SortId sort, std::size_t place) {
    const auto number = static_cast<Value>(place);
    if (sort == integers) {
        return number % 2 == 0 ? -number / 2 : (number + 1) / 2;
    }
    if (const data::TypePtr& known = type(sort); known && known->is_scalar()) {
        return place < known->size() ? std::optional(known->low + number) : std::nullopt;
    }
    const Entry& entry = listed_entry(sort);
    if (entry.listed.empty()) {
        throw InputError::in_usage(
            fmt::format("the sort {} has more than {}", in_quotes(entry.sort.name), counted(most_listed, "value")),
            "build the values that the tests need from variables of smaller sorts");
    }
    return place < entry.listed.size() ? std::optional(entry.listed[place]) : std::nullopt;
}

std::optional<Sorts::Value> Sorts::numeral(SortId sort, std::int64_t number) const {
    const Entry& entry = entries_[sort];
    const bool has_it = entry.sort.kind == Kind::number &&
                        (entry.type ? entry.type->contains(number) : std::ranges::binary_search(entry.listed, number));
    return has_it ? std::optional(number) : std::nullopt;
}

std::string Sorts::spell(SortId sort, Value value) const {
    const Entry& entry = entries_[sort];
    return entry.sort.kind == Kind::number ? std::to_string(value)
           : entry.type                    ? entry.type->spell(cells(sort, value))
                                           : entry.spellings[value];
}

std::optional<Sorts::Value> Sorts::read(SortId sort, std::string_view spelling) {
    if (entries_[sort].sort.kind == Kind::number) {
        const std::optional<std::int64_t> number = numeral_in(spelling);
        return number ? numeral(sort, *number) : std::nullopt;
    }
    const Entry& entry = listed_entry(sort);
    const auto found = entry.by_key.find(lts::label_key(spelling));
    return found == entry.by_key.end() ? std::nullopt : std::optional(found->second);
}

data::Cells Sorts::cells(SortId sort, Value value) const {
    return type(sort)->is_scalar() ? data::Cells{value} : entries_[sort].cells[value];
}

std::optional<Sorts::Value> Sorts::from_cells(SortId sort, const data::Cells& cells) {
    Entry& entry = entries_[sort];
    if (entry.type->is_scalar()) {
        return entry.type->contains(cells.front()) ? std::optional(cells.front()) : std::nullopt;
    }
    const auto [found, is_new] = entry.by_cells.try_emplace(cells, entry.cells.size());
    if (is_new) {
        entry.cells.push_back(cells);
    }
    return found->second;
}

}  // namespace lockstep::testing
