#include "cli/intentions_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/subject_loading.hpp"
#include "cli/write_size.hpp"
#include "testing/suite/formulas/writer.hpp"

namespace lockstep::cli {
namespace {

namespace intentions = testing::intentions;

struct ReaderLeft {};

/// Where the lines of a suite go: to a file that appears when it is whole, to JSON, or to standard output as they come.
class Destination {
  public:
    Destination(const Options& options, Console& console) : console_(console), is_json_(options.json) {
        if (!options.output.empty()) {
            require_writable(options.output);
            file_.emplace(options.output);
        }
    }

    bool is_stream() const { return !file_ && !is_json_; }

    /// Standard output takes each write whole or not at all, so a stop leaves no half line.
    void put(std::string_view lines) {
        if (file_) {
            return file_->write(lines);
        }
        if (is_stream() && held_.size() + lines.size() > write_size_) {
            send();
        }
        if (held_.size() + lines.size() > Source::max_file_bytes) {
            throw Stopped("because the suite grew past " + format_bytes(Source::max_file_bytes) + "; -o has no limit");
        }
        held_ += lines;
        if (is_stream() && is_watched_) {
            send();
        }
    }

    void finish() {
        if (file_) {
            file_->commit();
        } else if (is_stream()) {
            send();
        }
    }

    std::string take_held() { return std::exchange(held_, {}); }

  private:
    void send() {
        if (is_watched_) {
            console_.flush();
        }
        sent_.swap(held_);
        held_.clear();
        if (!Console::offer(sent_)) {
            throw ReaderLeft();
        }
    }

    Console& console_;
    bool is_json_;
    bool is_watched_ = isatty(STDOUT_FILENO) != 0;
    std::optional<OutputFile> file_;
    std::size_t write_size_ = output_write_size();
    std::string held_;
    std::string sent_;  // kept for its capacity
};

Answer summary_of(const intentions::Summary& summary, const testing::formulas::SuiteWriter& writer, Context& context) {
    Answer answer;
    std::vector<report::Json> yields;
    for (const intentions::Yield& yield : summary.yields) {
        const std::uint64_t tests = yield.positive + yield.negative;
        yields.emplace_back().text("name", yield.intention).count("tests", tests);
        yields.back().count("positive", yield.positive).count("negative", yield.negative);
        answer.text +=
            fmt::format("{}: {}{}\n", yield.intention, counted(tests, "test"),
                        yield.negative == 0 ? "" : fmt::format(", {} negative", format_count(yield.negative)));
    }
    answer.json.count("tests", writer.tests())
        .count("inputs", writer.events())
        .objects("intentions", std::move(yields));
    answer.text += fmt::format("{}: wrote {} with {}\n", context.console.style().verdict(Verdict::pass),
                               counted(writer.tests(), "test"), counted(writer.events(), "input"));
    return answer;
}

}  // namespace

Answer intentions_command(Context& context) {
    const Options& options = context.options;
    const std::shared_ptr<const Source> source = Source::from_file(options.intentions);
    const std::unique_ptr<lts::Subject> subject = load_subject(context);
    const intentions::Intentions intended(source, *subject, {options.negative, options.seed}, context.diagnostics);
    context.show_warnings();

    Destination destination(options, context.console);
    const bool is_plain = options.format.empty() ? options.output.empty() : options.format == "plain";
    testing::formulas::SuiteWriter writer(*subject, is_plain, [&](std::string_view lines) { destination.put(lines); });
    intentions::Summary summary;
    std::optional<std::string> stopped;
    try {
        stopped = until_stopped([&] {
            summary = intended.generate([&](const intentions::Test& test) { writer.add(test); }, context.budget,
                                        context.diagnostics);
            writer.finish();
            destination.finish();
        });
    } catch (const ReaderLeft&) {
        return {};
    }
    if (stopped && destination.is_stream()) {
        context.console.print(destination.take_held());
        context.console.note(fmt::format("{}: stopped {}\n", name_of(Verdict::inconclusive), *stopped));
        return {Verdict::inconclusive};
    }
    if (stopped) {
        throw Stopped(*stopped);
    }
    Answer answer = destination.is_stream() ? Answer() : summary_of(summary, writer, context);
    if (options.output.empty()) {
        answer.json.text("suite", destination.take_held());
    }
    return answer;
}

}  // namespace lockstep::cli
