#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "notations/custom/grammar.hpp"

namespace lockstep::custom::text {

/// A kind of token. The literals of a grammar are numbered from `first_literal`.
using Terminal = std::uint32_t;

namespace terminal {
constexpr Terminal any = 0;  // no token has it; it stands for each when the parser is asked what may come next
constexpr Terminal end = 1;
constexpr Terminal name = 2;
constexpr Terminal number = 3;
constexpr Terminal string = 4;
}  // namespace terminal
constexpr Terminal first_literal = 5;

class TerminalSet {
  public:
    bool has(Terminal terminal) const {
        return terminal / 64 < words_.size() && ((words_[terminal / 64] >> (terminal % 64)) & 1) != 0;
    }
    void add(Terminal terminal);

    /// Returns whether that added any.
    bool add(const TerminalSet& other);

  private:
    std::vector<std::uint64_t> words_;
};

/// A grammar as plain rules, without groups, repetitions or levels, and with what a parser asks about them.
struct Tables {
    /// The size of the rules, in symbols, past which a grammar is refused.
    static constexpr std::size_t max_dots = 200'000;

    /// What a rule makes of the values of its symbols.
    enum class Build : std::uint8_t { construct, tuple, list, splice };

    struct Rule {
        Build build = Build::splice;
        const Production* production = nullptr;  // that it is, or is a part of
        std::uint32_t family = 0;
        std::uint32_t first = 0;  // dots
        std::uint32_t last = 0;
    };

    /// A place in a rule, with the symbol after it.
    struct Dot {
        enum class Kind : std::uint8_t { terminal, choice, end };

        Kind kind = Kind::end;
        bool is_kept = false;  // the rule gets the symbol's values
        std::uint32_t symbol = 0;
        std::uint32_t rule = 0;
    };

    /// A nonterminal: those rules of a family that may stand in some place. The first families are the sorts.
    struct Choice {
        std::uint32_t family = 0;
        std::vector<std::uint32_t> rules;        // in order
        std::vector<std::uint32_t> empty_rules;  // those that can do without tokens
    };

    /// `grammar` must outlive it. Throws `InputError` if it is too large or has no text at all.
    explicit Tables(const Grammar& grammar);

    const Grammar& grammar;
    std::vector<std::string> literals;
    std::vector<Rule> rules;  // the first is the start sort and then the end
    std::vector<Dot> dots;
    std::vector<Choice> choices;

    /// The rules that can do without tokens. Each can do so with only those before it.
    std::vector<std::uint32_t> empty_rules;

    /// For each dot, the tokens that may come next.
    std::vector<TerminalSet> lookahead;

    const std::string& literal(Terminal terminal) const { return literals[terminal - first_literal]; }
    Terminal terminals() const { return first_literal + literals.size(); }

    /// Whether the rule can be the symbol after the dot.
    bool accepts(const Dot& dot, std::uint32_t rule) const {
        return dot.kind == Dot::Kind::choice && choices[dot.symbol].family == rules[rule].family &&
               std::ranges::binary_search(choices[dot.symbol].rules, rule);
    }

  private:
    std::vector<std::uint32_t> rules_that_end(bool may_take_tokens) const;
    void find_lookahead();
};

}  // namespace lockstep::custom::text
