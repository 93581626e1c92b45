#include "symbolic/smt/search.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "symbolic/smt/certificates.hpp"

namespace lockstep::symbolic::smt {
namespace {

/// The part of the work that each method gets, in the order of `Method`.
constexpr std::array<Effort, 4> shares{2, 1, 8, 0};
constexpr std::array<Effort, 4> shares_for_loops{3, 0, 2, 8};
constexpr std::array<Effort, 4> shares_for_runs{8, 0, 2, 0};  // once there is nothing to prove

/// What a proof may take beyond its share when the bounded search has come to its end.
constexpr Effort grace = 20'000'000;

/// The bounded search has found a run while a prover was at work.
struct Overtaken : std::exception {};

}  // namespace

Search::Search(Context& context, Circuit& circuit, Goal goal, std::optional<std::size_t> depth,
               std::optional<Term> recurring)
    : context_(context),
      circuit_(circuit),
      goal_(goal),
      depth_(depth.value_or(SIZE_MAX)),
      recurring_(recurring),
      cone_(circuit.cone_of(std::array{goal.gate, goal.meanwhile})),
      bounded_(context, circuit, goal, cone_) {}

std::size_t Search::cleared() const { return std::max(bounded_.cleared(), ic3_ ? ic3_->cleared() : 0); }

Effort Search::share_of(Method method) const {
    return (ic3_ && ic3_->expects_run() ? shares_for_runs : recurring_ ? shares_for_loops : shares)[method];
}

bool Search::is_active(Method method) const {
    if (method == bounded) {
        return cleared() <= depth_;
    }
    if (share_of(method) == 0 || (cleared() > depth_ && spent_[method] > spent_[bounded] + grace)) {
        return false;
    }
    if (method == induction) {
        return !induction_ || (!induction_->has_succeeded() && induction_->k() <= depth_);
    }
    const std::optional<Ic3>& prover = method == ic3 ? ic3_ : liveness_;
    return !prover || prover->cleared() <= depth_;
}

bool Search::advance() {
    std::optional<Method> next;
    for (const Method method : {bounded, induction, ic3, liveness}) {
        if (is_active(method) && (!next || spent_[method] * share_of(*next) < spent_[*next] * share_of(method))) {
            next = method;
        }
    }
    if (outcome_ || !next) {
        return false;
    }
    booked_ = context_.effort();
    try {
        advance(*next);
    } catch (const Overtaken&) {
        return false;
    }
    book(*next);
    if (!outcome_ && induction_ && induction_->has_succeeded() && induction_->k() <= cleared()) {
        conclude_by_induction();
    }
    return !outcome_;
}

void Search::book(Method method) {
    const Effort now = context_.effort();
    spent_[method] += now - std::exchange(booked_, now);
}

/// Gives the bounded search its share in the middle of a prover's turn.
void Search::catch_up_with(Method prover) {
    book(prover);
    while (is_active(bounded) && share_of(prover) > 0 &&
           spent_[bounded] * share_of(prover) < spent_[prover] * share_of(bounded)) {
        advance(bounded);
        book(bounded);
        if (outcome_) {
            throw Overtaken();
        }
    }
}

void Search::advance(Method method) {
    if (method == bounded) {
        bounded_.skip_to(cleared());
        if (std::optional<Stimulus> run = bounded_.advance()) {
            outcome_ = {std::move(run), "bounded search"};
        }
    } else if (method == induction) {
        (induction_ ? *induction_ : induction_.emplace(context_, circuit_, goal_, cone_)).advance();
    } else if (method == ic3) {
        (ic3_ ? *ic3_ : ic3_.emplace(context_, circuit_, goal_, true)).advance([this] { catch_up_with(ic3); });
        if (ic3_->run()) {
            outcome_ = {ic3_->run(), "IC3"};
        }
        conclude_by_invariant(*ic3_, goal_.gate, "IC3");
    } else {
        count_further();
    }
}

/// Claessen and Sörensson's k-liveness.
void Search::count_further() {
    if (!liveness_) {
        too_often_ = *recurring_;
        liveness_.emplace(context_, circuit_, Goal{too_often_, goal_.meanwhile}, false);
    }
    liveness_->advance([this] { catch_up_with(liveness); });
    if (liveness_->run()) {
        for (const std::size_t more = times_ + 1 + times_ / 4; times_ < more; ++times_) {
            too_often_ = circuit_.gates.both(circuit_.once(too_often_), *recurring_);
        }
        liveness_->aim_at(too_often_);
    }
    conclude_by_invariant(*liveness_, too_often_, "k-liveness");
}

void Search::conclude_by_invariant(const Ic3& prover, Term goal, std::string method) {
    if (prover.lemmas()) {
        require_proof(is_proof_by_invariant(context_, circuit_, goal, *prover.lemmas()));
        std::ranges::for_each(*prover.lemmas(), [&](Term lemma) { circuit_.add_fact(lemma); });
        outcome_ = {std::nullopt, std::move(method)};
    }
}

void Search::conclude_by_induction() {
    require_proof(is_proof_by_induction(context_, circuit_, goal_, induction_->k()));
    const Terms& gates = circuit_.gates;
    if (std::ranges::all_of(gates.variables_of({&goal_.gate, 1}),
                            [&](std::size_t variable) { return circuit_.find(gates.variable(variable)) != nullptr; })) {
        circuit_.add_fact(circuit_.gates.negated(goal_.gate));
    }
    outcome_ = {std::nullopt, "k-induction"};
}

}  // namespace lockstep::symbolic::smt
