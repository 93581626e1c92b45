#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/terms.hpp"
#include "notations/scxml/content.hpp"
#include "notations/scxml/declarations.hpp"

namespace lockstep::scxml {
namespace {

using machine::Action;

constexpr std::size_t default_instances = 4;
constexpr std::size_t max_instances = 64;
constexpr std::size_t max_messages = 512;            // of one <send>
constexpr std::size_t max_events_for_joined = 1000;  // past that, a name made by `+` counts as unknown
constexpr std::size_t max_joined_bytes = 100;
constexpr std::uint64_t max_delay = 1'000'000'000'000;

const std::string own_processor = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

/// A time such as `1.5s` in milliseconds, if that is a whole number. Engines take one without a unit as milliseconds.
std::optional<std::uint64_t> milliseconds(std::string_view text) {
    static const std::map<std::string, std::uint64_t> units{{"", 1},       {"ms", 1},        {"s", 1000},
                                                            {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}};
    text = trimmed(text);
    const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto unit = units.find(absl::AsciiStrToLower(std::string(trimmed(text.substr(end)))));
    std::string digits(text.substr(0, end));
    std::uint64_t scale = 1;
    if (const std::size_t dot = digits.find('.'); dot != std::string::npos) {
        digits.erase(dot, 1);
        std::for_each(digits.begin() + dot, digits.end(), [&](char) { scale *= 10; });
    }
    std::uint64_t count = 0;
    if (unit == units.end() || digits.size() > 11 || !absl::SimpleAtoi(digits, &count)) {
        return std::nullopt;
    }
    count *= unit->second;
    return count % scale == 0 && count / scale <= max_delay ? std::optional(count / scale) : std::nullopt;
}

bool has_id(const Element& send, std::string_view id) {
    return send.find("id") != nullptr && send.find("id")->value == id;
}

}  // namespace

void Content::start_round(machine::Chart& chart) {
    relays_.clear();
    chart.timers.clear();
    for (const Delayed& timer : timers_) {
        const Location& location = timer.send->location;
        const machine::EventId event =
            timer.is_output ? events_.relay(timer.name, location) : events_.generated(timer.name, location);
        chart.timers.push_back({event, timer.delay, timer.instances, location});
        if (timer.is_output) {
            relays_[event] = {.kind = Action::Kind::send,
                              .location = location,
                              .subject = events_.output(timer.name, location, false)};
        }
    }
}

/// The string that an attribute gives, or its twin with an expression.
Value Content::attribute_value(const Element& element, const std::string& name, const std::string& otherwise) {
    if (const Attribute* code = element.find(name + "expr")) {
        return as_string(evaluator.evaluate(*code));
    }
    const Attribute* plain = element.find(name);
    return just(Sort::string, plain == nullptr || plain->value.empty() ? otherwise : plain->value);
}

Actions Content::by_case(const Value& value, const Location& location,
                         const std::function<Actions(const Case&)>& next) {
    Actions rest;
    for (auto one = value.rbegin(); one != value.rend(); ++one) {
        checkpoint();
        Actions chain;
        add_if(chain, {one == value.rbegin() ? data::truth(true) : one->when},
               one->sort == Sort::error ? fail(location) : next(*one), std::move(rest), location);
        rest = std::move(chain);
    }
    return rest;
}

Actions Content::send(const Element& element) {
    const Location& at = element.location;
    if (const Attribute* name = element.find("event")) {
        require_event_name(*name);
    }
    if (const Attribute* delay = element.find("delay"); delay != nullptr && !delay->value.empty()) {
        if (!milliseconds(delay->value)) {
            throw InputError(delay->location, in_quotes(delay->value) + " is no delay that Lockstep takes",
                             "write a whole number of milliseconds, of up to 11 digits, as in '1.5s' or '200ms'");
        }
        if (absl::ascii_isdigit(delay->value.back()) && delay->value != "0") {
            diagnostics_.warning(delay->location, "this delay has no unit, and is read as milliseconds",
                                 "add 'ms' or 's'");
        }
    }
    const Value names = attribute_value(element, "event", "");
    const Value targets = attribute_value(element, "target", "");
    const Value types = attribute_value(element, "type", own_processor);
    const Value delays = attribute_value(element, "delay", "0");
    Actions sending = names.size() * targets.size() * types.size() * delays.size() > max_messages
                          ? lose_track(at)
                          : by_case(names, at, [&](const Case& name) {
                                return by_case(targets, at, [&](const Case& target) {
                                    return by_case(types, at, [&](const Case& type) {
                                        return by_case(delays, at, [&](const Case& delay) {
                                            return send(element, {name, target, type, delay});
                                        });
                                    });
                                });
                            });
    Actions actions = with_data(element, std::move(sending));
    if (element.find("idlocation") != nullptr) {
        abstractions.add(Kind::value, element.find("idlocation")->location);
        append(actions, forget(element));
    }
    return actions;
}

Actions Content::send(const Element& element, const Message& message) {
    const Location& at = element.location;
    const auto& [name, target, type, time] = message;
    if (!type.is_known() || !time.is_known()) {
        return lose_track(at);
    }
    // A target that starts otherwise than these two is certainly not the chart itself.
    const auto may_start_with = [&target = target](std::string_view start) {
        return target.text.starts_with(start) || (!target.is_known() && start.starts_with(target.text));
    };
    const bool is_foreign = type.text != own_processor && type.text != "scxml";
    if (!is_foreign && !target.is_known() && (may_start_with("#_internal") || may_start_with("#_scxml_"))) {
        return lose_track(at);
    }
    const bool is_internal = !is_foreign && target.text == "#_internal";
    const bool leaves = is_foreign || !(is_internal || target.text.empty());
    const std::optional<std::uint64_t> delay = milliseconds(time.text);
    if (!delay || (is_internal && *delay > 0)) {
        return lose_track(at);  // engines differ
    }

    const bool is_too_much =
        name.is_joined && (events_.count() > max_events_for_joined || name.text.size() > max_joined_bytes);
    const bool is_named = name.is_known() && is_event_name(name.text);
    const std::string label = is_named ? name.text : name.text + "other";
    const bool is_vague = name.is_known() ? !is_named && !(leaves && name.text.empty())
                                          : events_.may_concern(name.text) || !is_event_name(label);
    if (is_too_much || is_vague) {
        return lose_track(at);
    }
    if (!is_named) {
        abstractions.add(Kind::send, at);
    }
    if (is_internal) {
        return is_named ? raise(label, at) : Actions();
    }
    const bool is_output = leaves || !is_named || !events_.is_heard(label);
    const machine::EventId event = is_output ? events_.output(label, at, is_named) : events_.generated(label, at);
    Actions actions = *delay > 0 ? start_timer(element, label, is_output, *delay)
                                 : Actions{{.kind = Action::Kind::send, .location = at, .subject = event}};
    if (leaves && events_.is_awaited(communication_error)) {
        add_if(actions, either_way(), lose_track(at), {}, at);  // the error may come at any later time
    }
    if ((is_foreign || (leaves && !target.text.starts_with("#_"))) && events_.is_awaited(execution_error)) {
        // Only the engine knows which other types and targets it has.
        abstractions.add(Kind::failure, at);
        add_if(actions, either_way(), fail(at), std::exchange(actions, {}), at);
    }
    return actions;
}

/// One if leaving the state that sends it always cancels it.
std::size_t Content::instances_for(const Element& element) const {
    const Attribute* given = element.ours("pending");
    const auto cancels = [&](const Element* exit) {
        return std::ranges::any_of(exit->all("cancel"), [&](const Element* cancel) {
            return cancel->find("sendid") != nullptr && has_id(element, cancel->find("sendid")->value);
        });
    };
    if (given == nullptr && entered_ != nullptr && std::ranges::any_of(entered_->all("onexit"), cancels)) {
        return 1;
    }
    given = given != nullptr ? given : root_.ours("pending");
    std::size_t count = default_instances;
    if (given != nullptr && (!absl::SimpleAtoi(given->value, &count) || count < 1 || count > max_instances)) {
        throw InputError(given->location, in_quotes(given->value) + " is no number of pending sends",
                         fmt::format("write a number from 1 to {}", max_instances));
    }
    return count;
}

Actions Content::start_timer(const Element& element, const std::string& name, bool is_output, std::uint64_t delay) {
    const auto [entry, is_new] = timer_numbers_.try_emplace({&element, name, is_output, delay}, timers_.size());
    if (is_new) {
        timers_.push_back({&element, name, is_output, delay, instances_for(element)});
        has_new_timer_ = true;
    }
    return {{.kind = Action::Kind::start_timer, .location = element.location, .subject = entry->second}};
}

Actions Content::stop_timers(const Location& location) const {
    Actions actions(timers_.size(), {.kind = Action::Kind::stop_timer, .location = location});
    for (std::size_t i = 0; i < actions.size(); ++i) {
        actions[i].subject = i;
    }
    return actions;
}

Actions Content::cancel(const Element& element) {
    if (element.find("sendid") == nullptr && element.find("sendidexpr") == nullptr) {
        throw InputError(element.location, "<cancel> needs the attribute 'sendid' or 'sendidexpr'",
                         "it names the id of a <send>");
    }
    const Value ids = attribute_value(element, "sendid", "");
    Actions actions = by_case(ids, element.location, [&](const Case& id) {
        Actions stops;
        for (std::size_t i = 0; i < timers_.size(); ++i) {
            checkpoint();
            if (!id.is_known()) {
                return lose_track(element.location);
            }
            if (has_id(*timers_[i].send, id.text)) {
                stops.push_back({.kind = Action::Kind::stop_timer, .location = element.location, .subject = i});
            }
        }
        return stops;
    });
    return unless_failing(just(Sort::unknown), element.location, std::move(actions));
}

}  // namespace lockstep::scxml
