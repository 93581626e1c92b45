#include "notations/machine/random/random_text.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "notations/machine/random/random_data.hpp"
#include "notations/machine/random/random_tree.hpp"

// No expression has two operands that draw, since compilers differ in which they would evaluate first.

namespace lockstep::machine {
namespace {

using Sort = RandomData::Sort;

struct Signal {
    std::string name;
    std::optional<Sort> index;
    std::vector<Sort> data;
};

std::string block(const std::string& head, const std::string& body) {
    std::string text = head + " {\n";
    for (const char c : body) {
        text.append(text.back() == '\n' ? "    " : "").push_back(c);
    }
    return text + "}\n";
}

class Writer {
  public:
    Writer(Random& random, const Chart& tree) : random_(random), data_(random), chart_(tree) {}

    std::string run() {
        declare_data();
        declare_events();
        for (StateId id = 1; id < states_.size(); ++id) {
            if (!is_history(states_[id].kind)) {
                data_.states.push_back(states_[id].name);
            }
        }
        data_.has_old_values = semantics_.reset_ava != Semantics::OldValues::none;
        const std::string body = inside(0);
        data_.has_old_values = false;
        const std::string claims = properties();
        data_.declarations.emplace_back();
        return absl::StrJoin(data_.declarations, "\n") + body + claims;
    }

  private:
    void declare_data() {
        for (std::size_t i = random_.pick(std::array{0, 1, 1, 1, 2, 2, 3}); i > 0; --i) {
            const bool is_environment = random_.percent(15);
            const RandomData::Value variable{fmt::format("v{}", i), data_.sort(is_environment || i > 1)};
            const std::string value = random_.percent(50) ? " = " + data_.literal(variable.sort) : "";
            data_.declarations.push_back(fmt::format("{} {}: {}{}", is_environment ? "environment" : "var",
                                                     variable.text, variable.sort.name, value));
            data_.readable.push_back(variable);
            if (!is_environment) {
                variables_.push_back(variable);
            }
        }
        if (random_.percent(20)) {
            data_.add_function();
        }
    }

    Signal declare(std::string_view role, const std::string& name, unsigned data_percent) {
        Signal signal{name};
        std::string text = fmt::format("{} {}", role, name);
        if (random_.percent(12)) {
            signal.index = Sort{Sort::Kind::number, "0..1"};
            text += "[0..1]";
        }
        std::vector<std::string> types;
        while (types.size() < 2 && random_.percent(types.empty() ? data_percent : 15)) {
            types.push_back(signal.data.emplace_back(data_.sort(true)).name);
        }
        data_.declarations.push_back(types.empty() ? text : fmt::format("{}({})", text, absl::StrJoin(types, ", ")));
        return signal;
    }

    void declare_events() {
        for (std::size_t i = has_triggers_ ? random_.between(1, is_crowded_ ? 2 : 3) : 0; i > 0; --i) {
            inputs_.push_back(declare("input", fmt::format("i{}", i), 20));
        }
        for (std::size_t i = random_.between(1, 2); i > 0; --i) {
            internals_.push_back(declare("internal", fmt::format("e{}", i), 25));
        }
        for (std::size_t i = random_.between(1, 2); i > 0; --i) {
            outputs_.push_back(declare("output", fmt::format("o{}", i), 40));
        }
        if (is_crowded_) {
            data_.declarations.emplace_back("output mark[0..7]");
        }
        for (StateId id = 0; id < states_.size(); ++id) {
            if (states_[id].kind == Kind::rendezvous) {
                meetings_[id] = declare("internal", fmt::format("r{}", id), 50);
            }
        }
    }

    std::string send(const Signal& signal, bool has_constant_index) {
        std::string text = fmt::format("{} {}", random_.percent(60) ? "send" : "raise", signal.name);
        if (signal.index) {
            text +=
                fmt::format("[{}]", has_constant_index ? data_.literal(*signal.index) : data_.value(*signal.index, 1));
        }
        std::vector<std::string> values;
        values.reserve(signal.data.size());
        for (const Sort& sort : signal.data) {
            values.push_back(data_.value(sort, 1));
        }
        return values.empty() ? text + "\n" : fmt::format("{}({})\n", text, absl::StrJoin(values, ", "));
    }

    std::string action(bool may_nest) {
        if (may_nest && random_.percent(15)) {
            const std::string condition = data_.condition();
            std::string text = block("if " + condition, actions(1, 2, false));
            return random_.percent(60) ? text : text.erase(text.size() - 2) + block("} else", actions(1, 1, false));
        }
        if (!variables_.empty() && random_.percent(55)) {
            const RandomData::Value place = data_.place(variables_);
            return fmt::format("{} := {}\n", place.text, data_.value(place.sort));
        }
        const bool is_input = !inputs_.empty() && random_.percent(5);
        return send(random_.pick(is_input ? inputs_ : random_.percent(55) ? internals_ : outputs_), false);
    }

    std::string actions(std::size_t least, std::size_t most, bool may_nest = true) {
        std::string text;
        for (std::size_t i = random_.between(least, most); i > 0; --i) {
            text += action(may_nest);
        }
        return text;
    }

    const Signal& heard() {
        const unsigned internal_percent = semantics_.macro == Semantics::Macro::stable && !is_crowded_ ? 28 : 8;
        return random_.pick(random_.percent(3) ? outputs_ : random_.percent(internal_percent) ? internals_ : inputs_);
    }

    /// The names that it binds become readable.
    std::string pattern(const Signal& signal) {
        const auto match = [&](const Sort& sort) {
            if (random_.percent(25)) {
                return data_.literal(sort);
            }
            data_.readable.push_back({fmt::format("p{}", data_.readable.size()), sort});
            return data_.readable.back().text;
        };
        std::string text = signal.name;
        text += signal.index ? fmt::format("[{}]", match(*signal.index)) : "";
        std::vector<std::string> parts;
        parts.reserve(signal.data.size());
        for (const Sort& sort : signal.data) {
            parts.push_back(match(sort));
        }
        return parts.empty() ? text : fmt::format("{}({})", text, absl::StrJoin(parts, ", "));
    }

    /// The states of this kind that have `inner` in an operand.
    std::vector<StateId> around(StateId inner, Kind kind) const {
        std::vector<StateId> all;
        while (inner != 0) {
            inner = states_[inner].parent;
            if (states_[inner].kind == kind) {
                all.push_back(inner);
            }
        }
        return all;
    }

    std::string trigger(StateId source) {
        bool can_finish = false;
        data::for_each_use(chart_.finished(source), data::Op::active, [&](const data::Expr&) { can_finish = true; });
        if (can_finish && states_[source].kind != Kind::final && random_.percent(50)) {
            return "on done ";
        }
        if (!has_triggers_ || random_.percent(12)) {
            return "";
        }
        if (has_timers_ && random_.percent(25)) {
            return fmt::format("after {} ms ", 10 * random_.between(1, 3));
        }
        const Signal& first = heard();
        const std::string other = heard().name;
        if (other != first.name && random_.percent(20)) {
            if (random_.percent(35) && around(source, Kind::sync).empty()) {
                return fmt::format("on {} or {} ", first.name, other);
            }
            return fmt::format("on {} and {}{} ", pattern(first), other[0] == 'i' || first.name[0] == 'e' ? "not " : "",
                               other);
        }
        return random_.percent(2) ? fmt::format("on not {} ", first.name) : fmt::format("on {} ", pattern(first));
    }

    StateId any_within(StateId state) { return random_.between(state, states_[state].end - 1); }

    /// One state in `outer`, or several in its regions.
    std::string targets_in(StateId outer) {
        const StateId target = random_.between(outer + 1, states_[outer].end - 1);
        if (!is_concurrent(states_[target].kind) || random_.percent(40)) {
            return states_[target].name;
        }
        std::vector<std::string> names;
        for (const StateId child : states_[target].children) {
            if (names.size() < 2 || random_.percent(50)) {
                names.push_back(states_[any_within(child)].name);
            }
        }
        return absl::StrJoin(names, ", ");
    }

    /// The first transition of a state leads on to the next one, so that most states are reached.
    std::string near_target(StateId source, bool is_first) {
        const State& parent = states_[states_[source].parent];
        if (!is_exclusive(parent.kind) || (!is_first && random_.percent(50))) {
            return "";
        }
        const auto next = std::ranges::upper_bound(parent.children, source);
        const StateId sibling = !is_first                       ? random_.pick(parent.children)
                                : next == parent.children.end() ? parent.children.front()
                                                                : *next;
        const std::vector<StateId>& histories = states_[sibling].histories;
        return states_[!histories.empty() && random_.percent(75) ? random_.pick(histories) : sibling].name;
    }

    std::string transition(StateId source, bool is_first) {
        const std::size_t globals = data_.readable.size();
        const std::vector<StateId> hosts = around(source, Kind::rendezvous);
        const StateId host = !hosts.empty() && random_.percent(55) ? random_.pick(hosts) : 0;
        const Signal* meeting = host != 0 ? &meetings_.at(host) : nullptr;
        const bool receives =
            host != 0 && random_.percent(chart_.contains(host + 1, source) == (host % 2 == 0) ? 85 : 20);
        std::string head = receives ? fmt::format("on {} ", pattern(*meeting)) : trigger(source);
        if (random_.percent(head.empty() && has_triggers_ ? 90 : 25)) {
            head += fmt::format("when {} ", data_.condition());
        }
        if (random_.percent(head.empty() || is_crowded_ ? 30 : 12)) {
            head += fmt::format("priority {} ", static_cast<int>(random_.between(0, 3)) - 1);
        }
        const bool goes_far = meeting == nullptr && !is_first && random_.percent(45);
        const bool goes_in = states_[source].end > source + 1 && random_.percent(30);
        const std::string targets = goes_far ? targets_in(goes_in ? source : 0) : near_target(source, is_first);
        std::string body = is_crowded_ ? actions(0, 1) : actions(targets.empty() ? 1 : 0, 2);
        body += is_crowded_ ? fmt::format("send mark[{}]\n", marks_++ % 8) : "";
        if (meeting != nullptr && !receives) {
            const std::size_t place = random_.percent(50) ? 0 : body.size();
            body.insert(place, send(*meeting, true));
        }
        data_.readable.resize(globals);
        head += !targets.empty() ? "goto " + targets : head.empty() ? "when true" : "";
        head.erase(head.find_last_not_of(' ') + 1);
        return body.empty() ? head + "\n" : block(head, body);
    }

    std::string behaviour(StateId id) {
        std::string text;
        for (const char* word : {"entry", "exit"}) {
            text += random_.percent(id == 0 ? 5 : 12) ? block(word, actions(1, 2)) : "";
        }
        if (semantics_.drops_unheard && has_triggers_ && random_.percent(8)) {
            text += fmt::format("defer {}\n", heard().name);
        }
        const State& state = states_[id];
        const Kind outer = states_[state.parent].kind;
        const bool leads_on = state.kind == Kind::basic || (states_[state.parent].children.size() > 1 &&
                                                            (outer == Kind::compound || outer == Kind::interrupt));
        if (id != 0 && leads_on && (state.kind != Kind::final || random_.percent(40))) {
            text += transition(id, true);
        }
        while (id != 0 && random_.percent(state.kind == Kind::basic || is_crowded_ ? 30 : 18)) {
            text += transition(id, false);
        }
        return text;
    }

    /// Two copies of a component, which no other state names.
    std::string copies(StateId parent) {
        const std::string name = fmt::format("C{}", parent);
        const std::string first = has_triggers_ ? fmt::format("on {} ", heard().name) : "";
        data_.readable.push_back({"k", {Sort::Kind::number, "0..1"}});
        const std::string body = block(first + "when true", "own := not own\n" + actions(1, 1));
        data_.readable.pop_back();
        return block(fmt::format("component {}(k: 0..1)", name), "var own: bool\n" + body) +
               fmt::format("state copy{0}[n: 0..1] = {0}(n)\n", name);
    }

    std::string inside(StateId id) {
        const State& state = states_[id];
        std::string text = behaviour(id);
        const StateId initial = is_exclusive(state.kind) && random_.percent(15) ? any_within(id) : 0;
        for (StateId child = id + 1; child < state.end; child = states_[child].end) {
            text.append(child == initial ? "initial " : "").append(declaration(child));
        }
        return is_concurrent(state.kind) && random_.percent(6) ? text + copies(id) : text;
    }

    std::string declaration(StateId id) {
        const State& state = states_[id];
        std::string head = fmt::format("{} {}", keyword_of(state.kind), state.name);
        if (is_history(state.kind)) {
            const StateId target = any_within(random_.pick(states_[state.parent].children));
            return random_.percent(40) ? fmt::format("{} goto {}\n", head, states_[target].name) : head + "\n";
        }
        if (state.kind == Kind::rendezvous) {
            head += " on " + meetings_.at(id).name;
        } else if (state.kind == Kind::sync && has_triggers_ && random_.percent(50)) {
            head += " on " + heard().name;
        }
        const std::string body = inside(id);
        return body.empty() ? head + "\n" : block(head, body);
    }

    std::string properties() {
        static constexpr std::array patterns{"always {0}",
                                             "reachable {0}",
                                             "always stable implies {0}",
                                             "ctl AG EF {0}",
                                             "ctl AG ({0} implies AF {1})",
                                             "ltl G ({0} implies F {1})"};
        std::string text;
        for (std::size_t i = 1, count = random_.between(1, 2); i <= count; ++i) {
            const std::string first = data_.condition(1);
            const std::string second = random_.pick(data_.states);
            text +=
                fmt::format("property P{}: {}\n", i, fmt::format(fmt::runtime(random_.pick(patterns)), first, second));
        }
        return text;
    }

    Random& random_;
    RandomData data_;
    const Chart& chart_;
    const Semantics& semantics_ = chart_.semantics;
    const std::vector<State>& states_ = chart_.states;
    bool has_triggers_ = semantics_.en_events.mentions(Term::Op::pos);
    bool has_timers_ = random_.percent(25);

    /// With few events, and more transitions that send outputs, so that it shows which of them fire and in what order.
    bool is_crowded_ = random_.percent(40);
    std::vector<RandomData::Value> variables_;  // those that can be assigned
    std::vector<Signal> inputs_;
    std::vector<Signal> internals_;
    std::vector<Signal> outputs_;
    std::map<StateId, Signal> meetings_;
    std::size_t marks_ = 0;
};

}  // namespace

std::string random_text(Random& random, const Chart& tree) { return Writer(random, tree).run(); }

}  // namespace lockstep::machine
