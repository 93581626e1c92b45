#include "base/packet.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep {
namespace {

std::uint64_t words_for(std::uint64_t bytes) { return bytes / 8 + (bytes % 8 != 0 ? 1 : 0); }

}  // namespace

Packer& Packer::number(std::uint64_t value) {
    packet.push_back(value);
    return *this;
}

Packer& Packer::words(PacketView values) {
    number(values.size());
    packet.insert(packet.end(), values.begin(), values.end());
    return *this;
}

Packer& Packer::text(std::string_view value) {
    number(value.size());
    const std::size_t first = packet.size();
    packet.resize(first + words_for(value.size()));
    std::ranges::copy(value, reinterpret_cast<char*>(packet.data() + first));
    return *this;
}

std::string Unpacker::text() {
    const std::uint64_t size = number();
    return std::string(bytes_of(take(words_for(size))).substr(0, size));
}

std::vector<std::string> Unpacker::texts() {
    std::vector<std::string> all;
    for (const std::uint64_t count = number(); all.size() < count;) {
        all.push_back(text());
    }
    return all;
}

PacketView Unpacker::take(std::uint64_t count) {
    if (count > rest_.size()) {
        throw std::out_of_range("a packet ends too soon");
    }
    const PacketView taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
}

}  // namespace lockstep
