#include <mpi.h>

#include <limits>
#include <stdexcept>
#include <vector>

#include "base/transport.hpp"

namespace lockstep {
namespace {

int length_of(std::size_t words) {
    if (words > std::numeric_limits<int>::max()) {
        throw std::length_error("a message is too long for MPI");
    }
    return static_cast<int>(words);
}

/// No call's result is looked at, since by default a failure ends all ranks.
class MpiTransport final : public Transport {
  public:
    MpiTransport() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }

    unsigned rank() const override { return rank_; }
    unsigned size() const override { return size_; }

    void swap_parts(std::span<const std::uint64_t> sent, std::span<std::uint64_t> received) override {
        const int part = length_of(sent.size() / size_);
        MPI_Ialltoall(sent.data(), part, MPI_UINT64_T, received.data(), part, MPI_UINT64_T, MPI_COMM_WORLD,
                      &requests_.emplace_back());
    }

    void send(unsigned to, std::span<const std::uint64_t> words) override {
        MPI_Isend(words.data(), length_of(words.size()), MPI_UINT64_T, static_cast<int>(to), 0, MPI_COMM_WORLD,
                  &requests_.emplace_back());
    }

    void receive(unsigned from, std::span<std::uint64_t> words) override {
        MPI_Irecv(words.data(), length_of(words.size()), MPI_UINT64_T, static_cast<int>(from), 0, MPI_COMM_WORLD,
                  &requests_.emplace_back());
    }

    bool is_done() override {
        int done = 0;
        MPI_Testall(length_of(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
        if (done != 0) {
            requests_.clear();
        }
        return done != 0;
    }

    void close() override { MPI_Finalize(); }

  private:
    int rank_ = 0;
    int size_ = 1;
    std::vector<MPI_Request> requests_;
};

}  // namespace
}  // namespace lockstep

extern "C" lockstep::Transport* lockstep_open_mpi() { return new lockstep::MpiTransport(); }
