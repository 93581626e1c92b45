#include "generate/scxml/vocabulary.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/expr_size.hpp"
#include "generate/names.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::generate::scxml {
namespace {

using data::Expr;
using data::Op;

constexpr std::size_t max_variants = 256;
constexpr std::size_t max_operations = 1000;

constexpr const char* reserved_words =
    "arguments await break case catch class const continue debugger default delete do else enum eval export extends "
    "false finally for function global globalThis if implements import in instanceof interface let new null package "
    "private protected public return static super switch this throw true try typeof undefined var void while window "
    "with yield Function In Infinity Math NaN";

/// With `_` for each character that neither an id nor an event's name can have.
std::string as_token(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c) && c != '.' && c != '-'; }, '_');
    return text.empty() || text.front() == '.' || text.back() == '.' ? "_" + text + "_" : text;
}

std::string unused(std::set<std::string>& taken, const std::string& wanted) {
    std::string name = wanted;
    for (std::size_t count = 2; !taken.insert(name).second; ++count) {
        checkpoint();
        name = fmt::format("{}_{}", wanted, count);
    }
    return name;
}

Expr bounded(Expr expr, const Location& location) {
    if (size_of(expr) > max_operations) {
        throw InputError(location,
                         fmt::format("in SCXML an expression would have more than {} operations", max_operations),
                         "functions and quantifiers are written out; keep a part of it in a variable");
    }
    return expr;
}

}  // namespace

std::string quoted_string(const std::string& text) {
    return "'" + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + "'";
}

Vocabulary::Vocabulary(const machine::Chart& chart) {
    for (const machine::State& state : chart.states) {
        const std::string id = as_token(state.name.empty() ? "top" : state.name);
        states_.push_back(fresh(absl::ascii_isdigit(id.front()) || id.front() == '-' ? "_" + id : id));
    }
    taken_.merge(std::set<std::string>(absl::StrSplit(reserved_words, ' ')));
    for (const data::Variable& variable : chart.variables) {
        data::append_cells(cells_, variable);
    }
    for (data::Variable& cell : cells_) {
        const std::string name = as_identifier(cell.name);
        cell.name = fresh(name.substr(0, name.find_last_not_of('_') + 1));
    }
    name_events(chart);
}

std::string Vocabulary::fresh(const std::string& wanted) { return unused(taken_, wanted); }

void Vocabulary::name_events(const machine::Chart& chart) {
    std::set<std::string> taken;
    events_.resize(chart.events.size());
    for (machine::EventId id = 0; id < chart.events.size(); ++id) {
        const machine::Event& event = chart.events[id];
        std::vector<data::Type::Field> fields(event.data.size());
        std::ranges::transform(event.data, fields.begin(),
                               [](const data::TypePtr& type) { return data::Type::Field{{}, type}; });
        const std::vector<data::Cells> values =
            fields.empty() ? std::vector<data::Cells>(1) : data::all_values(data::record_type(fields), max_variants);
        if (values.empty()) {
            throw InputError(
                event.location,
                fmt::format("the data of {} have more than {} values", in_quotes(event.name), max_variants),
                "in SCXML each value becomes an event; narrow the ranges");
        }
        // An engine raises events of these two families itself.
        std::string stem = as_token(event.name);
        if (const std::string first = stem.substr(0, stem.find('.')); first == "done" || first == "error") {
            stem.insert(first.size(), "_");
        }
        for (const data::Cells& value : values) {
            const std::string label = chart.spell(id, value);
            const bool has_arguments = !event.indices.empty() || !event.data.empty();
            std::string name = stem;
            for (const std::string_view part :
                 has_arguments ? lts::split_application(label).arguments : std::vector<std::string_view>()) {
                name.append(".").append(as_token(std::string(part)));
            }
            events_[id].push_back({unused(taken, name), value});
            if (event.role != machine::Event::Role::internal && events_[id].back().name != label) {
                restoration_.renamed[events_[id].back().name] = label;
            }
        }
    }
}

data::Substitution Vocabulary::leaves() const {
    return {[this](std::size_t cell, data::Moment) { return data::reference(cells_, cell); },
            [](std::size_t id) {
                return data::typed(Op::active, data::boolean_type(), {}, {}, static_cast<data::Value>(id));
            },
            [](Expr value) {
                const Location location = value.location;
                return bounded(std::move(value), location);
            }};
}

std::string Vocabulary::spell(const Expr& expr, const Location& location) const {
    return spell(bounded(expr, location), 0);
}

/// An enumerator or a Boolean as its place.
std::string Vocabulary::spell_number(const Expr& expr, int loosest) const {
    if (expr.type->is_integer() || expr.op == Op::constant) {
        return expr.type->is_integer() ? spell(expr, loosest) : std::to_string(expr.value);
    }
    const std::string value = spell(expr, 5);
    std::string text = "(";
    for (data::Value place = 0; place < expr.type->high; ++place) {
        text += fmt::format("{} === {} ? {} : ", value, spell(data::constant(expr.type, place), 0), place);
    }
    return fmt::format("{}{})", text, expr.type->high);
}

/// In brackets if it binds more loosely than `loosest`.
std::string Vocabulary::spell(const Expr& expr, int loosest) const {
    static const std::map<Op, std::pair<const char*, int>> infixes{
        {Op::disjunction, {"||", 1}}, {Op::conjunction, {"&&", 2}}, {Op::equal, {"===", 3}},
        {Op::not_equal, {"!==", 3}},  {Op::less, {"<", 4}},         {Op::less_equal, {"<=", 4}},
        {Op::add, {"+", 5}},          {Op::subtract, {"-", 5}},     {Op::multiply, {"*", 6}},
        {Op::modulo, {"%", 6}},       {Op::divide, {"/", 6}}};
    checkpoint();
    const std::vector<Expr>& operands = expr.operands;
    const auto bracketed = [&](const std::string& text, int level) {
        return level < loosest ? "(" + text + ")" : text;
    };
    switch (expr.op) {
        case Op::constant:
            return expr.type->is_integer() || expr.type == data::boolean_type()
                       ? expr.type->spell(expr.value)
                       : quoted_string(expr.type->spell(expr.value));
        case Op::variable:
            return cells_[expr.value].name;
        case Op::active:
            return fmt::format("In({})", quoted_string(states_[expr.value]));
        case Op::negation:
            return "!" + spell(operands[0], 7);
        case Op::conditional:
            return bracketed(
                fmt::format("{} ? {} : {}", spell(operands[0], 1), spell(operands[1], 1), spell(operands[2], 0)), 0);
        default:
            break;
    }
    const auto [symbol, level] = infixes.at(expr.op);
    const bool counts = level > 3 || (level == 3 && operands[0].type != operands[1].type);
    std::vector<std::string> parts(operands.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const int needed = i == 0 && level > 4 ? level : level + 1;
        parts[i] = counts ? spell_number(operands[i], needed) : spell(operands[i], needed);
    }
    const std::string text = fmt::format("{}", fmt::join(parts, fmt::format(" {} ", symbol)));
    return expr.op == Op::divide ? "Math.floor(" + text + ")" : bracketed(text, level);
}

}  // namespace lockstep::generate::scxml
