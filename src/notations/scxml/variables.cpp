#include "notations/scxml/variables.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/compute.hpp"
#include "data/terms.hpp"
#include "logic/unknowns/flags.hpp"
#include "notations/scxml/script.hpp"

namespace lockstep::scxml {
namespace {

using data::Expr;
using Atom = std::pair<Sort, std::string>;
using Range = Variables::Range;

// A variable that has this many values takes a further string as unknown.
constexpr std::size_t max_atoms = 500;
constexpr std::size_t max_atoms_for_joined = 16;

constexpr std::size_t growths_before_widening = 4;

const Atom false_atom{Sort::boolean, "false"};
const Atom true_atom{Sort::boolean, "true"};
const Atom number_atom{Sort::number, ""};

Range hull(const std::optional<Range>& a, Range b) {
    return a ? Range{std::min(a->first, b.first), std::max(a->second, b.second)} : b;
}

/// A string is its own name, unless it would then read as something else.
std::string name_of(const Atom& atom) {
    static const std::map<Sort, std::string> names{
        {Sort::undefined, "undefined"}, {Sort::null, "null"}, {Sort::nan, "NaN"}, {Sort::number, "number"}};
    const auto& [sort, text] = atom;
    if (sort != Sort::string) {
        return sort == Sort::boolean ? text : names.at(sort);
    }
    const bool is_word = !text.empty() && !absl::ascii_isdigit(text.front()) &&
                         std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
    const bool is_taken = text == "true" || text == "false" ||
                          std::ranges::any_of(names, [&](const auto& one) { return one.second == atom.second; });
    return is_word && !is_taken ? text : "'" + printable(text) + "'";
}

data::TypePtr kind_type(const std::string& name, const std::set<Atom>& atoms) {
    if (atoms == std::set{false_atom, true_atom}) {
        return data::boolean_type();
    }
    std::vector<std::string> names(atoms.size());
    std::ranges::transform(atoms, names.begin(), name_of);
    return data::enumeration(name + " values", names.empty() ? std::vector<std::string>{"unknown"} : std::move(names));
}

data::Value place_of(const std::set<Atom>& atoms, const Atom& atom) {
    return atoms.contains(atom) ? std::distance(atoms.begin(), atoms.find(atom)) : 0;
}

/// What `part` makes of the case that applies.
Expr by_case(const Value& value, const std::function<Expr(const Case&)>& part) {
    Expr made = part(value.back());
    for (std::size_t i = value.size() - 1; i-- > 0;) {
        made = data::choice(value[i].when, part(value[i]), std::move(made));
    }
    return made;
}

Expr provided(Expr condition, Expr value, const std::string& complaint) {
    if (data::is_true(condition)) {
        return value;
    }
    data::TypePtr type = value.type;
    Expr made = data::typed(data::Op::require, std::move(type), {std::move(condition), std::move(value)});
    made.name = complaint;
    return made;
}

}  // namespace

void Variables::declare(const std::string& name, const Location& location, Sort start) {
    variables_.try_emplace(name, Variable{.location = location, .declared = {start}});
}

void Variables::declare_flag(const std::string& name) {
    const Case start = boolean(data::truth(false)).front();
    has_new_flag_ = variables_.try_emplace(name, Variable{.declared = start, .initial = start}).second || has_new_flag_;
}

void Variables::fix_range(const std::string& name, Range range, const Location& location) {
    variables_.at(name).fixed = range;
    variables_.at(name).fixed_at = location;
}

void Variables::give_up(const std::string& name) {
    if (has(name)) {
        variables_.at(name).is_given_up = true;
    }
}

std::vector<std::string> Variables::names() const {
    std::vector<std::string> all(variables_.size());
    std::ranges::transform(variables_, all.begin(), [](const auto& entry) { return entry.first; });
    return all;
}

void Variables::start_round() {
    is_starting_ = true;
    for (auto& [name, variable] : variables_) {
        variable.initial = variable.declared;
        variable.seen = {};
    }
}

/// Adds a value to those seen. A string for which there is no room becomes unknown.
void Variables::note(Variable& variable, Value& value) const {
    Domain& seen = variable.seen;
    for (Case& one : value) {
        if (one.sort == Sort::string && !variable.domain.atoms.contains({one.sort, one.text}) &&
            !seen.atoms.contains({one.sort, one.text}) &&
            std::max(seen.atoms.size(), variable.domain.atoms.size()) >=
                (one.is_joined ? max_atoms_for_joined : max_atoms)) {
            one = {.when = one.when};
        }
        if (!one.is_known()) {
            seen.has_unknown = true;
        } else if (one.sort == Sort::boolean) {
            seen.atoms.insert({false_atom, true_atom});
        } else {
            seen.atoms.insert({one.sort, one.text});
        }
        if (one.sort == Sort::number) {
            const data::Type& type = *one.value.type;
            seen.range = hull(seen.range, {type.low, type.high});
            variable.has_large_constant = variable.has_large_constant || type.low >= widest_ || type.high <= -widest_;
        }
    }
}

bool Variables::grow(Variable& variable) const {
    Domain next = variable.domain;
    next.atoms.insert(variable.seen.atoms.begin(), variable.seen.atoms.end());
    next.has_unknown = next.has_unknown || variable.seen.has_unknown;
    if (variable.seen.range) {
        // What lies beyond the widest range is left to the check of each assignment.
        const data::Value most = std::max(widest_, variable.has_large_constant ? max_safe_integer : 0);
        const Range old = next.range.value_or(*variable.seen.range);
        auto [low, high] = hull(old, *variable.seen.range);
        if (Range{low, high} != old && ++variable.growths > growths_before_widening) {
            low = low < old.first ? -most : low;
            high = high > old.second ? most : high;
        }
        next.range = variable.fixed.value_or(Range{std::clamp(low, -most, most), std::clamp(high, -most, most)});
    }
    return std::exchange(variable.domain, next) != next;
}

void Variables::lay_out(const std::string& name, Variable& variable, machine::Chart& chart) {
    const Domain& domain = variable.domain;
    const auto [low, high] = domain.range.value_or(Range{});
    const std::array types{kind_type(name, domain.atoms), data::integer_type(low, high), data::boolean_type()};
    const std::array<std::string, 3> names{"value", "number", std::string(logic::unknown_field)};
    const std::array parts{&variable.kind, &variable.number, &variable.is_unknown};
    const std::size_t first = chart.initial.size();
    std::vector<data::Type::Field> fields;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        *parts[i] = data::constant(types[i], types[i]->low);
        if (parts[i] == &variable.is_unknown ? domain.has_unknown : types[i]->size() > 1) {
            *parts[i] = data::typed(data::Op::variable, types[i], {}, variable.location,
                                    static_cast<data::Value>(first + fields.size()));
            parts[i]->name = name;
            fields.push_back({names[i], types[i]});
        }
    }
    variable.whole.reset();
    if (fields.empty()) {
        return;
    }
    const bool is_scalar = fields.size() == 1 && !domain.has_unknown;
    chart.variables.push_back({name, is_scalar ? fields[0].type : data::record_type(fields), variable.location});
    variable.whole = data::reference(chart.variables, chart.variables.size() - 1);
    variable.whole->value = static_cast<data::Value>(first);
    std::ranges::copy(data::compute(encoded(variable, {variable.initial}, variable.location), {}),
                      std::back_inserter(chart.initial));
}

void Variables::lay_out(machine::Chart& chart) {
    is_starting_ = false;
    chart.variables.clear();
    chart.initial.clear();
    for (auto& [name, variable] : variables_) {
        checkpoint();
        Value start{variable.initial};
        note(variable, start);
        if (is_given_up(variable)) {
            variable.seen.has_unknown = true;  // the values that it has seen only give properties a type
            start = just(Sort::unknown);
        }
        variable.initial = start.front();
        const data::Value number = variable.initial.value.value;
        if (variable.initial.sort == Sort::number && variable.fixed &&
            hull(variable.fixed, {number, number}) != *variable.fixed) {
            throw InputError(variable.fixed_at ? variable.fixed_at : variable.location,
                             fmt::format("{} starts as {}, which is not in its range {}..{}", in_quotes(name), number,
                                         variable.fixed->first, variable.fixed->second),
                             "widen the range");
        }
        grow(variable);
        lay_out(name, variable, chart);
    }
}

bool Variables::end_round() {
    bool changed = std::exchange(has_new_flag_, false);
    for (auto& [name, variable] : variables_) {
        changed = grow(variable) || changed;
    }
    if (changed || std::exchange(is_narrowed_, true)) {
        return changed;
    }
    // What was assigned from the wide ranges is a range too, and a tighter one after `%` or `Math.min`.
    for (auto& [name, variable] : variables_) {
        if (std::optional<Range>& range = variable.domain.range; range && variable.seen.range && !variable.fixed) {
            const Range tight{std::clamp(variable.seen.range->first, range->first, range->second),
                              std::clamp(variable.seen.range->second, range->first, range->second)};
            changed = std::exchange(range, tight) != tight || changed;
        }
    }
    return changed;
}

Value Variables::read(const std::string& name) const {
    const Variable& variable = variables_.at(name);
    if (is_given_up(variable)) {
        return just(Sort::unknown);
    }
    if (is_starting_ || !variable.kind.type) {
        return {variable.initial};
    }
    Value known;
    for (data::Value place = 0; const auto& [sort, text] : variable.domain.atoms) {
        known.push_back({.sort = sort,
                         .text = sort == Sort::string ? text : "",
                         .value = sort == Sort::number ? variable.number : data::truth(text == "true"),
                         .when = data::equals(variable.kind, place++)});
    }
    return chosen(variable.is_unknown, just(Sort::unknown), merged(std::move(known)));
}

/// The value as the variable holds it. The parts that it does not use are blank.
Expr Variables::encoded(const Variable& variable, const Value& value, const Location& location) {
    const auto kind = [&](const Atom& atom) {
        return data::constant(variable.kind.type, place_of(variable.domain.atoms, atom));
    };
    std::vector<Expr> parts;
    if (variable.kind.op == data::Op::variable) {
        parts.push_back(by_case(value, [&](const Case& one) {
            return one.sort == Sort::boolean ? data::choice(one.value, kind(true_atom), kind(false_atom))
                                             : kind({one.sort, one.text});
        }));
    }
    if (const data::TypePtr& type = variable.number.type; variable.number.op == data::Op::variable) {
        Expr number = by_case(
            value, [&](const Case& one) { return one.sort == Sort::number ? one.value : data::number(type->blank()); });
        const bool fits = type->contains(number.type->low) && type->contains(number.type->high);
        parts.push_back(fits ? std::move(number) : data::typed(data::Op::fit, type, {std::move(number)}, location));
    }
    if (variable.is_unknown.op == data::Op::variable) {
        parts.push_back(by_case(value, [](const Case& one) { return data::truth(!one.is_known()); }));
    }
    const data::TypePtr& whole = variable.whole->type;
    return whole->is_scalar() ? std::move(parts.front()) : data::typed(data::Op::compose, whole, std::move(parts));
}

Actions Variables::write(const std::string& name, Value value, const Location& location) {
    Variable& variable = variables_.at(name);
    if (is_starting_) {
        // Only a number that is too large is no constant here.
        const bool is_constant =
            value.size() == 1 && (!value[0].has_value() || value[0].value.op == data::Op::constant);
        variable.initial = is_constant ? value.front() : Case{};
        return {};
    }
    note(variable, value);
    if (!variable.whole || is_given_up(variable)) {
        return {};
    }
    return {{.location = location, .place = *variable.whole, .values = {encoded(variable, value, location)}}};
}

bool Variables::keeps(const std::string& name, const Value& value) const {
    const Variable& variable = variables_.at(name);
    return std::ranges::all_of(value, [&](const Case& one) {
        return one.sort == Sort::string
                   ? is_starting_ || is_given_up(variable) || variable.domain.atoms.contains({one.sort, one.text})
                   : one.is_known();
    });
}

void Variables::publish(machine::Chart& chart, Diagnostics& diagnostics) const {
    for (const auto& [name, variable] : variables_) {
        const std::set<Atom>& atoms = variable.domain.atoms;
        const auto is = [&, &kind = variable.kind](const Atom& atom) {
            return data::equals(kind, place_of(atoms, atom));
        };
        const bool has_strings = std::ranges::count(atoms, Sort::string, &Atom::first) > 0;
        Expr meaning = variable.kind;
        if (atoms.contains(number_atom) || atoms.empty() ||
            (variable.domain.has_unknown && atoms.size() == 1 && !has_strings)) {
            meaning = provided(is(number_atom), variable.number, "it is no number");
        } else if (atoms.contains(true_atom) && !has_strings) {
            meaning = provided(data::either(is(false_atom), is(true_atom)), is(true_atom), "it is no Boolean");
        }
        if (!chart.scope.add(name, {.location = variable.location, .value = std::move(meaning)})) {
            diagnostics.warning(variable.location,
                                fmt::format("in properties {} does not mean this variable", in_quotes(name)),
                                "a state or a type has that name; give one of them another");
        }
        chart.has_unknowns = chart.has_unknowns || variable.domain.has_unknown || name == logic::lost_flag;
    }
    for (const auto& [name, variable] : variables_) {
        for (data::Value place = 0; const Atom& atom : variable.domain.atoms) {
            if (atom.first == Sort::string) {
                chart.scope.add(name_of(atom), {.value = data::constant(variable.kind.type, place)});
            }
            ++place;
        }
    }
}

}  // namespace lockstep::scxml
