#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "lsp/checking/marks.hpp"
#include "lsp/checking/runner.hpp"
#include "lsp/protocol/client.hpp"
#include "lsp/protocol/inbox.hpp"

namespace lockstep::lsp {

/// Of reading a file, and of answering a request.
inline constexpr Limits reading_limits{.max_memory = std::uint64_t{4} << 30, .timeout = std::chrono::seconds(30)};

/// The checks of saved documents, each a process of low priority, and what they have found.
class Checks {
  public:
    struct Check {
        std::int64_t number = 0;                                       // also its token for progress
        std::map<std::string, std::filesystem::file_time_type> files;  // with when they were written
        std::stop_source cancellation;
        bool is_running = true;
        bool shows_progress = false;
        std::vector<Mark> marks;
    };

    Checks(std::string program, Project& project, Client& client, Inbox& inbox)
        : program_(std::move(program)), project_(project), client_(client), inbox_(inbox) {}

    double seconds = 0;  // the limits of each
    std::uint64_t bytes = 0;

    /// For a document whose reading is up to date. Nothing is started if it has errors or needs an unsaved file.
    void start(const Document& document, bool with_progress);

    /// Ends the checks that are wanted no more, and drops their marks.
    void forget(const std::function<bool(const std::string& path, const Check&)>& is_unwanted);

    /// Forgets those of which a file has been written since they began.
    void forget_outdated();

    /// By the document's path.
    const std::map<std::string, Check>& all() const { return checks_; }

  private:
    Check* find(const std::string& path, std::int64_t number);
    void hand_over(const std::string& path, std::int64_t number, Runner::Outcome outcome);
    void finish(const std::string& path, Check& check, const Runner::Outcome& outcome);
    void end_progress(Check& check, const std::string& message);

    std::string program_;
    Project& project_;
    Client& client_;
    Inbox& inbox_;
    std::map<std::string, Check> checks_;
    std::int64_t last_number_ = 0;
    Runner runner_;
};

}  // namespace lockstep::lsp
