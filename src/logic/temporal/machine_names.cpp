#include "logic/temporal/machine_names.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/expr_parser.hpp"

namespace lockstep::logic::temporal {
namespace {

const lts::Label* first_match(const ActionPattern& pattern, const lts::Alphabet& labels) {
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        checkpoint();
        if (labels[label].text.starts_with(pattern.name) && pattern.matches(labels[label])) {
            return &labels[label];
        }
    }
    return nullptr;
}

}  // namespace

void report_double_meaning(const data::Expr& atom, const data::Scope& scope, const lts::Alphabet& labels,
                           Diagnostics& diagnostics) {
    const bool is_call = atom.op == data::Op::name && !atom.operands.empty();
    const std::optional<std::string> name = is_call ? atom.name : data::dotted_name(atom);
    const data::Meaning* meaning = name ? scope.find(*name) : nullptr;
    const bool is_condition = meaning != nullptr && (meaning->kind == data::Meaning::Kind::function ||
                                                     (!is_call && meaning->value.type == data::boolean_type()));
    const lts::Label* label = is_condition ? first_match({*name}, labels) : nullptr;
    if (label == nullptr) {
        return;
    }
    const std::string message = fmt::format("{} is both a condition and an action", in_quotes(*name));
    const std::string hint =
        fmt::format("write the action in double quotes, as \"{}\", and the condition as '{} == true'", label->text,
                    printable(atom.location.text()));
    const bool is_machine = scope.works_out_constants();
    const bool is_environment = is_machine && meaning->value.op == data::Op::variable && label->text != *name;
    if (is_machine && label->direction == lts::Direction::output) {
        diagnostics.error(atom.location, message, hint);
    } else if (!is_environment) {
        diagnostics.warning(atom.location, message + ", and is read as the condition", hint);
    }
}

std::string spell_argument(const data::Expr& argument, const data::Scope& scope) {
    Diagnostics problems;
    data::Parser parser(argument.location, problems);
    data::Expr value = data::parse_expression(parser);
    parser.expect_end();
    if (!problems.has_errors()) {
        value = scope.constant_of(std::move(value), nullptr, "an argument", problems);
    }
    return problems.has_errors() ? argument.name : value.type->spell(data::constant_cells(value).value());
}

void require_label(const Formula& atom, const lts::Alphabet& labels, Diagnostics& diagnostics) {
    if (const lts::Label* example = first_match({atom.action.name}, labels);
        example != nullptr && first_match(atom.action, labels) == nullptr) {
        diagnostics.error(atom.location,
                          fmt::format("{} has no label with these arguments", in_quotes(atom.action.name)),
                          fmt::format("each is '_' or a constant, spelled as in {}; 'exists' stands for several values",
                                      in_quotes(example->text)));
    }
}

}  // namespace lockstep::logic::temporal
