#include "rules/interpreter_stack.hpp"

#include <ucontext.h>

#include <algorithm>
#include <exception>
#include <utility>

namespace lockstep::rules {
namespace {

struct Job {
    absl::FunctionRef<void()> work;
    std::exception_ptr thrown;
};

thread_local Job* next_job = nullptr;

void run_next_job() {
    Job& job = *std::exchange(next_job, nullptr);
    try {
        job.work();
    } catch (...) {
        job.thrown = std::current_exception();
    }
}

void run_on(const Pages& stack, Job& job) {
    ucontext_t outer{};
    ucontext_t inner{};
    getcontext(&inner);
    inner.uc_stack.ss_sp = stack.data();
    inner.uc_stack.ss_size = stack.size();
    inner.uc_link = &outer;
    makecontext(&inner, run_next_job, 0);
    next_job = &job;
    swapcontext(&outer, &inner);
    next_job = nullptr;
}

}  // namespace

void DeepStack::extend(absl::FunctionRef<void()> work) {
    segments_.resize(std::max(segments_.size(), used_ + 1));
    Pages& segment = segments_[used_];
    segment.grow(segment_bytes);
    const std::uintptr_t outer_end =
        std::exchange(end_, reinterpret_cast<std::uintptr_t>(segment.data()) + spare_bytes);
    Job job{work};
    ++used_;
    run_on(segment, job);
    --used_;
    end_ = outer_end;
    if (job.thrown) {
        std::rethrow_exception(job.thrown);
    }
}

}  // namespace lockstep::rules
