#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/pages.hpp"

namespace lockstep::rules {

/// Lets a recursion go deeper than the thread's stack, by going on in further stacks on the heap.
class DeepStack {
  public:
    /// Call it where the recursion begins.
    void begin() { end_ = here() - borrowed_bytes; }

    /// Whether the recursion must now go on through `extend`.
    bool is_low() const { return here() < end_; }

    /// Runs `work` on a fresh stack, in this thread, and passes on what it throws.
    void extend(absl::FunctionRef<void()> work);

  private:
    static constexpr std::size_t borrowed_bytes = std::size_t{1} << 20;
    static constexpr std::size_t segment_bytes = std::size_t{32} << 20;
    static constexpr std::size_t spare_bytes = std::size_t{4} << 20;  // for what runs between two calls of `is_low`

    static std::uintptr_t here() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

    std::uintptr_t end_ = 0;
    std::vector<Pages> segments_;
    std::size_t used_ = 0;
};

}  // namespace lockstep::rules
