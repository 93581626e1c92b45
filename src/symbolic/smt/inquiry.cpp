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
    const Term gate = kind_ == Kind::no_deadlock ? wiring.may_be_deadlock() : wiring.condition(property.condition);
    const Goal goal{kind_ == Kind::always ? wiring.circuit().gates.negated(gate) : gate, wiring.moves()};
    ways_.push_back(way_to(goal));
}

Inquiry::Way Inquiry::way_to(Goal goal) {
    return {std::make_unique<Search>(context_, wiring_.circuit(), goal, depth_)};
}

void Inquiry::add_ways(const logic::temporal::Claim& claim) {
    Monitor monitor(wiring_, claim);
    asks_progress_ = monitor.needs_cycles();
    if (claim.always_feasible) {
        ways_.push_back(way_to(monitor.finite_violation()));
    }
    if (monitor.needs_cycles() || !claim.always_feasible) {
        const Monitor::Lasso lasso = monitor.lasso();
        const auto depth = depth_ && *depth_ < SIZE_MAX ? std::optional(*depth_ + 1) : std::nullopt;
        ways_.push_back({std::make_unique<Search>(context_, wiring_.circuit(), lasso.goal, depth, monitor.recurring()),
                         lasso.inside});
    }
}

bool Inquiry::work(Effort allowance, const std::function<void()>& report) {
    for (Way& way : ways_) {
        for (const Effort start = context_.effort(); !way.is_over && context_.effort() - start < allowance;) {
            way.is_over = !way.search->advance();
            const std::optional<Search::Outcome>& outcome = way.search->outcome();
            if (kind_ == Kind::no_deadlock && outcome && outcome->run &&
                wiring_.refutes_deadlock(context_, *outcome->run)) {
                const std::size_t steps = outcome->run->size() - 1;
                way = way_to({wiring_.may_be_deadlock(), wiring_.moves()});
                way.search->skip_to(steps);
            } else if (outcome && (outcome->run || &way == &ways_.back())) {  // the last way takes in the others
                conclude(way);
                return false;
            }
            report();
        }
    }
    return !std::ranges::all_of(ways_, &Way::is_over);
}

void Inquiry::conclude(const Way& way) {
    const Search::Outcome& outcome = *way.search->outcome();
    verdict_ = {.holds = outcome.run.has_value() == (kind_ == Kind::reachable),
                .trail = outcome.run ? std::optional(trail_of(way)) : std::nullopt,
                .method = outcome.method};
}

Trail Inquiry::trail_of(const Way& way) {
    Stimulus stimulus = *way.search->outcome()->run;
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
        if (!way.search->outcome()) {
            const std::size_t steps = way.search->cleared();
            cleared = std::min(cleared, way.inside_loop && steps > 0 ? steps - 1 : steps);
        }
    }
    Answer answer{.method = "bounded search"};
    if (cleared > 0) {
        answer.depth = std::min(cleared - 1, depth_.value_or(SIZE_MAX));
    }
    return answer;
}

}  // namespace lockstep::symbolic::smt
