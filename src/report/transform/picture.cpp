#include "report/transform/picture.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "lts/dot_text.hpp"

namespace lockstep::report {
namespace {

using ArrowKind = Picture::Arrow::Kind;

std::string value_line(const metamodel::Feature& attribute, std::string_view value) {
    return fmt::format(
        "{} = \"{}\"", attribute.name,
        absl::StrReplaceAll(absl::string_view(value.data(), value.size()), {{{&transform::sequencer_mark, 1}, "#"}}));
}

void add_inputs(const metamodel::Model& model, Picture& picture) {
    const metamodel::Metamodel& metamodel = model.metamodel();
    for (transform::ObjectId object = 0; object < model.size(); ++object) {
        const metamodel::Class& type = metamodel.classes[model.class_of(object)];
        Picture::Box& box = picture.boxes.emplace_back(Picture::Box{fmt::format("i{}", object + 1), type.name});
        for (const metamodel::FeatureId id : type.features) {
            const metamodel::Feature& feature = metamodel.features[id];
            if (!feature.is_reference) {
                for (const std::string_view value : model.values(object, id)) {
                    box.values.push_back(value_line(feature, value));
                }
            } else if (feature.is_containment || !feature.opposite ||
                       (id <= *feature.opposite && !metamodel.features[*feature.opposite].is_containment)) {
                for (const transform::ObjectId target : model.targets(object, id)) {
                    picture.arrows.push_back({feature.is_containment ? ArrowKind::containment : ArrowKind::reference,
                                              object, target, feature.name});
                }
            }
        }
    }
}

void add_outputs(const transform::Run& run, Picture& picture) {
    const metamodel::Metamodel& metamodel = *run.transformation().metamodel;
    const std::size_t first = picture.boxes.size();
    for (transform::ObjectId object = 0; object < run.size(); ++object) {
        const metamodel::Class& type = metamodel.classes[run.class_of(object)];
        const transform::Firing firing = run.firing(run.maker_of(object));
        const transform::Rule& rule = rule_of(run.transformation(), firing.rule);
        Picture::Box& box =
            picture.boxes.emplace_back(Picture::Box{fmt::format("o{}", object + 1), type.name, {}, true, rule.name});
        for (const metamodel::FeatureId id : type.features) {
            const metamodel::Feature& feature = metamodel.features[id];
            const auto value = feature.is_reference ? std::nullopt : run.value(object, id);
            if (value && value != feature.default_value) {
                box.values.push_back(value_line(feature, *value));
            }
        }
        std::set<transform::ObjectId> sources;
        for (const transform::NodeId node : rule.match.nodes) {
            if (!rule.nodes[node].is_output && sources.insert(firing.objects[node]).second) {
                picture.arrows.push_back({ArrowKind::trace, firing.objects[node], first + object});
            }
        }
    }
    std::set<std::tuple<transform::ObjectId, metamodel::FeatureId, transform::ObjectId>> drawn;
    for (const transform::OutputLink& link : run.links()) {
        const metamodel::Feature& feature = metamodel.features[link.reference];
        if (drawn.emplace(link.source, link.reference, link.target).second) {
            picture.arrows.push_back({feature.is_containment ? ArrowKind::containment : ArrowKind::reference,
                                      first + link.source, first + link.target, feature.name});
        }
    }
}

std::string dot_text(std::string_view text) { return lts::dot_text(printable(text)); }

}  // namespace

Picture picture_of(const transform::Run& run, const transform::Contract& contract, const transform::Breach& breach) {
    Picture picture;
    add_inputs(run.inputs().model, picture);
    add_outputs(run, picture);
    for (std::size_t node = 0; node < contract.nodes.size(); ++node) {
        if (breach.objects[node] != transform::unbound) {
            const std::size_t first = contract.nodes[node].is_output ? run.inputs().model.size() : 0;
            picture.boxes[first + breach.objects[node]].role = contract.nodes[node].name;
        }
    }
    return picture;
}

std::string to_outline(const Picture& picture) {
    const std::size_t count = picture.boxes.size();
    std::vector<std::string> heads(count, "    ");
    std::vector<std::size_t> depths(count);
    std::vector<std::map<std::string, std::vector<std::string>>> links(count);
    std::vector<std::vector<std::string>> sources(count);
    for (const Picture::Arrow& arrow : picture.arrows) {
        if (arrow.kind == ArrowKind::trace) {
            sources[arrow.target].push_back(picture.boxes[arrow.source].name);
        } else if (arrow.kind == ArrowKind::containment && !picture.boxes[arrow.source].is_output) {
            depths[arrow.target] = depths[arrow.source] + 1;
            heads[arrow.target] += std::string(2 * depths[arrow.target], ' ') + arrow.label + ": ";
        } else {
            links[arrow.source][arrow.label].push_back(picture.boxes[arrow.target].name);
        }
    }
    std::string sides[2];
    for (std::size_t index = 0; index < count; ++index) {
        const Picture::Box& box = picture.boxes[index];
        std::vector<std::string> features = box.values;
        for (const auto& [reference, targets] : links[index]) {
            features.push_back(fmt::format("{} -> {}", reference, fmt::join(targets, " ")));
        }
        sides[box.is_output ? 1 : 0] +=
            printable(fmt::format(
                "{}{} {}{}{}{}", heads[index], box.name, box.type,
                features.empty() ? "" : fmt::format(" {{ {} }}", fmt::join(features, ", ")),
                box.is_output ? fmt::format(" by {} from {}", box.rule, fmt::join(sources[index], " ")) : "",
                box.role.empty() ? "" : "  <- " + box.role)) +
            "\n";
    }
    const auto side = [](std::string_view name, const std::string& lines) {
        return fmt::format("  {}:{}", name, lines.empty() ? " nothing\n" : "\n" + lines);
    };
    return side("Input", sides[0]) + side("Output", sides[1]);
}

std::string to_dot(const Picture& picture) {
    std::string text =
        "digraph run {\n"
        "  fontname=Helvetica;\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n"
        "  edge [fontname=Helvetica, fontsize=10];\n";
    for (const bool is_output : {false, true}) {
        text += fmt::format("  subgraph cluster_{0} {{\n    label={0};\n", is_output ? "output" : "input");
        for (const Picture::Box& box : picture.boxes) {
            std::vector<std::string> lines{fmt::format("{}: {}", box.role.empty() ? box.name : box.role, box.type)};
            lines.insert(lines.end(), box.values.begin(), box.values.end());
            std::ranges::transform(lines, lines.begin(), dot_text);
            if (box.is_output == is_output) {
                text += fmt::format("    {} [label=\"{}\"{}];\n", box.name, fmt::join(lines, "\\n"),
                                    box.role.empty() ? "" : ", color=firebrick, fillcolor=mistyrose, penwidth=2");
            }
        }
        text += "  }\n";
    }
    for (const Picture::Arrow& arrow : picture.arrows) {
        text +=
            fmt::format("  {} -> {} [{}];\n", picture.boxes[arrow.source].name, picture.boxes[arrow.target].name,
                        arrow.kind == ArrowKind::trace
                            ? "style=dashed, color=gray60, constraint=false"
                            : fmt::format("label=\"{}\"{}", dot_text(arrow.label),
                                          arrow.kind == ArrowKind::containment ? ", dir=both, arrowtail=diamond" : ""));
    }
    return text + "}\n";
}

}  // namespace lockstep::report
