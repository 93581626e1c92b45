#pragma once

#include <span>
#include <string>
#include <vector>

#include "crosscheck/judges.hpp"
#include "generate/targets.hpp"

namespace lockstep::crosscheck {

/// Brings the artifacts of one model before their judges. A limit gives rows that are `inconclusive`.
class Court {
  public:
    /// `lockstep` is the program, for `run`. Throws `Stopped` if the model itself is past a limit.
    Court(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
          std::string lockstep, Budget& budget);

    std::vector<Row> judge_target(generate::Target target);

    /// A file, or a folder with one artifact in it. Throws `InputError` if there is none, and unless
    /// `is_generated`, if Lockstep cannot read it.
    std::vector<Row> judge_file(const std::string& path, bool is_generated = false);

    /// For a model in a user's language: its compiled rules.
    Row judge_rules();

    const Reference& reference() const { return reference_; }

  private:
    bool is_in_language(const std::filesystem::path& path) const;
    std::optional<std::string> kind_of(const std::filesystem::path& path) const;
    std::string only_artifact_in(const std::string& folder) const;
    void decide(Row& row, bool blames_artifact, const std::function<Judgement()>& judge);
    std::vector<Row> hear(const Hearing& hearing, const std::string& name, bool blames_artifact);

    const notations::Model& model_;
    std::string path_;
    std::span<const logic::Property> properties_;
    std::optional<generate::Job> job_;
    std::string lockstep_;
    Reference reference_;
};

}  // namespace lockstep::crosscheck
