#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/budget.hpp"
#include "lsp/protocol/message.hpp"

namespace lockstep::lsp {

/// A request, a notification, a response, or work that another thread hands over.
struct Message {
    std::string method;                  // empty in a response
    Json id;                             // null in a notification
    Json params;                         // in a response, its error or null
    std::optional<ProtocolError> error;  // all that it gets for an answer, as it is malformed or cancelled
    std::function<void()> task;
};

/// Reads standard input on a thread of its own, so that a cancellation or an edit can stop the work in hand. The last
/// message is `exit`, also if the input just ends.
class Inbox {
  public:
    /// Any thread may call this.
    void post(Message message);

    /// Nothing if no message comes within that time.
    std::optional<Message> take(std::chrono::milliseconds patience);

    /// Runs work for the request that was taken last, or else work that gives way to any edit. Returns false if it was
    /// cancelled. The work's budget has these limits, and is the thread's own.
    bool run(const Limits& limits, const std::function<void()>& work);

  private:
    void read(const std::stop_token& stop);
    bool accept(const std::string& content);
    void cancel(const Json& id);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Message> messages_;
    Json id_in_hand_;
    bool is_cancelled_ = false;
    Budget* budget_ = nullptr;
    std::jthread thread_{[this](const std::stop_token& stop) { read(stop); }};
};

}  // namespace lockstep::lsp
