#include "notations/scxml/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "lts/alphabet.hpp"
#include "lts/system.hpp"
#include "notations/machine/vocabulary.hpp"
#include "notations/scxml/grammar.hpp"

namespace lockstep::scxml {
namespace {

using machine::EventId;
using Role = machine::Event::Role;

bool has_prefix(std::string_view name, std::string_view prefix) {
    return name.starts_with(prefix) && (name.size() == prefix.size() || name[prefix.size()] == '.');
}

bool comes_from_platform(std::string_view name) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"done.state", "done.invoke", execution_error, communication_error},
        [&](std::string_view prefix) { return has_prefix(name, prefix); });
}

}  // namespace

bool is_event_name(std::string_view name) {
    return !name.empty() && name.find_first_of(" \t\n()[]{},|\"*") == std::string_view::npos &&
           name.find_first_of("?!#") != 0 && printable(name) == name;
}

void require_event_name(const Text& name) {
    if (!is_event_name(name.value)) {
        throw InputError(name.location, in_quotes(name.value) + " is no name for an event",
                         "a name is words with dots between them; spaces part the names that a transition takes");
    }
}

std::string plain_descriptor(std::string descriptor) {
    descriptor.resize(descriptor.size() - (descriptor.ends_with(".*") ? 2 : descriptor.ends_with('.') ? 1 : 0));
    return descriptor.empty() ? "*" : descriptor;
}

Events::Events(const Element& root, bool matches_prefixes, std::span<const std::string> labels)
    : matches_prefixes_(matches_prefixes) {
    for_each_element(root, [&](const Element& element) {
        for (const Text& word :
             element.is("transition") ? element.words("event") : element.words("defer", Namespace::ours)) {
            const std::string descriptor = plain_descriptor(word.value);
            if (descriptor != "*") {
                require_event_name({descriptor, word.location});
            }
            descriptors_.try_emplace(descriptor, Known{word.location});
            if (descriptor == word.value) {
                written_whole_.insert(descriptor);
            }
        }
    });
    if (root.ours("inputs") != nullptr) {
        listed_.emplace();
        for (const Text& word : root.words("inputs", Namespace::ours)) {
            require_event_name(word);
            listed_->try_emplace(word.value, Known{word.location});
        }
    }
    for (const std::string& label : labels) {
        if (is_event_name(label) && !lts::is_reserved_action(label) && label != lts::error_label) {
            labels_.insert(label);
        }
    }
    if (descriptors_.contains("*")) {
        tell_apart("*");
    }
}

bool Events::is_heard(const std::string& name) const { return descriptors_.contains("*") || is_awaited(name); }

bool Events::is_awaited(const std::string& name) const {
    for (std::size_t dot = name.find('.'); matches_prefixes_ && dot != std::string::npos;
         dot = name.find('.', dot + 1)) {
        if (descriptors_.contains(name.substr(0, dot))) {
            return true;
        }
    }
    return descriptors_.contains(name);
}

bool Events::has_descriptor_from(const std::string& start) const {
    const auto next = descriptors_.lower_bound(start);
    return next != descriptors_.end() && next->first.starts_with(start);
}

bool Events::may_concern(const std::string& start) const {
    const auto next = named_outputs_.lower_bound(start);
    return is_heard(start) || has_descriptor_from(start) || (next != named_outputs_.end() && next->starts_with(start));
}

void Events::tell_apart(const std::string& descriptor) {
    if (listed_ || comes_from_platform(descriptor) || (descriptor != "*" && !matches_prefixes_)) {
        return;
    }
    std::string name = descriptor == "*" ? "other" : descriptor + ".other";
    while (has_descriptor_from(name)) {
        name += '_';
    }
    others_.try_emplace(name, descriptors_.at(descriptor));
}

void Events::add_invocation(const std::string& name, machine::StateId state, const Location& location) {
    if (is_heard(name)) {
        invocations_.try_emplace(name, Known{location});
        invokers_[name].push_back(state);
    }
}

bool Events::is_input_by_default(const std::string& descriptor) const {
    const bool is_family = (descriptor == "error" || descriptor == "done") && !written_whole_.contains(descriptor);
    return descriptor != "*" && !is_family && !comes_from_platform(descriptor) && !generated_.contains(descriptor);
}

Events::Table Events::inputs() const {
    Table all = listed_.value_or(Table());
    for (const auto& [descriptor, known] : descriptors_) {
        if (!listed_ && is_input_by_default(descriptor)) {
            all.emplace(descriptor, known);
        }
    }
    for (const auto& [name, known] : others_) {
        const std::size_t dot = name.rfind('.');
        if (dot == std::string::npos || is_input_by_default(name.substr(0, dot))) {
            all.emplace(name, known);
        }
    }
    all.insert(invocations_.begin(), invocations_.end());
    return all;
}

void Events::start_round(machine::Chart& chart) {
    chart.events.clear();
    facts_.clear();
    std::set<std::string> taken;
    const auto label_for = [&](std::string label, std::string_view mark) {
        while (lts::is_reserved_action(label) || label == lts::error_label || taken.contains(label) ||
               (chart.semantics.several_inputs && label == machine::react_label)) {
            label.insert(0, mark);
        }
        return *taken.insert(std::move(label)).first;
    };
    const auto add = [&](const std::string& name, const std::string& label, Role role, Known& known) {
        checkpoint();
        known.id = chart.events.size();
        chart.events.push_back({label, known.location, role});
        facts_.push_back({name});
    };

    heard_ = inputs();
    for (auto& [name, known] : heard_) {
        add(name, label_for(name, "in."), Role::input, known);
        const bool is_given = labels_.contains(name) || (listed_ && listed_->contains(name));
        facts_.back().stands_for_others = others_.contains(name) && !generated_.contains(name);
        if (invokers_.contains(name) && !is_given && !generated_.contains(name)) {
            facts_.back().invokers = invokers_.at(name);
        }
    }
    for (auto& [name, known] : outputs_) {
        add(name, label_for(name, "out."), Role::output, known);
    }
    for (const std::string& label : labels_) {
        if (!taken.contains(label)) {
            add(label, label, Role::input, heard_[label]);
        }
    }
    for (auto& [name, known] : generated_) {
        if (!heard_.contains(name)) {
            add(name, name, Role::internal, heard_[name] = known);
        }
        known.id = heard_.at(name).id;
    }
    for (auto& [name, known] : relays_) {
        add(name, name + " due", Role::internal, known);
    }
}

EventId Events::learn(Table& table, const std::string& name, const Location& location) {
    const auto [entry, is_new] = table.try_emplace(name, Known{location});
    has_learnt_ = has_learnt_ || is_new;
    return entry->second.id;
}

EventId Events::generated(const std::string& name, const Location& location) {
    return learn(generated_, name, location);
}
EventId Events::relay(const std::string& name, const Location& location) { return learn(relays_, name, location); }

EventId Events::output(const std::string& name, const Location& location, bool is_name_known) {
    has_learnt_ = (is_name_known && named_outputs_.insert(name).second) || has_learnt_;
    return learn(outputs_, name, location);
}

std::vector<EventId> Events::matching(const std::string& descriptor) const {
    std::vector<EventId> found;
    const std::string start = descriptor == "*" ? "" : descriptor;
    for (auto next = heard_.lower_bound(start); next != heard_.end() && next->first.starts_with(start); ++next) {
        checkpoint();
        if (start.empty() || (matches_prefixes_ ? has_prefix(next->first, start) : next->first == start)) {
            found.push_back(next->second.id);
        }
    }
    return found;
}

void Events::report(Diagnostics& diagnostics) const {
    std::vector<std::string> names;
    Location first;
    for (const auto& [descriptor, known] : descriptors_) {
        if (descriptor != "*" && !comes_from_platform(descriptor) && !is_input_by_default(descriptor)) {
            names.push_back(in_quotes(generated_.contains(descriptor) ? descriptor : descriptor + ".*"));
            first = first && first.begin < known.location.begin ? first : known.location;
        }
    }
    if (!listed_ && labels_.empty() && !names.empty()) {
        diagnostics.warning(first, fmt::format("only the chart itself is taken to send {}", listed(names, "and")),
                            "to say what the environment can send, give <scxml> the attribute lockstep:inputs");
    }
}

}  // namespace lockstep::scxml
