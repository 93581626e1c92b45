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
constexpr auto doze = 5ms;

/// How long an engine has, after a limit, to tell how far it came.
constexpr auto last_words = 100ms;

std::atomic<unsigned> running = 0;

Limits limits_of_worker(const Budget& whole, bool gives_way) {
    Limits limits = whole.limits();
    limits.max_states.reset();
    if (gives_way) {
        limits.max_memory = whole.memory_limit() / 2;
    }
    return limits;
}

}  // namespace

bool has_stragglers() { return running > 0; }

struct Workers::Worker {
    Worker(Engine engine, Work work, const Budget& whole, bool gives_way)
        : engine(engine),
          gives_way(gives_way),
          work(std::move(work)),
          budget(whole, limits_of_worker(whole, gives_way), [this](const std::string& text) {
              const std::scoped_lock lock(mutex);
              progress = text;
          }) {}

    bool has_given_way() const { return has_ended && gives_way && stopped; }

    Engine engine;
    bool gives_way;
    Work work;
    Budget budget;
    std::atomic<Budget::Clock::time_point> begin{};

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

void Workers::start(Engine engine, Work work, std::chrono::milliseconds delay) {
    const std::scoped_lock lock(mutex_);
    workers_.push_back(std::make_shared<Worker>(engine, std::move(work), whole_, !is_explicit_over_));
    workers_.back()->begin = is_explicit_over_ ? Budget::Clock::time_point() : Budget::Clock::now() + delay;
    launch(workers_.back());
}

void Workers::launch(const std::shared_ptr<Worker>& worker) {
    const auto run = [](std::shared_ptr<Worker> self, std::shared_ptr<Budget> explicit_budget) {
        try {
            const BudgetUse use(self->budget);
            self->stopped = until_stopped([&] {
                for (; Budget::Clock::now() < self->begin.load(); self->budget.poll()) {
                    std::this_thread::sleep_for(doze);
                }
                self->work(self->budget);
            });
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

void Workers::end_explicit_search() {
    is_explicit_over_ = true;
    std::ranges::for_each(workers_, [](const auto& worker) { worker->begin = Budget::Clock::time_point(); });
}

void Workers::revive() {
    for (auto& worker : workers_) {
        if (worker->has_given_way()) {
            worker = std::make_shared<Worker>(worker->engine, worker->work, whole_, false);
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
    const auto has_ended = [](const auto& worker) { return worker->has_ended && !worker->has_given_way(); };
    const auto has_failed = [](const auto& worker) { return worker->has_ended && worker->failure; };
    std::optional<std::string> stopped = until_stopped([&] {
        while (!is_over() && !std::ranges::all_of(workers_, has_ended) && std::ranges::none_of(workers_, has_failed)) {
            whole_.poll([&] { return progress({}); });
            revive();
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
        if (!stopped && has_ended(worker)) {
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
