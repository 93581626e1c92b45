#pragma once

#include <functional>
#include <vector>

#include "motion/testing/suite.hpp"

namespace lockstep::motion {

/// The reading that tells a reader least: far away, or the end of its range.
Number plain_reading(const Model& model, std::size_t sensor);

/// Offers `fails` ever simpler forms of a test whose last input went wrong: with fewer steps, and with plainer readings
/// and request. Each has the model's answers, and is as fair to a program in doubles as a suite is.
void shrink(const Model& model, const std::vector<Exchange>& exchanges,
            const std::function<bool(const std::vector<Exchange>&)>& fails);

}  // namespace lockstep::motion
