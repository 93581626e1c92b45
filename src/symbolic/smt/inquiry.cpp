#include "symbolic/smt/inquiry.hpp"

#include <algorithm>

#include "symbolic/smt/monitor.hpp"

namespace lockstep::symbolic::smt {
namespace {

using Kind = logic::Property::Kind;

}  // namespace

Inquiry::Inquiry(Context& context, Wiring& wiring, const logic::Property& property, std::optional<std::size_t> depth)
    : context_(context), wiring_(wiring), kind_(property.kind), depth_(depth) {
    if (kind_ == Kind::ctl || kind_ == Kind::mcf) {
        throw NotTaken(std::string("the SMT engine does not take ") + (kind_ == Kind::ctl ? "CTL" : "the mu-calculus"));
    }
    if (kind_ == Kind::ltl) {
        add_ways(*property.temporal);
        return;
    }
    const Term gate = kind_ == Kind::no_deadlock ? wiring.is_deadlock() : wiring.condition(property.condition);
    const Goal goal{kind_ == Kind::always ? wiring.circuit().gates.negated(gate) : gate, wiring.moves()};
    ways_.emplace_back(context, wiring.circuit(), goal, depth);
}

void Inquiry::add_ways(const logic::temporal::Claim& claim) {
    Monitor monitor(wiring_, claim);
    asks_progress_ = monitor.needs_cycles();
    if (claim.always_feasible) {
        ways_.emplace_back(context_, wiring_.circuit(), monitor.finite_violation(), depth_);
    }
    if (monitor.needs_cycles() || !claim.always_feasible) {
        const Monitor::Lasso lasso = monitor.lasso();
        const auto depth = depth_ && *depth_ < SIZE_MAX ? std::optional(*depth_ + 1) : std::nullopt;
        ways_.emplace_back(context_, wiring_.circuit(), lasso.goal, depth, monitor.recurring()).inside_loop =
            lasso.inside;
    }
}

bool Inquiry::work(Effort allowance, const std::function<void()>& report) {
    for (Way& way : ways_) {
        for (const Effort start = context_.effort(); !way.is_over && context_.effort() - start < allowance;) {
            way.is_over = !way.search.advance();
            // If the last way is ruled out, so are all.
            if (const auto& outcome = way.search.outcome(); outcome && (outcome->run || &way == &ways_.back())) {
                conclude(way);
                return false;
            }
            report();
        }
    }
    return !std::ranges::all_of(ways_, &Way::is_over);
}

void Inquiry::conclude(const Way& way) {
    const Search::Outcome& outcome = *way.search.outcome();
    verdict_ = {.holds = outcome.run.has_value() == (kind_ == Kind::reachable),
                .trail = outcome.run ? std::optional(trail_of(way)) : std::nullopt,
                .method = outcome.method};
}

Trail Inquiry::trail_of(const Way& way) {
    Stimulus stimulus = *way.search.outcome()->run;
    if (way.inside_loop) {
        stimulus.emplace_back();
    }
    Trail trail = wiring_.trail_of(stimulus);
    if (kind_ == Kind::ltl && wiring_.first_moment(wiring_.has_no_step(), stimulus)) {
        trail.loop = trail.steps.size();
    } else if (way.inside_loop) {
        trail.loop = wiring_.first_moment(*way.inside_loop, stimulus);
    }
    return trail;
}

Answer Inquiry::answer() const {
    if (verdict_.holds) {
        return verdict_;
    }
    std::size_t cleared = SIZE_MAX;
    for (const Way& way : ways_) {
        if (!way.search.outcome()) {
            const std::size_t steps = way.search.cleared();
            cleared = std::min(cleared, way.inside_loop && steps > 0 ? steps - 1 : steps);
        }
    }
    Answer answer{.method = "bounded search"};
    if (cleared > 0) {
        answer.depth = std::min(cleared - 1, depth_.value_or(SIZE_MAX));
    }
    if (std::ranges::all_of(ways_, &Way::is_over)) {
        answer.reason = "no proof was found within the bound";
    }
    return answer;
}

}  // namespace lockstep::symbolic::smt
