// A goal is solved in full and its answers are kept until the question is answered. Goals that depend on each other are
// found as in Tarjan's algorithm for strongly connected components, and tried in rounds until none gains an answer.

#include "rules/interpreter.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "rules/interpreter_builtins.hpp"
#include "rules/interpreter_frame.hpp"
#include "rules/interpreter_stack.hpp"

namespace lockstep::rules {
namespace {

using direct::Call;
using direct::Frame;
using direct::Proof;
using direct::Row;
using direct::shown;

/// Is told of each solution, and returns whether that was enough.
using Then = absl::FunctionRef<bool()>;

struct Answer {
    Row outputs;
    Proof proof;  // only where derivations are asked for
};

struct Goal {
    const Call* call = nullptr;
    std::vector<Answer> answers;  // in the order of terms, once it is complete
    absl::flat_hash_set<Row> known;
    std::size_t place = 0;  // among the open goals
    bool is_complete = false;
};

class Direct final : public Interpreter {
  public:
    Direct(const Program& program, Terms& terms, Term model, std::uint64_t most_premises)
        : program_(program), terms_(terms), model_(model), most_premises_(most_premises) {}

    Term apply(DefinitionId function, std::span<const Term> arguments) override {
        begin(false);
        return value_of({function, Row(arguments.begin(), arguments.end())}).outputs[0];
    }

    Answers solve(DefinitionId relation, std::span<const Term> inputs) override {
        begin(false);
        Answers all;
        for (const Answer& answer : goal_of({relation, Row(inputs.begin(), inputs.end())}).answers) {
            ++all.count;
            all.cells.insert(all.cells.end(), answer.outputs.begin(), answer.outputs.end());
        }
        return all;
    }

    std::vector<Proof> derive(DefinitionId relation, std::span<const Term> inputs) override {
        begin(true);
        const Goal& goal = goal_of({relation, Row(inputs.begin(), inputs.end())});
        std::vector<Proof> all(goal.answers.size());
        std::ranges::transform(goal.answers, all.begin(), &Answer::proof);
        return all;
    }

  private:
    static constexpr std::size_t no_goal = SIZE_MAX;
    static constexpr std::size_t max_remembered_values = 200'000;

    /// What lasts for one question.
    struct Question {
        bool wants_proofs = false;
        absl::node_hash_map<Call, Goal> goals;
        std::vector<Goal*> open;            // the goals that may still gain answers
        std::size_t oldest_used = no_goal;  // of them, by the goal that is being solved
        std::size_t out_of_reach = 0;       // so many of them were open when a function or an expression began
        std::uint64_t open_answers = 0;     // grows whenever one of them gains an answer
        std::size_t depth = 0;
        std::uint64_t calls = 0;
        std::uint64_t premises = 0;
    };

    void begin(bool wants_proofs) {
        now_ = {.wants_proofs = wants_proofs};
        stack_.begin();
    }

    Answer value_of(const Call& call) {
        if (const auto known = values_.find(call);
            known != values_.end() && (known->second.proof || !now_.wants_proofs)) {
            return known->second;
        }
        const Definition& function = program_.definitions[call.first];
        const std::size_t outer = std::exchange(now_.out_of_reach, now_.open.size());
        Answer result;
        try_clauses(call, [&](Answer answer) {
            result = std::move(answer);
            return true;
        });
        now_.out_of_reach = outer;
        if (result.outputs.empty()) {
            throw InputError(function.location,
                             fmt::format("no equation of the function {} applies", in_quotes(function.name)),
                             "the call was " + shown(call, program_, terms_));
        }
        if (values_.size() >= max_remembered_values) {
            values_.clear();
        }
        return values_[call] = std::move(result);
    }

    /// The goal is complete, unless it depends on one that was open before.
    Goal& goal_of(const Call& call) {
        const auto [entry, is_new] = now_.goals.try_emplace(call);
        Goal& goal = entry->second;
        if (!is_new) {
            now_.oldest_used = std::min(now_.oldest_used, goal.is_complete ? no_goal : goal.place);
            return goal;
        }
        goal = {.call = &entry->first, .place = now_.open.size()};
        now_.open.push_back(&goal);
        const std::size_t used_outside = std::exchange(now_.oldest_used, no_goal);
        const std::uint64_t answers_outside = now_.open_answers;
        add_answers(goal);
        for (std::uint64_t before = answers_outside; now_.oldest_used == goal.place && before != now_.open_answers;) {
            before = now_.open_answers;
            for (std::size_t place = now_.open.size(); place-- > goal.place;) {
                add_answers(*now_.open[place]);
            }
        }
        if (now_.oldest_used >= goal.place) {
            complete_from(goal.place);
            now_.oldest_used = no_goal;
            now_.open_answers = answers_outside;
        }
        now_.oldest_used = std::min(now_.oldest_used, used_outside);
        return goal;
    }

    void add_answers(Goal& goal) {
        try_clauses(*goal.call, [&](Answer answer) {
            if (goal.known.insert(answer.outputs).second) {
                goal.answers.push_back(std::move(answer));
                ++now_.open_answers;
            }
            return false;
        });
    }

    void complete_from(std::size_t place) {
        const auto is_less = [&](Term a, Term b) { return terms_.compare(a, b) < 0; };
        for (; now_.open.size() > place; now_.open.pop_back()) {
            Goal& goal = *now_.open.back();
            goal.is_complete = true;
            goal.known = {};
            std::ranges::sort(goal.answers, [&](const Answer& a, const Answer& b) {
                return std::ranges::lexicographical_compare(a.outputs, b.outputs, is_less);
            });
        }
    }

    /// Hands what each solution of each clause yields to `take`, until that returns true.
    void try_clauses(const Call& call, absl::FunctionRef<bool(Answer)> take) {
        ++now_.depth;
        ++now_.calls;
        for (const Clause& clause : program_.definitions[call.first].clauses) {
            Frame frame{program_, terms_, call, clause};
            if (!frame.matches(clause.inputs, call.second)) {
                continue;
            }
            check_limits(frame);
            if (solve(clause.premises, frame, [&] { return take(conclusion(frame)); })) {
                break;
            }
        }
        --now_.depth;
    }

    Answer conclusion(Frame& frame) {
        Answer answer{values(frame.clause.outputs, frame)};
        answer.proof = now_.wants_proofs ? frame.proof(answer.outputs) : nullptr;
        return answer;
    }

    /// Whether `then` had enough.
    bool solve(std::span<const Premise> premises, Frame& frame, Then then) {
        checkpoint();
        if (++now_.premises > most_premises_) {
            frame.fault(frame.clause.location, fmt::format("there is no end after {} premises", most_premises_));
        }
        bool is_enough = false;
        const std::size_t parts = frame.parts.size();
        if (stack_.is_low()) {
            stack_.extend([&] { is_enough = solve(premises, frame, then); });
        } else if (premises.empty()) {
            is_enough = then();
        } else {
            is_enough = solve_one(premises.front(), frame, [&] { return solve(premises.subspan(1), frame, then); });
        }
        if (!is_enough) {
            frame.forget_parts_after(parts);
        }
        return is_enough;
    }

    bool solve_one(const Premise& premise, Frame& frame, Then then) {
        const Row operands = values(premise.values, frame);
        switch (premise.kind) {
            case Premise::Kind::test:
                return operands[0] == Terms::yes && then();
            case Premise::Kind::match:
                return frame.matches(premise.patterns, operands) && then();
            case Premise::Kind::member:
                return std::ranges::any_of(terms_.elements(operands[0]), [&](Term element) {
                    return frame.matches(premise.patterns[0], element) && then();
                });
            case Premise::Kind::derive:
                break;
        }
        return solve_goal(premise, {premise.definition, operands}, frame, then);
    }

    bool solve_goal(const Premise& premise, const Call& call, Frame& frame, Then then) {
        const Goal& goal = goal_of(call);
        if (!goal.is_complete && goal.place < now_.out_of_reach) {
            frame.fault(premise.location,
                        shown(call, program_, terms_) +
                            " depends on itself through a function, 'not', 'exists' or a comprehension");
        }
        const std::size_t parts = frame.parts.size();
        for (std::size_t i = 0; i < goal.answers.size(); ++i) {  // NOLINT(modernize-loop-convert): they may grow
            if (!goal.is_complete) {
                ++now_.calls;
                check_limits(frame);
            }
            if (frame.matches(premise.patterns, goal.answers[i].outputs)) {
                add_part(goal.answers[i], frame);
                if (then()) {
                    return true;
                }
                frame.forget_parts_after(parts);
            }
        }
        return false;
    }

    void add_part(const Answer& answer, Frame& frame) const {
        if (now_.wants_proofs) {
            frame.parts.push_back(answer.proof);
        }
    }

    Row values(std::span<const Expr> expressions, Frame& frame) {
        Row row;
        if (stack_.is_low()) {
            stack_.extend([&] { row = values(expressions, frame); });
            return row;
        }
        for (const Expr& expr : expressions) {
            row.push_back(value(expr, frame));
        }
        return row;
    }

    Term value(const Expr& expr, Frame& frame) {
        switch (expr.kind) {
            case Expr::Kind::number:
                return terms_.number(expr.number);
            case Expr::Kind::text:
                return terms_.text(expr.text);
            case Expr::Kind::variable:
                return frame.bindings[expr.slot];
            case Expr::Kind::model:
                return model_;
            case Expr::Kind::construct:
                return terms_.make(expr.symbol, values(expr.operands, frame));
            case Expr::Kind::call: {
                const Answer answer = value_of({expr.definition, values(expr.operands, frame)});
                add_part(answer, frame);
                return answer.outputs[0];
            }
            case Expr::Kind::builtin:
                return builtin(expr, values(expr.operands, frame), frame);
            case Expr::Kind::conditional:
                return value(expr.operands[value(expr.operands[0], frame) == Terms::yes ? 1 : 2], frame);
            case Expr::Kind::comprehension:
            case Expr::Kind::exists:
                break;
        }
        return search(expr, frame);
    }

    Term builtin(const Expr& expr, const Row& operands, const Frame& frame) {
        try {
            return builtin_value(expr.builtin, operands, program_, terms_);
        } catch (const NoValue& reason) {
            frame.fault(expr.location, reason.what());
        }
    }

    /// A comprehension, or `exists`.
    Term search(const Expr& expr, Frame& frame) {
        std::vector<Term> bindings = frame.bindings;
        const std::size_t kept = frame.kept;
        const std::size_t outer = std::exchange(now_.out_of_reach, now_.open.size());
        std::vector<Term> elements;
        const bool exists = solve(expr.premises, frame, [&] {
            if (expr.kind == Expr::Kind::exists) {
                return true;
            }
            elements.push_back(value(expr.operands[0], frame));
            frame.kept = frame.parts.size();
            return false;
        });
        now_.out_of_reach = outer;
        frame.kept = kept;
        frame.bindings = std::move(bindings);
        return expr.kind == Expr::Kind::exists ? Terms::truth(exists) : terms_.list(elements);
    }

    void check_limits(const Frame& frame) const {
        if (now_.depth > max_call_depth) {
            frame.fault(frame.clause.location, fmt::format("calls are nested more than {} deep", max_call_depth));
        }
        if (now_.calls > max_calls) {
            frame.fault(frame.clause.location, fmt::format("there is no end after {} calls", max_calls));
        }
    }

    const Program& program_;
    Terms& terms_;
    Term model_;
    std::uint64_t most_premises_;
    DeepStack stack_;
    absl::flat_hash_map<Call, Answer> values_;  // of recent calls of functions
    Question now_;
};

}  // namespace

std::unique_ptr<Interpreter> interpret(const Program& program, Terms& terms, Term model, std::uint64_t most_premises) {
    return std::make_unique<Direct>(program, terms, model, most_premises);
}

}  // namespace lockstep::rules
