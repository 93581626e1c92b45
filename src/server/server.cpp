#include "server/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <cerrno>
#include <cstring>
#include <future>
#include <mutex>
#include <utility>

#include "base/budget_use.hpp"
#include "server/guard.hpp"
#include "view/page.hpp"

namespace lockstep::server {
namespace {

/// Well above the six connections that a browser opens, so that a short question never waits for a long one.
constexpr std::size_t connections = 32;

/// Sends lines of progress and then the reply. The work is cancelled if the page hangs up.
void stream_reply(view::Viewer& viewer, const std::string& question, const std::string& request, const Limits& limits,
                  httplib::DataSink& sink) {
    std::mutex mutex;
    std::string progress;
    Budget budget(limits, [&](const std::string& text) {
        const std::scoped_lock lock(mutex);
        progress = view::json_object_text({{"progress", text}}) + "\n";
    });
    std::future<std::string> reply = std::async(std::launch::async, [&] {
        const BudgetUse use(budget);
        return viewer.reply(question, request, budget) + "\n";
    });
    while (reply.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        std::unique_lock lock(mutex);
        const std::string line = std::exchange(progress, {});
        lock.unlock();
        if (!sink.is_writable() || (!line.empty() && !sink.write(line.data(), line.size()))) {
            budget.cancel();
        }
    }
    const std::string line = reply.get();
    sink.write(line.data(), line.size());
    sink.done();
}

void configure_connections(httplib::Server& http) {
    http.new_task_queue = [] { return new httplib::ThreadPool(connections); };
    // The library's default would let a second program listen on the same port.
    http.set_socket_options([](int socket) {
        const int yes = 1;
        ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // One request a connection, or the unread body of a refused one would be taken for the next.
    http.set_keep_alive_max_count(1);
    http.set_tcp_nodelay(true);
    http.set_payload_max_length(max_request_bytes);
    http.set_default_headers({{"Content-Security-Policy", fmt::format("{}; frame-ancestors 'none'", view::page_policy)},
                              {"Referrer-Policy", "same-origin"},
                              {"Cross-Origin-Opener-Policy", "same-origin"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"}});
}

void add_routes(httplib::Server& http, const Guard& guard, view::Viewer& viewer, const Limits& limits) {
    http.set_pre_routing_handler([&guard](const httplib::Request& request, httplib::Response& response) {
        const std::optional<Guard::Refusal> refusal = guard.refusal_of(request);
        if (!refusal) {
            return httplib::Server::HandlerResponse::Unhandled;
        }
        response.status = refusal->status;
        response.set_content(fmt::format("{}\n", refusal->reason), "text/plain");
        return httplib::Server::HandlerResponse::Handled;
    });
    http.Get(guard.root(), [](const httplib::Request& /*request*/, httplib::Response& response) {
        // From a provider, since the library would take seconds to compress a plain body.
        response.set_content_provider(view::page_html.size(), "text/html; charset=utf-8",
                                      [](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                          const std::string_view part = view::page_html.substr(offset, length);
                                          return sink.write(part.data(), part.size());
                                      });
    });
    http.Post(guard.root() + "ask/([a-z_-]{1,64})", [&](const httplib::Request& request, httplib::Response& response) {
        // The request lives until its response has been written.
        response.set_chunked_content_provider("application/x-ndjson", [&](std::size_t, httplib::DataSink& sink) {
            stream_reply(viewer, request.matches[1], request.body, limits, sink);
            return true;
        });
    });
}

}  // namespace

void serve(view::Viewer& viewer, std::uint16_t port, const Limits& limits,
           const std::function<void(const std::string&)>& announce) {
    httplib::Server http;
    configure_connections(http);
    const int bound = port == 0 ? http.bind_to_any_port(loopback) : http.bind_to_port(loopback, port) ? port : -1;
    if (bound < 0) {
        throw InputError::in_usage(fmt::format("cannot listen on port {}: {}", port, std::strerror(errno)),
                                   "give another --port, or none for any that is free");
    }
    const Guard guard(static_cast<std::uint16_t>(bound));
    add_routes(http, guard, viewer, limits);
    announce(guard.address());
    http.listen_after_bind();
    throw InputError::in_usage(fmt::format("cannot take connections any longer: {}", std::strerror(errno)));
}

}  // namespace lockstep::server
