#include "simulate/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "data/compute.hpp"
#include "data/expr_parser.hpp"
#include "lts/choices.hpp"
#include "lts/deadlock.hpp"

namespace lockstep::simulate {

using Phase = lts::Pilot::Phase;

Session::Session(const lts::System& system, Budget& budget, Diagnostics& diagnostics)
    : system_(system),
      budget_(budget),
      diagnostics_(diagnostics),
      walker_(system),
      scope_(system.signature().traits.names),
      run_{system.initial(), {}} {
    if (lts::is_machine(system)) {
        pilot_.emplace(system, budget);
    } else {
        scope_ = std::make_shared<data::Scope>(system.signature().variables);
    }
    clear();
}

void Session::refresh() {
    choices_ = walker_.moves(run_.last());
    if (pilot_ && choices_.size() > 1 && pilot_->phase(run_.last(), choices_) != Phase::busy) {
        std::erase_if(choices_, [&](const lts::Move& move) { return pilot_->is_idle(run_.last(), move); });
    }
}

void Session::clear() {
    run_.moves.clear();
    turns_.clear();
    clock_ = lts::Clock::of(system_.signature().labels);
    refresh();
}

bool Session::is_input(lts::LabelId label) const {
    return system_.signature().labels[label].direction == lts::Direction::input;
}

void Session::choose(std::size_t choice) {
    turns_.push_back({run_.moves.size(), clock_, is_input(choices_[choice].label)});
    run_.moves.push_back(choices_[choice]);
    pilot_ ? pilot_->take_forced(run_, Phase::busy) : lts::take_forced_moves(run_, system_, walker_, budget_);
    refresh();
}

bool Session::knows(const Location& label) const {
    return lts::find_label(label, system_.signature().labels) || (pilot_ && lts::elapsed_in(label.text()));
}

bool Session::take(const Location& label) {
    const std::optional<lts::LabelId> id = lts::find_label(label, system_.signature().labels);
    if (!pilot_ || (id && !is_input(*id))) {
        const std::size_t choice = std::ranges::find(choices_, id.value(), &lts::Move::label) - choices_.begin();
        if (choice == choices_.size()) {
            return false;
        }
        choose(choice);
        return true;
    }
    const Turn before{run_.moves.size(), clock_};
    const bool is_allowed = follow({&label, 1}) == 1;
    if (is_allowed) {
        pilot_->take_forced(run_, Phase::due);
        warn_of_choices(pilot_->take_choices());
    } else {
        run_.moves.resize(before.steps);
        clock_ = before.clock;
        pilot_->take_choices();
    }
    refresh();
    return is_allowed;
}

bool Session::undo() {
    if (pilot_ ? turns_.empty() : run_.moves.empty()) {
        return false;
    }
    if (pilot_) {
        run_.moves.resize(turns_.back().steps);
        clock_ = turns_.back().clock;
        turns_.pop_back();
        refresh();
        return true;
    }
    do {
        run_.moves.pop_back();
        refresh();
    } while (!run_.moves.empty() && lts::is_forced(choices_, system_.signature().labels));
    return true;
}

void Session::restart() {
    clear();
    if (pilot_) {
        pilot_->take_forced(run_, Phase::due);
        refresh();
    }
}

std::size_t Session::load(std::span<const Location> trace, std::span<const std::size_t> choices) {
    clear();
    std::size_t followed = trace.size();
    if (!pilot_) {
        followed = load_forced(trace);
    } else if (!load_complete(trace, choices)) {
        followed = follow(trace);
        if (followed == trace.size()) {
            settle();
        }
        warn_of_choices(pilot_->take_choices());
    }
    refresh();
    return followed;
}

std::size_t Session::load_forced(std::span<const Location> trace) {
    const lts::Alphabet& alphabet = system_.signature().labels;
    const std::vector<lts::LabelId> labels = lts::resolve_labels(trace, alphabet);
    // Of the runs that a complete trace stands for, one into a deadlock is what `check` would have reported.
    lts::Replay replay =
        lts::replay(system_, labels, budget_, [this](const lts::State& end) { return walker_.moves(end).empty(); });
    const bool complete = replay.followed == labels.size() && replay.run.moves.size() == labels.size();
    if (!complete && walker_.moves(replay.run.last()).empty()) {
        replay = lts::replay(system_, labels, budget_);
    }
    run_ = std::move(replay.run);
    // A refused input is best seen beside the inputs that are possible, and a refused output beside the one due.
    if (replay.followed < labels.size() ? alphabet[labels[replay.followed]].direction != lts::Direction::output
                                        : run_.moves.size() > labels.size()) {
        lts::take_forced_moves(run_, system_, walker_, budget_);
    }
    return replay.followed;
}

/// Whether the trace is a run of the machine as it stands, as a counterexample is.
bool Session::load_complete(std::span<const Location> trace, std::span<const std::size_t> given) {
    std::vector<lts::LabelId> labels;
    for (const Location& place : trace) {
        const std::optional<lts::LabelId> label = lts::find_label(place, system_.signature().labels);
        if (!label) {
            return false;
        }
        labels.push_back(*label);
    }
    std::optional<lts::Run> run = given.empty() ? std::nullopt : lts::replay_with_choices(system_, labels, given);
    const bool is_chosen = run.has_value();
    if (!is_chosen) {
        run = lts::replay_exactly(system_, labels, budget_, [this](const lts::State& end) {
            return lts::has_failed(system_, end) || lts::is_deadlock(system_, walker_, end);
        });
    }
    if (!run) {
        return false;
    }
    run_ = std::move(*run);
    std::vector<std::size_t> choices;
    for (std::size_t step = 0; step < labels.size(); ++step) {
        budget_.poll();
        if (is_input(labels[step])) {
            turns_.push_back({step, clock_});
        }
        if (!is_chosen && std::ranges::count(walker_.moves(run_.after(step)), labels[step], &lts::Move::label) > 1) {
            choices.push_back(step + 1);
        }
    }
    warn_of_choices(choices);
    return true;
}

std::size_t Session::follow(std::span<const Location> trace) {
    std::optional<lts::Clock> clock = clock_;
    const std::vector<lts::Cue> cues = lts::resolve_cues(trace, system_.signature().labels, clock);
    const std::vector<std::size_t> starts = pilot_->follow(run_, cues);
    for (std::size_t i = 0; i < starts.size(); ++i) {
        turns_.push_back({starts[i], clock_, cues[i].ticks || is_input(cues[i].label)});
        if (cues[i].ticks && clock_) {
            clock_->advance(lts::elapsed_in(trace[i].text()).value());
        }
    }
    return starts.size();
}

bool Session::settle() {
    const bool rests = pilot_->settle(run_);
    if (!rests) {
        diagnostics_.warning({}, "the machine does not come to rest", "its last macro-step never ends");
    }
    return rests;
}

void Session::warn_of_choices(const std::vector<std::size_t>& steps) {
    std::vector<std::string> numbers(steps.size());
    std::ranges::transform(steps, numbers.begin(), [](std::size_t step) { return std::to_string(step); });
    if (!steps.empty()) {
        diagnostics_.warning(
            {},
            fmt::format("the machine has a choice at step{} {}", steps.size() > 1 ? "s" : "", listed(numbers, "and")),
            "this is one of the runs that fit; choose steps by number to see the others");
    }
}

void Session::run_timers() {
    std::set<lts::State> seen;
    while (pilot_ && settle()) {
        const Turn turn{run_.moves.size(), clock_};
        if (!seen.insert(run_.last()).second) {
            diagnostics_.warning({}, "the timers would run for ever", "the machine has been in this state before");
            break;
        }
        if (!pilot_->wait_for_timer(run_)) {
            break;
        }
        turns_.push_back(turn);
    }
    if (pilot_) {
        warn_of_choices(pilot_->take_choices());
    }
    refresh();
}

std::vector<std::vector<std::string>> Session::configurations() {
    const auto configuration_in = [&](const lts::State& state) {
        return lts::has_failed(system_, state) ? std::vector<std::string>()
                                               : system_.picture(state).configuration.value();
    };
    std::vector<std::vector<std::string>> all;
    for (const Turn& turn : turns_) {
        if (turn.is_input) {
            all.push_back(configuration_in(run_.after(turn.steps)));
        }
    }
    lts::Run rest{run_.last(), {}};
    lts::Pilot(system_, budget_).settle(rest);
    all.push_back(configuration_in(rest.last()));
    return all;
}

std::string Session::evaluate(const Location& expression) const {
    Diagnostics diagnostics;
    data::Parser parser(expression, diagnostics);
    data::Expr expr = data::parse_expression(parser);
    parser.expect_end();
    diagnostics.throw_if_errors();
    scope_->check(expr, diagnostics);
    diagnostics.throw_if_errors();
    const std::vector<data::Value> values = system_.values(lts::last_sound(run_, system_));
    const data::Valuation valuation{
        .variable =
            [&](std::size_t cell, data::Moment moment) {
                if (moment == data::Moment::old) {
                    throw InputError(expression, "old values cannot be shown", "leave out 'old'");
                }
                return values[cell];
            },
        .active = [&](std::size_t state) { return data::evaluate(scope_->outermost().is_active(state), values) != 0; }};
    try {
        return expr.type->spell(data::compute(expr, valuation));
    } catch (const data::Fault& fault) {
        throw InputError(fault.location ? fault.location : expression, fault.what(),
                         "so it has no value in this state");
    }
}

}  // namespace lockstep::simulate
