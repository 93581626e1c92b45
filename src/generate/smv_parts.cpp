// The layout follows that of Metro's Express: the snapshot, enabling, execution, and the next snapshot.

#include <absl/container/flat_hash_map.h>

#include <map>

#include "data/terms.hpp"
#include "generate/effects.hpp"
#include "generate/smv.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::generate {
namespace {

class PartsWriter {
  public:
    PartsWriter(const Job& job, SmvPlan& plan)
        : job_(job),
          plan_(plan),
          machine_(plan.machine),
          model_(machine_.model()),
          names_(plan.names),
          spelling_(plan.spelling()),
          changes_(model_.variables.size()) {
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            before_.push_back(spelling_.variable(i));
        }
        if (job.chart != nullptr) {
            vocabulary_.emplace(*job.chart);
        }
        spelling_.alias = [this](std::string text) {
            const auto known = defined_.find(text);
            return known != defined_.end() ? known->second : std::move(text);
        };
    }

    std::string write() {
        define_active_states();
        for (const SmvPlan::Move& move : plan_.moves) {
            write_step(*move.step, move.name, move.arguments);
        }
        write_step(machine_.steps().back(), "stay", {});

        lines_.add(
            "-- {}\n-- One step here is an input, a micro-step or an output. In a deadlock the only one is "
            "'stay'.\nMODULE main",
            banner_of(job_));
        heading("Choices: which step is taken, with which data, and which options within it");
        plan_.declare_inputs(lines_, choices_);
        declare_snapshot();
        write_part("Active states", active_);
        write_part("Enabling: where each step can be taken", enabling_);
        write_part("Effects: what each step makes of the snapshot. A value that several need is defined by the first",
                   effects_);
        write_part(
            "Execution: the step is enabled, and each choice takes an option that holds, or else the number after the "
            "last",
            execution_);
        write_next_values();
        heading("Properties");
        plan_.write_claims(lines_, spelling_);
        return lines_.take();
    }

  private:
    void heading(std::string_view text) { lines_.add("\n{0:-<100}\n-- {1}\n{0:-<100}", "", text); }

    void write_part(std::string_view title, Lines& part) {
        if (const std::string text = part.take(); !text.empty()) {
            heading(title);
            lines_.put(std::string_view(text).substr(0, text.size() - 1));
        }
    }

    /// The text without the brackets of an operand, as `Spelling::alias` gets it.
    static std::string bare(const std::string& text) {
        std::size_t depth = 0;
        const auto closes = [&](char c) { return (depth += c == '(' ? 1 : c == ')' ? -1 : 0) == 0; };
        const bool is_bracketed = text.starts_with('(') && std::ranges::find_if(text, closes) + 1 == text.end();
        return is_bracketed ? text.substr(1, text.size() - 2) : text;
    }

    /// Nothing is defined twice, so what steps have in common is written once.
    std::string define(Lines& part, const std::string& value, const std::string& wanted) {
        if (value.find(' ') == std::string::npos) {
            return value;
        }
        const auto [entry, is_new] = defined_.try_emplace(bare(value));
        if (is_new) {
            entry->second = names_.fresh(wanted);
            if (!remark_.empty() && std::exchange(remarks_[&part], remark_) != remark_) {
                part.add("\n-- {}", remark_);
            }
            part.add("DEFINE {} := {};", entry->second, entry->first);
        }
        return entry->second;
    }

    void define_active_states() {
        std::vector<std::string> active{"TRUE"};
        std::vector<bool> is_lasting{true};
        for (machine::StateId id = 1; vocabulary_ && id < job_.chart->states.size(); ++id) {
            const machine::State& state = job_.chart->states[id];
            const std::string& name = active.emplace_back(names_.fresh("in_" + state.name));
            data::Expr test = vocabulary_->is_selected(*job_.chart, id);
            is_lasting.push_back(is_lasting[state.parent] && data::is_true(test));
            if (machine::is_history(state.kind)) {
                continue;
            }
            adopt(test);
            const bool tells_alone = test.op == data::Op::equal && test.operands[1].value != 0;
            const std::string value = data::is_true(test) ? active[state.parent]
                                      : tells_alone || is_lasting[state.parent]
                                          ? spelling_.whole(test)
                                          : active[state.parent] + " & " + spelling_.operand(test);
            active_.add("DEFINE {} := {};{}", name, value, state.location ? " -- " + origin_of(state.location) : "");
            if (!data::is_true(test)) {
                defined_.try_emplace(value, name);
            }
        }
    }

    /// Gives a test on a selector the model's own type, of which the vocabulary has a copy.
    void adopt(data::Expr& test) const {
        if (test.op == data::Op::equal) {
            test.operands[0].type = test.operands[1].type = model_.variables[test.operands[0].value].type;
        } else {
            std::ranges::for_each(test.operands, [&](data::Expr& part) { adopt(part); });
        }
    }

    std::string choose(std::size_t number, const std::vector<std::string>& options, std::vector<std::string>& demands) {
        if (options.empty()) {
            return spelling_.whole(data::number(0));
        }
        if (number == choices_.size()) {
            choices_.push_back({names_.fresh(fmt::format("choice{}", number + 1)), data::integer_type(0, 0)});
        }
        data::Variable& choice = choices_[number];
        choice.type = data::integer_type(0, std::max<data::Value>(choice.type->high, std::ssize(options)));
        std::string value = plan_.read(choice.name, choice.type);
        std::string demand;
        for (std::size_t i = 0; i <= options.size(); ++i) {
            demand += fmt::format("{}{} = {} & {}", i > 0 ? " | " : "", value,
                                  spelling_.whole(data::number(static_cast<data::Value>(i))),
                                  i < options.size() ? options[i] : fmt::format("!({})", fmt::join(options, " | ")));
        }
        demands.push_back("(" + demand + ")");
        return value;
    }

    /// NuSMV wants each value in range even in states that are never reached, and on paths that are not taken.
    std::string fit(std::size_t variable, const std::string& value, const data::TypePtr& range) {
        const data::Type& type = *model_.variables[variable].type;
        if (plan_.word_bits > 0 || (range != nullptr && type.contains(range->low) && type.contains(range->high))) {
            return value;
        }
        return define(effects_, spelling_.choice(plan_.is_in_range(value, type), value, before_[variable]),
                      new_value(variable));
    }

    std::string new_value(std::size_t variable) {
        return fmt::format("{}_{}", names_.variable(variable), ++versions_[variable]);
    }

    void write_step(const Machine::Step& step, const std::string& name, const std::vector<std::string>& arguments) {
        remark_ = step.location ? name + ", " + origin_of(step.location) : name;
        Lines* part = &enabling_;
        std::vector<std::string> demands;
        std::size_t count = 0;
        std::size_t choices = 0;
        Effects effects(before_, spelling_,
                        {[&](const std::string& value, std::optional<std::size_t> subject) {
                             if (const auto known = defined_.find(bare(value)); known != defined_.end()) {
                                 return known->second;
                             }
                             return define(*part, value,
                                           subject ? new_value(*subject) : fmt::format("{}_v{}", name, ++count));
                         },
                         [&](const std::vector<std::string>& options) {
                             return choose(options.empty() ? 0 : choices++, options, demands);
                         },
                         [&](std::size_t variable, const std::string& value, const data::TypePtr& range) {
                             return fit(variable, value, range);
                         }});
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (const data::Expr& argument = step.arguments[i]; argument.op == data::Op::local) {
                effects.set_local(argument.value, arguments[i]);
                if (const data::Type& type = *step.locals[argument.value]; plan_.word_bits > 0 && type.is_integer()) {
                    demands.push_back(plan_.is_in_range(arguments[i], type));
                }
            }
        }
        std::ranges::for_each(step.prelude, [&](const kernel::Let& let) { effects.run(let); });
        demands.insert(demands.begin(),
                       define(enabling_, effects.spelling().operand(machine_.whole_guard(step)), "can_" + name));
        part = &effects_;
        effects.run(step.body);
        execution_.add("TRANS step = {} -> {}", name, fmt::join(demands, "\n    & "));
        for (std::size_t i = 0; i < before_.size(); ++i) {
            if (const std::string& value = effects.values()[i]; value != before_[i]) {
                const auto same = std::ranges::find(changes_[i], value, &Change::value);
                (same != changes_[i].end() ? *same : changes_[i].emplace_back(value)).steps.push_back(name);
            }
        }
    }

    void declare_snapshot() {
        heading("The snapshot");
        const std::size_t own = machine_.own_variables();
        const std::size_t visible = own - model_.hidden;
        const std::size_t status = vocabulary_ ? vocabulary_->stable : visible;
        const std::size_t selectors = vocabulary_ ? status - vocabulary_->selectors.size() : visible;
        const std::size_t observers = own + machine_.values_for(std::span<const lts::LabelId>()).size();
        plan_.declare_variables(lines_,
                                "CS: the active child of each state, or its first while the state is not active",
                                selectors, status);
        plan_.declare_variables(lines_, "AV: the variables", 0, selectors);
        plan_.declare_variables(lines_, "How the macro-step stands", status, visible);
        plan_.declare_variables(lines_, "Events, history, timers and the auxiliary elements", visible, own);
        plan_.declare_variables(lines_, "The outputs that are still to be sent, in order, each with its data", own,
                                observers);
        plan_.declare_variables(lines_, "What properties ask about the last step", observers, model_.variables.size());
        plan_.declare_constants(lines_);
    }

    std::string cases_for(std::size_t variable) const {
        std::string text;
        for (const Change& change : changes_[variable]) {
            text += fmt::format("        {} : {};\n", is_among(change.steps), change.value);
        }
        return text + "        TRUE : " + before_[variable] + ";\n    esac";
    }

    void write_next_values() {
        heading("The first snapshot, and the next");
        std::map<std::size_t, std::string> recovered;
        if (std::ranges::any_of(machine_.steps(), &Machine::Step::can_fail)) {
            const std::size_t error = model_.traits.error.value();
            const std::string fails = names_.fresh("fails");
            lines_.add("DEFINE\n    {} := !{} & case\n{};\n", fails, before_[error], cases_for(error));
            for (const kernel::Statement& statement : machine_.recovery()) {
                const auto& assign = std::get<kernel::Assign>(statement);
                recovered[assign.variable] = fmt::format("        {} : {};\n", fails, spelling_.whole(assign.value));
            }
        }
        lines_.open("ASSIGN");
        for (std::size_t i = 0; i < before_.size(); ++i) {
            const data::TypePtr& type = model_.variables[i].type;
            if (type->size() == 1 && (plan_.word_bits == 0 || !type->is_integer())) {
                continue;  // NuSMV makes it a constant
            }
            lines_.add("init({}) := {};", names_.variable(i),
                       plan_.stored(plan_.constant(type, model_.initial[i]), type));
            lines_.add("next({}) := {};", names_.variable(i),
                       plan_.stored("case\n" + recovered[i] + cases_for(i), type));
        }
        lines_.close();
    }

    struct Change {
        std::string value;
        std::vector<std::string> steps;
    };

    const Job& job_;
    const SmvPlan& plan_;
    const Machine& machine_;
    const kernel::Model& model_;
    Names& names_;
    Spelling spelling_;
    std::optional<machine::Vocabulary> vocabulary_;
    std::vector<std::string> before_;
    std::vector<std::vector<Change>> changes_;  // for each variable
    std::map<std::size_t, std::size_t> versions_;
    absl::flat_hash_map<std::string, std::string> defined_;
    std::vector<data::Variable> choices_;
    std::string remark_;                           // on the step at hand
    std::map<const Lines*, std::string> remarks_;  // the last in each part
    Lines active_;
    Lines enabling_;
    Lines effects_;
    Lines execution_;
    Lines lines_;
};

}  // namespace

std::string smv_in_parts(const Job& job, SmvPlan& plan) { return PartsWriter(job, plan).write(); }

}  // namespace lockstep::generate
