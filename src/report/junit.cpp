#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "report/check_report.hpp"
#include "report/text.hpp"

namespace lockstep::report {

std::string CheckReport::junit(double seconds) const {
    const auto count = [&](Verdict verdict) {
        return std::ranges::count(findings.results, verdict, &logic::Result::verdict);
    };
    const std::string name = printable(model);
    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    pugi::xml_node suite = suites.append_child("testsuite");
    for (pugi::xml_node node : {suites, suite}) {
        node.append_attribute("name") = name.c_str();
        node.append_attribute("tests") = findings.results.size();
        node.append_attribute("failures") = count(Verdict::fail);
        node.append_attribute("errors") = count(Verdict::inconclusive);
        node.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
    }
    for (std::size_t i = 0; i < findings.results.size(); ++i) {
        const logic::Result& result = findings.results[i];
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("name") = result.property->name.c_str();
        test.append_attribute("classname") = name.c_str();
        if (const Location& location = result.property->location) {
            test.append_attribute("file") = printable(location.source->name()).c_str();
            test.append_attribute("line") = location.position().line;
        }
        if (result.verdict() == Verdict::pass) {
            continue;
        }
        const std::string message = !remark(i).empty() ? remark(i)
                                    : result.holds     ? "it does not hold"
                                                       : describe(findings.extent);
        pugi::xml_node problem = test.append_child(result.holds ? "failure" : "error");
        problem.append_attribute("type") = std::string(name_of(result.verdict())).c_str();
        problem.append_attribute("message") = message.c_str();
        problem.text() = (result.run ? evidence(i, {}) : result.property->text).c_str();
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace lockstep::report
