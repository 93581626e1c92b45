#include "explore/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/checksum.hpp"
#include "base/text.hpp"

namespace lockstep::explore {
namespace {

constexpr std::string_view heading = "lockstep checkpoint ";
constexpr std::string_view format_version = "1";

Manifest unpack(Unpacker& in) {
    Manifest manifest{.identity = {in.text(), in.number(), in.number(), in.number()}};
    const PacketView notes = in.words();
    manifest.notes.assign(notes.begin(), notes.end());
    while (!in.is_at_end()) {
        Manifest::Run& run = manifest.runs.emplace_back(Manifest::Run{in.number()});
        for (const std::uint64_t ranks = std::max<std::uint64_t>(in.number(), 1); run.parts.size() < ranks;) {
            run.parts.push_back({in.number(), in.number()});
        }
    }
    return manifest;
}

}  // namespace

std::uint64_t fingerprint(const lts::System& system) {
    constexpr std::size_t most_steps = 1024;
    const lts::Signature& signature = system.signature();
    Packer out;
    out.number(signature.bits).number(signature.rules.size()).number(signature.marks.size());
    for (lts::LabelId label = 0; label < signature.labels.size(); ++label) {
        out.text(signature.labels[label].text);
    }
    std::vector<lts::State> states{system.initial()};
    lts::Walker walker(system);
    try {
        for (std::size_t next = 0; next < states.size(); ++next) {
            out.words(states[next]);
            for (const data::Value value : system.values(states[next])) {
                out.number(value);
            }
            for (lts::Move& move : states.size() < most_steps ? walker.moves(states[next]) : std::vector<lts::Move>()) {
                out.number(next).number(move.label).number(move.rule);
                states.push_back(std::move(move.target));
            }
        }
    } catch (const InputError& fault) {  // the search reports it, if it comes that far
        out.text(fault.what());
    }
    return checksum_of(out.packet);
}

std::string to_bytes(const Manifest& manifest) {
    Packer out;
    manifest.identity.pack(out);
    out.words(manifest.notes);
    for (const Manifest::Run& run : manifest.runs) {
        out.number(run.layers).number(run.parts.size());
        for (const Part& part : run.parts) {
            out.number(part.words).number(part.checksum);
        }
    }
    out.number(checksum_of(out.packet));
    return fmt::format("{}{}\n{}", heading, format_version, bytes_of(out.packet));
}

Manifest read_manifest(const std::string& path, std::string_view bytes) {
    const std::size_t line_end = bytes.find('\n');
    if (!bytes.starts_with(heading) || line_end == std::string_view::npos) {
        throw damaged_checkpoint(path, "its first line is missing");
    }
    const std::string_view version = trimmed(bytes.substr(heading.size(), line_end - heading.size()));
    if (version != format_version) {
        throw InputError::in_file(path, fmt::format("checkpoints of format {} are not supported", in_quotes(version)),
                                  "resume with the release of Lockstep that wrote it");
    }
    bytes.remove_prefix(line_end + 1);
    Packet words(bytes.size() / sizeof(std::uint64_t));
    if (words.empty() || bytes.size() != bytes_of(words).size()) {
        throw damaged_checkpoint(path, "its length is wrong");
    }
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    const PacketView content = PacketView(words).first(words.size() - 1);
    if (checksum_of(content) != words.back()) {
        throw damaged_checkpoint(path, "its checksum is wrong");
    }
    try {
        Unpacker in(content);
        return unpack(in);
    } catch (const std::out_of_range&) {
        throw damaged_checkpoint(path, "it ends too soon");
    }
}

}  // namespace lockstep::explore
