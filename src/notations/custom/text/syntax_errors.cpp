#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "data/spelling.hpp"
#include "notations/custom/text/levels.hpp"
#include "notations/custom/text/reading.hpp"

namespace lockstep::custom::text {
namespace {

using Kind = Tables::Dot::Kind;

constexpr std::size_t max_reports = 20;

/// In tokens: how far a repair is followed, how far it must get unless it is small and finishes its line, and how much
/// it may drop before and after a mistake.
constexpr std::size_t horizon = 40;
constexpr std::size_t least_progress = 5;
constexpr std::size_t most_dropped_before = 24;
constexpr std::size_t most_dropped_after = 60;

std::string describe(const Tables& tables, Terminal terminal) {
    switch (terminal) {
        case terminal::end:
            return "the end";
        case terminal::name:
            return "a name";
        case terminal::number:
            return "a number";
        case terminal::string:
            return "a text in quotes";
        default:
            return in_quotes(tables.literal(terminal));
    }
}

/// Whether the dot is after the first operand of an operator.
bool is_after_operand(const Tables& tables, std::uint32_t dot) {
    const Tables::Rule& rule = tables.rules[tables.dots[dot].rule];
    return dot == rule.first + 1 && rule.family < tables.grammar.sorts.size() &&
           is_open_left(*rule.production, rule.family);
}

/// The tokens and sorts after these dots. Operators come last, since what closes a phrase is more often missing.
std::vector<std::string> expected_after(const Tables& tables, std::vector<std::uint32_t> dots) {
    std::ranges::sort(dots, std::greater(),
                      [&](std::uint32_t dot) { return std::pair(is_after_operand(tables, dot), dot); });
    std::vector<std::string> names;
    std::set<std::uint32_t> seen;
    std::set<std::string> named;
    while (!dots.empty()) {
        const std::uint32_t at = dots.back();
        dots.pop_back();
        const Tables::Dot& dot = tables.dots[at];
        if (dot.kind == Kind::end || !seen.insert(at).second) {
            continue;
        }
        const Tables::Choice* choice = dot.kind == Kind::choice ? &tables.choices[dot.symbol] : nullptr;
        if (choice != nullptr && !choice->empty_rules.empty()) {
            dots.push_back(at + 1);
        }
        if (choice != nullptr && (choice->family >= tables.grammar.sorts.size() || at == 0)) {
            std::for_each(choice->rules.rbegin(), choice->rules.rend(),
                          [&](std::uint32_t rule) { dots.push_back(tables.rules[rule].first); });
            continue;
        }
        std::string name = choice != nullptr ? tables.grammar.sorts[choice->family].name : describe(tables, dot.symbol);
        if (named.insert(name).second) {
            names.push_back(std::move(name));
        }
    }
    return names;
}

class Mender {
  public:
    Mender(Chart& chart, const Tokens& tokens, Diagnostics& diagnostics)
        : chart_(chart), tables_(chart.tables()), tokens_(tokens), diagnostics_(diagnostics), at_(chart.taken()) {}

    void run() {
        // A repair may leave a bracket open, so only a first mistake is reported at the end of the text.
        std::size_t reports = 0;
        do {
            report();
        } while (++reports < max_reports && mend() && at_ + 1 < tokens_.all.size());
    }

  private:
    /// Drops the tokens from `back` before the mistake up to `resume`, and may put one in their place.
    struct Repair {
        std::size_t back = 0;
        std::optional<Terminal> inserted;
        std::size_t resume = 0;
        std::size_t reach = 0;  // the token at which it fails, or the horizon
    };

    std::vector<std::string> literals_in(const TerminalSet& terminals) const {
        std::vector<std::string> literals;
        for (Terminal terminal = first_literal; terminal < tables_.terminals(); ++terminal) {
            if (terminals.has(terminal)) {
                literals.push_back(tables_.literal(terminal));
            }
        }
        return literals;
    }

    /// A keyword that the token may misspell.
    std::string keyword_for(std::size_t token, const TerminalSet& expected) const {
        std::vector<std::string> words = literals_in(expected);
        std::erase_if(words, [](const std::string& literal) { return !data::is_word(literal); });
        return tokens_.all[token].terminal == terminal::name ? suggestion(tokens_.text(token), words) : "";
    }

    /// Whether the token is an operator that does not chain, and the text is after an operand of its sort.
    bool is_chained(const std::vector<std::uint32_t>& dots) const {
        for (const Tables::Rule& rule : tables_.rules) {
            const auto is_beside = [&](std::uint32_t dot) {
                return tables_.rules[tables_.dots[dot].rule].family == rule.family &&
                       tables_.dots[dot].kind == Kind::end;
            };
            if (rule.first < rule.last && is_after_operand(tables_, rule.first + 1) &&
                tables_.lookahead[rule.first + 1].has(tokens_.all[at_].terminal) &&
                std::ranges::any_of(dots, is_beside)) {
                return rule.production->associativity == Production::Associativity::none;
            }
        }
        return false;
    }

    std::string hint(const std::vector<std::uint32_t>& dots, const TerminalSet& expected) {
        if (std::string keyword = keyword_for(at_, expected); !keyword.empty()) {
            return keyword;
        }
        if (at_ > resumed_) {
            chart_.rewind(chart_.taken() - 1);
            const std::string keyword = keyword_for(at_ - 1, chart_.expectations().second);
            chart_.take(tokens_.all[at_ - 1].terminal);
            if (!keyword.empty()) {
                return fmt::format("{} was read as a name; {}", in_quotes(tokens_.text(at_ - 1)), keyword);
            }
        }
        if (is_chained(dots)) {
            return in_quotes(tokens_.text(at_)) + " does not chain with the operator before it; add brackets";
        }
        if (expected.has(terminal::name) && data::is_word(tokens_.text(at_))) {
            return in_quotes(tokens_.text(at_)) + " is a keyword, and cannot be a name";
        }
        return {};
    }

    /// Where the language has the innermost production that is under way.
    std::string production_hint(const std::vector<std::uint32_t>& dots) const {
        for (const std::uint32_t dot : dots) {
            const Production* production = tables_.rules[tables_.dots[dot].rule].production;
            if (tables_.dots[dot].kind != Kind::end && !is_after_operand(tables_, dot) && production != nullptr &&
                production->location) {
                return fmt::format("see the production at {}", place_of(*production));
            }
        }
        return "remove it, or add what is missing before it";
    }

    void report() {
        const auto [dots, terminals] = chart_.expectations();
        std::vector<std::string> expected =
            expected_after(tables_, chart_.taken() == 0 ? std::vector<std::uint32_t>{0} : dots);
        std::vector<std::string> next;
        for (Terminal terminal = terminal::end; terminal < tables_.terminals(); ++terminal) {
            if (terminals.has(terminal)) {
                next.push_back(describe(tables_, terminal));
            }
        }
        // The name of a sort only helps if it stands for several tokens.
        const bool has_wide_sort = next.size() > expected.size();
        if (!has_wide_sort && !std::ranges::is_permutation(expected, next)) {
            expected = next;
        }
        std::string advice = hint(dots, terminals);
        if (advice.empty()) {
            advice = has_wide_sort ? "the text can go on with " + listed(next, "or") : production_hint(dots);
        }
        const bool is_end = tokens_.all[at_].terminal == terminal::end;
        diagnostics_.error(tokens_.location(at_, at_ + 1),
                           fmt::format("expected {}, found {}", listed(expected, "or"),
                                       is_end ? "the end" : in_quotes(tokens_.text(at_))),
                           std::move(advice));
    }

    /// Takes tokens from `from` until one is refused or `limit` is reached, and returns the next.
    std::size_t read(std::size_t from, std::size_t limit) {
        while (from < std::min(limit, tokens_.all.size()) && chart_.take(tokens_.all[from].terminal)) {
            ++from;
        }
        return from;
    }

    void attempt(Repair repair, Repair& best) {
        const std::size_t taken = chart_.taken();
        if (repair.resume < tokens_.all.size() && (!repair.inserted || chart_.take(*repair.inserted))) {
            repair.reach = read(repair.resume, std::max(at_ + horizon, repair.resume + least_progress));
            const std::size_t from = std::max(repair.resume, at_);
            const bool is_enough =
                repair.reach >= std::min(from + least_progress, tokens_.all.size()) ||
                (repair.resume <= at_ + 1 && repair.reach > from + 1 &&
                 tokens_.location(at_, repair.reach + 1).text().find('\n') != std::string_view::npos);
            repair.reach = std::min(repair.reach, at_ + horizon);
            if (is_enough && repair.reach > best.reach) {
                best = repair;
            }
        }
        chart_.rewind(taken);
    }

    /// Goes on to the next mistake, by the smallest of the repairs that get furthest.
    bool mend() {
        const std::size_t taken = chart_.taken();
        const auto go_back = [&](std::size_t back) {
            const std::size_t behind = taken - chart_.taken();
            read(at_ - behind, at_ - back);
            chart_.rewind(taken - back);
        };
        Repair best;
        for (std::size_t back = 0; back <= std::min<std::size_t>(1, at_ - resumed_); ++back) {
            go_back(back);
            const TerminalSet expected = chart_.expectations().second;
            attempt({back, {}, at_ - back + 1}, best);
            for (Terminal terminal = terminal::name; terminal < tables_.terminals(); ++terminal) {
                if (expected.has(terminal)) {
                    attempt({back, terminal, at_ - back}, best);
                    attempt({back, terminal, at_ - back + 1}, best);
                }
            }
        }
        for (std::size_t after = 0; after <= most_dropped_after && best.reach == 0; ++after) {
            for (std::size_t back = 0; back <= std::min(most_dropped_before, at_ - resumed_); ++back) {
                go_back(back);
                attempt({back, {}, at_ + after}, best);
            }
        }
        if (best.reach == 0) {
            return false;
        }
        go_back(best.back);
        if (best.inserted) {
            chart_.take(*best.inserted);
        }
        resumed_ = best.resume;
        at_ = read(resumed_, tokens_.all.size());
        return true;
    }

    Chart& chart_;
    const Tables& tables_;
    const Tokens& tokens_;
    Diagnostics& diagnostics_;
    std::size_t at_;           // the token that was refused
    std::size_t resumed_ = 0;  // from this token on, the chart has taken the text as it is
};

}  // namespace

void report_syntax_errors(Chart& chart, const Tokens& tokens, Diagnostics& diagnostics) {
    Mender(chart, tokens, diagnostics).run();
}

}  // namespace lockstep::custom::text
