#include "notations/pedal/random_model.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "data/type.hpp"
#include "notations/pedal/random_writer.hpp"
#include "notations/pedal/vocabulary.hpp"

// As in the writer, no expression here draws twice.

namespace lockstep::pedal {
namespace {

using namespace drawing;

/// An extra variable. Every rule that assigns one of its leaders ends by making it equal to its definition again.
struct Follower {
    Variable variable;
    Scope leaders;
    std::string definition;
    bool is_read = false;
};

/// Chooses the names of a model and puts its sections together.
class Generator {
  public:
    Generator(Random& random, const RandomShape& shape)
        : random_(random), writer_(random, shape.is_for_generators), is_for_generators_(shape.is_for_generators) {
        for (std::size_t i = 0; i < std::max<std::size_t>(1, shape.actions); ++i) {
            actions_.push_back(fresh_name());
        }
        // The extremes leave one list of variables empty.
        constexpr std::array plane_shares{0U, 20U, 20U, 20U, 30U, 30U, 40U, 100U};
        const unsigned plane_share = random_.pick(plane_shares);
        for (std::size_t i = 0; i < shape.variables; ++i) {
            core_.push_back(fresh_variable(plane_share));
        }
        for (std::size_t i = 0; i < shape.extra_variables; ++i) {
            add_follower();
        }
    }

    std::string model() {
        declare("InActions:", actions_);
        declare("Boolean variables:", declared(data::boolean_type()));
        declare("Plane variables:", declared(plane_type()));
        init();
        rules();
        if (random_.percent(20)) {
            writer_.put("property " + fresh_name() + ":");
            writer_.put_any({"no deadlock", "no deadlock;"});
            end_section();
        }
        if (random_.percent(60)) {
            shuffle(sections_, random_);
        }
        for (std::size_t count = random_.between(2, 4); count > 0; --count) {
            property();
        }
        for (std::size_t count = is_for_generators_ ? 2 : 0; count > 0; --count) {
            temporal_property();
        }
        return file();
    }

  private:
    static constexpr std::size_t built_ins = 2;  // the first variables of `core_`

    /// Some names differ only in case, and some start with a keyword or a constant.
    std::string fresh_name() {
        static constexpr std::array awkward{"int",   "int_",  "class",     "self", "state", "step",  "main",
                                            "init",  "next",  "proc",      "sum",  "sel",   "skip",  "run",
                                            "mtype", "errno", "EOF",       "TRUE", "Bool",  "Plane", "SAFETY",
                                            "stay",  "s",     "answering", "a__b", "a_b",   "_x",    "P_In"};
        if (is_for_generators_ && random_.percent(30)) {
            if (std::string name = random_.pick(awkward); ++stem_uses_[name] == 1) {
                return name;
            }
        }
        static constexpr std::array stems{"req", "Req", "pedal_", "fi", "not", "FR", "état", "Größe", "луч", "踏板"};
        const std::string stem = random_.pick(stems);
        return stem + std::to_string(++stem_uses_[stem]);
    }

    Variable fresh_variable(unsigned plane_share) {
        const TypePtr& type = random_.percent(plane_share) ? plane_type() : data::boolean_type();
        return {.name = fresh_name(), .type = type};
    }

    void add_follower() {
        Follower follower{.variable = fresh_variable(25)};
        if (is_boolean(follower.variable)) {
            follower.leaders.push_back(random_.pick(core_));
            follower.leaders.push_back(random_.pick(core_));
            writer_.condition(follower.leaders, 1);
        } else {
            Scope planes = core_;
            std::erase_if(planes, [](const Variable& variable) { return variable.type != plane_type(); });
            follower.leaders.push_back(random_.pick(planes));
            writer_.put(follower.leaders.front().name);
        }
        follower.definition = writer_.take_text();
        followers_.push_back(std::move(follower));
    }

    std::vector<std::string> declared(const TypePtr& type) const {
        std::vector<std::string> names;
        for (std::size_t i = built_ins; i < core_.size(); ++i) {
            if (core_[i].type == type) {
                names.push_back(core_[i].name);
            }
        }
        for (const Follower& follower : followers_) {
            if (follower.variable.type == type) {
                names.push_back(follower.variable.name);
            }
        }
        return names;
    }

    /// What one rule or property may read: the core, and few enough followers that they do not crowd it out.
    Scope readable() {
        Scope scope = core_;
        for (std::size_t i = 0; i < std::min(followers_.size(), core_.size() / 2); ++i) {
            scope.push_back(random_.pick(followers_).variable);
        }
        return scope;
    }

    void end_section() { sections_.push_back(writer_.take_text()); }

    void declare(std::string_view heading, std::vector<std::string> names) {
        if (names.empty() && random_.percent(50)) {
            return;
        }
        shuffle(names, random_);
        writer_.put(heading);
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (i > 0 && random_.percent(30)) {
                writer_.put(",");
            }
            if (random_.percent(10)) {
                writer_.new_line(1);
            }
            writer_.put(names[i]);
        }
        end_section();
    }

    void init() {
        if (core_.size() == built_ins && followers_.empty() && random_.percent(50)) {
            return;
        }
        writer_.put("Init:");
        Scope assigned(core_.begin(), core_.begin() + built_ins);
        for (std::size_t i = built_ins; i < core_.size(); ++i) {
            writer_.new_line(1);
            writer_.assignment(core_[i], assigned);
            assigned.push_back(core_[i]);
        }
        for (const Follower& follower : followers_) {
            writer_.new_line(1);
            writer_.put(follower.variable.name + " := " + follower.definition + ";");
        }
        writer_.take_assigned();
        end_section();
    }

    /// The start of every guard in a model, which fails in a small part of the states. Guards that are drawn apart
    /// almost never fail together, so this is where most deadlocks come from.
    std::string interlock() {
        writer_.put("(");
        for (const std::string_view next : {"or", "||", ") and"}) {
            writer_.condition(core_, 0, Level::conjunction);
            writer_.put(next);
        }
        return writer_.take_text();
    }

    void rules() {
        const std::string shared = random_.percent(70) ? interlock() : "";
        for (std::size_t place = 0; place < actions_.size(); ++place) {
            const Scope scope = readable();
            writer_.put("Rule: " + actions_[place] + " guard: " + shared);
            if (random_.percent(15)) {
                writer_.put("true");
            } else {
                writer_.condition(scope, random_.between(1, 3), shared.empty() ? Level::implication : Level::negation);
            }
            writer_.new_line(1);
            writer_.put("do:");
            // Each variable is dealt to one rule, so that all are written.
            for (std::size_t i = place; i < core_.size(); i += actions_.size()) {
                writer_.change(core_[i], scope);
            }
            writer_.statements(core_, scope, 2);
            update_followers();
            end_section();
        }
    }

    void update_followers() {
        const std::set<std::string> assigned = writer_.take_assigned();
        const auto is_assigned = [&](const Variable& leader) { return assigned.contains(leader.name); };
        for (Follower& follower : followers_) {
            if (std::ranges::none_of(follower.leaders, is_assigned)) {
                continue;
            }
            const std::string& name = follower.variable.name;
            writer_.new_line(2);
            if (follower.is_read && random_.percent(70)) {
                writer_.put(name + " := " + follower.definition + ";");
            } else {
                writer_.put("if " + name + " != (" + follower.definition + ") then");
                writer_.put(name + " := " + (is_boolean(follower.variable) ? "not " + name : follower.definition));
                writer_.put("; fi");
                follower.is_read = true;
            }
        }
    }

    void property() {
        const Scope scope = readable();
        writer_.put("property " + fresh_name() + ":");
        // Several conditions together are decided deep in the search, where a single one is decided at its start.
        const bool always = random_.percent(50);
        writer_.put(always ? "always" : "reachable");
        writer_.condition(scope, 2, Level::negation);
        for (std::size_t count = random_.below(5); count > 0; --count) {
            writer_.put(always ? "or" : "and");
            writer_.condition(scope, 1, Level::negation);
        }
        if (random_.percent(50)) {
            writer_.put(";");
        }
        end_section();
    }

    /// In a form, `@` stands for a condition on a position, and `$` for an action.
    void temporal_property() {
        static constexpr std::array forms{"@ leads to @",
                                          "ltl @ U @",
                                          "ltl @ W @",
                                          "ltl @ R @",
                                          "ltl G (@ -> X @)",
                                          "ltl F G @ or G F @",
                                          "ltl G F @ assuming weak $",
                                          "ltl F @ assuming strong $",
                                          "recoverable @",
                                          "ctl A[@ U @]",
                                          "ctl E[@ W @]",
                                          "ctl EG @ <-> AX @",
                                          "ctl AG (@ -> E[@ R EX @])",
                                          "mcf [true* . $]<true*><$>true"};
        static constexpr std::array events{"output", "output(Standby, _)", "enabled(output(_, FR))", "deadlock"};
        writer_.put("property " + fresh_name() + ":");
        const std::string_view form = random_.pick(forms);
        std::string text = writer_.take_text() + " ";
        for (const char c : form) {
            const std::size_t kind = c == '$' ? 0 : c == '@' ? random_.below(5) : SIZE_MAX;
            if (kind == 0 || kind == 1) {
                const std::string& action = random_.pick(actions_);
                text += kind == 0 ? action : "enabled(" + action + ")";
            } else if (kind == 2) {
                text += random_.pick(events);
            } else if (kind != SIZE_MAX) {
                writer_.condition(core_, 1);
                text += "(" + writer_.take_text() + ")";
            } else {
                text += c;
            }
        }
        if (!form.starts_with("mcf") || std::ranges::all_of(text, absl::ascii_isascii)) {  // as mCRL2 asks of names
            sections_.push_back(text + ";");
        }
    }

    std::string file() {
        constexpr std::array line_ends{"\n", "\n", "\n", "\n", "\n", "\n", "\r\n", "\r"};
        const std::string_view line_end = random_.pick(line_ends);
        std::string text = random_.percent(10) ? "\xEF\xBB\xBF" : "";  // the byte order mark
        for (const std::string& section : sections_) {
            for (const char c : section + "\n\n") {
                text += c == '\n' ? line_end : std::string_view(&c, 1);
            }
        }
        return text;
    }

    Random& random_;
    Writer writer_;
    bool is_for_generators_;
    std::map<std::string, std::size_t> stem_uses_;
    std::vector<std::string> actions_;
    Scope core_{{"OutputType", xray_type()}, {"OutputPlane", plane_type()}};  // the variables that matter
    std::vector<Follower> followers_;
    std::vector<std::string> sections_;
};

}  // namespace

std::string random_model(Random& random, const RandomShape& shape) { return Generator(random, shape).model(); }

}  // namespace lockstep::pedal
