#include "notations/custom/text/random/namer.hpp"

#include <algorithm>

#include "data/spelling.hpp"
#include "notations/custom/text/tokens.hpp"

namespace lockstep::custom::text {
namespace {

/// A source that works this often is as good as any: a name can be in its right place and yet have the wrong type.
constexpr std::uint64_t good_rate = 450;
constexpr std::uint64_t least_rate = 75;  // of one that has ever worked

/// What the kinds of source weigh. Where a new name will do, the others only lead to clashes.
constexpr std::uint64_t for_new_name = 100;
constexpr std::uint64_t for_other_item = 3;
constexpr std::uint64_t for_word = 1;

/// Gathers the short texts in rules, but not the pieces of messages and labels.
class Words {
  public:
    void add(const rules::Clause& clause) {
        add_all(clause.inputs);
        add_all(clause.premises);
        add_all(clause.outputs);
    }

    std::set<std::string> found;

  private:
    template <class Part>
    void add_all(const std::vector<Part>& parts) {
        std::ranges::for_each(parts, [&](const Part& part) { add(part); });
    }

    void add(const std::string& text) {
        if (!text.empty() && text.find_first_of(" \t\n") == std::string::npos) {
            found.insert(text);
        }
    }

    void add(const rules::Pattern& pattern) {
        add(pattern.text);
        add_all(pattern.operands);
    }

    void add(const rules::Premise& premise) {
        add_all(premise.values);
        add_all(premise.patterns);
    }

    void add(const rules::Expr& expr) {
        if (expr.kind != rules::Expr::Kind::builtin || expr.builtin != rules::Builtin::format) {
            add(expr.text);
            add_all(expr.operands);
            add_all(expr.premises);
        }
    }
};

/// The names that a model has at one item.
struct Stock {
    const Item* item;
    std::vector<std::string> names;
};

}  // namespace

Namer::Namer(const Tables& tables, const rules::Program& program)
    : literals_(tables.literals.begin(), tables.literals.end()) {
    Words words;
    for (const rules::Definition& definition : program.definitions) {
        std::ranges::for_each(definition.clauses, [&](const rules::Clause& clause) { words.add(clause); });
    }
    words_ = std::move(words.found);
}

bool Namer::fits(const Phrase& place, const std::string& text) const {
    return place.item->kind == Item::Kind::string || (data::is_word(text) && !literals_.contains(text));
}

std::string Namer::new_name(const std::set<std::string>& taken, Random& random) const {
    for (std::size_t tries = 0;; ++tries) {
        std::string name(1, static_cast<char>('a' + random.below(26)));
        name += tries < 8 ? "" : std::to_string(random.below(tries));
        if (!taken.contains(name) && !literals_.contains(name) && !words_.contains(name)) {
            return name;
        }
    }
}

void Namer::fill(Phrase& model, const Odds& odds, Random& random) const {
    std::vector<Stock> stocks;
    std::set<std::string> taken;
    const auto store = [&](const Phrase& name) {
        if (words_.contains(name.text)) {
            return;
        }
        const auto stock = std::ranges::find(stocks, name.item, &Stock::item);
        (stock != stocks.end() ? *stock : stocks.emplace_back(Stock{name.item})).names.push_back(name.text);
        taken.insert(name.text);
    };
    std::vector<Phrase*> empty;
    const Outline outline(model);
    for (std::size_t at = 0; at < outline.size(); ++at) {
        if (outline[at].is_name()) {
            outline[at].text.empty() ? empty.push_back(&outline[at]) : store(outline[at]);
        }
    }
    for (Phrase* place : empty) {
        std::vector<std::pair<const void*, const std::string*>> offers;
        std::vector<std::uint64_t> weights;
        const auto offer = [&](const void* source, const std::string& text, std::uint64_t weight) {
            const std::uint64_t rate = std::clamp(odds.rate(place->item, source),
                                                  odds.has_worked(place->item, source) ? least_rate : 0, good_rate);
            offers.emplace_back(source, &text);
            weights.push_back(fits(*place, text) ? weight * rate * rate : 0);
        };
        const std::string fresh = new_name(taken, random);
        offer(this, fresh,
              seems_to_declare(*place->item, odds) ? 20 * for_new_name
              : odds.has_worked(place->item, this) ? for_new_name / 4
                                                   : for_other_item);
        for (const Stock& stock : stocks) {
            offer(stock.item, random.pick(stock.names), stock.item == place->item ? for_word : for_other_item);
        }
        for (const std::string& word : words_) {
            offer(&word, word, odds.has_worked(place->item, &word) ? for_other_item : for_word);
        }
        const auto [source, text] = offers[pick_weighted(weights, random)];
        *place = {.item = place->item, .text = *text, .source = source};
        store(*place);
    }
}

}  // namespace lockstep::custom::text
