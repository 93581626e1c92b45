#include "transform/prover/translation.hpp"

#include <algorithm>
#include <span>

#include "transform/prover/axioms.hpp"
#include "transform/prover/path_texts.hpp"

namespace lockstep::transform::prover {
namespace {

std::vector<NodeId> input_nodes(const Rule& rule) {
    std::vector<NodeId> nodes = rule.match.nodes;
    std::erase_if(nodes, [&](NodeId node) { return rule.nodes[node].is_output; });
    return nodes;
}

std::vector<Variable> variables_at(const std::vector<NodeId>& nodes, const Path& path, Path::Frame frame) {
    std::vector<Variable> variables(nodes.size());
    std::ranges::transform(nodes, variables.begin(), [&](NodeId node) { return path.at(frame, node); });
    return variables;
}

Sentence one_object(const Path& path, bool is_output, std::uint32_t left, std::uint32_t right) {
    Path::Pairs pairs;
    bool is_complete = true;
    Sentence sentence = truth_value(path.equality(is_output, left, right, pairs, is_complete));
    for (const auto& [one, other] : pairs) {
        sentence.add(same(one, other));
    }
    return sentence;
}

}  // namespace

Sentence Translation::translate(const Contract& contract) {
    Path path(vocabulary_);
    const Path::Frame frame = path.add_frame(contract.nodes, false);
    return translate(contract.formula, path, frame);
}

Sentence Translation::occurs(const Contract& contract) {
    Path path(vocabulary_);
    const Path::Frame frame = path.add_frame(contract.nodes, false);
    return some(contract.formula.pattern, path, frame, [](const Path&) { return Sentence(); });
}

Sentence Translation::translate(const Formula& formula, const Path& path, Path::Frame frame) {
    const auto holds = [&](const Path& inner) { return all_parts(formula, inner, frame); };
    switch (formula.kind) {
        case Formula::Kind::all_of:
            return holds(path);
        case Formula::Kind::negation:
            return !holds(path);
        case Formula::Kind::some:
            return some(formula.pattern, path, frame, holds);
        case Formula::Kind::every:
            return !some(formula.pattern, path, frame, [&](const Path& inner) { return !holds(inner); });
        case Formula::Kind::one:
            return exactly_one(formula, path, frame);
        case Formula::Kind::rooted:
            return is_rooted_in(formula.root, path.variable_count(), vocabulary_);
        case Formula::Kind::any_of:
            break;
    }
    std::vector<Sentence> parts;
    parts.reserve(formula.parts.size());
    for (const Formula& part : formula.parts) {
        parts.push_back(translate(part, path, frame));
    }
    return disjunction(std::move(parts));
}

Sentence Translation::all_parts(const Formula& formula, const Path& path, Path::Frame frame) {
    Sentence all;
    for (const Formula& part : formula.parts) {
        all.add(translate(part, path, frame));
    }
    return all;
}

Sentence Translation::exactly_one(const Formula& formula, const Path& path, Path::Frame frame) {
    const auto holds = [&](const Path& inner) { return all_parts(formula, inner, frame); };
    const auto has_another = [&](const Path& first) {
        Path outer = first;
        const Path::Frame again = outer.copy_frame(frame);
        const auto is_another = [&](const Path& both) {
            Sentence equal;
            for (const NodeId node : formula.pattern.nodes) {
                equal.add(one_object(both, (*frame.nodes)[node].is_output, both.at(frame, node), both.at(again, node)));
            }
            return conjunction({!equal, all_parts(formula, both, again)});
        };
        return conjunction({holds(first), some(formula.pattern, outer, again, is_another)});
    };
    return conjunction({some(formula.pattern, path, frame, holds), !some(formula.pattern, path, frame, has_another)});
}

Sentence Translation::some(const Pattern& pattern, const Path& outer, Path::Frame frame, const Body& body,
                           const std::map<NodeId, Variable>& fixed) {
    Path start = outer;
    if (!start.open(pattern, frame) || !std::ranges::all_of(fixed, [&](const auto& entry) {
            return start.unify_variables(start.at(frame, entry.first), entry.second);
        })) {
        return truth_value(false);
    }
    Sentence none;
    execution_.complete(std::move(start), [&](const Path& path) {
        ++path_count_;
        Sentence occurrence = demands(path, outer);
        if (!occurrence.is_false()) {
            for (Path::FiringRef firing = outer.firing_count(); firing < path.firing_count(); ++firing) {
                rules_used_[&pattern].insert(path.firing(firing).rule);
            }
            occurrence.add(body(path));
            none.add(!std::move(occurrence));
        }
    });
    return !std::move(none);
}

Sentence Translation::demands(const Path& path, const Path& outer) {
    Sentence sentence;
    for (Variable variable = 0; variable < path.variable_count(); ++variable) {
        if (variable >= outer.variable_count()) {
            if (path.variable(variable) == variable) {
                sentence.variables.emplace_back(variable, path.variable_sort(variable));
            }
        } else if (outer.variable(variable) == variable) {
            sentence.add(same(variable, path.variable(variable)));
            if (path.variable_sort(variable) != outer.variable_sort(variable)) {
                sentence.add(in_sort(variable, path.variable_sort(variable)));
            }
        }
    }
    for (Atom fact : std::span(path.facts).subspan(outer.facts.size())) {
        has_indirect_links_ = true;
        std::ranges::transform(fact.arguments, fact.arguments.begin(),
                               [&](Variable any) { return path.variable(any); });
        sentence.add(std::move(fact));
    }
    for (const Path::Use& use : std::span(path.uses).subspan(outer.uses.size())) {
        if (!sentence.is_false() && (!use.firing || path.representative(*use.firing) == *use.firing)) {
            add_demands(use, path, sentence);
        }
    }
    return sentence;
}

void Translation::add_demands(const Path::Use& use, const Path& path, Sentence& sentence) {
    const std::vector<Node>& nodes = *use.frame.nodes;
    const auto at = [&](NodeId node) { return path.at(use.frame, node); };
    for (const NodeId node : use.pattern->nodes) {
        if (!nodes[node].is_output && vocabulary_.transformation().ports.size() > 1) {
            sentence.add(related(vocabulary_.in_port(nodes[node].port), {at(node)}));
        }
    }
    for (const Link& link : use.pattern->links) {
        if (link.kind == Link::Kind::indirect) {
            has_indirect_links_ = true;
            sentence.add(related(vocabulary_.encloses(), {at(link.source), at(link.target)}));
        } else if (!nodes[link.target].is_output) {
            sentence.add(vocabulary_.link(at(link.source), link.reference, at(link.target)));
        }
    }
    for (const auto& [left, right] : use.pattern->distinct) {
        sentence.add(!one_object(path, nodes[left].is_output, at(left), at(right)));
    }
    for (const Condition& condition : use.pattern->conditions) {
        sentence.add(on_input(condition, use.frame, path, vocabulary_.metamodel()).value());
    }
    if (use.firing && !sentence.is_false()) {
        const RuleId id = path.firing(*use.firing).rule;
        const Rule& rule = rule_of(vocabulary_.transformation(), id);
        sentence.add(nothing_forbidden(rule, path, use.frame));
        if (!rule.witnesses.empty()) {
            sentence.add(is_chosen(id, variables_at(input_nodes(rule), path, use.frame)));
        }
    }
}

Sentence Translation::nothing_forbidden(const Rule& rule, const Path& path, Path::Frame frame) {
    Sentence sentence;
    for (const Pattern& forbidden : rule.forbidden) {
        sentence.add(!some(forbidden, path, frame, [](const Path&) { return Sentence(); }));
    }
    return sentence;
}

Atom Translation::is_chosen(RuleId id, std::vector<Variable> inputs) {
    const auto [entry, is_new] = choices_.try_emplace(id);
    if (is_new) {
        const Rule& rule = rule_of(vocabulary_.transformation(), id);
        std::vector<Sort> signature;
        for (const NodeId node : input_nodes(rule)) {
            signature.push_back(vocabulary_.sort_of(rule.nodes[node]));
        }
        entry->second = vocabulary_.add_relation(std::move(signature));
        unexplained_choices_.push_back(id);
    }
    return related(entry->second, std::move(inputs));
}

std::vector<Sentence> Translation::choice_axioms() {
    std::vector<Sentence> axioms;
    while (!unexplained_choices_.empty()) {
        const RuleId id = unexplained_choices_.back();
        unexplained_choices_.pop_back();
        add_choice_axioms(id, axioms);
    }
    return axioms;
}

void Translation::add_choice_axioms(RuleId id, std::vector<Sentence>& axioms) {
    const Rule& rule = rule_of(vocabulary_.transformation(), id);
    const std::vector<NodeId> inputs = input_nodes(rule);
    Path outer(vocabulary_);
    const Path::Frame frame = outer.add_frame(rule.nodes, true);
    const auto some_candidate = [&](const std::map<NodeId, Variable>& fixed, const Body& body) {
        const auto both = [&](const Path& path) {
            return conjunction({nothing_forbidden(rule, path, frame), body(path)});
        };
        return some(rule.match, outer, frame, both, fixed);
    };

    // Where there is a candidate, one is chosen.
    axioms.push_back(!some_candidate({}, [&](const Path& path) {
        Sentence chosen;
        std::vector<Variable> arguments = variables_at(inputs, path, frame);
        for (const NodeId witness : rule.witnesses) {
            const Variable variable = path.variable_count() + chosen.variables.size();
            chosen.variables.emplace_back(variable, vocabulary_.sort_of(rule.nodes[witness]));
            arguments[std::ranges::find(inputs, witness) - inputs.begin()] = variable;
        }
        chosen.add(is_chosen(id, std::move(arguments)));
        return !chosen;
    }));

    Sentence chosen;
    std::map<NodeId, Variable> fixed;
    std::vector<Variable> arguments;
    for (const NodeId node : inputs) {
        const Sort sort = vocabulary_.sort_of(rule.nodes[node]);
        fixed[node] = arguments.emplace_back(outer.add_variable(sort));
        chosen.variables.emplace_back(arguments.back(), sort);
    }
    chosen.add(is_chosen(id, std::move(arguments)));
    const auto never_chosen_where = [&](Sentence condition) {
        Sentence both = chosen;
        both.add(std::move(condition));
        axioms.push_back(!std::move(both));
    };

    // What is chosen is a candidate, and comes before all others.
    never_chosen_where(!some_candidate(fixed, [](const Path&) { return Sentence(); }));
    const std::map<NodeId, Variable> first = fixed;
    std::erase_if(fixed, [&](const auto& entry) { return std::ranges::count(rule.witnesses, entry.first) > 0; });
    never_chosen_where(some_candidate(fixed, [&](const Path& path) {
        Sentence in_order;
        for (const NodeId witness : std::vector(rule.witnesses.rbegin(), rule.witnesses.rend())) {
            const Variable ours = path.variable(first.at(witness));
            const Variable theirs = path.at(frame, witness);
            in_order = conjunction({std::move(in_order)});
            in_order.add(same(ours, theirs));
            in_order = disjunction({std::move(in_order), {.atoms = {related(vocabulary_.precedes(), {ours, theirs})}}});
        }
        return !in_order;
    }));
}

}  // namespace lockstep::transform::prover
