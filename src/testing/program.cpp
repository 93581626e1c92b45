#include "testing/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::testing {

void Program::ask(std::string control, bool is_early) {
    if (connection_.sync) {
        link_->send(awaited_.emplace_back(Question{std::move(control), is_early}).line);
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
        started_ = std::chrono::steady_clock::now();
        link_ = responder_ ? std::make_unique<Link>(responder_) : std::make_unique<Link>(connection_);
    }
    ask("#sync");
}

void Program::send(std::string_view input) {
    ++inputs_;
    link_->send(input);
    ask("#sync");
}

void Program::elapse(std::uint64_t milliseconds) {
    ++inputs_;
    if (milliseconds > 1) {
        ask(fmt::format("#elapse {}", milliseconds - 1), true);
        ask("#sync", true);
    }
    ask(fmt::format("#elapse {}", std::min<std::uint64_t>(milliseconds, 1)));
    ask("#sync");
}

Seconds Program::patience(Output expectation) const {
    if (connection_.sync || expectation == Output::due) {
        return has_answered_ ? connection_.answer : connection_.startup;
    }
    if (expectation == Output::ruled_out) {
        return Seconds::zero();
    }
    const Seconds start = slowest_start_ ? std::min(connection_.startup, 2 * *slowest_start_) : connection_.startup;
    return connection_.silence + (has_answered_ ? Seconds::zero() : start);
}

std::optional<std::string> Program::next_output(Output expectation) {
    while (true) {
        const Seconds patience = this->patience(expectation);
        std::optional<std::string> line = link_->receive(patience);
        if (!line && patience > Seconds::zero() && link_->has_half_line()) {
            throw ProgramFault("wrote half a line and no more; each line must end with a newline, and be flushed");
        }
        if (!line && connection_.sync) {
            throw ProgramFault(fmt::format("did not answer {} within {:g} s", awaited_.front().line, patience.count()));
        }
        if (line && !has_answered_) {
            slowest_start_ = std::max(slowest_start_.value_or(Seconds::zero()),
                                      Seconds(std::chrono::steady_clock::now() - started_));
        }
        has_answered_ = has_answered_ || patience > Seconds::zero();
        const bool is_early = !awaited_.empty() && awaited_.front().is_early;
        if (line && !(connection_.sync && line->starts_with('#'))) {
            if (is_early) {
                throw ProgramFault(
                    fmt::format("wrote {} before the time of the last step had passed", in_quotes(*line)));
            }
            if (++outputs_ > max_outputs) {
                throw ProgramFault(fmt::format("wrote more than {} without a pause", counted(max_outputs, "output")));
            }
            return line;
        }
        if (line && *line != awaited_.front().line) {
            throw ProgramFault(fmt::format("answered {} to {}", in_quotes(*line), awaited_.front().line));
        }
        if (line) {
            awaited_.pop_front();
        }
        if (!line || (line == "#sync" && !is_early)) {
            outputs_ = 0;
            return std::nullopt;
        }
    }
}

}  // namespace lockstep::testing
