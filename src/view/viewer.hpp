#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "view/open.hpp"

namespace lockstep::view {

/// Answers a page's questions while its files change. Threads may share it.
///
/// `revision` is answered at once, with a number that grows when a file has been saved. `describe` then loads the
/// files again, and adds that number to its answer. All else is asked of the subject that was last described.
class Viewer {
  public:
    static constexpr int max_request_depth = 32;

    explicit Viewer(const Inputs& inputs);

    /// One line of JSON, without its end: `{"answer": ...}`, or else `error`, `diagnostics` and `is_stopped`.
    std::string reply(std::string_view question, const std::string& request, Budget& budget);

  private:
    struct Revision : Opened {
        std::uint64_t number = 0;
    };

    /// With no subject until the first has been loaded.
    Revision current();
    Revision loaded(Budget& budget);

    std::timed_mutex loading_;
    std::mutex mutex_;  // for the rest, and never held for long
    Revision current_;
    std::string stamp_;  // of the files, when they were last looked at
};

}  // namespace lockstep::view
