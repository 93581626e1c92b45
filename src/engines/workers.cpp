#include "engines/workers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>

#include "base/budget_use.hpp"
#include "engines/engines.hpp"

namespace lockstep::engines {
namespace {

using namespace std::chrono_literals;

constexpr auto nap = 500us;

/// How long an engine has, after a limit, to tell how far it came.
constexpr auto last_words = 100ms;

std::atomic<unsigned> running = 0;

Limits without_max_states(Limits limits) {
    limits.max_states.reset();
    return limits;
}

}  // namespace

bool has_stragglers() { return running > 0; }

struct Workers::Worker {
    Worker(Engine engine, Work work, const Budget& whole)
        : engine(engine),
          work(std::move(work)),
          budget(whole, without_max_states(whole.limits()), [this](const std::string& text) {
              const std::scoped_lock lock(mutex);
              progress = text;
          }) {}

    Engine engine;
    Work work;
    Budget budget;

    std::mutex mutex;
    std::string progress;

    std::atomic<bool> has_ended = false;  // the rest may be read from then on
    std::optional<std::string> stopped;
    std::exception_ptr failure;
};

Workers::Workers(Budget& whole)
    : whole_(whole), explicit_budget_(std::make_shared<Budget>(whole, whole.limits(), [this](const std::string& text) {
          whole_.poll([&] { return progress(text); });
      })) {}

Workers::~Workers() {
    for (const auto& worker : workers_) {
        worker->budget.cancel();
    }
}

void Workers::start(Engine engine, Work work) {
    const std::scoped_lock lock(mutex_);
    launch(workers_.emplace_back(std::make_shared<Worker>(engine, std::move(work), whole_)));
}

void Workers::launch(const std::shared_ptr<Worker>& worker) {
    const auto run = [](std::shared_ptr<Worker> self, std::shared_ptr<Budget> explicit_budget) {
        try {
            const BudgetUse use(self->budget);
            self->stopped = until_stopped([&] { self->work(self->budget); });
        } catch (...) {
            self->failure = std::current_exception();
        }
        self->has_ended = true;
        if (self->failure) {
            explicit_budget->cancel();
        }
        self.reset();
        explicit_budget.reset();
        --running;
    };
    ++running;
    try {
        std::thread(run, worker, explicit_budget_).detach();
    } catch (const std::system_error&) {
        --running;
        worker->stopped = "because the system refused a thread";
        worker->has_ended = true;
    }
}

void Workers::revive() {
    for (auto& worker : workers_) {
        if (worker->has_ended && worker->stopped) {
            worker = std::make_shared<Worker>(worker->engine, worker->work, whole_);
            launch(worker);
        }
    }
}

std::string Workers::progress(std::string text) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& worker : workers_) {
        const std::scoped_lock own_lock(worker->mutex);
        if (!worker->has_ended) {
            text += fmt::format("{}{}{}{}", text.empty() ? "" : "; ", name_of(worker->engine),
                                worker->progress.empty() ? "" : ": ", worker->progress);
        }
    }
    return text;
}

std::optional<std::string> Workers::wait(const std::function<bool()>& is_over) {
    const auto has_ended = [](const auto& worker) { return worker->has_ended.load(); };
    const auto has_failed = [](const auto& worker) { return worker->has_ended && worker->failure; };
    std::optional<std::string> stopped = until_stopped([&] {
        while (!is_over() && !std::ranges::all_of(workers_, has_ended) && std::ranges::none_of(workers_, has_failed)) {
            whole_.poll([&] { return progress({}); });
            std::this_thread::sleep_for(nap);
        }
    });
    if (stopped) {
        std::ranges::for_each(workers_, [](const auto& worker) { worker->budget.cancel(); });
        wait_briefly(std::nullopt, last_words);
    }
    for (const auto& worker : workers_) {
        if (has_failed(worker)) {
            std::rethrow_exception(worker->failure);
        }
        if (!stopped && worker->has_ended) {
            stopped = worker->stopped;
        }
    }
    return stopped;
}

void Workers::let_finish(Engine engine) {
    for (const auto& worker : workers_) {
        if (worker->engine != engine) {
            worker->budget.cancel();
        }
    }
    wait_briefly(engine, last_words + std::chrono::duration<double>(whole_.seconds() / 4));
}

void Workers::wait_briefly(std::optional<Engine> engine, std::chrono::duration<double> patience) const {
    const auto until = Budget::Clock::now() + patience;
    for (const auto& worker : workers_) {
        while (engine.value_or(worker->engine) == worker->engine && !worker->has_ended &&
               Budget::Clock::now() < until) {
            std::this_thread::sleep_for(nap);
        }
    }
}

}  // namespace lockstep::engines
