#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <memory>

#include "base/text.hpp"
#include "logic/premises.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/vacuity.hpp"
#include "symbolic/smt/guesses.hpp"
#include "symbolic/smt/inquiry.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic {
namespace smt {
namespace {

using Kind = logic::Property::Kind;

/// A property's turn. It is long enough for an easy one to be done, and its solvers freed, before the next begins.
constexpr Effort turn = 5'000'000;

/// The first property that takes more than this has facts guessed for all, and starts again.
constexpr Effort first_turn = 300'000;

class Checker {
  public:
    Checker(const Task& task, Board& board, Budget& budget)
        : task_(task), board_(board), budget_(budget), wiring_(task), context_(budget) {}

    void run() {
        std::list<Case> open;
        for (std::size_t i = 0; i < task_.properties.size(); ++i) {
            open.push_back({i});
        }
        while (!open.empty()) {
            if (take_turn(open.front())) {
                open.splice(open.end(), open, open.begin());
            } else {
                open.pop_front();
            }
        }
    }

  private:
    struct Case {
        std::size_t number = 0;
        std::unique_ptr<Inquiry> inquiry;
        std::optional<std::size_t> posted_depth;
        Effort spent = 0;
    };

    /// Whether it needs another.
    bool take_turn(Case& one) {
        const logic::Property& property = task_.properties[one.number];
        if (!board_.is_open(one.number)) {
            return false;
        }
        try {
            if (!one.inquiry) {
                one.inquiry = std::make_unique<Inquiry>(context_, wiring_, property, task_.depth);
            }
        } catch (const NotTaken& refusal) {
            board_.post(one.number, {.reason = refusal.what()});
            return false;
        }
        one.spent += turn;
        if (one.inquiry->work(has_guessed_ ? turn : first_turn, [&] { report(one); })) {
            if (!std::exchange(has_guessed_, true)) {
                add_guessed_facts(context_, wiring_.circuit(), wiring_.cells(), 2 * turn);
                one.inquiry.reset();
                return take_turn(one);
            }
            return true;
        }
        const Answer answer = one.inquiry->answer();
        board_.post(one.number, answer);
        if (answer.holds == true) {
            const bool asks_progress = std::exchange(one.inquiry, nullptr)->asks_progress();
            warn_of_empty_success(property, asks_progress, one.spent);
        }
        return false;
    }

    void report(Case& one) {
        const Answer answer = one.inquiry->answer();
        if (answer.depth > one.posted_depth) {
            one.posted_depth = answer.depth;
            board_.post(one.number, answer);
        }
        budget_.poll([&] {
            return fmt::format("{}: looked {} ahead", in_quotes(task_.properties[one.number].name),
                               counted(answer.depth.value_or(0), "step"));
        });
    }

    /// For a side question, which gets no more work than this.
    std::optional<bool> holds(const logic::Property& property, Effort allowance) {
        try {
            Inquiry inquiry(context_, wiring_, property, task_.depth);
            inquiry.work(allowance, [&] { budget_.poll([] { return "looking for idle premises"; }); });
            return inquiry.answer().holds;
        } catch (const NotTaken&) {
            return std::nullopt;
        }
    }

    bool can_stop(Effort allowance) {
        using logic::temporal::make;
        using Connective = logic::temporal::Op;
        if (!can_stop_) {
            const logic::Property goes_on{.kind = Kind::ltl, .temporal = std::make_shared<logic::temporal::Claim>()};
            goes_on.temporal->formula =
                make(Connective::globally, {}, {make(Connective::negation, {}, {make(Connective::deadlock, {})})});
            can_stop_ = holds(goes_on, allowance) == false;
        }
        return *can_stop_;
    }

    void warn_of_empty_success(const logic::Property& property, bool asks_progress, Effort allowance) {
        Diagnostics diagnostics;
        if (property.kind == Kind::always) {
            for (const data::Expr* premise : logic::premises_of(property.condition)) {
                if (holds({.kind = Kind::reachable, .condition = *premise}, allowance) == false) {
                    logic::warn_of_idle_premise(premise->location, diagnostics);
                }
            }
        } else if (property.kind == Kind::ltl && !property.expected_to_fail && !property.is_implicit) {
            const auto is_proved = [&](const logic::Property& other) { return holds(other, allowance) == true; };
            logic::warn_of_empty_success(property, asks_progress && can_stop(allowance), is_proved, diagnostics);
        }
        board_.warn(diagnostics.take());
    }

    const Task& task_;
    Board& board_;
    Budget& budget_;
    Wiring wiring_;
    Context context_;
    std::optional<bool> can_stop_;
    bool has_guessed_ = false;
};

}  // namespace
}  // namespace smt

void check_with_smt(const Task& task, Board& board, Budget& budget) { smt::Checker(task, board, budget).run(); }

}  // namespace lockstep::symbolic
