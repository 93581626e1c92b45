#pragma once

#include <span>
#include <string>
#include <vector>

#include "crosscheck/judges.hpp"
#include "crosscheck/proceedings.hpp"
#include "generate/targets.hpp"

namespace lockstep::crosscheck {

/// For a model that is a transition system.
class Court : public Proceedings {
  public:
    /// `lockstep` is the program, for `run`. Throws `Stopped` if the model itself is past a limit.
    Court(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
          std::string lockstep, Budget& budget);

    /// For a model in a user's language: its compiled rules.
    Row judge_rules();

    const Reference& reference() const { return reference_; }

  private:
    bool is_in_language(const std::filesystem::path& path) const;
    lts::Relabelling restoration_of(const Exhibit& exhibit) const;

    generate::Artifact make(generate::Target target) const override;
    std::vector<Row> hear(const Exhibit& exhibit) override;
    std::optional<std::string> kind_of(const std::filesystem::path& path) const override;
    std::string kinds() const override;

    const notations::Model& model_;
    std::string path_;
    std::span<const logic::Property> properties_;
    std::optional<generate::Job> job_;
    std::string lockstep_;
    Reference reference_;
};

}  // namespace lockstep::crosscheck
