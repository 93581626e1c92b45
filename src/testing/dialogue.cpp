#include "testing/dialogue.hpp"

#include "base/text.hpp"
#include "testing/crossing.hpp"

namespace lockstep::testing {

Dialogue::Dialogue(Specification& specification, Program& program, Coverage* coverage)
    : specification_(specification), program_(program), coverage_(coverage) {
    if (specification.clock() && !program.is_synced()) {
        wall_clock_.emplace(specification.clock()->tick());
    }
}

void Dialogue::open(LabelId opening) {
    const std::optional<lts::Clock>& clock = specification_.clock();
    const bool is_tick = clock && opening == clock->label();
    if (wall_clock_ && opening == restart) {
        wall_clock_->restart();
    } else if (wall_clock_ && opening != listen) {
        note_moment();
        is_tick ? wall_clock_->wait_for_tick() : wall_clock_->note_input();
    }
    if (opening == restart) {
        program_.reset();
    } else if (is_tick) {
        program_.elapse(clock->tick());
    } else if (opening != listen) {
        program_.send(specification_.line(opening));
    }
    turns_.push_back(opening);
}

void Dialogue::note_moment() {
    const std::optional<Belief> later = specification_.after(run_.belief, specification_.clock()->label());
    wall_clock_->note_moment(later && *later != run_.belief);
}

void Dialogue::take(LabelId label) {
    const Belief next = specification_.after(run_.belief, label).value();
    if (label != delta || next != run_.belief) {
        run_.allowed.push_back(label);
        steps_.push_back({run_.belief, {label, next}});
    }
    run_.belief = next;
}

void Dialogue::fail(std::string observation, std::string fault) {
    if (wall_clock_ && fault.empty()) {
        if (observation != specification_.text(delta)) {
            note_moment();
        }
        if (wall_clock_->may_be_ahead()) {
            program_.stop();
            throw Stopped(
                "at " + in_quotes(observation) +
                ", which a timer may have caused while the test was listening (use --sync, or shorter time-outs)");
        }
    }
    Failure failure = run_;
    for (const LabelId label : run_.allowed) {
        failure.trace.push_back(specification_.text(label));
    }
    if (fault.empty()) {
        failure.trace.push_back(std::move(observation));
    }
    for (const Edge move : specification_.observations(run_.belief)) {
        failure.expected.push_back(specification_.text(move.label));
    }
    failure.fault = std::move(fault);
    failure.error_output = program_.error_output();
    program_.stop();
    turns_.clear();
    throw std::move(failure);
}

/// Takes at least one observation.
void Dialogue::observe(Patience patience) {
    using Output = Program::Output;
    for (bool is_first = true; is_first || !specification_.is_restless(run_.belief); is_first = false) {
        const std::optional<Belief> silent = specification_.after(run_.belief, delta);
        has_waited_ =
            silent != run_.belief || patience == Patience::always || (patience == Patience::first && is_first);
        std::optional<std::string> line;
        try {
            line = program_.next_output(!silent ? Output::due : has_waited_ ? Output::possible : Output::ruled_out);
        } catch (const ProgramFault& fault) {
            fail({}, fault.what());
        }
        const std::optional<LabelId> label = line ? specification_.find(*line, lts::Direction::output) : delta;
        if (!label || !specification_.after(run_.belief, *label)) {
            fail(label ? specification_.text(*label) : printable(*line), {});
        }
        take(*label);
        if (label == delta) {
            break;
        }
    }
}

/// Listens until an output shows that the input was read, or for as long as an answer may take. Returns whether that
/// ended in silence.
bool Dialogue::cross(LabelId input) {
    using Clock = std::chrono::steady_clock;
    Crossing crossing(specification_, run_.belief, input);
    const auto settle = [&] {
        std::ranges::for_each(crossing.order(), [&](LabelId label) { take(label); });
        run_.belief = crossing.belief();
    };
    std::optional<LabelId> label;
    std::optional<Clock::time_point> first_output;
    while (crossing.may_be_unread() && (!first_output || Clock::now() - *first_output < program_.answer_time())) {
        std::optional<std::string> line;
        try {
            program_.allow_more_outputs();
            line = program_.next_output(Program::Output::due);
        } catch (const ProgramFault& fault) {
            settle();
            fail({}, fault.what());
        }
        first_output = first_output.value_or(Clock::now());
        label = line ? specification_.find(*line, lts::Direction::output) : delta;
        if (!label || !crossing.observe(*label)) {
            settle();
            fail(label ? specification_.text(*label) : printable(*line), {});
        }
    }
    settle();
    return label == delta;
}

const std::vector<Step>& Dialogue::close() {
    const LabelId opening = turns_.front();
    turns_.pop_front();
    steps_.clear();
    has_waited_ = false;
    if (opening == restart) {
        run_ = {.belief = Specification::start};
    } else if (opening == listen) {
        program_.allow_more_outputs();
    } else {
        run_.inputs.push_back(opening);
        run_.before_inputs.push_back(run_.belief);
        if (specification_.is_restless(run_.belief)) {
            has_waited_ = cross(opening);
        } else {
            take(opening);
        }
    }
    if (opening == listen || (!has_waited_ && !specification_.is_restless(run_.belief))) {
        observe(!program_.is_start_known() ? Patience::none
                : is_patient_              ? Patience::always
                : opening == restart       ? Patience::none
                                           : Patience::first);
    }
    trail_.is_whole = trail_.is_whole && trail_.steps.size() < Trail::most_steps;
    for (std::size_t i = 0; coverage_ != nullptr && i < steps_.size(); ++i) {
        coverage_->mark(steps_[i].from, steps_[i].move);
        if (trail_.is_whole) {
            trail_.steps.insert({steps_[i].from, steps_[i].move});
        }
    }
    return steps_;
}

/// In a restless belief it listens until the input can be sent, or the outputs have gone round once.
bool Dialogue::listen_until_allowed(std::optional<LabelId> input) {
    const auto is_allowed = [&] {
        return input && std::ranges::count(specification_.moves(run_.belief), *input, &Edge::label) > 0;
    };
    for (std::set<Belief> seen; !is_allowed(); close()) {
        if (!specification_.is_restless(run_.belief) || !seen.insert(run_.belief).second) {
            return false;
        }
        open(listen);
    }
    return true;
}

void Dialogue::wait_for_silence() {
    if (!program_.is_synced()) {
        listen_until_allowed(std::nullopt);
        if (!has_waited_ && specification_.is_at_rest(run_.belief)) {
            observe(Patience::always);
        }
    }
}

std::optional<Failure> Dialogue::run(const std::vector<LabelId>& inputs, IfForbidden if_forbidden) {
    try {
        open(restart);
        close();
        for (const LabelId input : inputs) {
            if (listen_until_allowed(input)) {
                open(input);
                close();
            } else if (if_forbidden == IfForbidden::end) {
                break;
            }
        }
        wait_for_silence();
    } catch (Failure& failure) {
        return std::move(failure);
    }
    return std::nullopt;
}

}  // namespace lockstep::testing
