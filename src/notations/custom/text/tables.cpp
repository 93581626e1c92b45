#include "notations/custom/text/tables.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <map>
#include <tuple>
#include <utility>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "notations/custom/text/levels.hpp"

namespace lockstep::custom::text {
namespace {

using Build = Tables::Build;
using Dot = Tables::Dot;
using Symbols = std::vector<Dot>;

class Lowering {
  public:
    explicit Lowering(Tables& tables) : tables_(tables), sorts_(tables.grammar.sorts), families_(sorts_.size()) {}

    void run() {
        for (const Nonterminal& sort : sorts_) {
            for (const Production& production : sort.productions) {
                collect_literals(production.items);
            }
        }
        add_rule(families_++, Build::splice,
                 {choice_for(tables_.grammar.start, {}), {Dot::Kind::terminal, false, terminal::end}});
        while (!open_.empty()) {
            const auto [sort, floor] = open_.back();
            open_.pop_back();
            fill(sort, floor);
        }
    }

  private:
    void collect_literals(const std::vector<Item>& items) {
        for (const Item& item : items) {
            if (item.kind == Item::Kind::literal && terminals_.emplace(item.text, tables_.terminals()).second) {
                tables_.literals.push_back(item.text);
            }
            collect_literals(item.parts);
        }
    }

    std::uint32_t add_rule(std::uint32_t family, Build build, const Symbols& symbols) {
        const std::uint32_t rule = tables_.rules.size();
        const std::uint32_t first = tables_.dots.size();
        tables_.rules.push_back(
            {build, production_, family, first, first + static_cast<std::uint32_t>(symbols.size())});
        tables_.dots.insert(tables_.dots.end(), symbols.begin(), symbols.end());
        tables_.dots.emplace_back();
        for (std::size_t dot = first; dot < tables_.dots.size(); ++dot) {
            tables_.dots[dot].rule = rule;
        }
        if (tables_.dots.size() > Tables::max_dots) {
            throw InputError(production_->location, "this grammar is too large",
                             fmt::format("the limit is {} items, with an operator counted again for each level of "
                                         "prefix or postfix operators that is looser than it",
                                         Tables::max_dots));
        }
        return rule;
    }

    Dot new_choice(std::uint32_t family) {
        tables_.choices.push_back({family, {}, {}});
        return {Dot::Kind::choice, true, static_cast<std::uint32_t>(tables_.choices.size() - 1)};
    }

    void extend(Dot choice, Build build, const Symbols& symbols) {
        const std::uint32_t rule = add_rule(tables_.choices[choice.symbol].family, build, symbols);
        tables_.choices[choice.symbol].rules.push_back(rule);
    }

    Dot group(Build build, const std::vector<Symbols>& alternatives) {
        const Dot choice = new_choice(families_++);
        for (const Symbols& symbols : alternatives) {
            extend(choice, build, symbols);
        }
        return choice;
    }

    /// The lower half of a floor only matters to the prefix or postfix operators between the two. Raising it to the
    /// first of those leaves few different floors.
    Floor raised(std::size_t sort, Floor floor) const {
        Floor result{std::max(floor.left, floor.right), std::max(floor.left, floor.right)};
        for (const Production& production : sorts_[sort].productions) {
            if (is_open_left(production, sort) != is_open_right(production, sort) && admits(floor, production, sort)) {
                std::size_t& side = is_open_left(production, sort) ? result.left : result.right;
                side = std::min(side, production.level);
            }
        }
        return result;
    }

    Dot choice_for(std::size_t sort, Floor floor) {
        const auto [known, is_new] = choices_.try_emplace({sort, floor});
        if (is_new) {
            const Floor same = raised(sort, floor);
            known->second = same == floor ? new_choice(sort) : choice_for(sort, same);
            if (same == floor) {
                open_.emplace_back(sort, floor);
            }
        }
        return known->second;
    }

    void fill(std::size_t sort, Floor floor) {
        std::vector<std::uint32_t> rules;
        for (const Production& production : sorts_[sort].productions) {
            checkpoint();
            if (admits(floor, production, sort)) {
                rules.push_back(rule_for(production, sort, floor));
            }
        }
        std::ranges::sort(rules);
        tables_.choices[choices_.at({sort, floor}).symbol].rules = std::move(rules);
    }

    std::uint32_t rule_for(const Production& production, std::size_t sort, Floor floor) {
        production_ = &production;
        Symbols symbols;
        symbols.reserve(production.items.size());
        for (const Item& item : production.items) {
            symbols.push_back(item.kind == Item::Kind::sort
                                  ? choice_for(item.sort, floor_of_item(floor, production, sort, symbols.size()))
                                  : symbol_for(item));
        }
        const auto [known, is_new] = rules_.try_emplace(
            {&production, symbols.empty() ? 0 : symbols.front().symbol, symbols.empty() ? 0 : symbols.back().symbol});
        if (is_new) {
            known->second = add_rule(sort, production.constructor ? Build::construct : Build::splice, symbols);
        }
        return known->second;
    }

    Dot symbol_for(const Item& item) {
        const auto [known, is_new] = items_.try_emplace(&item);
        if (is_new) {
            known->second = lower(item);
            known->second.is_kept = item.has_value;
        }
        return known->second;
    }

    Dot lower(const Item& item) {
        Symbols parts;
        parts.reserve(item.parts.size());
        for (const Item& part : item.parts) {
            parts.push_back(symbol_for(part));
        }
        switch (item.kind) {
            case Item::Kind::literal:
                return {Dot::Kind::terminal, false, terminals_.at(item.text)};
            case Item::Kind::name:
                return {Dot::Kind::terminal, true, terminal::name};
            case Item::Kind::number:
                return number();
            case Item::Kind::string:
                return {Dot::Kind::terminal, true, terminal::string};
            case Item::Kind::sort:
                return choice_for(item.sort, {});
            case Item::Kind::sequence:
                return group(std::ranges::count(parts, true, &Dot::is_kept) > 1 ? Build::tuple : Build::splice,
                             {parts});
            case Item::Kind::choice:
                return one_of(parts);
            case Item::Kind::option:
                return group(Build::list, {{}, parts});
            case Item::Kind::repeat:
                break;
        }
        return repetition(parts, item.least);
    }

    Dot one_of(const Symbols& symbols) {
        const Dot choice = new_choice(families_++);
        for (const Dot& symbol : symbols) {
            extend(choice, Build::splice, {symbol});
        }
        return choice;
    }

    /// A literal such as "0" is not reserved: it is a number too.
    Dot number() {
        Symbols numbers{{Dot::Kind::terminal, true, terminal::number}};
        for (const auto& [text, terminal] : terminals_) {
            if (std::ranges::all_of(text, absl::ascii_isdigit)) {
                numbers.push_back({Dot::Kind::terminal, true, terminal});
            }
        }
        return numbers.size() == 1 ? numbers.front() : one_of(numbers);
    }

    Dot repetition(const Symbols& parts, std::size_t least) {
        Symbols next{parts.front()};
        if (parts.size() > 1) {
            next.insert(next.begin(), parts.back())->is_kept = false;
        }
        Symbols fewest{parts.front()};
        for (std::size_t count = 1; count < least; ++count) {
            fewest.insert(fewest.end(), next.begin(), next.end());
        }
        const Dot elements = group(Build::splice, {fewest});
        next.insert(next.begin(), elements);
        extend(elements, Build::splice, next);
        const Dot list = group(Build::list, {{elements}});
        if (least == 0) {
            extend(list, Build::list, {});
        }
        return list;
    }

    Tables& tables_;
    const std::vector<Nonterminal>& sorts_;
    std::uint32_t families_;
    const Production* production_ = nullptr;
    std::map<std::string, Terminal> terminals_;
    std::map<const Item*, Dot> items_;
    std::map<std::pair<std::size_t, Floor>, Dot> choices_;
    std::map<std::tuple<const Production*, std::uint32_t, std::uint32_t>, std::uint32_t> rules_;
    std::vector<std::pair<std::size_t, Floor>> open_;
};

/// For each rule, whether it is listed.
std::vector<bool> marks(const std::vector<std::uint32_t>& listed, std::size_t rules) {
    std::vector<bool> result(rules);
    for (const std::uint32_t rule : listed) {
        result[rule] = true;
    }
    return result;
}

}  // namespace

Tables::Tables(const Grammar& grammar) : grammar(grammar) {
    Lowering(*this).run();
    const std::vector<bool> ends = marks(rules_that_end(true), rules.size());
    if (!ends.front()) {
        const Nonterminal& start = grammar.sorts[grammar.start];
        throw InputError(start.location, fmt::format("no text is a complete {}", in_quotes(start.name)),
                         "each sort needs an alternative that does not lead back to it");
    }
    empty_rules = rules_that_end(false);
    const std::vector<bool> is_empty = marks(empty_rules, rules.size());
    for (Choice& choice : choices) {
        std::erase_if(choice.rules, [&](std::uint32_t rule) { return !ends[rule]; });
        choice.empty_rules = choice.rules;
        std::erase_if(choice.empty_rules, [&](std::uint32_t rule) { return !is_empty[rule]; });
    }
    find_lookahead();
}

}  // namespace lockstep::custom::text
