#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/output_file.hpp"
#include "base/verdict.hpp"
#include "report/json.hpp"
#include "report/style.hpp"
#include "transform/engine/save.hpp"

namespace lockstep::report {

struct WrittenModel {
    std::string file;
    transform::LayerId layer = 0;
    transform::Saved saved;
};

/// A contract or an assumption on one run.
struct Judgement {
    static constexpr std::size_t max_breaches = 20;

    const transform::Contract* contract = nullptr;
    Verdict verdict = Verdict::inconclusive;
    std::vector<transform::Breach> breaches;
    bool has_more = false;
};

struct TransformReport {
    const transform::Run& run;
    std::vector<WrittenModel> outputs;
    std::vector<Judgement> assumptions;
    std::vector<Judgement> contracts;
    std::optional<std::string> stopped;  // why some are not judged

    Verdict verdict() const;
    std::string text(const Style& style) const;
    Json json() const;
};

/// A table with a line for each trace link and each output that has its object. Throws `Stopped`.
void write_traces(const transform::Run& run, std::span<const WrittenModel> outputs, OutputFile& file, Budget& budget);

}  // namespace lockstep::report
