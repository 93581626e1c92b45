#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "base/file_overlay.hpp"
#include "cli/commands.hpp"
#include "cli/editing/commands.hpp"
#include "cli/motion/commands.hpp"
#include "engines/engines.hpp"
#include "report/fields.hpp"

namespace lockstep::cli {

namespace {

Answer answer_to(const Options& options, Console& console) {
    const auto show_progress = [&](const std::string& text) { console.progress(text); };
    Budget budget(options.limits, console.shows_progress() ? Budget::ProgressSink(show_progress) : nullptr);
    const FileOverlay reads;  // so that no output replaces a file that an input has imported
    Context context{options, console, budget};
    Answer answer;
    const auto command = options.command != view_command && is_about_motion(options) ? motion_command : options.command;
    if (const auto stopped = until_stopped([&] { answer = command(context); })) {
        answer.verdict = Verdict::inconclusive;
        answer.text = fmt::format("{}: stopped {}\n", console.style().verdict(answer.verdict), *stopped);
        answer.json.text("reason", "stopped " + *stopped);
    }
    context.show_warnings();
    answer.json.objects("warnings", report::to_json(context.warnings));
    return answer;
}

Answer refusal(const InputError& error, Console& console) {
    console.note(error.diagnostics());
    Answer answer{.verdict = Verdict::error};
    answer.json.objects("diagnostics", report::to_json(error.diagnostics()));
    return answer;
}

Verdict run(std::span<const char* const> arguments, Console& console) {
    // Known before the arguments are parsed, so that a mistake in them is reported as JSON too.
    bool json = std::ranges::find(arguments, std::string_view("--json")) != arguments.end();
    Answer answer;
    try {
        const Options options = parse_options(arguments);
        json = options.json;
        answer = options.command != nullptr ? answer_to(options, console) : Answer{.text = options.help};
    } catch (const InputError& error) {
        answer = refusal(error, console);
    } catch (const std::exception& fault) {
        answer = refusal(InputError::in_usage(fmt::format("internal error: {}", fault.what()),
                                              "this is a fault in Lockstep; please report it with the input"),
                         console);
    }
    console.print(json ? report::Json().text("verdict", name_of(answer.verdict)).merge(answer.json).dump() + "\n"
                       : answer.text);
    try {
        if (answer.verdict != Verdict::error) {
            console.flush();
        }
    } catch (const InputError& error) {
        return refusal(error, console).verdict;
    }
    return answer.verdict;
}

}  // namespace
}  // namespace lockstep::cli

int main(int count, char** arguments) {
    lockstep::catch_signals();
    lockstep::cli::Console console;
    const int status = static_cast<int>(lockstep::cli::run({arguments, static_cast<std::size_t>(count)}, console));
    if (lockstep::engines::has_stragglers()) {
        std::fflush(nullptr);
        std::_Exit(status);
    }
    return status;
}
