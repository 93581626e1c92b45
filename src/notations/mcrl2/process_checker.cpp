#include "notations/mcrl2/process_checker.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::mcrl2 {

void ProcessChecker::add(const Node& name, Overload overload) {
    std::vector<Overload>& known = names_[name.name];
    if (std::ranges::count(known, overload.domain, &Overload::domain) > 0) {
        throw InputError(name.location, in_quotes(name.name) + " is declared twice with the same sorts", "rename one");
    }
    known.push_back(std::move(overload));
    note_member(name.location, label_group);
}

void ProcessChecker::declare_action(const Node& declaration) {
    Action action{declaration.name};
    for (const Node& sort : declaration.parts) {
        action.sorts.push_back(program.sorts.resolve(sort));
    }
    add(declaration, {static_cast<Value>(program.actions.size()), action.sorts});
    action.family = names_[action.name].front().number;
    program.actions.push_back(std::move(action));
}

void ProcessChecker::declare_process(Process& process) {
    bind(process.parameters);
    Overload overload{~(&process - program.syntax.processes.data())};
    std::ranges::transform(process.parameters, std::back_inserter(overload.domain), &Node::sort);
    add(process.name, std::move(overload));
}

const std::vector<Overload>& ProcessChecker::meanings(const Node& name) const {
    note_member_use(name_in(name.location, name.name), label_group);
    if (const auto found = names_.find(name.name); found != names_.end()) {
        return found->second;
    }
    const auto keys = names_ | std::views::keys;
    throw InputError(name.location, "there is no action or process " + in_quotes(name.name),
                     suggestion(name.name, std::vector(keys.begin(), keys.end()), "declare it after 'act' or 'proc'"));
}

/// A parameter that is not assigned gets the variable of its name.
void ProcessChecker::check_assignments(Node& node) {
    const auto assigned = [&](const Node& parameter) {
        return std::ranges::find(node.parts, parameter.name, &Node::name);
    };
    const auto parameters_of = [&](Value number) -> auto& { return program.syntax.processes[~number].parameters; };
    std::vector<Value> candidates;
    for (const Overload& overload : meanings(node)) {
        if (overload.number < 0 && std::ssize(node.parts) == std::ranges::count_if(
                                                                 parameters_of(overload.number),
                                                                 [&](const Node& parameter) {
                                                                     return assigned(parameter) != node.parts.end();
                                                                 })) {
            candidates.push_back(overload.number);
        }
    }
    if (candidates.size() != 1) {
        throw InputError(node.location,
                         fmt::format("{} process {} has these parameters", candidates.empty() ? "no" : "more than one",
                                     in_quotes(node.name)),
                         "assign each parameter at most once, or give all the arguments in order");
    }
    std::vector<Node> arguments;
    for (const Node& parameter : parameters_of(candidates[0])) {
        if (const auto found = assigned(parameter); found != node.parts.end()) {
            note_use(found->location, parameter.location);
            arguments.push_back(std::move(found->parts[0]));
        } else if (const auto slot = slot_of(parameter.name)) {
            // The two must keep one name.
            note_member(parameter.location, "passed on");
            note_member(scope[*slot].location, "passed on");
            arguments.push_back({.location = node.location, .name = parameter.name});
        } else {
            throw InputError(node.location, "the parameter " + in_quotes(parameter.name) + " gets no value",
                             "assign it, since there is no variable of that name here");
        }
        require(arguments.back(), parameter.sort);
    }
    node.op = Op::instance;
    node.value = ~candidates[0];
    node.parts = std::move(arguments);
}

/// Gives each name the number of its family.
void ProcessChecker::check_action_sets(Node& node) {
    const bool replaces = node.op == Op::rename || node.op == Op::comm;
    std::map<Value, const Node*> replaced_by;
    for (Node& member : std::span(node.parts).first(node.parts.size() - 1)) {
        for (Node& name : member.parts) {
            name.value = meanings(name).front().number;
            if (name.value < 0) {
                throw InputError(name.location, in_quotes(name.name) + " is a process", "only actions belong here");
            }
            if (replaces && &name != &member.parts.back() &&
                replaced_by.emplace(name.value, &member).first->second != &member) {
                throw InputError(name.location, in_quotes(name.name) + " is on the left of two arrows", "keep one");
            }
        }
        if (!replaces) {
            continue;
        }
        std::set<bool> targets;  // for the sorts that the left names share, whether the new name takes them
        for (const Overload& overload : meanings(member.parts[0])) {
            const auto takes = [&](const Node& name) {
                return std::ranges::any_of(meanings(name), [&](const Overload& other) {
                    return other.number >= 0 && other.domain == overload.domain;
                });
            };
            if (std::all_of(member.parts.begin(), member.parts.end() - 1, takes)) {
                targets.insert(takes(member.parts.back()));
            }
        }
        if (targets != std::set{true}) {
            throw InputError(member.location, "these actions do not take the same sorts", "declare them alike");
        }
    }
}

void ProcessChecker::check_process(Node& node) {
    if (node.op == Op::assigning) {
        check_assignments(node);
    } else if (node.op == Op::name) {
        const Overload* chosen = choose(node, meanings(node));
        if (chosen == nullptr) {
            reject_arguments(node, meanings(node));
        }
        node.op = chosen->number < 0 ? Op::instance : Op::action;
        node.value = chosen->number < 0 ? ~chosen->number : chosen->number;
    } else if (node.op == Op::sum) {
        open_binder(node);
        check_process(node.parts[0]);
        scope.pop_back();
    } else if (node.op >= Op::allow) {
        check_action_sets(node);
        check_process(node.parts.back());
    } else {
        for (Node& part : node.parts) {
            node.op == Op::condition && &part == node.parts.data() ? require(part, boolean) : check_process(part);
        }
    }
}

}  // namespace lockstep::mcrl2
