#include "base/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "base/budget_use.hpp"
#include "base/interrupt.hpp"
#include "base/module.hpp"

namespace lockstep {
namespace {

using namespace std::chrono_literals;

/// `mpirun` kills a second after its signal, and by then the answer must be out.
constexpr auto patience_after_interrupt = 600ms;

/// The others may have a checkpoint to write.
constexpr auto patience_after_time_limit = 10s;

/// A rank sends nothing to itself but its header.
class Solitude final : public Transport {
  public:
    unsigned rank() const override { return 0; }
    unsigned size() const override { return 1; }
    void swap_parts(PacketView sent, std::span<std::uint64_t> received) override {
        std::ranges::copy(sent, received.begin());
    }
    void send(unsigned /*to*/, PacketView /*words*/) override {}
    void receive(unsigned /*from*/, std::span<std::uint64_t> /*words*/) override {}
    bool is_done() override { return true; }
    void close() override {}
};

enum class Cause : std::uint8_t { stop, error };

Packet cause_of_stop(const std::string& reason) {
    return Packer().number(static_cast<int>(Cause::stop)).text(reason).packet;
}

[[noreturn]] void throw_cause(unsigned rank, PacketView cause) {
    Unpacker in(cause);
    if (in.number() == static_cast<int>(Cause::stop)) {
        throw Stopped(in.text());
    }
    Diagnostic error{.file = in.text(), .message = fmt::format("{} (on rank {})", in.text(), rank), .hint = in.text()};
    if (!in.is_at_end()) {
        const std::string name = in.text();
        error.location = {Source::from_text(name, in.text()), in.number(), in.number()};
    }
    throw InputError({std::move(error)});
}

std::optional<Budget::Clock::time_point> current_time_limit() {
    const Budget* const budget = budget_in_use();
    if (budget == nullptr || !budget->limits().timeout) {
        return std::nullopt;
    }
    const std::chrono::duration<double> left(std::min(budget->limits().timeout->count() - budget->seconds(), 1e9));
    return Budget::Clock::now() + std::chrono::duration_cast<Budget::Clock::duration>(left);
}

}  // namespace

Ranks::Ranks() : Ranks(std::make_unique<Solitude>()) {}

Ranks::Ranks(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)),
      rank_(transport_->rank()),
      size_(transport_->size()),
      headers_sent_(std::size_t{2} * size_),
      headers_received_(headers_sent_.size()),
      inboxes_(size_),
      received_(size_) {}

std::unique_ptr<Ranks> Ranks::join() {
    auto* const open = reinterpret_cast<OpenTransport*>(from_module("mpi", "lockstep_open_mpi", "a run under mpirun"));
    return std::make_unique<Ranks>(std::unique_ptr<Transport>(open()));
}

std::span<const PacketView> Ranks::exchange(std::span<const PacketView> sent) {
    if (is_lost_ || status_ == Status::left) {
        throw Stopped("since a rank has ended");
    }
    if (const Status status = transfer(Status::working, sent); status != Status::working) {
        heed(status);
    }
    return received_;
}

std::span<const PacketView> Ranks::gather(Packet packet) { return exchange(for_each_rank(std::move(packet))); }

bool Ranks::agree_on(Packet packet) {
    return std::ranges::all_of(gather(std::move(packet)),
                               [&](PacketView theirs) { return std::ranges::equal(theirs, for_all_); });
}

void Ranks::call_off(const std::string& reason) {
    if (!is_lost_ && status_ == Status::working) {
        until_stopped([&] { transfer(Status::called_off, for_each_rank(cause_of_stop(reason))); });
    }
}

void Ranks::give_cause(const std::string& stopped) { cause_ = cause_of_stop(stopped); }

void Ranks::give_cause(const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    Packer out;
    out.number(static_cast<int>(Cause::error)).text(first.file).text(first.message).text(first.hint);
    if (const Location& at = first.location) {
        out.text(at.source->name()).text(at.source->text()).number(at.begin).number(at.end);
    }
    cause_ = std::move(out.packet);
}

void Ranks::leave() {
    if (!is_lost_ && status_ != Status::left) {
        until_stopped([&] { transfer(Status::left, for_each_rank(cause_)); });
    }
}

Verdict Ranks::close(Verdict own) {
    if (!is_first()) {
        time_limit_.reset();  // the first may have much left to do, and keeps its own
    }
    leave();
    if (is_lost_ || until_stopped([&] { transfer(Status::left, for_each_rank({static_cast<std::uint64_t>(own)})); })) {
        return is_first() ? own : Verdict::inconclusive;
    }
    transport_->close();
    return static_cast<Verdict>(received_.front().front());
}

std::vector<PacketView> Ranks::for_each_rank(Packet packet) {
    for_all_ = std::move(packet);
    std::vector<PacketView> views(size_, for_all_);
    return views;
}

Ranks::Status Ranks::transfer(Status own, std::span<const PacketView> sent) {
    is_lost_ = true;  // unless this returns
    time_limit_ = time_limit_ ? time_limit_ : current_time_limit();
    for (std::size_t other = 0; other < size_; ++other) {
        headers_sent_[2 * other] = static_cast<std::uint64_t>(own);
        headers_sent_[2 * other + 1] = sent[other].size();
    }
    transport_->swap_parts(headers_sent_, headers_received_);
    wait();

    Status gravest = own;
    received_[rank_] = sent[rank_];
    for (std::size_t distance = 1; distance < size_; ++distance) {  // so that not all start with the same rank
        const std::size_t other = (rank_ + distance) % size_;
        const std::size_t length = headers_received_[2 * other + 1];
        Packet& inbox = inboxes_[other];
        inbox.resize(std::max(inbox.size(), length));
        received_[other] = {inbox.data(), length};
        if (length > 0) {
            transport_->receive(other, {inbox.data(), length});
        }
        if (!sent[other].empty()) {
            transport_->send(other, sent[other]);
        }
        gravest = std::max(gravest, static_cast<Status>(headers_received_[2 * other]));
    }
    wait();
    is_lost_ = false;
    status_ = std::max(status_, gravest);
    return gravest;
}

/// A short wait is spent awake, and a long one leaves the processor to the ranks that have work.
void Ranks::wait() {
    const auto start = Budget::Clock::now();
    std::optional<Budget::Clock::time_point> interrupt;
    while (!transport_->is_done()) {
        const auto now = Budget::Clock::now();
        if (now - start < 20ms) {
            std::this_thread::yield();
            continue;
        }
        std::this_thread::sleep_for(now - start < 1s ? 100us : 2000us);
        interrupt = is_interrupted() ? interrupt.value_or(now) : interrupt;
        if (now - interrupt.value_or(now) > patience_after_interrupt ||
            now - std::max(start, time_limit_.value_or(now)) > patience_after_time_limit) {
            throw Stopped("since a rank does not answer");
        }
    }
}

void Ranks::heed(Status status) const {
    std::optional<unsigned> silent;
    for (unsigned other = 0; other < size_; ++other) {
        if (headers_received_[std::size_t{2} * other] == static_cast<std::uint64_t>(status)) {
            if (!received_[other].empty()) {
                throw_cause(other, received_[other]);
            }
            silent = silent.value_or(other);
        }
    }
    throw Stopped(fmt::format("since rank {} has ended", silent.value()));
}

}  // namespace lockstep
