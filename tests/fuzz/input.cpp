#include "input.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/file_overlay.hpp"
#include "notations/file_types.hpp"

namespace lockstep::fuzz {
namespace {

const Budget whole({.max_memory = std::uint64_t{3} << 29});

}  // namespace

Allowance::Allowance(std::uint64_t states, double seconds)
    : budget(whole, {.max_states = states, .timeout = std::chrono::duration<double>(whole.seconds() + seconds)}, {}) {}

std::vector<std::string> Input::lines() const { return absl::StrSplit(text, '\n'); }

std::vector<std::string> Input::with(std::initializer_list<std::string_view> endings) const {
    std::vector<std::string> found;
    std::ranges::copy_if(others, std::back_inserter(found), [&](const std::string& other) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return other.ends_with(ending); });
    });
    return found;
}

const notations::Model& Input::subject() const {
    // A model may keep the budget and the diagnostics that it was loaded with.
    struct Loaded {
        explicit Loaded(const Input& input)
            : budget(input.budget, {.max_states = 2000}, {}),
              model(notations::load_model(input.others.front(), budget, diagnostics, input.settings())) {}

        Budget budget;
        Diagnostics diagnostics;
        notations::Model model;
    };
    static std::map<std::vector<std::string>, Loaded> loaded;
    if (others.empty()) {
        throw InputError::in_usage("there is no model");
    }
    return loaded.try_emplace(others, *this).first->second.model;
}

void require(bool holds, std::string_view claim, std::string_view evidence) {
    if (!holds) {
        fmt::print(stderr, "{}\nBROKEN: {}\n", evidence, claim);
        std::abort();
    }
}

void require_readable(const std::string& path, const std::string& text, const std::function<void()>& work) {
    const FileOverlay overlay({{plain_path(path), std::make_shared<std::string>(text)}});
    try {
        work();
    } catch (const InputError& error) {
        require(false, "what Lockstep writes can be read", text + "\n" + error.what());
    }
}

void require_well_placed(const Diagnostic& diagnostic) {
    const Location& place = diagnostic.location;
    require(!diagnostic.message.empty(), "a diagnostic has a message");
    require(!place || (place.begin <= place.end && place.end <= place.source->text().size()),
            "a diagnostic lies inside its file", diagnostic.message);
}

void briefly(const std::function<void(Budget&)>& work) {
    Allowance little(200, 0.5);
    try {
        until_stopped([&] { work(little.budget); });
    } catch (const InputError& error) {
        std::ranges::for_each(error.diagnostics(), require_well_placed);
    }
}

}  // namespace lockstep::fuzz
