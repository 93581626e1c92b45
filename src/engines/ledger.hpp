#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engines/engines.hpp"
#include "engines/jobs.hpp"
#include "symbolic/task.hpp"

namespace lockstep::engines {

/// What the engines of one check share: the model, the jobs, and all that has been found. The first verdict on a
/// property stands. Any thread may use it.
class Ledger {
  public:
    /// Cancels `explicit_budget` when another engine gives the last verdict.
    Ledger(Subject subject, std::span<const logic::Property> properties, const Request& request,
           std::shared_ptr<Budget> explicit_budget);

    const Subject& subject() const { return subject_; }
    const Request& request() const { return request_; }
    std::span<const logic::Property> properties() const { return properties_; }

    /// Planned when they are first needed. They leave out the properties that were closed by then.
    const std::vector<Job>& jobs();

    bool is_open(std::size_t property) const;
    bool has_open() const;

    /// A verdict closes the property, and so does a result that `is_final`. Throws `logic_error` if verdicts differ.
    void enter(std::size_t property, logic::Result result, bool is_final = false);

    /// Confirms an answer and enters it. False if the question must be asked of the whole model instead.
    bool enter(Engine engine, const Job& job, const Question& question, const symbolic::Answer& answer, Budget& budget);

    void warn(const Job* job, std::vector<Diagnostic> warnings);
    void measure(explore::Extent extent);

    Engine last_to_close() const;
    std::optional<explore::Extent> measured() const;
    std::vector<Diagnostic> warnings() const;

    /// The verdict, or else what the engines had to say. It does not point to its property.
    logic::Result result(std::size_t property) const;

  private:
    struct Entry {
        std::optional<logic::Result> closed;
        std::map<Engine, logic::Result> attempts;
    };

    Subject subject_;
    std::vector<logic::Property> properties_;
    Request request_;
    std::shared_ptr<Budget> explicit_budget_;

    std::mutex planning_;
    std::optional<std::vector<Job>> jobs_;

    mutable std::mutex mutex_;
    std::vector<Entry> entries_;
    std::size_t open_;
    Engine last_to_close_ = Engine::explicit_;
    std::optional<explore::Extent> measured_;
    std::vector<Diagnostic> warnings_;
};

}  // namespace lockstep::engines
