#include <fmt/core.h>

#include <algorithm>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"

namespace lockstep::data {
namespace {

using Kind = Type::Kind;

/// A part of a variable is a variable again.
Expr part_of(Expr whole, std::size_t offset, const TypePtr& type, const std::string& suffix) {
    if (whole.op != Op::variable) {
        return typed(Op::part, type, {std::move(whole)}, {}, static_cast<Value>(offset));
    }
    whole.value += static_cast<Value>(offset);
    whole.type = type;
    whole.name += suffix;
    return whole;
}

Expr has_constructor(const Expr& variant, Value tag) {
    const TypePtr& tags = variant.type->index;
    return operation(Op::equal, {part_of(variant, 0, tags, ".kind"), constant(tags, tag)});
}

std::vector<std::string> field_names(const Type& type) {
    std::vector<std::string> names(type.fields.size());
    std::ranges::transform(type.fields, names.begin(), &Type::Field::name);
    return names;
}

}  // namespace

/// Follows a name through states and families. Where it comes to a value, it checks the rest and returns null.
const Meaning* Checker::meaning_of(Expr& expr, const TypePtr& expected) {
    if (expr.op == Op::name && expr.operands.empty()) {
        const Meaning* meaning = scope_->find(expr.name);
        const bool is_enumerator = expected && expected->is_scalar() && expected != boolean_type();
        const bool is_ambiguous =
            meaning != nullptr && meaning->kind == Meaning::Kind::ambiguous && meaning->type == expected;
        if (is_enumerator && !is_ambiguous && (meaning == nullptr || meaning->value.type != expected)) {
            if (const auto found = std::ranges::find(expected->names, expr.name); found != expected->names.end()) {
                note_member_use(expr.location, "value", expected.get());
                expr = constant(expected, found - expected->names.begin());
                return nullptr;
            }
        }
        if (meaning != nullptr) {
            note_use(name_in(expr.location, expr.name), meaning->location);
        } else if (!diagnostics_.full()) {
            const std::string hint =
                is_enumerator && !expected->is_integer()
                    ? fmt::format("the values of {} are {}", expected->name, listed(expected->names, "and"))
                    : "the model declares no such variable";
            reject(expr, "unknown name " + in_quotes(expr.name), suggestion(expr.name, scope_->names(), hint));
        }
        return meaning;
    }
    if (expr.op != Op::form || (expr.name != "." && expr.name != "[")) {
        infer(expr, nullptr);
        return nullptr;
    }
    if (const std::optional<std::string> dotted = dotted_name(expr); dotted && scope_->knows(*dotted)) {
        return scope_->find(*dotted);
    }
    Expr& whole = expr.operands[0];
    Expr& part = expr.operands[1];
    const Meaning* outer = meaning_of(whole, nullptr);
    if (outer != nullptr && expr.name == "." && outer->inner != nullptr) {
        const Meaning* inner = outer->inner->find_within(part.name);
        if (inner == nullptr) {
            reject(expr, fmt::format("{} has nothing named {}", in_quotes(whole.location.text()), in_quotes(part.name)),
                   suggestion(part.name, outer->inner->names()));
        } else {
            note_use(part.location, inner->location);
        }
        return inner;
    }
    if (outer != nullptr && expr.name == "[" && outer->kind == Meaning::Kind::family) {
        check(part, outer->type, "the index of a state");
        require_constant(part, "the index of a state");
        expr.op = Op::invalid;
        return part.type ? &outer->members[part.value - outer->type->low] : nullptr;
    }
    if (outer != nullptr) {
        become(whole, *outer);
    }
    if (!whole.type) {
        expr = {.location = expr.location};
    } else {
        const Location location = expr.location;
        expr.name == "." ? field(expr) : element(expr);
        expr.location = location;
        work_out(expr);
    }
    return nullptr;
}

void Checker::become(Expr& expr, const Meaning& meaning) {
    const Location location = expr.location;
    const std::string name = in_quotes(location.text());
    switch (meaning.kind) {
        case Meaning::Kind::value:
            expr = meaning.value;
            break;
        case Meaning::Kind::function:
            expand(expr, *meaning.function);
            break;
        case Meaning::Kind::constructor:
            construct(expr, meaning);
            break;
        case Meaning::Kind::type:
            reject(expr, name + " is a type, not a value");
            break;
        case Meaning::Kind::family:
            reject(expr, name + " stands for several states",
                   fmt::format("pick one, as in '{}[{}]'", location.text(), meaning.type->spell(meaning.type->low)));
            break;
        case Meaning::Kind::ambiguous:
            reject(expr, "several things are named " + name,
                   meaning.type ? "one is a variable; give it another name in the model"
                                : "put the name of a state in front, as in 'Door.Open'");
            break;
    }
    expr.location = location;
}

void Checker::field(Expr& expr) {
    Expr whole = std::move(expr.operands[0]);
    const std::string name = expr.operands[1].name;
    const TypePtr type = whole.type;
    const auto found = std::ranges::find(type->fields, name, &Type::Field::name);
    if (found == type->fields.end()) {
        const std::vector<std::string> names = field_names(*type);
        reject(expr, fmt::format("{} has no field {}", in_quotes(whole.location.text()), in_quotes(name)),
               suggestion(name, names, "its type is " + type->name));
        return;
    }
    note_member_use(expr.operands[1].location, type->index ? std::string_view("field") : type->name, type->index.get());
    if (type->kind == Kind::record) {
        expr = part_of(std::move(whole), found->offset, found->type, "." + name);
        return;
    }
    expr = with_name(std::move(whole), [&](const Expr& variant) {
        std::vector<Expr> cases;
        for (Value tag = 0; tag <= type->index->high; ++tag) {
            if (std::ranges::count(type->constructors[tag], found - type->fields.begin()) > 0) {
                cases.push_back(has_constructor(variant, tag));
            }
        }
        Expr read = typed(
            Op::require, found->type,
            {operation(Op::disjunction, std::move(cases)), part_of(variant, found->offset, found->type, "." + name)},
            expr.location);
        read.name = "this value has no field " + in_quotes(name);
        return read;
    });
}

void Checker::element(Expr& expr) {
    const TypePtr type = expr.operands[0].type;
    Expr& index = expr.operands[1];
    if (!type->element) {
        mismatch(expr.operands[0], "an index", "an array or a list", {});
    } else if (type->index->is_integer()) {
        check_number(index, "an index");
    } else {
        check(index, type->index, "an index");
    }
    if (!type->element || !index.type) {
        expr = {};
    } else if (type->kind == Kind::array && index.op == Op::constant && type->index->contains(index.value)) {
        expr = part_of(std::move(expr.operands[0]), type->offset_of(index.value - type->index->low), type->element,
                       fmt::format("[{}]", type->index->spell(index.value)));
    } else {
        expr.op = Op::element;
        expr.type = type->element;
    }
}

void Checker::constructor_test(Expr& expr) {
    Expr& value = expr.operands[0];
    Expr& tag = expr.operands[1];
    infer(value, nullptr);
    if (!value.type) {
        return;
    }
    const TypePtr& tags = value.type->kind == Kind::variant ? value.type->index : value.type;
    const auto found = std::ranges::find(tags->names, dotted_name(tag).value_or(""));
    if (found == tags->names.end()) {
        expr.location = tag.location;
        reject(expr, fmt::format("{} is no constructor of {}", in_quotes(tag.location.text()), value.type->name),
               tags->names.empty() ? "compare values with '=='" : "it has " + listed(tags->names, "and"));
        return;
    }
    note_member_use(tag.location, "value", tags.get());
    const Value number = found - tags->names.begin();
    expr = value.type->is_scalar() ? operation(Op::equal, {value, constant(tags, number)})
                                   : has_constructor(value, number);
}

void Checker::sequence(Expr& expr, const TypePtr& expected) {
    if (!expected || !expected->element) {
        reject(
            expr,
            expected ? "an array or a list is not a value of " + expected->name : "the type of this list is not known",
            "a list can stand where a type is declared, or be compared with a value");
        return;
    }
    const std::size_t count = expr.operands.size();
    if (expected->kind == Kind::array ? count != expected->places() : count > expected->places()) {
        reject(expr, fmt::format("this has {}, but its type is {}", counted(count, "element"), expected->name),
               "'[for i in T: ...]' gives an element for each index");
        return;
    }
    for (Expr& element : expr.operands) {
        check(element, expected->element, "an element");
    }
    if (expected->kind == Kind::list) {
        expr.operands.insert(expr.operands.begin(), constant(expected->index, static_cast<Value>(count)));
    }
    expr.op = Op::compose;
    expr.type = expected;
}

void Checker::record(Expr& expr, const TypePtr& expected) {
    if (!expected || expected->kind != Kind::record) {
        reject(expr, expected ? "a record is not a value of " + expected->name : "the type of this record is not known",
               "a record can stand where a type is declared, or be compared with a value");
        return;
    }
    const std::vector<std::string> names = field_names(*expected);
    std::vector<Expr> values(names.size());
    std::vector<bool> given(names.size());
    for (std::size_t i = 0; i < expr.operands.size(); i += 2) {
        const std::string& name = expr.operands[i].name;
        const bool is_in_place = i / 2 < names.size() && names[i / 2] == name;
        const std::size_t field = is_in_place ? i / 2 : std::ranges::find(names, name) - names.begin();
        if (field == names.size() || given[field]) {
            break;
        }
        given[field] = true;
        note_member_use(expr.operands[i].location, expected->name);
        values[field] = std::move(expr.operands[i + 1]);
        check(values[field], expected->fields[field].type, "the field " + in_quotes(names[field]));
    }
    if (expr.operands.size() != 2 * names.size() || std::ranges::count(given, false) > 0) {
        reject(expr, "this record must give each of its fields once", "they are " + listed(names, "and"));
    } else {
        expr = typed(Op::compose, expected, std::move(values));
    }
}

}  // namespace lockstep::data
