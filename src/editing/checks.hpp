// How each notation is read and checked, for the table of notations.
#pragma once

#include "editing/notations.hpp"

namespace lockstep::editing {

// model_checks.cpp
void check_pedal(const Job& job);
void check_machine(const Job& job);
void check_scxml(const Job& job);
void check_poosl(const Job& job);
void check_mcrl2(const Job& job);
void check_motion(const Job& job);
void check_aut(const Job& job);
void check_dot(const Job& job);
void check_language(const Job& job);
void check_users_model(const Job& job);
void check_props(const Job& job);
void check_mcf(const Job& job);
void check_satel(const Job& job);

// transform_checks.cpp
void check_rules(const Job& job);
void check_contracts(const Job& job);
void check_metamodel(const Job& job);
void check_xmi(const Job& job);

/// Runs `read` on the job's subject. False, and an obstacle to renaming, if there is none or it cannot be read.
template <class Read>
bool read_subject(const Job& job, const Read& read) {
    const std::string& subject = job.analysis.subject;
    job.analysis.obstacle = subject.empty() ? "the file that this one is about is not in its folder" : "";
    try {
        if (!subject.empty()) {
            read(subject);
        }
    } catch (const InputError&) {
        job.analysis.obstacle = subject + " has errors";
    } catch (const Stopped&) {
        job.budget.poll();
        job.analysis.obstacle = subject + " has too many states to find its labels";
    }
    return job.analysis.obstacle.empty();
}

}  // namespace lockstep::editing
