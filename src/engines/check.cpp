#include <algorithm>
#include <utility>

#include "engines/engines.hpp"
#include "engines/explicit_jobs.hpp"
#include "engines/symbolic_jobs.hpp"
#include "engines/workers.hpp"
#include "logic/check.hpp"
#include "logic/vacuity.hpp"

namespace lockstep::engines {
namespace {

void start(Engine engine, const std::shared_ptr<Ledger>& ledger, Workers& workers,
           std::chrono::milliseconds delay = {}) {
    workers.start(engine, [engine, ledger](Budget& budget) { answer_symbolically(engine, *ledger, budget); }, delay);
}

explore::Extent race(const std::shared_ptr<Ledger>& ledger, Workers& workers) {
    bool has_company = false;
    const auto call_others = [&] {
        if (!std::exchange(has_company, true)) {
            start(Engine::bdd, ledger, workers);
            start(Engine::smt, ledger, workers, ledger->request().smt_delay);
        }
    };
    explore::Extent extent = answer_explicitly(*ledger, *workers.explicit_budget(), call_others);
    if (ledger->has_open()) {
        workers.end_explicit_search();
        call_others();
    }
    const std::optional<std::string> stopped = workers.wait([&] { return !ledger->has_open(); });
    if (!ledger->has_open()) {
        workers.let_finish(ledger->last_to_close());
    } else if (stopped) {
        extent.stopped = stopped;
    }
    return extent;
}

/// Counts of a part of the state space say nothing about the answers that came from elsewhere.
explore::Extent extent_to_report(explore::Extent own, const Ledger& ledger, std::span<const logic::Result> results) {
    const auto is_own = [](const logic::Result& result) {
        return result.engine == Engine::explicit_ && !result.dropped;
    };
    if (std::ranges::all_of(results, is_own)) {
        return own;
    }
    const bool is_cut_short = ledger.has_open() && own.stopped;
    explore::Extent extent = own.complete ? own : ledger.measured().value_or(is_cut_short ? own : explore::Extent());
    extent.stopped = is_cut_short ? own.stopped : std::nullopt;
    return extent;
}

}  // namespace

logic::Findings check(const Subject& subject, std::span<const logic::Property> properties, const Request& request,
                      Budget& budget, Diagnostics& diagnostics) {
    if (request.venue) {
        return logic::check_at(request.venue, *subject.system, *subject.semantics, properties, budget, diagnostics);
    }
    if (!subject.kernel || (request.engine == Engine::explicit_ && !request.slices)) {
        return logic::check(*subject.system, *subject.semantics, properties, budget, diagnostics);
    }
    Workers workers(budget);
    const auto ledger = std::make_shared<Ledger>(subject, properties, request, workers.explicit_budget());
    explore::Extent extent;
    if (!request.engine) {
        extent = race(ledger, workers);
    } else if (request.engine == Engine::explicit_) {
        extent = answer_explicitly(*ledger, *workers.explicit_budget(), [] {});
    } else {
        for (const logic::Property& property : properties) {
            logic::warn_of_missing_actions(property, subject.system->signature(), diagnostics);
        }
        workers.end_explicit_search();
        start(*request.engine, ledger, workers);
        extent.stopped = workers.wait([] { return false; });
    }

    for (const Diagnostic& warning : ledger->warnings()) {
        diagnostics.warning(warning.location, warning.message, warning.hint);
    }
    logic::Findings findings;
    for (const logic::Property& property : properties) {
        findings.results.push_back(ledger->result(findings.results.size()));
        findings.results.back().property = &property;
    }
    findings.extent = extent_to_report(std::move(extent), *ledger, findings.results);
    findings.drop_implicit_passes();
    return findings;
}

}  // namespace lockstep::engines
