#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/budget.hpp"
#include "lsp/protocol/framing.hpp"
#include "lsp/protocol/message.hpp"

namespace lockstep::lsp {

/// The way to the editor, for one thread. Sending throws `Stopped` once the editor has gone.
class Client {
  public:
    enum class Urgency : std::uint8_t { error = 1, warning = 2, information = 3 };

    explicit Client(std::function<bool(std::string_view)> write) : write_(std::move(write)) {}

    void reply(const Json& id, Json result) { send({{"id", id}, {"result", std::move(result)}}); }

    void refuse(const Json& id, const ProtocolError& error) {
        send({{"id", id}, {"error", {{"code", error.code}, {"message", error.what()}}}});
    }

    void notify(const char* method, Json params) { send({{"method", method}, {"params", std::move(params)}}); }

    void log(Urgency urgency, const std::string& text) {
        notify("window/logMessage", {{"type", urgency}, {"message", text}});
    }

    void show(Urgency urgency, const std::string& text) {
        notify("window/showMessage", {{"type", urgency}, {"message", text}});
    }

    /// `granted` is called if the editor answers without an error.
    void ask(const char* method, Json params, std::function<void()> granted = [] {}) {
        ++last_id_;
        awaited_.emplace(last_id_, std::move(granted));
        send({{"id", last_id_}, {"method", method}, {"params", std::move(params)}});
    }

    void take_response(const Json& id, const Json& error) {
        const auto awaited = awaited_.extract(id.is_number_integer() ? id.get<std::int64_t>() : 0);
        if (awaited && error.is_null()) {
            awaited.mapped()();
        }
    }

  private:
    void send(Json message) {
        message["jsonrpc"] = "2.0";
        if (!write_(framed(message.dump(-1, ' ', false, Json::error_handler_t::replace)))) {
            throw Stopped("since the editor has gone");
        }
    }

    std::function<bool(std::string_view)> write_;
    std::int64_t last_id_ = 0;
    std::map<std::int64_t, std::function<void()>> awaited_;
};

}  // namespace lockstep::lsp
