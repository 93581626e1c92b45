#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/packet.hpp"
#include "explore/checkpoint_files.hpp"
#include "lts/system.hpp"

namespace lockstep::explore {

/// What two processes must share to take each other's states.
struct Identity {
    std::string release;
    std::uint64_t model = 0;     // a checksum of its files and settings
    std::uint64_t encoding = 0;  // see `fingerprint`
    std::uint64_t question = 0;  // a checksum of what the search looks for and keeps

    void pack(Packer& out) const { out.text(release).number(model).number(encoding).number(question); }
};

/// A checksum of the labels, the first states and their values. It tells builds apart that pack a model differently.
std::uint64_t fingerprint(const lts::System& system);

/// The file that says what a checkpoint holds: a line with its format version, then words, and last their checksum.
struct Manifest {
    /// The layers that one run added, with a part for each of its ranks.
    struct Run {
        std::uint64_t layers = 0;
        std::vector<Part> parts;
    };

    Identity identity;
    Packet notes;
    std::vector<Run> runs;
};

std::string to_bytes(const Manifest& manifest);

/// Throws `InputError`.
Manifest read_manifest(const std::string& path, std::string_view bytes);

}  // namespace lockstep::explore
