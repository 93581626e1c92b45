#include "notations/machine/term_parser.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace lockstep::machine {
namespace {

using Op = Term::Op;
using Sort = Term::Sort;

constexpr data::Value max_literal = 1'000'000'000;

struct Leaf {
    std::string_view name;
    Op op;
    Sort sort;
};

constexpr auto leaves = std::to_array<Leaf>({
    {"CS", Op::cs, Sort::states},
    {"CSa", Op::csa, Sort::states},
    {"src", Op::src, Sort::states},
    {"entered", Op::entered, Sort::states},
    {"exited", Op::exited, Sort::states},
    {"moved", Op::moved, Sort::states},
    {"IE", Op::ie, Sort::events},
    {"IEa", Op::iea, Sort::events},
    {"Ia", Op::ia, Sort::events},
    {"O", Op::o, Sort::events},
    {"I", Op::input, Sort::events},
    {"gen", Op::gen, Sort::events},
    {"raised", Op::raised, Sort::events},
    {"sent", Op::sent, Sort::events},
    {"pos", Op::pos, Sort::events},
    {"neg", Op::neg, Sort::events},
    {"sensed", Op::sensed, Sort::events},
    {"internal", Op::internal, Sort::events},
    {"output", Op::output, Sort::events},
    {"cond(AV)", Op::guard_on_av, Sort::condition},
    {"cond(AVa)", Op::guard_on_ava, Sort::condition},
    {"number", Op::number, Sort::number},
    {"position", Op::position, Sort::number},
    {"rank(src)", Op::rank_src, Sort::number},
    {"rank(dest)", Op::rank_dest, Sort::number},
    {"rank(scope)", Op::rank_scope, Sort::number},
});

std::string_view describe(Sort sort) {
    constexpr std::array names{"states", "events", "a condition", "a number"};
    return names.at(static_cast<std::size_t>(sort));
}

bool is_collection(Sort sort) { return sort == Sort::states || sort == Sort::events; }

/// The sort that a term shows by itself. `{}` takes that of its place.
std::optional<Sort> evident_sort(const Term& term) {
    if (term.op == Op::unite || term.op == Op::minus || term.op == Op::intersect || term.op == Op::conditional) {
        const std::optional<Sort> left = evident_sort(term.operands[term.operands.size() - 2]);
        return left ? left : evident_sort(term.operands.back());
    }
    return term.op == Op::empty ? std::nullopt : std::optional(term.sort);
}

class TermParser {
  public:
    TermParser(data::Parser& parser, const TermUse& use)
        : parser_(parser), use_(use), readable_(absl::StrSplit(std::string(use.readable), ' ')) {}

    Term run() {
        Term term = disjunction();
        if (!parser_.failed()) {
            settle(term, use_.sort);
        }
        return term;
    }

  private:
    template <class... Operands>
    Term make(Op op, Sort sort, const Location& start, Operands... operands) {
        Term term{.op = op, .sort = sort, .location = parser_.since(start)};
        (term.operands.push_back(std::move(operands)), ...);
        if (++size_ > max_term_size) {
            parser_.fail(term.location,
                         fmt::format("{} has more than {} names and operators", use_.parameter, max_term_size),
                         "that is the limit for one parameter");
        }
        return term;
    }

    Term disjunction() {
        const data::Parser::Nesting nesting(parser_);
        const Location start = parser_.here();
        Term term = conjunction();
        while (parser_.accept_any({"or", "||"})) {
            term = make(Op::disjunction, Sort::condition, start, std::move(term), conjunction());
        }
        return term;
    }

    Term conjunction() {
        const Location start = parser_.here();
        Term term = comparison();
        while (parser_.accept_any({"and", "&&"})) {
            term = make(Op::conjunction, Sort::condition, start, std::move(term), comparison());
        }
        return term;
    }

    Term comparison() {
        const data::Parser::Nesting nesting(parser_);
        const Location start = parser_.here();
        if (parser_.accept_any({"not", "!"})) {
            return make(Op::negation, Sort::condition, start, comparison());
        }
        Term term = sum();
        if (parser_.at("=")) {
            parser_.fail(parser_.here(), "unexpected '='", "compare with '==', and give each parameter a value");
        }
        if (!parser_.at_any({"==", "!=", "in"})) {
            return term;
        }
        const std::string_view sign = parser_.take().text;
        term = make(sign == "in" ? Op::subset : Op::equal, Sort::condition, start, std::move(term), sum());
        return sign == "!=" ? make(Op::negation, Sort::condition, start, std::move(term)) : term;
    }

    Term sum() {
        const Location start = parser_.here();
        Term term = intersection();
        while (parser_.at_any({"+", "-"})) {
            const Op op = parser_.take().text == "-" ? Op::minus : parser_.accept("+") ? Op::append : Op::unite;
            term = make(op, Sort::events, start, std::move(term), intersection());
        }
        return term;
    }

    Term intersection() {
        const Location start = parser_.here();
        Term term = primary();
        while (parser_.accept("&")) {
            term = make(Op::intersect, Sort::events, start, std::move(term), primary());
        }
        return term;
    }

    Term primary() {
        const data::Parser::Nesting nesting(parser_);
        const Location start = parser_.here();
        if (parser_.accept("-")) {
            return make(Op::negative, Sort::number, start, primary());
        }
        if (parser_.accept("if")) {
            Term condition = disjunction();
            parser_.expect("then");
            Term chosen = disjunction();
            parser_.expect("else", "write 'else {}' for nothing");
            return make(Op::conditional, Sort::events, start, std::move(condition), std::move(chosen), disjunction());
        }
        if (parser_.at_any({"head", "tail"})) {
            const Op op = parser_.take().text == "head" ? Op::head : Op::tail;
            return make(op, Sort::events, start, bracketed());
        }
        if (parser_.at_any({"true", "false"})) {
            const Op op = parser_.take().text == "true" ? Op::truth : Op::falsity;
            return make(op, Sort::condition, start);
        }
        if (parser_.accept("{")) {
            parser_.expect("}", "the only set that can be written out is '{}'");
            return make(Op::empty, Sort::events, start);
        }
        if (parser_.accept("none")) {
            return make(Op::empty, Sort::events, start);
        }
        return parser_.at("(") ? bracketed() : parser_.peek().kind == data::TokenKind::number ? literal() : leaf();
    }

    Term bracketed() {
        parser_.expect("(");
        Term term = disjunction();
        parser_.expect(")");
        return term;
    }

    Term literal() {
        const Location start = parser_.here();
        parser_.take();
        Term term = make(Op::literal, Sort::number, start);
        if (!absl::SimpleAtoi(std::string(start.text()), &term.value) || term.value > max_literal) {
            parser_.fail(start, in_quotes(start.text()) + " is not a number up to " + format_count(max_literal),
                         "write a smaller one, in decimal digits");
        }
        return term;
    }

    Term leaf() {
        const Location start = parser_.here();
        const std::string may_read = fmt::format("{} may read {}", use_.parameter, list_readable());
        if (!parser_.at_name()) {
            parser_.fail_expected("a value for " + std::string(use_.parameter), may_read);
            return {};
        }
        std::string name(parser_.take().text);
        if (parser_.accept("(")) {
            name = fmt::format("{}({})", name, parser_.take().text);
            parser_.expect(")");
        }
        name = name == "trig" ? "pos" : name;
        const auto* const found = std::ranges::find(leaves, name, &Leaf::name);
        if (found == leaves.end()) {
            parser_.fail(parser_.since(start), in_quotes(name) + " is no part of a snapshot or a step",
                         suggestion(name, readable_, may_read));
            return {};
        }
        if (std::ranges::count(readable_, name) == 0) {
            parser_.fail(parser_.since(start),
                         fmt::format("{} cannot read {}, since {}", use_.parameter, in_quotes(name), use_.reason),
                         may_read);
        }
        return make(found->op, found->sort, start);
    }

    std::string list_readable() const {
        std::string text;
        for (const std::string& name : readable_) {
            text.append(text.empty() ? "" : &name == &readable_.back() ? " and " : ", ").append(name);
        }
        return text;
    }

    /// Gives the term and its parts their sorts.
    void settle(Term& term, Sort wanted) {
        const std::optional<Sort> found = evident_sort(term);
        if (found ? *found != wanted : !is_collection(wanted)) {
            return parser_.fail(
                term.location,
                fmt::format("expected {}, found {}", describe(wanted), found ? describe(*found) : "an empty set"),
                wanted == Sort::condition ? "compare with '==', '!=' or 'in'"
                : found == Sort::events && wanted == Sort::states
                    ? "'++', 'head' and 'tail' are only for events"
                    : fmt::format("the value of {} is {}", use_.parameter, describe(use_.sort)));
        }
        term.sort = wanted;
        Sort inner = wanted;
        if (term.op == Op::equal || term.op == Op::subset) {
            inner = evident_sort(term.operands[0]).value_or(evident_sort(term.operands[1]).value_or(Sort::events));
        }
        const bool needs_collections = term.op == Op::equal || term.op == Op::subset || term.op == Op::intersect ||
                                       term.op == Op::conditional ||
                                       ((term.op == Op::unite || term.op == Op::minus) && wanted != Sort::number);
        if (needs_collections && !is_collection(inner)) {
            return parser_.fail(term.location, fmt::format("this is for states or events, not {}", describe(inner)),
                                "join conditions with 'and', 'or' and 'not', and numbers with '+' and '-'");
        }
        for (Term& operand : term.operands) {
            settle(operand, term.op == Op::conditional && &operand == term.operands.data() ? Sort::condition : inner);
        }
        if (wanted == Sort::number && (term.op == Op::unite || term.op == Op::minus)) {
            if (std::exchange(term.op, Op::add) == Op::minus) {
                term.operands[1] = {Op::negative, Sort::number, {term.operands[1]}, 0, term.location};
            }
        }
    }

    data::Parser& parser_;
    const TermUse& use_;
    std::vector<std::string> readable_;
    std::size_t size_ = 0;
};

}  // namespace

Term parse_term(data::Parser& parser, const TermUse& use) { return TermParser(parser, use).run(); }

}  // namespace lockstep::machine
