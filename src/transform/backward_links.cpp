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

    /// Why no maker is left, if none is.
    std::optional<std::string> fault_of(const Rule& rule, NodeId id) {
        const Node& node = rule.nodes[id];
        const std::string& type = metamodel_.classes[node.type].name;
        if (node.seen_in != seen_in_ || is_seen_.empty()) {
            seen_in_ = node.seen_in;
            is_seen_.assign(transformation_.layers.size(), false);
            for (auto layer = node.seen_in; layer; layer = transformation_.layers[*layer].base) {
                is_seen_[*layer] = true;
            }
        }
        std::vector<ObjectMaker> left = copiers_;
        for (const ClassId made : classes_of(metamodel_, node)) {
            left.insert(left.end(), makers_[made].begin(), makers_[made].end());
        }
        std::erase_if(left, [&](const ObjectMaker& maker) { return !is_seen_[maker.layer]; });
        if (left.empty()) {
            return fmt::format("no earlier layer puts a {} into this output", type);
        }
        for (const Link& link : rule.match.links) {
            const Node& source = rule.nodes[link.source];
            if (link.target == id) {
                std::erase_if(left, [&](const ObjectMaker& maker) { return !can_trace(maker, source); });
            }
            if (left.empty()) {
                return fmt::format("none creates this {} from a {}", type, metamodel_.classes[source.type].name);
            }
        }
        for (const Condition& condition : rule.match.conditions) {
            if (condition.kind != Condition::Kind::equal || condition.left.size() != 1 ||
                condition.left[0].kind != Piece::Kind::attribute || condition.left[0].node != id) {
                continue;
            }
            const FeatureId attribute = condition.left[0].attribute;
            const std::string example = in_quotes(left.front().rule->name);
            std::erase_if(left, [&](const ObjectMaker& maker) { return !can_meet(maker, attribute, condition.right); });
            if (left.empty()) {
                std::string wanted;
                for (const Piece& piece : condition.right) {
                    wanted += piece.kind == Piece::Kind::literal ? piece.text : "*";
                }
                return fmt::format("{} creates such a {}, but without the {} {}", example, type,
                                   attribute == tag ? "tag" : metamodel_.features[attribute].name, in_quotes(wanted));
            }
        }
        return std::nullopt;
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
