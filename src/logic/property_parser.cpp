#include "logic/property_parser.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <unordered_map>

#include "base/text.hpp"
#include "data/expr_parser.hpp"

namespace lockstep::logic {
namespace {

/// The tokens at `location`, with one space wherever there was space or a comment.
std::string on_one_line(const Location& location) {
    Diagnostics reported_before;
    data::Lexer lexer(location, reported_before);
    std::string line;
    std::size_t end = location.begin;
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        line += token.offset > end ? " " : "";
        line += token.text;
        end = token.end();
    }
    return line;
}

void parse_body(data::Parser& parser, Property& property) {
    const Location start = parser.here();
    if (parser.at_any({"always", "reachable"})) {
        property.kind = parser.take().text == "always" ? Property::Kind::always : Property::Kind::reachable;
        property.condition = data::parse_expression(parser);
    } else if (parser.accept("no")) {
        parser.expect("deadlock");
    } else if (parser.at_any({"ctl", "ltl", "mcf"})) {
        parser.fail(start, fmt::format("{} properties are not supported", in_quotes(parser.peek().text)));
    } else {
        const std::array<std::string, 2> kinds{"always", "reachable"};
        parser.fail_expected("'always', 'reachable' or 'no deadlock'",
                             suggestion(parser.peek().text, kinds, "for example: always OutputType == Standby"));
    }
    property.text = on_one_line(parser.since(start));
    parser.accept(";");
}

Property parse_named(data::Parser& parser) {
    data::Name name = parser.expect_name("the property's name");
    Property property{.name = std::move(name.text), .location = name.location};
    parser.expect(":", "a property is written 'property NAME: always EXPR'");
    parse_body(parser, property);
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
    if (parser.accept("property") || parser.at(":", 1)) {
        property = parse_named(parser);
    } else {
        parse_body(parser, property);
        property.name = property.text;
    }
    parser.expect_end("give each property its own --property");
    return property;
}

void check_properties(std::span<Property> properties, const data::Scope& scope, Diagnostics& diagnostics) {
    std::unordered_map<std::string, Location> declared;
    for (Property& property : properties) {
        if (property.location) {
            const auto [first, added] = declared.try_emplace(property.name, property.location);
            if (!added) {
                diagnostics.error(
                    property.location, "a second property is named " + in_quotes(property.name),
                    fmt::format("the first is at {}:{}", first->second.source->name(), first->second.position().line));
            }
        }
        if (property.kind != Property::Kind::no_deadlock) {
            scope.check(property.condition, data::boolean_type(), "a property", diagnostics);
        }
    }
}

}  // namespace lockstep::logic
