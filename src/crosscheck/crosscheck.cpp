#include "crosscheck/crosscheck.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "notations/custom/language.hpp"
#include "notations/file_types.hpp"

namespace lockstep::crosscheck {
namespace {

using generate::Target;

struct Judge {
    std::string_view extension;  // empty for any notation that has no judge of its own
    std::string_view name;
    bool is_proof;
    std::vector<std::string> programs;  // that it needs
    Judgement (*judge)(const Hearing&);
};

const std::vector<Judge>& judges() {
    static const std::vector<Judge> all{
        {".c", "cc, test", false, {"cc"}, judge_c},
        {".cpp", "c++, test", false, {"c++"}, judge_cpp},
        {".mcrl2", "read back", true, {}, judge_by_reading},
        {".mcrl2", "mCRL2", true, {"mcrl22lps", "lps2lts", "lps2pbes", "pbessolve"}, judge_by_mcrl2},
        {".poosl", "read back", true, {}, judge_by_reading},
        {".poosl", "run, test", false, {}, judge_by_running},
        {".pml", "SPIN", true, {"spin", "cc"}, judge_by_spin},
        {".smv", "NuSMV", true, {"NuSMV"}, judge_by_nusmv},
        {".smt2", "z3", true, {"z3"}, judge_by_z3},
        {".aml",
         "none",
         false,
         {},
         [](const Hearing&) { return Judgement{std::nullopt, "AML has no public grammar or tool"}; }},
        {".puml", "none", false, {}, [](const Hearing&) { return Judgement{std::nullopt, "a diagram cannot be run"}; }},
        {"", "read back", true, {}, judge_by_reading},
    };
    return all;
}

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

Court::Court(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
             std::string lockstep, Budget& budget)
    : model_(model),
      path_(path),
      properties_(properties),
      lockstep_(std::move(lockstep)),
      reference_(model, properties, budget) {
    if (model.kernel) {
        job_.emplace(*model.kernel, properties, std::filesystem::path(path).stem(), model.chart.get());
    }
}

/// A built-in notation keeps its own reader, so that a language which defines it again can be held against it.
bool Court::is_in_language(const std::filesystem::path& path) const {
    const auto claims = [&](const std::string& extension) {
        return absl::EndsWithIgnoreCase(path.string(), extension);
    };
    return model_.language && !notations::is_model_file(path) &&
           (path.extension() == std::filesystem::path(path_).extension() ||
            std::ranges::any_of(model_.language->extensions, claims));
}

/// The extension under which its judges are listed, if it has any.
std::optional<std::string> Court::kind_of(const std::filesystem::path& path) const {
    std::string extension = absl::AsciiStrToLower(path.extension().string());
    if (!extension.empty() && std::ranges::count(judges(), extension, &Judge::extension) > 0) {
        return extension;
    }
    return notations::is_model_file(path) || is_in_language(path) ? std::optional<std::string>("") : std::nullopt;
}

/// Sources in one language count as one artifact.
std::string Court::only_artifact_in(const std::string& folder) const {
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
            folder, fmt::format("the folder holds {}, and not one", counted(found.size(), "artifact")),
            "an artifact is a model, a .pml, .smv or .smt2 file, or the .c or .cpp files of a program");
    }
    return *found.begin();
}

void Court::decide(Row& row, bool blames_artifact, const std::function<Judgement()>& judge) {
    const double start = reference_.budget().seconds();
    const std::optional<std::string> stopped = until_stopped([&] {
        reference_.budget().poll();
        if (row.is_proof) {
            reference_.require_stored();
        }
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
    row.seconds = reference_.budget().seconds() - start;
}

Row Court::judge_rules() {
    Row row{"compiled rules", "compare", true};
    decide(row, true, [&] { return judge_compiled(reference_, model_.system); });
    return row;
}

std::vector<Row> Court::hear(const Hearing& hearing, const std::string& name, bool blames_artifact) {
    std::vector<Row> rows;
    const std::optional<std::string> kind = kind_of(hearing.path);
    for (const Judge& judge : judges()) {
        if (judge.extension != kind) {
            continue;
        }
        Row& row = rows.emplace_back(name, std::string(judge.name), judge.is_proof);
        if (const auto missing = std::ranges::find_if_not(judge.programs, is_on_path);
            missing != judge.programs.end()) {
            row.judgement.detail = *missing + " is not on PATH";
            continue;
        }
        decide(row, blames_artifact, [&] { return judge.judge(hearing); });
    }
    return rows;
}

std::vector<Row> Court::judge_target(Target target) {
    generate::Artifact artifact;
    try {
        if (const auto stopped =
                until_stopped([&] { artifact = generate::generate(model_, path_, properties_, target); })) {
            return {{std::string(name_of(target)), "none", false, {Verdict::inconclusive, "stopped " + *stopped}}};
        }
    } catch (const InputError& refusal) {
        return {{std::string(name_of(target)), "none", false, {std::nullopt, describe(refusal)}}};
    }
    const Scratch scratch;
    const std::vector<std::string> paths = generate::save(artifact, scratch.path());
    const std::string& path =
        *std::ranges::find_if(paths, [&](const std::string& one) { return kind_of(one).has_value(); });
    return hear({reference_, path, job_ ? &*job_ : nullptr, artifact.restoration, artifact.claims, true, lockstep_},
                std::string(name_of(target)), true);
}

std::vector<Row> Court::judge_file(const std::string& path, bool is_generated) {
    const std::string file = std::filesystem::is_directory(path) ? only_artifact_in(path) : path;
    const std::optional<std::string> kind = kind_of(file);
    if (!kind || !std::filesystem::exists(file)) {
        throw InputError::in_file(file,
                                  kind ? "there is no such file" : "this type of file is not supported as an artifact",
                                  "an artifact is a model, or a .c, .cpp, .pml, .smv or .smt2 file");
    }
    // A file that was generated and then edited has the target's spelling of awkward names.
    lts::Relabelling restoration;
    for (const auto& [extension, target] :
         {std::pair{".mcrl2", Target::mcrl2}, std::pair{".poosl", Target::poosl}, std::pair{".pml", Target::promela}}) {
        if (job_ && kind == extension &&
            Source::from_file(file)->text().find(generate::banner_start) != std::string_view::npos) {
            try {
                restoration = generate::generate(model_, path_, {}, target).restoration;
            } catch (const InputError&) {  // then it was not generated from this model
                restoration = {};
            }
        }
    }
    return hear({reference_,
                 file,
                 job_ ? &*job_ : nullptr,
                 restoration,
                 {},
                 false,
                 lockstep_,
                 is_in_language(file) ? model_.language : nullptr},
                is_generated ? std::filesystem::path(file).filename().string() : path, is_generated);
}

}  // namespace lockstep::crosscheck
