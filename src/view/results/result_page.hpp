#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "logic/findings.hpp"
#include "lts/relabelling.hpp"
#include "report/comparison_report.hpp"
#include "view/behaviour.hpp"

namespace lockstep::view {

/// The page that `--html` writes for a transition system. With an empty path it does nothing. It notes the files that
/// its thread reads, so it is made before the models are loaded. No limit and no Ctrl-C keeps it from being written.
class ResultPage {
  public:
    /// Throws `InputError` if the page could not be saved, or would replace an input.
    ResultPage(std::string path, std::string command, const Inputs& inputs);

    /// Adds a model that has been loaded, with all files read so far. Throws `InputError` if the page is one of those.
    void show(const notations::Model& model, const std::vector<Diagnostic>& warnings);
    bool has_model() const { return !behaviours_.empty(); }

    /// `searched` is the model's semantics with the relabelling.
    void write_check(const logic::Findings& findings, const lts::System& searched, const lts::Relabelling& relabelling,
                     std::span<const Diagnostic> warnings);
    void write_comparison(const report::ComparisonReport& report);

    /// The coverage is traced within the limits, anew.
    void write_test(Verdict verdict, const report::Json& printed, const lts::Relabelling& relabelling,
                    const Limits& limits);

    /// Runs the command, and writes the page too if that is stopped with nothing to show.
    void despite_limits(const std::function<void()>& command);

  private:
    void write(const std::function<Json()>& report);

    std::string path_;
    std::string command_;
    std::shared_ptr<Origin> origin_;
    FileOverlay reading_;
    std::deque<Behaviour> behaviours_;
};

}  // namespace lockstep::view
