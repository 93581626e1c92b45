#include "base/pages.hpp"

#include <absl/base/config.h>
#include <sys/mman.h>

#include <cstring>
#include <new>

namespace lockstep {
namespace {

constexpr std::size_t small_page = std::size_t{16} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;

void* checked(void* mapping) {
    if (mapping == MAP_FAILED) {
        throw std::bad_alloc();
    }
    return mapping;
}

void* fresh(std::size_t bytes) {
    return checked(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

}  // namespace

Pages::~Pages() {
    if (data_ != nullptr) {
        munmap(data_, size_);
    }
}

void Pages::grow(std::size_t bytes) {
    const std::size_t unit = bytes >= huge_page ? huge_page : small_page;
    bytes = (bytes + unit - 1) / unit * unit;
    if (bytes <= size_) {
        return;
    }
#if defined(__linux__) && !defined(ABSL_HAVE_THREAD_SANITIZER)  // which does not follow `mremap`
    data_ = data_ == nullptr ? fresh(bytes) : checked(mremap(data_, size_, bytes, MREMAP_MAYMOVE));
    if (unit == huge_page) {
        madvise(data_, bytes, MADV_HUGEPAGE);
    }
#else
    void* const old = std::exchange(data_, fresh(bytes));
    if (old != nullptr) {
        std::memcpy(data_, old, size_);
        munmap(old, size_);
    }
#endif
    size_ = bytes;
}

}  // namespace lockstep
