#include "notations/machine/interpreter/picture.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <iterator>
#include <span>

namespace lockstep::machine::direct {
namespace {

bool is_used(const Element& element) {
    return element.reset.op != Term::Op::empty || element.next.op != Term::Op::empty;
}

template <class Items, class Spell>
std::string spelled(const Items& items, bool is_queue, const Spell& spell) {
    std::vector<std::string> words(items.size());
    std::ranges::transform(items, words.begin(), spell);
    return is_queue ? fmt::format("[{}]", absl::StrJoin(words, ", "))
                    : fmt::format("{{{}}}", absl::StrJoin(words, ", "));
}

class Painter {
  public:
    Painter(const Chart& chart, const Snapshot& snapshot) : chart_(chart), snapshot_(snapshot) {}

    lts::Picture run() {
        const Semantics& semantics = chart_.semantics;
        add("state", absl::StrJoin(picture_.configuration.emplace(leaves(snapshot_.cs)), ", "));
        std::span<const data::Value> cells = snapshot_.av;
        for (const data::Variable& variable : chart_.variables) {
            add(variable.name, variable.type->spell(cells.first(variable.type->width())));
            cells = cells.subspan(variable.type->width());
        }
        if (is_used(semantics.csa)) {
            add("CSa", spelled(leaves(snapshot_.csa), false, std::identity()));
        }
        for (std::size_t process = 0; process < chart_.processes.size(); ++process) {
            add_process(chart_.processes[process].root, snapshot_.processes[process]);
        }
        if (!semantics.outputs_each_step) {
            add_element("O", semantics.o, snapshot_.o);
        }
        if (semantics.several_inputs) {
            add_events("collected", snapshot_.collected, false);
        }
        add_timers();
        if (semantics.macro == Semantics::Macro::stable) {
            add("stable", data::boolean_type()->spell(data::Value{snapshot_.stable}));
        }
        return std::move(picture_);
    }

  private:
    std::vector<std::string> leaves(const States& states) const {
        std::vector<std::string> names;
        for (const StateId state : states) {
            if (chart_.states[state].children.empty()) {
                names.push_back(chart_.states[state].name);
            }
        }
        return names;
    }

    void add(std::string name, std::string value) { picture_.values.emplace_back(std::move(name), std::move(value)); }

    void add_events(std::string name, const Events& events, bool is_queue) {
        add(std::move(name),
            spelled(events, is_queue, [&](const Occurrence& one) { return chart_.spell(one.event, one.data); }));
    }

    void add_element(std::string name, const Element& element, const Events& events) {
        if (is_used(element)) {
            add_events(std::move(name), events, element.is_queue());
        }
    }

    void add_process(StateId root, const Mailbox& mailbox) {
        const std::string owner = chart_.processes.size() > 1 ? chart_.states[root].name + "." : "";
        add_element(owner + "IE", chart_.semantics.ie, mailbox.ie);
        add_element(owner + "IEa", chart_.semantics.iea, mailbox.iea);
        add_element(owner + "Ia", chart_.semantics.ia, mailbox.ia);
        const auto inside = std::span(chart_.states).subspan(root, chart_.states[root].end - root);
        if (std::ranges::any_of(inside, [](const State& state) { return !state.deferred.empty(); })) {
            add_events(owner + "deferred", mailbox.deferred, true);
        }
    }

    void add_timers() {
        std::map<std::string, int> uses;
        for (std::size_t timer = 0; timer < chart_.timers.size(); ++timer) {
            const std::string name = chart_.spell(chart_.timers[timer].event);
            const int use = ++uses[name];
            add(use == 1 ? fmt::format("timer {}", name) : fmt::format("timer {} #{}", name, use),
                spelled(snapshot_.timers[timer], true,
                        [&](std::uint64_t ticks) { return fmt::format("{} ms", ticks * chart_.tick); }));
        }
    }

    const Chart& chart_;
    const Snapshot& snapshot_;
    lts::Picture picture_;
};

}  // namespace

lts::Picture picture_of(const Chart& chart, const Snapshot& snapshot) { return Painter(chart, snapshot).run(); }

}  // namespace lockstep::machine::direct
