#include "transform/prover/search.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

constexpr std::size_t max_guesses = 30;

/// How many candidates a question costs that the solver has left open.
constexpr std::uint64_t cost_of_delay = 25;

}  // namespace

void Search::require(Sentence sentence) {
    Sentence& kept = sentences_.emplace_back(std::move(sentence));
    binding_.resize(std::max<std::size_t>(binding_.size(), seal(kept)));
    sat_.add({instances_.literal_of(kept, binding_)});
}

Search::Outcome Search::run(std::uint64_t& effort, const Judge& judge, std::optional<std::size_t> size) {
    while (effort > 0 && guesses_ <= max_guesses) {
        budget_.poll([&] { return fmt::format("looking for a counterexample among {} objects", universe_.size()); });
        is_let_in_.resize(universe_.size());
        std::vector<Element> absent;
        std::vector<Literal> assumptions;
        for (Element element = 0; !size && element < universe_.size(); ++element) {
            if (!is_let_in_[element]) {
                absent.push_back(element);
                assumptions.push_back(-universe_.exists(element));
            }
        }
        if (size) {
            assumptions.push_back(-universe_.exceeds(*size));
        }

        const std::optional<bool> is_solved = sat_.solve(assumptions);
        // Larger universes take longer.
        effort -= std::min(effort, (is_solved ? 1 : cost_of_delay) + universe_.size() / 64);
        if (is_solved == true) {
            if (examine(judge)) {
                return Outcome::found;
            }
            continue;
        }
        if (is_solved == false) {
            std::erase_if(absent, [this](Element element) { return !sat_.is_blamed(-universe_.exists(element)); });
            if (absent.empty()) {
                return guesses_ > 0                             ? Outcome::out_of_reach
                       : size && sat_.is_blamed(assumptions[0]) ? Outcome::too_small
                                                                : Outcome::refuted;
            }
        }
        // Every model needs one of those that are blamed. Taking the nearest, the search cannot pass a finite one by.
        if (!absent.empty()) {
            is_let_in_[std::ranges::min(absent, {}, [this](Element one) { return instances_.depth(one); })] = true;
        }
    }
    return Outcome::out_of_reach;
}

bool Search::examine(const Judge& judge) {
    Candidate candidate = universe_.candidate();
    if (const std::optional<TextConflict> conflict = texts_.solve(universe_.text_facts(), candidate)) {
        std::vector<Literal> clause(conflict->facts.size());
        std::ranges::transform(conflict->facts, clause.begin(), [](const TextFact& fact) { return -fact.literal; });
        sat_.add(clause);
        guesses_ += conflict->is_certain ? 0 : 10;
        return false;
    }
    bool is_model = true;
    for (const Sentence& sentence : sentences_) {
        if (!candidate.holds(sentence, binding_)) {
            instances_.refine(sentence, true, candidate, binding_);
            is_model = false;
        }
    }
    if (is_model && !judge(candidate)) {
        sat_.add(universe_.exclusion());
        ++guesses_;
        return false;
    }
    return is_model;
}

}  // namespace lockstep::transform::prover
