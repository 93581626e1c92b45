#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// What the module `http` (modules/http.cpp) offers. It is a module because its library loads OpenSSL.
namespace lockstep::http {

/// The first line and the headers of a request.
struct Head {
    std::string method;
    std::string path;
    std::multimap<std::string, std::string> headers;  ///< The names are in lower case.
};

struct Refusal {
    int status = 0;
    const char* reason = nullptr;
};

/// The body of a response that is sent in parts.
struct Stream {
    std::function<bool()> is_open;
    std::function<bool(std::string_view)> write;
};

struct Site {
    std::size_t connections = 0;  ///< That are served at once. Each carries one request.
    std::size_t max_request_bytes = 0;
    std::vector<std::pair<std::string, std::string>> response_headers;
    /// Asked before anything else is done with a request.
    std::function<std::optional<Refusal>(const Head&)> refusal_of;

    std::string page_path;
    std::string_view page_html;

    /// A regular expression for the paths that take a POST. Its one group is the question.
    std::string question_path;
    /// Writes lines of JSON.
    std::function<void(const std::string& question, const std::string& body, const Stream&)> answer;
};

class Server {
  public:
    virtual ~Server() = default;
    /// The port that it has taken, which for 0 is any that is free. Otherwise `errno` says why it has none.
    virtual std::optional<std::uint16_t> bind(const char* address, std::uint16_t port) = 0;
    /// Returns only if it can take no more connections, and `errno` then says why.
    virtual void serve(const Site& site) = 0;
};

/// The caller owns the result.
extern "C" Server* lockstep_new_http_server();

}  // namespace lockstep::http
