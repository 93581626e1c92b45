#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/input_file.hpp"
#include "testing/suite/formulas/oracle.hpp"

namespace lockstep::testing::formulas {

constexpr std::string_view formula_suite_heading = "lockstep formulas 1";
constexpr std::size_t max_test_bytes = std::size_t{16} << 20;

/// Reads a suite a test at a time, so that it may have any size, and be a pipe. Throws `InputError`.
class SuiteReader {
  public:
    explicit SuiteReader(std::string path);

    /// Whether it starts with that heading, or with a bare formula.
    bool has_formulas() const { return kind_ != Kind::other; }

    /// All of a file that has not.
    std::shared_ptr<const Source> as_source();

    /// From now on each test must agree with this model, and a bare formula learns what it allows.
    void hold_to(Oracle& oracle);

    /// Skips all tests but those of this name, or of the intention of this name. A bare formula is named by its line.
    void keep_only(std::string name) { only_ = std::move(name); }

    const std::string& path() const { return path_; }
    const Preamble& preamble() const { return preamble_; }

    /// Nothing at the end. After a mistake it looks for more in the rest of the file.
    std::optional<Test> next();

  private:
    enum class Kind : std::uint8_t { other, named, bare };

    /// Goes to the next line that counts.
    void advance();
    LineParser parser() const { return {path_, line_, number_}; }
    void read_preamble();
    std::optional<Test> read_test();
    void read_allowance(Test& test, std::size_t& node, std::uint64_t& events_before);
    void check(Test& test);

    std::string path_;
    InputFile file_;
    std::string buffer_;
    std::size_t unread_ = 0;  // the first byte after the line
    bool keeps_all_ = true;   // until the kind of the file is known
    std::string_view line_;   // empty at the end of the file
    std::size_t number_ = 0;

    Kind kind_ = Kind::other;
    bool has_ended_ = false;
    Preamble preamble_;
    Oracle* oracle_ = nullptr;
    std::optional<std::string> only_;
};

}  // namespace lockstep::testing::formulas
