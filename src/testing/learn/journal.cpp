#include "testing/learn/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/checkpoint_folder.hpp"
#include "base/diagnostic.hpp"
#include "base/whole_file.hpp"

namespace lockstep::testing::learn {

Journal::Journal(const std::string& folder, Job job, bool resume)
    : path_(std::filesystem::path(folder) / "learn.journal"),
      job_(std::move(job)),
      lock_(lock_checkpoint_folder(folder)) {
    file_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (file_.number() < 0) {
        fail();
    }
    const off_t size = ::lseek(file_.number(), 0, SEEK_END);
    if (size < 0) {
        fail();
    }
    if (size > 0 && !resume) {
        throw checkpoint_exists(folder);
    }
    earlier_ = read_journal(path_, read_whole_file(path_, size, "it grew while it was read"), job_);
    if (::ftruncate(file_.number(), static_cast<off_t>(earlier_.bytes)) != 0) {
        fail();
    }
    has_opening_ = earlier_.initial_outputs.has_value();
    answers_ = earlier_.answers.size();
    checksum_ = earlier_.checksum;
}

Node Journal::add(const Labels& initial_outputs, Node after, Input input, const Labels& outputs) {
    if (!std::exchange(has_opening_, true)) {
        append(journal_opening(job_, initial_outputs, checksum_));
    }
    append(journal_answer(after, input, outputs, checksum_));
    return ++answers_;
}

/// Without a buffer, so that a kill loses at most the answer that is being written. A power cut loses a few seconds.
void Journal::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
        if (count < 0) {
            fail();
        }
        bytes.remove_prefix(count);
    }
    if (std::chrono::steady_clock::now() - synced_at_ > std::chrono::seconds(5)) {
        if (::fdatasync(file_.number()) != 0) {
            fail();
        }
        synced_at_ = std::chrono::steady_clock::now();
    }
}

void Journal::fail() const {
    throw InputError::in_file(path_, fmt::format("cannot write the checkpoint: {}", std::strerror(errno)),
                              answers_ > 0 ? "the answers so far are kept; once that is mended, add --resume" : "");
}

}  // namespace lockstep::testing::learn
