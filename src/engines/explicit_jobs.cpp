#include "engines/explicit_jobs.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "base/budget_use.hpp"
#include "engines/evidence.hpp"
#include "explore/compile.hpp"
#include "kernel/interpreter.hpp"
#include "logic/check.hpp"

namespace lockstep::engines {
namespace {

/// The search of one job, or without one of the whole model for the properties themselves.
class JobSearch {
  public:
    JobSearch(const Job* job, Ledger& ledger, Budget& budget) : job_(job), ledger_(ledger), budget_(budget) {
        const Subject& subject = ledger.subject();
        if (job == nullptr) {
            checker_.emplace(*subject.system, *subject.semantics, ledger.properties(), budget, diagnostics_);
        } else {
            system_ = lts::relabelled(explore::compile(*job->slice.model), subject.relabelling);
            interpreted_ = lts::relabelled(kernel::interpret(job->slice.model), subject.relabelling);
            asked_ = job->asked();
            checker_.emplace(*system_, *interpreted_, asked_, budget, diagnostics_, logic::Guesses::as_choices);
        }
        is_settled_.resize(job == nullptr ? ledger.properties().size() : asked_.size());
    }

    explore::Search& search() { return checker_->search(); }
    bool has_ended() const { return !checker_; }

    /// Once it has ended.
    const explore::Extent& extent() const { return extent_; }

    bool works_on(std::size_t property) const {
        for (std::size_t i = 0; checker_ && i < is_settled_.size(); ++i) {
            if (!is_settled_[i] && property_of(i) == property) {
                return true;
            }
        }
        return false;
    }

    /// Goes on until it has more states than this, or has come to this depth, or has ended.
    void advance_past(std::uint64_t states, std::size_t depth = SIZE_MAX) {
        if (has_ended()) {
            return;
        }
        const std::optional<std::string> stopped = until_stopped([&] {
            const auto has_room = [&] { return search().states() <= states && search().expanded_layers() < depth; };
            for (settle(); !checker_->is_done() && has_room(); settle()) {
                checker_->advance();
            }
        });
        if (stopped || checker_->is_done()) {
            end(stopped);
        }
    }

    /// Enters what its states decide, and gives back their memory.
    void end(const std::optional<std::string>& stopped) {
        drop_closed();
        checker_->conclude();
        const std::optional<std::string> late = until_stopped([&] { settle(true); });
        ledger_.warn(job_, diagnostics_.take());
        extent_ = search().extent(stopped ? stopped : late);
        checker_.reset();
    }

  private:
    std::size_t property_of(std::size_t i) const { return job_ != nullptr ? job_->questions[i].property : i; }

    void drop_closed() {
        for (std::size_t i = 0; i < is_settled_.size(); ++i) {
            if (!is_settled_[i] && !checker_->is_done(i) && !ledger_.is_open(property_of(i))) {
                is_settled_[i] = true;
                checker_->drop(i);
            }
        }
    }

    void settle(bool is_last = false) {
        drop_closed();
        for (std::size_t i = 0; i < is_settled_.size(); ++i) {
            if (is_settled_[i] || !(is_last || checker_->is_done(i))) {
                continue;
            }
            if (job_ == nullptr) {
                ledger_.enter(i, checker_->result(i), search().complete());
            } else {
                ledger_.enter(Engine::explicit_, *job_, job_->questions[i],
                              as_answer(checker_->result(i), system_->signature().labels), budget_);
            }
            is_settled_[i] = true;
        }
    }

    const Job* job_;
    Ledger& ledger_;
    Budget& budget_;
    std::shared_ptr<const lts::System> system_;
    std::shared_ptr<const lts::System> interpreted_;
    std::vector<logic::Property> asked_;
    Diagnostics diagnostics_;
    std::optional<logic::Checker> checker_;
    std::vector<bool> is_settled_;
    explore::Extent extent_;
};

std::uint64_t head_start_of(const Ledger& ledger) {
    return ledger.request().head_start_for(ledger.subject().system->signature());
}

bool needs_whole(const Ledger& ledger, const std::list<JobSearch>& slices) {
    for (std::size_t property = 0; property < ledger.properties().size(); ++property) {
        if (ledger.is_open(property) &&
            std::ranges::none_of(slices, [&](const JobSearch& slice) { return slice.works_on(property); })) {
            return true;
        }
    }
    return false;
}

/// Takes the slices as deep as the whole model has been searched, and tells whether together they are clearly smaller.
bool slices_pay(JobSearch& whole, std::list<JobSearch>& slices) {
    if (whole.has_ended() || whole.search().expanded_layers() == 0) {
        return true;
    }
    std::uint64_t states = 0;
    for (JobSearch& slice : slices) {
        slice.advance_past(UINT64_MAX, whole.search().expanded_layers());
        states += slice.has_ended() ? 0 : slice.search().states();
    }
    return states <= whole.search().states() / 4 * 3;
}

/// The slices get as many states each, so that one without an end keeps no other from its answer. While the whole model
/// is searched anyway, they get only a small share.
void take_turns(JobSearch& whole, std::list<JobSearch>& slices, const Ledger& ledger) {
    constexpr std::uint64_t share_of_whole = 32;
    const bool do_slices_pay = slices_pay(whole, slices);
    std::uint64_t turn = head_start_of(ledger);
    while (!std::ranges::all_of(slices, &JobSearch::has_ended) || (!whole.has_ended() && ledger.has_open())) {
        turn = 2 * turn + 1;
        const bool whole_leads = !whole.has_ended() && (!do_slices_pay || needs_whole(ledger, slices));
        for (JobSearch& slice : slices) {
            slice.advance_past(whole_leads ? turn / (share_of_whole * slices.size()) : turn);
        }
        if (whole_leads && ledger.has_open()) {
            whole.advance_past(turn);
        }
    }
}

}  // namespace

explore::Extent answer_explicitly(Ledger& ledger, Budget& budget, std::function<void()> on_growth) {
    const BudgetUse use(budget);
    JobSearch whole(nullptr, ledger, budget);
    whole.search().when_past(head_start_of(ledger), std::move(on_growth));
    whole.advance_past(head_start_of(ledger));

    std::list<JobSearch> slices;
    std::optional<std::string> stopped = until_stopped([&] {
        if (!ledger.has_open()) {
            return;
        }
        for (const Job& job : ledger.jobs()) {
            if (job.dropped) {
                budget.poll();
                slices.emplace_back(&job, ledger, budget);
            }
        }
        take_turns(whole, slices, ledger);
    });

    const bool was_last = whole.has_ended();
    if (!was_last) {
        whole.end(stopped);
    }
    for (const JobSearch& slice : slices) {
        stopped = stopped ? stopped : slice.extent().stopped;
    }
    explore::Extent extent = was_last ? whole.extent() : explore::Extent();
    extent.stopped = stopped ? stopped : extent.stopped;
    return extent;
}

}  // namespace lockstep::engines
