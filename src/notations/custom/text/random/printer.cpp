#include "notations/custom/text/random/printer.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <string_view>

#include "notations/custom/text/levels.hpp"

namespace lockstep::custom::text {
namespace {

using Kind = Item::Kind;

std::size_t tokens_in(const Phrase& phrase) {
    std::size_t count = phrase.item->kind < Kind::sort ? 1 : 0;
    for (const Phrase& part : phrase.parts) {
        count += tokens_in(part);
    }
    return count;
}

/// Declarations and statements get a line each, and names and arguments do not.
bool takes_lines(const Phrase& list) {
    const std::vector<Item>& parts = list.item->parts;
    return list.item->kind == Kind::repeat && (parts.size() == 1 || parts.back().text == ";") &&
           std::ranges::any_of(list.parts, [](const Phrase& element) { return tokens_in(element) > 2; });
}

/// An operand of the same level gets brackets unless the grammar says how they group.
Floor safe_floor(Floor floor, const Production& production, std::size_t sort, std::size_t place) {
    if (production.associativity != Production::Associativity::unstated) {
        return floor_of_item(floor, production, sort, place);
    }
    Production strict = production;
    strict.associativity = Production::Associativity::none;
    return floor_of_item(floor, strict, sort, place);
}

}  // namespace

bool is_bracket(const Production& production, std::size_t sort) {
    const std::vector<Item>& items = production.items;
    return !production.constructor && items.size() > 2 && !items.front().has_value && !items.back().has_value &&
           std::ranges::all_of(items, [&](const Item& item) {
               return item.kind == Kind::literal || (item.kind == Kind::sort && item.sort == sort);
           });
}

class Printer::Page {
  public:
    explicit Page(const Printer& printer) : printer_(printer) {}

    void add(const Phrase& phrase, Floor floor = {}) {
        const std::size_t at = printed.extents.size();
        printed.extents.emplace_back(printed.text.size(), 0);
        if (phrase.item->kind == Kind::sort) {
            add_sort(phrase, floor);
        } else if (phrase.is_list()) {
            add_list(phrase);
        } else if (phrase.item->kind == Kind::string) {
            add_token('"' + absl::StrReplaceAll(phrase.text, {{"\"", "\\\""}, {"\\", "\\\\"}}) + '"');
        } else if (phrase.item->kind < Kind::sort) {
            add_token(phrase.item->kind == Kind::literal ? phrase.item->text : phrase.text);
            is_after_name_ = phrase.item->kind == Kind::name;
        } else {
            std::ranges::for_each(phrase.parts, [&](const Phrase& part) { add(part); });
        }
        printed.extents[at].second = printed.text.size();
    }

    Printed printed;

  private:
    void add_token(const std::string& token) {
        std::string& text = printed.text;
        const auto is_among = [](char c, std::string_view some) { return some.find(c) != std::string_view::npos; };
        const bool ends_phrase = token.size() == 1 && is_among(token.front(), ",;:.)]");
        if (wants_line_ && !ends_phrase && !text.empty()) {
            text += '\n' + std::string(2 * depth_, ' ');
            wants_line_ = false;
        } else if (!text.empty()) {
            const bool clings = ends_phrase || is_after_opening_ || (is_after_name_ && token == "(");
            text += clings && !printer_.joined_.contains({text.back(), token.front()}) ? "" : " ";
        }
        wants_line_ = wants_line_ && !text.empty();
        text += token;
        is_after_opening_ = token == "(" || token == "[" || token == "!" || (token == "." && is_after_name_);
        is_after_name_ = false;
    }

    /// The shortest spelling of an item that has no value.
    void add_separator(const Item& item) {
        if (item.kind == Kind::literal) {
            add_token(item.text);
        } else if (item.kind == Kind::sequence) {
            std::ranges::for_each(item.parts, [&](const Item& part) { add_separator(part); });
        } else if (!item.parts.empty()) {
            add_separator(item.parts.front());
        }
    }

    void add_list(const Phrase& list) {
        const bool is_block = takes_lines(list);
        const std::size_t indent = is_block && blocks_ > 0 ? 1 : 0;
        blocks_ += is_block ? 1 : 0;
        depth_ += indent;
        for (const Phrase& element : list.parts) {
            if (&element != list.parts.data() && list.item->parts.size() > 1) {
                add_separator(list.item->parts.back());
            }
            wants_line_ = wants_line_ || is_block;
            add(element);
        }
        blocks_ -= is_block ? 1 : 0;
        depth_ -= indent;
        wants_line_ = wants_line_ || is_block;
    }

    void add_sort(const Phrase& phrase, Floor floor) {
        const std::size_t sort = phrase.item->sort;
        const std::vector<Production>& all = printer_.grammar_.sorts[sort].productions;
        const auto bracket =
            admits(floor, *phrase.production, sort)
                ? all.end()
                : std::ranges::find_if(all, [&](const Production& one) { return is_bracket(one, sort); });
        if (bracket != all.end()) {
            for (const Item& item : bracket->items) {
                item.has_value ? add_sort(phrase, {}) : add_token(item.text);
            }
            return;
        }
        for (std::size_t place = 0; place < phrase.parts.size(); ++place) {
            const bool is_operand =
                phrase.parts[place].item->kind == Kind::sort && phrase.parts[place].item->sort == sort;
            add(phrase.parts[place], is_operand ? safe_floor(floor, *phrase.production, sort, place) : Floor());
        }
    }

    const Printer& printer_;
    std::size_t blocks_ = 0;
    std::size_t depth_ = 0;
    bool wants_line_ = false;
    bool is_after_name_ = false;
    bool is_after_opening_ = false;
};

std::size_t Printed::phrase_at(std::size_t begin, std::size_t end) const {
    std::size_t at = extents.size() - 1;
    while (at > 0 && (extents[at].first > begin || extents[at].second < end || begin == end)) {
        --at;
    }
    return at;
}

Printer::Printer(const Tables& tables) : grammar_(tables.grammar) {
    const auto note = [&](const std::string& text) {
        for (std::size_t at = 1; at < text.size(); ++at) {
            joined_.emplace(text[at - 1], text[at]);
        }
    };
    std::ranges::for_each(tables.literals, note);
    std::ranges::for_each(grammar_.comments, note, &Comment::open);
}

Printed Printer::print(const Phrase& model) const {
    Page page(*this);
    page.add(model);
    page.printed.text += '\n';
    return std::move(page.printed);
}

}  // namespace lockstep::custom::text
