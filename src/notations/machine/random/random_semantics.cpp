#include "notations/machine/random/random_semantics.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <array>
#include <map>
#include <vector>

#include "notations/machine/presets.hpp"
#include "notations/machine/semantics_parser.hpp"

namespace lockstep::machine {
namespace {

/// In a pattern `E` stands for events, `S` for states, `C` for a condition and `N` for a number, each after a `$`.
struct Parameter {
    std::string_view name;
    std::string_view patterns;  // separated by `|`, as are the names below
    std::string_view events = {};
    std::string_view states = {};
};

constexpr auto menus = std::to_array<Parameter>({
    {"next_CS", "resumed|entered|dest"},
    {"reset_AV", "AV + I|AV"},
    {"next_AV", "AV + asn(AV)|AV + asn(AVa)|AV + run(AV)|AV + run(AVa)"},
    {"reset_AVa", "none|AV|AV + I"},
    {"reset_AVa", "AV|AV + I"},
    {"next_AVa", "AVa|AV"},
    {"macro", "stable|simple|nondiligent"},
    {"resolve", "any|last|error"},
    {"regions", "simultaneous|independent|ordered|cascade|interleave|alternate"},
    {"selection", "operators|document"},
    {"selection", "document"},
    {"eventless_first", "false|true"},
    {"unheard", "keep|drop"},
    {"unused_input", "accept|refuse"},
    {"inputs", "one|several"},
    {"spontaneous", "false|true"},
    {"outputs", "each_step|when_stable"},
    {"queues", "shared|per_process"},
    {"queue_size", "1|2|3"},
    {"completion", "condition|event"},
    {"en_cond",
     "cond(AV)|cond(AVa)|true|cond(AV) and cond(AVa)|cond(AV) or cond(AVa)|cond(AV) and not cond(AVa)|not cond(AV)"},
    {"pri", "none|number|rank(src)|-rank(scope)|rank(dest)|-position|$N|[$N, $N]"},
});

constexpr std::string_view at_reset = "IE|IEa|Ia|I|I";
constexpr std::string_view at_next = "IE|IEa|Ia|sensed|gen|gen|raised|sent|pos|neg";

constexpr auto equations = std::to_array<Parameter>({
    {"reset_CSa", "CS|CS + CSa|$S", "", "CS|CSa"},
    {"next_CSa", "CSa - moved|CSa - exited|CSa + entered|{}|$S|$S", "", "CS|CSa|entered|exited|moved"},
    {"en_states", "src in CSa|src in CS|src in $S|$C", "", "src|CS|CSa"},
    {"reset_IE", "IE|I|IE + I|IE ++ I|I ++ IE|$E", at_reset},
    {"reset_IEa", "IEa|I|IEa + I|$E|$E", at_reset},
    {"reset_Ia", "I|Ia + I|Ia ++ I|I + $E|$E ++ I|$E", at_reset},
    {"next_IE", "gen|IE + gen|(IE - pos) + gen|tail(IE) ++ gen|(IE - pos) ++ raised|$E|$E", at_next},
    {"next_IEa", "IEa + neg|IEa + pos|sensed|$E|$E|$E", at_next},
    {"next_Ia", "{}|Ia|Ia + gen|Ia - pos|tail(Ia) ++ gen|tail(Ia) ++ sent|$E|$E", at_next},
    {"reset_O", "O|tail(O)|$E", "O"},
    {"next_O", "gen|O + gen|O ++ gen|gen ++ O|O ++ sent|$E|$E", "O|gen|gen|raised|sent"},
    {"sensed",
     "IE + Ia|Ia + IE|Ia|head(Ia)|IE + head(Ia)|head(IE) ++ head(Ia)|head(IE ++ Ia)|(IE + Ia) - IEa|Ia + $E|$E",
     "IE|IEa|Ia"},
    {"en_events",
     "pos in sensed|pos == sensed|pos in sensed and neg & sensed == {} and gen & IEa == {}|pos in IE + Ia|"
     "pos in sensed and pos & IEa == {}|pos in $E|pos in sensed and $C|pos in sensed and $C|pos in sensed or $C",
     "IE|IEa|Ia|sensed|gen|pos|neg"},
});

std::string one_of(Random& random, std::string_view options) {
    return random.pick(std::vector<std::string>(absl::StrSplit(std::string(options), '|')));
}

std::string_view patterns_for(char sort, const Parameter& parameter, Random& random, int depth) {
    const bool is_leaf = depth <= 0 || random.percent(25);
    switch (sort) {
        case 'E':
            return !is_leaf             ? "($E + $E)|($E + $E)|($E ++ $E)|($E - $E)|($E & $E)|head($E)|tail($E)|"
                                          "(if $C then $E else $E)"
                   : random.percent(85) ? parameter.events
                                        : "{}|internal|output";
        case 'S':
            return !is_leaf             ? "($S + $S)|($S - $S)|($S & $S)|(if $C then $S else $S)"
                   : random.percent(90) ? parameter.states
                                        : "{}";
        case 'N':
            return is_leaf ? "number|position|rank(src)|rank(dest)|rank(scope)|1" : "-$N|($N + $N)|($N - $N)";
        default:
            return !is_leaf && random.percent(40) ? "(not $C)|($C and $C)|($C or $C)|($C or false)|(true and $C)"
                   : parameter.events.empty()     ? "$S == $S|$S != {}|$S in $S"
                                                  : "$E == $E|$E != {}|$E == {}|$E in $E";
    }
}

std::string expanded(std::string_view patterns, const Parameter& parameter, Random& random, int depth) {
    const std::string pattern = one_of(random, patterns);
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '$') {
            text += expanded(patterns_for(pattern[++i], parameter, random, depth), parameter, random, depth - 1);
        } else {
            text += pattern[i];
        }
    }
    return text;
}

std::string drawn(Random& random, std::size_t from_menus, std::size_t from_equations) {
    std::map<std::string_view, std::string> values;
    for (std::size_t i = 0; i < from_menus + from_equations; ++i) {
        const Parameter& parameter = i < from_menus ? random.pick(menus) : random.pick(equations);
        values[parameter.name] = expanded(parameter.patterns, parameter, random, 2);
    }
    std::string text(random.pick(presets()).name);
    for (const auto& [name, value] : values) {
        absl::StrAppend(&text, name == values.begin()->first ? " {\n    " : "    ", std::string(name), " = ", value,
                        ";\n");
    }
    return values.empty() ? text : text + "}";
}

}  // namespace

DrawnSemantics random_semantics(Random& random) {
    const std::size_t from_menus = random.percent(25) ? 0 : random.between(1, 7);
    const std::size_t from_equations = from_menus == 0 || random.percent(40) ? 0 : random.between(1, 8);
    while (true) {
        const std::string text = drawn(random, from_menus, from_equations);
        try {
            Diagnostics unheard;
            return {text, read_semantics(all_of(Source::from_text("semantics", text)), "UML", {}, unheard)};
        } catch (const InputError&) {
            continue;
        }
    }
}

}  // namespace lockstep::machine
