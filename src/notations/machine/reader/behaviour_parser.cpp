#include "notations/machine/reader/behaviour_parser.hpp"

#include <fmt/core.h>

#include <map>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/expr_parser.hpp"
#include "data/spelling.hpp"

namespace lockstep::machine {
namespace {

using data::Expr;
using data::Parser;
using data::TokenKind;
using syntax::Behaviour;
using syntax::Statement;

constexpr std::size_t max_trigger_events = 100;

syntax::EventUse event_use(Parser& in) {
    syntax::EventUse use{.name = parse_event_name(in)};
    while (in.accept("[")) {
        use.indices.push_back(data::parse_expression(in));
        in.expect("]");
    }
    if (in.at("(")) {
        use.arguments = data::ExprParser(in).arguments();
    }
    use.location = in.since(use.name.location);
    return use;
}

/// `for i in T`
data::Parameter loop_head(Parser& in) {
    in.take();
    data::Name name = in.expect_name("a name");
    note_declaration(name.location, SymbolKind::parameter);
    in.expect("in", "as in 'for i in 0..3 { ... }'");
    return {std::move(name), data::ExprParser(in).type()};
}

std::vector<Statement> statements(Parser& in);

void assignment(Parser& in, Statement& statement) {
    if (!in.at_name()) {
        in.fail_expected("an action", in.at("goto") ? "a target stands before the actions, as in 'on e goto A { ... }'"
                                                    : "an action is 'x := 1', 'send e', 'raise e', 'if' or 'for'");
    }
    statement.place = data::ExprParser(in).path("an action");
    if (in.at_any({"+", "-"}) && in.at("=", 1)) {
        const std::string sign(in.take().text);
        in.take();
        statement.value = {.op = sign == "+" ? data::Op::add : data::Op::subtract,
                           .name = sign,
                           .operands = {statement.place, data::parse_expression(in)}};
        statement.value.location = in.since(statement.location);
        return;
    }
    in.expect(":=", in.at("=") ? "a value is assigned with ':='"
                               : "an action is 'x := 1', 'x += 1', 'send e', 'raise e', 'if' or 'for'");
    statement.value = data::parse_expression(in);
}

Statement statement(Parser& in) {
    const Parser::Nesting nesting(in);
    Statement result{.location = in.here()};
    const bool word_follows = in.peek(1).kind == TokenKind::word;
    if (in.at_any({"send", "raise"}) && word_follows) {
        result.kind = in.take().text == "send" ? Statement::Kind::send : Statement::Kind::raise;
        result.event = event_use(in);
    } else if (in.at("for") && word_follows) {
        result.kind = Statement::Kind::loop;
        result.counter = loop_head(in);
        result.body = statements(in);
    } else if (in.accept("if")) {
        result.kind = Statement::Kind::conditional;
        result.value = data::parse_expression(in);
        result.body = statements(in);
        if (in.accept("else")) {
            if (in.at("if")) {
                result.otherwise.push_back(statement(in));
            } else {
                result.otherwise = statements(in);
            }
        }
    } else {
        assignment(in, result);
    }
    result.location = in.since(result.location);
    return result;
}

std::vector<Statement> statements(Parser& in) {
    std::vector<Statement> all;
    parse_block(
        in, [&] { all.push_back(statement(in)); },
        [&] { return in.at(";") || (in.at_name() && data::starts_line(in.here())); });
    return all;
}

void trigger(Parser& in, Behaviour& transition) {
    bool takes_all = false;
    while (true) {
        const bool is_negated = in.accept_any({"not", "!"});
        transition.events.push_back(event_use(in));
        transition.events.back().is_negated = is_negated;
        if (in.at(",")) {
            in.fail(in.here(), "the events of a trigger are not separated by commas", "join them with 'or' or 'and'");
        }
        if (!in.at_any({"and", "&&", "or", "||"})) {
            return;
        }
        (in.at_any({"or", "||"}) ? transition.takes_any : takes_all) = true;
        if (transition.takes_any && takes_all) {
            in.fail(in.here(), "a trigger with both 'and' and 'or' is not supported",
                    "write a transition for each alternative");
        } else if (transition.events.size() == max_trigger_events) {
            in.fail(in.here(), fmt::format("a trigger may name {} events", max_trigger_events),
                    "declare them as a family, as in 'input key[0..99]'");
        }
        in.take();
    }
}

syntax::Delay delay(Parser& in) {
    static const std::map<std::string_view, data::Value> units{{"ms", 1}, {"s", 1000}, {"min", 60'000}};
    const data::Token first = in.peek();
    const std::size_t digits = first.text.find_first_not_of("0123456789");
    syntax::Delay result;
    Location unit = in.here();
    if (first.kind == TokenKind::number && digits != std::string_view::npos) {
        unit.begin += digits;
        Parser number({unit.source, first.offset, unit.begin}, in.diagnostics());
        result.count = data::parse_expression(number);
    } else {
        result.count = data::parse_expression(in);
        unit = in.here();
    }
    if (const auto found = units.find(unit.text()); found != units.end()) {
        result.unit = found->second;
        in.take();
    } else {
        in.fail(unit, "this delay needs one of the units 'ms', 's' and 'min'", "as in 'after 500 ms'");
    }
    return result;
}

void transition(Parser& in, Behaviour& result) {
    if (in.accept("on")) {
        trigger(in, result);
    } else if (in.accept("after")) {
        result.delay = delay(in);
    }
    if (in.accept("when")) {
        result.guard = data::parse_expression(in);
    }
    if (in.accept("priority")) {
        result.priority = data::parse_expression(in);
    }
    if (in.at("goto")) {
        result.targets = parse_targets(in);
    } else if (!in.at("{")) {
        in.fail_expected("'goto' or '{'", "a transition is written 'on e when c priority 1 goto A { actions }'");
    }
    if (in.at("{")) {
        result.actions = statements(in);
    }
    const bool seems_part = (in.at("goto") && result.targets.empty()) || (in.at("when") && !result.guard) ||
                            (in.at("priority") && !result.priority);
    if (seems_part && !data::starts_line(in.here())) {
        in.diagnostics().warning(in.here(), "this " + in_quotes(in.peek().text) + " starts another transition",
                                 "the order is 'on e when c priority 1 goto A { actions }'; put ';' between two");
    }
}

}  // namespace

void parse_item(Parser& in, const std::function<void()>& item, const std::function<bool()>& resumes) {
    const std::size_t start = in.peek().offset;
    if (!in.accept(";")) {
        item();
    }
    std::size_t depth = 0;
    in.recover([&] {
        if (depth == 0 && in.peek().offset > start && (in.at("}") || resumes())) {
            return true;
        }
        depth += in.at("{") ? 1 : 0;
        depth -= in.at("}") && depth > 0 ? 1 : 0;
        return false;
    });
}

void parse_block(Parser& in, const std::function<void()>& item, const std::function<bool()>& resumes) {
    const Parser::Nesting nesting(in);
    const Location open = in.here();
    in.expect("{");
    while (!in.at("}") && !in.at_end()) {
        parse_item(in, item, resumes);
    }
    if (!in.accept("}")) {
        const Position place = open.position();
        in.fail_expected("'}'", fmt::format("the '{{' at {}:{} is still open", place.line, place.column));
    }
}

data::Name parse_event_name(Parser& in) {
    data::Name name = in.expect_name("an event");
    while (in.accept(".")) {
        if (in.peek().kind != TokenKind::word && in.peek().kind != TokenKind::number) {
            in.fail_expected("a name");
        }
        name.text.append(".").append(in.take().text);
    }
    name.location = in.since(name.location);
    return name;
}

std::vector<syntax::EventUse> parse_event_list(Parser& in) {
    std::vector<syntax::EventUse> all;
    do {
        all.push_back(event_use(in));
        if (all.back().arguments) {
            in.fail(all.back().location, "an event is named without its data here", "leave out the round brackets");
        }
    } while (in.accept(","));
    return all;
}

std::vector<Expr> parse_targets(Parser& in) {
    std::vector<Expr> all;
    in.take();
    do {
        all.push_back(data::ExprParser(in).path("a state"));
    } while (in.accept(","));
    return all;
}

bool at_behaviour(Parser& in) {
    return in.at_any({"on", "after", "when", "priority", "goto", "entry", "exit", "defer", "for"});
}

Behaviour parse_behaviour(Parser& in) {
    Behaviour result{.location = in.here()};
    if (in.at_any({"entry", "exit"})) {
        result.kind = in.take().text == "entry" ? Behaviour::Kind::entry : Behaviour::Kind::exit;
        result.actions = statements(in);
    } else if (in.accept("defer")) {
        result.kind = Behaviour::Kind::defer;
        result.events = parse_event_list(in);
    } else if (in.at("for")) {
        result.kind = Behaviour::Kind::loop;
        result.counter = loop_head(in);
        const auto item = [&] {
            if (!at_behaviour(in)) {
                in.fail_expected("a transition, 'entry', 'exit' or 'defer'",
                                 "states are repeated as in 'state lift[i: 0..2] { ... }'");
            }
            result.repeated.push_back(parse_behaviour(in));
        };
        parse_block(in, item, [&] { return at_behaviour(in) && data::starts_line(in.here()); });
    } else {
        transition(in, result);
    }
    result.location = in.since(result.location);
    return result;
}

}  // namespace lockstep::machine
