#include "engines/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "engines/evidence.hpp"

namespace lockstep::engines {

Ledger::Ledger(Subject subject, std::span<const logic::Property> properties, const Request& request,
               std::shared_ptr<Budget> explicit_budget)
    : subject_(std::move(subject)),
      properties_(properties.begin(), properties.end()),
      request_(request),
      explicit_budget_(std::move(explicit_budget)),
      entries_(properties.size()),
      open_(properties.size()) {}

const std::vector<Job>& Ledger::jobs() {
    const std::scoped_lock lock(planning_);
    if (jobs_) {
        return *jobs_;
    }
    std::vector<Question> questions;
    for (std::size_t i = 0; i < properties_.size(); ++i) {
        if (is_open(i)) {
            std::ranges::move(questions_for(i, properties_[i], subject_.system->signature()),
                              std::back_inserter(questions));
        }
    }
    return jobs_.emplace(request_.slices ? plan_jobs(subject_, std::move(questions))
                                         : std::vector{whole_job(subject_, std::move(questions))});
}

bool Ledger::is_open(std::size_t property) const {
    const std::scoped_lock lock(mutex_);
    return !entries_[property].closed;
}

bool Ledger::has_open() const {
    const std::scoped_lock lock(mutex_);
    return open_ > 0;
}

void Ledger::enter(std::size_t property, logic::Result result, bool is_final) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[property];
    if (entry.closed) {
        if (entry.closed->holds && result.holds && entry.closed->holds != result.holds) {
            throw std::logic_error(fmt::format("the engines {} and {} disagree on {}", name_of(entry.closed->engine),
                                               name_of(result.engine), in_quotes(properties_[property].name)));
        }
    } else if (result.holds || is_final) {
        last_to_close_ = result.engine;
        entry.closed = std::move(result);
        if (--open_ == 0 && last_to_close_ != Engine::explicit_) {
            explicit_budget_->cancel();
        }
    } else if (logic::Result& attempt = entry.attempts[result.engine];
               !attempt.run && (!result.reason.empty() || result.depth > attempt.depth)) {
        attempt = std::move(result);
    }
}

bool Ledger::enter(Engine engine, const Job& job, const Question& question, const symbolic::Answer& answer,
                   Budget& budget) {
    std::optional<logic::Result> result = confirm_answer(answer, question.asked, job.slice, subject_, budget);
    if (result) {
        result->engine = engine;
        result->dropped = job.dropped;
        enter(question.property,
              conclude(std::move(*result), question, properties_[question.property], *subject_.semantics));
    }
    return result.has_value();
}

/// A slice has the guards of its commands and the premises of its properties in full, so its warnings are true.
/// Those about the questions for a model with unknowns need not be.
void Ledger::warn(const Job* job, std::vector<Diagnostic> warnings) {
    if (job == nullptr || !subject_.kernel->traits.guessed) {
        const std::scoped_lock lock(mutex_);
        std::ranges::move(warnings, std::back_inserter(warnings_));
    }
}

void Ledger::measure(explore::Extent extent) {
    const std::scoped_lock lock(mutex_);
    measured_ = std::move(extent);
}

Engine Ledger::last_to_close() const {
    const std::scoped_lock lock(mutex_);
    return last_to_close_;
}

std::optional<explore::Extent> Ledger::measured() const {
    const std::scoped_lock lock(mutex_);
    return measured_;
}

std::vector<Diagnostic> Ledger::warnings() const {
    const std::scoped_lock lock(mutex_);
    return warnings_;
}

logic::Result Ledger::result(std::size_t property) const {
    const std::scoped_lock lock(mutex_);
    const Entry& entry = entries_[property];
    if (entry.closed) {
        return *entry.closed;
    }
    const auto worth = [](const logic::Result& result) {
        return result.run ? 3 : result.depth ? 2 : result.reason.empty() ? 0 : 1;
    };
    logic::Result best{.engine = request_.engine.value_or(Engine::explicit_)};
    for (const auto& [engine, attempt] : entry.attempts) {
        // That one engine cannot take the property does not explain why another was cut short.
        if (worth(attempt) > worth(best) && (request_.engine || engine == Engine::explicit_ || worth(attempt) > 1)) {
            best = attempt;
        }
    }
    return best;
}

}  // namespace lockstep::engines
