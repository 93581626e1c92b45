#include "notations/scxml/grammar.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::scxml {
namespace {

/// Each list is words with spaces between them.
struct Rule {
    const char* name;
    const char* children;  // `*` stands for executable content; null if they are only data
    const char* attributes;
    const char* required = "";
    const char* ours = "";
};

constexpr const char* executable = "raise if foreach log assign script send cancel";

constexpr std::array rules{
    Rule{"scxml", "state parallel final initial transition datamodel script", "initial name version datamodel binding",
         "", "semantics inputs ranges unknown pending properties"},
    Rule{"state", "state parallel final history initial transition onentry onexit datamodel invoke", "id initial", "",
         "operator events defer properties"},
    Rule{"parallel", "state parallel final history transition onentry onexit datamodel invoke", "id", "",
         "operator events defer properties"},
    Rule{"final", "onentry onexit donedata", "id", "", "properties"},
    Rule{"history", "transition", "id type"},
    Rule{"initial", "transition", ""},
    Rule{"transition", "*", "event cond target type", "", "priority"},
    Rule{"onentry", "*", ""},
    Rule{"onexit", "*", ""},
    Rule{"datamodel", "data", ""},
    Rule{"data", nullptr, "id expr src", "id", "range"},
    Rule{"raise", "", "event", "event", "fatal"},
    Rule{"if", "* elseif else", "cond", "cond"},
    Rule{"elseif", "", "cond", "cond"},
    Rule{"else", "", ""},
    Rule{"foreach", "*", "array item index", "array item"},
    Rule{"log", "", "label expr"},
    Rule{"assign", nullptr, "location expr", "location"},
    Rule{"script", "", "src"},
    Rule{"send", "param content",
         "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist", "", "pending"},
    Rule{"cancel", "", "sendid sendidexpr"},
    Rule{"invoke", "param finalize content", "type typeexpr src srcexpr id idlocation namelist autoforward"},
    Rule{"finalize", "*", ""},
    Rule{"donedata", "param content", ""},
    Rule{"param", "", "name expr location", "name"},
    Rule{"content", nullptr, "expr"},
};

const Rule& rule_for(const Element& element) {
    return *std::ranges::find_if(rules, [&](const Rule& rule) { return element.name == rule.name; });
}

std::vector<std::string> words_of(const std::string& list) {
    return absl::StrSplit(list.starts_with('*') ? executable + list.substr(1) : list, ' ', absl::SkipEmpty());
}

void check_attributes(const Element& element, const Rule& rule, Diagnostics& diagnostics) {
    for (const Attribute& attribute : element.attributes) {
        checkpoint();
        const bool is_ours = attribute.space == Namespace::ours;
        const std::vector<std::string> known = words_of(is_ours ? rule.ours : rule.attributes);
        if (attribute.space == Namespace::foreign) {
            continue;
        }
        if (std::ranges::count(known, attribute.name) > 0) {
            const Attribute* rival = element.find(attribute.name + (attribute.name == "id" ? "location" : "expr"));
            if (rival != nullptr && !is_ours) {
                diagnostics.error(rival->name_location,
                                  fmt::format("<{}> has both '{}' and '{}'", rule.name, attribute.name, rival->name),
                                  "remove one");
            }
            continue;
        }
        // Drafts of SCXML had `src` and `final` on states, and a chart that has them means something else without.
        const std::string hint = suggestion(attribute.name, known);
        const std::string message =
            fmt::format("<{}> has no attribute {}", rule.name, in_quotes(attribute.name_location.text()));
        const std::string choices = known.empty() ? "remove it" : "it takes " + listed(known, "and");
        if (is_ours || !hint.empty() || attribute.name == "src" || attribute.name == "final") {
            diagnostics.error(attribute.name_location, message, hint.empty() ? choices : hint);
        } else {
            diagnostics.warning(attribute.name_location, message + ", so that is ignored", choices);
        }
    }
    for (const std::string& name : words_of(rule.required)) {
        if (element.find(name) == nullptr) {
            diagnostics.error(element.location, fmt::format("<{}> needs the attribute '{}'", rule.name, name),
                              fmt::format("as in <{} {}=\"...\">", rule.name, name));
        }
    }
}

void check_element(const Element& element, Diagnostics& diagnostics) {
    checkpoint();
    const Rule& rule = rule_for(element);
    check_attributes(element, rule, diagnostics);
    if (rule.children == nullptr) {
        return;
    }
    const std::vector<std::string> known = words_of(rule.children);
    const bool takes_properties = std::ranges::count(words_of(rule.ours), "properties") > 0;
    for (const Element& child : element.children) {
        const std::string written = printable(child.location.text());
        if (child.uri == "http://www.w3.org/2001/XInclude") {
            diagnostics.error(child.location, "XInclude is not supported", "expand it, as 'xmllint --xinclude' does");
        } else if (child.space == Namespace::ours && !(child.name == "property" && takes_properties)) {
            diagnostics.error(child.location, fmt::format("<{}> cannot be in <{}>", written, rule.name),
                              "Lockstep's one element is <property>, in <scxml> or in a state");
        } else if (child.space == Namespace::scxml && std::ranges::count(known, child.name) == 0) {
            diagnostics.error(child.location, fmt::format("<{}> cannot be in <{}>", written, rule.name),
                              suggestion(child.name, known,
                                         known.empty() ? "it holds no elements" : "it holds " + listed(known, "and")));
        } else if (child.space == Namespace::scxml) {
            check_element(child, diagnostics);
        }
    }
}

}  // namespace

void check_grammar(const Element& root, Diagnostics& diagnostics) {
    if (!root.is("scxml")) {
        throw InputError(root.location,
                         root.name == "scxml" ? in_quotes(root.uri) + " is not the namespace of SCXML"
                                              : "the root element is not <scxml>",
                         fmt::format("a chart starts with <scxml xmlns=\"{}\">", scxml_namespace));
    }
    check_element(root, diagnostics);
    diagnostics.throw_if_errors();
}

void for_each_element(const Element& element, const std::function<void(const Element&)>& visit) {
    checkpoint();
    visit(element);
    if (rule_for(element).children != nullptr) {
        for (const Element& child : element.children) {
            if (child.space == Namespace::scxml) {
                for_each_element(child, visit);
            }
        }
    }
}

}  // namespace lockstep::scxml
