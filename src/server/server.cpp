#include "server/server.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <future>
#include <memory>
#include <mutex>
#include <utility>

#include "base/budget_use.hpp"
#include "base/module.hpp"
#include "server/guard.hpp"
#include "server/http.hpp"
#include "view/page.hpp"

namespace lockstep::server {
namespace {

/// Well above the six connections that a browser opens, so that a short question never waits for a long one.
constexpr std::size_t connections = 32;

/// Sends lines of progress and then the reply. The work is cancelled if the page hangs up.
void stream_reply(view::Viewer& viewer, const std::string& question, const std::string& request, const Limits& limits,
                  const http::Stream& stream) {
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
        if (!stream.is_open() || (!line.empty() && !stream.write(line))) {
            budget.cancel();
        }
    }
    stream.write(reply.get());
}

http::Site site_of(const Guard& guard, view::Viewer& viewer, const Limits& limits) {
    return {
        .connections = connections,
        .max_request_bytes = max_request_bytes,
        .response_headers = {{"Content-Security-Policy", fmt::format("{}; frame-ancestors 'none'", view::page_policy)},
                             {"Referrer-Policy", "same-origin"},
                             {"Cross-Origin-Opener-Policy", "same-origin"},
                             {"Cross-Origin-Resource-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Cache-Control", "no-store"}},
        .refusal_of = [&guard](const http::Head& request) { return guard.refusal_of(request); },
        .page_path = guard.root(),
        .page_html = view::page_html,
        .question_path = guard.root() + "ask/([a-z_-]{1,64})",
        .answer = [&](const std::string& question, const std::string& request,
                      const http::Stream& stream) { stream_reply(viewer, question, request, limits, stream); }};
}

}  // namespace

void serve(view::Viewer& viewer, std::uint16_t port, const Limits& limits,
           const std::function<void(const std::string&)>& announce) {
    auto* const new_server = reinterpret_cast<decltype(&http::lockstep_new_http_server)>(
        from_module("http", "lockstep_new_http_server", "serving the page"));
    const std::unique_ptr<http::Server> server(new_server());
    const std::optional<std::uint16_t> bound = server->bind(loopback, port);
    if (!bound) {
        throw InputError::in_usage(fmt::format("cannot listen on port {}: {}", port, std::strerror(errno)),
                                   "give another --port, or none for any that is free");
    }
    const Guard guard(*bound);
    announce(guard.address());
    server->serve(site_of(guard, viewer, limits));
    throw InputError::in_usage(fmt::format("cannot take connections any longer: {}", std::strerror(errno)));
}

}  // namespace lockstep::server
