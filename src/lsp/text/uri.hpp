#pragma once

#include <string>
#include <string_view>

namespace lockstep::lsp {

/// The plain path of a local file. Any other address gets a path that no file has, with the same ending.
std::string path_of_uri(std::string_view uri);

std::string uri_of_path(std::string_view path);

}  // namespace lockstep::lsp
