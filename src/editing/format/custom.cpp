#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/characters.hpp"
#include "data/spelling.hpp"
#include "editing/format/styles.hpp"
#include "notations/custom/model_text.hpp"
#include "notations/custom/text/tokens.hpp"

namespace lockstep::editing::layout {
namespace {

using custom::Item;
using data::TokenKind;

/// What the productions of a grammar look like.
struct Forms {
    std::set<std::string_view> prefixes;   // before one operand, as in `"-" Expr`
    std::set<std::string_view> postfixes;  // after one
    std::set<std::string_view> functions;  // as in `"min" "(" Expr "," Expr ")"`
    std::set<rules::Symbol> links;         // of lists that are written with recursion

    explicit Forms(const custom::Grammar& grammar) {
        for (std::size_t sort = 0; sort < grammar.sorts.size(); ++sort) {
            const std::vector<custom::Production>& productions = grammar.sorts[sort].productions;
            for (const custom::Production& production : productions) {
                const std::vector<Item>& items = production.items;
                if (productions.size() == 2 && production.constructor && !items.empty() &&
                    items.back().kind == Item::Kind::sort && items.back().sort == sort) {
                    links.insert(*production.constructor);
                }
                if (items.size() == 2) {
                    add(items[0], prefixes);
                    add(items[1], postfixes);
                } else if (items.size() > 2 && items[1].text == "(" &&
                           items[items.size() - (items.back().text == ";" ? 2 : 1)].text == ")") {
                    add(items[0], functions);
                }
            }
        }
    }

    static void add(const Item& item, std::set<std::string_view>& texts) {
        if (item.kind == Item::Kind::literal) {
            texts.insert(item.text);
        } else if (item.kind == Item::Kind::choice || (item.kind == Item::Kind::sequence && item.parts.size() == 1)) {
            std::ranges::for_each(item.parts, [&](const Item& part) { add(part, texts); });
        }
    }
};

/// A node of the syntax tree, in tokens.
struct Phrase {
    enum class Kind : std::uint8_t { value, list, node };

    Kind kind = Kind::node;
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t parent = 0;
    rules::Symbol symbol = 0;
};

class TreeMarker {
  public:
    TreeMarker(Text& text, const std::shared_ptr<const Source>& source, const custom::Language& language)
        : text_(text), forms_(language.grammar), owners_(text.tokens.size()) {
        rules::Terms terms;
        const custom::Tree tree = custom::parse_model(language, source, terms);
        phrases_.reserve(tree.nodes.size());
        for (const custom::Tree::Node& node : tree.nodes) {
            const rules::Symbol symbol = terms.symbol_of(node.term);
            const Phrase::Kind kind = !terms.is_compound(node.term) ? Phrase::Kind::value
                                      : symbol == rules::symbol::nil || symbol == rules::symbol::cons
                                          ? Phrase::Kind::list
                                          : Phrase::Kind::node;
            phrases_.push_back({kind, text.token_at(node.begin), text.token_at(node.end), node.parent, symbol});
        }
    }

    void run() {
        find_owners();
        pair_brackets();
        for (std::size_t at = 0; at < phrases_.size(); ++at) {
            checkpoint();
            if (phrases_[at].first < phrases_[at].end) {
                mark_item(at);
            }
        }
        for (std::size_t at = 0; at < text_.tokens.size(); ++at) {
            checkpoint();
            space(at);
            mark_middle(at);
        }
    }

  private:
    void find_owners() {
        std::vector<std::size_t> open{0};
        std::size_t next = 1;
        for (std::size_t at = 0; at < owners_.size(); ++at) {
            while (open.size() > 1 && phrases_[open.back()].end <= at) {
                open.pop_back();
            }
            for (; next < phrases_.size() && phrases_[next].first <= at; ++next) {
                if (phrases_[next].end > at) {
                    open.push_back(next);
                }
            }
            owners_[at] = open.back();
        }
    }

    /// A grammar may use a bracket on its own.
    void pair_brackets() {
        std::vector<std::size_t> open;
        for (std::size_t at = 0; at < text_.tokens.size(); ++at) {
            Token& token = text_.tokens[at];
            const std::size_t opener = open.empty() ? nowhere : open.back();
            token.within = opener;
            const bool is_angle = token.text == "<" && owner(at).first == at && owner(at).kind == Phrase::Kind::node &&
                                  text_[owner(at).end - 1].text == ">";
            if (token.opens() || is_angle) {
                open.push_back(at);
            } else if (text_[opener].text == "<" ? owner(opener).end == at + 1 : token.closes() && !open.empty()) {
                Token& first = text_.tokens[opener];
                first.role = first.text == "{" ? Role::block : Role::bracket;
                token.role = Role::close;
                first.is_tight_after = token.is_tight_before = first.text != "{" || opener + 1 == at;
                open.pop_back();
            }
        }
    }

    const Phrase& owner(std::size_t token) const { return phrases_[owners_[token]]; }
    bool is_literal(std::size_t token) const {
        return token < owners_.size() && owner(token).kind != Phrase::Kind::value;
    }

    /// The word with which a phrase such as `if ... fi` ends, or `nowhere`.
    std::size_t closing_word(std::size_t phrase) const {
        const Phrase& node = phrases_[phrase];
        const std::size_t last = node.end - (text_[node.end - 1].is({";", "."}) ? 2 : 1);
        const bool is_closed = node.kind == Phrase::Kind::node && last > node.first && last < node.end &&
                               owners_[last] == phrase && text_[last].is_word();
        return is_closed ? last : nowhere;
    }

    void start_item(std::size_t first, std::size_t end) {
        Token& token = text_.tokens[first];
        token.end = token.end == nowhere ? end : std::max(token.end, end);
    }

    /// An item is an element of a list, or a phrase that starts with a token of its own. The root is none, unless a
    /// word ends it.
    void mark_item(std::size_t at) {
        const Phrase& phrase = phrases_[at];
        const Phrase& parent = phrases_[phrase.parent];
        const Token& first = text_[phrase.first];
        if (phrase.kind == Phrase::Kind::list || first.text == "{") {
            const std::size_t label = phrase.first - (text_[phrase.first - 1].text == ":" ? 2 : 1);
            if (is_literal(label) && text_[label].is_word() && text_[label].starts_line && label > parent.first &&
                owners_[label] == phrase.parent && closing_word(phrase.parent) == nowhere) {
                start_item(label, phrase.end);
            }
            return;
        }
        const bool is_closed = closing_word(at) != nowhere;
        const std::size_t owner = owners_[phrase.first];
        const bool has_own_start = owner == at || (!is_literal(phrase.first) && phrases_[owner].parent == at);
        const bool is_element = parent.kind == Phrase::Kind::list && phrase.symbol != rules::symbol::tuple;
        const bool is_flat = at == 0 || forms_.links.contains(phrase.symbol);
        if (phrase.kind == Phrase::Kind::node && first.role == Role::plain &&
            (is_closed || (first.starts_line && (has_own_start || is_element) && !is_flat))) {
            start_item(phrase.first, phrase.end);
        }
    }

    /// `else` and the words of `if ... fi` stand under the start of their phrase.
    void mark_middle(std::size_t at) {
        Token& token = text_.tokens[at];
        if (!token.starts_line || !token.is_word() || !is_literal(at)) {
            return;
        }
        std::size_t phrase = owners_[at];
        while (phrase != 0 &&
               (phrases_[phrase].kind == Phrase::Kind::list || phrases_[phrase].symbol == rules::symbol::tuple)) {
            phrase = phrases_[phrase].parent;
        }
        const std::size_t first = phrases_[phrase].first;
        if (first != at && text_[first].end != nowhere && token.within == text_[first].within &&
            (token.text == "else" || closing_word(phrase) != nowhere)) {
            token.role = Role::middle;
        }
    }

    void space(std::size_t at) {
        Token& token = text_.tokens[at];
        const Token& before = text_[at - 1];
        const Phrase& phrase = owner(at);
        const bool is_node = phrase.kind == Phrase::Kind::node && phrase.symbol != rules::symbol::tuple;
        if (token.is({"(", "["})) {
            const bool is_applied = (at > 0 && !is_literal(at - 1)) || before.is({")", "]"});
            token.is_tight_before =
                (is_applied && !(is_node && phrase.first == at)) || forms_.functions.contains(before.text);
        } else if (token.is({",", ";", ":"})) {
            token.is_tight_before = true;
        } else if (token.is({".", ".."})) {
            token.is_tight_before = true;
            token.is_tight_after = is_node && at + 1 < phrase.end;
        } else if (token.is_symbol() && token.role == Role::plain && is_node) {
            token.is_tight_after = phrase.first == at && forms_.prefixes.contains(token.text);
            token.is_tight_before = phrase.end == at + 1 && phrase.first < at && forms_.postfixes.contains(token.text);
        }
    }

    Text& text_;
    Forms forms_;
    std::vector<Phrase> phrases_;      // each before its parts
    std::vector<std::size_t> owners_;  // for each token, the innermost phrase that has it
};

}  // namespace

Text cut(const std::shared_ptr<const Source>& source, const custom::Language& language) {
    const custom::text::Tables tables(language.grammar);
    Diagnostics problems;
    const custom::text::Tokens tokens = custom::text::cut(tables, source, problems);
    problems.throw_if_errors();
    Text text{.source = source->text(), .long_symbols = tables.literals};
    std::erase_if(text.long_symbols, data::is_word);
    for (const custom::Comment& comment : language.grammar.comments) {
        text.long_symbols.push_back(comment.open);
    }
    text.tokens.reserve(tokens.all.size());
    for (std::size_t at = 0; at + 1 < tokens.all.size(); ++at) {
        const std::string_view token = tokens.text(at);
        const bool is_word = data::is_word(first_characters(token, 1));
        const bool is_value = tokens.all[at].terminal < custom::text::first_literal || data::is_digit(token.front());
        text.tokens.push_back({token, is_word ? TokenKind::word : is_value ? TokenKind::number : TokenKind::symbol});
    }
    read_gaps(text, language.grammar.comments, false);
    return text;
}

void mark(Text& text, const std::shared_ptr<const Source>& source, const custom::Language& language) {
    TreeMarker(text, source, language).run();
}

}  // namespace lockstep::editing::layout
