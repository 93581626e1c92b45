#include <fmt/core.h>

#include <utility>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "lts/trace.hpp"
#include "testing/model_program.hpp"

namespace lockstep::cli {

Answer run_command(Context& context) {
    using Reception = testing::ModelProgram::Reception;
    const notations::Model model = context.load_relabelled();
    Console& console = context.console;

    // With --json nothing but the one object may be printed, so the steps are collected instead.
    const bool collecting = context.options.json;
    lts::Trace trace;
    std::string replies;
    const auto flush = [&] { Console::send(std::exchange(replies, {})); };
    const testing::ModelProgram::Listener listener{
        .reply =
            [&](std::string_view line) {
                if (!collecting && replies.append(line).append("\n").size() > std::size_t{1} << 16) {
                    flush();
                }
            },
        .step =
            [&](const lts::Label& label) {
                if (collecting) {
                    trace.push_back(label.text);
                }
                if (model.chart && label.text == lts::error_label) {
                    console.note(
                        "warning: the model has had an error; 'lockstep simulate' on these inputs says which\n");
                }
            },
        .reset = [&] { trace.clear(); }};

    std::uint64_t ignored = 0;
    const auto stopped = until_stopped([&] {
        testing::ModelProgram program(*model.system, context.budget, context.options.seed, listener);
        LineReader input;
        for (std::size_t number = 1;; ++number) {
            if (!input.has_line()) {
                flush();
            }
            const std::optional<std::string> line = input.next();
            if (!line) {
                return;
            }
            const Reception reception = line->empty() ? Reception::accepted : program.receive(*line);
            if (reception != Reception::accepted) {
                ++ignored;
                flush();
                const std::string guess = suggestion(*line, model.system->signature().labels.texts());
                console.note(fmt::format("standard input:{}: warning: ignored {}, which is {}\n", number,
                                         in_quotes(*line),
                                         reception == Reception::not_enabled ? "not enabled now"
                                         : guess.empty()                     ? "not an input"
                                                                             : "not an input; " + guess));
            }
        }
    });

    Answer answer{.verdict = stopped ? Verdict::inconclusive : Verdict::pass};
    answer.json.texts("trace", trace).count("ignored", ignored);
    if (stopped) {
        console.note(fmt::format("inconclusive: stopped {}\n", *stopped));
        answer.json.text("reason", "stopped " + *stopped);
    }
    return answer;
}

}  // namespace lockstep::cli
