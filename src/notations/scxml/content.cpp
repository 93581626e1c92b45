#include "notations/scxml/content.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/terms.hpp"
#include "logic/unknowns/flags.hpp"
#include "notations/scxml/declarations.hpp"
#include "notations/scxml/grammar.hpp"

namespace lockstep::scxml {
namespace {

using machine::Action;
using machine::Condition;

const std::string failed_flag = "block has failed";
constexpr std::size_t max_branch_depth = 500;

bool is_never(const Condition& condition) { return data::is_false(condition.holds); }

/// Editors keep their layout in elements of their own, also among actions.
bool is_layout(const Element& element) {
    const std::string name = absl::AsciiStrToLower(element.uri + " " + element.name);
    return absl::StrContains(name, "editor") || absl::StrContains(name, "layout") ||
           absl::StrContains(name, "metadata");
}

Value without_errors(Value value) {
    std::erase_if(value, [](const Case& one) { return one.sort == Sort::error; });
    return value;
}

}  // namespace

void add_if(Actions& actions, Condition condition, Actions then, Actions otherwise, const Location& location) {
    if (is_never(condition) || data::is_true(condition.surely.value_or(condition.holds))) {
        append(actions, std::move(is_never(condition) ? otherwise : then));
    } else if (!then.empty() || !otherwise.empty()) {
        actions.push_back({.kind = Action::Kind::conditional,
                           .location = location,
                           .condition = std::move(condition),
                           .then_actions = std::move(then),
                           .else_actions = std::move(otherwise)});
    }
}

Actions Content::block(const Element& parent, const Element* entered) {
    entered_ = entered;
    Actions actions = sequence(parent.children);
    if (std::exchange(may_have_failed_, false)) {
        append(actions, set_flag(failed_flag, false, parent.location));
    }
    return actions;
}

Actions Content::sequence(std::span<const Element> elements) {
    const auto acts = [](const Element& element) { return element.space == Namespace::scxml; };
    const bool had_more = has_more_;
    const bool had_failed = std::exchange(may_have_failed_, false);
    Actions actions;
    for (auto next = elements.begin(); next != elements.end(); ++next) {
        checkpoint();
        if (acts(*next)) {
            has_more_ = had_more || std::any_of(next + 1, elements.end(), acts);
            Condition goes_on{may_have_failed_ ? data::negated(flag(failed_flag)) : data::truth(true)};
            add_if(actions, std::move(goes_on), action(*next), {}, next->location);
        } else if (!is_layout(*next)) {
            abstractions.add(Kind::action, next->location);
        }
    }
    has_more_ = had_more;
    may_have_failed_ = may_have_failed_ || had_failed;
    return actions;
}

Actions Content::action(const Element& element) {
    if (element.is("raise")) {
        require_event_name(*element.find("event"));
        const Attribute* fatal = element.ours("fatal");
        return fatal != nullptr && fatal->value != "false" ? fault(element)
                                                           : raise(element.find("event")->value, element.location);
    }
    if (element.is("log")) {
        const Attribute* text = element.find("expr");
        return text == nullptr || trimmed(text->value).empty()
                   ? Actions()
                   : unless_failing(evaluator.evaluate(*text), text->location, {});
    }
    return element.is("if")        ? branches(element, std::span(element.children).begin(), element.find("cond"))
           : element.is("assign")  ? assign(element)
           : element.is("script")  ? script(element)
           : element.is("foreach") ? loop(element)
           : element.is("send")    ? send(element)
                                   : cancel(element);
}

/// The part of an `<if>` from `start` on. A condition that throws is false, and the block goes on.
Actions Content::branches(const Element& element, std::span<const Element>::iterator start,
                          const Attribute* condition) {
    const auto last = std::span(element.children).end();
    const auto end = std::find_if(start, last, [](const Element& one) { return one.is("elseif") || one.is("else"); });
    if (condition == nullptr && end != last) {
        throw InputError(end->location, fmt::format("<{}> follows <else>", end->name), "<else> is the last branch");
    }
    if (++depth_ > max_branch_depth) {
        throw InputError(element.location, fmt::format("conditions are nested more than {} deep", max_branch_depth),
                         "each <elseif> counts as one level");
    }
    Actions actions;
    if (condition == nullptr) {
        actions = sequence({start, end});
    } else {
        Guard test = guard(*condition);
        if (!is_never(test.fails)) {
            add_if(actions, std::move(test.fails), raise(execution_error, condition->location), {},
                   condition->location);
        }
        Actions then = sequence({start, end});
        add_if(actions, std::move(test.holds), std::move(then),
               end == last ? Actions() : branches(element, end + 1, end->find("cond")), condition->location);
    }
    --depth_;
    return actions;
}

Content::Guard Content::guard(const Attribute& condition) {
    const Value value = evaluator.evaluate(condition);
    Guard made{as_condition(value), failure_of(value, condition.location)};
    if (made.holds.surely) {
        abstractions.add(Kind::condition, condition.location);
    }
    if (!events_.is_heard(execution_error)) {
        made.fails = {data::truth(false)};
    }
    return made;
}

/// What is not understood is taken not to throw, unless the chart says that it expects errors.
Condition Content::failure_of(const Value& value, const Location& location) {
    if (evaluator.take_risk() && events_.is_awaited(execution_error)) {
        abstractions.add(Kind::failure, location);
        return {data::truth(true), throws(value)};
    }
    return {throws(value)};
}

Actions Content::unless_failing(const Value& value, const Location& location, Actions then) {
    Condition fails = failure_of(value, location);
    if (is_never(fails)) {
        return then;
    }
    Actions actions;
    add_if(actions, std::move(fails), fail(location), std::move(then), location);
    return actions;
}

Actions Content::fail(const Location& location, const std::string& error) {
    Actions actions = raise(error, location);
    if (has_more_) {
        may_have_failed_ = true;
        append(actions, set_flag(failed_flag, true, location));
    }
    return actions;
}

Actions Content::raise(const std::string& name, const Location& location) {
    if (!events_.is_heard(name)) {
        return {};
    }
    return {{.kind = Action::Kind::raise, .location = location, .subject = events_.generated(name, location)}};
}

/// Only an expression can have a fault, so it takes a variable, which keeps its value.
Actions Content::fault(const Element& raise) {
    data::Expr value =
        data::typed(data::Op::require, data::boolean_type(), {data::truth(false), data::truth(false)}, raise.location);
    value.name = "the chart raises " + in_quotes(raise.find("event")->value) + ", which is fatal";
    variables_.declare_flag(failed_flag);
    return variables_.write(failed_flag, boolean(std::move(value)), raise.location);
}

Actions Content::set_flag(const std::string& name, bool value, const Location& location) {
    variables_.declare_flag(name);
    return variables_.write(name, boolean(data::truth(value)), location);
}

data::Expr Content::flag(const std::string& name) {
    variables_.declare_flag(name);
    return as_condition(variables_.read(name)).holds;
}

Actions Content::lose_track(const Location& location) {
    abstractions.add(Kind::effect, location);
    // It counts as a guess too, for the commands that ask only about those.
    const Actions loses = set_flag(std::string(logic::lost_flag), true, location);
    Actions actions;
    add_if(actions, either_way(), loses, loses, location);
    return actions;
}

/// Of a `<data>` or an `<assign>`. Text that is no JSON is a string.
Value Content::value_in(const Element& element) {
    if (const Attribute* code = element.find("expr"); code != nullptr && !trimmed(code->value).empty()) {
        return evaluator.evaluate(*code);
    }
    const std::string text =
        absl::StrJoin(absl::StrSplit(element.text.value, absl::ByAnyChar(" \t\n\r"), absl::SkipEmpty()), " ");
    if (element.find("src") != nullptr || !std::ranges::all_of(element.children, is_layout) || !is_ecmascript(root_)) {
        return just(Sort::unknown);
    }
    if (text.empty()) {
        return just(Sort::undefined);
    }
    const Syntax json = parse_expression(element.text.value);
    const Syntax& magnitude = json.kind == Syntax::Kind::unary && json.text == "-" ? json.operands.front() : json;
    if (magnitude.kind == Syntax::Kind::number || (json.kind == Syntax::Kind::string && text.front() == '"') ||
        text == "true" || text == "false" || text == "null") {
        return evaluator.evaluate(json, element.location);
    }
    return absl::ascii_isalpha(text.front()) ? just(Sort::string, text) : just(Sort::unknown);
}

Actions Content::store(const std::string& name, const Value& value, const Location& location) {
    const Value kept = without_errors(value);
    Actions actions = kept.empty() ? Actions() : variables_.write(name, kept, location);
    if (!variables_.keeps(name, kept)) {
        abstractions.add(Kind::value, location);
    }
    return unless_failing(value, location, std::move(actions));
}

Actions Content::initialise(const Element& data, const Text* given) {
    const Value value = given != nullptr ? evaluator.evaluate(*given) : value_in(data);
    if (given != nullptr && (value.size() != 1 || !value.front().is_known())) {
        throw InputError(given->location, in_quotes(given->value) + " is no constant",
                         "write an integer, true, false or a string in quotes");
    }
    return store(data.find("id")->value, value, data.location);
}

Actions Content::assign(const Element& element) {
    const Attribute& place = *element.find("location");
    const std::string name = variable_in(place);
    const Value value = value_in(element);
    const Syntax syntax = is_ecmascript(root_) ? parse_expression(code_in(place)) : Syntax{};
    if (syntax.kind == Syntax::Kind::name && variables_.has(name)) {
        return store(name, value, element.location);
    }
    if (!variables_.has(name) && variables_.knows_all_names()) {
        diagnostics_.warning(place.location,
                             fmt::format("{} is no variable of the chart, so this raises '{}'",
                                         in_quotes(name.empty() ? place.value : name), execution_error),
                             "declare it with <data>, or name it in lockstep:unknown if the host provides it");
        evaluator.take_risk();
        return fail(element.location);
    }
    // A part of an object, and objects are unknown anyway
    abstractions.add(Kind::value, element.location);
    const Value whole = evaluator.evaluate(syntax, place.location);
    return unless_failing(mapped(whole, value, [](const Case&, const Case&) { return just(Sort::unknown); }),
                          element.location, {});
}

Actions Content::forget(const Element& element) {
    Actions actions;
    for (const std::string& name : written_by(element)) {
        if (variables_.has(name)) {
            append(actions, variables_.write(name, just(Sort::unknown), element.location));
        }
    }
    return actions;
}

/// From a statement on that may throw, and where there are other statements than simple ones, it is not followed.
Actions Content::script(const Element& script) {
    const bool is_inline = is_ecmascript(root_) && script.find("src") == nullptr;
    const std::vector<Statement> opaque{{.value = Syntax{}}};
    const std::optional<std::vector<Statement>> parsed = is_inline ? parse_script(script.text.value) : std::nullopt;
    Actions actions;
    for (const auto& [target, syntax] : parsed ? *parsed : opaque) {
        if (!syntax) {
            continue;
        }
        const Value value = evaluator.evaluate(*syntax, script.location);
        const bool may_fail =
            !is_never(failure_of(value, script.location)) || (!target.empty() && !variables_.has(target));
        if (may_fail || may_be_unknown(value) || (!target.empty() && !variables_.keeps(target, value))) {
            abstractions.add(Kind::script, script.location);
        }
        if (may_fail || !parsed) {
            append(actions, forget(script));
            add_if(actions, either_way(), may_fail ? fail(script.location) : Actions(), {}, script.location);
            break;
        }
        if (!target.empty()) {
            append(actions, variables_.write(target, value, script.location));
        }
    }
    return actions;
}

Actions Content::loop(const Element& element) {
    abstractions.add(Kind::loop, element.location);
    Actions actions = forget(element);
    bool has_events = false;
    for_each_element(element, [&](const Element& inner) {
        has_events = has_events || inner.is("raise") || inner.is("send") || inner.is("cancel");
    });
    if (has_events) {
        append(actions, lose_track(element.location));
    }
    // What is known is no array.
    const Value array = mapped(evaluator.evaluate(*element.find("array")),
                               [](const Case& one) { return just(one.is_known() ? Sort::error : Sort::unknown); });
    evaluator.take_risk();
    if (events_.is_awaited(execution_error)) {
        add_if(actions, either_way(), fail(element.location), {}, element.location);
    }
    return unless_failing(array, element.location, std::move(actions));
}

Actions Content::invoke(const Element& invoke) {
    abstractions.add(Kind::invoke, invoke.location);
    Actions actions;
    if (events_.is_awaited(execution_error) || events_.is_awaited(communication_error)) {
        // No action could raise the error where it belongs, which is at the end of the macro-step.
        add_if(actions, either_way(), lose_track(invoke.location), {}, invoke.location);
    }
    return actions;
}

Actions Content::with_data(const Element& element, Actions then) {
    Value all = just(Sort::unknown);
    const auto add = [&](const Text& code) {
        all = mapped(all, evaluator.evaluate(code), [](const Case&, const Case&) { return just(Sort::unknown); });
    };
    for (const Text& name : element.words("namelist")) {
        add(name);
        all = variable_in(name).empty() ? just(Sort::error) : all;
    }
    for (const Element& child : element.children) {
        for (const char* name : {"expr", "location"}) {
            if (const Attribute* code = child.find(name); code != nullptr && child.space == Namespace::scxml) {
                add(*code);
            }
        }
    }
    return unless_failing(all, element.location, std::move(then));
}

}  // namespace lockstep::scxml
