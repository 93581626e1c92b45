#include "base/diagnostic.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace lockstep {
namespace {

Diagnostic located(Severity severity, const Location& location, std::string message, std::string hint) {
    return {severity, location ? location.source->name() : "", location, std::move(message), std::move(hint)};
}

std::vector<Diagnostic> in_source_order(std::vector<Diagnostic> diagnostics) {
    std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& d) { return std::tie(d.file, d.location.begin); });
    return diagnostics;
}

}  // namespace

void Diagnostics::add(Severity severity, std::size_t& count, const Location& location, std::string message,
                      std::string hint) {
    const auto is_same = [&](const Diagnostic& other) {
        return other.location.source == location.source && other.location.begin == location.begin &&
               other.message == message;
    };
    if (count < max_reported && std::ranges::none_of(all_, is_same)) {
        ++count;
        all_.push_back(located(severity, location, std::move(message), std::move(hint)));
    }
}

void Diagnostics::error(const Location& location, std::string message, std::string hint) {
    add(Severity::error, errors_, location, std::move(message), std::move(hint));
}

void Diagnostics::warning(const Location& location, std::string message, std::string hint) {
    add(Severity::warning, warnings_, location, std::move(message), std::move(hint));
}

void Diagnostics::throw_if_errors() const {
    if (has_errors()) {
        std::vector<Diagnostic> errors = all_;
        std::erase_if(errors, [](const Diagnostic& d) { return d.severity != Severity::error; });
        throw InputError(in_source_order(std::move(errors)));
    }
}

std::vector<Diagnostic> Diagnostics::take() {
    errors_ = warnings_ = 0;
    return in_source_order(std::exchange(all_, {}));
}

InputError::InputError(const Location& location, std::string message, std::string hint)
    : diagnostics_{located(Severity::error, location, std::move(message), std::move(hint))} {}

InputError InputError::in_file(std::string file, std::string message, std::string hint) {
    return InputError({{Severity::error, std::move(file), {}, std::move(message), std::move(hint)}});
}

InputError InputError::in_usage(std::string message, std::string hint) {
    return in_file({}, std::move(message), std::move(hint));
}

}  // namespace lockstep
