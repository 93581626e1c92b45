#include "rules/interpreter_stack.hpp"

#include <absl/base/attributes.h>
#include <absl/base/config.h>
#include <ucontext.h>
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
#include <sanitizer/tsan_interface.h>
#endif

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

ABSL_ATTRIBUTE_NO_SANITIZE_ADDRESS void run_next_job() {
    Job& job = *std::exchange(next_job, nullptr);
#ifdef ABSL_HAVE_ADDRESS_SANITIZER  // which must know the stack in use to clear the frames that an exception leaves
    const void* outer_bottom = nullptr;
    std::size_t outer_size = 0;
    __sanitizer_finish_switch_fiber(nullptr, &outer_bottom, &outer_size);
#endif
    try {
        job.work();
    } catch (...) {
        job.thrown = std::current_exception();
    }
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(nullptr, outer_bottom, outer_size);
#endif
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
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
    void* frames = nullptr;
    __sanitizer_start_switch_fiber(&frames, stack.data(), stack.size());
    swapcontext(&outer, &inner);
    __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
    void* const outer_fiber = __tsan_get_current_fiber();
    void* const fiber = __tsan_create_fiber(0);
    __tsan_switch_to_fiber(fiber, 0);
    swapcontext(&outer, &inner);
    __tsan_switch_to_fiber(outer_fiber, 0);
    __tsan_destroy_fiber(fiber);
#else
    swapcontext(&outer, &inner);
#endif
    next_job = nullptr;
}

}  // namespace

void DeepStack::extend(absl::FunctionRef<void()> work) {
    segments_.resize(std::max(segments_.size(), used_ + 1));
    Pages& segment = segments_[used_];
#ifdef ABSL_HAVE_THREAD_SANITIZER  // which has room for 65,536 open calls in a fiber
    segment.grow(spare_bytes + borrowed_bytes);
#else
    segment.grow(segment_bytes);
#endif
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
