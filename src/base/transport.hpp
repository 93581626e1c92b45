#pragma once

#include <cstdint>
#include <span>

namespace lockstep {

/// Moves words between processes. The calls start their work and return; the memory is in use until `is_done`.
/// Messages from one process to another arrive in order. One thread only.
class Transport {
  public:
    virtual ~Transport() = default;

    virtual unsigned rank() const = 0;
    virtual unsigned size() const = 0;

    /// Every rank calls this, with `size()` equal parts each way: part i goes to, and comes from, rank i.
    virtual void swap_parts(std::span<const std::uint64_t> sent, std::span<std::uint64_t> received) = 0;
    virtual void send(unsigned to, std::span<const std::uint64_t> words) = 0;
    virtual void receive(unsigned from, std::span<std::uint64_t> words) = 0;

    /// Whether all that was started has ended.
    virtual bool is_done() = 0;

    /// Every rank calls this last. A process that ends without it takes the others with it.
    virtual void close() = 0;
};

/// The function `lockstep_open_mpi` of the module `mpi`. The caller owns the result.
using OpenTransport = Transport*();

}  // namespace lockstep
