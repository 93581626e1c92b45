#pragma once

#include <vector>

#include "testing/driver.hpp"
#include "testing/suite/suite_file.hpp"

namespace lockstep::testing {

/// A suite lists no more answers to one input than this.
constexpr std::size_t most_answers = 1000;

/// A test of a suite in terms of a specification.
class Script {
  public:
    /// Throws `InputError` unless the test allows just what the specification does. `rival` names that in a message.
    Script(const Suite::Test& test, Specification& specification, std::string_view rival);

    /// Returns false if the program, in every one of several tries, left the test by an answer that is allowed.
    bool play(Driver& driver) const;

  private:
    std::vector<Edge> turns_;  // each with its opening, and the belief in which the test goes on
};

}  // namespace lockstep::testing
