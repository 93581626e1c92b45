#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// Numbers and texts as a row of words, to send or to keep.
using Packet = std::vector<std::uint64_t>;
using PacketView = std::span<const std::uint64_t>;

class Packer {
  public:
    Packer& number(std::uint64_t value);
    Packer& words(PacketView values);
    Packer& text(std::string_view value);

    template <class Texts>
    Packer& texts(const Texts& values) {
        number(values.size());
        for (const auto& value : values) {
            text(value);
        }
        return *this;
    }

    Packet packet;
};

/// Gives back what a `Packer` took, in that order. Throws `std::out_of_range` past the end.
class Unpacker {
  public:
    explicit Unpacker(PacketView packet) : rest_(packet) {}

    std::uint64_t number() { return take(1).front(); }
    PacketView words() { return take(number()); }
    std::string text();
    std::vector<std::string> texts();
    bool is_at_end() const { return rest_.empty(); }

  private:
    PacketView take(std::uint64_t count);

    PacketView rest_;
};

inline std::string_view bytes_of(PacketView words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace lockstep
