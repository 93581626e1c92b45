#pragma once

#include <string>

#include "crosscheck/reference.hpp"
#include "crosscheck/tools.hpp"

namespace lockstep::crosscheck {

/// An artifact before a judge.
struct Hearing {
    Reference& reference;
    std::string path;                    // of its model, or of one of its sources
    const generate::Job* job = nullptr;  // null for a model that is not lowered
    lts::Relabelling restoration;
    std::span<const generate::Artifact::Claim> claims;
    bool is_ours = false;
    std::string lockstep;                              // the program
    std::shared_ptr<const custom::Language> language;  // set if the artifact is written in it
};

// A judge throws `ToolFailure` or `InputError` for an artifact that cannot be built or read, and `Stopped` at a limit.

Judgement judge_c(const Hearing& hearing);
Judgement judge_cpp(const Hearing& hearing);
Judgement judge_by_reading(const Hearing& hearing);
Judgement judge_by_running(const Hearing& hearing);
Judgement judge_by_mcrl2(const Hearing& hearing);
Judgement judge_by_spin(const Hearing& hearing);
Judgement judge_by_nusmv(const Hearing& hearing);
Judgement judge_by_z3(const Hearing& hearing);

/// The compiled rules of a user's language, whose states are those of its interpreter.
Judgement judge_compiled(const Reference& reference, const std::shared_ptr<const lts::System>& compiled);

}  // namespace lockstep::crosscheck
