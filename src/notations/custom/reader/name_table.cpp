#include "notations/custom/reader/name_table.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {

const NameTable::Entry* NameTable::entry(UnitId owner, const std::string& name) const {
    const auto found = entries_.find({owner, name});
    return found == entries_.end() ? nullptr : &found->second;
}

void NameTable::declare(UnitId unit, const ast::Name& name, std::size_t number, bool is_formal) {
    checkpoint();
    const Entry* first = entry(no_unit, name.text);
    if (first == nullptr || (is_formal && first->unit != unit && first->unit != no_unit)) {
        first = entry(unit, name.text);
    }
    if (first == nullptr) {
        entries_[{is_formal ? unit : no_unit, name.text}] = {unit, name.location, number};
    } else if (first->unit == no_unit) {
        diagnostics_.error(name.location, fmt::format("the {} {} is built in", noun_, in_quotes(name.text)),
                           "choose another name");
    } else {
        diagnostics_.error(name.location, fmt::format("the {} {} is declared twice", noun_, in_quotes(name.text)),
                           "the other is " + place_of(first->location, name.location));
    }
}

std::optional<std::size_t> NameTable::find(UnitId unit, const std::string& name) const {
    for (const Entry* found : {entry(unit, name), entry(no_unit, name)}) {
        if (found != nullptr && (found->unit == no_unit || units_[unit].sees[found->unit])) {
            return found->number;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> NameTable::resolve(UnitId unit, const ast::Name& name, const std::string& hint,
                                              std::vector<std::string> others) const {
    const std::optional<std::size_t> number = find(unit, name.text);
    if (number) {
        const Entry* const formal = entry(unit, name.text);
        note_use(name.location, (formal != nullptr ? formal : entry(no_unit, name.text))->location);
    }
    if (number || diagnostics_.full()) {
        return number;
    }
    std::string advice;
    for (const auto& [key, other] : entries_) {
        if (find(unit, key.second)) {
            others.push_back(key.second);
        } else if (key.second == name.text) {
            const std::string& file = units_[other.unit].source->name();
            advice =
                key.first == no_unit
                    ? fmt::format("it is in {}, which this file does not import; import it, or use a parameter", file)
                    : fmt::format("it is a parameter of {}, and known only there", file);
        }
    }
    diagnostics_.error(name.location, fmt::format("unknown {} {}", noun_, in_quotes(name.text)),
                       advice.empty() ? suggestion(name.text, others, hint) : advice);
    return std::nullopt;
}

}  // namespace lockstep::custom::reader
