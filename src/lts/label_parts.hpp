#pragma once

#include <string_view>
#include <vector>

#include "lts/alphabet.hpp"

namespace lockstep::lts {

/// `name`, or `name(argument, argument)`. Text of any other form is all name.
struct Application {
    std::string_view name;
    std::vector<std::string_view> arguments;
};

/// The pieces of the text between the separators that stand outside all brackets, trimmed.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator);

Application split_application(std::string_view text);

/// The actions of a label: one, or several for a multi-action `a|b`. They point into the label.
std::vector<Application> actions_of(const Label& label);

}  // namespace lockstep::lts
