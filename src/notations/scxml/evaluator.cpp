#include "notations/scxml/evaluator.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "notations/scxml/operators.hpp"

namespace lockstep::scxml {
namespace {

using SyntaxKind = Syntax::Kind;

/// The id in `In(id)` or `In('id')`, which every data model has.
std::optional<std::string> id_asked_for(std::string_view code) {
    code = trimmed(code);
    if (!code.starts_with("In(") || !code.ends_with(')')) {
        return std::nullopt;
    }
    code = trimmed(code.substr(3, code.size() - 4));
    const bool is_quoted =
        code.size() > 1 && (code.front() == '"' || code.front() == '\'') && code.back() == code.front();
    return std::string(is_quoted ? code.substr(1, code.size() - 2) : code);
}

}  // namespace

bool is_ecmascript(const Element& root) {
    const Attribute* model = root.find("datamodel");
    return model == nullptr || model->value == "null" || absl::AsciiStrToLower(model->value) == "ecmascript";
}

std::string code_in(const Text& attribute) {
    std::string code = attribute.value;
    if (attribute.location.text().find("&#") == std::string_view::npos) {
        std::ranges::replace(code, '\n', ' ');
    }
    return code;
}

Value Evaluator::evaluate(const Text& attribute) {
    if (const std::optional<std::string> id = id_asked_for(attribute.value);
        id && outline_.ids().contains(*id) && !variables_.has(*id)) {
        return is_active(*id);
    }
    return is_ecmascript(outline_.element(0)) ? evaluate(parse_expression(code_in(attribute)), attribute.location)
                                              : risky();
}

Value Evaluator::evaluate(const Syntax& syntax, const Location& location) {
    location_ = location;
    return value_of(syntax);
}

Value Evaluator::risky() {
    has_risk_ = true;
    return just(Sort::unknown);
}

Value Evaluator::value_of(const Syntax& syntax) {
    checkpoint();
    const auto operand = [&](std::size_t i) { return value_of(syntax.operands[i]); };
    // An operand that is computed only if an unknown says so
    const auto perhaps = [&](std::size_t i, const Value& first) {
        Value value = operand(i);
        has_risk_ = has_risk_ || (may_be_unknown(first) && std::ranges::count(value, Sort::error, &Case::sort) > 0);
        return value;
    };
    switch (syntax.kind) {
        case SyntaxKind::opaque:
            return risky();
        case SyntaxKind::literal:
            return just(Sort::unknown);
        case SyntaxKind::invalid:
            diagnostics_.warning(location_, "this is no expression, so it raises 'error.execution'");
            return just(Sort::error);
        case SyntaxKind::number:
            return integer(data::number(syntax.number));
        case SyntaxKind::string:
            return just(Sort::string, syntax.text);
        case SyntaxKind::name:
            return name(syntax.text);
        case SyntaxKind::member:
            return member(syntax);
        case SyntaxKind::call:
            return call(syntax);
        case SyntaxKind::unary:
            return unary(syntax.text, operand(0));
        case SyntaxKind::binary: {
            const Value left = operand(0);
            return binary(syntax.text, left, perhaps(1, left), location_);
        }
        default: {
            const Value condition = operand(0);
            return conditional(condition, perhaps(1, condition), perhaps(2, condition));
        }
    }
}

Value Evaluator::name(const std::string& word) {
    if (word == "true" || word == "false") {
        return boolean(data::truth(word == "true"));
    }
    if (word == "undefined" || word == "null" || word == "NaN") {
        return just(word == "null" ? Sort::null : word == "NaN" ? Sort::nan : Sort::undefined);
    }
    if (variables_.has(word)) {
        return variables_.read(word);
    }
    if (const Attribute* given = outline_.element(0).find("name"); word == "_name" && given != nullptr) {
        return just(Sort::string, given->value);
    }
    if (word == "_sessionid" || word == "_ioprocessors") {
        return just(Sort::truthy);
    }
    return word == "_event" || word == "_name" ? just(Sort::unknown) : risky();  // the host may provide it
}

bool Evaluator::is_built_in(const Syntax& syntax, const std::string& word) const {
    return syntax.kind == SyntaxKind::name && syntax.text == word && !variables_.has(word);
}

Value Evaluator::member(const Syntax& syntax) {
    if (is_built_in(syntax.operands[0], "_event")) {
        return syntax.text == "name" ? event_name : just(Sort::unknown);
    }
    return mapped(value_of(syntax.operands[0]), [&](const Case& whole) {
        if (whole.sort == Sort::string && syntax.text == "length" &&
            std::ranges::all_of(whole.text, absl::ascii_isascii)) {
            return integer(data::number(static_cast<data::Value>(whole.text.size())));
        }
        return whole.sort == Sort::undefined || whole.sort == Sort::null ? just(Sort::error) : risky();
    });
}

Value Evaluator::call(const Syntax& syntax) {
    const Syntax& function = syntax.operands.front();
    const std::span<const Syntax> arguments = std::span(syntax.operands).subspan(1);
    if (is_built_in(function, "In") && arguments.size() == 1) {
        const Syntax& id = arguments.front();
        if (is_built_in(id, id.text) && outline_.ids().contains(id.text)) {
            return is_active(id.text);
        }
        return mapped(value_of(id), [&](const Case& one) {
            if (id.kind == SyntaxKind::string && !outline_.ids().contains(id.text)) {
                diagnostics_.warning(location_, "no state has the id " + in_quotes(id.text), "'In' is false for it");
            }
            return one.sort == Sort::string ? is_active(one.text) : just(Sort::unknown);
        });
    }
    if (function.kind != SyntaxKind::member || !is_built_in(function.operands.front(), "Math")) {
        return risky();
    }
    const bool rounds = function.text == "floor" || function.text == "ceil" || function.text == "trunc";
    if (rounds && arguments.size() == 1 && arguments[0].kind == SyntaxKind::binary && arguments[0].text == "/") {
        return rounded_quotient(function.text, value_of(arguments[0].operands[0]), value_of(arguments[0].operands[1]));
    }
    std::vector<Value> values(arguments.size());
    std::ranges::transform(arguments, values.begin(), [&](const Syntax& argument) { return value_of(argument); });
    return math(function.text, values);
}

Value Evaluator::is_active(const std::string& id) {
    const auto found = outline_.ids().find(id);
    if (found == outline_.ids().end() || variables_.is_starting() || outline_.element(found->second).is("history")) {
        return boolean(data::truth(false));
    }
    return boolean(
        data::typed(data::Op::active, data::boolean_type(), {}, {}, static_cast<data::Value>(found->second)));
}

}  // namespace lockstep::scxml
