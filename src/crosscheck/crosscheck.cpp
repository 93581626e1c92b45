#include "crosscheck/crosscheck.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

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

}  // namespace

Court::Court(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
             std::string lockstep, Budget& budget)
    : Proceedings(budget),
      model_(model),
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

std::optional<std::string> Court::kind_of(const std::filesystem::path& path) const {
    std::string extension = absl::AsciiStrToLower(path.extension().string());
    if (!extension.empty() && std::ranges::count(judges(), extension, &Judge::extension) > 0) {
        return extension;
    }
    return notations::is_model_file(path) || is_in_language(path) ? std::optional<std::string>("") : std::nullopt;
}

std::string Court::kinds() const {
    return "an artifact is a model, a .pml, .smv or .smt2 file, or the .c or .cpp files of a program";
}

generate::Artifact Court::make(Target target) const { return generate::generate(model_, path_, properties_, target); }

Row Court::judge_rules() {
    Row row{"compiled rules", "compare", true};
    decide(row, {}, true, [&] {
        reference_.require_stored();
        return judge_compiled(reference_, model_.system);
    });
    return row;
}

/// A file that was generated and then edited has the target's spelling of awkward names.
lts::Relabelling Court::restoration_of(const Exhibit& exhibit) const {
    for (const auto& [extension, target] :
         {std::pair{".mcrl2", Target::mcrl2}, std::pair{".poosl", Target::poosl}, std::pair{".pml", Target::promela}}) {
        if (job_ && exhibit.kind == extension &&
            Source::from_file(exhibit.path)->text().find(generate::banner_start) != std::string_view::npos) {
            try {
                return generate::generate(model_, path_, {}, target).restoration;
            } catch (const InputError&) {  // then it was not generated from this model
                break;
            }
        }
    }
    return {};
}

std::vector<Row> Court::hear(const Exhibit& exhibit) {
    const bool is_ours = exhibit.ours != nullptr;
    const Hearing hearing{reference_,
                          exhibit.path,
                          job_ ? &*job_ : nullptr,
                          is_ours ? exhibit.ours->restoration : restoration_of(exhibit),
                          is_ours ? exhibit.ours->claims : std::span<const generate::Artifact::Claim>(),
                          is_ours,
                          lockstep_,
                          !is_ours && is_in_language(exhibit.path) ? model_.language : nullptr};
    std::vector<Row> rows;
    for (const Judge& judge : judges()) {
        if (judge.extension == exhibit.kind) {
            Row& row = rows.emplace_back(exhibit.name, std::string(judge.name), judge.is_proof);
            decide(row, judge.programs, exhibit.is_generated, [&] {
                if (judge.is_proof) {
                    reference_.require_stored();
                }
                return judge.judge(hearing);
            });
        }
    }
    return rows;
}

}  // namespace lockstep::crosscheck
