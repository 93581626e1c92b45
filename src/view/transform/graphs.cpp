#include "view/transform/graphs.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "transform/text/print.hpp"

namespace lockstep::view {
namespace {

using transform::Formula;
using transform::Link;
using transform::NodeId;
using transform::Pattern;

/// A graph that is being drawn. Its boxes are known by their numbers.
class Sheet {
  public:
    explicit Sheet(const Origin& origin) : origin_(origin) {}

    std::size_t box(std::optional<std::size_t> parent, const std::string& label, const std::string& classes,
                    const Location& location = {}, const std::string& tag = "") {
        boxes_.push_back({{"id", id_of(boxes_.size())},
                          {"parent", parent ? Json(id_of(*parent)) : Json()},
                          {"label", label},
                          {"class", classes},
                          {"tag", tag},
                          {"place", origin_.place(location)},
                          {"details", Json::array()}});
        return boxes_.size() - 1;
    }

    void detail(std::size_t box, const std::string& text, const Location& location = {}) {
        boxes_[box]["details"].push_back(
            {{"id", fmt::format("d{}", details_++)}, {"label", text}, {"place", origin_.place(location)}});
    }

    void arrow(std::size_t source, std::size_t target, const std::string& label, const std::string& classes,
               const Location& location = {}, const std::string& tooltip = "") {
        arrows_.push_back({{"id", fmt::format("e{}", arrows_.size())},
                           {"source", id_of(source)},
                           {"target", id_of(target)},
                           {"label", label},
                           {"class", classes},
                           {"tooltip", tooltip.empty() ? label : tooltip},
                           {"place", origin_.place(location)}});
    }

    Json graph() const { return {{"nodes", boxes_}, {"edges", arrows_}}; }

    static std::string id_of(std::size_t box) { return fmt::format("b{}", box); }

  private:
    const Origin& origin_;
    Json boxes_ = Json::array();
    Json arrows_ = Json::array();
    std::size_t details_ = 0;
};

/// Draws the patterns of one rule or contract.
class PatternSheet : public Sheet {
  public:
    PatternSheet(std::span<const transform::Node> nodes, const metamodel::Metamodel& metamodel, const Origin& origin)
        : Sheet(origin), nodes_(nodes), metamodel_(metamodel) {}

    std::size_t node(std::size_t parent, NodeId id, const std::string& classes, const std::string& tag = "") {
        const transform::Node& node = nodes_[id];
        const std::string& type = metamodel_.classes[node.type].name;
        // A name that is the class's with a number, as in a `.dsltrans` file, says both.
        const std::string stem = node.name.substr(0, node.name.find_last_not_of("0123456789") + 1);
        const std::string label = !node.is_exact && absl::EqualsIgnoreCase(stem, type)
                                      ? type + node.name.substr(stem.size())
                                      : fmt::format("{}: {}{}", node.name, node.is_exact ? "exact " : "", type);
        drawn_[id] = box(parent, label, classes, node.location, tag);
        return drawn_[id];
    }

    void link(const Link& link, const std::string& classes, std::optional<std::size_t> target = {}) {
        const bool is_trace = link.kind == Link::Kind::trace;
        const bool is_direct = link.kind == Link::Kind::direct;
        arrow(drawn_.at(link.source), target.value_or(drawn_.at(link.target)),
              is_direct ? metamodel_.features[link.reference].name : (is_trace ? "" : "contains"),
              classes + (is_direct ? "" : (is_trace ? " trace" : " dashed")), link.location,
              to_text(link, nodes_, metamodel_));
    }

    /// What a pattern says of its nodes, which are drawn. What it says of others alone is written in its box.
    void facts(std::size_t box, const Pattern& pattern, const std::string& classes = "") {
        const std::set<NodeId> own(pattern.nodes.begin(), pattern.nodes.end());
        std::map<NodeId, std::size_t> repeated;
        for (const Link& one : pattern.links) {
            if (own.contains(one.target)) {
                link(one, classes);
            } else if (own.contains(one.source)) {
                // An arrow back up would have to go round both boxes.
                if (!repeated.contains(one.target)) {
                    const transform::Node& outer = nodes_[one.target];
                    repeated[one.target] = Sheet::box(box, outer.name, "", one.location, "again");
                }
                link(one, classes, repeated.at(one.target));
            } else {
                detail(box, to_text(one, nodes_, metamodel_), one.location);
            }
        }
        for (const transform::Condition& condition : pattern.conditions) {
            const auto subject =
                std::ranges::find(condition.left, transform::Piece::Kind::attribute, &transform::Piece::kind);
            detail(subject != condition.left.end() && own.contains(subject->node) ? drawn_.at(subject->node) : box,
                   to_text(condition, nodes_, metamodel_), condition.location);
        }
        for (const std::string& identity : identities_in(pattern, nodes_, metamodel_)) {
            detail(box, identity);
        }
    }

    void creation(std::size_t parent, const transform::Creation& creation) {
        const std::size_t made = node(parent, creation.node, "pass", creation.copy_of ? "copy" : "new");
        if (creation.copy_of) {
            detail(made, "a copy of " + nodes_[*creation.copy_of].name);
        }
        for (const transform::Assignment& assignment : creation.assignments) {
            const bool is_tag = assignment.attribute == transform::tag;
            detail(made,
                   fmt::format("{} = {}", is_tag ? "@tag" : metamodel_.features[assignment.attribute].name,
                               to_text(assignment.term, nodes_, metamodel_)),
                   assignment.location);
        }
    }

    /// Returns its box.
    std::size_t formula(const Formula& whole) {
        const bool is_none = whole.kind == Formula::Kind::negation && whole.parts[0].kind == Formula::Kind::some;
        const Formula& shown = is_none ? whole.parts[0] : whole;
        const bool is_every = shown.kind == Formula::Kind::every;
        const std::size_t own = box(std::nullopt, is_none ? "There is no" : heading(shown), "",
                                    whole.location ? whole.location : shown.location, shown.name);
        boxes[&whole] = boxes[&shown] = own;
        for (const NodeId id : shown.pattern.nodes) {
            const bool is_output = nodes_[id].is_output;
            node(own, id, is_none ? "fail dashed" : (is_output ? "pass" : "accent"), is_output ? "output" : "");
        }
        facts(own, shown.pattern, is_none ? "fail" : "");
        const bool is_quantifier = is_every || shown.kind == Formula::Kind::some || shown.kind == Formula::Kind::one;
        const std::string word = is_every ? "holds" : (is_quantifier ? "where" : "");
        // `for all` mostly has one part that only joins others.
        const bool is_joined = is_quantifier && shown.parts.size() == 1 && shown.parts[0].parts.size() > 1 &&
                               shown.parts[0].kind == Formula::Kind::all_of && shown.parts[0].name.empty();
        if (is_joined) {
            boxes[shown.parts.data()] = own;
        }
        for (const Formula& part : is_joined ? shown.parts[0].parts : shown.parts) {
            arrow(own, formula(part), word, "part");
        }
        return own;
    }

    std::map<const Formula*, std::size_t> boxes;

  private:
    std::string heading(const Formula& formula) const {
        switch (formula.kind) {
            case Formula::Kind::all_of:
                return formula.parts.empty() ? "True" : "All of";
            case Formula::Kind::any_of:
                return formula.parts.empty() ? "False" : "Any of";
            case Formula::Kind::negation:
                return "Not";
            case Formula::Kind::some:
                return formula.pattern.nodes.empty() ? "Condition" : "There is";
            case Formula::Kind::every:
                return formula.pattern.nodes.empty() ? "If" : "For all";
            case Formula::Kind::one:
                return "There is exactly one";
            case Formula::Kind::rooted:
                break;
        }
        return "Rooted in " + metamodel_.classes[formula.root].name;
    }

    std::span<const transform::Node> nodes_;
    const metamodel::Metamodel& metamodel_;
    std::map<NodeId, std::size_t> drawn_;
};

}  // namespace

Json rule_graph(const transform::Rule& rule, const metamodel::Metamodel& metamodel, const Origin& origin) {
    PatternSheet sheet(rule.nodes, metamodel, origin);
    const std::size_t match = sheet.box(std::nullopt, "Match", "", rule.location);
    const std::size_t apply = sheet.box(std::nullopt, "Apply", "");
    for (const NodeId id : rule.match.nodes) {
        if (rule.nodes[id].is_output) {
            sheet.node(apply, id, "", "reused");
        } else if (std::ranges::count(rule.witnesses, id) > 0) {
            sheet.node(match, id, "warning", "exists");
        } else {
            sheet.node(match, id, "accent");
        }
    }
    sheet.facts(match, rule.match);
    for (const Pattern& forbidden : rule.forbidden) {
        const std::size_t unless = sheet.box(match, "Unless", "negative dashed");
        for (const NodeId id : forbidden.nodes) {
            sheet.node(unless, id, "fail dashed");
        }
        sheet.facts(unless, forbidden, "fail");
    }
    for (const transform::Creation& creation : rule.creations) {
        sheet.creation(apply, creation);
    }
    for (const Link& link : rule.links) {
        sheet.link(link, "pass");
    }
    if (std::ranges::count(rule.match.links, Link::Kind::trace, &Link::kind) == 0) {
        sheet.arrow(match, apply, "", "part");
    }
    return sheet.graph();
}

Json contract_graph(const transform::Contract& contract, const metamodel::Metamodel& metamodel, const Origin& origin,
                    const Formula* marked) {
    PatternSheet sheet(contract.nodes, metamodel, origin);
    sheet.formula(contract.formula);
    Json graph = sheet.graph();
    if (marked != nullptr) {
        graph["nodes"][sheet.boxes.at(marked)]["class"] = "broken";
    }
    return graph;
}

Json counterexample_graph(const report::Refutation& refutation, const Origin& origin) {
    using Kind = report::Picture::Arrow::Kind;
    const transform::Run& run = *refutation.run;
    const std::size_t inputs = refutation.inputs->model.size();
    Sheet sheet(origin);
    const std::size_t input = sheet.box(std::nullopt, "Input", "", {}, inputs == 0 ? "nothing" : "");
    const std::size_t output = sheet.box(std::nullopt, "Output", "", {}, run.size() == 0 ? "nothing" : "");
    const std::size_t first = output + 1;
    for (std::size_t index = 0; const report::Picture::Box& box : refutation.picture.boxes) {
        const std::size_t own = sheet.box(box.is_output ? output : input, fmt::format("{}: {}", box.name, box.type),
                                          box.role.empty() ? "" : "fail", {}, box.role.empty() ? "" : "as " + box.role);
        for (const std::string& value : box.values) {
            sheet.detail(own, value);
        }
        if (box.is_output) {
            const transform::Firing firing = run.firing(run.maker_of(index - inputs));
            sheet.detail(own, "by " + box.rule, rule_of(run.transformation(), firing.rule).location);
        }
        ++index;
    }
    for (const report::Picture::Arrow& arrow : refutation.picture.arrows) {
        sheet.arrow(first + arrow.source, first + arrow.target, arrow.label,
                    arrow.kind == Kind::trace ? "trace" : (arrow.kind == Kind::containment ? "containment" : ""));
    }
    if (std::ranges::count(refutation.picture.arrows, Kind::trace, &report::Picture::Arrow::kind) == 0) {
        sheet.arrow(input, output, "", "part");
    }
    return sheet.graph();
}

}  // namespace lockstep::view
