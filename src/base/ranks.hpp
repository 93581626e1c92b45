#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/packet.hpp"
#include "base/transport.hpp"
#include "base/verdict.hpp"

namespace lockstep {

/// Processes that do one job in step: each makes the same calls of `exchange` and `gather`, in the same order.
///
/// A rank that cannot go on takes part in the others' next exchange with a notice, so none is left waiting. That
/// exchange throws `Stopped`, or `InputError` if that was the cause. It also throws `Stopped` if a rank stays silent
/// well past an interrupt or the current budget's time limit. One thread only.
class Ranks {
  public:
    /// This process alone.
    Ranks();
    explicit Ranks(std::unique_ptr<Transport> transport);

    /// Joins the processes that `mpirun` started. Throws `InputError` if Lockstep was built without MPI.
    static std::unique_ptr<Ranks> join();

    unsigned rank() const { return rank_; }
    unsigned size() const { return size_; }
    bool is_first() const { return rank_ == 0; }

    /// Sends `sent[i]` to rank i, and returns what each rank sent here. That is valid until the next call.
    std::span<const PacketView> exchange(std::span<const PacketView> sent);

    /// The same with one packet for all.
    std::span<const PacketView> gather(Packet packet);

    /// Whether all ranks gave the same.
    bool agree_on(Packet packet);

    /// Stops the others in their next exchange, unless one of them was first. All are then in step again.
    void call_off(const std::string& reason);

    /// What the others are to hear when this rank leaves.
    void give_cause(const std::string& stopped);
    void give_cause(const InputError& error);

    /// Ends this rank's part in the work, and with it the others' parts.
    void leave();

    /// Leaves, and waits for the first rank's verdict, which is that of all. It is `inconclusive` if that is lost.
    Verdict close(Verdict own);

  private:
    enum class Status : std::uint8_t { working, called_off, left };

    /// Returns the gravest status of any rank.
    Status transfer(Status own, std::span<const PacketView> sent);
    std::vector<PacketView> for_each_rank(Packet packet);
    void wait();
    [[noreturn]] void heed(Status status) const;

    std::unique_ptr<Transport> transport_;
    unsigned rank_;
    unsigned size_;
    Packet headers_sent_;  // for each rank, a status and a length
    Packet headers_received_;
    Packet for_all_;
    std::vector<Packet> inboxes_;
    std::vector<PacketView> received_;
    Packet cause_;
    Status status_ = Status::working;  // the gravest so far
    bool is_lost_ = false;             // a transfer was broken off
    std::optional<std::chrono::steady_clock::time_point> time_limit_;
};

}  // namespace lockstep
