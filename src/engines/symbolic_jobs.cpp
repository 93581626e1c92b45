#include "engines/symbolic_jobs.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace lockstep::engines {
namespace {

class JobBoard : public symbolic::Board {
  public:
    JobBoard(Engine engine, const Job& job, Ledger& ledger, Budget& budget, std::vector<Question>& handed_back)
        : engine_(engine),
          job_(job),
          ledger_(ledger),
          budget_(budget),
          handed_back_(handed_back),
          is_answered_(job.questions.size()) {}

    bool is_open(std::size_t question) override {
        return !is_answered_[question] && ledger_.is_open(job_.questions[question].property);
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

  private:
    Engine engine_;
    const Job& job_;
    Ledger& ledger_;
    Budget& budget_;
    std::vector<Question>& handed_back_;
    std::vector<std::atomic<bool>> is_answered_;
};

}  // namespace

void answer_symbolically(Engine engine, Ledger& ledger, Budget& budget) {
    std::vector<Question> handed_back;
    const auto work_on = [&](const Job& job) {
        if (std::ranges::any_of(job.questions, [&](const Question& one) { return ledger.is_open(one.property); })) {
            JobBoard board(engine, job, ledger, budget, handed_back);
            const symbolic::Task task{job.slice.model, ledger.subject().relabelling, job.asked(),
                                      ledger.request().depth};
            (engine == Engine::bdd ? symbolic::check_with_bdds : symbolic::check_with_smt)(task, board, budget);
        }
    };
    std::ranges::for_each(ledger.jobs(), work_on);
    work_on(whole_job(ledger.subject(), std::exchange(handed_back, {})));
}

}  // namespace lockstep::engines
