// Holds an SMT-LIB relation against a state space. That it has no other steps is one question for each label. That it
// has them all is a matter of finding a rule, data and choices for each: z3 finds one for the first of a group of alike
// transitions, and is then asked whether that one serves the whole group. A group for which it does not is split.

#include <absl/strings/numbers.h>

#include <map>
#include <ranges>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "crosscheck/diagrams.hpp"
#include "crosscheck/judges.hpp"
#include "crosscheck/smt2_script.hpp"
#include "generate/smt2.hpp"

namespace lockstep::crosscheck {
namespace {

struct Question {
    std::string formula;
    std::span<const std::string> terms;  // whose values are wanted
};

/// The values if the formula can hold.
using Z3Answer = std::optional<std::vector<std::string>>;

struct Transition {
    lts::StateId source = 0;
    lts::Edge edge;
};
using Group = std::vector<Transition>;

/// One run of z3.
class Inquiry {
  public:
    Inquiry(const Smt2Script& script, const generate::Smt2Names& names) {
        if (script.is_linear) {  // the older solver is faster on so many equalities
            lines_.add("(set-option :smt.arith.solver 2)");
        }
        lines_.add("(set-option :smt.relevancy 0)\n{}", script.text);
        diagrams_.emplace(
            Diagrams::Style{"(and (= {} {}) {})", " ", "(define-fun {} () Bool (or {}))",
                            [&names](const auto& type, auto value) { return names.constant(type, value); }},
            lines_);
    }

    Diagrams& diagrams() { return *diagrams_; }

    std::vector<Z3Answer> ask(std::span<const Question> questions, Budget& budget) {
        for (const Question& question : questions) {
            lines_.add("(echo \"@\") (push 1) (assert {}) (check-sat)", question.formula);
            std::ranges::for_each(question.terms,
                                  [&](const auto& term) { lines_.add("(eval {} :completion true)", term); });
            lines_.add("(pop 1)");
        }
        const std::vector<std::vector<std::string>> replies = run(budget);
        if (replies.size() != questions.size() + 1) {
            throw ToolFailure("z3 did not answer", "");
        }
        std::vector<Z3Answer> answers;
        for (const std::vector<std::string>& reply : replies | std::views::drop(1)) {
            const std::size_t wanted = questions[answers.size()].terms.size();
            if (reply != std::vector<std::string>{"unsat"} && (reply.size() != wanted + 1 || reply.front() != "sat")) {
                throw Stopped("because z3 could not decide");
            }
            answers.push_back(reply.front() == "sat" ? Z3Answer({reply.begin() + 1, reply.end()}) : std::nullopt);
        }
        return answers;
    }

  private:
    /// What z3 says before the first `@`, and after each. Asking for a value that there is not is the one harmless
    /// error.
    std::vector<std::vector<std::string>> run(Budget& budget) {
        const Scratch scratch;
        write_file(scratch / "model.smt2", lines_.take());
        std::vector<std::vector<std::string>> replies(1);
        std::string errors;
        try {
            run_tool({"z3", "model.smt2"}, scratch.path(), budget, [&](std::string_view line) {
                if (line == "@") {
                    replies.emplace_back();
                } else if (!line.starts_with("(error ")) {
                    replies.back().emplace_back(line);
                } else if (!line.ends_with("model is not available\")") && errors.size() < 2000) {
                    errors.append(line) += '\n';
                }
            });
        } catch (const ToolFailure& failure) {
            if (!std::string_view(failure.what()).ends_with("status 1")) {
                throw;
            }
        }
        return errors.empty() ? replies : throw ToolFailure("z3 could not read it", errors);
    }

    generate::Lines lines_;
    std::optional<Diagrams> diagrams_;
};

data::Value value_of(std::string_view text) {
    const bool is_negative = text.starts_with("(- ");
    data::Value value = 0;
    return !absl::SimpleAtoi(std::string(is_negative ? text.substr(3, text.size() - 4) : text), &value)
               ? data::Value{text == "true"}
           : is_negative ? -value
                         : value;
}

class Examiner {
  public:
    Examiner(const Hearing& hearing, const Reference& whole)
        : hearing_(hearing),
          graph_(whole.graph()),
          names_(hearing.job->model),
          script_(Source::from_file(hearing.path)->text()),
          by_label_(graph_.labels().size()) {
        const kernel::LabelNumbers numbers(hearing.job->model);
        for (lts::LabelId label = 0; label < graph_.labels().size(); ++label) {
            codes_.push_back(numbers.alphabet().find(graph_.labels()[label].text).value() + 1);
        }
        for (std::size_t i = 0; i < names_.cells.size(); ++i) {
            both_.push_back(now_.emplace_back(names_.cells[i].name, names_.cells[i].type));
            both_.push_back({names_.next(i), names_.cells[i].type});
        }
        std::ranges::copy_if(script_.constants, std::back_inserter(step_parts_), [&](const std::string& name) {
            return std::ranges::count(both_, name, &Diagrams::Column::expression) == 0;
        });
        for (lts::StateId state = 0; state < graph_.states(); ++state) {
            checkpoint();
            Tuple& cells = cells_.emplace_back(whole.values(state));
            std::ranges::for_each(whole.pending(state), [&](lts::LabelId label) { cells.push_back(codes_[label]); });
            cells.resize(now_.size());
            for (const lts::Edge edge : graph_.edges(state)) {
                by_label_[edge.label].push_back({state, edge});
            }
        }
        std::erase_if(by_label_, [](const Group& group) { return group.empty(); });
    }

    Judgement judge() {
        std::map<std::string, bool> truths;
        std::optional<Judgement> failure = find_surplus(truths);
        failure = failure ? failure : find_lack();
        Judgement judgement = failure.value_or(Judgement{
            Verdict::pass, "the same labelled steps in all " + counted(hearing_.reference.graph().states(), "state")});
        hearing_.reference.compare_claims(judgement, hearing_.claims,
                                          [&](const auto& claim) { return truths.at(claim.name); });
        return judgement;
    }

  private:
    std::string has_label(const Transition& transition) const {
        return fmt::format("(= label {})", names_.labels->names[codes_[transition.edge.label]]);
    }

    /// That the two states and the label are those of one of these transitions, which have the same label.
    std::string is_among(std::span<const Transition> group, Inquiry& inquiry) const {
        std::vector<Tuple> pairs;
        for (const Transition& transition : group) {
            checkpoint();
            Tuple& pair = pairs.emplace_back();
            for (std::size_t i = 0; i < now_.size(); ++i) {
                pair.insert(pair.end(), {cells_[transition.source][i], cells_[transition.edge.target][i]});
            }
        }
        return fmt::format("(and {} {})", has_label(group.front()), inquiry.diagrams().of(std::move(pairs), both_));
    }

    /// Also decides the claims, which are invariants.
    std::optional<Judgement> find_surplus(std::map<std::string, bool>& truths) const {
        Inquiry inquiry(script_, names_);
        const std::string is_reachable = inquiry.diagrams().of(cells_, now_);
        std::vector<std::string> evidence(now_.size());
        std::ranges::transform(now_, evidence.begin(), &Diagrams::Column::expression);
        evidence.emplace_back("label");
        std::vector<Question> questions{
            {fmt::format("(distinct initial {})", inquiry.diagrams().of({cells_.front()}, now_))},
            {fmt::format("(and {} (not in_range))", is_reachable)}};
        std::string known;
        for (const Group& group : by_label_) {
            questions.push_back({fmt::format("(and {} transition {} (not {}))", is_reachable, has_label(group.front()),
                                             is_among(group, inquiry)),
                                 evidence});
            known += " " + has_label(group.front());
        }
        questions.push_back({fmt::format("(and {} transition (not (or false{})))", is_reachable, known), evidence});
        const std::size_t first_claim = questions.size();
        for (const generate::Artifact::Claim& claim : hearing_.claims) {
            questions.push_back({fmt::format("(and {} (not {}))", is_reachable, claim.name)});
        }
        const std::vector<Z3Answer> answers = inquiry.ask(questions, hearing_.reference.budget());
        for (std::size_t i = first_claim; i < answers.size(); ++i) {
            truths[hearing_.claims[i - first_claim].name] = !answers[i];
        }
        if (answers[0] || answers[1]) {
            return Judgement{Verdict::fail,
                             answers[0] ? "it starts in another state" : "'in_range' leaves out a reachable state"};
        }
        const auto steps = std::span(answers).first(first_claim);
        const auto surplus = std::ranges::find_if(steps, &Z3Answer::has_value);
        return surplus == steps.end() ? std::nullopt : std::optional(describe_surplus(**surplus));
    }

    Judgement describe_surplus(std::span<const std::string> evidence) const {
        Tuple values(evidence.size());
        std::ranges::transform(evidence, values.begin(), value_of);
        const data::Value code = values.back();
        values.pop_back();
        Judgement judgement{Verdict::fail, "its last step here is not one of the model's"};
        if (const auto state = std::ranges::find(cells_, values); state != cells_.end()) {
            const auto label = std::ranges::find(codes_, code);
            judgement.trace = trace_to(state - cells_.begin());
            judgement.trace.push_back(label != codes_.end() ? graph_.labels()[label - codes_.begin()].text
                                                            : "label " + evidence.back());
        }
        return judgement;
    }

    /// The graph is in breadth-first order, so the first edge into a state ends a shortest trace.
    lts::Trace trace_to(lts::StateId goal) const {
        std::vector<Transition> into(graph_.states());
        for (lts::StateId state = goal; state-- > 0;) {
            std::ranges::for_each(graph_.edges(state), [&](lts::Edge edge) { into[edge.target] = {state, edge}; });
        }
        lts::Trace trace;
        for (; goal != 0; goal = into[goal].source) {
            trace.push_back(graph_.labels()[into[goal].edge.label].text);
        }
        std::ranges::reverse(trace);
        return trace;
    }

    std::optional<Judgement> find_lack() const {
        for (std::vector<Group> groups = by_label_; !groups.empty();) {
            Inquiry inquiry(script_, names_);
            std::vector<Question> questions;
            questions.reserve(groups.size());
            for (const Group& group : groups) {
                questions.push_back({fmt::format("(and transition {})", is_among({&group.front(), 1}, inquiry)),
                                     group.size() > 1 ? step_parts_ : std::span<const std::string>()});
            }
            const std::vector<Z3Answer> steps = inquiry.ask(questions, hearing_.reference.budget());
            if (const auto lack = std::ranges::find_if_not(steps, &Z3Answer::has_value); lack != steps.end()) {
                const Transition& missing = groups[lack - steps.begin()].front();
                Judgement judgement{Verdict::fail, "it lacks the last of these steps", trace_to(missing.source)};
                judgement.trace.push_back(graph_.labels()[missing.edge.label].text);
                return judgement;
            }
            groups = not_served(groups, steps);
        }
        return std::nullopt;
    }

    /// The parts of each group for which the step that was found for its first transition will not always do.
    std::vector<Group> not_served(std::span<const Group> groups, std::span<const Z3Answer> steps) const {
        Inquiry inquiry(script_, names_);
        std::vector<Question> questions;
        std::vector<const Group*> asked;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (groups[i].size() > 1) {
                std::string formula = "(and (not transition) " + is_among(*asked.emplace_back(&groups[i]), inquiry);
                for (std::size_t part = 0; part < step_parts_.size(); ++part) {
                    formula += fmt::format(" (= {} {})", step_parts_[part], steps[i].value()[part]);
                }
                questions.push_back({formula + ")"});
            }
        }
        std::vector<Group> parts;
        const auto answers =
            asked.empty() ? std::vector<Z3Answer>() : inquiry.ask(questions, hearing_.reference.budget());
        for (std::size_t i = 0; i < asked.size(); ++i) {
            if (answers[i]) {
                std::ranges::move(split(*asked[i]), std::back_inserter(parts));
            }
        }
        return parts;
    }

    /// By which cells change, or else into a few parts of equal size.
    std::vector<Group> split(const Group& group) const {
        constexpr std::size_t equal_parts = 8;
        std::map<std::vector<bool>, Group> alike;
        for (const Transition& transition : group) {
            checkpoint();
            std::vector<bool> changes(now_.size());
            std::transform(cells_[transition.source].begin(), cells_[transition.source].end(),
                           cells_[transition.edge.target].begin(), changes.begin(), std::not_equal_to());
            alike[changes].push_back(transition);
        }
        std::vector<Group> parts;
        if (alike.size() > 1) {
            std::ranges::move(alike | std::views::values, std::back_inserter(parts));
            return parts;
        }
        parts.resize(std::min(equal_parts, group.size()));
        for (std::size_t i = 0; i < group.size(); ++i) {
            parts[i * parts.size() / group.size()].push_back(group[i]);
        }
        return parts;
    }

    const Hearing& hearing_;
    const lts::Graph& graph_;
    generate::Smt2Names names_;
    Smt2Script script_;
    std::vector<data::Value> codes_;  // of the graph's labels
    std::vector<Tuple> cells_;        // of each state
    std::vector<Group> by_label_;
    std::vector<Diagrams::Column> now_;
    std::vector<Diagrams::Column> both_;  // each cell before and after
    std::vector<std::string> step_parts_;
};

}  // namespace

Judgement judge_by_z3(const Hearing& hearing) {
    return hearing.reference.with_all_variables(
        hearing.job, [&](const Reference& whole) { return Examiner(hearing, whole).judge(); });
}

}  // namespace lockstep::crosscheck
