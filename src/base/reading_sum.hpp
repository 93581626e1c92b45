#pragma once

#include <cstdint>
#include <string_view>

#include "base/checksum.hpp"

namespace lockstep {

/// While it lives, it sums up the bytes that this thread reads from files, in order. That identifies what was loaded,
/// as a second reading would not: a file may have changed since, or be a pipe. The files' names do not count.
class ReadingSum {
  public:
    ReadingSum();
    ReadingSum(const ReadingSum&) = delete;
    ReadingSum& operator=(const ReadingSum&) = delete;
    ~ReadingSum();

    /// Of the newest on this thread, which must have one.
    static std::uint64_t so_far();

    /// For whoever reads a file. An empty piece is its end.
    static void note(std::string_view piece);

  private:
    Checksum checksum_;
    std::uint64_t bytes_ = 0;
    ReadingSum* outer_;
};

}  // namespace lockstep
