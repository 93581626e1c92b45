#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "motion/language/protocol.hpp"
#include "testing/suite/suite_file.hpp"

namespace lockstep::motion {

constexpr double default_tolerance = 1e-6;

/// Nothing unless the text is a number from 0 to 0.1.
std::optional<double> read_tolerance(std::string_view text);

struct Exchange {
    std::string input;
    std::string answer;  // empty for silence
};

/// It starts with a reset.
struct TestCase {
    std::string name;
    std::vector<Exchange> exchanges;
};

/// Tests that need no model to run.
struct Suite {
    std::vector<TestCase> tests;
    double tolerance = default_tolerance;
};

/// Whether `actual` is a speed of the same target, with each component off by no more than the tolerance times the
/// length that is due, or times 1 if that is more. A stop must be exact.
bool is_right(std::string_view due, std::string_view actual, double tolerance);

/// Gives an input to the layer, and returns its answer.
std::string answer_of(const Model& model, Layer& layer, const Input& input);

/// The inputs of a trace with the model's answers. Throws `InputError`.
TestCase test_of(const Model& model, std::span<const Location> labels);

/// Each line of the remarks becomes a comment.
std::string spell(const Suite& suite, const std::string& remarks);

/// Throws `InputError` unless the file has a tolerance, one speed for each move and no other output, and expects what
/// the model does, if that is not null.
Suite suite_of(const testing::Suite& file, const std::string& path, const Model* model);

/// Random steps, near the model's boundaries and far from them, with about so many inputs. Throws `InputError` if no
/// readings meet the assumptions.
Suite random_suite(const Model& model, std::uint64_t inputs, std::uint64_t seed, Budget& budget);

}  // namespace lockstep::motion
