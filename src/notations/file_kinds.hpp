#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

namespace lockstep::notations {

/// What a file is for, as the end of its name tells. An instance is an XMI model.
enum class FileKind : std::uint8_t {
    model,
    language,
    properties,
    intentions,
    suite,
    trace,
    rules,
    contracts,
    metamodel,
    instance
};

/// Nothing for an ending that is not built in.
std::optional<FileKind> kind_of_file(const std::string& path);

/// Throws `InputError`, which says what the file is and where it goes, if its name tells a kind that is not wanted.
/// The first of those is the one to name.
void refuse_other_kinds(const std::string& path, std::initializer_list<FileKind> wanted);

}  // namespace lockstep::notations
