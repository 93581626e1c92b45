#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testing/intentions/intentions.hpp"
#include "testing/suite/formulas/oracle.hpp"

namespace lockstep::testing::formulas {

/// Turns the tests of intentions into the lines of a suite as they come. A negative test is written with a `not`.
class SuiteWriter {
  public:
    /// It is given whole lines.
    using Put = std::function<void(std::string_view)>;

    /// If it `is_plain` it has just the formulas, and otherwise also their names and what the model allows.
    SuiteWriter(lts::Subject& subject, bool is_plain, Put put);

    void add(const intentions::Test& test);
    void finish();

    std::uint64_t tests() const { return tests_; }
    std::uint64_t events() const { return events_; }

  private:
    struct Written {
        intentions::Event event;  // only its text is set
        bool is_respelled = false;
    };

    const Written& as_written(const intentions::Event& event);
    bool add_as_given(const intentions::Test& test);
    void add_formula(const intentions::Test& test);

    lts::Subject& subject_;
    Put put_;
    std::optional<Oracle> oracle_;
    std::deque<Written> written_;            // by the number of the event
    std::vector<std::uint8_t> is_as_given_;  // likewise: whether it was seen, and is not respelled
    std::vector<intentions::Symbol> symbols_;
    std::string text_;
    std::string intention_;
    std::uint64_t in_intention_ = 0;
    std::uint64_t tests_ = 0;
    std::uint64_t events_ = 0;
};

}  // namespace lockstep::testing::formulas
