#include "view/viewer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "view/page.hpp"
#include "view/turn.hpp"

namespace lockstep::view {
namespace {

bool is_shallow(const Json& json, int depth) {
    return !json.is_structured() ||
           (depth > 0 && std::ranges::all_of(json, [&](const Json& part) { return is_shallow(part, depth - 1); }));
}

/// The JSON library casts one to any integer that is asked for, which is undefined if it does not fit.
bool has_fraction(const Json& json) {
    return json.is_structured() ? std::ranges::any_of(json, has_fraction) : json.is_number_float();
}

Json parse_request(const std::string& text) {
    Json request = Json::parse(text);
    if (!request.is_object() || !is_shallow(request, Viewer::max_request_depth)) {
        throw InputError::in_usage(
            fmt::format("a request is a JSON object that is nested at most {} deep", Viewer::max_request_depth));
    }
    if (has_fraction(request)) {
        throw InputError::in_usage("the numbers of a request are whole");
    }
    return request;
}

}  // namespace

Viewer::Viewer(const Inputs& inputs)
    : current_{{.origin = std::make_shared<Origin>(inputs)}}, stamp_(current_.origin->stamp()) {}

Viewer::Revision Viewer::current() {
    const std::scoped_lock lock(mutex_);
    if (std::string now = current_.origin->stamp_now(); now != stamp_) {
        stamp_ = std::move(now);
        ++current_.number;
    }
    return current_;
}

Viewer::Revision Viewer::loaded(Budget& budget) {
    const auto turn = wait_for_turn(loading_, budget);
    Revision last = current();
    if (last.subject && last.origin->stamp() == last.origin->stamp_now()) {
        return last;
    }
    const Opened opened = open_subject(last.origin->inputs(), budget);
    const std::scoped_lock lock(mutex_);
    stamp_ = opened.origin->stamp();
    current_ = {opened, current_.number + 1};  // the files may have changed again since the last number was given
    return current_;
}

std::string Viewer::reply(std::string_view question, const std::string& request, Budget& budget) {
    Revision revision = current();
    Json reply;
    const auto refuse = [&](const std::string& message, std::span<const Diagnostic> diagnostics, bool is_stopped) {
        reply = {
            {"error", message}, {"diagnostics", revision.origin->diagnostics(diagnostics)}, {"is_stopped", is_stopped}};
    };
    const auto ask = [&] {
        const Json parsed = parse_request(request);
        if (question != "revision") {
            if (question == "describe" || !revision.subject) {
                revision = loaded(budget);
            }
            const FileOverlay overlay(revision.origin->texts());
            reply["answer"] = revision.subject->answer(question, parsed, budget);
        }
        if (question == "revision" || question == "describe") {
            reply["answer"]["revision"] = revision.number;
        }
    };
    try {
        if (const auto stopped = until_stopped(ask)) {
            refuse("stopped " + *stopped, {}, true);
        }
    } catch (const InputError& error) {
        refuse(error.what(), error.diagnostics(), false);
    } catch (const Json::exception& error) {
        refuse(fmt::format("the request is malformed: {}", error.what()), {}, false);
    } catch (const std::exception& fault) {
        refuse(fmt::format("internal error: {}", fault.what()), {}, false);
    }
    return json_text(reply);
}

}  // namespace lockstep::view
