#include <absl/container/flat_hash_map.h>

#include <charconv>
#include <map>
#include <set>

#include "base/budget.hpp"
#include "generate/effects.hpp"
#include "generate/mcrl2.hpp"

namespace lockstep::generate {
namespace {

/// The values of one step that have names, for `whr` clauses. The model's own names have no apostrophes.
class Definitions {
  public:
    std::string share(const std::string& value) {
        constexpr std::size_t longest = 40;
        if (value.size() <= longest) {
            return value;
        }
        const auto [entry, is_new] = numbers_.try_emplace(value, all_.size());
        if (is_new) {
            std::size_t level = 0;
            for_each_name(value, [&](std::size_t used) { level = std::max(level, all_[used].level + 1); });
            all_.push_back({value, level});
        }
        return fmt::format("v'{}", entry->second);
    }

    /// Adds the clauses that the text needs. Values that do not depend on each other share one.
    std::string closed(std::string text) const {
        std::set<std::size_t> open;
        const auto want = [&](std::size_t used) { open.insert(used); };
        std::map<std::size_t, std::vector<std::string>, std::greater<>> levels;
        for (for_each_name(text, want); !open.empty();) {
            checkpoint();
            const std::size_t last = open.extract(std::prev(open.end())).value();
            levels[all_[last].level].push_back(fmt::format("v'{} = {}", last, all_[last].value));
            for_each_name(all_[last].value, want);
        }
        for (const auto& [level, values] : levels) {
            text += fmt::format("\n        whr {} end", fmt::join(values.rbegin(), values.rend(), ",\n            "));
        }
        return text;
    }

  private:
    struct Definition {
        std::string value;
        std::size_t level = 0;
    };

    static void for_each_name(const std::string& text, const std::function<void(std::size_t)>& visit) {
        for (std::size_t at = text.find("v'"); at != std::string::npos; at = text.find("v'", at + 2)) {
            std::size_t number = 0;
            std::from_chars(text.data() + at + 2, text.data() + text.size(), number);
            visit(number);
        }
    }

    std::vector<Definition> all_;
    absl::flat_hash_map<std::string, std::size_t> numbers_;
};

/// Each equation has a condition that holds only of a state that is known, so that no tool unfolds it before then.
class FunctionWriter {
  public:
    FunctionWriter(const Job& job, const Machine& machine, Names& names)
        : job_(job),
          machine_(machine),
          model_(machine.model()),
          names_(names),
          state_(names.fresh("State")),
          make_(names.fresh("state")),
          is_known_(names.fresh("is_state")),
          process_(names.fresh("P")) {
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            before_.push_back(names_.variable(i) + "(s')");
        }
    }

    std::string write(std::span<const data::Expr> probes) {
        lines_.add("% {}\n", banner_of(job_));
        declare_mcrl2(lines_, model_, names_, !probes.empty());
        declare_state();
        std::ranges::for_each(machine_.steps(), [&](const Machine::Step& step) { write_step(step); });
        for (std::size_t i = 0; i < probes.size(); ++i) {
            lines_.blank();
            const std::string test =
                define(names_.fresh(fmt::format("probe{}", i + 1)), {}, "Bool", spelling_.whole(probes[i]));
            summands_.push_back(fmt::format("{} -> holds({}) . {}(s')", test, i + 1, process_));
        }
        lines_.add("\nproc {}(s': {}) =\n      {};", process_, state_,
                   summands_.empty() ? "delta" : fmt::format("{}", fmt::join(summands_, "\n    + ")));
        lines_.add("\ninit {}({});", process_, constant_state(model_.initial));
        return lines_.take();
    }

  private:
    struct Parameter {
        std::string name;
        data::TypePtr type;  // null for the number of an option
    };

    std::string sort(const data::TypePtr& type) const {
        return !type || type->is_integer() ? "Int" : names_.type(type);
    }

    std::string constant_state(std::span<const data::Value> values) const {
        std::vector<std::string> texts(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            texts[i] = names_.constant(model_.variables[i].type, values[i]);
        }
        return lts::spell_label(make_, texts);
    }

    void declare_state() {
        std::vector<std::string> fields(before_.size());
        for (std::size_t i = 0; i < fields.size(); ++i) {
            fields[i] = names_.variable(i) + ": " + sort(model_.variables[i].type);
        }
        lines_.add("\nsort {} = struct {}(\n    {})?{};", state_, make_, fmt::join(fields, ",\n    "), is_known_);
        if (std::ranges::any_of(machine_.steps(), &Machine::Step::can_fail)) {
            std::vector<std::string> values = before_;
            for (const kernel::Statement& statement : machine_.recovery()) {
                const auto& assign = std::get<kernel::Assign>(statement);
                values[assign.variable] = spelling_.whole(assign.value);
            }
            lines_.put("\n% A step that has had an error leads to the error state.");
            define(checked_ = names_.fresh("checked"), {}, state_,
                   spelling_.choice(before_[model_.traits.error.value()], lts::spell_label(make_, values), "s'"));
        }
    }

    static std::string range_of(const Parameter& parameter) {
        return fmt::format("{1} <= {0} && {0} <= {2}", parameter.name, number_operand(parameter.type->low),
                           number_operand(parameter.type->high));
    }

    static std::string applied(const std::string& name, std::span<const Parameter> parameters,
                               std::string_view last = {}) {
        std::vector<std::string> arguments{"s'"};
        std::ranges::transform(parameters, std::back_inserter(arguments), &Parameter::name);
        arguments.insert(arguments.end(), last.empty() ? 0 : 1, std::string(last));
        return lts::spell_label(name, arguments);
    }

    /// Returns the function applied to its parameters.
    std::string define(const std::string& name, std::span<const Parameter> parameters, const std::string& result,
                       const std::string& value) {
        std::string sorts = state_;
        std::string variables = "s': " + state_ + ";";
        std::string condition = is_known_ + "(s')";
        for (const Parameter& parameter : parameters) {
            sorts += fmt::format(" # {}", sort(parameter.type));
            variables += fmt::format(" {}: {};", parameter.name, sort(parameter.type));
            condition += parameter.type && parameter.type->is_integer() ? " && " + range_of(parameter) : "";
        }
        std::string left = applied(name, parameters);
        lines_.add("map {}: {} -> {};\nvar {}\neqn {} -> {} =\n    {};", name, sorts, result, variables, condition,
                   left, value);
        return left;
    }

    /// A function for each choice lists the states that can follow, given the choices before it.
    std::string define_ways(const std::string& stem, std::vector<Parameter> parameters,
                            const std::vector<std::vector<std::string>>& choices, const std::string& target,
                            const Definitions& definitions) {
        const std::string list = "List(" + state_ + ")";
        const std::string first = names_.fresh("ways_" + stem);
        std::string name = first;
        const std::size_t own = parameters.size();
        for (const std::vector<std::string>& options : choices) {
            const std::size_t number = parameters.size() - own + 1;
            const std::string next = names_.fresh(fmt::format("{}_{}", first, number));
            std::vector<std::string> parts(options.size());
            for (std::size_t i = 0; i < options.size(); ++i) {
                parts[i] = spelling_.choice(options[i], applied(next, parameters, std::to_string(i)), "[]");
            }
            define(name, parameters, list,
                   definitions.closed(spelling_.choice(fmt::format("{}", fmt::join(options, " || ")),
                                                       fmt::format("{}", fmt::join(parts, "\n        ++ ")),
                                                       applied(next, parameters, std::to_string(options.size())))));
            parameters.push_back({fmt::format("c'{}", number)});
            name = next;
        }
        define(name, parameters, list, definitions.closed("[" + target + "]"));
        return applied(first, std::span(parameters).first(own));
    }

    void write_step(const Machine::Step& step) {
        const std::string action = step.action ? names_.action(*step.action) : "stay";
        const std::string stem = as_identifier(fmt::format("{}_{}", action, ++counts_[action]));
        lines_.add("\n% {}", step.location ? origin_of(step.location) : action);
        Definitions definitions;
        std::vector<std::vector<std::string>> choices;
        Effects effects(before_, spelling_,
                        {[&](const std::string& value, std::optional<std::size_t>) { return definitions.share(value); },
                         [&](const std::vector<std::string>& options) {
                             choices.insert(choices.end(), options.empty() ? 0 : 1, options);
                             return options.empty() ? "0" : fmt::format("c'{}", choices.size());
                         }});
        std::vector<Parameter> parameters;
        std::string summand;
        for (const data::Expr& argument : step.arguments) {
            if (argument.op == data::Op::local) {
                const Parameter& added =
                    parameters.emplace_back(fmt::format("p'{}", parameters.size() + 1), step.locals[argument.value]);
                effects.set_local(argument.value, added.name);
                summand += fmt::format("sum {}: {} . {}", added.name, sort(added.type),
                                       added.type->is_integer() ? "(" + range_of(added) + ") -> " : "");
            }
        }
        const std::string label = lts::spell_label(action, effects.spelling().list(step.arguments));
        std::ranges::for_each(step.prelude, [&](const kernel::Let& let) { effects.run(let); });
        summand += define(names_.fresh("can_" + stem), parameters, "Bool",
                          definitions.closed(effects.spelling().whole(machine_.whole_guard(step))));
        effects.run(step.body);
        std::string target =
            effects.values() == before_ ? "s'" : fmt::format("{}({})", make_, fmt::join(effects.values(), ", "));
        target = step.can_fail ? checked_ + "(" + target + ")" : target;
        if (choices.empty()) {
            summands_.push_back(
                fmt::format("{} -> {} . {}({})", summand, label, process_,
                            define(names_.fresh("do_" + stem), parameters, state_, definitions.closed(target))));
        } else {
            summands_.push_back(fmt::format("{0} -> sum i': Nat . (i' < #{3}) -> {1} . {2}({3} . i')", summand, label,
                                            process_, define_ways(stem, parameters, choices, target, definitions)));
        }
    }

    const Job& job_;
    const Machine& machine_;
    const kernel::Model& model_;
    Names& names_;
    std::string state_;
    std::string make_;
    std::string is_known_;
    std::string process_;
    std::string checked_;
    std::vector<std::string> before_;
    Spelling spelling_{mcrl2_operators, [this](std::size_t number) { return before_[number]; },
                       [this](const data::TypePtr& type, data::Value value) { return names_.constant(type, value); }};
    std::map<std::string, std::size_t> counts_;  // of each action's steps
    std::vector<std::string> summands_;
    Lines lines_;
};

}  // namespace

std::string mcrl2_with_functions(const Job& job, const Machine& machine, Names& names,
                                 std::span<const data::Expr> probes) {
    return FunctionWriter(job, machine, names).write(probes);
}

}  // namespace lockstep::generate
