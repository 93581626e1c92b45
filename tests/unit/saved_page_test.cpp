#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "view/page.hpp"

namespace lockstep::view {

TEST(SavedPage, NoNameEndsItsElementOrChangesThePage) {
    const std::string tag = R"(<script type="application/json" id="saved">)";
    for (const std::string name : {"</script><script>f()</script>", "<!--<script>", "</body>", "\\<\"{}\n\u2028"}) {
        std::string page = saved_page({{"title", name}}, "check", {{name, "\xff"}});
        const std::size_t start = page.rfind(tag) + tag.size();
        const std::size_t end = page.find('<', start);
        const Json saved = Json::parse(page.substr(start, end - start));
        EXPECT_EQ(saved["description"]["title"].get<std::string>(), name);
        EXPECT_EQ(saved["report"][name].get<std::string>(), "\uFFFD");
        page.erase(start - tag.size(), tag.size() + (end - start) + std::string_view("</script>").size());
        EXPECT_TRUE(page == page_html) << name;
    }
}

}  // namespace lockstep::view
