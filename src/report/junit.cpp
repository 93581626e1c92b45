#include "report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"

namespace lockstep::report {

std::string junit_suite(const std::string& name, std::span<const TestCase> cases, double seconds) {
    const auto count = [&](Verdict verdict) { return std::ranges::count(cases, verdict, &TestCase::verdict); };
    const std::string shown = printable(name);
    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    pugi::xml_node suite = suites.append_child("testsuite");
    for (pugi::xml_node node : {suites, suite}) {
        node.append_attribute("name") = shown.c_str();
        node.append_attribute("tests") = cases.size();
        node.append_attribute("failures") = count(Verdict::fail);
        node.append_attribute("errors") = count(Verdict::inconclusive);
        node.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
    }
    for (const TestCase& one : cases) {
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("name") = one.name.c_str();
        test.append_attribute("classname") = shown.c_str();
        if (one.location) {
            test.append_attribute("file") = printable(one.location.source->name()).c_str();
            test.append_attribute("line") = one.location.position().line;
        }
        if (one.verdict != Verdict::pass) {
            pugi::xml_node problem = test.append_child(one.verdict == Verdict::fail ? "failure" : "error");
            problem.append_attribute("type") = std::string(name_of(one.verdict)).c_str();
            problem.append_attribute("message") = one.message.c_str();
            problem.text() = one.details.c_str();
        }
        if (!one.output.empty()) {
            test.append_child("system-out").text() = one.output.c_str();
        }
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

std::string junit_verdict(const std::string& name, const std::string& question, Verdict verdict,
                          const std::string& report, double seconds) {
    const std::string_view lines = trimmed(report);
    const TestCase only{question, {}, verdict, std::string(lines.substr(lines.rfind('\n') + 1)), report};
    return junit_suite(name, std::span(&only, 1), seconds);
}

}  // namespace lockstep::report
