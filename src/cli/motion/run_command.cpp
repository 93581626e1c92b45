#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <utility>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "cli/motion/commands.hpp"
#include "motion/language/protocol.hpp"

namespace lockstep::cli {
namespace {

bool is_control(const std::string& line) {
    constexpr std::string_view elapse = "#elapse ";
    std::uint64_t milliseconds = 0;
    return line == "#sync" || line == "#reset" ||
           (line.starts_with(elapse) && absl::SimpleAtoi(line.substr(elapse.size()), &milliseconds));
}

class Program {
  public:
    Program(const motion::Model& model, Context& context)
        : model_(model), context_(context), labels_(model), layer_(model) {}

    void serve() {
        LineReader input;
        while (true) {
            context_.budget.poll();
            if (!input.has_line() || replies_.size() > std::size_t{1} << 16) {
                flush();
            }
            const std::optional<std::string> line = input.next();
            if (!line) {
                return;
            }
            ++line_number_;
            if (is_control(*line)) {
                control(*line);
            } else if (!line->empty()) {
                receive(*line);
            }
        }
    }

    void describe(report::Json& json) const { json.texts("trace", trace_).count("ignored", ignored_); }

  private:
    void flush() { Console::send(std::exchange(replies_, {})); }

    void control(const std::string& line) {
        if (line == "#reset") {
            layer_.reset();
            trace_.clear();
        }
        replies_ += context_.options.json ? "" : line + "\n";
    }

    void warn(const std::string& text) {
        flush();
        context_.console.note(fmt::format("standard input:{}: warning: {}\n", line_number_, text));
    }

    void receive(const std::string& line) {
        const motion::Input input = labels_.read(line);
        if (const auto* const unknown = std::get_if<motion::Unknown>(&input)) {
            ++ignored_;
            warn(fmt::format("ignored {}, which is not an input; {}", in_quotes(line), unknown->why));
            return;
        }
        // With --json nothing but the one object may be printed, so the steps are collected instead.
        const bool collecting = context_.options.json;
        if (collecting) {
            trace_.push_back(line);
        }
        if (const auto* const reading = std::get_if<motion::Reading>(&input)) {
            layer_.set(*reading);
            if (!reading->flaw.empty()) {
                warn(reading->flaw + ", so the reading is missing");
            }
            return;
        }
        const auto& move = std::get<motion::Move>(input);
        if (!move.flaw.empty()) {
            warn(move.flaw + ", so the speed is zero");
        }
        const std::string speed = motion::speed_label(model_, move.target, layer_.move(move));
        if (collecting) {
            trace_.push_back(speed);
        } else {
            replies_ += speed + "\n";
        }
    }

    const motion::Model& model_;
    Context& context_;
    motion::Labels labels_;
    motion::Layer layer_;
    std::vector<std::string> trace_;
    std::string replies_;
    std::size_t line_number_ = 0;
    std::uint64_t ignored_ = 0;
};

}  // namespace

Answer run_motion(Context& context) {
    const motion::Model model = load_motion(context, context.options.model);
    Program program(model, context);
    Answer answer;
    const auto stopped = until_stopped([&] { program.serve(); });
    program.describe(answer.json);
    if (stopped) {
        answer.verdict = Verdict::inconclusive;
        context.console.note(fmt::format("inconclusive: stopped {}\n", *stopped));
        answer.json.text("reason", "stopped " + *stopped);
    }
    return answer;
}

}  // namespace lockstep::cli
