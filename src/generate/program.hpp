#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generate/c_family.hpp"
#include "generate/spelling.hpp"

// C and C++ for a model that is no handler. The two have the same functions, as free ones or as members.

namespace lockstep::generate {

/// The macro that bounds the internal steps of one call.
constexpr std::string_view step_limit_macro = "LOCKSTEP_MAX_STEPS";

/// A model with the way that one of the two languages writes its parts.
struct Program {
    enum class Language : std::uint8_t { c, cpp };

    /// Throws `InputError` for a model with unknowns.
    Program(const Job& given, Language language);

    /// What the header declares. In C++ it lies in the namespace `stem_model`.
    std::string exported(std::string_view name) const;
    std::string type(const data::TypePtr& type) const;
    std::string constant(const data::TypePtr& type, data::Value value) const;
    std::string status(std::string_view name) const;
    std::string cast(std::string_view type, std::string_view value) const;

    /// `TYPE arg1` and so on, with `scope` before the name of each enumeration.
    std::vector<std::string> parameters(std::size_t action, std::string_view scope = {}) const;

    /// Those with this direction, apart from the passing of time.
    std::vector<std::size_t> actions(lts::Direction direction) const;

    const Job& job;
    bool is_c;
    kernel::Model model;
    std::string stem;
    Names names;
    std::vector<std::string> arguments;  // the names of the first, the second, ...
};

Artifact to_program(const Job& job, Program::Language language);

/// The main file, which speaks the adapter protocol.
std::string adapter_for(const Program& program);

}  // namespace lockstep::generate
