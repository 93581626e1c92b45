#include "view/origin.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/whole_file.hpp"

namespace lockstep::view {
namespace {

/// An editor that saves by renaming changes the inode, and any other the time of the last change.
std::string stamp_of(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        return "none;";
    }
    return fmt::format("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// Null if it cannot be kept. Whoever loads it then reads the file, and says what is wrong with it.
std::shared_ptr<const std::string> bytes_of(const std::string& path) {
    std::error_code problem;
    if (std::filesystem::file_size(path, problem) > Source::max_file_bytes || problem) {
        return nullptr;
    }
    try {
        return std::make_shared<const std::string>(read_whole_file(path));
    } catch (const InputError&) {
        return nullptr;
    }
}

/// With the lines that places count.
Json shown_text(const std::string& bytes) {
    if (bytes.size() > Origin::max_shown_bytes) {
        return nullptr;
    }
    try {
        return Source::from_text("", bytes)->text();
    } catch (const InputError& not_utf8) {
        return not_utf8.diagnostics().front().location.source->text();
    }
}

}  // namespace

Origin::Origin(Inputs inputs) : inputs_(std::move(inputs)) {
    add({&inputs_.model, 1});
    add(inputs_.files);
    add(inputs_.settings.languages);
    add(inputs_.metamodels);
}

bool Origin::add(std::span<const std::string> paths) {
    const std::size_t before = paths_.size();
    for (const std::string& given : paths) {
        const std::string path = plain_path(given);
        if (numbers_.try_emplace(path, paths_.size()).second) {
            paths_.push_back(path);
            stamp_ += stamp_of(path);  // first, so that a write while it is read counts as a change
            if (auto bytes = bytes_of(path)) {
                texts_.emplace(path, std::move(bytes));
            }
        }
    }
    return paths_.size() > before;
}

std::string Origin::stamp_now() const {
    std::string stamp;
    for (const std::string& path : paths_) {
        stamp += stamp_of(path);
    }
    return stamp;
}

std::string Origin::shown_name(const std::string& path) const {
    return std::filesystem::path(path).lexically_proximate(std::filesystem::path(paths_.front()).parent_path());
}

Json Origin::place(const Location& location) const {
    const auto file = location ? numbers_.find(plain_path(location.source->name())) : numbers_.end();
    if (file == numbers_.end()) {
        return nullptr;
    }
    const Position begin = location.position();
    const Position end = location.source->position(location.end);
    return {{"file", file->second},
            {"line", begin.line},
            {"column", begin.column},
            {"end_line", end.line},
            {"end_column", end.column}};
}

Json Origin::diagnostics(std::span<const Diagnostic> all) const {
    Json list = Json::array();
    for (const Diagnostic& one : all) {
        Json where = place(one.location);
        std::string message = one.message;
        if (where.is_null() && !one.file.empty()) {
            const std::string path = plain_path(one.file);
            const std::string line = one.location ? fmt::format(":{}", one.location.position().line) : "";
            message = fmt::format("{}{}: {}", numbers_.contains(path) ? shown_name(path) : one.file, line, message);
        }
        list.push_back({{"severity", one.severity == Severity::error ? "error" : "warning"},
                        {"message", message},
                        {"hint", one.hint},
                        {"place", std::move(where)}});
    }
    return list;
}

Json Origin::description(std::string_view kind, std::span<const Diagnostic> all) const {
    Json sources = Json::array();
    for (const std::string& path : paths_) {
        const auto kept = texts_.find(path);
        std::error_code problem;
        Json text = kept != texts_.end()                     ? shown_text(*kept->second)
                    : std::filesystem::exists(path, problem) ? Json()
                                                             : Json("");
        sources.push_back({{"name", shown_name(path)}, {"text", std::move(text)}});
    }
    return {{"kind", kind},
            {"options", inputs_.options},
            {"title", shown_name(paths_.front())},
            {"sources", std::move(sources)},
            {"diagnostics", diagnostics(all)}};
}

}  // namespace lockstep::view
