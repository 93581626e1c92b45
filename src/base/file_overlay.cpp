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

std::shared_ptr<const std::string> FileOverlay::open(const std::string& path) {
    std::shared_ptr<const std::string> text;
    for (FileOverlay* overlay = current_overlay; overlay != nullptr; overlay = overlay->outer_) {
        const std::string plain = plain_path(path);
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
    return path.empty() ? path : std::filesystem::absolute(path).lexically_normal().string();
}

}  // namespace lockstep
