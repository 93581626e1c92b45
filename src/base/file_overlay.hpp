#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lockstep {

/// While it lives, files that this thread reads are noted, and some have a text that is not on the disk.
class FileOverlay {
  public:
    /// By `plain_path`.
    using Texts = std::map<std::string, std::shared_ptr<const std::string>>;

    explicit FileOverlay(Texts texts = {});
    FileOverlay(const FileOverlay&) = delete;
    FileOverlay& operator=(const FileOverlay&) = delete;
    ~FileOverlay();

    /// The plain paths of those that were asked for, found or not, in order and once each.
    const std::vector<std::string>& files_read() const { return files_read_; }

    /// The newest on this thread, or null.
    static const FileOverlay* current();

    /// For whoever opens a file: notes it, and returns the text that stands in for it, or null.
    static std::shared_ptr<const std::string> open(const std::string& path);

  private:
    Texts texts_;
    std::vector<std::string> files_read_;
    FileOverlay* outer_;
};

/// Absolute, without `.` or `..`.
std::string plain_path(const std::string& path);

}  // namespace lockstep
