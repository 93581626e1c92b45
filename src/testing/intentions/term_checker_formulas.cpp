#include <fmt/core.h>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "testing/intentions/term_checker.hpp"

namespace lockstep::testing::intentions {

using data::Expr;
using data::Op;
using Kind = Term::Kind;

namespace {

template <class Named>
void add_names(std::vector<std::string>& names, const std::vector<Named>& all) {
    for (const Named& one : all) {
        names.push_back(one.name);
    }
}

}  // namespace

Term TermChecker::unknown_name(const Expr& expr) {
    if (expr.op != Op::name) {
        return fail(expr.location, fmt::format("the model has no operation {} for these values", in_quotes(expr.name)),
                    "'==' and '!=' compare values of any sort");
    }
    if (expr.name == "uniformity" || expr.name == "subuniformity") {
        return fail(expr.location, in_quotes(expr.name) + " cannot be part of another condition",
                    fmt::format("write '{}(x)' between commas", expr.name));
    }
    std::vector<std::string> names{"nbEvents", "depth", "sequence", "positive", "trace", "uniformity", "subuniformity"};
    add_names(names, vocabulary_.signature().operations);
    for (const auto& [name, type] : scope_.variables) {
        names.push_back(name);
    }
    const std::string hint = expr.operands.empty() ? fmt::format("declare a variable with 'var {}: KIND;'", expr.name)
                                                   : "the model has no such operation";
    return fail(expr.location, "unknown name " + in_quotes(expr.name), suggestion(expr.name, names, hint));
}

Term TermChecker::call(const Expr& written, Side side) {
    const Expr& expr = unquoted(written);
    const char* const what = side == Side::input ? "input" : "output";
    if (expr.op != Op::name) {
        return fail(expr.location, fmt::format("expected an {}, found {}", what, in_quotes(expr.location.text())));
    }
    const std::vector<lts::Subject::Event>& all = vocabulary_.events(side);
    auto found = std::ranges::find_if(all, [&](const lts::Subject::Event& event) {
        return event.name == expr.name && event.parameters.size() == expr.operands.size();
    });
    found = found == all.end() ? std::ranges::find(all, expr.name, &lts::Subject::Event::name) : found;
    if (found != all.end()) {
        note_member_use(name_in(expr.location, expr.name), label_group);
        const Kind kind = side == Side::input ? Kind::input : Kind::output;
        return with_arguments({kind, found - all.begin(), {}, expr.location}, expr, found->parameters);
    }
    if (side == Side::output && (expr.name == "_" || variable(written))) {
        return fail(expr.location, in_quotes(expr.name) + " cannot stand beside other outputs",
                    "a variable after 'with' stands for all the outputs of its event");
    }
    std::vector<std::string> names;
    add_names(names, all);
    const auto& others = vocabulary_.events(side == Side::input ? Side::output : Side::input);
    const bool is_other = std::ranges::count(others, expr.name, &lts::Subject::Event::name) > 0;
    const std::string known =
        names.empty() ? fmt::format("it has no {}s", what) : fmt::format("its {}s are {}", what, listed(names, "and"));
    return fail(expr.location, fmt::format("the model has no {} {}", what, in_quotes(expr.name)),
                is_other ? "an event is written '<input with output>'" : suggestion(expr.name, names, known));
}

Term TermChecker::answer(std::span<const Expr> outputs, const Location& location) {
    Term term{.kind = Kind::answer, .location = location};
    for (const Expr& output : outputs) {
        term.operands.push_back(call(output, Side::output));
    }
    return term;
}

/// Puts the second formula at each `T` of the first.
void TermChecker::concatenate(std::vector<Term>& first, const Expr& second) {
    const std::vector<Term> rest = word(second);
    const auto leaves = static_cast<std::size_t>(std::ranges::count(first, Kind::truth, &Term::kind)) + 1;
    if (first.size() + leaves * rest.size() > max_events) {
        throw InputError(second.location, "this formula has more than " + format_count(max_events) + " operators",
                         "that is the limit; what follows an 'and' counts once for each of its branches");
    }
    if (leaves > 1) {
        std::vector<Term> all;
        for (Term& piece : first) {
            if (piece.kind == Kind::truth) {
                all.insert(all.end(), rest.begin(), rest.end());
            }
            all.push_back(std::move(piece));
        }
        first = std::move(all);
    }
    first.insert(first.end(), rest.begin(), rest.end());
}

std::vector<Term> TermChecker::word(const Expr& expr) {
    std::vector<Term> pieces;
    if (is_form(expr, "<>")) {
        Term input = check(expr.operands[0], {Type::Kind::input});
        const std::span outputs = std::span(expr.operands).subspan(1);
        Term all = outputs.size() == 1 ? check(outputs[0], {Type::Kind::answer}) : answer(outputs, expr.location);
        pieces.push_back({Kind::next, 0, {std::move(input), std::move(all)}, expr.location});
    } else if (is_form(expr, "..")) {
        for (const Expr& operand : expr.operands) {
            concatenate(pieces, operand);
        }
    } else if (expr.op == Op::negation) {
        pieces.push_back({.kind = Kind::negation});
        concatenate(pieces, expr.operands[0]);
    } else if (expr.op == Op::conjunction) {
        for (const Expr& operand : expr.operands) {
            const bool is_last = &operand == &expr.operands.back();
            pieces.insert(pieces.end(), is_last ? 0 : 1, {.kind = Kind::conjunction});
            std::ranges::move(word(operand), std::back_inserter(pieces));
            pieces.insert(pieces.end(), is_last ? 0 : 1, {.kind = Kind::truth});
        }
    } else if (expr.op != Op::name || expr.name != "T" || !expr.operands.empty()) {
        const Type type = evident_type(expr);
        const std::optional<std::size_t> number = variable(expr);
        if (number && type.kind == Type::Kind::formula) {
            pieces.push_back({Kind::variable, static_cast<Value>(*number), {}, expr.location});
        } else if (expr.op == Op::conditional) {
            fail(expr.location, "'if' is not supported for formulas", "write an axiom for each case");
        } else if (type.kind != Type::Kind::invalid) {
            mismatch(expr, type, {Type::Kind::formula});
        } else if (scope_.intentions.contains(expr.name)) {
            fail(expr.location, "an intention cannot stand in a formula",
                 fmt::format("use a variable t, with the condition 't in {}'", expr.name));
        } else if (!number) {
            unknown_name(unquoted(expr));
        }
    }
    return pieces;
}

}  // namespace lockstep::testing::intentions
