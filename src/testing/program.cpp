#include "testing/program.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::testing {

void Program::ask(const char* control) {
    if (connection_.sync) {
        link_->send(awaited_.emplace_back(control));
    }
}

void Program::stop() {
    link_ = nullptr;
    awaited_.clear();
    has_answered_ = false;
    outputs_ = 0;
}

void Program::reset() {
    ++resets_;
    if (link_ && connection_.sync) {
        ask("#reset");
    } else {
        stop();
        link_ = std::make_unique<Link>(connection_);
    }
    ask("#sync");
}

void Program::send(std::string_view input) {
    ++inputs_;
    link_->send(input);
    ask("#sync");
}

std::optional<std::string> Program::next_output(Output expectation) {
    const bool is_due = connection_.sync || expectation == Output::due;
    while (true) {
        const Seconds patience = !is_due && expectation == Output::ruled_out ? Seconds::zero()
                                 : !has_answered_                            ? connection_.startup
                                 : is_due                                    ? connection_.answer
                                                                             : connection_.silence;
        std::optional<std::string> line = link_->receive(patience);
        if (!line && patience > Seconds::zero() && link_->has_half_line()) {
            throw ProgramFault("wrote half a line and no more; each line must end with a newline, and be flushed");
        }
        if (!line && connection_.sync) {
            throw ProgramFault(fmt::format("did not answer {} within {:g} s", awaited_.front(), patience.count()));
        }
        has_answered_ = has_answered_ || patience > Seconds::zero();
        if (line && !(connection_.sync && line->starts_with('#'))) {
            if (++outputs_ > max_outputs) {
                throw ProgramFault(fmt::format("wrote more than {} without a pause", counted(max_outputs, "output")));
            }
            return line;
        }
        if (line && *line != awaited_.front()) {
            throw ProgramFault(fmt::format("answered {} to {}", in_quotes(*line), awaited_.front()));
        }
        if (line) {
            awaited_.pop_front();
        }
        if (line != "#reset") {
            outputs_ = 0;
            return std::nullopt;
        }
    }
}

}  // namespace lockstep::testing
