#include "base/reading_sum.hpp"

#include <stdexcept>
#include <utility>

namespace lockstep {
namespace {

thread_local ReadingSum* current_sum = nullptr;

}  // namespace

ReadingSum::ReadingSum() : outer_(std::exchange(current_sum, this)) {}

ReadingSum::~ReadingSum() { current_sum = outer_; }

std::uint64_t ReadingSum::so_far() {
    if (current_sum == nullptr) {
        throw std::logic_error("what was read has not been summed up");
    }
    return current_sum->checksum_.value();
}

void ReadingSum::note(std::string_view piece) {
    if (ReadingSum* const sum = current_sum) {
        sum->bytes_ += piece.size();
        sum->checksum_.add(piece);
        if (piece.empty()) {
            sum->checksum_.add(std::span(&sum->bytes_, 1));
        }
    }
}

}  // namespace lockstep
