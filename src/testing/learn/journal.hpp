#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/child.hpp"
#include "testing/learn/journal_format.hpp"

namespace lockstep::testing::learn {

/// The answers of a program, kept in a folder as they arrive, for one run at a time. Failures throw `InputError`.
class Journal {
  public:
    /// Creates the folder if need be. Without `resume` it must hold no journal yet.
    Journal(const std::string& folder, Job job, bool resume);

    /// What earlier runs have left.
    const Recording& earlier() const { return earlier_; }

    /// Saves an answer and returns its number. The initial outputs are saved with the first.
    Node add(const Labels& initial_outputs, Node after, Input input, const Labels& outputs);

  private:
    void append(std::string_view bytes);
    [[noreturn]] void fail() const;

    std::string path_;
    Job job_;
    Descriptor lock_;
    Descriptor file_;
    Recording earlier_;
    bool has_opening_ = false;
    Node answers_ = 0;
    std::uint64_t checksum_ = 0;
    std::chrono::steady_clock::time_point synced_at_ = std::chrono::steady_clock::now();
};

}  // namespace lockstep::testing::learn
