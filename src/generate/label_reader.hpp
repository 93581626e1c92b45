#pragma once

#include <string_view>

namespace lockstep::generate {

/// The functions `squeeze` and `take` of an adapter, in code that is both C and C++.
constexpr std::string_view squeeze = R"(
/* Removes the spaces next to commas and brackets. */
static void squeeze(char *line) {
    char *end = line;
    for (const char *at = line; *at != 0; ++at) {
        const char next = at[strspn(at, " \t")];
        if (next == *at || next == 0 || !(strchr(",()[]{}", next) || (end > line && strchr(",()[]{}", end[-1])))) {
            *end++ = *at;
        }
    }
    *end = 0;
}

/* Each of these moves past what it is looking for, if that comes next. */
static bool take(const char **text, const char *wanted) {
    const bool is_next = strncmp(*text, wanted, strlen(wanted)) == 0;
    *text += is_next ? strlen(wanted) : 0;
    return is_next;
})";

}  // namespace lockstep::generate
