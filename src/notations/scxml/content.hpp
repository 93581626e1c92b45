#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>

#include "notations/scxml/abstractions.hpp"
#include "notations/scxml/evaluator.hpp"
#include "notations/scxml/events.hpp"

namespace lockstep::scxml {

inline machine::Condition either_way() { return {data::truth(true), data::truth(false)}; }

/// Adds a conditional, or just the branch that a constant picks.
void add_if(Actions& actions, machine::Condition condition, Actions then, Actions otherwise, const Location& location);

/// Translates executable content into actions, in the rounds of `Variables` and `Events`.
class Content {
  public:
    Content(const Outline& outline, Variables& variables, Events& events, Diagnostics& diagnostics)
        : evaluator(outline, variables, diagnostics),
          root_(outline.element(0)),
          variables_(variables),
          events_(events),
          diagnostics_(diagnostics) {}

    void start_round(machine::Chart& chart);
    bool end_round() { return std::exchange(has_new_timer_, false); }

    /// The content of an element, of which an error ends the rest. `entered` is the state, for an `<onentry>`.
    Actions block(const Element& parent, const Element* entered = nullptr);

    /// Gives a `<data>` its value, or `given` in its place.
    Actions initialise(const Element& data, const Text* given = nullptr);
    Actions script(const Element& script);
    Actions invoke(const Element& invoke);

    /// The errors that computing the `<param>`s and the `<content>` of an element raises, and else `then`.
    Actions with_data(const Element& element, Actions then);

    struct Guard {
        machine::Condition holds;
        machine::Condition fails;  // false unless the chart would hear of it
    };
    Guard guard(const Attribute& condition);

    /// Nothing if no descriptor matches the event.
    Actions raise(const std::string& name, const Location& location);

    /// From here on anything may happen.
    Actions lose_track(const Location& location);
    Actions stop_timers(const Location& location) const;

    Actions set_flag(const std::string& name, bool value, const Location& location);
    data::Expr flag(const std::string& name);

    /// For each event by which a timer sends an output, that output.
    const std::map<machine::EventId, machine::Action>& relays() const { return relays_; }

    Evaluator evaluator;
    Abstractions abstractions;

  private:
    using Kind = Abstractions::Kind;

    // content.cpp
    Actions sequence(std::span<const Element> elements);
    Actions action(const Element& element);
    Actions branches(const Element& element, std::span<const Element>::iterator start, const Attribute* condition);
    Actions assign(const Element& element);
    Actions store(const std::string& name, const Value& value, const Location& location);
    Actions forget(const Element& element);
    Actions loop(const Element& element);
    Actions fault(const Element& raise);
    Value value_in(const Element& element);
    Actions fail(const Location& location, const std::string& error = execution_error);
    machine::Condition failure_of(const Value& value, const Location& location);
    Actions unless_failing(const Value& value, const Location& location, Actions then);

    // content_sends.cpp
    struct Message {
        Case name;
        Case target;
        Case type;
        Case delay;
    };
    Actions send(const Element& element);
    Actions send(const Element& element, const Message& message);
    Actions start_timer(const Element& element, const std::string& name, bool is_output, std::uint64_t delay);
    std::size_t instances_for(const Element& element) const;
    Actions cancel(const Element& element);
    Value attribute_value(const Element& element, const std::string& name, const std::string& otherwise);
    Actions by_case(const Value& value, const Location& location, const std::function<Actions(const Case&)>& next);

    struct Delayed {
        const Element* send = nullptr;
        std::string name;
        bool is_output = false;
        std::uint64_t delay = 0;
        std::size_t instances = 1;
    };

    const Element& root_;
    Variables& variables_;
    Events& events_;
    Diagnostics& diagnostics_;

    const Element* entered_ = nullptr;
    bool has_more_ = false;         // whether the block goes on after the element at hand
    bool may_have_failed_ = false;  // whether an earlier element of the block can have set the flag for that
    std::size_t depth_ = 0;

    std::vector<Delayed> timers_;
    std::map<std::tuple<const Element*, std::string, bool, std::uint64_t>, std::size_t> timer_numbers_;
    std::map<machine::EventId, machine::Action> relays_;
    bool has_new_timer_ = false;
};

/// Moves `more` to the end.
inline void append(Actions& actions, Actions more) { std::ranges::move(more, std::back_inserter(actions)); }

}  // namespace lockstep::scxml
