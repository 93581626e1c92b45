#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/verdict.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "notations/model.hpp"
#include "report/json.hpp"

namespace lockstep {
class Ranks;
}

namespace lockstep::cli {

/// What a command has to say, in both forms.
struct Answer {
    Verdict verdict = Verdict::pass;
    std::string text;
    report::Json json;
};

/// What the options say about a command's one model. Throws `InputError` if they give it two semantics.
notations::Settings settings_of(const Options& options);

/// Fails before long work if a result could not be saved, or would replace a file that has been read. An empty path
/// stands for a result that is not wanted.
void require_writable_results(std::initializer_list<std::string> paths);

struct Context {
    const Options& options;
    Console& console;
    Budget& budget;
    Ranks* ranks = nullptr;  // those that share the job, if there are several
    Diagnostics diagnostics;
    std::vector<Diagnostic> warnings;  // those shown so far
    std::vector<Diagnostic> unshown = options.warnings;

    /// Loads a model and shows its warnings. Without settings, it has those of the options.
    notations::Model load(const std::string& path);
    notations::Model load(const std::string& path, const notations::Settings& settings);

    /// The command's one model, with its actions renamed and hidden as the options ask.
    notations::Model load_relabelled() { return relabelled(load(options.model)); }
    notations::Model relabelled(notations::Model model);
    void show_warnings();

    /// Writes what `--junit` asks for, if the command has just one verdict.
    void save_junit(const std::string& question, Verdict verdict,
                    const std::function<std::string(const report::Style&)>& describe) const;

    /// Makes the answer inconclusive, for work that was stopped `when`, and returns the line that says so.
    std::string cut_short(Answer& answer, const std::string& when) const;
};

// A command throws `InputError` for bad input. It may throw `Stopped` if it has nothing to show for its work.

Answer check_command(Context& context);
Answer definition_command(Context& context);  // `check`, for a language, a transformation or a metamodel
Answer explore_command(Context& context);
Answer simulate_command(Context& context);
Answer compare_command(Context& context);
Answer learn_command(Context& context);
Answer reduce_command(Context& context);
Answer test_command(Context& context);
Answer suite_command(Context& context);
Answer generate_command(Context& context);
Answer crosscheck_command(Context& context);
Answer run_command(Context& context);

}  // namespace lockstep::cli
