#include "lsp/checking/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/machine.hpp"
#include "editing/notations.hpp"
#include "lsp/checking/findings.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/reader/read.hpp"

namespace lockstep::lsp {
namespace {

std::string file_name(const std::string& path) { return std::filesystem::path(path).filename(); }

std::filesystem::file_time_type written_at(const std::string& path) {
    std::error_code missing;
    return std::filesystem::last_write_time(path, missing);
}

/// Whether a document without errors is a machine that has no states, or that needs the names of its importer.
bool is_only_imported(const Document& document, const Project& project) {
    const FileOverlay overlay(project.texts());
    Diagnostics unheard;
    try {
        return editing::notation_of(document.path).ending == ".machine" &&
               machine::read(document.source(), {}, unheard)->states.size() <= 1;
    } catch (const InputError&) {
        return true;
    }
}

}  // namespace

void Checks::start(const Document& document, bool with_progress) {
    const std::string& path = document.path;
    forget([&](const std::string& checked, const Check&) { return checked == path; });
    if (!document.stopped.empty() || document.reading->count(Severity::error) > 0) {
        return;
    }
    std::vector<std::string> command = check_arguments(document);
    if (command.empty()) {
        return;
    }
    if (is_only_imported(document, project_)) {
        client_.log(Client::Urgency::information, file_name(path) + ": not checked, as it is no whole machine");
        return;
    }
    for (const auto& [other, open] : project_.documents) {
        if (document.reading->reads(other) && !open.is_saved()) {
            client_.log(Client::Urgency::information,
                        fmt::format("{}: not checked until {} is saved", file_name(path), file_name(other)));
            return;
        }
    }
    command.insert(command.begin(), {"nice", "-n", "19", program_});
    command.insert(command.end(),
                   {"--json", "--timeout", fmt::format("{:.3f}s", seconds), "--max-memory", std::to_string(bytes),
                    "--threads", std::to_string(std::max(usable_processors(), 2U) - 1)});
    ++last_number_;
    const std::int64_t number = last_number_;
    Check& check = checks_[path] = {number};
    for (const std::string& file : document.reading->analysis().files) {
        check.files.emplace(file, written_at(file));
    }
    constexpr double grace_seconds = 10;
    runner_.add({command, std::chrono::duration<double>(seconds + grace_seconds), check.cancellation.get_token(),
                 [this, path, number](Runner::Outcome outcome) { hand_over(path, number, std::move(outcome)); }});

    if (with_progress) {
        client_.ask("window/workDoneProgress/create", {{"token", number}}, [this, path, number] {
            if (Check* const wanted = find(path, number); wanted != nullptr && wanted->is_running) {
                wanted->shows_progress = true;
                const Json value{{"kind", "begin"}, {"title", "Checking " + file_name(path)}, {"cancellable", true}};
                client_.notify("$/progress", {{"token", number}, {"value", value}});
            }
        });
    }
}

void Checks::forget(const std::function<bool(const std::string& path, const Check&)>& is_unwanted) {
    for (auto& [path, check] : checks_) {
        if (is_unwanted(path, check)) {
            check.cancellation.request_stop();
            end_progress(check, "cancelled");
        }
    }
    std::erase_if(checks_, [](const auto& entry) { return entry.second.cancellation.stop_requested(); });
}

void Checks::forget_outdated() {
    forget([](const std::string&, const Check& check) {
        return std::ranges::any_of(check.files, [](const auto& file) { return written_at(file.first) != file.second; });
    });
}

Checks::Check* Checks::find(const std::string& path, std::int64_t number) {
    const auto found = checks_.find(path);
    return found != checks_.end() && found->second.number == number ? &found->second : nullptr;
}

/// Any thread may call this.
void Checks::hand_over(const std::string& path, std::int64_t number, Runner::Outcome outcome) {
    inbox_.post({.task = [this, path, number, outcome = std::move(outcome)] {
        forget_outdated();
        if (Check* const wanted = find(path, number)) {
            finish(path, *wanted, outcome);
        }
    }});
}

void Checks::finish(const std::string& path, Check& check, const Runner::Outcome& outcome) {
    Document& document = project_.documents.at(path);
    Findings findings;
    const auto place_marks = [&] {
        project_.read(document);
        findings = findings_of(outcome, project_, document);
    };
    try {
        if (!inbox_.run(reading_limits, place_marks)) {
            hand_over(path, check.number, outcome);  // the edit that came between may be in another file
            return;
        }
    } catch (const std::exception& problem) {
        findings = findings_of({{}, std::string("could not be shown: ") + problem.what()}, project_, document);
    }
    check.is_running = false;
    check.marks = std::move(findings.marks);
    end_progress(check, findings.verdict);
    const std::string& subject = document.reading->analysis().subject;
    client_.log(Client::Urgency::information, fmt::format("{}: {}{}", file_name(path), findings.verdict,
                                                          subject.empty() ? "" : " for " + file_name(subject)));
}

void Checks::end_progress(Check& check, const std::string& message) {
    if (std::exchange(check.shows_progress, false)) {
        client_.notify("$/progress", {{"token", check.number}, {"value", {{"kind", "end"}, {"message", message}}}});
    }
}

}  // namespace lockstep::lsp
