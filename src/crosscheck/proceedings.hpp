#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "crosscheck/row.hpp"
#include "generate/artifact.hpp"
#include "generate/target.hpp"

namespace lockstep::crosscheck {

/// Brings the artifacts of one model before their judges. A limit gives rows that are `inconclusive`.
class Proceedings {
  public:
    explicit Proceedings(Budget& budget) : budget_(budget) {}
    Proceedings(const Proceedings&) = delete;
    Proceedings& operator=(const Proceedings&) = delete;
    virtual ~Proceedings() = default;

    std::vector<Row> judge_target(generate::Target target);

    /// A file, or a folder with one artifact in it. Throws `InputError` if there is none, and unless
    /// `is_generated`, if Lockstep cannot read it.
    std::vector<Row> judge_file(const std::string& path, bool is_generated = false);

  protected:
    struct Exhibit {
        std::string path;  // of a model, or of one source of a program
        std::string kind;
        std::string name;  // of its rows
        bool is_generated = false;
        const generate::Artifact* ours = nullptr;
    };

    /// Fills in the row, unless one of the programs is missing.
    void decide(Row& row, const std::vector<std::string>& programs, bool blames_artifact,
                const std::function<Judgement()>& judge);

    Budget& budget() const { return budget_; }

  private:
    Budget& budget_;

    virtual generate::Artifact make(generate::Target target) const = 0;
    virtual std::vector<Row> hear(const Exhibit& exhibit) = 0;

    /// The extension under which its judges are listed, if it has any.
    virtual std::optional<std::string> kind_of(const std::filesystem::path& path) const = 0;

    /// The hint for a file of another kind.
    virtual std::string kinds() const = 0;

    std::string only_artifact_in(const std::string& folder) const;
};

}  // namespace lockstep::crosscheck
