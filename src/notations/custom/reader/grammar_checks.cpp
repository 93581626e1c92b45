#include "notations/custom/reader/grammar_checks.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {
namespace {

template <class Visit>
void for_each_item(const std::vector<Item>& items, const Visit& visit) {
    for (const Item& item : items) {
        checkpoint();
        visit(item);
        for_each_item(item.parts, visit);
    }
}

/// Which nonterminals and items derive a text: any text, or the empty one.
class Derivable {
  public:
    Derivable(const Grammar& grammar, bool must_be_empty)
        : must_be_empty_(must_be_empty), sorts_(grammar.sorts.size()) {
        using Candidate = std::pair<std::size_t, const Production*>;
        std::vector<std::vector<Candidate>> users(grammar.sorts.size());
        std::set<Candidate> open;
        for (std::size_t sort = 0; sort < grammar.sorts.size(); ++sort) {
            sorts_[sort] = !must_be_empty && grammar.sorts[sort].productions.empty();
            for (const Production& production : grammar.sorts[sort].productions) {
                open.emplace(sort, &production);
                for_each_item(production.items, [&](const Item& item) {
                    if (item.kind == Item::Kind::sort) {
                        users[item.sort].emplace_back(sort, &production);
                    }
                });
            }
        }
        while (!open.empty()) {
            const auto [sort, production] = open.extract(open.begin()).value();
            if (!sorts_[sort] && std::ranges::all_of(production->items, std::cref(*this))) {
                sorts_[sort] = true;
                open.insert(users[sort].begin(), users[sort].end());
            }
        }
    }

    bool of_sort(std::size_t sort) const { return sorts_[sort]; }

    bool operator()(const Item& item) const {
        checkpoint();
        switch (item.kind) {
            case Item::Kind::sort:
                return sorts_[item.sort];
            case Item::Kind::sequence:
                return std::ranges::all_of(item.parts, std::cref(*this));
            case Item::Kind::choice:
                return std::ranges::any_of(item.parts, std::cref(*this));
            case Item::Kind::option:
            case Item::Kind::repeat:
                return item.least == 0 || (*this)(item.parts.front());
            default:
                return !must_be_empty_;
        }
    }

  private:
    bool must_be_empty_;
    std::vector<bool> sorts_;
};

}  // namespace

void check_grammar(const Grammar& grammar, Diagnostics& diagnostics) {
    const Derivable has_text(grammar, false);
    const Derivable can_be_empty(grammar, true);
    const auto check_repeat = [&](const Item& item) {
        const bool is_option = item.kind == Item::Kind::option;
        if ((is_option || item.kind == Item::Kind::repeat) && can_be_empty(item.parts.front())) {
            diagnostics.error(item.parts.front().location,
                              is_option ? "this can be empty, so it cannot be optional"
                                        : "this can be empty, so it cannot be repeated",
                              "a model would not tell how often it is there; make it take at least one word");
        }
    };
    for (std::size_t sort = 0; sort < grammar.sorts.size(); ++sort) {
        const Nonterminal& nonterminal = grammar.sorts[sort];
        if (!has_text.of_sort(sort)) {
            diagnostics.error(nonterminal.location, "no text has the sort " + in_quotes(nonterminal.name),
                              "each alternative needs this sort again, or another that has no text; add one that ends");
        }
        for (const Production& production : nonterminal.productions) {
            for_each_item(production.items, check_repeat);
        }
    }
}

std::vector<bool> reachable_sorts(const Grammar& grammar) {
    std::vector<bool> reached(grammar.sorts.size());
    reached[grammar.start] = true;
    for (std::vector<std::size_t> open{grammar.start}; !open.empty();) {
        const Nonterminal& nonterminal = grammar.sorts[open.back()];
        open.pop_back();
        for (const Production& production : nonterminal.productions) {
            for_each_item(production.items, [&](const Item& item) {
                if (item.kind == Item::Kind::sort && !reached[item.sort]) {
                    reached[item.sort] = true;
                    open.push_back(item.sort);
                }
            });
        }
    }
    return reached;
}

}  // namespace lockstep::custom::reader
