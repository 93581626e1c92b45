#include "testing/learn/journal_format.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/checksum.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::testing::learn {
namespace {

constexpr std::string_view journal_signature = "lockstep learn journal ";
constexpr unsigned journal_version = 1;

std::string sealed(std::string_view fields, std::uint64_t& checksum) {
    checksum = checksum_of(fmt::format("{:016x}\t{}", checksum, fields));
    return fmt::format("{:016x}\t{}", checksum, fields);
}

std::string record_line(std::string fields, const Labels& more, std::uint64_t& checksum) {
    for (const std::string& field : more) {
        fields += '\t';
        fields += absl::CEscape(field);
    }
    return sealed(fields, checksum) + '\n';
}

Labels identity_of(const Job& job) {
    const Connection& connection = job.connection;
    Labels fields{connection.command, connection.address,
                  connection.sync ? "--sync"
                                  : fmt::format("--silence-timeout {:g}s --startup-timeout {:g}s",
                                                connection.silence.count(), connection.startup.count())};
    fields.insert(fields.end(), job.inputs.begin(), job.inputs.end());
    return fields;
}

/// Completes "the checkpoint was made ...", for two identities that differ.
std::string other_job(const Labels& theirs, const Labels& ours) {
    constexpr std::array options{"--sut", "--connect"};
    const std::size_t field = std::ranges::mismatch(theirs, ours).in1 - theirs.begin();
    if (field >= theirs.size() || field > options.size()) {
        return "with other inputs, or with these in another order";
    }
    if (field == options.size()) {
        return "with " + printable(theirs[field]);
    }
    return theirs[field].empty() ? fmt::format("without {}", options[field])
                                 : fmt::format("with {} {}", options[field], printable(shell_word(theirs[field])));
}

class JournalReader {
  public:
    JournalReader(const std::string& path, std::string_view bytes)
        : path_(path), size_(bytes.size()), rest_(without_byte_order_mark(bytes)) {}

    Recording read(const Job& job) {
        if (!read_signature()) {
            return {};
        }
        const std::optional<Labels> identity = next_record();
        if (const Labels ours = identity_of(job); identity && *identity != ours) {
            throw InputError::in_file(path_,
                                      "the checkpoint is of another job: it was made " + other_job(*identity, ours),
                                      "repeat that job, or choose another folder");
        }
        const std::optional<Labels> start = next_record();
        if (!start) {
            return {};
        }
        require(start->front() == "start");
        Recording recording{.initial_outputs = Labels(start->begin() + 1, start->end())};
        read_answers(job.inputs.size(), recording);
        recording.bytes = size_ - rest_.size();
        recording.checksum = checksum_;
        return recording;
    }

  private:
    /// False if the journal ends within it.
    bool read_signature() {
        const std::optional<std::string_view> line = next_line();
        if (!line && fmt::format("{}{}", journal_signature, journal_version).starts_with(rest_)) {
            return false;
        }
        unsigned version = 0;
        if (!line || !line->starts_with(journal_signature) ||
            !absl::SimpleAtoi(std::string(line->substr(journal_signature.size())), &version) || version == 0) {
            throw InputError::in_file(path_, "this is no checkpoint of 'learn', or its first line is damaged",
                                      "choose another folder");
        }
        if (version > journal_version) {
            throw InputError::in_file(path_,
                                      fmt::format("the checkpoint has format {}, and this Lockstep reads format {}",
                                                  version, journal_version),
                                      "resume it with the newer Lockstep that wrote it");
        }
        return true;
    }

    void read_answers(std::size_t inputs, Recording& recording) {
        absl::flat_hash_map<Labels, Reply> numbers;
        while (const std::optional<Labels> fields = next_record()) {
            const auto number = static_cast<Node>(recording.answers.size() + 1);
            Node after = 0;
            Input input = 0;
            require(fields->size() >= 2 && absl::SimpleAtoi((*fields)[0], &after) && after < number &&
                    absl::SimpleAtoi((*fields)[1], &input) && input < inputs);
            const auto [reply, is_new] =
                numbers.try_emplace(Labels(fields->begin() + 2, fields->end()), numbers.size());
            if (is_new) {
                recording.replies.push_back(reply->first);
            }
            require(recording.answers.try_emplace({after, input}, Recording::Answer{number, reply->second}).second);
        }
    }

    std::optional<std::string_view> next_line() {
        const std::size_t end = rest_.find('\n');
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        checkpoint();
        ++line_;
        const std::string_view line = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return line.substr(0, end - (line.ends_with('\r') ? 1 : 0));
    }

    /// At least one field.
    std::optional<Labels> next_record() {
        const std::optional<std::string_view> line = next_line();
        if (!line) {
            return std::nullopt;
        }
        const std::string text(line->substr(line->find('\t') + 1));
        require(sealed(text, checksum_) == *line);
        Labels fields = absl::StrSplit(text, '\t');
        for (std::string& field : fields) {
            require(absl::CUnescape(std::string(field), &field));
        }
        return fields;
    }

    void require(bool is_sound) const {
        if (!is_sound) {
            throw InputError::in_file(path_, fmt::format("the checkpoint is damaged at line {}", line_),
                                      "to resume from the answers before it, delete that line and all that follow");
        }
    }

    const std::string& path_;
    std::size_t size_;
    std::string_view rest_;
    std::size_t line_ = 0;
    std::uint64_t checksum_ = 0;
};

}  // namespace

Recording read_journal(const std::string& path, std::string_view bytes, const Job& job) {
    return JournalReader(path, bytes).read(job);
}

std::string journal_opening(const Job& job, const Labels& initial_outputs, std::uint64_t& checksum) {
    checksum = 0;
    const Labels identity = identity_of(job);
    const std::string first = record_line(absl::CEscape(identity[0]), {identity.begin() + 1, identity.end()}, checksum);
    const std::string second = record_line("start", initial_outputs, checksum);
    return fmt::format("{}{}\n{}{}", journal_signature, journal_version, first, second);
}

std::string journal_answer(Node after, Input input, const Labels& outputs, std::uint64_t& checksum) {
    return record_line(fmt::format("{}\t{}", after, input), outputs, checksum);
}

}  // namespace lockstep::testing::learn
