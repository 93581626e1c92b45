#include "server/http.hpp"

#include <httplib.h>

#include <algorithm>
#include <cctype>

namespace lockstep::http {
namespace {

Head head_of(const httplib::Request& request) {
    Head head{request.method, request.path};
    for (const auto& [name, value] : request.headers) {
        std::string lower = name;
        std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
        head.headers.emplace(std::move(lower), value);
    }
    return head;
}

class LibraryServer final : public Server {
  public:
    std::optional<std::uint16_t> bind(const char* address, std::uint16_t port) override {
        // The library's default would let a second program listen on the same port.
        http_.set_socket_options([](int socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        http_.set_tcp_nodelay(true);
        const int bound = port == 0 ? http_.bind_to_any_port(address) : http_.bind_to_port(address, port) ? port : -1;
        return bound < 0 ? std::nullopt : std::optional(static_cast<std::uint16_t>(bound));
    }

    void serve(const Site& site) override {
        http_.new_task_queue = [&site] { return new httplib::ThreadPool(site.connections); };
        // One request a connection, or the unread body of a refused one would be taken for the next.
        http_.set_keep_alive_max_count(1);
        http_.set_payload_max_length(site.max_request_bytes);
        http_.set_default_headers({site.response_headers.begin(), site.response_headers.end()});
        add_guard(site);
        add_page(site);
        add_questions(site);
        http_.listen_after_bind();
    }

  private:
    void add_guard(const Site& site) {
        http_.set_pre_routing_handler([&site](const httplib::Request& request, httplib::Response& response) {
            const std::optional<Refusal> refusal = site.refusal_of(head_of(request));
            if (!refusal) {
                return httplib::Server::HandlerResponse::Unhandled;
            }
            response.status = refusal->status;
            response.set_content(std::string(refusal->reason) + "\n", "text/plain");
            return httplib::Server::HandlerResponse::Handled;
        });
    }

    void add_page(const Site& site) {
        http_.Get(site.page_path, [&site](const httplib::Request& /*request*/, httplib::Response& response) {
            // From a provider, since the library would take seconds to compress a plain body.
            response.set_content_provider(site.page_html.size(), "text/html; charset=utf-8",
                                          [&site](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                              const std::string_view part = site.page_html.substr(offset, length);
                                              return sink.write(part.data(), part.size());
                                          });
        });
    }

    void add_questions(const Site& site) {
        http_.Post(site.question_path, [&site](const httplib::Request& request, httplib::Response& response) {
            // The request lives until its response has been written.
            response.set_chunked_content_provider("application/x-ndjson", [&](std::size_t, httplib::DataSink& sink) {
                const auto write = [&sink](std::string_view text) { return sink.write(text.data(), text.size()); };
                site.answer(request.matches[1], request.body, {sink.is_writable, write});
                sink.done();
                return true;
            });
        });
    }

    httplib::Server http_;
};

}  // namespace

Server* lockstep_new_http_server() { return new LibraryServer; }

}  // namespace lockstep::http
