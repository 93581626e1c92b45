#include "logic/property_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <unordered_map>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/scope.hpp"
#include "logic/mcf/checker.hpp"
#include "logic/mcf/parser.hpp"
#include "logic/temporal/checker.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/temporal/parser.hpp"

namespace lockstep::logic {
namespace {

/// Keeps the property's words, and its text with one space wherever there was space or a comment.
void keep_text(Property& property, const Location& location) {
    Diagnostics reported_before;
    data::Lexer lexer(location, reported_before);
    lexer.set_dialect(property.kind == Property::Kind::mcf ? data::Dialect::mcrl2 : data::Dialect::lockstep);
    std::size_t end = location.begin;
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        property.text += token.offset > end ? " " : "";
        property.text += printable(token.text);
        end = token.end();
        if (token.kind == data::TokenKind::word) {
            property.words.emplace_back(token.text);
        }
    }
}

void parse_formula(data::Parser& parser, Property& property) {
    property.kind = Property::Kind::mcf;
    property.mcf = std::make_shared<mcf::Claim>(mcf::parse_claim(parser));
}

void parse_body(data::Parser& parser, Property& property) {
    const Location start = parser.here();
    if (parser.accept("expect")) {
        parser.expect("fail", "a property that must not hold starts with 'expect fail'");
        property.expected_to_fail = true;
    }
    if (parser.accept("reachable")) {
        property.kind = Property::Kind::reachable;
        property.condition = temporal::parse_condition(parser);
    } else if (parser.accept("no")) {
        parser.expect("deadlock");
    } else if (parser.accept("mcf")) {
        parse_formula(parser, property);
    } else {
        temporal::parse_claim(parser, property);
    }
    keep_text(property, parser.since(start));
    parser.accept(";");
}

Property parse_named(data::Parser& parser) {
    data::Name name = parser.expect_name("the property's name");
    Property property{.name = std::move(name.text), .location = name.location};
    parser.expect(":", "a property is written 'property NAME: always EXPR'");
    parse_body(parser, property);
    note_declaration(name.location, SymbolKind::property, {}, parser.since(name.location));
    return property;
}

}  // namespace

Property parse_declaration(data::Parser& parser) {
    parser.expect("property", "a property is written 'property NAME: always EXPR'");
    return parse_named(parser);
}

std::vector<Property> parse_property_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    data::Parser parser(all_of(source), diagnostics);
    std::vector<Property> properties;
    do {
        properties.push_back(parse_declaration(parser));
        parser.recover([&] { return parser.at("property"); });
    } while (!parser.at_end());
    return properties;
}

Property parse_lone_property(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    data::Parser parser(all_of(source), diagnostics);
    Property property;
    if (parser.accept("property") || (!parser.at("mcf") && parser.at(":", 1))) {
        property = parse_named(parser);
    } else {
        parse_body(parser, property);
        property.name = property.text;
    }
    parser.expect_end("give each property its own --property");
    return property;
}

std::vector<Property> parse_formula_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    data::Parser parser(all_of(source), diagnostics);
    Property property{.name = printable(std::filesystem::path(source->name()).stem().string())};
    parser.set_dialect(data::Dialect::mcrl2);
    const Location start = parser.here();
    parse_formula(parser, property);
    keep_text(property, parser.since(start));
    property.location = start;
    parser.expect_end("an .mcf file holds one formula");
    return {std::move(property)};
}

void check_properties(std::span<Property> properties, const lts::Signature& signature, Diagnostics& diagnostics) {
    const data::Scope variables(signature.variables);
    const data::Scope& scope = signature.traits.names ? *signature.traits.names : variables;
    std::unordered_map<std::string, Location> declared;
    for (Property& property : properties) {
        if (property.location && property.location.text() == property.name) {
            const auto [first, added] = declared.try_emplace(property.name, property.location);
            if (!added) {
                diagnostics.error(
                    property.location, "a second property is named " + in_quotes(property.name),
                    fmt::format("the first is at {}:{}", first->second.source->name(), first->second.position().line));
            }
        }
        if (property.temporal && signature.traits.ignores_inputs &&
            std::ranges::count(property.words, "deadlock") > 0) {
            diagnostics.warning(property.temporal->written.location,
                                "'deadlock' is never true here, since this machine takes every input",
                                "'no deadlock' finds the states in which no input changes anything");
        }
        if (property.mcf) {
            mcf::check_claim(*property.mcf, signature, diagnostics);
        } else if (property.temporal) {
            temporal::check_claim(property, scope, signature.labels, diagnostics);
        } else if (property.kind == Property::Kind::reachable) {
            temporal::check_condition(property, scope, signature.labels, diagnostics);
        }
    }
}

}  // namespace lockstep::logic
