#include "notations/mcrl2/multi_actions.hpp"

#include <algorithm>
#include <utility>

#include "lts/alphabet.hpp"

namespace lockstep::mcrl2 {
namespace {

/// A filter that would be larger lets everything through.
constexpr std::size_t max_bags = 10'000;

std::span<const Node> all_but_last(const Node& node) { return std::span(node.parts).first(node.parts.size() - 1); }

std::vector<Value> families(std::span<const Node> names, std::vector<Value> others = {}) {
    std::ranges::transform(names, std::back_inserter(others), &Node::value);
    std::ranges::sort(others);
    return others;
}

}  // namespace

Value MultiActions::of(std::vector<Value> actions) {
    Names names(actions.size());
    std::ranges::transform(actions, names.begin(), [&](Value action) { return declaration(action).family; });
    std::ranges::sort(names);
    std::ranges::sort(actions);
    actions.insert(actions.begin(), terms_.add(names));
    return terms_.add(actions);
}

Value MultiActions::of(Value action) {
    const auto [entry, is_new] = singles_.try_emplace(action);
    return is_new ? entry->second = of(std::vector{action}) : entry->second;
}

std::optional<Value> MultiActions::join(Value a, Value b, Filter filter) {
    const auto [joinable, is_new] = joinable_.try_emplace(std::tuple(terms_[a][0], terms_[b][0], filter), true);
    if (is_new && filter != everything) {
        Names names;
        std::ranges::merge(terms_[terms_[a][0]], terms_[terms_[b][0]], std::back_inserter(names));
        std::erase_if(names, [&](Value name) { return filters_[filter].free.contains(name); });
        joinable->second = std::ranges::any_of(filters_[filter].bags,
                                               [&](const Names& bag) { return std::ranges::includes(bag, names); });
    }
    if (!joinable->second) {
        return std::nullopt;
    }
    const auto [joined, is_first] = joined_.try_emplace(std::pair(a, b));
    if (is_first) {
        std::vector<Value> all;
        std::ranges::merge(actions(a), actions(b), std::back_inserter(all));
        joined->second = of(std::move(all));
    }
    return joined->second;
}

/// Moves each group of actions that has the names on the left of the rule, and equal arguments, to `results` as one.
void MultiActions::replace(const Node& rule, std::vector<Value>& actions, std::vector<Value>& results) {
    const std::vector<Action>& declared = evaluator_.program.actions;
    for (const Value first : std::vector(actions)) {
        const std::vector<const Sort*>& sorts = declaration(first).sorts;
        const auto is_like_first = [&](Value action) {
            bool same = declaration(action).sorts == sorts;
            for (std::size_t i = 0; i < sorts.size() && same; ++i) {
                const auto [a, b] = std::pair(terms_[first][i + 1], terms_[action][i + 1]);
                same = is_undefined(a) || is_undefined(b)
                           ? is_undefined(a) && is_undefined(b)
                           : evaluator_.need(evaluator_.equal(a, b, *sorts[i], rule)) == 1;
            }
            return same;
        };
        std::vector<Value> rest = actions;
        const auto take = [&](const Node& name) {
            const auto found = std::ranges::find_if(
                rest, [&](Value action) { return declaration(action).family == name.value && is_like_first(action); });
            const bool is_there = found != rest.end();
            rest.erase(found, is_there ? found + 1 : found);
            return is_there;
        };
        if (std::ranges::all_of(all_but_last(rule), take)) {
            std::vector<Value> result(terms_[first].begin(), terms_[first].end());
            result[0] =
                std::ranges::find_if(declared,
                                     [&](const Action& action) {
                                         return action.family == rule.parts.back().value && action.sorts == sorts;
                                     }) -
                declared.begin();
            results.push_back(terms_.add(result));
            actions = std::move(rest);
        }
    }
}

std::optional<Value> MultiActions::transform(const Node& node, Value multi_action) {
    const std::span<const Node> set = all_but_last(node);
    const Term names = terms_[terms_[multi_action][0]];
    if (node.op == Op::allow) {
        const auto is_it = [&](const Node& member) { return std::ranges::equal(families(member.parts), names); };
        return names.empty() || std::ranges::any_of(set, is_it) ? std::optional(multi_action) : std::nullopt;
    }
    std::vector<Value> rest(actions(multi_action).begin(), actions(multi_action).end());
    std::vector<Value> results;
    for (const Node& member : set) {
        const Value name = member.parts[0].value;
        if (!std::ranges::binary_search(names, name)) {
            continue;
        }
        if (node.op == Op::block) {
            return std::nullopt;
        }
        if (node.op != Op::hide) {
            replace(member, rest, results);
            continue;
        }
        std::erase_if(rest, [&](Value action) {
            const bool is_hidden = declaration(action).family == name;
            for (const Value argument : is_hidden ? terms_[action] : Term()) {
                evaluator_.need(argument);
            }
            return is_hidden;
        });
    }
    results.insert(results.end(), rest.begin(), rest.end());
    return of(std::move(results));
}

std::optional<Value> MultiActions::apply(const Node& node, Value multi_action) {
    const std::pair<Value, Value> key(node.id, multi_action);
    const auto known = applied_.find(key);
    return known != applied_.end() ? known->second : applied_.emplace(key, transform(node, multi_action)).first->second;
}

std::optional<MultiActions::Passable> MultiActions::before(const Node& node, Filter outside) const {
    const std::span<const Node> set = all_but_last(node);
    if (node.op == Op::allow) {
        Passable allowed{{Names()}};
        for (const Node& member : set) {
            allowed.bags.insert(families(member.parts));
        }
        return allowed;
    }
    if (outside == everything || node.op == Op::block) {
        return std::nullopt;
    }
    const Passable& after = filters_[outside];
    Passable passable{.free = after.free};
    for (const Node& member : set) {
        if (node.op == Op::hide || after.free.contains(member.parts.back().value)) {
            for (const Node& name : member.parts) {
                passable.free.insert(name.value);
            }
        }
    }
    // Each name of a bag was there before, or was made by a rule.
    for (const Names& bag : after.bags) {
        std::set<Names> origins{Names()};
        for (const Value name : bag) {
            for (Names origin : std::exchange(origins, {})) {
                for (const Node& rule : set) {
                    if (rule.parts.back().value == name) {
                        origins.insert(families(all_but_last(rule), origin));
                    }
                }
                origin.insert(std::ranges::upper_bound(origin, name), name);
                origins.insert(std::move(origin));
                if (origins.size() + passable.bags.size() > max_bags) {
                    return Passable();
                }
            }
        }
        passable.bags.merge(origins);
    }
    return passable;
}

MultiActions::Filter MultiActions::inside(const Node& node, Filter outside) {
    const auto [entry, is_new] = inside_.try_emplace(std::pair<Value, Filter>(node.id, outside), outside);
    if (auto passable = is_new ? before(node, outside) : std::nullopt) {
        entry->second = passable->bags.empty() ? everything : filters_.size();
        filters_.push_back(std::move(*passable));
    }
    return entry->second;
}

std::string MultiActions::spell(Value multi_action) {
    std::vector<std::pair<std::string, std::vector<std::string>>> spelled;
    for (const Value action : actions(multi_action)) {
        const Action& declared = declaration(action);
        auto& [name, arguments] = spelled.emplace_back(declared.name, std::vector<std::string>());
        for (const Sort* sort : declared.sorts) {
            arguments.push_back(evaluator_.spell(terms_[action][arguments.size() + 1], *sort,
                                                 evaluator_.program.syntax.actions[terms_[action][0]]));
        }
    }
    std::ranges::sort(spelled);
    std::string text;
    for (const auto& [name, arguments] : spelled) {
        text += (text.empty() ? "" : "|") + lts::spell_label(name, arguments);
    }
    return text.empty() ? "tau" : text;
}

}  // namespace lockstep::mcrl2
