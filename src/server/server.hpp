#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "base/budget.hpp"
#include "view/viewer.hpp"

namespace lockstep::server {

constexpr std::size_t max_request_bytes = std::size_t{8} << 20;

/// Serves the page and its questions on the loopback address, until the process ends. Port 0 is any that is free.
/// `announce` is given the page's address once it can be opened. The limits hold for each question.
/// Throws `InputError` if it cannot listen.
[[noreturn]] void serve(view::Viewer& viewer, std::uint16_t port, const Limits& limits,
                        const std::function<void(const std::string&)>& announce);

}  // namespace lockstep::server
