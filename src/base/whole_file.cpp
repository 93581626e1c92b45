#include "base/whole_file.hpp"

#include "base/diagnostic.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace lockstep {

std::string read_whole_file(const std::string& path, std::size_t max_bytes, const char* hint) {
    InputFile file(path);
    std::string bytes;
    while (file.read_more(bytes)) {
        if (bytes.size() > max_bytes) {
            throw InputError::in_file(path, "the file is larger than " + format_bytes(max_bytes), hint);
        }
    }
    return bytes;
}

std::string read_whole_file(const std::string& path) {
    return read_whole_file(path, Source::max_file_bytes, "that is the limit for a model, a property file or a trace");
}

}  // namespace lockstep
