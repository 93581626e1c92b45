#pragma once

#include <map>
#include <string>
#include <string_view>

#include "view/subject.hpp"

namespace lockstep::view {

/// The one HTML file that is built from web/.
extern const std::string_view page_html;

/// Its Content-Security-Policy, which it also carries itself: no script but its own runs, and nothing is loaded.
extern const std::string_view page_policy;

/// The page with a `Saved` of web/src/api/common.ts in it, to be opened without a server.
std::string saved_page(const Json& description, std::string_view command, const Json& report);

/// On one line. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);

/// The same for an object whose members are strings.
std::string json_object_text(const std::map<std::string, std::string>& members);

}  // namespace lockstep::view
