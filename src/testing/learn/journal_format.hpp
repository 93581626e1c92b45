#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "testing/connection.hpp"
#include "testing/learn/observation_tree.hpp"

// A journal is text. Its first line is `lockstep learn journal 1`, and each other line is a record: a checksum and
// fields with C's escapes, divided by tabs. The checksum is that of the line with the checksum before it, at first 0,
// in the place of its own. So a lost line shows.
//
//   CHECKSUM  COMMAND  ADDRESS  WAITING  INPUT...    the job
//   CHECKSUM  start  OUTPUT...                       answer 0: what comes before the first input
//   CHECKSUM  AFTER  INPUT  OUTPUT...                answers 1, 2, ...: to input number INPUT, sent after answer AFTER

namespace lockstep::testing::learn {

using Labels = std::vector<std::string>;

/// What the answers depend on. The seed and the limits only choose among the questions.
struct Job {
    Connection connection;
    Labels inputs;
};

/// The whole records of a journal.
struct Recording {
    struct Answer {
        Node number = 0;
        Reply reply = 0;  // in `replies`
    };

    std::optional<Labels> initial_outputs;  // if there are none, nothing was recorded
    absl::flat_hash_map<std::pair<Node, Input>, Answer> answers;
    std::vector<Labels> replies;
    std::size_t bytes = 0;       // that they fill; the rest is a torn record
    std::uint64_t checksum = 0;  // of the last
};

/// Throws `InputError` about `path` if the bytes are damaged, of a later format, or not a journal of this job.
Recording read_journal(const std::string& path, std::string_view bytes, const Job& job);

/// The lines up to answer 0. Sets the checksum.
std::string journal_opening(const Job& job, const Labels& initial_outputs, std::uint64_t& checksum);

/// The line of a further answer. Advances the checksum.
std::string journal_answer(Node after, Input input, const Labels& outputs, std::uint64_t& checksum);

}  // namespace lockstep::testing::learn
