#include "testing/intentions/oracle.hpp"

#include <map>

#include "base/budget.hpp"

namespace lockstep::testing::intentions {

using lts::Subject;

Oracle::Oracle(Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    for (const Subject::Reaction& reaction : vocabulary.subject().start()) {
        initial_.push_back(reaction.target);
    }
    clear();
}

void Oracle::clear() {
    sets_.clear();
    moves_.clear();
    ways_.clear();
    bytes_ = 0;
    sets_.add({});
}

Oracle::States Oracle::add(std::vector<Subject::State> states) {
    sort_unique(states);
    const States next = sets_.size();
    const States id = sets_.add(std::move(states));
    bytes_ += id == next ? 96 + (sets_[id].capacity() * sizeof(Subject::State)) : 0;
    return id;
}

Oracle::States Oracle::start() { return add(initial_); }

const std::vector<Oracle::Move>& Oracle::moves(States states, Id input) {
    if (const auto known = moves_.find({states, input}); known != moves_.end()) {
        return known->second;
    }
    checkpoint();
    std::map<Letter, std::vector<Subject::State>> targets;
    if (sets_[states].size() == 1) {
        const Subject::Call call = vocabulary_.for_subject(Vocabulary::Side::input, input);
        for (const Subject::Reaction& reaction : vocabulary_.subject().step(sets_[states][0], call)) {
            targets[vocabulary_.letter(input, vocabulary_.answer(reaction.outputs))].push_back(reaction.target);
        }
    } else {
        for (const Subject::State state : sets_[states]) {
            for (const auto [letter, target] : moves(add({state}), input)) {
                std::ranges::copy(sets_[target], std::back_inserter(targets[letter]));
            }
        }
    }
    std::vector<Move> all;
    all.reserve(targets.size());
    for (auto& [letter, target] : targets) {
        all.push_back({letter, add(std::move(target))});
    }
    bytes_ += 96 + (all.size() * sizeof(Move));
    return moves_[{states, input}] = std::move(all);
}

std::uint64_t Oracle::way(States states, Letter letter) {
    if (const auto known = ways_.find({states, letter}); known != ways_.end()) {
        return known->second;
    }
    const Subject::Call call = vocabulary_.for_subject(Vocabulary::Side::input, vocabulary_.input_of(letter));
    std::vector<std::uint64_t> all;
    for (const Subject::State state : sets_[states]) {
        const std::vector<Subject::Reaction> reactions = vocabulary_.subject().step(state, call);
        const std::vector<std::uint64_t> ways = vocabulary_.subject().ways(state, call);
        for (std::size_t i = 0; i < reactions.size(); ++i) {
            if (vocabulary_.answer(reactions[i].outputs) == vocabulary_.answer_of(letter)) {
                all.push_back(ways[i]);
            }
        }
    }
    sort_unique(all);
    std::uint64_t hash = call.event + 1;
    for (const std::uint64_t one : all) {
        hash = ((hash ^ (hash >> 29)) * 0x9E3779B97F4A7C15) + one;
    }
    bytes_ += 32;
    return ways_[{states, letter}] = hash;
}

bool Oracle::satisfies(States states, Formula symbols) {
    symbols = first_formula(symbols);
    ends_.resize(symbols.size());
    for (std::size_t place = symbols.size(); place-- > 0;) {
        const Symbol::Kind kind = symbols[place].kind;
        ends_[place] = kind == Symbol::Kind::truth ? place + 1 : ends_[place + 1];
        ends_[place] = kind == Symbol::Kind::conjunction ? ends_[ends_[place]] : ends_[place];
    }
    truths_.clear();
    return holds(states, symbols, 0);
}

bool Oracle::holds(States states, Formula symbols, std::size_t place) {
    for (; states != none && symbols[place].kind == Symbol::Kind::next; ++place) {
        const auto letter = static_cast<Letter>(first_event + symbols[place].event->number);
        const std::vector<Move>& all = moves(states, vocabulary_.input_of(letter));
        const auto move = std::ranges::lower_bound(all, letter, {}, &Move::letter);
        states = move != all.end() && move->letter == letter ? move->target : none;
    }
    if (states == none || symbols[place].kind == Symbol::Kind::truth) {
        return states != none;
    }
    if (sets_[states].size() == 1) {
        return holds_in_one(states, symbols, place);
    }
    return std::ranges::any_of(sets_[states], [&](Subject::State state) {
        const std::pair key(add({state}), place);
        if (!truths_.contains(key)) {
            const bool truth = holds_in_one(key.first, symbols, place);
            truths_[key] = truth;
        }
        return truths_[key];
    });
}

bool Oracle::holds_in_one(States state, Formula symbols, std::size_t place) {
    const bool first = holds(state, symbols, place + 1);
    return symbols[place].kind == Symbol::Kind::negation ? !first : first && holds(state, symbols, ends_[place + 1]);
}

}  // namespace lockstep::testing::intentions
