#include "rules/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::rules {
namespace {

/// The products do not wait for each other, which matters for maps.
std::uint32_t hash_of(std::uint32_t header, std::span<const Term> children) {
    std::uint64_t hash = header;
    std::uint64_t salt = 0;
    for (std::size_t i = 0; i < children.size(); i += 2) {
        salt += 0x9E3779B97F4A7C15;
        const std::uint64_t second = i + 1 < children.size() ? children[i + 1] : 0;
        const std::uint64_t product = (((second << 32) | children[i]) ^ salt) * 0xBF58476D1CE4E5B9;
        hash += (product ^ (product >> 32)) * 0x94D049BB133111EB;
    }
    return (((hash >> 32) ^ hash) * 0xD6E8FEB86659FD93) >> 32;
}

std::string cut_short(const std::string& text, std::size_t most) {
    if (text.size() <= most) {
        return text;
    }
    while (most > 0 && (text[most] & 0xC0) == 0x80) {  // within a character
        --most;
    }
    return text.substr(0, most) + "...";
}

/// Terms may be far deeper than the stack, so what is still to be written is kept in a list.
class Writer {
  public:
    Writer(const Terms& terms, const Program& program, const Terms::Names& names)
        : terms_(terms), program_(program), names_(names) {}

    std::string text_of(Term term, std::size_t most) {
        for (work_.push_back({term}); !work_.empty() && text_.size() <= most;) {
            const Piece piece = work_.back();
            work_.pop_back();
            text_ += piece.before;
            if (piece.is_rest) {
                write_rest(piece.term);
            } else if (const auto name = names_.find(piece.term); name != names_.end()) {
                text_ += name->second;
            } else if (piece.term != Terms::none) {
                write(piece.term);
            }
        }
        return text_;
    }

  private:
    struct Piece {
        Term term = Terms::none;
        std::string_view before;
        bool is_rest = false;  // of a list
    };

    void write(Term term) {
        switch (const Symbol head = terms_.symbol_of(term)) {
            case symbol::number:
                text_ += std::to_string(terms_.number_of(term));
                break;
            case symbol::text:
                text_ += '"' + terms_.text_of(term) + '"';
                break;
            case symbol::no:
            case symbol::yes:
                text_ += term == Terms::yes ? "true" : "false";
                break;
            case symbol::nil:
                text_ += "[]";
                break;
            case symbol::cons:
                work_.push_back({terms_.child(term, 1), "", true});
                work_.push_back({terms_.child(term, 0), "["});
                break;
            case symbol::map:
                enclose(term, "{", ": ", "}");
                break;
            default:
                text_ += head == symbol::tuple ? "" : program_.constructor(head).name;
                if (!terms_.children(term).empty()) {
                    enclose(term, "(", ", ", ")");
                }
        }
    }

    void write_rest(Term list) {
        if (list == Terms::nil) {
            text_ += ']';
            return;
        }
        work_.push_back({terms_.child(list, 1), "", true});
        work_.push_back({terms_.child(list, 0), ", "});
    }

    void enclose(Term term, std::string_view open, std::string_view before_odd, std::string_view close) {
        text_ += open;
        work_.push_back({Terms::none, close});
        for (std::size_t i = terms_.children(term).size(); i-- > 0;) {
            work_.push_back({terms_.child(term, i), i % 2 == 1 ? before_odd : i > 0 ? ", " : ""});
        }
    }

    const Terms& terms_;
    const Program& program_;
    const Terms::Names& names_;
    std::vector<Piece> work_;
    std::string text_;
};

}  // namespace

Terms::Terms(std::size_t most_cells) : table_(1024), most_cells_(most_cells) {
    for (const Symbol constant : {symbol::no, symbol::yes, symbol::nil}) {
        make(constant, {});
    }
}

inline bool Terms::is_node(Term term, std::uint32_t header, std::span<const Term> children) const {
    if (cells_[term >> 1] != header) {
        return false;
    }
    std::uint32_t difference = 0;
    for (std::size_t i = 0; i < children.size(); ++i) {
        difference |= children[i] ^ child(term, i);
    }
    return difference == 0;
}

Term Terms::make(Symbol symbol, std::span<const Term> children) {
    const auto header = static_cast<std::uint32_t>(children.size() * max_symbols + symbol);
    Term newest = none;
    for (std::size_t i = 0; i < children.size() && symbol > symbol::text && symbol != symbol::map; ++i) {
        newest = std::max(newest, (children[i] & 1) == 0 ? children[i] : none);
    }
    if (newest == none) {
        return look_up(header, children);
    }
    const std::size_t link = (newest >> 1) - 1;
    if (cells_[link] == none) {
        const Term term = add(header, children);
        return cells_[link] = term;
    }
    return is_node(cells_[link], header, children) ? cells_[link] : look_up(header, children);
}

Term Terms::look_up(std::uint32_t header, std::span<const Term> children) {
    const std::uint32_t hash = hash_of(header, children);
    const std::size_t mask = table_.size() - 1;
    std::size_t place = hash & mask;
    for (; table_[place].term != none; place = (place + 1) & mask) {
        if (table_[place].hash == hash && is_node(table_[place].term, header, children)) {
            return table_[place].term;
        }
    }
    const Term term = add(header, children);
    table_[place] = {hash, term};
    if (++entries_ * 2 > table_.size()) {
        grow_table();
    }
    return term;
}

Term Terms::add(std::uint32_t header, std::span<const Term> children) {
    const std::size_t first = cells_.size() + 1;
    if (children.size() > max_arity) {
        throw Stopped("at a map of more than " + counted(max_arity / 2, "key"));
    }
    if (first + children.size() >= allowed_) {
        allow(first + children.size());
    }
    cells_.grow(first + 1 + children.size());
    cells_[first] = header;
    std::ranges::copy(children, &cells_[first] + 1);
    return static_cast<Term>(first << 1);
}

/// A value that doubles with each step takes too few steps for their polling to see it.
void Terms::allow(std::size_t cells) {
    if (cells >= most_cells_) {
        throw Stopped(fmt::format("at the limit of {} of terms", format_bytes(most_cells_ * sizeof(std::uint32_t))));
    }
    if (allowed_ != 0) {
        poll_current_budget();
    }
    allowed_ = std::min(most_cells_, cells + (std::size_t{1} << 20));
}

void Terms::grow_table() {
    BigArray<Entry> larger(table_.size() * 2);
    const std::size_t mask = larger.size() - 1;
    for (const Entry entry : table_) {
        if (entry.term != none) {
            std::size_t place = entry.hash & mask;
            while (larger[place].term != none) {
                place = (place + 1) & mask;
            }
            larger[place] = entry;
        }
    }
    table_ = std::move(larger);
}

Term Terms::large(std::int64_t value) {
    return make(symbol::number, {static_cast<Term>(static_cast<std::uint64_t>(value) >> 32), static_cast<Term>(value)});
}

Term Terms::text(std::string_view value) {
    if (const auto known = text_terms_.find(value); known != text_terms_.end()) {
        return known->second;
    }
    const Term term = make(symbol::text, {static_cast<Term>(texts_.size())});
    text_terms_.emplace(texts_.emplace_back(value), term);
    return term;
}

Term Terms::list(std::span<const Term> elements, Term rest) {
    for (std::size_t i = elements.size(); i-- > 0;) {
        rest = make(symbol::cons, {elements[i], rest});
    }
    return rest;
}

std::vector<Term> Terms::elements(Term list) const {
    std::vector<Term> all;
    for (; list != nil; list = child(list, 1)) {
        all.push_back(child(list, 0));
    }
    return all;
}

std::strong_ordering Terms::compare(Term a, Term b) const {
    while (a != b) {
        const Symbol head = symbol_of(a);
        if (head != symbol_of(b)) {
            return head <=> symbol_of(b);
        }
        if (!is_compound(a)) {
            return head == symbol::number ? number_of(a) <=> number_of(b) : text_of(a) <=> text_of(b);
        }
        const std::span<const Term> left = children(a);
        const std::span<const Term> right = children(b);
        const auto [in_left, in_right] = std::ranges::mismatch(left, right);
        if (in_left == left.end() || in_right == right.end()) {
            return left.size() <=> right.size();
        }
        a = *in_left;
        b = *in_right;
    }
    return std::strong_ordering::equal;
}

std::string Terms::show(Term term, const Program& program, std::size_t most) const {
    return symbol_of(term) == symbol::text ? cut_short(text_of(term), most) : show_all({&term, 1}, program, most);
}

std::string Terms::show_all(std::span<const Term> terms, const Program& program, std::size_t most_each,
                            const Names& names) const {
    std::string text;
    for (const Term term : terms) {
        text += text.empty() ? "" : ", ";
        text += cut_short(Writer(*this, program, names).text_of(term, most_each), most_each);
    }
    return text;
}

}  // namespace lockstep::rules
