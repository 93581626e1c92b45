#include <algorithm>
#include <array>
#include <map>

#include "transform/drafter.hpp"

namespace lockstep::transform::twin {
namespace {

using Kind = Formula::Kind;

/// Turns the nodes of a rule, and what it says of them, into patterns of a contract.
class Retelling {
  public:
    Retelling(const Rule& rule, Drafter& draft) : rule_(rule), draft_(draft) {}

    /// Binds `nodes`, with the facts that speak of one of them and of no node that is not bound yet.
    Pattern take(const std::vector<NodeId>& nodes, const Pattern& facts, bool takes_all = false) {
        Pattern pattern;
        for (const NodeId id : nodes) {
            Node node = rule_.nodes[id];
            node.seen_in.reset();
            names_[id] = draft_.bind(pattern, node);
        }
        const auto rename = [&](const std::vector<NodeId*>& ids) {
            bool is_new = takes_all;
            for (NodeId* id : ids) {
                if (!names_.contains(*id)) {
                    return false;
                }
                is_new |= std::ranges::count(nodes, *id) > 0;
                *id = names_[*id];
            }
            return is_new;
        };
        for (Link link : facts.links) {
            if (rename({&link.source, &link.target})) {
                pattern.links.push_back(link);
            }
        }
        for (auto pair : facts.distinct) {
            if (rename({&pair.first, &pair.second})) {
                pattern.distinct.push_back(pair);
            }
        }
        for (Condition condition : facts.conditions) {
            std::vector<NodeId*> ids;
            for (Term* term : {&condition.left, &condition.right}) {
                for (Piece& piece : *term) {
                    if (piece.kind == Piece::Kind::attribute) {
                        ids.push_back(&piece.node);
                    }
                }
            }
            if (rename(ids)) {
                pattern.conditions.push_back(condition);
            }
        }
        return pattern;
    }

  private:
    const Rule& rule_;
    Drafter& draft_;
    std::map<NodeId, NodeId> names_;
};

/// Most of what is true of the objects of a firing.
Pattern facts_of(const Rule& rule, Random& random) {
    Pattern facts = rule.match;
    facts.links.insert(facts.links.end(), rule.links.begin(), rule.links.end());
    for (const Creation& creation : rule.creations) {
        for (const NodeId node : rule.match.nodes) {
            if (!rule.nodes[node].is_output && random.percent(80)) {
                facts.links.push_back({Link::Kind::trace, node, creation.node});
            }
        }
        for (const auto& [attribute, term, location] : creation.assignments) {
            const bool is_numbered = !term.empty() && term.back().text == std::string{sequencer_mark};
            if (random.percent(60)) {
                facts.conditions.push_back({Condition::Kind::equal, {reading(creation.node, attribute)}, term});
                if (is_numbered) {
                    facts.conditions.back().right.back() = {Piece::Kind::wildcard};
                }
            }
        }
        facts.nodes.push_back(creation.node);
    }
    return facts;
}

/// "Wherever the rule matches, there is what it makes", or "whatever looks made by it has such a cause".
Formula retell(const Rule& rule, Drafter draft) {
    Random& random = draft.random;
    const Pattern facts = facts_of(rule, random);
    const bool is_backwards = random.percent(25);
    const bool assumes_matched = random.percent(40);
    const bool assumes_witnesses = random.percent(70);
    std::array<std::vector<NodeId>, 2> halves;
    for (const NodeId node : facts.nodes) {
        const bool is_given = rule.nodes[node].is_output
                                  ? assumes_matched && std::ranges::count(rule.match.nodes, node) > 0
                                  : assumes_witnesses || std::ranges::count(rule.witnesses, node) == 0;
        halves[is_given == is_backwards ? 1 : 0].push_back(node);
    }
    Retelling retelling(rule, draft);
    Formula whole{Kind::every, retelling.take(halves[0], facts)};
    const bool excuses = !is_backwards && !rule.forbidden.empty() && random.percent(80);
    Formula either{Kind::any_of};
    for (const Pattern& forbidden : excuses ? rule.forbidden : std::vector<Pattern>()) {
        either.parts.push_back({Kind::some, retelling.take(forbidden.nodes, forbidden, true)});
    }
    Formula then{random.percent(25) ? Kind::one : Kind::some, retelling.take(halves[1], facts)};
    if (is_backwards && !rule.forbidden.empty()) {
        const Pattern& forbidden = rule.forbidden[0];
        then.parts.push_back({Kind::negation, {}, {{Kind::some, retelling.take(forbidden.nodes, forbidden, true)}}});
    }
    either.parts.push_back(then);
    whole.parts.push_back(excuses ? either : then);
    return whole;
}

/// Changes one thing, somewhere in the formula.
void mutate(Formula& formula, Drafter draft) {
    Random& random = draft.random;
    Pattern& pattern = formula.pattern;
    draft.scope.insert(draft.scope.end(), pattern.nodes.begin(), pattern.nodes.end());
    if (!formula.parts.empty() && (pattern.nodes.empty() || random.percent(50))) {
        mutate(formula.parts[random.below(formula.parts.size())], draft);
        return;
    }
    if (pattern.nodes.empty()) {
        return;
    }
    const NodeId node = random.pick(pattern.nodes);
    const auto drop = [&](auto& items) {
        if (!items.empty()) {
            items.erase(items.begin() + std::ptrdiff_t(random.below(items.size())));
        }
    };
    switch (random.below(9)) {
        case 0:
            return drop(pattern.links);
        case 1:
            return drop(pattern.conditions);
        case 2:
            return drop(pattern.distinct);
        case 3:
            return draft.add_condition(pattern, node);
        case 4:
            draft.nodes[node].is_exact = !draft.nodes[node].is_exact;
            return;
        case 5:
            draft.grow(pattern, draft.nodes[node].is_output);
            return;
        case 6:
            formula.kind = random.pick(std::array{Kind::some, Kind::one, Kind::one, Kind::every});
            return;
        case 7:
            if (const NodeId other = random.pick(draft.side(draft.nodes[node].is_output)); other != node) {
                (random.percent(50) ? pattern.same : pattern.distinct).emplace_back(other, node);
            }
            return;
        default:
            if (const auto link = draft.link_at(node)) {
                pattern.links.push_back(*link);
            }
    }
}

Formula rooted(Drafter& draft) {
    std::vector<ClassId> classes;
    for (ClassId type = 0; draft.metamodel.classes[type].package == 0; ++type) {
        classes.push_back(type);
    }
    return {.kind = Kind::rooted, .root = draft.random.pick(classes)};
}

Formula random_formula(Drafter draft, Kind kind, int depth, bool sees_output) {
    Random& random = draft.random;
    if (kind == Kind::rooted) {
        return rooted(draft);
    }
    Formula formula{kind};
    std::size_t parts = kind == Kind::negation || kind == Kind::every || (depth > 0 && random.percent(35)) ? 1 : 0;
    if (kind == Kind::all_of || kind == Kind::any_of) {
        parts = random.percent(90) ? 2 : random.below(2);
    } else if (kind != Kind::negation) {
        for (int count = random.percent(30) ? 2 : int(random.percent(92)); count > 0; --count) {
            const NodeId node = draft.grow(formula.pattern, sees_output && random.percent(50));
            const bool is_output = draft.nodes[node].is_output;
            if (const auto other = draft.any_of(draft.side(!is_output)); other && random.percent(70)) {
                formula.pattern.links.push_back(
                    {Link::Kind::trace, is_output ? *other : node, is_output ? node : *other});
            }
            if (random.percent(25)) {
                draft.add_condition(formula.pattern, node);
            }
        }
        if (const auto node = draft.any_of(draft.scope); node && formula.pattern.nodes.empty()) {
            draft.add_condition(formula.pattern, *node);
        }
    }
    constexpr std::array inner{Kind::some,   Kind::some,   Kind::some,     Kind::one,      Kind::every,
                               Kind::all_of, Kind::any_of, Kind::negation, Kind::negation, Kind::rooted};
    for (; parts > 0; --parts) {
        const Kind next = inner[random.below(depth > 1 ? inner.size() : 4)];
        formula.parts.push_back(random_formula(draft, next, depth - 1, sees_output));
    }
    return formula;
}

Formula random_claim(Drafter& draft) {
    Random& random = draft.random;
    const auto retold = [&] { return retell(random.pick(random.pick(draft.transformation.layers).rules), draft); };
    if (random.percent(25)) {
        constexpr std::array outer{Kind::every, Kind::every, Kind::every, Kind::negation, Kind::any_of, Kind::one};
        return random_formula(draft, random.pick(outer), 3, true);
    }
    Formula formula = retold();
    for (int count = random.pick(std::array{0, 0, 1, 1, 2}); count > 0; --count) {
        mutate(formula, draft);
    }
    if (random.percent(10)) {
        return {random.percent(50) ? Kind::all_of : Kind::any_of, {}, {formula, retold()}};
    }
    if (random.percent(10)) {
        return {Kind::any_of, {}, {{Kind::negation, {}, {random_formula(draft, Kind::some, 1, true)}}, formula}};
    }
    return formula;
}

/// A pattern that occurs in the run: each random addition stays only if it still does.
Pattern occurring_pattern(const NaiveRun& run, Drafter& draft) {
    Random& random = draft.random;
    Pattern kept;
    for (std::size_t tries = 0, size = random.between(2, 5); tries < 40; ++tries) {
        Pattern pattern = kept;
        const NodeId node = pattern.nodes.empty() ? 0 : random.pick(pattern.nodes);
        if (pattern.nodes.empty() || (pattern.nodes.size() < size && random.percent(40))) {
            draft.grow(pattern, random.percent(55));
        } else if (const bool is_output = draft.nodes[node].is_output; random.percent(25)) {
            draft.add_condition(pattern, node);
        } else if (const auto other = draft.any_of(draft.side(!is_output)); other && random.percent(50)) {
            pattern.links.push_back({Link::Kind::trace, is_output ? *other : node, is_output ? node : *other});
        } else if (const auto link = draft.link_at(node)) {
            pattern.links.push_back(*link);
        }
        if (!run.occurrences(draft.nodes, pattern, Binding(draft.nodes.size(), unbound)).empty()) {
            kept = pattern;
        }
        draft.nodes.resize(kept.nodes.size());
        draft.scope = kept.nodes;
    }
    return kept;
}

/// The formula if it holds there, or else its negation.
Formula made_true(const Formula& formula, const Contract& contract, const NaiveRun& run, Binding around = {}) {
    around.resize(contract.nodes.size(), unbound);
    return run.holds(contract, formula, around) ? formula : Formula{Kind::negation, {}, {formula}};
}

}  // namespace

Contracts contracts_broken_by(const NaiveRun& run, Random& random) {
    Contracts made = random_contracts(run.transformation(), random);
    for (Contract& assumption : made.assumptions) {
        assumption.formula = made_true(assumption.formula, assumption, run);
    }
    made.contracts.resize(3);
    for (Contract& contract : made.contracts) {
        contract.nodes.clear();
        Drafter draft{run.transformation(), random, contract.nodes};
        Formula truth{Kind::some, occurring_pattern(run, draft)};
        const Binding place =
            random.pick(run.occurrences(draft.nodes, truth.pattern, Binding(draft.nodes.size(), unbound)));
        for (std::size_t count = random.below(4); count > 0; --count) {
            const Kind kind = random.pick(std::array{Kind::some, Kind::some, Kind::one, Kind::every});
            const Formula part = random.percent(20) ? random_claim(draft) : random_formula(draft, kind, 1, true);
            truth.parts.push_back(made_true(part, contract, run, place));
        }
        contract.formula = {Kind::negation, {}, {truth}};
    }
    return made;
}

Contracts random_contracts(const Transformation& transformation, Random& random) {
    Contracts made;
    while (made.assumptions.size() < 2 && random.percent(30)) {
        Contract& assumption = made.assumptions.emplace_back();
        assumption.name = "assumption" + std::to_string(made.assumptions.size());
        constexpr std::array kinds{Kind::rooted, Kind::rooted, Kind::every, Kind::every, Kind::negation, Kind::some};
        assumption.formula = random_formula({transformation, random, assumption.nodes}, random.pick(kinds), 2, false);
    }
    while (made.contracts.size() < 6) {
        Contract& contract = made.contracts.emplace_back();
        contract.name = "contract" + std::to_string(made.contracts.size());
        Drafter draft{transformation, random, contract.nodes};
        contract.formula = random_claim(draft);
    }
    return made;
}

}  // namespace lockstep::transform::twin
