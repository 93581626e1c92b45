#include "grammar/twin.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <tuple>

namespace lockstep::test {
namespace {

using custom::Item;
using custom::Production;
using Kind = Item::Kind;
using Associativity = Production::Associativity;

Item item_of(Kind kind, bool has_value = true) {
    Item item;
    item.kind = kind;
    item.has_value = has_value;
    return item;
}

Item literal(Random& random) {
    Item item = item_of(Kind::literal, false);
    item.text = random.pick(std::array{"+", "*", "!", "(", ")", "if", "do"});
    return item;
}

Item sort_item(std::size_t sort) {
    Item item = item_of(Kind::sort);
    item.sort = sort;
    return item;
}

Item random_item(Random& random, std::size_t sorts, int depth) {
    const std::size_t pick = random.below(depth > 0 ? 13 : 9);
    if (pick < 9) {
        return pick < 4 ? literal(random) : pick < 6 ? item_of(Kind::name) : sort_item(random.below(sorts));
    }
    Item item = item_of(std::array{Kind::sequence, Kind::choice, Kind::option, Kind::repeat}[pick - 9]);
    item.parts.push_back(random_item(random, sorts, depth - 1));
    if (item.kind == Kind::sequence) {
        item.parts.push_back(random_item(random, sorts, depth - 1));
    } else if (item.kind == Kind::choice) {
        item.parts.push_back(item.parts.front().has_value ? sort_item(random.below(sorts)) : literal(random));
    } else if (item.kind == Kind::repeat && random.percent(50)) {
        item.parts.push_back(literal(random));
    }
    item.least = random.below(2);
    item.has_value = std::ranges::any_of(item.parts, &Item::has_value);
    return item;
}

std::vector<Item> random_items(Random& random, std::size_t sort, std::size_t sorts) {
    switch (random.below(8)) {
        case 0:
        case 1:
            return {sort_item(sort), literal(random), sort_item(sort)};
        case 2:
            return {literal(random), sort_item(sort)};
        case 3:
            return {sort_item(sort), literal(random)};
        default:
            std::vector<Item> items(random.below(4));
            std::ranges::generate(items, [&] { return random_item(random, sorts, 2); });
            return items;
    }
}

void spell(const custom::Grammar& grammar, const Item& item, Random& random, int& fuel, std::vector<std::string>& out) {
    const auto part = [&](const Item& one) { spell(grammar, one, random, fuel, out); };
    if (item.kind == Kind::literal || item.kind == Kind::name) {
        out.push_back(item.kind == Kind::name ? random.pick(std::array{"a", "b"}) : item.text);
    } else if (item.kind == Kind::sort) {
        const std::vector<Production>& productions = grammar.sorts[item.sort].productions;
        std::ranges::for_each((--fuel > 0 ? random.pick(productions) : productions.back()).items, part);
    } else if (item.kind == Kind::sequence) {
        std::ranges::for_each(item.parts, part);
    } else if (item.kind == Kind::choice) {
        part(random.pick(item.parts));
    } else {
        const std::size_t count = item.kind == Kind::option ? random.below(2) : item.least + random.below(3);
        for (std::size_t done = 0; done < count; ++done) {
            if (done > 0 && item.parts.size() > 1) {
                part(item.parts.back());
            }
            part(item.parts.front());
        }
    }
}

class Naive {
  public:
    Naive(const custom::Language& language, const std::vector<std::string>& tokens)
        : language_(language), tokens_(tokens) {}

    std::set<std::string> run() {
        const std::size_t size = tokens_.size();
        for (std::size_t length = 0; length <= size; ++length) {
            for (std::size_t from = 0; from + length <= size; ++from) {
                while (grow(from, from + length)) {
                }
            }
        }
        std::set<std::string> readings;
        for (const Values& values : read(sort_item(language_.grammar.start), 0, size)) {
            readings.insert(values.front());
        }
        return readings;
    }

  private:
    using Values = std::vector<std::string>;
    using Ways = std::set<Values>;

    /// The loosest levels of the productions along the left and the right edge that have an operand there.
    using Edges = std::pair<std::size_t, std::size_t>;
    static constexpr std::size_t closed = 99;

    static bool add(Ways& ways, const Values& values) { return ways.size() < 2 && ways.insert(values).second; }

    static void add_pairs(Ways& ways, const Ways& firsts, const Ways& seconds) {
        for (const Values& first : firsts) {
            for (Values second : seconds) {
                second.insert(second.begin(), first.begin(), first.end());
                add(ways, second);
            }
        }
    }

    static Ways wrapped(const Ways& ways, const std::string& open, const std::string& close) {
        Ways result;
        for (const Values& values : ways) {
            add(result, {absl::StrCat(open, absl::StrJoin(values, ", "), close)});
        }
        return result;
    }

    Ways row(std::span<const Item> items, std::size_t from, std::size_t to) {
        Ways ways = items.empty() && from == to ? Ways{{}} : Ways{};
        for (std::size_t middle = from; middle <= to && !items.empty(); ++middle) {
            const Ways firsts = read(items.front(), from, middle);
            add_pairs(ways, firsts, firsts.empty() ? Ways{} : row(items.subspan(1), middle, to));
        }
        return ways;
    }

    Ways elements(const Item& item, std::size_t from, std::size_t to) {
        const std::vector<Item> next(item.parts.rbegin(), item.parts.rend());
        std::map<std::size_t, Ways> up_to;
        for (std::size_t end = from; end <= to; ++end) {
            up_to[end] = read(item.parts.front(), from, end);
            for (std::size_t middle = from; middle <= end; ++middle) {
                const Ways before = up_to[middle];
                add_pairs(up_to[end], before, before.empty() ? Ways{} : row(next, middle, end));
            }
        }
        return up_to[to];
    }

    Ways read(const Item& item, std::size_t from, std::size_t to) {
        const std::string token = to == from + 1 ? tokens_[from] : "";
        Ways ways;
        if (item.kind == Kind::literal && token == item.text) {
            ways = {{}};
        } else if (item.kind == Kind::name && (token == "a" || token == "b")) {
            ways = {{'"' + token + '"'}};
        } else if (item.kind == Kind::sort) {
            for (const auto& [edges, some] : known_[{item.sort, from, to}]) {
                add_pairs(ways, {{}}, some);
            }
        } else if (item.kind == Kind::sequence) {
            ways = row(item.parts, from, to);
            ways = std::ranges::all_of(item.parts, &Item::has_value) ? wrapped(ways, "(", ")") : ways;
        } else if (item.kind == Kind::choice) {
            for (const Item& part : item.parts) {
                add_pairs(ways, {{}}, read(part, from, to));
            }
        } else if (item.kind == Kind::option || item.kind == Kind::repeat) {
            ways = item.kind == Kind::option ? read(item.parts.front(), from, to) : elements(item, from, to);
            if (from == to && (item.kind == Kind::option || item.least == 0)) {
                add(ways, {});
            }
            ways = wrapped(ways, "[", "]");
        }
        return item.has_value || ways.empty() ? ways : Ways{{}};
    }

    static bool fits(std::size_t edge, const Production& production, Associativity side) {
        return edge > production.level ||
               (edge == production.level &&
                (production.associativity == side || production.associativity == Associativity::unstated));
    }

    /// The readings of an operand by its outer edge; or, if there is no operand, one without tokens.
    std::map<std::size_t, Ways> operands(const Production& production, std::size_t sort, Associativity side,
                                         bool is_there, std::size_t from, std::size_t to) {
        std::map<std::size_t, Ways> result;
        if (!is_there) {
            return from == to ? decltype(result){{closed, {{}}}} : result;
        }
        for (const auto& [edges, ways] : known_[{sort, from, to}]) {
            const auto [outer, inner] = side == Associativity::left ? edges : Edges{edges.second, edges.first};
            if (fits(inner, production, side)) {
                add_pairs(result[std::min(outer, production.level)], {{}}, ways);
            }
        }
        return result;
    }

    std::map<Edges, Ways> apply(const Production& production, std::size_t sort, std::size_t from, std::size_t to) {
        const std::span items(production.items);
        const auto is_own = [&](const Item& item) { return item.kind == Kind::sort && item.sort == sort; };
        const bool has_left = !items.empty() && is_own(items.front());
        const bool has_right = !items.empty() && is_own(items.back());
        std::map<Edges, Ways> result;
        if (has_left && items.size() == 1) {
            for (const auto& [edges, ways] : known_[{sort, from, to}]) {
                if (fits(edges.second, production, Associativity::left) &&
                    fits(edges.first, production, Associativity::right)) {
                    add_pairs(result[{production.level, production.level}], {{}}, ways);
                }
            }
            return result;
        }
        const auto inner = items.subspan(has_left ? 1 : 0, items.size() - (has_left ? 1 : 0) - (has_right ? 1 : 0));
        for (std::size_t a = from; a <= to; ++a) {
            for (const auto& [left, firsts] : operands(production, sort, Associativity::left, has_left, from, a)) {
                for (std::size_t b = a; b <= to; ++b) {
                    for (const auto& [right, lasts] :
                         operands(production, sort, Associativity::right, has_right, b, to)) {
                        Ways start;
                        add_pairs(start, firsts, row(inner, a, b));
                        add_pairs(result[{left, right}], start, lasts);
                    }
                }
            }
        }
        return result;
    }

    bool grow(std::size_t from, std::size_t to) {
        bool grew = false;
        for (std::size_t sort = 0; sort < language_.grammar.sorts.size(); ++sort) {
            for (const Production& production : language_.grammar.sorts[sort].productions) {
                for (auto [edges, ways] : apply(production, sort, from, to)) {
                    if (production.constructor) {
                        const rules::Constructor& constructor = language_.program.constructor(*production.constructor);
                        ways = constructor.arity == 0 ? wrapped(ways, constructor.name, "")
                                                      : wrapped(ways, constructor.name + "(", ")");
                    }
                    for (const Values& values : ways) {
                        grew = add(known_[{sort, from, to}][edges], values) || grew;
                    }
                }
            }
        }
        return grew;
    }

    const custom::Language& language_;
    const std::vector<std::string>& tokens_;
    std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::map<Edges, Ways>> known_;
};

}  // namespace

custom::Language random_grammar(Random& random) {
    custom::Language language;
    std::vector<rules::Constructor>& constructors = language.program.constructors;
    language.grammar.sorts.resize(random.between(1, 3));
    for (std::size_t sort = 0; sort < language.grammar.sorts.size(); ++sort) {
        language.grammar.sorts[sort].name = "S" + std::to_string(sort);
        std::vector<Production>& productions = language.grammar.sorts[sort].productions;
        productions.resize(random.between(2, 6));
        for (Production& production : productions) {
            production.items = &production == &productions.back()
                                   ? std::vector{random.percent(70) ? item_of(Kind::name) : literal(random)}
                                   : random_items(random, sort, language.grammar.sorts.size());
            production.level = random.below(4);
            production.associativity = static_cast<Associativity>(random.below(4));
            const std::size_t arity = std::ranges::count(production.items, true, &Item::has_value);
            const bool shares = !constructors.empty() && constructors.back().arity == arity && random.percent(30);
            if (arity != 1 || random.percent(70)) {
                if (!shares) {
                    constructors.push_back({"C" + std::to_string(constructors.size()), arity, true});
                }
                production.constructor = rules::first_constructor + constructors.size() - 1;
            }
        }
    }
    return language;
}

std::vector<std::string> random_sentence(const custom::Grammar& grammar, Random& random) {
    std::vector<std::string> tokens;
    int fuel = static_cast<int>(random.between(2, 8));
    spell(grammar, sort_item(grammar.start), random, fuel, tokens);
    if (!tokens.empty() && random.percent(15)) {
        tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(random.below(tokens.size())));
    }
    return tokens;
}

std::set<std::string> naive_readings(const custom::Language& language, const std::vector<std::string>& tokens) {
    return Naive(language, tokens).run();
}

}  // namespace lockstep::test
