#include "notations/poosl/statement_parser.hpp"

namespace lockstep::poosl {
namespace {

using Kind = Statement::Kind;

void parse_variables(ExprParser& in, Statement& statement) {
    if (in.at_identifier()) {
        do {
            statement.variables.push_back(in.variable());
        } while (in.accept(","));
    }
}

void parse_message(ExprParser& in, Statement& statement) {
    statement.port = in.identifier("a port");
    statement.kind = in.take().text == "!" ? Kind::send : Kind::receive;
    statement.name = in.identifier("a message");
    if (statement.kind == Kind::send && in.at("(")) {
        statement.values = in.arguments();
    } else if (in.accept("(")) {
        parse_variables(in, statement);
        if (in.accept("|")) {
            statement.values.push_back(in.expression());
        }
        in.expect(")", "a receive is written port?message(variable, variable | condition)");
    }
    if (in.accept("{")) {
        statement.after = in.expression();
        in.expect("}");
    }
}

void parse_cases(ExprParser& in, Statement& statement) {
    const Expr subject = in.expression();
    in.expect("do");
    if (!in.at_any({"case", "default"})) {
        in.fail_expected("'case'", "a switch is written: switch e do case v then S default S od");
    }
    while (in.accept("case")) {
        const Location start = in.here();
        statement.values.push_back(in.combine(Op::equal, start, {subject, in.expression()}));
        in.expect("then");
        statement.parts.push_back(parse_statement(in));
    }
    if (in.accept("default")) {
        statement.parts.push_back(parse_statement(in));
    }
}

Statement parse_single(ExprParser& in) {
    const data::Parser::Nesting nesting(in);
    Statement statement{.location = in.here()};
    const auto opens = [&](std::string_view word, Kind kind) {
        statement.kind = in.at(word) ? kind : statement.kind;
        return in.accept(word);
    };
    const auto condition = [&](std::string_view word) {
        statement.values.push_back(in.expression());
        in.expect(word);
    };
    const auto part = [&] { statement.parts.push_back(parse_statement(in)); };
    const auto close = [&](std::string_view word) { in.expect(word, "or put ';' between two statements"); };

    if (in.at("delay")) {
        in.refuse(in.here(), "'delay'", "models are untimed; 'skip' is a time-out that may happen at any moment");
    } else if (in.at("interrupt")) {
        in.refuse(in.here(), "'interrupt'", "'abort' is supported, but does not resume what it stops");
    } else if (in.accept("(")) {
        statement = parse_statement(in);
        close(")");
    } else if (in.accept("{")) {
        condition("}");
    } else if (opens("[", Kind::guard)) {
        condition("]");
        statement.parts.push_back(parse_single(in));
    } else if (opens("if", Kind::if_)) {
        condition("then");
        part();
        if (in.accept("else")) {
            part();
        }
        close("fi");
    } else if (opens("while", Kind::while_)) {
        condition("do");
        part();
        close("od");
    } else if (opens("switch", Kind::switch_)) {
        parse_cases(in, statement);
        close("od");
    } else if (opens("sel", Kind::sel) || opens("par", Kind::par)) {
        do {
            part();
        } while (in.accept(statement.kind == Kind::sel ? "or" : "and"));
        close(statement.kind == Kind::sel ? "les" : "rap");
    } else if (opens("abort", Kind::abort)) {
        part();
        close("with");
        statement.parts.push_back(parse_single(in));
    } else if (in.at_identifier() && (in.at("!", 1) || in.at("?", 1))) {
        parse_message(in, statement);
    } else if (in.at_identifier() && in.at("(", 1)) {
        statement = parse_call(in);
    } else if (!in.accept("skip")) {
        statement.values.push_back(in.single_expression());
    }
    return statement;
}

}  // namespace

Statement parse_statement(ExprParser& in) {
    std::vector<Statement> parts;
    do {
        parts.push_back(parse_single(in));
    } while (in.accept(";"));
    if (parts.size() == 1) {
        return std::move(parts.front());
    }
    return {.kind = Kind::sequence, .location = parts.front().location, .parts = std::move(parts)};
}

Statement parse_call(ExprParser& in) {
    Statement call{.kind = Kind::call, .location = in.here(), .name = in.identifier("a method")};
    call.values = in.arguments();
    in.expect("(", "a call has two pairs of brackets: Method(inputs)(outputs)");
    parse_variables(in, call);
    in.expect(")", "the outputs of a call are variables; is a ';' missing or too many before this?");
    return call;
}

}  // namespace lockstep::poosl
