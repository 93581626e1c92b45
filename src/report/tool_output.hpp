#pragma once

#include <string>
#include <string_view>

namespace lockstep::report {

/// Text from elsewhere, indented and safe to show, without its blank lines and with long ones cut.
std::string indented(std::string_view text);

/// The same under a title, or nothing if a program wrote nothing.
std::string titled_output(std::string_view title, std::string_view output);

}  // namespace lockstep::report
