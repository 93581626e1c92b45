#pragma once

#include <string>
#include <string_view>

#include "base/verdict.hpp"

namespace lockstep::report {

/// Emphasis for text, which is plain unless `colour` is set.
struct Style {
    bool colour = false;

    std::string bold(std::string_view text) const { return paint("1", text); }
    std::string faint(std::string_view text) const { return paint("2", text); }
    std::string bad(std::string_view text) const { return paint("1;31", text); }
    std::string good(std::string_view text) const { return paint("1;32", text); }
    std::string doubtful(std::string_view text) const { return paint("1;33", text); }

    std::string verdict(Verdict verdict) const {
        const std::string_view name = name_of(verdict);
        return verdict == Verdict::pass ? good(name) : verdict == Verdict::inconclusive ? doubtful(name) : bad(name);
    }

    std::string paint(const char* code, std::string_view text) const {
        return colour ? "\x1b[" + (code + ("m" + std::string(text))) + "\x1b[0m" : std::string(text);
    }
};

}  // namespace lockstep::report
