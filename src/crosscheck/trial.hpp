#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/packet.hpp"
#include "crosscheck/row.hpp"

namespace lockstep::crosscheck {

/// What came of one random model.
struct Trial {
    enum class End : std::uint8_t { judged, too_large, faulty, stopped };

    std::uint64_t number = 0;  // of the model in its campaign
    End end = End::judged;
    std::string cause;  // the fault, or why it was stopped
    bool is_trivial = false;
    std::vector<std::string> constructs;
    std::vector<Row> rows;

    const Row* failure() const;
    bool ends_campaign() const { return end == End::stopped || failure() != nullptr; }
};

void pack(const Trial& trial, Packer& out);
Trial unpack_trial(Unpacker& in);

}  // namespace lockstep::crosscheck
