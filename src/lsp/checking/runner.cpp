#include "lsp/checking/runner.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <utility>

#include "base/child.hpp"
#include "base/diagnostic.hpp"

namespace lockstep::lsp {
namespace {

constexpr std::size_t max_output_bytes = std::size_t{64} << 20;

/// Returns whether there was any. It closes the pipe at its end.
bool read_piece(Descriptor& pipe, std::string& text) {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = ::read(pipe.number(), buffer.data(), buffer.size());
    if (size == 0) {
        pipe = Descriptor();
    } else if (size > 0) {
        text.append(buffer.data(), size);
    }
    return size > 0;
}

std::optional<Runner::Outcome> run_job(const Runner::Job& job, const std::stop_token& stop) {
    constexpr int patience_ms = 10;
    const auto start = std::chrono::steady_clock::now();
    Child child(job.command);
    std::string output;
    while (!stop.stop_requested() && !job.cancelled.stop_requested()) {
        const std::optional<std::string> ending = child.ending();
        std::array pipes{pollfd{child.output.number(), POLLIN}, pollfd{child.errors.number(), POLLIN}};
        ::poll(pipes.data(), pipes.size(), ending ? 0 : patience_ms);
        std::string warnings;  // they are in the output too
        read_piece(child.errors, warnings);
        if (!read_piece(child.output, output) && ending) {
            return Runner::Outcome{std::move(output), *ending};
        }
        if (output.size() > max_output_bytes) {
            return Runner::Outcome{{}, "had too long an answer"};
        }
        if (std::chrono::steady_clock::now() - start > job.patience) {
            return Runner::Outcome{{}, "did not end in time"};
        }
    }
    return std::nullopt;
}

}  // namespace

void Runner::add(Job job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
}

void Runner::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
        const Job job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        try {
            if (auto outcome = job.cancelled.stop_requested() ? std::nullopt : run_job(job, stop)) {
                job.finish(std::move(*outcome));
            }
        } catch (const InputError& error) {
            job.finish({{}, std::string("failed: ") + error.what()});
        }
        lock.lock();
    }
}

}  // namespace lockstep::lsp
