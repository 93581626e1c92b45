#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/file_overlay.hpp"
#include "notations/model.hpp"
#include "view/subject.hpp"

namespace lockstep::view {

/// What the command line names.
struct Inputs {
    std::string model;
    std::vector<std::string> files;  // properties, or contracts
    notations::Settings settings;
    std::vector<std::string> metamodels;
    std::vector<std::string> formulas;
    std::vector<std::string> options;  // to show beside the verdicts
};

/// The inputs of a subject, and its files as they were when it was loaded. Threads may share a constant one.
class Origin {
  public:
    /// A longer file is not sent to the page.
    static constexpr std::size_t max_shown_bytes = std::size_t{2} << 20;

    /// Reads the files that the inputs name. The model is source 0.
    explicit Origin(Inputs inputs);

    /// Reads these too, such as the `files_read` of an overlay. False if it had them all.
    bool add(std::span<const std::string> paths);

    const Inputs& inputs() const { return inputs_; }

    /// For a `FileOverlay`. A file that is missing, or longer than a source may be, is not among them.
    const FileOverlay::Texts& texts() const { return texts_; }

    /// The two differ once a file has been written, replaced, removed or created since it was read.
    const std::string& stamp() const { return stamp_; }
    std::string stamp_now() const;

    /// A `Place` of web/src/api/common.ts, or null if the location is in none of the files.
    Json place(const Location& location) const;
    Json diagnostics(std::span<const Diagnostic> all) const;

    /// A `Description`, whose title is the name of the model's file.
    Json description(std::string_view kind, std::span<const Diagnostic> all) const;

  private:
    std::string shown_name(const std::string& path) const;

    Inputs inputs_;
    std::vector<std::string> paths_;
    std::string stamp_;
    std::map<std::string, std::size_t> numbers_;
    FileOverlay::Texts texts_;
};

}  // namespace lockstep::view
