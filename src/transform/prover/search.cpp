#include "transform/prover/search.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

constexpr std::size_t max_guesses = 30;

/// How many candidates a question costs that the solver has left open.
constexpr std::uint64_t cost_of_delay = 25;

/// A candidate costs more as the question grows.
constexpr std::size_t variables_per_effort = 2000;

}  // namespace

void Search::require(const Sentence& sentence) {
    sentences_.push_back(&sentence);
    binding_.resize(std::max<std::size_t>(binding_.size(), sentence.variable_limit));
    sat_.add({instances_.literal_of(sentence, binding_)});
}

Search::Outcome Search::run(std::uint64_t& effort, const Judge& judge, std::optional<std::size_t> size) {
    while (effort > 0 && guesses_ <= max_guesses) {
        budget_.poll([&] { return fmt::format("looking for a counterexample among {} objects", universe_.size()); });
        std::vector<Literal> assumptions = choices_.confinement();
        if (size) {
            assumptions.insert(assumptions.begin(), -universe_.exceeds(*size));
        }
        const std::optional<bool> is_solved = sat_.solve(assumptions);
        effort -= std::min(effort, (is_solved ? 1 : cost_of_delay) + sat_.size() / variables_per_effort);
        if (is_solved == true && examine(judge)) {
            return Outcome::found;
        }
        if (is_solved == false) {
            const std::vector<Choices::Id> blamed = choices_.blamed();
            if (blamed.empty()) {
                const bool is_small = size && sat_.is_blamed(assumptions[0]);
                return guesses_ > 0 ? Outcome::out_of_reach : is_small ? Outcome::too_small : Outcome::refuted;
            }
            choices_.widen(blamed);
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
    for (const Sentence* const sentence : sentences_) {
        if (!candidate.holds(*sentence, binding_)) {
            instances_.refine(*sentence, true, candidate, binding_);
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
