#include "base/file_overlay.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace lockstep {
namespace {

thread_local FileOverlay* current_overlay = nullptr;

}  // namespace

FileOverlay::FileOverlay(Texts texts) : texts_(std::move(texts)), outer_(std::exchange(current_overlay, this)) {}

FileOverlay::~FileOverlay() { current_overlay = outer_; }

const FileOverlay* FileOverlay::current() { return current_overlay; }

std::shared_ptr<const std::string> FileOverlay::open(const std::string& path) {
    if (current_overlay == nullptr) {
        return nullptr;
    }
    const std::string plain = plain_path(path);
    std::shared_ptr<const std::string> text;
    for (FileOverlay* overlay = current_overlay; overlay != nullptr; overlay = overlay->outer_) {
        if (std::ranges::count(overlay->files_read_, plain) == 0) {
            overlay->files_read_.push_back(plain);
        }
        if (const auto found = overlay->texts_.find(plain); !text && found != overlay->texts_.end()) {
            text = found->second;
        }
    }
    return text;
}

std::string plain_path(const std::string& path) {
    namespace fs = std::filesystem;
    if (path.empty()) {
        return path;
    }
    const fs::path plain = fs::absolute(path).lexically_normal();
    if (path.find("..") == std::string::npos) {
        return plain;
    }
    // After a link, `..` does not lead back to where the link is.
    std::error_code problem;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), problem);
    return problem || real == fs::weakly_canonical(plain, problem) ? plain : real;
}

}  // namespace lockstep
