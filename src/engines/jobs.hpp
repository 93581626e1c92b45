#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engines/engines.hpp"
#include "engines/questions.hpp"
#include "kernel/slice.hpp"

namespace lockstep::engines {

/// Questions, and a slice on which they have the same answers and the same shortest traces as on the whole model.
struct Job {
    kernel::Slice slice;
    std::shared_ptr<const logic::Dropped> dropped;  // null for the whole model
    std::vector<Question> questions;

    std::vector<logic::Property> asked() const;
};

/// Gives each question a job, those with the smallest slices first. Questions whose slices differ little share one.
std::vector<Job> plan_jobs(const Subject& subject, std::vector<Question> questions);

Job whole_job(const Subject& subject, std::vector<Question> questions);

}  // namespace lockstep::engines
