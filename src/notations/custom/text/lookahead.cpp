#include <numeric>

#include "base/budget.hpp"
#include "notations/custom/text/tables.hpp"

namespace lockstep::custom::text {
namespace {

/// Sets of terminals, of which some include others.
class Inclusions {
  public:
    explicit Inclusions(std::size_t count) : sets(count), wider_(count) {}

    void include(std::size_t part, std::size_t whole) { wider_[part].push_back(whole); }

    void close() {
        std::vector<std::uint32_t> changed(sets.size());
        std::iota(changed.begin(), changed.end(), 0);
        while (!changed.empty()) {
            const std::uint32_t part = changed.back();
            changed.pop_back();
            for (const std::uint32_t whole : wider_[part]) {
                checkpoint();
                if (sets[whole].add(sets[part])) {
                    changed.push_back(whole);
                }
            }
        }
    }

    std::vector<TerminalSet> sets;

  private:
    std::vector<std::vector<std::uint32_t>> wider_;
};

}  // namespace

void TerminalSet::add(Terminal terminal) {
    words_.resize(std::max<std::size_t>(words_.size(), (terminal / 64) + 1));
    words_[terminal / 64] |= std::uint64_t{1} << (terminal % 64);
}

bool TerminalSet::add(const TerminalSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    bool grew = false;
    for (std::size_t word = 0; word < other.words_.size(); ++word) {
        grew = grew || (other.words_[word] & ~words_[word]) != 0;
        words_[word] |= other.words_[word];
    }
    return grew;
}

std::vector<std::uint32_t> Tables::rules_that_end(bool may_take_tokens) const {
    std::vector<std::vector<std::uint32_t>> owners(rules.size());
    for (std::uint32_t choice = 0; choice < choices.size(); ++choice) {
        for (const std::uint32_t rule : choices[choice].rules) {
            owners[rule].push_back(choice);
        }
    }
    std::vector<std::uint32_t> found;
    std::vector<std::vector<std::uint32_t>> users(choices.size());
    std::vector<std::size_t> missing(rules.size());
    for (const Dot& dot : dots) {
        if (dot.kind == Dot::Kind::choice) {
            users[dot.symbol].push_back(dot.rule);
            ++missing[dot.rule];
        } else if (dot.kind == Dot::Kind::terminal) {
            missing[dot.rule] += may_take_tokens ? 0 : 1;
        } else if (missing[dot.rule] == 0) {
            found.push_back(dot.rule);
        }
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const std::uint32_t choice : owners[found[next]]) {
            for (const std::uint32_t user : users[choice]) {
                if (--missing[user] == 0) {
                    found.push_back(user);
                }
            }
            users[choice].clear();
        }
    }
    return found;
}

void Tables::find_lookahead() {
    // The sets of the dots are followed by one for each choice: first what it starts with, and then what comes after
    // it.
    Inclusions first(dots.size() + choices.size());
    Inclusions next(dots.size() + choices.size());
    for (std::size_t at = 0; at < dots.size(); ++at) {
        const Dot& dot = dots[at];
        if (dot.kind == Dot::Kind::terminal) {
            first.sets[at].add(dot.symbol);
        } else if (dot.kind == Dot::Kind::choice) {
            first.include(dots.size() + dot.symbol, at);
            next.include(at + 1, dots.size() + dot.symbol);
            if (!choices[dot.symbol].empty_rules.empty()) {
                first.include(at + 1, at);
                next.include(at + 1, at);
            }
        }
    }
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
        for (const std::uint32_t rule : choices[choice].rules) {
            first.include(rules[rule].first, dots.size() + choice);
            next.include(dots.size() + choice, rules[rule].last);
        }
    }
    first.close();
    for (std::size_t at = 0; at < dots.size(); ++at) {
        next.sets[at] = std::move(first.sets[at]);
        next.sets[at].add(terminal::any);
    }
    next.close();
    lookahead = std::move(next.sets);
}

}  // namespace lockstep::custom::text
