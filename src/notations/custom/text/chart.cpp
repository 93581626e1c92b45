#include "notations/custom/text/chart.hpp"

#include <absl/container/flat_hash_set.h>

#include <numeric>

#include "base/budget.hpp"

namespace lockstep::custom::text {
namespace {

using Kind = Tables::Dot::Kind;

/// In `Link::before`: the part is at the foot of a chain of rules that each end with the one below.
constexpr Chart::Id leap = Chart::none - 1;

/// A shorter chain is cheaper to walk again than to remember.
constexpr std::size_t long_chain = 6;

/// What it costs to keep an entry or a link, next to looking at one.
constexpr std::size_t steps_to_keep = 4;

}  // namespace

Chart::Chart(const Tables& tables) : tables_(tables) {
    link_empty_phrases();
    sets_.push_back({static_cast<Id>(entries_.size())});
}

void Chart::link_empty_phrases() {
    std::vector<std::size_t> rank(tables_.rules.size());
    for (std::size_t place = 0; place < tables_.empty_rules.size(); ++place) {
        rank[tables_.empty_rules[place]] = place;
    }
    entries_.resize(tables_.dots.size());
    for (Id dot = 0; dot < entries_.size(); ++dot) {
        entries_[dot].dot = dot;
        if (tables_.dots[dot].kind != Kind::choice) {
            continue;
        }
        std::vector<std::uint32_t> rules = tables_.choices[tables_.dots[dot].symbol].empty_rules;
        std::ranges::sort(rules, {}, [&](std::uint32_t rule) { return rank[rule]; });
        for (const std::uint32_t rule : rules) {
            (rule == rules.front() ? entries_[dot + 1].link : others_[dot + 1].emplace_back()) = {
                dot, tables_.rules[rule].last};
        }
    }
}

void Chart::spend(std::size_t steps) {
    checkpoint();
    steps_ += steps;
    if (steps_ > free_steps + (steps_per_token * most_taken_) || entries_.size() >= leap - 1) {
        steps_ = 0;
        throw Exhausted();
    }
}

void Chart::advance(Waiting waiting, Link link) {
    const std::uint32_t dot = dot_of(waiting) + 1;
    if (!tables_.lookahead[dot].has(next_)) {
        return;
    }
    spend(steps_to_keep);
    const auto [known, is_new] = entered_.try_emplace({dot, waiting.origin}, entries_.size());
    if (is_new) {
        entries_.push_back({dot, waiting.origin, link});
    } else {
        others_[known->second].push_back(link);
    }
}

void Chart::find_waiting(Phrase phrase) {
    const auto [origin, rule] = phrase;
    const Set& set = sets_[origin];
    waiting_.clear();
    for (Id entry = set.first_entry; entry < set.last_entry; ++entry) {
        if (tables_.accepts(tables_.dots[entries_[entry].dot], rule)) {
            waiting_.push_back({entry, entries_[entry].origin});
        }
    }
    for (const std::uint32_t dot : set.prediction->before_choices) {
        if (tables_.accepts(tables_.dots[dot], rule)) {
            waiting_.push_back({dot, origin});
        }
    }
    spend(1 + ((set.last_entry - set.first_entry) / steps_to_keep));
}

bool Chart::has_one_way_up() const {
    return waiting_.size() == 1 && tables_.dots[dot_of(waiting_.front()) + 1].kind == Kind::end;
}

Chart::Waiting Chart::top_of_chain(Phrase phrase) {
    Waiting top{};
    chain_.clear();
    while (has_one_way_up()) {
        chain_.push_back(phrase);
        top = waiting_.front();
        phrase = phrase_of(top);
        if (const auto known = tops_.find(phrase); known != tops_.end()) {
            top = known->second;
            break;
        }
        find_waiting(phrase);
    }
    if (chain_.size() >= long_chain) {
        for (const Phrase& below : chain_) {
            tops_.emplace(below, top);
            top_log_.emplace_back(below, taken());
        }
    }
    return top;
}

void Chart::complete(Id entry) {
    const Phrase phrase = phrase_of({entry, entries_[entry].origin});
    find_waiting(phrase);
    if (has_one_way_up()) {
        const Waiting next = waiting_.front();
        const Waiting top = top_of_chain(phrase);
        advance(top, {top.entry == next.entry && top.origin == next.origin ? top.entry : leap, entry});
        return;
    }
    for (const Waiting waiting : waiting_) {
        advance(waiting, {waiting.entry, entry});
    }
}

const Chart::Prediction& Chart::predict() {
    std::ranges::sort(wanted_);
    wanted_.erase(std::ranges::unique(wanted_).begin(), wanted_.end());
    // The first set predicts the first rule, which no choice has, so its list is kept apart.
    wanted_.push_back(taken() == 0 ? next_ + tables_.terminals() : next_);
    const auto [known, is_new] = predicted_.try_emplace(wanted_);
    if (!is_new) {
        return *known->second;
    }
    Prediction& prediction = predictions_.emplace_back();
    known->second = &prediction;
    wanted_.pop_back();
    absl::flat_hash_set<std::uint32_t> choices(wanted_.begin(), wanted_.end());
    absl::flat_hash_set<std::uint32_t> rules;
    const auto start = [&](std::uint32_t rule) {
        for (std::uint32_t at = tables_.rules[rule].first; tables_.lookahead[at].has(next_); ++at) {
            const Tables::Dot& dot = tables_.dots[at];
            if (dot.kind == Kind::terminal) {
                prediction.before_terminals.push_back(at);
            }
            if (dot.kind != Kind::choice) {
                return;
            }
            prediction.before_choices.push_back(at);
            if (choices.insert(dot.symbol).second) {
                wanted_.push_back(dot.symbol);
            }
            if (tables_.choices[dot.symbol].empty_rules.empty()) {
                return;
            }
        }
    };
    if (taken() == 0) {
        start(0);
    }
    while (!wanted_.empty()) {
        const std::uint32_t choice = wanted_.back();
        wanted_.pop_back();
        for (const std::uint32_t rule : tables_.choices[choice].rules) {
            if (rules.insert(rule).second) {
                start(rule);
            }
        }
    }
    return prediction;
}

void Chart::fill_set(Terminal next) {
    next_ = next;
    entered_.clear();
    wanted_.clear();
    Set& set = sets_.back();
    for (std::size_t at = set.first_scanned; at < scanned_.size(); ++at) {
        advance(scanned_[at], {scanned_[at].entry, static_cast<Id>(taken() - 1)});
    }
    for (Id entry = set.first_entry; entry < entries_.size(); ++entry) {
        const Tables::Dot& dot = tables_.dots[entries_[entry].dot];
        if (dot.kind == Kind::end) {
            complete(entry);
        } else if (dot.kind == Kind::choice) {
            wanted_.push_back(dot.symbol);
            for (const std::uint32_t rule : tables_.choices[dot.symbol].empty_rules) {
                advance({entry, entries_[entry].origin}, {entry, tables_.rules[rule].last});
            }
        }
    }
    set.last_entry = entries_.size();
    set.prediction = &predict();
}

bool Chart::take(Terminal terminal) {
    fill_set(terminal);
    const Set& set = sets_.back();
    const std::uint32_t first_scanned = scanned_.size();
    for (Id entry = set.first_entry; entry < set.last_entry; ++entry) {
        if (tables_.dots[entries_[entry].dot].kind == Kind::terminal) {
            scanned_.push_back({entry, entries_[entry].origin});
        }
    }
    for (const std::uint32_t dot : set.prediction->before_terminals) {
        scanned_.push_back({dot, static_cast<std::uint32_t>(taken())});
    }
    if (scanned_.size() == first_scanned) {
        rewind(taken());
        return false;
    }
    sets_.push_back({set.last_entry, 0, first_scanned});
    most_taken_ = std::max(most_taken_, taken());
    return true;
}

void Chart::rewind(std::size_t count) {
    if (count < taken()) {
        scanned_.resize(sets_[count + 1].first_scanned);
        sets_.resize(count + 1);
    }
    for (; entries_.size() > sets_.back().first_entry; entries_.pop_back()) {
        others_.erase(entries_.size() - 1);
    }
    for (; !top_log_.empty() && top_log_.back().second > count; top_log_.pop_back()) {
        tops_.erase(top_log_.back().first);
    }
}

std::pair<std::vector<std::uint32_t>, TerminalSet> Chart::expectations() {
    fill_set(terminal::any);
    std::vector<std::uint32_t> dots;
    for (Id entry = sets_.back().first_entry; entry < entries_.size(); ++entry) {
        dots.push_back(entries_[entry].dot);
    }
    TerminalSet terminals;
    for (const auto* some : {&std::as_const(dots), &sets_.back().prediction->before_terminals}) {
        for (const std::uint32_t dot : *some) {
            if (tables_.dots[dot].kind == Kind::terminal) {
                terminals.add(tables_.dots[dot].symbol);
            }
        }
    }
    rewind(taken());
    return {std::move(dots), std::move(terminals)};
}

Chart::Link Chart::unfold(Id entry, Link link) {
    while (link.before == leap) {
        find_waiting(phrase_of({link.part, entries_[link.part].origin}));
        const Waiting above = waiting_.front();
        if (dot_of(above) + 1 == entries_[entry].dot && above.origin == entries_[entry].origin) {
            link.before = above.entry;
        } else {
            entries_.push_back({dot_of(above) + 1, above.origin, {above.entry, link.part}});
            link.part = entries_.size() - 1;
        }
    }
    return link;
}

Chart::Link Chart::link(Id entry) {
    const Link first = unfold(entry, entries_[entry].link);
    entries_[entry].link = first;
    return first;
}

std::vector<Chart::Link> Chart::other_links(Id entry) {
    const auto others = others_.find(entry);
    if (others == others_.end()) {
        return {};
    }
    for (Link& other : others->second) {
        other = unfold(entry, other);
    }
    return others->second;
}

std::vector<Chart::Id> Chart::last_entries() const {
    const Set& set = sets_[taken() - 1];
    std::vector<Id> result(set.last_entry - set.first_entry);
    std::iota(result.begin(), result.end(), set.first_entry);
    return result;
}

}  // namespace lockstep::custom::text
