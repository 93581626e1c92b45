#include "testing/dialogue.hpp"

#include "base/text.hpp"

namespace lockstep::testing {

Dialogue::Dialogue(Specification& specification, Program& program)
    : specification_(specification), program_(program), covered_(specification.graph().transitions()) {}

void Dialogue::open(std::optional<LabelId> input) {
    input ? program_.send(specification_.line(*input)) : program_.reset();
    turns_.push_back(input);
}

void Dialogue::take(LabelId label, Belief next) {
    specification_.for_each_transition(run_.belief, label, [&](std::uint64_t number) { covered_[number] = true; });
    if (label != delta || next != run_.belief) {
        run_.allowed.push_back(label);
    }
    run_.belief = next;
}

void Dialogue::fail(std::string observation, std::string fault) {
    Failure failure = run_;
    for (const LabelId label : run_.allowed) {
        failure.trace.push_back(specification_.text(label));
    }
    if (fault.empty()) {
        failure.trace.push_back(std::move(observation));
    }
    if (specification_.is_at_rest(run_.belief)) {
        failure.expected = {specification_.text(delta)};
    } else {
        for (const Edge move : specification_.moves(run_.belief)) {
            failure.expected.push_back(specification_.text(move.label));
        }
    }
    failure.fault = std::move(fault);
    failure.error_output = program_.error_output();
    program_.stop();
    turns_.clear();
    throw failure;
}

void Dialogue::observe(bool patiently) {
    using Output = Program::Output;
    observed_.clear();
    while (observed_.empty() || observed_.back() != delta) {
        const std::optional<Belief> silent = specification_.after(run_.belief, delta);
        std::optional<std::string> line;
        try {
            line = program_.next_output(!silent                               ? Output::due
                                        : silent == run_.belief && !patiently ? Output::ruled_out
                                                                              : Output::possible);
        } catch (const ProgramFault& fault) {
            fail({}, fault.what());
        }
        const std::optional<LabelId> label = line ? specification_.find(*line, lts::Direction::output) : delta;
        const std::optional<Belief> next = label ? specification_.after(run_.belief, *label) : std::nullopt;
        if (!next) {
            fail(label ? specification_.text(*label) : printable(*line), {});
        }
        take(*label, *next);
        observed_.push_back(*label);
    }
}

const std::vector<LabelId>& Dialogue::close(bool patiently) {
    const std::optional<LabelId> input = turns_.front();
    turns_.pop_front();
    if (input) {
        run_.inputs.push_back(*input);
        run_.before_inputs.push_back(run_.belief);
        take(*input, specification_.after(run_.belief, *input).value());
    } else {
        run_ = {.belief = specification_.start()};
    }
    observe(patiently);
    return observed_;
}

void Dialogue::wait_for_silence() {
    if (!program_.is_synced()) {
        observe(true);
    }
}

std::optional<Failure> Dialogue::run(const std::vector<LabelId>& inputs) {
    try {
        open(std::nullopt);
        close();
        for (std::size_t i = 0; i < inputs.size() && specification_.after(run_.belief, inputs[i]); ++i) {
            open(inputs[i]);
            close();
        }
        wait_for_silence();
    } catch (Failure& failure) {
        return std::move(failure);
    }
    return std::nullopt;
}

}  // namespace lockstep::testing
