#include "rules/machine/builtins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "data/type.hpp"
#include "rules/evaluator.hpp"

namespace lockstep::rules::machine {

Term Builtins::apply(Builtin builtin, std::span<const Term> operands) {
    switch (builtin) {
        case Builtin::add:
        case Builtin::subtract:
        case Builtin::multiply:
        case Builtin::divide:
        case Builtin::modulo:
            return calculate(builtin, terms_.number_of(operands[0]), terms_.number_of(operands[1]));
        case Builtin::range:
            return range(terms_.number_of(operands[0]), terms_.number_of(operands[1]));
        case Builtin::contains: {
            Term list = operands[0];
            while (list != Terms::nil && terms_.child(list, 0) != operands[1]) {
                list = terms_.child(list, 1);
            }
            return Terms::truth(list != Terms::nil);
        }
        case Builtin::entries:
            return entries(operands[0]);
        case Builtin::has_key:
            return Terms::truth(find(terms_.children(operands[0]), operands[1]) < terms_.children(operands[0]).size());
        case Builtin::store: {
            std::uint32_t cell = 0;
            open_map(operands[0]);
            put(operands[1], operands[2], cell);
            return close_map();
        }
        case Builtin::erase:
            return erase(operands[0], operands[1]);
        case Builtin::format:
            return join(operands, "");
        case Builtin::fail:
            throw Refusal(printable(terms_.text_of(operands[0])));
        default:
            return builtin == Builtin::concatenate && operands[1] == Terms::nil ? operands[0]
                                                                                : on_list(builtin, operands);
    }
}

Term Builtins::calculate(Builtin builtin, std::int64_t a, std::int64_t b) {
    if (builtin == Builtin::divide || builtin == Builtin::modulo) {
        if (b <= 0) {
            throw Refusal(fmt::format("the divisor {} is not positive", b));
        }
        const std::int64_t remainder = (a % b + b) % b;
        return terms_.number(builtin == Builtin::modulo ? remainder : (a - remainder) / b);
    }
    std::int64_t result = builtin == Builtin::add ? a + b : a - b;
    if ((builtin == Builtin::multiply && __builtin_mul_overflow(a, b, &result)) || result > data::max_magnitude ||
        result < -data::max_magnitude) {
        throw Refusal(fmt::format("the result for {} and {} is too large", a, b));
    }
    return terms_.number(result);
}

Term Builtins::on_list(Builtin builtin, std::span<const Term> operands) {
    const std::int64_t index = builtin == Builtin::element ? terms_.number_of(operands[1]) : -1;
    buffer_.clear();
    for (Term list = operands[0]; list != Terms::nil; list = terms_.child(list, 1)) {
        if (index == std::ssize(buffer_)) {
            return terms_.child(list, 0);
        }
        buffer_.push_back(terms_.child(list, 0));
    }
    switch (builtin) {
        case Builtin::concatenate:
            return terms_.list(buffer_, operands[1]);
        case Builtin::length:
            return terms_.number(std::ssize(buffer_));
        case Builtin::element:
            throw Refusal(fmt::format("a list of {} has no index {}", counted(buffer_.size(), "element"), index));
        case Builtin::reverse:
            std::ranges::reverse(buffer_);
            return terms_.list(buffer_);
        case Builtin::sort:
            std::ranges::sort(buffer_, [&](Term a, Term b) { return less(a, b); });
            return terms_.list(std::span(buffer_.begin(), std::ranges::unique(buffer_).begin()));
        case Builtin::to_map: {
            std::vector<Term> cells;
            for (const Term pair : buffer_) {
                cells.insert(cells.end(), {terms_.child(pair, 0), terms_.child(pair, 1)});
            }
            return map_of(cells);
        }
        default:
            return join(buffer_, terms_.text_of(operands[1]));
    }
}

Term Builtins::range(std::int64_t low, std::int64_t high) {
    if (high - low >= static_cast<std::int64_t>(max_calls)) {
        throw Refusal(fmt::format("the list {} .. {} has more than {}", low, high, counted(max_calls, "element")));
    }
    Term list = Terms::nil;
    for (; high >= low; --high) {
        list = terms_.make(symbol::cons, {terms_.number(high), list});
    }
    return list;
}

Term Builtins::map_of(std::span<const Term> cells) {
    std::size_t in_order = 2;
    while (in_order < cells.size() && less(cells[in_order - 2], cells[in_order])) {
        in_order += 2;
    }
    if (in_order >= cells.size()) {
        return terms_.make(symbol::map, cells);
    }
    std::vector<std::pair<Term, Term>> pairs(cells.size() / 2);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        pairs[i] = {cells[2 * i], cells[2 * i + 1]};
    }
    std::ranges::stable_sort(pairs, [&](const auto& a, const auto& b) { return less(a.first, b.first); });
    buffer_.clear();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (i + 1 == pairs.size() || pairs[i].first != pairs[i + 1].first) {
            buffer_.insert(buffer_.end(), {pairs[i].first, pairs[i].second});
        }
    }
    return terms_.make(symbol::map, buffer_);
}

Term Builtins::entries(Term map) {
    Term list = Terms::nil;
    for (std::size_t at = terms_.children(map).size(); at > 0; at -= 2) {
        const Term pair = terms_.make(symbol::tuple, {terms_.child(map, at - 2), terms_.child(map, at - 1)});
        list = terms_.make(symbol::cons, {pair, list});
    }
    return list;
}

/// Testing for equality is so much cheaper than comparing that a short map is searched from its start.
std::size_t Builtins::find(std::span<const Term> cells, Term key) const {
    if (cells.size() > 256) {
        const std::size_t at = lower_bound(cells, key);
        return at < cells.size() && cells[at] == key ? at : cells.size();
    }
    std::size_t at = 0;
    while (at < cells.size() && cells[at] != key) {
        at += 2;
    }
    return at;
}

std::size_t Builtins::lower_bound(std::span<const Term> cells, Term key) const {
    const auto entries = std::views::iota(std::size_t{0}, cells.size() / 2);
    const auto is_before = [&](std::size_t entry) { return less(cells[2 * entry], key); };
    return 2 * (std::ranges::partition_point(entries, is_before) - entries.begin());
}

void Builtins::refuse_key(Term map, Term key) const {
    throw Refusal(fmt::format("the map {} has no key {}", printable(terms_.show(map, program_, 60)),
                              in_quotes(terms_.show(key, program_, 60))));
}

void Builtins::open_map(Term map) {
    buffer_.assign(terms_.children(map).begin(), terms_.children(map).end());
    open_map_ = map;
    is_changed_ = false;
}

void Builtins::put(Term key, Term value, std::uint32_t& cell) {
    if (locate(buffer_, key, cell)) {
        is_changed_ |= std::exchange(buffer_[cell + 1], value) != value;
    } else {
        buffer_.insert(buffer_.begin() + static_cast<std::ptrdiff_t>(lower_bound(buffer_, key)), {key, value});
        is_changed_ = true;
    }
}

Term Builtins::erase(Term map, Term key) {
    const std::span<const Term> cells = terms_.children(map);
    const auto at = static_cast<std::ptrdiff_t>(find(cells, key));
    if (at == std::ssize(cells)) {
        return map;
    }
    buffer_.assign(cells.begin(), cells.end());
    buffer_.erase(buffer_.begin() + at, buffer_.begin() + at + 2);
    return terms_.make(symbol::map, buffer_);
}

Term Builtins::join(std::span<const Term> parts, const std::string& separator) {
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        text += i > 0 ? separator : "";
        text += terms_.show(parts[i], program_);
        if (text.size() > Terms::max_text) {
            throw Refusal("a text is longer than " + format_bytes(Terms::max_text));
        }
    }
    return terms_.text(text);
}

}  // namespace lockstep::rules::machine
