#pragma once

#include <map>
#include <string>
#include <vector>

#include "generate/machine.hpp"
#include "generate/names.hpp"
#include "generate/spelling.hpp"

namespace lockstep::generate {

/// The least of Promela's types that has the values.
std::string_view promela_type(const data::TypePtr& type, const Names& names);

/// Writes each step of a machine as one option of a loop. Locals are members of `t`, and are zero between steps.
class PromelaSteps {
  public:
    PromelaSteps(const Machine& machine, Names& names, Lines& lines);

    const Spelling& spelling() const { return spelling_; }

    /// The locals, and what a step does at an error.
    void declare();
    void write(const Machine::Step& step);

  private:
    void allot_locals(const Machine::Step& step);
    std::string printing(const Machine::Step& step) const;
    void write_arguments(const Machine::Step& step);
    void write_choice(const kernel::Choose& choose);
    void write_plain(std::span<const kernel::Statement> block);
    void write_in_pieces(std::span<const kernel::Statement> block);

    const Machine& machine_;
    Names& names_;
    Lines& lines_;
    Spelling spelling_;
    std::map<std::string_view, std::vector<std::string>> members_;  // for each type
    std::map<std::size_t, std::string> locals_;                     // of the step at hand
    std::string scratch_;
    std::string recover_;
};

}  // namespace lockstep::generate
