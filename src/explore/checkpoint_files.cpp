#include "explore/checkpoint_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <utility>

#include "base/packet.hpp"

namespace lockstep::explore {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);
constexpr std::size_t buffer_words = std::size_t{1} << 15;

void require(bool has_worked, const std::string& path, const char* verb = "write") {
    if (!has_worked) {
        throw InputError::in_file(path, fmt::format("cannot {} the checkpoint: {}", verb, std::strerror(errno)));
    }
}

/// A new file even if there was one, which a rank of a killed run may still be writing.
Descriptor create(const std::string& path) {
    std::remove(path.c_str());
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    require(file.number() >= 0, path);
    return file;
}

void write_at(const Descriptor& file, std::uint64_t offset, std::string_view bytes, const std::string& path) {
    for (std::size_t done = 0; done < bytes.size();) {
        const std::string_view rest = bytes.substr(done);
        const ssize_t count = ::pwrite(file.number(), rest.data(), rest.size(), static_cast<off_t>(offset + done));
        require(count >= 0, path);
        done += count;
    }
}

void sync_folder_of(const std::string& path) {
    const Descriptor folder(::open(std::filesystem::path(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    require(folder.number() >= 0 && ::fsync(folder.number()) == 0, path);
}

}  // namespace

InputError damaged_checkpoint(const std::string& path, std::string_view how) {
    return InputError::in_file(path, fmt::format("the checkpoint is damaged: {}", how),
                               "put back a copy of the folder, or delete it to start afresh");
}

void replace_durably(const std::string& path, std::string_view bytes) {
    const std::string draft = path + ".new";
    const Descriptor file = create(draft);
    write_at(file, 0, bytes, path);
    require(::fsync(file.number()) == 0 && std::rename(draft.c_str(), path.c_str()) == 0, path);
    sync_folder_of(path);
}

PartWriter::PartWriter(std::string path) : path_(std::move(path)), file_(create(path_)) {
    sync_folder_of(path_);
    buffer_.reserve(buffer_words);  // so that a layer can only be cut short by a failure that is rolled back
}

void PartWriter::add(std::span<const std::uint64_t> words) {
    while (!words.empty()) {
        const auto piece = words.first(std::min(words.size(), buffer_words - buffer_.size()));
        buffer_.insert(buffer_.end(), piece.begin(), piece.end());
        words = words.subspan(piece.size());
        if (buffer_.size() == buffer_words) {
            flush();
        }
    }
}

void PartWriter::flush() {
    write_at(file_, flushed_.words * word_bytes, bytes_of(buffer_), path_);
    flushed_.words += buffer_.size();
    flushed_.checksum.add(buffer_);
    buffer_.clear();
}

Part PartWriter::settle() {
    flush();
    require(::fsync(file_.number()) == 0, path_);
    settled_ = flushed_;
    return {settled_.words, settled_.checksum.value()};
}

void PartWriter::roll_back() {
    buffer_.clear();
    flushed_ = settled_;
    std::ignore = ::ftruncate(file_.number(), static_cast<off_t>(settled_.words * word_bytes));  // only to free space
}

PartReader::PartReader(std::string path, Part part)
    : path_(std::move(path)), part_(part), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    require(file_.number() >= 0, path_, "read");
}

void PartReader::verify(Budget& budget) {
    Checksum checksum;
    while (place_ < part_.words) {
        budget.poll([] { return "reading the checkpoint"; });
        checksum.add(next(std::min<std::uint64_t>(buffer_words, part_.words - place_)));
    }
    if (checksum.value() != part_.checksum) {
        throw damaged_checkpoint(path_, "its checksum is wrong");
    }
}

std::span<const std::uint64_t> PartReader::next(std::uint64_t count) {
    if (count > part_.words - place_) {
        throw damaged_checkpoint(path_, "it ends within a layer");
    }
    if (place_ + count > buffer_start_ + buffer_.size()) {
        buffer_start_ = place_;
        buffer_.resize(std::min(std::max<std::uint64_t>(count, buffer_words), part_.words - place_));
        const std::span<std::byte> bytes = std::as_writable_bytes(std::span(buffer_));
        for (std::size_t done = 0; done < bytes.size();) {
            const ssize_t read = ::pread(file_.number(), &bytes[done], bytes.size() - done,
                                         static_cast<off_t>(place_ * word_bytes + done));
            require(read >= 0, path_, "read");
            if (read == 0) {
                throw damaged_checkpoint(path_, "the file is cut short");
            }
            done += read;
        }
    }
    place_ += count;
    return std::span(buffer_).subspan(place_ - count - buffer_start_, count);
}

}  // namespace lockstep::explore
