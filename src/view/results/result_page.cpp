#include "view/results/result_page.hpp"

#include <filesystem>
#include <future>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/output_file.hpp"
#include "view/page.hpp"
#include "view/results/answers.hpp"

namespace lockstep::view {

ResultPage::ResultPage(std::string path, std::string command, const Inputs& inputs)
    : path_(std::move(path)), command_(std::move(command)) {
    if (!path_.empty()) {
        require_writable(path_, {&inputs.model, 1});
        require_writable(path_, inputs.files);
        origin_ = std::make_shared<Origin>(inputs);
    }
}

void ResultPage::show(const notations::Model& model, const std::vector<Diagnostic>& warnings) {
    if (origin_) {
        const std::vector<std::string> files = reading_.files_read();
        require_writable(path_);
        origin_->add(files);
        behaviours_.emplace_back(origin_, model, warnings);
    }
}

void ResultPage::write(const std::function<Json()>& report) {
    const auto text = [&] {
        Json description = has_model() ? behaviours_.front().description() : origin_->description("behaviour", {});
        if (!has_model()) {
            description.update(
                {{"notation", ""}, {"chart", nullptr}, {"variables", Json::array()}, {"has_timers", false}});
        }
        return saved_page(description, command_, report());
    };
    if (origin_) {
        // A new thread has no budget to poll.
        write_file(path_, std::async(std::launch::async, text).get());
    }
}

void ResultPage::write_check(const logic::Findings& findings, const lts::System& searched,
                             const lts::Relabelling& relabelling, std::span<const Diagnostic> warnings) {
    write([&] {
        Json check = check_json(behaviours_.front(), findings, searched, relabelling);
        check["diagnostics"] = origin_->diagnostics(warnings);
        return check;
    });
}

void ResultPage::write_comparison(const report::ComparisonReport& report) {
    write([&] {
        report::ComparisonReport brief = report;
        const std::string folder = std::filesystem::path(origin_->inputs().model).remove_filename();
        if (report.sides[0].name.starts_with(folder) && report.sides[1].name.starts_with(folder)) {
            brief.sides[0].name.erase(0, folder.size());
            brief.sides[1].name.erase(0, folder.size());
        }
        return comparison_json({&behaviours_.front(), &behaviours_.back()}, brief);
    });
}

void ResultPage::write_test(Verdict verdict, const report::Json& printed, const lts::Relabelling& relabelling,
                            const Limits& limits) {
    write([&] {
        Json result = Json::parse(printed.dump());
        result["verdict"] = name_of(verdict);
        Json tests = tests_json(behaviours_.front(), result, relabelling);
        Budget anew(limits);
        if (const auto stopped =
                until_stopped([&] { add_coverage(tests, behaviours_.front(), result, relabelling, anew); })) {
            tests["why_no_coverage"] = "Tracing it on the model was stopped " + *stopped + ".";
        }
        return tests;
    });
}

void ResultPage::despite_limits(const std::function<void()>& command) {
    if (const auto stopped = until_stopped(command)) {
        write([&] { return Json{{"stopped", *stopped}}; });
        throw Stopped(*stopped);
    }
}

}  // namespace lockstep::view
