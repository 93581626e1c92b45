#pragma once

#include <cstdint>
#include <optional>

#include "crosscheck/proceedings.hpp"
#include "motion/check/findings.hpp"
#include "motion/testing/maker.hpp"

namespace lockstep::crosscheck {

/// For a `.motion` model, which must outlive it. Programs are tested against the interpreter, the answers of a script
/// are held against `check`, and another model is compared. Judging throws `InputError` if no readings meet the
/// assumptions.
class MotionCourt : public Proceedings {
  public:
    struct Settings {
        std::uint64_t seed = 0;
        bool skips_undecided = false;  // a row that a solver leaves open is skipped, and not `inconclusive`
    };

    MotionCourt(const motion::Model& model, Settings settings, Budget& budget)
        : Proceedings(budget), model_(model), settings_(settings) {}

  private:
    generate::Artifact make(generate::Target target) const override;
    std::vector<Row> hear(const Exhibit& exhibit) override;
    std::optional<std::string> kind_of(const std::filesystem::path& path) const override;
    std::string kinds() const override;

    Judgement judge_program(const Exhibit& exhibit);
    Judgement judge_script(const std::string& path);
    Judgement judge_model(const std::string& path);
    Judgement undecided(const std::string& why) const;

    const motion::Model& model_;
    Settings settings_;
    std::optional<motion::MadeSuite> made_;  // for all programs
};

}  // namespace lockstep::crosscheck
