#include "transform/prover/execution.hpp"

#include <algorithm>

#include "transform/prover/path_texts.hpp"

namespace lockstep::transform::prover {
namespace {

constexpr std::uint64_t steps_per_effort = 100;

using GoalKind = Path::Goal::Kind;

const Creation* creation_of(const Rule& rule, NodeId node) {
    const auto found = std::ranges::find(rule.creations, node, &Creation::node);
    return found == rule.creations.end() ? nullptr : &*found;
}

}  // namespace

Execution::Execution(Vocabulary& vocabulary, const ProofSettings& settings, Budget& budget)
    : vocabulary_(vocabulary),
      transformation_(vocabulary.transformation()),
      prunes_(settings.prunes),
      steps_left_(std::min(settings.effort, UINT64_MAX / steps_per_effort) * steps_per_effort),
      budget_(budget),
      linkers_(vocabulary.metamodel().features.size()) {
    for (LayerId layer = 0; layer < transformation_.layers.size(); ++layer) {
        for (RuleId id{layer, 0}; id.index < transformation_.layers[layer].rules.size(); ++id.index) {
            const Rule& rule = rule_of(transformation_, id);
            for (const Creation& creation : rule.creations) {
                makers_.push_back({id, &creation,
                                   creation.copy_of ? vocabulary.anything()
                                                    : vocabulary.sort_of(std::vector{rule.nodes[creation.node].type})});
            }
            for (const Link& link : rule.links) {
                linkers_[link.reference].push_back({id, link.source, link.target});
                if (const std::optional<FeatureId> back = vocabulary.metamodel().features[link.reference].opposite) {
                    linkers_[*back].push_back({id, link.target, link.source});
                }
            }
        }
    }
}

void Execution::complete(Path path, const std::function<void(const Path&)>& visit) {
    Paths open;
    open.push_back(std::move(path));
    while (!open.empty()) {
        budget_.poll([] { return "building path conditions"; });
        if (steps_left_ == 0) {
            throw Stopped("because there are too many path conditions for this effort");
        }
        --steps_left_;
        Path next = std::move(open.back());
        open.pop_back();
        if (!settle(next)) {
            continue;
        }
        if (next.goals.empty()) {
            visit(next);
        } else {
            Paths branches = branch(next);
            std::move(branches.rbegin(), branches.rend(), std::back_inserter(open));
        }
    }
}

/// Drops the goals that need no choice. Layers come first: once they are in order, no object depends on itself.
bool Execution::settle(Path& path) const {
    for (const GoalKind kind : {GoalKind::seen, GoalKind::condition}) {
        bool is_possible = true;
        std::erase_if(path.goals, [&](const Path::Goal& goal) {
            const std::optional<Path::Origin>& origin = path.origin(path.at(goal.frame, goal.node));
            if (goal.kind != kind || !origin || !is_possible) {
                return false;
            }
            if (kind == GoalKind::seen) {
                is_possible = !goal.frame.is_rule || transformation_.includes((*goal.frame.nodes)[goal.node].seen_in,
                                                                              path.firing(origin->firing).rule.layer);
            } else if (prunes_) {
                const auto sentence = on_input(*goal.condition, goal.frame, path, vocabulary_.metamodel());
                is_possible = !sentence || !sentence->is_false();
            }
            return true;
        });
        if (!is_possible) {
            return false;
        }
    }
    return !prunes_ || keeps_apart(path);
}

bool Execution::keeps_apart(const Path& path) const {
    Path::Pairs pairs;
    for (const Path::Use& use : path.uses) {
        for (const auto& [left, right] : use.pattern->distinct) {
            const bool is_output = (*use.frame.nodes)[left].is_output;
            const std::uint32_t one = path.at(use.frame, left);
            const std::uint32_t other = path.at(use.frame, right);
            bool is_complete = true;
            pairs.clear();
            if ((is_output || one == other) && path.equality(is_output, one, other, pairs, is_complete) &&
                is_complete && pairs.empty()) {
                return false;
            }
        }
    }
    return true;
}

/// Takes the goal that is likely to leave the fewest choices.
Execution::Paths Execution::branch(Path& path) {
    const auto rank = [&](const Path::Goal& goal) {
        const bool is_made = path.origin(path.at(goal.frame, goal.node)).has_value();
        if (goal.kind == GoalKind::link) {
            return is_made || path.origin(path.at(goal.frame, goal.link->source)) ? 2 : 3;
        }
        // An object that a rule reuses is narrowed down by its tag and its traces.
        return goal.kind == GoalKind::seen ? (goal.frame.is_rule ? 1 : 4) : is_made ? 0 : 5;
    };
    const auto best = std::ranges::min_element(path.goals, {}, rank);
    const Path::Goal goal = *best;
    if (goal.kind == GoalKind::seen) {
        return by_maker(path, goal);
    }
    path.goals.erase(best);
    return goal.kind == GoalKind::trace ? by_trace(path, goal) : by_link(path, goal);
}

Execution::Paths Execution::by_trace(const Path& path, const Path::Goal& goal) const {
    const Variable source = path.at(goal.frame, goal.link->source);
    const Path::Firing& firing = path.firing(path.origin(path.at(goal.frame, goal.node))->firing);
    const Rule& rule = rule_of(transformation_, firing.rule);
    Paths paths;
    for (const NodeId node : rule.match.nodes) {
        if (rule.nodes[node].is_output) {
            continue;
        }
        const Variable matched = path.at(firing.frame, node);
        if (matched == source) {
            return {path};
        }
        if (vocabulary_.meet(path.variable_sort(matched), path.variable_sort(source)) != empty_sort) {
            paths.emplace_back(path).unify_variables(matched, source);
        }
    }
    return paths;
}

Execution::Paths Execution::by_link(const Path& path, const Path::Goal& goal) {
    const Path::ObjectRef source = path.at(goal.frame, goal.link->source);
    const Path::ObjectRef target = path.at(goal.frame, goal.link->target);
    Paths paths;
    for (const Linker& linker : linkers_[goal.link->reference]) {
        const Rule& rule = rule_of(transformation_, linker.rule);
        const std::pair<Path::ObjectRef, NodeId> ends[] = {{source, linker.source}, {target, linker.target}};
        std::optional<Path::FiringRef> firing;
        const bool fits = std::ranges::all_of(ends, [&](const auto& end) {
            const Creation* const creation = creation_of(rule, end.second);
            const std::optional<Path::Origin>& origin = path.origin(end.first);
            if (creation != nullptr && origin) {
                firing = origin->firing;
                return origin->creation == creation;
            }
            return (creation != nullptr && creation->copy_of) ||
                   vocabulary_.meet(path.object_sort(end.first), vocabulary_.sort_of(rule.nodes[end.second])) !=
                       empty_sort;
        });
        if (!fits) {
            continue;
        }
        Path next = path;
        firing = firing ? firing : next.fire(linker.rule);
        if (firing && std::ranges::all_of(ends, [&](const auto& end) {
                const Creation* const creation = creation_of(rule, end.second);
                return next.unify_objects(end.first, creation != nullptr
                                                         ? next.add_created(*firing, *creation)
                                                         : next.at(next.firing(*firing).frame, end.second));
            })) {
            paths.push_back(std::move(next));
        }
    }
    add_copied_links(path, goal, paths);
    return paths;
}

void Execution::add_copied_links(const Path& path, const Path::Goal& goal, Paths& paths) const {
    for (const Maker& maker : makers_) {
        // Each end is the top of the import, or inside it.
        for (unsigned inner = 0; maker.creation->copy_of && inner < 4; ++inner) {
            Path next = path;
            const std::optional<Path::FiringRef> firing = next.fire(maker.rule);
            if (!firing) {
                break;
            }
            const Path::ObjectRef source = next.add_created(*firing, *maker.creation, (inner & 1) != 0);
            const Path::ObjectRef target = next.add_created(*firing, *maker.creation, (inner & 2) != 0);
            next.facts.push_back(vocabulary_.link(next.original(*next.origin(source)), goal.link->reference,
                                                  next.original(*next.origin(target))));
            if (next.unify_objects(source, next.at(goal.frame, goal.link->source)) &&
                next.unify_objects(target, next.at(goal.frame, goal.link->target))) {
                paths.push_back(std::move(next));
            }
        }
    }
}

Execution::Paths Execution::by_maker(const Path& path, const Path::Goal& goal) const {
    const Path::ObjectRef object = path.at(goal.frame, goal.node);
    Paths paths;
    for (const Maker& maker : makers_) {
        if (vocabulary_.meet(maker.sort, path.object_sort(object)) == empty_sort) {
            continue;
        }
        for (int inner = 0; inner < (maker.creation->copy_of ? 2 : 1); ++inner) {
            Path next = path;
            const std::optional<Path::FiringRef> firing = next.fire(maker.rule);
            if (firing && next.unify_objects(object, next.add_created(*firing, *maker.creation, inner == 1))) {
                paths.push_back(std::move(next));
            }
        }
    }
    return paths;
}

}  // namespace lockstep::transform::prover
