#pragma once

#include <array>
#include <string_view>

// The parts of the generated code that are the same for each model. They are both C and C++ once `$name` is what the
// header exports, `$*` and `$.` are those of a pointer or a reference, and the other marks of layer.cpp are filled in.

namespace lockstep::motion {

constexpr std::string_view c_preamble = R"(
#include <float.h>
#include <math.h> /* for NAN and HUGE_VAL; nothing needs its library */

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Compile this file without -ffast-math and its parts, which remove the tests for NaN and infinity."
#endif
#if DBL_MANT_DIG != 53
#error "This file needs a double of 64 bits."
#endif
)";

struct CHelper {
    std::string_view call;
    std::string_view definition;
};

/// Each is written if it is called, and calls only those before it.
constexpr std::array c_helpers{
    CHelper{"is_finite(", R"(
/* A number that has overflowed, or has been divided by zero, is undefined: it is not finite, and stays so. */
static bool is_finite(double x) { return x >= -DBL_MAX && x <= DBL_MAX; }
)"},
    CHelper{"magnitude(", "\nstatic double magnitude(double x) { return x < 0.0 ? -x : x; }\n"},
    CHelper{
        "least(",
        "\nstatic double least(double a, double b) { return !is_finite(a) || !is_finite(b) ? NAN : a < b ? a : b; }\n"},
    CHelper{"greatest(",
            "\nstatic double greatest(double a, double b) { return !is_finite(a) || !is_finite(b) ? NAN : a > b ? a : "
            "b; }\n"},
    CHelper{"quotient(",
            "\nstatic double quotient(double a, double b) { return is_finite(b) && b != 0.0 ? a / b : NAN; }\n"},
    CHelper{"known(", R"(
/* A condition that compares an undefined number is undefined. */
static double known(bool *undefined, double x) {
    *undefined = *undefined || !is_finite(x);
    return x;
}
)"},
    CHelper{"lower(", R"(
/* An undefined or negative limit counts as zero. */
static void lower(double *in_force, double value) {
    const double bound = is_finite(value) && value > 0.0 ? value : 0.0;
    *in_force = bound < *in_force ? bound : *in_force;
}
)"},
    CHelper{"is_within(", R"(
static bool is_within($Reading reading, double low, double high) {
    return reading.is_known && reading.value >= low && reading.value <= high;
}
)"},
};

constexpr std::string_view c_limit_body = R"(
    const $Vector stop = {0.0, 0.0, 0.0};
    if (target < 0 || target >= $targets || !is_finite(request.x) || !is_finite(request.y) || !is_finite(request.z)) {
        return stop;
    }

    /* The request is `size` times a direction of length 1 to 1.74, so nothing overflows and no square vanishes. */
    const double size = greatest(magnitude(request.x), greatest(magnitude(request.y), magnitude(request.z)));
    const $Limits in_force = state$.limits[target];
    if (!(size > 0.0 && in_force.absolute > 0.0 && in_force.relative > 0.0)) {
        return stop;
    }
    const $Vector direction = {request.x / size, request.y / size, request.z / size};
    const double square = direction.x * direction.x + direction.y * direction.y + direction.z * direction.z;
    double length = square;
    for (int i = 0; i < 6; ++i) { /* Newton's square root */
        length = 0.5 * (length + square / length);
    }
    double allowed = in_force.relative < 1.0 ? in_force.relative * size : size;
    if (in_force.absolute / length < allowed) {
        allowed = in_force.absolute / length;
    }
    const $Vector speed = {direction.x * allowed, direction.y * allowed, direction.z * allowed};
    return allowed < size ? speed : request;
})";

/// The main file, after its tables.
constexpr std::string_view c_adapter = R"c(
/* A decimal or a fraction, up to the text `end`. Anything else is not a number. */
static double take_number(const char **text, const char *end) {
    char *rest;
    double value = strtod(*text, &rest);
    const bool has_digits = rest != *text;
    if (*rest == '/') {
        const double divisor = strtod(rest + 1, &rest);
        value = divisor > 0.0 && divisor < HUGE_VAL ? value / divisor : NAN;
    }
    *text = rest;
    return has_digits && take(text, end) && (*end != ')' || **text == 0) ? value : NAN;
}

static void print_number(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value + 0.0);
    if (strtod(digits, NULL) != value) {
        snprintf(digits, sizeof digits, "%.17g", value);
    }
    printf(", %s", digits);
}

static bool give($State $*state, $Readings $*readings, const char *text) {
    for (int i = 0; moves[i].input != NULL; ++i) {
        if (take(&text, moves[i].input)) {
            $Vector request;
            request.x = take_number(&text, ",");
            request.y = take_number(&text, ",");
            request.z = take_number(&text, ")");
            $step(state, readings);
            const $Vector speed = $limit(state, moves[i].target, request);
            fputs(moves[i].output, stdout);
            print_number(speed.x);
            print_number(speed.y);
            print_number(speed.z);
            puts(")");
            return true;
        }
    }
    for (int i = 0; sensors[i].input != NULL; ++i) {
        if (take(&text, sensors[i].input)) {
            const $Reading reading = {true, take_number(&text, ")")};
            memcpy((char *)$@readings + sensors[i].offset, &reading, sizeof reading);
            return true;
        }
    }
    return false;
}

int main(void) {
    static char line[LINE_SIZE];
    static $State state;
    static $Readings readings;
    while (read_line(line, sizeof line)) {
        squeeze(line);
        if (strcmp(line, "#reset") == 0) {
            $init($&state, $&readings);
            puts(line);
        } else if (strcmp(line, "#sync") == 0 || strncmp(line, "#elapse ", 8) == 0) {
            puts(line);
        } else if (line[0] != 0 && !give($&state, $&readings, line)) {
            fprintf(stderr, "ignored '%s', which is no move and no reading that the model uses\n", line);
        }
        fflush(stdout);
    }
    return 0;
})c";

}  // namespace lockstep::motion
