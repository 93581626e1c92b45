#include <algorithm>
#include <array>
#include <sstream>

#include "transform/samples.hpp"

namespace lockstep::transform::twin {
namespace {

/// Writes the parts of one rule or contract.
struct Printer {
    const Metamodel& metamodel;
    const std::vector<Node>& nodes;
    std::ostream& out;

    std::string name_of(FeatureId id) const { return id == tag ? "tag" : metamodel.features[id].name; }

    void print(const Term& term) const {
        out << '[';
        for (const Piece& piece : term) {
            out << (&piece == term.data() ? "" : " ");
            if (piece.kind == Piece::Kind::attribute) {
                out << nodes[piece.node].name << '.' << name_of(piece.attribute);
            } else if (piece.kind == Piece::Kind::wildcard) {
                out << '*';
            } else {
                out << (piece.text == std::string{sequencer_mark} ? "sequencer" : '"' + piece.text + '"');
            }
        }
        out << ']';
    }

    void print(const Node& node) const {
        out << ' ' << node.name << ": " << (node.is_exact ? "exactly " : "") << metamodel.classes[node.type].name
            << (node.port > 0 ? " of the second port" : "")
            << (node.seen_in ? " seen in L" + std::to_string(*node.seen_in) : "") << ';';
    }

    void print(const Pattern& pattern) const {
        for (const NodeId node : pattern.nodes) {
            print(nodes[node]);
        }
        for (const Link& link : pattern.links) {
            out << ' ' << nodes[link.source].name
                << (link.kind == Link::Kind::direct     ? " -" + name_of(link.reference) + "-> "
                    : link.kind == Link::Kind::indirect ? " contains "
                                                        : " traces to ")
                << nodes[link.target].name << ';';
        }
        for (const Condition& condition : pattern.conditions) {
            out << ' ';
            print(condition.left);
            out << std::array{" = ", " != ", " is set", " is unset"}[std::size_t(condition.kind)];
            if (condition.kind <= Condition::Kind::differ) {
                print(condition.right);
            }
            out << ';';
        }
        for (const auto* pairs : {&pattern.distinct, &pattern.same}) {
            for (const auto& [first, second] : *pairs) {
                out << ' ' << nodes[first].name << (pairs == &pattern.same ? " = " : " != ") << nodes[second].name
                    << ';';
            }
        }
    }

    void print(const Formula& formula, std::size_t depth) const {
        out << std::string(2 * depth, ' ')
            << std::array{"all of", "any of", "not", "some", "every", "one", "rooted in "}[std::size_t(formula.kind)]
            << (formula.kind == Formula::Kind::rooted ? metamodel.classes[formula.root].name : "");
        print(formula.pattern);
        out << '\n';
        for (const Formula& part : formula.parts) {
            print(part, depth + 1);
        }
    }

    void print(const Rule& rule) const {
        out << "  rule " << rule.name << "\n    match";
        print(rule.match);
        for (const NodeId witness : rule.witnesses) {
            out << " witness " << nodes[witness].name << ';';
        }
        for (const Pattern& pattern : rule.forbidden) {
            out << "\n    forbid";
            print(pattern);
        }
        for (const Creation& creation : rule.creations) {
            out << "\n    create";
            print(nodes[creation.node]);
            out << (creation.copy_of ? " copy of " + nodes[*creation.copy_of].name : "");
            for (const Assignment& assignment : creation.assignments) {
                out << ' ' << name_of(assignment.attribute) << " := ";
                print(assignment.term);
            }
        }
        out << (rule.links.empty() ? "" : "\n    link");
        print(Pattern{.links = rule.links});
        out << '\n';
    }
};

void print_class(const Metamodel& metamodel, ClassId id, std::ostream& out) {
    const metamodel::Class& type = metamodel.classes[id];
    out << (type.is_abstract ? "abstract class " : "class ") << type.name;
    for (const ClassId supertype : type.supertypes) {
        out << " < " << metamodel.classes[supertype].name;
    }
    for (const Feature& feature : metamodel.features) {
        if (feature.owner == id) {
            out << "\n  " << feature.name << (feature.is_containment ? " contains " : ": ")
                << (!feature.is_reference ? feature.type.name
                    : feature.target      ? metamodel.classes[*feature.target].name
                                          : "anything");
            for (const std::string& text : feature.type.literals) {
                out << ' ' << text;
            }
            out << " [" << feature.lower << ".."
                << (feature.upper == metamodel::unbounded ? "*" : std::to_string(feature.upper)) << ']'
                << (feature.opposite ? " opposite " + metamodel.features[*feature.opposite].name : "")
                << (feature.default_value ? " = " + *feature.default_value : "") << (feature.is_id ? " id" : "")
                << (feature.is_unique ? "" : " with repeats") << (feature.is_kept ? "" : " not kept");
        }
    }
    out << '\n';
}

}  // namespace

std::string show(const Sample& sample) {
    const Transformation& transformation = sample.transformation;
    const Metamodel& metamodel = *transformation.metamodel;
    std::ostringstream out;
    out << "LOCKSTEP_SEED=" << sample.seed << '\n';
    for (ClassId id = 0; id < metamodel.classes.size(); ++id) {
        print_class(metamodel, id, out);
    }
    for (const Port& port : transformation.ports) {
        out << "port " << port.name << ": " << metamodel.packages[port.packages[0]].name << '\n';
    }
    for (const Layer& layer : transformation.layers) {
        out << "layer " << layer.name << (layer.base ? " after " + transformation.layers[*layer.base].name : "")
            << '\n';
        for (const Rule& rule : layer.rules) {
            Printer{metamodel, rule.nodes, out}.print(rule);
        }
    }
    for (const Contract& assumption : sample.contracts.assumptions) {
        out << show(metamodel, assumption);
    }
    return out.str();
}

std::string show(const Metamodel& metamodel, const Contract& contract) {
    std::ostringstream out;
    out << contract.name << '\n';
    Printer{metamodel, contract.nodes, out}.print(contract.formula, 1);
    return out.str();
}

std::string show(const Inputs& inputs) {
    const metamodel::Model& model = inputs.model;
    std::ostringstream out;
    out << "input of " << model.size() << " objects\n";
    for (ObjectId object = 0; object < model.size(); ++object) {
        const metamodel::Class& type = model.metamodel().classes[model.class_of(object)];
        out << "  " << object << ": " << type.name << (object >= inputs.ends[0] ? " of the second port" : "");
        for (const FeatureId id : type.features) {
            const Feature& feature = model.metamodel().features[id];
            if (feature.is_reference) {
                for (const ObjectId target : model.targets(object, id)) {
                    out << ' ' << feature.name << "->" << target;
                }
            } else {
                for (const std::string_view text : model.values(object, id)) {
                    out << ' ' << feature.name << "=\"" << text << '"';
                }
            }
        }
        out << '\n';
    }
    return out.str();
}

}  // namespace lockstep::transform::twin
