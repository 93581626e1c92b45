#include "testing/link.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <utf8.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <memory>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace lockstep::testing {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int slice_ms = 10;

/// Appends what is there. False once the other end is closed.
bool read_from(int descriptor, std::string& bytes) {
    std::array<char, 1 << 16> piece;
    const ssize_t count = ::read(descriptor, piece.data(), piece.size());
    bytes.append(piece.data(), std::max<ssize_t>(count, 0));
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

Descriptor try_to_connect(const addrinfo& address) {
    constexpr int patience_ms = 500;
    Descriptor socket(::socket(address.ai_family, address.ai_socktype, address.ai_protocol));
    const int on = 1;
    fcntl(socket.number(), F_SETFL, O_NONBLOCK);
    fcntl(socket.number(), F_SETFD, FD_CLOEXEC);
    setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    pollfd ready{.fd = socket.number(), .events = POLLOUT};
    const bool is_open =
        (::connect(socket.number(), address.ai_addr, address.ai_addrlen) == 0 || errno == EINPROGRESS) &&
        ::poll(&ready, 1, patience_ms) == 1 && ready.revents == POLLOUT;
    return is_open ? std::move(socket) : Descriptor();
}

}  // namespace

Link::Link(const Connection& connection) {
    if (!connection.command.empty() || connection.address.empty()) {
        child_.emplace(split_command(connection.command));
    }
    if (connection.address.empty()) {
        to_ = child_->input.number();
        from_ = child_->output.number();
    } else {
        connect(connection);
        to_ = from_ = socket_.number();
    }
}

/// Tries until the start-up time is over, since the program may not be listening yet.
void Link::connect(const Connection& connection) {
    const std::size_t colon = connection.address.rfind(':');
    std::string host = connection.address.substr(0, colon);
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (colon == std::string::npos || getaddrinfo(host.c_str(), &connection.address[colon + 1], &wanted, &found) != 0) {
        throw InputError::in_usage("cannot find the address " + in_quotes(connection.address), "write it as HOST:PORT");
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
    for (const auto start = Clock::now(); Clock::now() - start < connection.startup; transfer(slice_ms)) {
        for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
            socket_ = try_to_connect(*address);
            if (socket_.number() >= 0) {
                return;
            }
        }
        if (const auto ending = child_ ? child_->ending() : std::nullopt) {
            throw InputError::in_usage(fmt::format("the program {} before it listened", *ending),
                                       printable(error_output()));
        }
    }
    throw InputError::in_usage("nothing listens at " + in_quotes(connection.address),
                               "--startup-timeout allows more time");
}

/// Moves bytes in all directions, so that neither side can block the other on a full pipe.
void Link::transfer(int wait_ms) {
    constexpr std::size_t errors_kept = 2000;
    poll_current_budget();
    if (!unsent_.empty()) {
        const ssize_t count = ::write(to_, unsent_.data(), unsent_.size());
        // A program that no longer reads shows that by not answering.
        unsent_.erase(0, count >= 0 ? count : errno == EAGAIN || errno == EINTR ? 0 : unsent_.size());
    }
    const bool has_idle_output = child_ && from_ != child_->output.number();
    std::array<pollfd, 4> ends{{{has_ended_ ? -1 : from_, POLLIN},
                                {unsent_.empty() ? -1 : to_, POLLOUT},
                                {child_ ? child_->errors.number() : -1, POLLIN},
                                {has_idle_output ? child_->output.number() : -1, POLLIN}}};
    if (::poll(ends.data(), ends.size(), wait_ms) <= 0) {
        return;
    }
    if (ends[0].revents != 0) {
        received_.erase(0, std::exchange(read_, 0));
        has_ended_ = !read_from(from_, received_);
    }
    for (const std::size_t i : {2, 3}) {
        if (ends[i].revents != 0 && !read_from(ends[i].fd, errors_)) {
            (i == 2 ? child_->errors : child_->output) = Descriptor();
        }
    }
    errors_.erase(0, errors_.size() - std::min(errors_.size(), errors_kept));
}

std::optional<std::string> Link::take_line() {
    while (has_half_line()) {
        std::size_t end = received_.find('\n', read_);
        if (std::min(end, received_.size()) - read_ > LineReader::max_line_bytes) {
            throw ProgramFault("wrote a line longer than " + format_bytes(LineReader::max_line_bytes));
        }
        if (end == std::string::npos && !has_ended_) {
            break;
        }
        end = std::min(end, received_.size());
        const std::string_view line =
            trimmed(without_byte_order_mark(std::string_view(received_).substr(read_, end - read_)));
        read_ = std::min(end + 1, received_.size());
        if (!utf8::is_valid(line)) {
            throw ProgramFault("wrote bytes that are not UTF-8 text: " + in_quotes(line));
        }
        if (!line.empty()) {
            return std::string(line);
        }
    }
    return std::nullopt;
}

void Link::fail_at_end() {
    constexpr int slices_to_exit = 30;
    for (int i = 0; child_ && !child_->ending() && i < slices_to_exit; ++i) {
        transfer(slice_ms);
    }
    const char* const closed = socket_.number() >= 0 ? "closed the connection" : "closed its output";
    throw ProgramFault(child_ ? child_->ending().value_or(closed) : closed);
}

/// A line is handed over only when its answer is wanted, so that a fault is laid on the right input.
std::optional<std::string> Link::take_response() {
    while (!has_half_line() && !unsent_.empty()) {
        poll_current_budget();
        const std::string line = unsent_.substr(0, unsent_.find('\n'));
        unsent_.erase(0, line.size() + 1);
        received_.erase(0, std::exchange(read_, 0));
        for (const std::string& answer : responder_(line)) {
            received_.append(answer).append("\n");
        }
    }
    return take_line();
}

std::optional<std::string> Link::receive(Seconds patience) {
    if (responder_) {
        return take_response();
    }
    if (std::optional<std::string> line = take_line()) {
        return line;
    }
    const auto start = Clock::now();
    for (bool is_late = false; !is_late;) {
        if (has_ended_) {
            fail_at_end();
        }
        // Its own children may keep the pipe open. What it wrote before it ended is read first all the same.
        const bool had_exited = child_ && child_->ending();
        const Seconds left = patience - (Clock::now() - start);
        const std::size_t unread = received_.size() - read_;
        is_late = left <= Seconds::zero();
        transfer(had_exited ? 0 : static_cast<int>(std::clamp(std::ceil(left.count() * 1000), 0.0, double{slice_ms})));
        has_ended_ = has_ended_ || (had_exited && received_.size() - read_ == unread);
        if (std::optional<std::string> line = take_line()) {
            return line;
        }
        is_late = is_late && !has_ended_;
    }
    return std::nullopt;
}

std::string Link::error_output() {
    until_stopped([&] { transfer(0); });
    return errors_;
}

}  // namespace lockstep::testing
