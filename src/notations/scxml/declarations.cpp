#include "notations/scxml/declarations.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "notations/scxml/evaluator.hpp"
#include "notations/scxml/grammar.hpp"
#include "notations/scxml/tokens.hpp"

namespace lockstep::scxml {
namespace {

bool holds_code(const Attribute& attribute) {
    const std::string& name = attribute.name;
    return attribute.space == Namespace::scxml &&
           (name == "cond" || name == "array" || name.ends_with("expr") || name.ends_with("location"));
}

bool is_system_variable(const std::string& name) {
    return name == "_event" || name == "_name" || name == "_sessionid" || name == "_ioprocessors" || name == "_x";
}

/// `NAME=...`, where the name is a variable's.
std::pair<std::string, std::string> named_setting(const Text& setting, const Variables& variables,
                                                  const char* example) {
    const std::size_t equals = setting.value.find('=');
    const std::string name(trimmed(std::string_view(setting.value).substr(0, equals)));
    if (equals == std::string::npos) {
        throw InputError(setting.location, in_quotes(setting.value) + " has no '='",
                         fmt::format("write it as {}", example));
    }
    if (!variables.has(name)) {
        throw InputError(setting.location, "the chart has no variable " + in_quotes(name),
                         suggestion(name, variables.names(), "a variable is declared by <data>"));
    }
    return {name, setting.value.substr(equals + 1)};
}

void fix_range(const std::string& name, const std::string& text, const Location& location, Variables& variables) {
    const std::vector<std::string> ends = absl::StrSplit(text, "..");
    Variables::Range range;
    if (ends.size() != 2 || !absl::SimpleAtoi(ends[0], &range.first) || !absl::SimpleAtoi(ends[1], &range.second) ||
        range.first >= range.second || range.first < -max_safe_integer || range.second > max_safe_integer) {
        throw InputError(location, in_quotes(text) + " is no range",
                         "write two integers of up to 53 bits, the lesser first, as in 0..9");
    }
    variables.fix_range(name, range, location);
}

void fix_ranges(const Element& root, const notations::Settings& settings, Variables& variables) {
    for_each_element(root, [&](const Element& element) {
        if (const Attribute* range = element.ours("range")) {
            fix_range(element.find("id")->value, range->value, range->location, variables);
        }
    });
    std::vector<Text> ranges = root.words("ranges", Namespace::ours);
    std::ranges::transform(settings.ranges, std::back_inserter(ranges), [](const std::string& text) {
        return Text{text, all_of(Source::from_text("--range", text))};
    });
    for (const Text& range : ranges) {
        const auto [name, text] = named_setting(range, variables, "count=0..9");
        fix_range(name, text, range.location, variables);
    }
}

}  // namespace

std::string variable_in(const Text& location) {
    const std::optional<std::vector<Token>> tokens = tokens_of(location.value);
    if (!tokens || tokens->front().kind != Token::Kind::word) {
        return {};
    }
    return tokens->front().text;
}

std::set<std::string> written_by(const Element& element) {
    std::set<std::string> names;
    for_each_element(element, [&](const Element& inner) {
        if (inner.is("script")) {
            names.merge(writes_of(inner.text.value).at_once);
        }
        for (const char* name : {"location", "idlocation", "item", "index"}) {
            if (const Attribute* place = inner.find(name); place != nullptr && !inner.is("param")) {
                names.insert(variable_in(*place));
            }
        }
    });
    return names;
}

void declare_variables(const Element& root, const notations::Settings& settings, Variables& variables,
                       Abstractions& abstractions) {
    for_each_element(root, [&](const Element& element) {
        if (element.is("data")) {
            const Attribute& id = *element.find("id");
            if (is_system_variable(id.value)) {
                throw InputError(id.location, in_quotes(id.value) + " is a system variable", "choose another id");
            }
            variables.declare(id.value, id.location, Sort::undefined);
        }
    });
    if (!is_ecmascript(root)) {
        variables.give_up_all();
        return fix_ranges(root, settings, variables);
    }
    // A name that only a script declares may be the host's until then.
    const auto declare = [&](const std::set<std::string>& names, const Location& location, bool gives_up) {
        for (const std::string& name : names) {
            if (!name.empty() && !is_system_variable(name)) {
                variables.declare(name, location, Sort::unknown);
                if (gives_up) {
                    variables.give_up(name);
                }
            }
        }
    };
    const auto scan = [&](const std::string& code, const Location& location, bool is_script) {
        const Writes writes = writes_of(code);
        declare(writes.at_once, location, !is_script);
        declare(writes.at_any_time, location, true);
        if (writes.everything) {
            variables.give_up_all();
            abstractions.add(Abstractions::Kind::wild, location);
        } else if (!writes.at_any_time.empty() || (!is_script && !writes.at_once.empty())) {
            abstractions.add(Abstractions::Kind::writer, location);
        }
    };
    for (const Text& word : root.words("unknown", Namespace::ours)) {
        declare({word.value}, word.location, true);
    }
    for_each_element(root, [&](const Element& element) {
        for (const Attribute& attribute : element.attributes) {
            if (holds_code(attribute)) {
                scan(code_in(attribute), attribute.location, false);
            }
        }
        if (element.is("script") && element.find("src") != nullptr) {
            variables.give_up_all();
            abstractions.add(Abstractions::Kind::wild, element.location);
        } else if (element.is("script")) {
            scan(element.text.value, element.location, true);
        } else if (element.is("foreach")) {
            const Attribute* index = element.find("index");
            declare({variable_in(*element.find("item")), index == nullptr ? "" : variable_in(*index)}, element.location,
                    false);
        } else if (element.is("invoke")) {
            // An empty <finalize> lets the service write what it was given.
            std::set<std::string> names = written_by(element);
            const std::vector<const Element*> finalizers = element.all("finalize");
            if (!finalizers.empty() && finalizers.front()->children.empty()) {
                std::ranges::for_each(element.words("namelist"),
                                      [&](const Text& name) { names.insert(variable_in(name)); });
                for (const Element* parameter : element.all("param")) {
                    names.insert(parameter->find("location") == nullptr ? ""
                                                                        : variable_in(*parameter->find("location")));
                }
            }
            declare(names, element.location, true);
        }
    });
    fix_ranges(root, settings, variables);
}

std::map<std::string, Text> given_values(const Element& root, const notations::Settings& settings,
                                         const Variables& variables) {
    std::set<std::string> ids;
    for_each_element(root, [&](const Element& element) {
        if (element.is("data")) {
            ids.insert(element.find("id")->value);
        }
    });
    std::map<std::string, Text> values;
    for (const std::string& setting : settings.constants) {
        const Location location = all_of(Source::from_text("--set", setting));
        const auto [name, code] = named_setting({setting, location}, variables, "limit=3");
        if (!ids.contains(name)) {
            throw InputError(location, in_quotes(name) + " gets its value from a script", "--set is for a <data>");
        }
        if (!values.try_emplace(name, Text{code, location}).second) {
            throw InputError(location, in_quotes(name) + " is set twice", "keep one");
        }
    }
    return values;
}

}  // namespace lockstep::scxml
