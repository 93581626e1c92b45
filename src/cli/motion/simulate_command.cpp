#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/motion/commands.hpp"
#include "cli/prompt.hpp"
#include "lts/trace.hpp"
#include "report/fields.hpp"
#include "report/motion/layer_report.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* help =
    R"(  Distance(MODEL, OBJECT, OBJECT, VALUE)  set a reading, as in 12 cm; so for declared functions
  move(OBJECT, MOVEMENT, X, Y, Z)         take a step with this speed request
  undo [N]                                take back the last input, or N of them
  reset                                   go back to the start
  state                                   show the readings, and all limits of the last move
  trace                                   show the inputs and outputs so far
  save FILE                               save them as a trace
  load FILE                               start again and replay a trace
  help                                    show this
  quit                                    leave; so does Ctrl-D
)";

const std::vector<std::string> commands{"undo", "reset", "state", "trace", "save", "load", "help", "quit"};

/// A `speed` in a trace that is not the model's.
struct Mismatch : InputError {
    using InputError::InputError;
};

class Simulation {
  public:
    Simulation(const motion::Model& model, Context& context)
        : model_(model), context_(context), labels_(model, true), layer_(model) {}

    void replay(const std::shared_ptr<const Source>& file) {
        const std::vector<Location> lines = lts::labels_in(file);
        keep(0);
        for (const Location& line : lines) {
            take(line);
        }
    }

    void converse() {
        Prompt prompt(
            context_.budget, [this](std::string_view before) { return completions(before); }, context_.options.json);
        if (prompt.on_terminal()) {
            say("Type readings and moves; Tab completes. 'help' lists the commands.\n");
        }
        while (!done_ && prompt.serve(context_.console, [this](const Location& line) { obey(line); })) {
        }
    }

    report::Json to_json() {
        std::vector<report::Json> steps;
        steps.reserve(history_.size());
        for (Entry& entry : history_) {
            steps.push_back(std::move(entry.json));
        }
        report::Json json;
        json.texts("trace", trace()).objects("steps", std::move(steps));
        return json;
    }

  private:
    struct Entry {
        motion::Input input;
        std::vector<std::string> labels;  // in base units, and of a move with its answer
        report::Json json;
    };

    void say(std::string_view text) {
        if (!context_.options.json) {
            context_.console.print(text);
        } else if (isatty(STDIN_FILENO) != 0) {
            context_.console.note(text);
        }
    }

    void say_all(const std::vector<std::string>& lines, std::size_t indent) {
        for (const std::string& line : lines) {
            say(std::string(indent, ' ') + printable(line) + "\n");
        }
    }

    lts::Trace trace() const {
        lts::Trace all;
        for (const Entry& entry : history_) {
            all.insert(all.end(), entry.labels.begin(), entry.labels.end());
        }
        return all;
    }

    /// Goes back to where that many inputs had been taken.
    void keep(std::size_t count) {
        history_.resize(count);
        layer_.reset();
        for (const Entry& entry : history_) {
            context_.budget.poll();
            if (const auto* const move = std::get_if<motion::Move>(&entry.input)) {
                layer_.move(*move);
            } else {
                layer_.set(std::get<motion::Reading>(entry.input));
            }
        }
    }

    void take(const Location& line) {
        context_.budget.poll();
        if (const std::optional<motion::Move> speed = labels_.read_speed(line.text())) {
            expect(line, *speed);
            return;
        }
        Entry entry{labels_.read(line.text())};
        if (const auto* const unknown = std::get_if<motion::Unknown>(&entry.input)) {
            throw InputError(line, in_quotes(line.text()) + " is not an input",
                             suggestion(line.text(), commands, unknown->why));
        }
        const auto* const reading = std::get_if<motion::Reading>(&entry.input);
        const std::string& flaw = reading != nullptr ? reading->flaw : std::get<motion::Move>(entry.input).flaw;
        if (!flaw.empty()) {
            throw InputError(line, flaw, "a value is written as 12.5, 1e-3, 1/3 or nan, and a unit may follow");
        }
        say(fmt::format("{:5}  ", history_.size() + 1));
        if (reading != nullptr) {
            set(entry, *reading, line);
        } else {
            move(entry, std::get<motion::Move>(entry.input));
        }
        history_.push_back(std::move(entry));
    }

    void set(Entry& entry, const motion::Reading& reading, const Location& line) {
        layer_.set(reading);
        if (reading.sensor) {
            entry.labels = {
                reading_label(model_, *reading.sensor, reading.value ? motion::spell(*reading.value) : "nan")};
            say_all({report::describe_reading(model_, layer_, *reading.sensor)}, 0);
        } else {
            entry.labels = {std::string(line.text())};
            say_all({entry.labels[0] + " is not used by the model"}, 0);
        }
        entry.json.text("label", entry.labels[0]);
    }

    void move(Entry& entry, const motion::Move& request) {
        entry.labels = {move_label(model_, request.target, request.request),
                        speed_label(model_, request.target, layer_.move(request))};
        say_all({entry.labels[0]}, 0);
        say_all(report::describe_move(model_, layer_, request.target), 9);
        say("       " + context_.console.style().bold(entry.labels[1]) + "\n");
        if (context_.options.json) {
            entry.json.text("label", entry.labels[0]).text("output", entry.labels[1]);
            entry.json.merge(report::move_to_json(model_, layer_, request.target));
        }
    }

    void expect(const Location& line, const motion::Move& speed) {
        const auto* const last = history_.empty() ? nullptr : std::get_if<motion::Move>(&history_.back().input);
        const std::string refusal = "the model does not allow " + in_quotes(line.text()) + " here";
        if (last == nullptr) {
            throw Mismatch(line, refusal, "a speed is the answer to a move");
        }
        const motion::Vector own = layer_.move(*last);
        const auto is_close = [&](double ours, double theirs) {
            return std::abs(ours - theirs) <= 1e-6 * std::max(1.0, std::hypot(own[0], own[1], own[2]));
        };
        if (speed.target != last->target || !std::ranges::equal(own, speed.request, is_close)) {
            throw Mismatch(line, refusal, "it answers " + history_.back().labels[1]);
        }
    }

    void obey(const Location& line) {
        const std::string_view text = line.text();
        const std::string_view word = text.substr(0, text.find_first_of(" \t"));
        const std::string argument(trimmed(text.substr(word.size())));
        if (std::ranges::count(commands, word) == 0 || argument.starts_with('(')) {
            take(line);
        } else if (word == "undo") {
            std::size_t count = 1;
            if (!argument.empty() && !absl::SimpleAtoi(argument, &count)) {
                throw InputError(line, "'undo' takes a number", "as in 'undo 3'");
            }
            keep(history_.size() - std::min(count, history_.size()));
            say(history_.empty() ? "Back at the start.\n" : fmt::format("Back after input {}.\n", history_.size()));
        } else if ((word == "save" || word == "load") == argument.empty()) {
            throw InputError(line, fmt::format("'{}' takes {}", word, argument.empty() ? "FILE" : "no argument"));
        } else {
            perform(word, path_in(argument));
        }
    }

    void perform(std::string_view command, const std::string& path) {
        if (command == "reset") {
            keep(0);
            say("Back at the start.\n");
        } else if (command == "state") {
            for (std::size_t sensor = 0; sensor < model_.sensors.size(); ++sensor) {
                say_all({report::describe_reading(model_, layer_, sensor)}, 2);
            }
            say_all(report::describe_move(model_, layer_, std::nullopt), 2);
        } else if (command == "trace") {
            say_all(trace(), 2);
        } else if (command == "save") {
            write_file(path, lts::spell_trace(trace()));
            say(fmt::format("Saved {}.\n", counted(history_.size(), "input")));
        } else if (command == "load") {
            replay(Source::from_file(path));
        } else if (command == "help") {
            say(help);
        } else {
            done_ = true;
        }
    }

    std::optional<std::vector<std::string>> completions(std::string_view before) const {
        if (before.starts_with("save") || before.starts_with("load")) {
            return std::nullopt;
        }
        std::vector<std::string> words;
        const auto offer = [&](const auto& declarations) {
            std::ranges::transform(declarations, std::back_inserter(words), &motion::Declared::name);
        };
        if (before.empty()) {
            words = commands;
            words.emplace_back("move");
            offer(model_.functions);
        } else {
            words.assign(motion::movement_names.begin(), motion::movement_names.end());
            offer(model_.geometries);
            offer(model_.objects);
        }
        return words;
    }

    const motion::Model& model_;
    Context& context_;
    motion::Labels labels_;
    motion::Layer layer_;
    std::vector<Entry> history_;
    bool done_ = false;
};

}  // namespace

Answer simulate_motion(Context& context) {
    const Options& options = context.options;
    const motion::Model model = load_motion(context, options.model);
    Simulation simulation(model, context);
    Answer answer;
    const auto stopped = until_stopped([&] {
        try {
            const bool has_trace = options.steps || !options.trace.empty();
            if (has_trace) {
                simulation.replay(options.steps ? Source::from_text("--steps", lts::spell_trace(*options.steps))
                                                : Source::from_file(options.trace));
            }
            if (!has_trace || options.interactive) {
                simulation.converse();
            }
        } catch (const Mismatch& mismatch) {
            context.console.note(mismatch.diagnostics());
            answer.verdict = Verdict::fail;
            answer.json.objects("diagnostics", report::to_json(mismatch.diagnostics()));
        }
    });
    answer.json.merge(simulation.to_json());
    if (stopped) {
        answer.text = context.cut_short(answer, *stopped);
    }
    return answer;
}

}  // namespace lockstep::cli
