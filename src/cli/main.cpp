#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "base/file_overlay.hpp"
#include "base/launch.hpp"
#include "base/ranks.hpp"
#include "base/reading_sum.hpp"
#include "cli/commands.hpp"
#include "cli/motion/commands.hpp"
#include "cli/placement.hpp"
#include "engines/engines.hpp"
#include "report/fields.hpp"

namespace lockstep::cli {

namespace {

/// Ranks that were given different jobs would each take the others' work for their own.
void join_ranks(std::span<const char* const> arguments, std::unique_ptr<Ranks>& ranks) {
    ranks = launch().ranks > 1 ? Ranks::join() : nullptr;
    hide_launch_from_children();
    if (ranks && !ranks->agree_on(Packer().text(release()).texts(arguments.subspan(1)).packet)) {
        throw InputError::in_usage("the ranks were given different arguments, or are different releases",
                                   "they do one job together");
    }
}

Answer answer_to(Context& context) {
    Answer answer;
    const std::optional<std::string> stopped = until_stopped([&] {
        dismiss_idle_ranks(context);
        if (context.ranks != nullptr || !is_assistant()) {
            answer = (is_about_motion(context.options) ? motion_command : context.options.command)(context);
        }
    });
    if (stopped) {
        answer.text = context.cut_short(answer, *stopped);
    }
    if (context.ranks != nullptr) {
        answer.json.count("ranks", context.ranks->size());
    }
    if (stopped && context.ranks != nullptr) {
        context.ranks->give_cause(*stopped);
    }
    return answer;
}

Answer refusal(const InputError& error, Console& console, Ranks* ranks) {
    if (ranks != nullptr) {
        ranks->give_cause(error);
    }
    console.note(error.diagnostics());
    Answer answer{.verdict = Verdict::error};
    answer.json.objects("diagnostics", report::to_json(error.diagnostics()));
    return answer;
}

Answer carry_out(const Options& options, Console& console, Ranks* ranks, std::vector<Diagnostic>& warnings) {
    const auto show_progress = [&](const std::string& text) { console.progress(text); };
    Budget budget(options.limits, console.shows_progress() ? Budget::ProgressSink(show_progress) : nullptr);
    const FileOverlay reads;  // so that no output replaces a file that an input has imported
    std::optional<ReadingSum> identity;
    if (ranks != nullptr || !options.checkpoint.empty()) {
        identity.emplace();
    }
    Context context{options, console, budget, ranks};
    const absl::Cleanup keep_warnings = [&] { warnings = std::move(context.warnings); };
    Answer answer = answer_to(context);
    context.show_warnings();
    return answer;
}

Verdict run(std::span<const char* const> arguments, Console& console, std::unique_ptr<Ranks>& ranks) {
    // Known before the arguments are parsed, so that a mistake in them is reported as JSON too.
    bool json = std::ranges::find(arguments, std::string_view("--json")) != arguments.end();
    Answer answer;
    std::vector<Diagnostic> warnings;
    try {
        join_ranks(arguments, ranks);
        const Options options = parse_options(arguments);
        json = options.json;
        answer = options.command != nullptr ? carry_out(options, console, ranks.get(), warnings)
                                            : Answer{.text = options.help};
    } catch (const InputError& error) {
        answer = refusal(error, console, ranks.get());
    } catch (const std::exception& fault) {
        answer = refusal(InputError::in_usage(fmt::format("internal error: {}", fault.what()),
                                              "this is a fault in Lockstep; please report it with the input"),
                         console, ranks.get());
    }
    answer.json.objects("warnings", report::to_json(warnings));
    console.print(json ? report::Json().text("verdict", name_of(answer.verdict)).merge(answer.json).dump() + "\n"
                       : answer.text);
    try {
        if (answer.verdict != Verdict::error) {
            console.flush();
        }
    } catch (const InputError& error) {
        return refusal(error, console, nullptr).verdict;
    }
    return answer.verdict;
}

}  // namespace
}  // namespace lockstep::cli

int main(int count, char** arguments) {
    lockstep::catch_signals();
    lockstep::cli::Console console;
    std::unique_ptr<lockstep::Ranks> ranks;
    const lockstep::Verdict own = lockstep::cli::run({arguments, static_cast<std::size_t>(count)}, console, ranks);
    std::fflush(nullptr);
    const int status = static_cast<int>(ranks ? ranks->close(own) : own);
    if (lockstep::engines::has_stragglers()) {
        std::_Exit(status);
    }
    return status;
}
