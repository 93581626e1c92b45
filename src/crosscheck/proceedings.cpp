#include "crosscheck/proceedings.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "crosscheck/tools.hpp"
#include "generate/targets.hpp"

namespace lockstep::crosscheck {
namespace {

std::string describe(const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    return first.location ? fmt::format("line {}: {}", first.location.position().line, first.message) : first.message;
}

}  // namespace

Verdict verdict_of(std::span<const Row> rows) {
    const auto has = [&](Verdict verdict) {
        return std::ranges::any_of(rows, [&](const Row& row) { return row.judgement.verdict == verdict; });
    };
    return has(Verdict::fail)                                  ? Verdict::fail
           : has(Verdict::pass) && !has(Verdict::inconclusive) ? Verdict::pass
                                                               : Verdict::inconclusive;
}

/// Sources in one language count as one artifact.
std::string Proceedings::only_artifact_in(const std::string& folder) const {
    std::set<std::string> found;
    std::set<std::string> languages;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::optional<std::string> kind = kind_of(entry.path());
        if (kind && ((kind != ".c" && kind != ".cpp") || languages.insert(*kind).second)) {
            found.insert(entry.path());
        }
    }
    if (found.size() != 1) {
        throw InputError::in_file(
            folder, fmt::format("the folder holds {}, and not one", counted(found.size(), "artifact")), kinds());
    }
    return *found.begin();
}

void Proceedings::decide(Row& row, const std::vector<std::string>& programs, bool blames_artifact,
                         const std::function<Judgement()>& judge) {
    if (const auto missing = std::ranges::find_if_not(programs, is_on_path); missing != programs.end()) {
        row.judgement.detail = *missing + " is not on PATH";
        return;
    }
    const double start = budget_.seconds();
    const std::optional<std::string> stopped = until_stopped([&] {
        budget_.poll();
        try {
            row.judgement = judge();
        } catch (const ToolFailure& failure) {
            row.judgement = {
                .verdict = Verdict::fail, .detail = failure.what(), .log = failure.output, .is_unusable = true};
        } catch (const InputError& error) {
            if (!blames_artifact) {
                throw;
            }
            row.judgement = {.verdict = Verdict::fail, .detail = describe(error), .is_unusable = true};
        }
    });
    if (stopped) {
        row.judgement = {Verdict::inconclusive, "stopped " + *stopped};
    }
    row.seconds = budget_.seconds() - start;
}

std::vector<Row> Proceedings::judge_target(generate::Target target) {
    generate::Artifact artifact;
    try {
        if (const auto stopped = until_stopped([&] { artifact = make(target); })) {
            return {{std::string(name_of(target)), "none", false, {Verdict::inconclusive, "stopped " + *stopped}}};
        }
    } catch (const InputError& refusal) {
        return {{std::string(name_of(target)), "none", false, {std::nullopt, describe(refusal)}}};
    }
    const Scratch scratch;
    const std::vector<std::string> paths = generate::save(artifact, scratch.path());
    const std::string& path =
        *std::ranges::find_if(paths, [&](const std::string& one) { return kind_of(one).has_value(); });
    return hear({path, kind_of(path).value_or(""), std::string(name_of(target)), true, &artifact});
}

std::vector<Row> Proceedings::judge_file(const std::string& path, bool is_generated) {
    const std::string file = std::filesystem::is_directory(path) ? only_artifact_in(path) : path;
    const std::optional<std::string> kind = kind_of(file);
    if (!kind || !std::filesystem::exists(file)) {
        throw InputError::in_file(
            file, kind ? "there is no such file" : "this type of file is not supported as an artifact", kinds());
    }
    return hear({file, *kind, is_generated ? std::filesystem::path(file).filename().string() : path, is_generated});
}

}  // namespace lockstep::crosscheck
