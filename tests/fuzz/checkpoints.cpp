#include <fmt/core.h>

#include <cstring>

#include "base/checksum.hpp"
#include "explore/manifest.hpp"
#include "readers.hpp"
#include "testing/learn/journal_format.hpp"

// A mutation would end at a checksum. So each text is read as it is, and again with its checksums made right.
namespace lockstep::fuzz {

void read_manifest(const Input& input) {
    briefly([&](Budget&) { explore::read_manifest(input.path, input.text); });

    const std::size_t start = input.text.find('\n') + 1;
    Packet words((input.text.size() - start) / sizeof(std::uint64_t));
    if (words.empty()) {
        return;
    }
    std::memcpy(words.data(), &input.text[start], bytes_of(words).size());
    words.back() = checksum_of(PacketView(words).first(words.size() - 1));
    const std::string saved =
        to_bytes(explore::read_manifest(input.path, input.text.substr(0, start).append(bytes_of(words))));
    require_readable(input.path, saved, [&] {
        require(to_bytes(explore::read_manifest(input.path, saved)) == saved, "a manifest is saved the same again");
    });
}

void read_journal(const Input& input) {
    const testing::learn::Job job{{.command = "./program greets", .sync = true}, {"a", "b"}};
    const auto read = [&](const std::string& bytes) {
        const testing::learn::Recording recording = testing::learn::read_journal(input.path, bytes, job);
        require(recording.bytes <= bytes.size(), "the records lie inside the journal");
        for (const auto& [question, answer] : recording.answers) {
            require(question.first < answer.number && question.second < job.inputs.size() &&
                        answer.reply < recording.replies.size(),
                    "an answer follows an earlier one, by an input of the job");
        }
    };
    briefly([&](Budget&) { read(input.text); });

    std::string sealed;
    std::uint64_t checksum = 0;
    for (std::string& line : input.lines()) {
        if (const std::size_t tab = line.find('\t'); tab != std::string::npos) {
            checksum = checksum_of(fmt::format("{:016x}{}", checksum, line.substr(tab)));
            line.replace(0, tab, fmt::format("{:016x}", checksum));
        }
        sealed.append(sealed.empty() ? "" : "\n").append(line);
    }
    read(sealed);
}

}  // namespace lockstep::fuzz
