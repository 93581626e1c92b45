#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/file_overlay.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"
#include "cli/editing/commands.hpp"
#include "editing/format.hpp"
#include "report/fields.hpp"

namespace lockstep::cli {
namespace {

std::shared_ptr<const std::string> bytes_of(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
        throw InputError::in_file(path, "this is no ordinary file", "name each file to format, as in models/*.machine");
    }
    return std::make_shared<const std::string>(read_whole_file(path));
}

/// With the byte order mark that the file has, and the line end of its first line.
std::string saved_like(std::string_view old, std::string text) {
    const std::size_t end = old.find_first_of("\r\n");
    if (end != std::string_view::npos && old[end] == '\r') {
        absl::StrReplaceAll({{"\n", old.substr(end).starts_with("\r\n") ? "\r\n" : "\r"}}, &text);
    }
    return text.insert(0, old.substr(0, old.size() - without_byte_order_mark(old).size()));
}

/// A new file takes the place of the old, so it must be able to stand for it.
void replace_keeping_owner(const std::string& path, const std::string& text) {
    struct stat old{};
    if (::stat(path.c_str(), &old) != 0 || access(path.c_str(), W_OK) != 0) {
        throw InputError::in_file(path, "this file is read-only", "make it writable, or use --check");
    }
    if (old.st_nlink > 1) {
        throw InputError::in_file(path, "this file has other hard links, which would keep the old text",
                                  "make them symbolic links, or use --check");
    }
    if (geteuid() != 0 && geteuid() != old.st_uid) {
        throw InputError::in_file(path, "this file is another user's, and would become yours",
                                  "let its owner format it, or use --check");
    }
    write_file(path, text);
    if (::chown(path.c_str(), old.st_uid, old.st_gid) != 0) {
        throw InputError::in_file(path, "this file was formatted, but its owner or group could not be kept",
                                  "set them with chown");
    }
}

/// Formats or checks a file, and returns the first line that differs, or zero.
std::size_t format_file(const std::string& path, Context& context) {
    const std::shared_ptr<const std::string> old = bytes_of(path);
    const FileOverlay as_read({{plain_path(path), old}});
    const std::string text =
        saved_like(*old, editing::formatted(Source::from_file(path), {context.options.languages}, context.budget));
    if (text == *old) {
        return 0;
    }
    if (!context.options.check_only) {
        replace_keeping_owner(path, text);
    }
    const char line_end = text.ends_with('\r') ? '\r' : '\n';
    return 1 + std::count(text.begin(), std::ranges::mismatch(text, *old).in1, line_end);
}

}  // namespace

Answer fmt_command(Context& context) {
    const Options& options = context.options;
    Answer answer;
    std::vector<report::Json> changed;
    std::vector<Diagnostic> errors;
    std::size_t refused = 0;
    const std::optional<std::string> stopped = until_stopped([&] {
        for (const std::string& path : options.files) {
            context.budget.poll([&] { return "formatting " + printable(path); });
            try {
                if (const std::size_t line = format_file(path, context)) {
                    answer.text += options.check_only ? fmt::format("{}:{}: not formatted\n", printable(path), line)
                                                      : fmt::format("formatted {}\n", printable(path));
                    changed.emplace_back().text("file", path).count("line", line);
                }
            } catch (const InputError& error) {
                context.console.note(error.diagnostics());
                errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
                ++refused;
            }
        }
    });

    answer.verdict = refused > 0                              ? Verdict::error
                     : options.check_only && !changed.empty() ? Verdict::fail
                     : stopped                                ? Verdict::inconclusive
                                                              : Verdict::pass;
    answer.text += fmt::format("{}: {} of {} {}", context.console.style().verdict(answer.verdict), changed.size(),
                               counted(options.files.size(), "file"), options.check_only ? "would change" : "changed");
    answer.text += refused > 0 ? fmt::format("; {} left alone because of errors", refused) : "";
    answer.text += stopped ? fmt::format("; stopped {}\n", *stopped) : "\n";
    answer.json.objects("changed", std::move(changed)).objects("diagnostics", report::to_json(errors));
    if (stopped) {
        answer.json.text("reason", "stopped " + *stopped);
    }
    return answer;
}

}  // namespace lockstep::cli
