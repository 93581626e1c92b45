#include "engines/symbolic_jobs.hpp"

#include <algorithm>
#include <chrono>
#include <list>
#include <utility>

namespace lockstep::engines {
namespace {

using Clock = Budget::Clock;

/// A job that outlasts its turn starts afresh after the others, so turns grow fast.
constexpr std::chrono::seconds first_turn(2);
constexpr int growth = 8;

/// Once its time is over it has no open questions, which makes an engine return.
class JobBoard : public symbolic::Board {
  public:
    JobBoard(Engine engine, const Job& job, Ledger& ledger, Budget& budget, Clock::time_point end)
        : engine_(engine), job_(job), ledger_(ledger), budget_(budget), end_(end), is_answered_(job.questions.size()) {}

    bool is_open(std::size_t question) override {
        if (is_answered_[question] || !ledger_.is_open(job_.questions[question].property)) {
            return false;
        }
        was_cut_short_ = was_cut_short_ || Clock::now() > end_;
        return !was_cut_short_;
    }

    void post(std::size_t question, symbolic::Answer answer) override {
        is_answered_[question] = is_answered_[question] || answer.holds;
        if (!ledger_.enter(engine_, job_, job_.questions[question], answer, budget_)) {
            handed_back_.push_back(job_.questions[question]);
        }
    }

    void warn(std::vector<Diagnostic> warnings) override { ledger_.warn(&job_, std::move(warnings)); }

    void measure(explore::Extent extent) override {
        if (!job_.dropped) {
            ledger_.measure(std::move(extent));
        }
    }

    /// The questions that were still open when the time was over.
    std::vector<Question> postponed() const {
        std::vector<Question> left;
        for (std::size_t i = 0; was_cut_short_ && i < is_answered_.size(); ++i) {
            if (!is_answered_[i]) {
                left.push_back(job_.questions[i]);
            }
        }
        return left;
    }

    /// Those whose answer on the slice could not be carried over to the whole model.
    const std::vector<Question>& handed_back() const { return handed_back_; }

  private:
    Engine engine_;
    const Job& job_;
    Ledger& ledger_;
    Budget& budget_;
    Clock::time_point end_;
    bool was_cut_short_ = false;
    std::vector<bool> is_answered_;
    std::vector<Question> handed_back_;
};

}  // namespace

void answer_symbolically(Engine engine, Ledger& ledger, Budget& budget) {
    std::list<std::pair<Job, std::chrono::seconds>> waiting;
    for (const Job& job : ledger.jobs()) {
        waiting.emplace_back(job, first_turn);
    }
    const auto is_over = [&](const auto& entry) {
        return std::ranges::none_of(entry.first.questions,
                                    [&](const Question& one) { return ledger.is_open(one.property); });
    };
    for (waiting.remove_if(is_over); !waiting.empty(); waiting.remove_if(is_over)) {
        const auto [job, turn] = std::move(waiting.front());
        waiting.pop_front();
        JobBoard board(engine, job, ledger, budget, waiting.empty() ? Clock::time_point::max() : Clock::now() + turn);
        const symbolic::Task task{job.slice.model, ledger.subject().relabelling, job.asked(), ledger.request().depth};
        (engine == Engine::bdd ? symbolic::check_with_bdds : symbolic::check_with_smt)(task, board, budget);
        waiting.emplace_back(whole_job(ledger.subject(), board.handed_back()), turn);
        waiting.emplace_back(Job{job.slice, job.dropped, board.postponed()}, turn * growth);
    }
}

}  // namespace lockstep::engines
