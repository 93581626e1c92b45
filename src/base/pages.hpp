#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace lockstep {

/// Zeroed memory straight from the system, on huge pages when large. A page costs nothing until it is written.
class Pages {
  public:
    Pages() = default;
    Pages(Pages&& other) noexcept { *this = std::move(other); }
    Pages& operator=(Pages&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Pages();

    /// Grows to at least `bytes`, keeping the contents without copying them. Throws `std::bad_alloc`.
    void grow(std::size_t bytes);

    void* data() const { return data_; }
    std::size_t size() const { return size_; }

  private:
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

/// A vector for gigabytes: growing never holds the contents twice. It only grows, and new elements are zero.
template <class T>
class BigArray {
    static_assert(std::is_trivially_copyable_v<T>);

  public:
    BigArray() = default;
    explicit BigArray(std::size_t size) { grow(size); }
    BigArray(BigArray&& other) noexcept { *this = std::move(other); }
    BigArray& operator=(BigArray&& other) noexcept {
        pages_ = std::move(other.pages_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~BigArray() = default;

    void grow(std::size_t size) {
        if (size * sizeof(T) > pages_.size()) {
            pages_.grow(std::max(size * sizeof(T), pages_.size() + pages_.size() / 2));
        }
        size_ = std::max(size_, size);
    }

    void push_back(T value) {
        grow(size_ + 1);
        back() = value;
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* data() { return static_cast<T*>(pages_.data()); }
    const T* data() const { return static_cast<const T*>(pages_.data()); }
    T& operator[](std::size_t i) { return data()[i]; }
    const T& operator[](std::size_t i) const { return data()[i]; }
    T& back() { return data()[size_ - 1]; }
    T* begin() { return data(); }
    T* end() { return data() + size_; }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size_; }

  private:
    Pages pages_;
    std::size_t size_ = 0;
};

}  // namespace lockstep
