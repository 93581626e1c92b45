#include "transform/backward_links.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/names.hpp"

namespace lockstep::transform {
namespace {

std::string_view literal_of(const Piece& piece) {
    return piece.kind == Piece::Kind::literal ? std::string_view(piece.text) : std::string_view();
}

/// Judged by the literals at their ends. No two literals of a term are neighbours.
bool may_read_alike(const Term& first, const Term& second) {
    const auto is_fixed = [](const Term& term) { return term.size() == 1 && term[0].kind == Piece::Kind::literal; };
    if (first.empty() || second.empty()) {
        return std::ranges::all_of(first.empty() ? second : first,
                                   [](const Piece& piece) { return literal_of(piece).empty(); });
    }
    if (is_fixed(first) && is_fixed(second)) {
        return first[0].text == second[0].text;
    }
    const auto covers = [&](const Term& longer, const Term& shorter, bool at_end) {
        return !is_fixed(shorter) && (at_end ? literal_of(longer.back()).ends_with(literal_of(shorter.back()))
                                             : literal_of(longer.front()).starts_with(literal_of(shorter.front())));
    };
    return (covers(first, second, false) || covers(second, first, false)) &&
           (covers(first, second, true) || covers(second, first, true));
}

struct ObjectMaker {
    LayerId layer = 0;
    const Rule* rule = nullptr;
    const Creation* creation = nullptr;
};

class BackwardLinkCheck {
  public:
    BackwardLinkCheck(const Transformation& transformation, Diagnostics& diagnostics)
        : transformation_(transformation), metamodel_(*transformation.metamodel), diagnostics_(diagnostics) {}

    void run() {
        // A layer that runs several times has its warning only if it holds of each run.
        std::map<std::size_t, Diagnostic> faults;
        std::set<std::size_t> satisfied;
        for (LayerId layer = 0; layer < transformation_.layers.size(); ++layer) {
            for (const Rule& rule : transformation_.layers[layer].rules) {
                for (const NodeId node : rule.match.nodes) {
                    const Location& location = rule.nodes[node].location;
                    if (const auto fault = rule.nodes[node].is_output ? fault_of(rule, node) : std::nullopt) {
                        faults[location.begin] = {
                            .location = location,
                            .message = fmt::format("no earlier rule can satisfy this backward link, so {} never fires",
                                                   in_quotes(rule.name)),
                            .hint = *fault};
                    } else {
                        satisfied.insert(location.begin);
                    }
                }
                for (const Creation& creation : rule.creations) {
                    (creation.copy_of ? copiers_ : makers_[rule.nodes[creation.node].type])
                        .push_back({layer, &rule, &creation});
                }
            }
        }
        for (const auto& [offset, fault] : faults) {
            if (!satisfied.contains(offset)) {
                diagnostics_.warning(fault.location, fault.message, fault.hint);
            }
        }
    }

  private:
    bool can_trace(const ObjectMaker& maker, const Node& source) const {
        return std::ranges::any_of(maker.rule->match.nodes, [&](NodeId id) {
            const Node& matched = maker.rule->nodes[id];
            return !matched.is_output && matched.port == source.port &&
                   share_class(classes_of(metamodel_, matched), classes_of(metamodel_, source));
        });
    }

    bool can_meet(const ObjectMaker& maker, FeatureId attribute, const Term& wanted) const {
        if (maker.creation->copy_of && attribute != tag) {
            return true;
        }
        const auto assignment = std::ranges::find(maker.creation->assignments, attribute, &Assignment::attribute);
        const Term written = assignment == maker.creation->assignments.end() ? Term() : assignment->term;
        const std::string fallback = attribute == tag ? "" : metamodel_.features[attribute].default_value.value_or("");
        return may_read_alike(written, wanted) ||
               (!fallback.empty() && may_read_alike(written, {}) && may_read_alike({{.text = fallback}}, wanted));
    }

    /// The first of the match's links and then conditions that the maker's objects cannot meet, by its number.
    std::optional<std::size_t> obstacle(const ObjectMaker& maker, const Rule& rule, NodeId id) const {
        std::size_t number = 0;
        for (const Link& link : rule.match.links) {
            if (link.target == id && !can_trace(maker, rule.nodes[link.source])) {
                return number;
            }
            ++number;
        }
        for (const Condition& condition : rule.match.conditions) {
            const Term& left = condition.left;
            if (condition.kind == Condition::Kind::equal && left.size() == 1 &&
                left[0].kind == Piece::Kind::attribute && left[0].node == id &&
                !can_meet(maker, left[0].attribute, condition.right)) {
                return number;
            }
            ++number;
        }
        return std::nullopt;
    }

    std::string describe_obstacle(const ObjectMaker& maker, const Rule& rule, const std::string& type,
                                  std::size_t number) const {
        if (number < rule.match.links.size()) {
            const ClassId source = rule.nodes[rule.match.links[number].source].type;
            return fmt::format("none creates this {} from a {}", type, metamodel_.classes[source].name);
        }
        const Condition& condition = rule.match.conditions[number - rule.match.links.size()];
        const FeatureId attribute = condition.left[0].attribute;
        std::string wanted;
        for (const Piece& piece : condition.right) {
            wanted += piece.kind == Piece::Kind::literal ? piece.text : "*";
        }
        return fmt::format("{} creates such a {}, but without the {} {}", in_quotes(maker.rule->name), type,
                           attribute == tag ? "tag" : metamodel_.features[attribute].name, in_quotes(wanted));
    }

    /// If no maker will do, what stops the one that comes closest.
    std::optional<std::string> fault_of(const Rule& rule, NodeId id) {
        const Node& node = rule.nodes[id];
        if (node.seen_in != seen_in_ || is_seen_.empty()) {
            seen_in_ = node.seen_in;
            is_seen_.assign(transformation_.layers.size(), false);
            for (auto layer = node.seen_in; layer; layer = transformation_.layers[*layer].base) {
                is_seen_[*layer] = true;
            }
        }
        const ObjectMaker* closest = nullptr;
        std::size_t furthest = 0;
        const auto will_do = [&](const ObjectMaker& maker) {
            if (!is_seen_[maker.layer]) {
                return false;
            }
            const auto number = obstacle(maker, rule, id);
            if (number && (closest == nullptr || *number > furthest)) {
                closest = &maker;
                furthest = *number;
            }
            return !number;
        };
        const auto is_made = [&](ClassId type) { return std::ranges::any_of(makers_[type], will_do); };
        if (std::ranges::any_of(classes_of(metamodel_, node), is_made) || std::ranges::any_of(copiers_, will_do)) {
            return std::nullopt;
        }
        const std::string& type = metamodel_.classes[node.type].name;
        return closest == nullptr ? fmt::format("no earlier layer puts a {} into this output", type)
                                  : describe_obstacle(*closest, rule, type, furthest);
    }

    const Transformation& transformation_;
    const metamodel::Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    std::map<ClassId, std::vector<ObjectMaker>> makers_;
    std::vector<ObjectMaker> copiers_;  // which may make an object of any class
    std::optional<LayerId> seen_in_;
    std::vector<bool> is_seen_;  // for each layer, whether `seen_in_` includes it
};

}  // namespace

void check_backward_links(const Transformation& transformation, Diagnostics& diagnostics) {
    BackwardLinkCheck(transformation, diagnostics).run();
}

}  // namespace lockstep::transform
