#include "data/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/expr_parser.hpp"

namespace lockstep::data {
namespace {

void parse_type_definition(Parser& in, Declaration& declaration) {
    // `A(x: T)` is a constructor, and `min(a, b)..c` a range.
    if (!in.accept("|") && !(in.at_name() && (in.at("|", 1) || (in.at("(", 1) && in.at(":", 3))))) {
        declaration.type = ExprParser(in).type();
        return;
    }
    do {
        Declaration::Constructor& constructor = declaration.constructors.emplace_back();
        constructor.name = in.expect_name("the name of a value");
        if (in.at("(")) {
            constructor.fields = parse_parameters(in);
        }
        note_declaration(constructor.name.location, SymbolKind::member);
        for (const Parameter& field : constructor.fields) {
            note_declaration(field.name.location, SymbolKind::field);
        }
    } while (in.accept("|"));
}

/// Constructors share a field that they name alike.
TypePtr variant_of(const Declaration& declaration, const TypePtr& tags, const Scope& scope, Diagnostics& diagnostics) {
    std::vector<Type::Field> fields;
    std::vector<std::vector<std::size_t>> constructors;
    std::size_t width = 0;
    for (const Declaration::Constructor& constructor : declaration.constructors) {
        std::vector<std::size_t>& own = constructors.emplace_back();
        for (const auto& [name, syntax] : constructor.fields) {
            const TypePtr type = scope.type_of(syntax, diagnostics);
            if (!type) {
                return nullptr;
            }
            const std::size_t field = std::ranges::find(fields, name.text, &Type::Field::name) - fields.begin();
            if (field == fields.size()) {
                fields.push_back({name.text, type});
                width += type->width();
            }
            if (!is_same(fields[field].type, type) || std::ranges::count(own, field) > 0) {
                diagnostics.error(name.location, "two different fields are named " + in_quotes(name.text),
                                  "rename one");
                return nullptr;
            }
            own.push_back(field);
            note_member(name.location, "field", tags.get());
        }
    }
    if (width > Scope::max_cells) {
        diagnostics.error(declaration.name.location, "this type is too large",
                          fmt::format("a value may have {} numbers and names in it", format_count(Scope::max_cells)));
        return nullptr;
    }
    return fields.empty() ? tags : variant_type(tags, std::move(fields), std::move(constructors));
}

TypePtr declare_constructors(const Declaration& declaration, Scope& scope, Diagnostics& diagnostics) {
    std::vector<std::string> names(declaration.constructors.size());
    std::ranges::transform(declaration.constructors, names.begin(), [](const auto& one) { return one.name.text; });
    const TypePtr tags = enumeration(declaration.name.text, std::move(names));
    TypePtr type = variant_of(declaration, tags, scope, diagnostics);
    for (Value tag = 0; tag <= tags->high; ++tag) {
        const Meaning::Kind kind = type && type != tags ? Meaning::Kind::constructor : Meaning::Kind::value;
        note_member(declaration.constructors[tag].name.location, "value", tags.get());
        scope.declare(declaration.constructors[tag].name,
                      {.kind = kind, .value = type ? constant(tags, tag) : Expr(), .type = type}, diagnostics);
    }
    return type;
}

std::size_t levels_of(const Type& type) {
    std::size_t inner = type.element ? levels_of(*type.element) : 0;
    for (const Type::Field& field : type.fields) {
        inner = std::max(inner, levels_of(*field.type));
    }
    return type.is_scalar() ? 0 : inner + 1;
}

}  // namespace

std::vector<Parameter> parse_parameters(Parser& parser) {
    std::vector<Parameter> all;
    parser.expect("(");
    while (!parser.at(")") && !parser.at_end()) {
        Name name = parser.expect_name("the name of a parameter");
        parser.expect(":", "a parameter is written 'name: Type'");
        all.push_back({std::move(name), ExprParser(parser).type()});
        if (!parser.accept(",")) {
            break;
        }
    }
    parser.expect(")");
    return all;
}

Declaration parse_declaration(Parser& parser) {
    const Location start = parser.here();
    const std::string_view word = parser.take().text;
    Declaration declaration{.kind = word == "const"  ? Declaration::Kind::constant
                                    : word == "type" ? Declaration::Kind::type
                                                     : Declaration::Kind::function,
                            .name = parser.expect_name("a name")};
    if (word == "function" && parser.at("(")) {
        declaration.parameters = parse_parameters(parser);
    }
    if (word != "type" && parser.accept(":")) {
        declaration.type = ExprParser(parser).type();
    }
    parser.expect("=");
    if (word == "type") {
        parse_type_definition(parser, declaration);
    } else {
        declaration.value = parse_expression(parser);
    }
    constexpr std::array kinds{SymbolKind::constant, SymbolKind::type, SymbolKind::function};
    note_declaration(declaration.name.location, kinds[static_cast<std::size_t>(declaration.kind)], {},
                     parser.since(start));
    for (const Parameter& parameter : declaration.parameters) {
        note_declaration(parameter.name.location, SymbolKind::parameter);
    }
    return declaration;
}

void declare(const Declaration& declaration, Scope& scope, Diagnostics& diagnostics) {
    TypePtr type = declaration.type ? scope.type_of(*declaration.type, diagnostics) : nullptr;
    Meaning meaning;
    if (declaration.kind == Declaration::Kind::type) {
        meaning = {.kind = Meaning::Kind::type,
                   .type = declaration.type ? type : declare_constructors(declaration, scope, diagnostics)};
        if (meaning.type && levels_of(*meaning.type) > Parser::max_depth) {
            diagnostics.error(declaration.name.location,
                              fmt::format("this type is nested more than {} levels deep", Parser::max_depth),
                              "the types that it names count too");
            meaning.type = nullptr;
        }
    } else if (declaration.kind == Declaration::Kind::function) {
        Function function{.result = type, .body = declaration.value, .home = &scope};
        Scope distinct(&scope);
        for (const auto& [name, syntax] : declaration.parameters) {
            distinct.declare(name, {}, diagnostics);
            function.parameters.emplace_back(name.text, scope.type_of(syntax, diagnostics));
        }
        meaning = {.kind = Meaning::Kind::function, .function = std::make_shared<Function>(std::move(function))};
        for (const Parameter& parameter : declaration.parameters) {
            note_member(parameter.name.location, "parameter", meaning.function.get());
        }
    } else if (type || !declaration.type) {
        meaning.value =
            scope.constant_of(declaration.value, type, "the constant " + in_quotes(declaration.name.text), diagnostics);
    }
    scope.declare(declaration.name, std::move(meaning), diagnostics);
}

}  // namespace lockstep::data
