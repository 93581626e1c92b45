#include <map>

#include "generate/machine.hpp"
#include "generate/poosl.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {
namespace {

class StepWriter {
  public:
    explicit StepWriter(const Job& job)
        : job_(job), machine_(job.model), model_(machine_.model()), names_(model_, poosl_words) {
        spelling_.local = [this](std::size_t number) { return locals_.at(number); };
    }

    Artifact write() {
        std::vector<std::string> branches;
        std::ranges::transform(machine_.steps(), std::back_inserter(branches),
                               [&](const Machine::Step& step) { return branch(step); });
        return poosl_system(job_, model_, names_, declarations_, [&](Lines& lines) {
            for (std::size_t i = 0; i < branches.size(); ++i) {
                const Location& location = machine_.steps()[i].location;
                lines.open("{}{}", i == 0 ? "sel" : "or", location ? " // " + origin_of(location) : "");
                lines.put(branches[i]);
                lines.close();
            }
            lines.put(branches.empty() ? "[false] skip;" : branches.size() == 1 ? "or [false] skip les;" : "les;");
            lines.put("Handle()()");
        });
    }

  private:
    /// A variable that is `nil` between steps.
    std::string temporary(const data::TypePtr& type) {
        const std::string_view name = poosl_type(type);
        std::vector<std::string>& pool = pools_[name];
        if (used_[name] == pool.size()) {
            pool.push_back(names_.fresh(fmt::format("a{}{}", name, pool.size() + 1)));
            declarations_.push_back(fmt::format("{} : {}", pool.back(), name));
        }
        return pool[used_[name]++];
    }

    static std::string joined(const std::vector<std::string>& expressions, std::size_t depth) {
        const std::string margin = "\n" + std::string(4 * depth, ' ');
        return margin + (expressions.empty() ? "nil" : fmt::format("{}", fmt::join(expressions, ";" + margin)));
    }

    std::vector<std::string> expressions(const Machine::Step& step, const kernel::Block& block, std::size_t depth) {
        std::vector<std::string> all;
        for (const kernel::Statement& statement : block) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                all.push_back(
                    fmt::format("{} := {}", names_.variable(assign->variable), spelling_.whole(assign->value)));
            } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
                locals_[let->local] = temporary(step.locals[let->local]);
                all.push_back(fmt::format("{} := {}", locals_[let->local], spelling_.whole(let->value)));
            } else if (const auto* test = std::get_if<kernel::If>(&statement)) {
                const std::string margin = "\n" + std::string(4 * depth, ' ');
                const std::string then = joined(expressions(step, test->then_block, depth + 1), depth + 1);
                const std::string otherwise = joined(expressions(step, test->else_block, depth + 1), depth + 1);
                all.push_back(fmt::format(
                    fmt::runtime(test->else_block.empty() ? "if {0} then{1}{2}fi" : "if {0} then{1}{2}else{3}{2}fi"),
                    spelling_.whole(test->condition), then, margin, otherwise));
            } else {
                refuse(step.location, "poosl", "a choice within one step",
                       "the model may be nondeterministic here; mcrl2, promela and smv can say that");
            }
        }
        return all;
    }

    /// The reader of the message must be told which values it can have.
    std::string bounds(const std::string& name, const data::TypePtr& type) const {
        if (type->is_integer()) {
            return fmt::format("({0} >= {1}) & ({0} <= {2})", name, number_operand(type->low),
                               number_operand(type->high));
        }
        std::vector<std::string> tests(type->size());
        for (data::Value value = 0; value <= type->high; ++value) {
            tests[value] = fmt::format("({} = {})", name, spelling_.constant(type, value));
        }
        return fmt::format("({})", fmt::join(tests, " | "));
    }

    std::string opening(const Machine::Step& step) {
        const kernel::Action& action = model_.actions[step.action.value()];
        const std::string& name = names_.action(*step.action);
        std::vector<std::string> received;
        std::string condition;
        for (std::size_t i = 0; action.direction == lts::Direction::input && i < step.arguments.size(); ++i) {
            const std::string& variable = received.emplace_back(temporary(action.parameters[i]));
            if (step.arguments[i].op == data::Op::local) {
                locals_[step.arguments[i].value] = variable;
                condition += bounds(variable, action.parameters[i]) + " & ";
            } else {
                condition += fmt::format("({} = {}) & ", variable, spelling_.operand(step.arguments[i]));
            }
        }
        const std::string guard =
            spelling_.operand(written_out(machine_.whole_guard(step), step.prelude, step.location));
        if (!received.empty()) {
            return fmt::format("In?{}({} | {}{})", name, fmt::join(received, ", "), condition, guard);
        }
        if (machine_.is_internal(step)) {
            return "[" + guard + "]";
        }
        return fmt::format("[{}] {}{}({})", guard, machine_.is_command(step) ? "In?" : "Out!", name,
                           fmt::join(spelling_.list(step.arguments), ", "));
    }

    std::string branch(const Machine::Step& step) {
        constexpr std::size_t depth = 4;
        used_.clear();
        const std::string start = opening(step);
        const kernel::Block block = machine_.whole_body(step);
        std::vector<std::string> all = expressions(step, block, depth);
        for (const auto& [type, count] : used_) {
            std::ranges::transform(std::span(pools_[type]).first(count), std::back_inserter(all),
                                   [](const std::string& name) { return name + " := nil"; });
        }
        return fmt::format("{} {{{}\n{:12}}}", start, joined(all, depth), "");
    }

    const Job& job_;
    Machine machine_;
    const kernel::Model& model_;
    Names names_;
    Spelling spelling_ = poosl_spelling(names_);
    std::map<std::string_view, std::vector<std::string>> pools_;  // the temporaries of each type
    std::vector<std::string> declarations_;
    std::map<std::string_view, std::size_t> used_;  // by the step at hand
    std::map<std::size_t, std::string> locals_;     // the same
};

}  // namespace

Artifact poosl_in_steps(const Job& job) { return StepWriter(job).write(); }

}  // namespace lockstep::generate
