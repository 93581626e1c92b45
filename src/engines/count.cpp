#include <mutex>
#include <utility>

#include "base/budget_use.hpp"
#include "engines/engines.hpp"
#include "engines/workers.hpp"
#include "explore/search.hpp"
#include "logic/unused_rules.hpp"
#include "symbolic/task.hpp"

namespace lockstep::engines {
namespace {

/// Takes the counts and warnings of the BDD engine.
class Tally : public symbolic::Board {
  public:
    bool is_open(std::size_t /*property*/) override { return false; }
    void post(std::size_t /*property*/, symbolic::Answer /*answer*/) override {}

    void warn(std::vector<Diagnostic> warnings) override {
        const std::scoped_lock lock(mutex_);
        std::ranges::move(warnings, std::back_inserter(warnings_));
    }

    void measure(explore::Extent extent) override {
        const std::scoped_lock lock(mutex_);
        extent_ = std::move(extent);
    }

    explore::Extent hand_over(Diagnostics& diagnostics) {
        const std::scoped_lock lock(mutex_);
        for (const Diagnostic& warning : warnings_) {
            diagnostics.warning(warning.location, warning.message, warning.hint);
        }
        return extent_;
    }

  private:
    std::mutex mutex_;
    explore::Extent extent_;
    std::vector<Diagnostic> warnings_;
};

explore::Extent count_explicitly(const lts::System& system, std::uint64_t head_start, std::function<void()> on_growth,
                                 Budget& budget, Diagnostics& diagnostics, explore::Venue venue = {}) {
    const BudgetUse use(budget);
    explore::Search search(system, budget, {}, explore::Keep::states, venue);
    search.when_past(head_start, std::move(on_growth));
    const std::optional<std::string> stopped = until_stopped([&] { search.finish(); });
    logic::warn_of_unused_rules(search, diagnostics);
    return search.extent(stopped);
}

}  // namespace

Census count(const Subject& subject, const Request& request, Budget& budget, Diagnostics& diagnostics) {
    if (!subject.kernel || request.engine == Engine::explicit_ || request.venue) {
        return {count_explicitly(*subject.system, UINT64_MAX, nullptr, budget, diagnostics, request.venue)};
    }
    Workers workers(budget);
    const auto tally = std::make_shared<Tally>();
    bool has_company = false;
    const auto call_bdds = [&] {
        if (!std::exchange(has_company, true)) {
            workers.start(Engine::bdd, [task = symbolic::Task{subject.kernel, subject.relabelling}, tally,
                                        rival = workers.explicit_budget()](Budget& own) {
                symbolic::explore_with_bdds(task, *tally, own);
                rival->cancel();
            });
        }
    };
    Census census{.engine = request.engine.value_or(Engine::explicit_)};
    if (!request.engine) {
        census.extent = count_explicitly(*subject.system, request.head_start_for(subject.system->signature()),
                                         call_bdds, *workers.explicit_budget(), diagnostics);
        if (census.extent.complete) {
            return census;
        }
    }
    workers.end_explicit_search();
    call_bdds();
    const std::optional<std::string> stopped = workers.wait([] { return false; });
    if (explore::Extent extent = tally->hand_over(diagnostics); extent.states || !stopped) {
        census = {std::move(extent), Engine::bdd};
    }
    if (!census.extent.complete || !census.extent.transitions) {
        census.extent.stopped = stopped ? stopped : census.extent.stopped;
    }
    return census;
}

}  // namespace lockstep::engines
