#include "base/whole_file.hpp"

#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace lockstep {

std::string read_whole_file(const std::string& path, std::size_t max_bytes, const char* hint) {
    const auto require_room = [&](std::uintmax_t size) {
        if (size > max_bytes) {
            throw InputError::in_file(path, "the file is larger than " + format_bytes(max_bytes), hint);
        }
    };
    InputFile file(path);
    std::error_code has_no_size;  // as a pipe
    if (const std::uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
        require_room(size);
    }
    std::string bytes;
    while (file.read_more(bytes)) {
        require_room(bytes.size());
    }
    return bytes;
}

std::string read_whole_file(const std::string& path) {
    return read_whole_file(path, Source::max_file_bytes, "that is the limit for a model, a property file or a trace");
}

}  // namespace lockstep
