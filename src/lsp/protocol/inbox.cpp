#include "lsp/protocol/inbox.hpp"

#include <absl/cleanup/cleanup.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "lsp/protocol/framing.hpp"

namespace lockstep::lsp {
namespace {

Message message_in(const std::string& content) {
    Json json = Json::parse(content, nullptr, false);
    if (json.is_discarded()) {
        return {.error = ProtocolError(ErrorCode::parse_error, "a message is not JSON")};
    }
    const Json& id = lookup(json, "/id");
    const Json& method = lookup(json, "/method");
    const Json& params = lookup(json, "/params");
    Message message;
    if (id.is_string() || id.is_number_integer()) {
        message.id = id;
    }
    if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
        message.params = std::move(json["error"]);
    } else if (lookup(json, "/jsonrpc") != "2.0" || !method.is_string() ||
               method.get_ref<const std::string&>().empty() || (json.contains("id") && message.id.is_null()) ||
               !(params.is_null() || params.is_structured())) {
        message.error = ProtocolError(ErrorCode::invalid_request, "a message is no request of JSON-RPC 2.0");
    } else {
        message.method = method;
        message.params = std::move(json["params"]);
    }
    return message;
}

}  // namespace

void Inbox::post(Message message) {
    const std::lock_guard lock(mutex_);
    const bool outdates = message.method == "textDocument/didChange" || message.method == "shutdown";
    if ((outdates || message.method == "exit") && id_in_hand_.is_null() && budget_ != nullptr) {
        is_cancelled_ = true;
        budget_->cancel();
    }
    messages_.push_back(std::move(message));
    changed_.notify_one();
}

std::optional<Message> Inbox::take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    id_in_hand_ = nullptr;
    is_cancelled_ = false;
    if (messages_.empty() &&
        (patience.count() == 0 || !changed_.wait_for(lock, patience, [&] { return !messages_.empty(); }))) {
        return std::nullopt;
    }
    Message message = std::move(messages_.front());
    messages_.pop_front();
    id_in_hand_ = message.id;
    return message;
}

bool Inbox::run(const Limits& limits, const std::function<void()>& work) {
    Budget budget(limits);
    {
        const std::lock_guard lock(mutex_);
        if (is_cancelled_) {
            return false;
        }
        budget_ = &budget;
    }
    const absl::Cleanup forget = [&] {
        const std::lock_guard lock(mutex_);
        budget_ = nullptr;
    };
    try {
        work();
        return true;
    } catch (const Stopped&) {
        const std::lock_guard lock(mutex_);
        if (!is_cancelled_) {
            throw;
        }
        return false;
    }
}

void Inbox::cancel(const Json& id) {
    const std::lock_guard lock(mutex_);
    for (Message& message : messages_) {
        if (message.id == id && message.method.starts_with("textDocument/")) {
            message.error = ProtocolError(ErrorCode::request_cancelled, "the request was cancelled");
        }
    }
    if (id == id_in_hand_) {
        is_cancelled_ = true;
        if (budget_ != nullptr) {
            budget_->cancel();
        }
    }
}

/// Returns whether more may follow.
bool Inbox::accept(const std::string& content) {
    Message message = message_in(content);
    if (message.id.is_null() && message.method == "exit") {
        return false;
    }
    if (!message.id.is_null() || message.method != "$/cancelRequest") {
        post(std::move(message));
    } else if (const Json& id = lookup(message.params, "/id"); !id.is_null()) {
        cancel(id);
    }
    return true;
}

void Inbox::read(const std::stop_token& stop) {
    constexpr int patience_ms = 250;
    const absl::Cleanup end = [&] { post({.method = "exit"}); };
    Framer framer;
    std::array<char, 1 << 16> buffer;
    while (!stop.stop_requested()) {
        pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
        if (::poll(&input, 1, patience_ms) <= 0) {
            continue;
        }
        const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
        if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN)) {
            return;
        }
        framer.add({buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))});
        while (const std::optional<Frame> frame = framer.next()) {
            if (!frame->problem.empty()) {
                post({.error = ProtocolError(ErrorCode::parse_error, frame->problem)});
            }
            if (frame->problem.empty() ? !accept(frame->content) : frame->is_last) {
                return;
            }
        }
    }
}

}  // namespace lockstep::lsp
