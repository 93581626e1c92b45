#include "transform/xmi/read.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/xmi/rule_reader.hpp"

namespace lockstep::transform {
namespace {

using TargetKind = Elements::Target::Kind;

/// EMF may leave out the first index of a step, and may name the file's first root.
std::string full_path(std::string_view reference) {
    if (reference.starts_with('#')) {
        reference.remove_prefix(1);
    }
    if (!reference.starts_with("//") && !reference.starts_with("/0/")) {
        return std::string(reference);
    }
    std::string path;
    const std::vector<std::string> steps = absl::StrSplit(std::string(reference.substr(2)), '/', absl::SkipEmpty());
    for (const std::string& step : steps) {
        path.append("/").append(step).append(step.find('.') == std::string::npos ? ".0" : "");
    }
    return path;
}

bool has_word(std::string_view list, std::string_view word) { return std::ranges::count(xml::words(list), word) > 0; }

std::vector<std::string> word_list(std::string_view list) {
    const std::vector<std::string_view> all = xml::words(list);
    return {all.begin(), all.end()};
}

xml::Element transformation_model(const xml::Document& document, std::string_view language) {
    xml::Element root = document.root();
    if (root.name == "XMI" && !root.children().empty()) {  // a diagram may be saved after the model
        root = root.children().front();
    }
    if (root.name != "TransformationModel" || !root.uri.starts_with(fmt::format("http://{}/", language))) {
        throw InputError(root.location(), fmt::format("this is not a .{} file", language),
                         fmt::format("its root must be a TransformationModel of http://{}/2.0", language));
    }
    return root;
}

draft::Source read_source(const xml::Element& element, Elements& elements) {
    draft::Source source{.is_port = elements.type(element, "FilePort Sequential") == "FilePort",
                         .name = std::string(element.value("name")),
                         .metamodel_location = element.location(),
                         .group = std::string(element.value("groupName")),
                         .location = element.location()};
    if (source.is_port) {
        elements.expect(element, "name filePathURI", "metaModelId");
    } else {
        elements.expect(element, "name description previousSource outputFilePathURI groupName", "metaModelId hasRule");
    }
    source.path = element.value(source.is_port ? "filePathURI" : "outputFilePathURI");
    if (source.name.empty()) {
        source.name = element.value("description");
    }
    if (const auto metamodel = elements.child(element, "metaModelId")) {
        elements.expect(*metamodel, "metaModelURI metaModelName", "");
        source.metamodel_name = metamodel->value("metaModelName");
        source.metamodel_path = metamodel->value("metaModelURI");
        const auto path = metamodel->find("metaModelURI");
        source.metamodel_location = path ? path->location() : metamodel->location();
    }
    for (const std::string_view word : xml::words(element.value("previousSource"))) {
        if (const auto found = elements.find(word, TargetKind::source, element.find("previousSource")->location())) {
            source.previous.push_back(found->index);
        }
    }
    return source;
}

void warn_of_missing_packages(const std::vector<draft::Rule>& rules, Diagnostics& diagnostics) {
    for (const draft::Rule& rule : rules) {
        const auto bare = std::ranges::find(rule.nodes, "", &draft::Node::package);
        if (bare != rule.nodes.end()) {
            diagnostics.warning(bare->location, "this class has no packageName",
                                "it is found by its name alone, as are any others like it");
            return;
        }
    }
}

Specification read_expression(const xml::Element& element, std::size_t depth, Elements& elements,
                              Diagnostics& diagnostics) {
    if (depth > draft::max_term_depth) {
        throw InputError(element.location(),
                         fmt::format("this formula is nested more than {} deep", draft::max_term_depth));
    }
    Specification expression{.kind = Specification::Kind::part, .location = element.location()};
    const std::string_view type = elements.type(element, "ContractReference And Or Implies");
    if (type == "ContractReference") {
        elements.expect(element, "contract", "");
        if (const auto part = elements.follow(element, "contract", TargetKind::rule)) {
            expression.part = part->index;
        }
    } else if (!type.empty()) {
        elements.expect(element, "", "left right");
        expression.kind = type == "And"  ? Specification::Kind::all_of
                          : type == "Or" ? Specification::Kind::any_of
                                         : Specification::Kind::implication;
        for (const std::string_view side : {"left", "right"}) {
            if (const auto operand = elements.child(element, side)) {
                expression.operands.push_back(read_expression(*operand, depth + 1, elements, diagnostics));
            } else {
                diagnostics.error(element.location(), fmt::format("this {} has no {} operand", type, side));
            }
        }
    }
    return expression;
}

}  // namespace

void Elements::declare(const xml::Element& element, const std::string& path, const Target& target) {
    targets_.emplace(path, target);
    for (const xml::Attribute& attribute : element.attributes()) {
        if (attribute.name == "id" && !attribute.value.empty()) {
            targets_.emplace(attribute.value, target);
            if (target.kind != TargetKind::source) {
                targets_.emplace(fmt::format("{} {}", target.index, attribute.value), target);
            }
        }
    }
}

std::optional<Elements::Target> Elements::find(std::string_view reference, Target::Kind kind, const Location& location,
                                               std::optional<std::size_t> rule) {
    constexpr std::array<std::string_view, 4> kinds = {"a port or a layer", "a contract", "a class", "an attribute"};
    std::string key = full_path(reference);
    if (std::string own = fmt::format("{} {}", rule.value_or(0), key); rule && targets_.contains(own)) {
        key = std::move(own);
    }
    const auto [first, last] = targets_.equal_range(key);
    if (first == last) {
        diagnostics_.error(location, fmt::format("{} refers to nothing in this file", in_quotes(reference)),
                           "its target may have been deleted or moved");
    } else if (std::next(first) != last) {
        diagnostics_.error(location, fmt::format("several elements have the ID {}", in_quotes(reference)));
    } else if (first->second.kind != kind) {
        diagnostics_.error(location,
                           fmt::format("{} is not {}", in_quotes(reference), kinds[static_cast<std::size_t>(kind)]));
    } else {
        return first->second;
    }
    return std::nullopt;
}

std::optional<Elements::Target> Elements::follow(const xml::Element& element, std::string_view attribute,
                                                 Target::Kind kind, std::optional<std::size_t> rule) {
    if (const auto reference = element.find(attribute)) {
        return find(trimmed(reference->value), kind, reference->location(), rule);
    }
    diagnostics_.error(element.location(), fmt::format("this {} has no '{}'", element.name, attribute));
    return std::nullopt;
}

void Elements::expect(const xml::Element& element, std::string_view attributes, std::string_view children) {
    for (const xml::Attribute& attribute : element.attributes()) {
        if (attribute.uri.empty() && !has_word(attributes, attribute.name)) {
            diagnostics_.error(attribute.name_location(),
                               fmt::format("the attribute {} is not supported here", in_quotes(attribute.name)),
                               suggestion(attribute.name, word_list(attributes)));
        }
    }
    for (const xml::Element& inner : element.children()) {
        if (!xml::is_xmi(inner.uri) && !has_word(children, inner.name)) {
            diagnostics_.error(inner.location(),
                               fmt::format("the element {} is not supported here", in_quotes(inner.name)),
                               suggestion(inner.name, word_list(children)));
        }
    }
}

std::string_view Elements::type(const xml::Element& element, std::string_view types, std::string_view implied) {
    const auto written = element.type();
    const std::string_view name = written ? written->as_name().name : implied;
    if (has_word(types, name)) {
        return name;
    }
    diagnostics_.error(written ? written->location() : element.location(),
                       written ? fmt::format("the type {} is not supported here", in_quotes(name))
                               : fmt::format("this {} has no xsi:type", element.name),
                       "it must be " + listed(word_list(types), "or"));
    return {};
}

std::optional<xml::Element> Elements::child(const xml::Element& element, std::string_view name) {
    const std::vector<xml::Element> all = element.children(name);
    if (all.size() > 1) {
        diagnostics_.error(all[1].location(), fmt::format("only one '{}' may stand here", name));
    }
    return all.empty() ? std::nullopt : std::optional(all.front());
}

bool Elements::flag(const xml::Element& element, std::string_view name) {
    const auto written = element.find(name);
    if (written && written->value != "true" && written->value != "false") {
        diagnostics_.error(written->location(), fmt::format("'{}' must be true or false", name));
    }
    return !written || written->value != "false";
}

draft::Transformation read_dsltrans(const std::string& path, Diagnostics& diagnostics) {
    const auto document = xml::Document::from_file(path);
    const xml::Element root = transformation_model(document, "dsltrans");
    Elements elements(diagnostics);
    elements.expect(root, "", "source");
    const std::vector<xml::Element> sources = root.children("source");
    std::vector<RuleElement> rule_elements;
    std::vector<std::size_t> owners;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        elements.declare(sources[index], fmt::format("/@source.{}", index), {.index = index});
        const std::size_t first = owners.size();
        for (const xml::Element& rule : sources[index].children("hasRule")) {
            rule_elements.push_back({rule, fmt::format("/@source.{}/@hasRule.{}", index, owners.size() - first)});
            owners.push_back(index);
        }
    }
    draft::Transformation result{.file = path, .location = root.location(), .is_lenient = true};
    for (const xml::Element& source : sources) {
        result.sources.push_back(read_source(source, elements));
    }
    std::vector<draft::Rule> rules = read_rule_elements(rule_elements, false, elements, diagnostics);
    diagnostics.throw_if_errors();
    warn_of_missing_packages(rules, diagnostics);
    for (std::size_t index = 0; index < rules.size(); ++index) {
        result.sources[owners[index]].rules.push_back(std::move(rules[index]));
    }
    return result;
}

SyvoltFile read_syvolt(const std::string& path, Diagnostics& diagnostics) {
    const auto document = xml::Document::from_file(path);
    const xml::Element root = transformation_model(document, "syvolt");
    Elements elements(diagnostics);
    elements.expect(root, "", "hasProperty specification");
    std::vector<RuleElement> parts;
    for (const xml::Element& part : root.children("hasProperty")) {
        parts.push_back({part, fmt::format("/@hasProperty.{}", parts.size())});
    }
    SyvoltFile file{.parts = read_rule_elements(parts, true, elements, diagnostics)};
    for (const xml::Element& specification : root.children("specification")) {
        elements.expect(specification, "value", "abstractValue");
        // Of a text and a tree, the text counts.
        if (const std::string_view text = specification.value("value"); !trimmed(text).empty()) {
            file.specifications.push_back(
                {.text = std::string(text), .location = specification.find("value")->location()});
        } else if (const auto tree = elements.child(specification, "abstractValue")) {
            file.specifications.push_back(read_expression(*tree, 0, elements, diagnostics));
        }
    }
    diagnostics.throw_if_errors();
    return file;
}

}  // namespace lockstep::transform
