#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <ranges>

#include "generate/c_family.hpp"
#include "generate/label_reader.hpp"
#include "motion/generate/c_expressions.hpp"
#include "motion/generate/c_runtime.hpp"
#include "motion/generate/targets.hpp"

namespace lockstep::motion {
namespace {

using generate::origin_of;

constexpr std::string_view init_heading = "void $init($State $*state, $Readings $*readings)$!";
constexpr std::string_view step_heading = "bool $step($State $*state, const $Readings $*in)$!";
constexpr std::string_view limit_heading = "$Vector $limit(const $State $*state, int target, $Vector request)$!";

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// A sensor's name has an underscore, as have the macros of the standard headers. Other names get a suffix.
bool may_be_macro(std::string_view name) {
    return std::ranges::none_of(name, absl::ascii_islower) || name.find('_') == 1 || name.starts_with("math_") ||
           name.starts_with("HUGE_");
}

/// A long statement gets a line for each operand of `&&` and `||`.
std::string wrapped(const std::string& statement) {
    constexpr std::size_t room = 110;
    return statement.size() <= room
               ? statement
               : absl::StrReplaceAll(statement, {{" && ", "\n            && "}, {" || ", "\n            || "}});
}

class LayerWriter {
  public:
    LayerWriter(const Model& model, bool is_c) : model_(model), is_c_(is_c), stem_(stem_of(model)) {
        generate::Names members({}, {generate::c_family_words.words, may_be_macro});
        for (const Sensor& sensor : model.sensors) {
            std::string name = model.functions[sensor.function].name + "_" + model.geometries[sensor.geometry].name;
            std::ranges::for_each(sensor.objects,
                                  [&](std::size_t object) { name += "_" + model.objects[object].name; });
            sensors_.push_back(members.fresh(name));
        }
        generate::Names others({}, {});
        for (const Restriction& restriction : model.restrictions) {
            restrictions_.push_back(others.fresh(restriction.name + "_rule"));
            flags_.push_back(others.fresh(restriction.name + "_is_active"));
        }
        for (std::size_t number = 0; number < model.targets(); ++number) {
            const std::string& object = model.objects[Target::numbered(number).object].name;
            targets_.push_back("$:" + others.fresh(fmt::format("{}_{}", object, movement_names[number % 2])));
        }
    }

    generate::Artifact write() {
        const std::string ending = is_c_ ? ".c" : ".cpp";
        return {.files = {{stem_ + ending, filled(source())},
                          {header_name(), filled(header())},
                          {"main" + ending, filled(adapter())}}};
    }

  private:
    std::string header_name() const { return stem_ + (is_c_ ? ".h" : ".hpp"); }

    std::string filled(const std::string& text) const {
        const std::string prefix = is_c_ ? stem_ + "_" : "";
        std::vector<std::pair<std::string, std::string>> marks{{"$:", prefix},
                                                               {"$*", is_c_ ? "*" : "&"},
                                                               {"$.", is_c_ ? "->" : "."},
                                                               {"$&", is_c_ ? "&" : ""},
                                                               {"$@", is_c_ ? "" : "&"},
                                                               {"$=", is_c_ ? "" : "{}"},
                                                               {"$!", is_c_ ? "" : " noexcept"}};
        for (const std::string name :
             {"Reading", "Readings", "Limits", "State", "Vector", "Target", "targets", "init", "step", "limit"}) {
            marks.emplace_back("$" + name, is_c_ ? prefix + absl::AsciiStrToLower(name) : name);
        }
        return absl::StrReplaceAll(text, marks);
    }

    void declare(std::string_view remark, std::string_view kind, std::string_view name,
                 const std::vector<std::string>& members) {
        lines_.add("\n/* {} */", remark);
        lines_.open("{} {{", is_c_ ? fmt::format("typedef {}", kind) : fmt::format("{} {}", kind, name));
        std::ranges::for_each(members, [&](const std::string& member) { lines_.put(member); });
        lines_.close(is_c_ ? fmt::format("}} {};", name) : "};");
    }

    void declare_types() {
        std::vector<std::string> members;
        std::ranges::transform(targets_, std::back_inserter(members), [](const std::string& one) { return one + ","; });
        members.emplace_back("$targets /* how many there are */");
        declare("The movements.", "enum", "$Target", members);
        declare("A speed: degrees a second for a rotation, and millimetres a second for a translation.", "struct",
                "$Vector", {"double x$=, y$=, z$=;"});
        declare("In millimetres, degrees and seconds. It is missing unless `is_known`.", "struct", "$Reading",
                {"bool is_known$=;", "double value$=;"});
        members.assign(sensors_.empty() ? 1 : 0, "char unused$=;");
        std::ranges::transform(sensors_, std::back_inserter(members),
                               [](const std::string& name) { return "$Reading " + name + ";"; });
        declare("All that the model reads.", "struct", "$Readings", members);
        declare("The limits in force on a movement. Zero stops it, and infinity is no limit.", "struct", "$Limits",
                {"double absolute$=;", "double relative$=;"});
        members = {"$Limits limits[$targets];"};
        for (std::size_t i = 0; i < flags_.size(); ++i) {
            members.push_back(
                fmt::format("bool {}$=; /* {} */", flags_[i], origin_of(model_.restrictions[i].location)));
        }
        declare("What the last step has left. All zeros is the start, in which nothing moves.", "struct", "$State",
                members);
    }

    std::string header() {
        lines_.add("/* {0} */\n#ifndef {1}_{2}\n#define {1}_{2}\n", banner_of(model_), stem_, is_c_ ? "H" : "HPP");
        lines_.put(is_c_ ? "#include <stdbool.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif"
                         : "namespace " + stem_ + "_layer {");
        declare_types();
        lines_.add(R"(
/* Back to the start: no restriction is active, and all readings are missing. */
{};

/* Updates the restrictions and the limits. If a reading is missing, out of its range, infinite or not a number, it
   returns false, leaves the restrictions as they were, and stops every movement until the next good step. */
{};

/* The request for a `$Target`, shortened to the limits in force. It is zero if the request is not finite. */
{};
)",
                   init_heading, step_heading, limit_heading);
        lines_.put(is_c_ ? "#ifdef __cplusplus\n}\n#endif\n\n#endif" : "}\n\n#endif");
        return lines_.take();
    }

    void write_activation(const Restriction& restriction, const std::string& flag, CExpressions& code) {
        const std::string& on = code.text(restriction.activation);
        const std::string off = restriction.deactivation ? code.text(*restriction.deactivation) : "";
        const auto or_undefined = [](const std::string& text) {
            return has(text, "&undefined") ? " || undefined" : "";
        };
        if (has(on + off, "&undefined")) {
            lines_.put("bool undefined = false;");
        }
        lines_.put(wrapped("const bool activation = " + on + ";"));
        if (!restriction.deactivation) {
            lines_.add("{} = activation{};", flag, or_undefined(on));
            return;
        }
        lines_.open("if (activation{}) {{", or_undefined(on));
        lines_.add("{} = true;", flag);
        lines_.between("} else if (" + flag + ") {");
        lines_.put(wrapped("const bool deactivation = " + off + ";"));
        lines_.add("{} = !deactivation{};", flag, or_undefined(off));
        lines_.close("}");
    }

    std::string body_of(std::size_t number, CExpressions& code) {
        const Restriction& restriction = model_.restrictions[number];
        const std::string flag = "state$." + flags_[number];
        lines_.open("");
        write_activation(restriction, flag, code);
        lines_.open("if ({}) {{", flag);
        for (std::size_t count = 0; const std::size_t place : restriction.limits) {
            const Limit& limit = model_.limits[place];
            lines_.add("const double value{} = {}; /* {} */", ++count, code.text(limit.value),
                       origin_of(limit.location));
            for (const Target target : limit.targets) {
                lines_.add("lower(&state$.limits[{}].{}, value{});", targets_[target.number()],
                           kind_names[static_cast<std::size_t>(limit.kind)], count);
            }
        }
        lines_.close("}");
        lines_.close("}");
        return lines_.take();
    }

    void write_step(CExpressions& code, const std::vector<std::string>& calls) {
        lines_.open("\n{} {{", step_heading);
        lines_.put(sensors_.empty() ? "(void)in;\n    const bool is_good = true;" : "bool is_good = true;");
        for (std::size_t sensor = 0; sensor < sensors_.size(); ++sensor) {
            const Function& function = model_.function_of(sensor);
            lines_.add("is_good &= is_within(in$.{}, {}, {});", sensors_[sensor],
                       function.low ? c_literal(*function.low, function.location) : "-DBL_MAX",
                       function.high ? c_literal(*function.high, function.location) : "DBL_MAX");
        }
        lines_.put(R"(for (int target = 0; target < $targets; ++target) {
        state$.limits[target].absolute = is_good ? HUGE_VAL : 0.0;
        state$.limits[target].relative = is_good ? HUGE_VAL : 0.0;
    }
    if (!is_good) {
        return false;
    })");
        if (code.shared() > 0) {
            lines_.add("double shared[{}]; /* what is too long to repeat, or too deep */\n{}", code.shared(),
                       code.take_sharing());
        }
        std::ranges::for_each(calls, [&](const std::string& call) { lines_.put(call); });
        lines_.put("return true;");
        lines_.close("}");
    }

    std::string source() {
        std::vector<std::string> readings;
        std::ranges::transform(sensors_, std::back_inserter(readings),
                               [](const std::string& name) { return "in$." + name + ".value"; });
        CExpressions code(model_, std::move(readings));
        std::string text;
        std::vector<std::string> calls;
        for (std::size_t number = 0; number < restrictions_.size(); ++number) {
            const Restriction& restriction = model_.restrictions[number];
            const std::string body = body_of(number, code);
            const bool reads = has(body, "in$.");
            const bool shares = has(body, "shared[");
            text += fmt::format("\n/* {}, {} */\nstatic void {}($State $*state{}{}) {{{}",
                                generate::as_identifier(restriction.name), origin_of(restriction.location),
                                restrictions_[number], reads ? ", const $Readings $*in" : "",
                                shares ? ", const double *shared" : "", body);
            calls.push_back(
                fmt::format("{}(state{}{});", restrictions_[number], reads ? ", in" : "", shares ? ", shared" : ""));
        }
        lines_.add(R"(
{} {{
    static const $State start$=;
    static const $Readings missing$=;
    {}state = start;
    {}readings = missing;
}})",
                   init_heading, is_c_ ? "*" : "", is_c_ ? "*" : "");
        write_step(code, calls);
        lines_.add("\n{} {{{}", limit_heading, c_limit_body);
        text += lines_.take();
        for (const CHelper& helper : std::views::reverse(c_helpers)) {
            text.insert(0, has(text, helper.call) ? helper.definition : "");
        }
        return fmt::format("/* {} */\n#include \"{}\"\n{}{}", banner_of(model_), header_name(), c_preamble,
                           is_c_ ? text : fmt::format("\nnamespace {}_layer {{\n{}\n}}\n", stem_, text));
    }

    std::string adapter() {
        lines_.add("/* {} */\n/* It speaks Lockstep's adapter protocol on the standard streams. */", banner_of(model_));
        lines_.add("#include \"{}\"\n", header_name());
        for (const char* name : {"math", "stddef", "stdio", "stdlib", "string"}) {
            lines_.add("#include <{}.h>", name);
        }
        lines_.put(is_c_ ? "" : "\nusing namespace " + stem_ + "_layer;\n");
        std::size_t longest = 0;
        const auto start_of = [&](const std::vector<std::string>& words) {
            longest = std::max(longest, fmt::formatted_size("{}", fmt::join(words, ", ")));
            return generate::string_literal(
                fmt::format("{}({},", words[0], fmt::join(words.begin() + 1, words.end(), ",")));
        };
        lines_.open("static const struct {{ const char *input; size_t offset; }} sensors[] = {{");
        for (std::size_t number = 0; number < sensors_.size(); ++number) {
            const Function& function = model_.function_of(number);
            std::vector<std::size_t> objects = model_.sensors[number].objects;
            do {
                std::vector words{function.name, model_.geometries[model_.sensors[number].geometry].name};
                std::ranges::for_each(objects, [&](std::size_t one) { words.push_back(model_.objects[one].name); });
                lines_.add("{{{}, offsetof($Readings, {})}},", start_of(words), sensors_[number]);
            } while (function.is_symmetric && objects.size() <= 4 && std::ranges::next_permutation(objects).found);
        }
        lines_.put("{NULL, 0},");
        lines_.close("};\n");
        lines_.open("static const struct {{ const char *input; const char *output; int target; }} moves[] = {{");
        for (std::size_t number = 0; number < targets_.size(); ++number) {
            const std::string& object = model_.objects[Target::numbered(number).object].name;
            const std::string movement(movement_names[number % 2]);
            lines_.add("{{{}, {}, {}}},", start_of({"move", object, movement}),
                       generate::string_literal(fmt::format("speed({}, {}", object, movement)), targets_[number]);
        }
        lines_.put("{NULL, NULL, 0},");
        lines_.close("};");
        lines_.add("\nenum {{ LINE_SIZE = {} }};", longest + 4096);
        generate::write_line_reader(lines_);
        lines_.put(generate::squeeze);
        lines_.put(c_adapter);
        return lines_.take();
    }

    const Model& model_;
    bool is_c_;
    std::string stem_;
    std::vector<std::string> sensors_;
    std::vector<std::string> restrictions_;
    std::vector<std::string> flags_;
    std::vector<std::string> targets_;
    generate::Lines lines_;
};

}  // namespace

generate::Artifact to_layer(const Model& model, bool is_c) { return LayerWriter(model, is_c).write(); }

}  // namespace lockstep::motion
