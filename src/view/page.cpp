#include "view/page.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace lockstep::view {

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string json_object_text(const std::map<std::string, std::string>& members) { return json_text(members); }

std::string saved_page(const Json& description, std::string_view command, const Json& report) {
    // Only a `<` can end a script element or change how it is read, and JSON has one only within strings.
    const std::string saved = absl::StrReplaceAll(
        json_text({{"description", description}, {"command", command}, {"report", report}}), {{"<", "\\u003c"}});
    const std::size_t end = page_html.rfind("</body>");
    return fmt::format(R"({}<script type="application/json" id="saved">{}</script>{})", page_html.substr(0, end), saved,
                       page_html.substr(end));
}

}  // namespace lockstep::view
