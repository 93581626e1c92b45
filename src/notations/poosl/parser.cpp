#include "notations/poosl/parser.hpp"

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/poosl/statement_parser.hpp"

namespace lockstep::poosl {
namespace {

constexpr const char* process_hint = "a process class has ports, messages, variables, init and methods, in that order";
constexpr const char* cluster_hint = "a cluster or a system has ports, instances and channels, in that order";

/// Annotations only direct the editor and its test runner.
void skip_annotations(ExprParser& in) {
    while (in.accept("@")) {
        in.identifier("an annotation");
        if (in.at("(")) {
            in.arguments();
        }
    }
}

Name parse_type(ExprParser& in) {
    if (in.at_identifier() && !in.at_any({"Boolean", "Integer", "String", "Object", "Nil"})) {
        in.refuse(in.here(), "the type " + in_quotes(in.peek().text),
                  "the types are Boolean, Integer, String, Nil and Object");
    }
    return in.identifier("a type");
}

/// `a, b : Type, c : Type`.
void parse_declarations(ExprParser& in, std::vector<Name>& names) {
    while (in.peek().kind == data::TokenKind::word && (in.at(",", 1) || in.at(":", 1))) {
        do {
            names.push_back(in.identifier("a variable"));
            note_declaration(names.back().location, SymbolKind::variable);
        } while (in.accept(","));
        in.expect(":", "a declaration is written: a, b : Boolean");
        parse_type(in);
        in.accept(",");
    }
}

std::size_t parse_parameters(ExprParser& in, std::vector<Name>& names) {
    const std::size_t before = names.size();
    in.expect("(", "a method starts like Name(input : Type)(output : Type)");
    parse_declarations(in, names);
    in.expect(")", "parameters are written (a, b : Boolean, c : Integer)");
    return names.size() - before;
}

void parse_ports(ExprParser& in, Class& type, std::string_view next_section) {
    while (in.at_identifier() && (!in.at(next_section) || in.at(",", 1) || in.at(next_section, 1))) {
        type.ports.push_back(in.identifier("a port"));
        note_declaration(type.ports.back().location, SymbolKind::field);
        in.accept(",");
    }
}

Message parse_signature(ExprParser& in) {
    Message message{in.identifier("a port"), in.take().text == "!", in.identifier("a message")};
    note_declaration(message.name.location, SymbolKind::event);
    note_member(message.name.location, label_group);  // processes meet by its name
    if (in.accept("(") && !in.accept(")")) {
        do {
            message.types.push_back(parse_type(in));
        } while (in.accept(","));
        in.expect(")");
    }
    return message;
}

Method parse_method(ExprParser& in) {
    Method method{.name = in.identifier("a method")};
    if (!in.at("(")) {
        in.fail(method.name.location, "expected ';' or a method, found " + in_quotes(method.name.text),
                "put ';' between two statements; a method starts like Name()()");
    }
    method.inputs = parse_parameters(in, method.variables);
    method.outputs = parse_parameters(in, method.variables);
    if (!in.accept("||") && in.accept("|")) {
        parse_declarations(in, method.variables);
        in.expect("|", "locals are written | a, b : Boolean |");
    }
    method.body = parse_statement(in);
    note_declaration(method.name.location, SymbolKind::function, {}, in.since(method.name.location));
    return method;
}

void parse_process(ExprParser& in, Class& type) {
    if (in.at("extends")) {
        in.refuse(in.here(), "'extends'", "copy what the class inherits into it");
    }
    in.expect("ports", process_hint);
    parse_ports(in, type, "messages");
    in.expect("messages", process_hint);
    while (in.at("!", 1) || in.at("?", 1)) {
        type.messages.push_back(parse_signature(in));
        in.accept(",");
    }
    in.expect("variables", process_hint);
    parse_declarations(in, type.variables);
    in.expect("init", process_hint);
    if (!in.at("(", 1)) {
        in.fail_expected("the first call of the process", "write it like: init Start()()");
    }
    type.init = parse_call(in);
    in.expect("methods", process_hint);
    for (skip_annotations(in); in.at_identifier(); skip_annotations(in)) {
        type.methods.push_back(parse_method(in));
    }
}

Instance parse_instance(ExprParser& in) {
    Instance instance{.name = in.identifier("an instance")};
    note_declaration(instance.name.location, SymbolKind::constant);
    in.expect(":");
    instance.type = in.identifier("a class");
    if (in.accept("(") && !in.accept(")")) {
        do {
            Name parameter = in.identifier("a parameter");
            in.expect(":=", "an instance is written name : Class(parameter := value)");
            instance.arguments.emplace_back(std::move(parameter), in.expression());
        } while (in.accept(","));
        in.expect(")");
    }
    return instance;
}

void parse_cluster(ExprParser& in, Class& type) {
    if (in.accept("ports")) {
        parse_ports(in, type, "instances");
    }
    in.expect("instances", cluster_hint);
    for (skip_annotations(in); in.at(":", 1); skip_annotations(in)) {
        type.instances.push_back(parse_instance(in));
    }
    in.expect("channels", cluster_hint);
    for (skip_annotations(in); in.accept("{"); skip_annotations(in)) {
        std::vector<Endpoint>& channel = type.channels.emplace_back();
        while (!in.at("}") && (channel.empty() || in.accept(","))) {
            Endpoint& end = channel.emplace_back(Endpoint{.port = in.identifier("an instance or a port")});
            if (in.accept(".")) {
                end = {end.port, in.identifier("a port")};
            }
        }
        in.expect("}", "a channel is written { a.Out, b.In }");
    }
}

Class parse_class(ExprParser& in) {
    skip_annotations(in);
    Class type{.name = {"system", in.here()}, .is_process = in.at("process")};
    if (in.at_any({"import", "importlib"})) {
        in.refuse(in.here(), in_quotes(in.peek().text), "copy the process and cluster classes into this file");
    } else if (in.at_any({"data", "native"})) {
        const Location start = in.here();
        in.accept("native");
        in.take();
        in.accept("class");
        in.refuse(in.since(start), "a data class", "keep the data in Boolean, Integer and String variables");
    } else if (in.accept_any({"process", "cluster"})) {
        in.expect("class");
        type.name = in.identifier("the name of the class");
    } else if (!in.accept("system")) {
        in.fail_expected("'process class', 'cluster class' or 'system'", "or put ';' between two statements");
    }
    if (in.at("(")) {
        type.parameters = parse_parameters(in, type.variables);
    }
    (type.is_process ? parse_process : parse_cluster)(in, type);
    note_declaration(type.name.text == "system" ? Location() : type.name.location, SymbolKind::module, {},
                     in.since(type.name.location));
    return type;
}

}  // namespace

Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    Syntax syntax;
    ExprParser in(source, diagnostics, syntax.strings);
    while (!in.at_end()) {
        syntax.classes.push_back(parse_class(in));
        in.recover([&] { return in.at_any({"process", "cluster", "data", "system"}); });
    }
    if (!diagnostics.has_errors() && place_of(syntax.classes, "system") == syntax.classes.size()) {
        in.fail_expected("'system'", "end the file like: system instances a : Class() channels");
    }
    return syntax;
}

}  // namespace lockstep::poosl
