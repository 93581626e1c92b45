#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstddef>

namespace lockstep::cli {

/// How many bytes standard output takes in one write, whole and without blocking. A file takes more than a pipe.
inline std::size_t output_write_size() {
    constexpr std::size_t for_file = std::size_t{128} << 10;
    struct stat status{};
    return ::fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? for_file : PIPE_BUF;
}

}  // namespace lockstep::cli
