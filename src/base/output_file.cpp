#include "base/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/file_overlay.hpp"

namespace lockstep {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    std::error_code ignored;
    const fs::file_status old = fs::status(path_, ignored);
    if (path_ == "/dev/stdout" || path_ == "/dev/stderr") {
        file_ = fdopen(dup(path_ == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO), "w");
    } else if (fs::exists(old) && !fs::is_regular_file(old)) {
        file_ = std::fopen(path_.c_str(), "w");
    } else {
        destination_ = fs::exists(old) ? fs::canonical(path_).string() : path_;
        draft_ = fs::path(destination_).replace_filename(fmt::format(".lockstep-{:08x}", std::random_device()()));
        file_ = std::fopen(draft_.c_str(), "wx");
    }
    if (file_ == nullptr) {
        fail();
    }
    if (!draft_.empty() && fs::exists(old)) {
        fs::permissions(draft_, old.permissions(), ignored);
    }
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) {
        std::fclose(file_);
    }
    if (!draft_.empty()) {
        std::remove(draft_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        fail();
    }
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
        (!draft_.empty() && std::rename(draft_.c_str(), destination_.c_str()) != 0)) {
        fail();
    }
    draft_.clear();
}

void OutputFile::fail() const {
    throw InputError::in_file(path_, fmt::format("cannot write the file: {}", std::strerror(errno)));
}

void write_file(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

void require_writable(const std::string& path, std::span<const std::string> inputs) {
    std::error_code ignored;
    std::vector<std::string> read(inputs.begin(), inputs.end());
    if (const FileOverlay* const overlay = FileOverlay::current()) {
        read.insert(read.end(), overlay->files_read().begin(), overlay->files_read().end());
    }
    for (const std::string& input : read) {
        if (fs::equivalent(path, input, ignored)) {
            throw InputError::in_file(path, "this file is an input, and would be replaced", "choose another name");
        }
    }
    if (!fs::is_fifo(path, ignored)) {  // closing a pipe would end its reader's input
        const OutputFile trial(path);
    }
}

std::string write_temporary_file(std::string_view extension, std::string_view bytes) {
    std::string path = fs::temp_directory_path() / fmt::format("lockstep-{:08x}{}", std::random_device()(), extension);
    write_file(path, bytes);
    return path;
}

void require_folder(const std::string& path) {
    std::error_code problem;
    fs::create_directories(path, problem);
    if (problem) {
        throw InputError::in_file(path, "cannot create the folder: " + problem.message());
    }
}

}  // namespace lockstep
