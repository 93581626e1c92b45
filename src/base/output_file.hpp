#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace lockstep {

/// A file that appears whole, on `commit`, or not at all. Failures throw `InputError`.
class OutputFile {
  public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

  private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string destination_;  // `path_` with its links followed
    std::string draft_;        // empty once committed, and for a device or a pipe, which is written directly
    std::FILE* file_ = nullptr;
};

void write_file(const std::string& path, std::string_view bytes);

/// Fails before long work if its result could not be saved at `path`, or would replace one of its `inputs`.
void require_writable(const std::string& path, std::span<const std::string> inputs = {});

/// Writes a new file in the folder for temporary files, and returns its path.
std::string write_temporary_file(std::string_view extension, std::string_view bytes);

/// Creates the folder and its parents, if they are missing.
void require_folder(const std::string& path);

}  // namespace lockstep
