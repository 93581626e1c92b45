#include "transform/rule_resolver.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/pattern_builder.hpp"

namespace lockstep::transform {
namespace {

std::vector<bool> created_nodes(const draft::Rule& draft) {
    std::vector<bool> is_created(draft.nodes.size());
    for (NodeId node = 0; node < draft.nodes.size(); ++node) {
        is_created[node] = draft.nodes[node].kind == draft::Node::Kind::apply && !is_reused(draft, node);
    }
    return is_created;
}

class RuleResolver {
  public:
    RuleResolver(const draft::Rule& draft, std::vector<Node> nodes, const metamodel::Metamodel& metamodel,
                 Diagnostics& diagnostics)
        : draft_(draft),
          metamodel_(metamodel),
          diagnostics_(diagnostics),
          rule_{.name = draft.name, .nodes = std::move(nodes), .location = draft.location},
          is_created_(created_nodes(draft)),
          builder_(draft, rule_.nodes, is_created_, metamodel, diagnostics),
          homes_(draft.nodes.size()),
          models_(draft.nodes.size()) {}

    Rule resolve() {
        bool is_sound = true;
        for (const draft::Link& link : draft_.links) {
            is_sound = builder_.has_right_ends(link) && is_sound;
        }
        if (!is_sound) {
            return {};
        }
        place_nodes();
        for (const draft::Link& link : draft_.links) {
            if (link.kind == draft::Link::Kind::direct && !is_output(link.source) &&
                home_of(link) == homes_[link.source]) {
                builder_.narrow(link.source, link.reference, link.location);
            }
        }
        for (NodeId node = 0; node < draft_.nodes.size(); ++node) {
            builder_.narrow_by_attributes(node);
        }
        for (NodeId node = 0; node < draft_.nodes.size(); ++node) {
            is_created_[node] ? add_creation(node) : add_matched(node);
        }
        for (const draft::Link& link : draft_.links) {
            add_link(link);
        }
        for (const draft::Relation& relation : draft_.relations) {
            Condition condition = builder_.condition(relation);
            Home home = relation.forbidden_in;
            for (const NodeId node : nodes_read(condition)) {
                home = home ? home : homes_[node];
            }
            add_condition(std::move(condition), home);
        }
        for (auto& [model, pattern] : forbidden_) {
            rule_.forbidden.push_back(std::move(pattern));
        }
        return std::move(rule_);
    }

  private:
    /// The match model whose forbidden pattern holds something, or none for the positive pattern.
    using Home = std::optional<std::size_t>;

    bool is_output(NodeId node) const { return rule_.nodes[node].is_output; }
    Pattern& pattern(Home home) { return home ? forbidden_[*home] : rule_.match; }

    Home home_of(const draft::Link& link) const {
        const bool is_negative = link.is_negative || homes_[link.source] || homes_[link.target];
        return is_negative ? Home(draft_.nodes[link.source].model) : std::nullopt;
    }

    /// An apply node is in the match models that its backward links come from. It is negative if all of those are.
    void place_nodes() {
        for (NodeId node = 0; node < draft_.nodes.size(); ++node) {
            if (!is_output(node)) {
                models_[node].insert(draft_.nodes[node].model);
            }
            if (draft_.nodes[node].kind == draft::Node::Kind::negative) {
                homes_[node] = draft_.nodes[node].model;
            }
        }
        std::vector<bool> is_positive(draft_.nodes.size());
        for (const draft::Link& link : draft_.links) {
            if (link.kind == draft::Link::Kind::backward) {
                models_[link.target].insert(draft_.nodes[link.source].model);
                is_positive[link.target] = is_positive[link.target] || (!link.is_negative && !homes_[link.source]);
            }
        }
        for (NodeId node = 0; node < draft_.nodes.size(); ++node) {
            if (is_output(node) && !is_created_[node] && !is_positive[node]) {
                homes_[node] = *models_[node].begin();
                if (models_[node].size() > 1) {
                    diagnostics_.error(
                        rule_.nodes[node].location,
                        "negative backward links from several match models to one class are not supported");
                }
            }
        }
    }

    /// Whether the node has an object there.
    bool check_bound(NodeId node, Home home, const Location& location) {
        if (homes_[node] && homes_[node] != home) {
            diagnostics_.error(location, fmt::format("{} has no object here", in_quotes(rule_.nodes[node].name)),
                               "it is negative: the rule fires where there is no such object");
            return false;
        }
        return true;
    }

    void add_condition(Condition condition, Home home) {
        for (const NodeId node : nodes_read(condition)) {
            check_bound(node, home, condition.location);
        }
        pattern(home).conditions.push_back(std::move(condition));
    }

    void add_matched(NodeId node) {
        const Home home = homes_[node];
        pattern(home).nodes.push_back(node);
        if (draft_.nodes[node].kind == draft::Node::Kind::exists) {
            rule_.witnesses.push_back(node);
        }
        for (NodeId other = 0; other < node; ++other) {
            const Home both = home ? home : homes_[other];
            const auto is_shared = [&](std::size_t model) { return models_[other].contains(model); };
            if (std::ranges::any_of(models_[node], is_shared)) {
                builder_.keep_apart(other, node, pattern(both));
            }
        }
        for (const draft::Attribute& attribute : draft_.nodes[node].attributes) {
            if (auto condition = builder_.condition(node, attribute)) {
                add_condition(std::move(*condition), home);
            }
        }
    }

    void add_import(const draft::Link& link, Creation& creation) {
        const ClassId original = rule_.nodes[link.source].type;
        const ClassId copy = rule_.nodes[link.target].type;
        if (creation.copy_of) {
            diagnostics_.error(link.location, "an object can be the copy of only one other");
        } else if (!metamodel_.is_a(original, copy)) {
            diagnostics_.error(link.location,
                               fmt::format("the input's {} cannot be imported as the output's {}",
                                           metamodel_.classes[original].name, metamodel_.classes[copy].name),
                               "a copy keeps its class, so the output's metamodel must have that very class");
        }
        check_bound(link.source, std::nullopt, link.location);
        creation.copy_of = link.source;
    }

    void add_creation(NodeId node) {
        Creation creation{.node = node};
        for (const draft::Link& link : draft_.links) {
            if (link.kind == draft::Link::Kind::import && link.target == node) {
                add_import(link, creation);
            }
        }
        const metamodel::Class& type = metamodel_.classes[rule_.nodes[node].type];
        if (type.is_abstract && !creation.copy_of) {
            diagnostics_.error(rule_.nodes[node].location,
                               fmt::format("{} is abstract, so it cannot be created", type.name),
                               "name a subclass, or reuse an object through a backward link");
        }
        for (const draft::Attribute& given : draft_.nodes[node].attributes) {
            add_assignment(given, creation);
        }
        rule_.creations.push_back(std::move(creation));
    }

    void add_assignment(const draft::Attribute& given, Creation& creation) {
        if (given.kind != draft::Attribute::Kind::value) {
            diagnostics_.error(given.location, "a new object takes assignments, not conditions");
            return;
        }
        const auto feature = builder_.attribute(creation.node, given.name, given.location);
        if (!feature) {
            return;
        }
        if (creation.copy_of && *feature != tag) {
            diagnostics_.warning(given.location, "this assignment is ignored", "a copy keeps its original's values");
            return;
        }
        if (std::erase_if(creation.assignments, [&](const Assignment& old) { return old.attribute == *feature; }) > 0) {
            diagnostics_.warning(given.location, "this attribute is assigned twice", "the last value counts");
        }
        creation.assignments.push_back({*feature, builder_.assigned_term(given, *feature), given.location});
        for (const Piece& piece : creation.assignments.back().term) {
            if (piece.kind == Piece::Kind::attribute) {
                check_bound(piece.node, std::nullopt, given.location);
            }
        }
    }

    void add_link(const draft::Link& given) {
        using Kind = draft::Link::Kind;
        if (given.kind == Kind::import && !is_created_[given.target]) {
            diagnostics_.error(given.location, "a class with a backward link cannot also be imported");
        } else if (given.kind == Kind::same) {
            diagnostics_.error(given.location, "a rule cannot say that two objects are the same",
                               "use one name for both");
        } else if (given.kind == Kind::import || given.kind == Kind::may_be_same) {
            return;
        } else if (is_output(given.source) && given.is_negative) {
            diagnostics_.error(given.location, "a rule cannot test links between output objects");
        } else if (is_output(given.source)) {
            if (check_bound(given.source, std::nullopt, given.location) &&
                check_bound(given.target, std::nullopt, given.location)) {
                if (const auto link = builder_.link(given, true)) {
                    rule_.links.push_back(*link);
                }
            }
        } else if (!is_output(given.target) && models_[given.source] != models_[given.target]) {
            diagnostics_.error(given.location, "a link cannot join two match models");
        } else if (const auto link = builder_.link(given)) {
            pattern(home_of(given)).links.push_back(*link);
        }
    }

    const draft::Rule& draft_;
    const metamodel::Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    Rule rule_;
    std::vector<bool> is_created_;
    PatternBuilder builder_;
    std::vector<Home> homes_;
    std::vector<std::set<std::size_t>> models_;  // for each node
    std::map<std::size_t, Pattern> forbidden_;
};

}  // namespace

bool is_reused(const draft::Rule& draft, NodeId node) {
    return std::ranges::any_of(draft.links, [&](const draft::Link& link) {
        return link.kind == draft::Link::Kind::backward && link.target == node;
    });
}

Rule resolve_rule(const draft::Rule& draft, std::vector<Node> nodes, const metamodel::Metamodel& metamodel,
                  Diagnostics& diagnostics) {
    return RuleResolver(draft, std::move(nodes), metamodel, diagnostics).resolve();
}

}  // namespace lockstep::transform
