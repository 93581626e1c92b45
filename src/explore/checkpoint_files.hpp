#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/checksum.hpp"
#include "base/child.hpp"
#include "base/diagnostic.hpp"

namespace lockstep::explore {

// The files of a checkpoint. Failures throw `InputError`.

/// The start of a file that counts. What follows it was cut off by a kill or a full disk.
struct Part {
    std::uint64_t words = 0;
    std::uint64_t checksum = 0;
};

InputError damaged_checkpoint(const std::string& path, std::string_view how);

/// Replaces a file in one step, and returns when the disk has it.
void replace_durably(const std::string& path, std::string_view bytes);

/// A new file that only grows. Its name is used once, since a later run may take it while this one lingers.
class PartWriter {
  public:
    explicit PartWriter(std::string path);

    void add(std::uint64_t word) { add({&word, 1}); }
    void add(std::span<const std::uint64_t> words);

    /// Returns when the disk has all words so far.
    Part settle();

    /// Drops the words since then.
    void roll_back();

  private:
    struct Mark {
        std::uint64_t words = 0;
        Checksum checksum;
    };

    void flush();

    std::string path_;
    Descriptor file_;
    std::vector<std::uint64_t> buffer_;
    Mark flushed_;
    Mark settled_;
};

class PartReader {
  public:
    PartReader(std::string path, Part part);

    /// Reads it all, and compares the checksum.
    void verify(Budget& budget);

    std::uint64_t next() { return next(1).front(); }

    /// Valid until the next call.
    std::span<const std::uint64_t> next(std::uint64_t count);

  private:
    std::string path_;
    Part part_;
    Descriptor file_;
    std::vector<std::uint64_t> buffer_;
    std::uint64_t buffer_start_ = 0;  // places in the file, in words
    std::uint64_t place_ = 0;
};

}  // namespace lockstep::explore
