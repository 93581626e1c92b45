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
    if (current_overlay == nullptr) {
        return nullptr;
    }
    const std::string plain = plain_path(path);
    if (std::ranges::count(current_overlay->files_read_, plain) == 0) {
        current_overlay->files_read_.push_back(plain);
    }
    const auto found = current_overlay->texts_.find(plain);
    return found == current_overlay->texts_.end() ? nullptr : found->second;
}

std::string plain_path(const std::string& path) {
    return path.empty() ? path : std::filesystem::absolute(path).lexically_normal().string();
}

}  // namespace lockstep
