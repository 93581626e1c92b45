#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lsp/checking/checks.hpp"
#include "lsp/protocol/requests.hpp"

namespace lockstep::lsp {

/// Tells the editor of the marks that have changed.
class Publisher {
  public:
    Publisher(const Project& project, const Checks& checks, const Abilities& abilities, Client& client)
        : project_(project), checks_(checks), abilities_(abilities), client_(client) {}

    /// A file gets the marks of all that read it. Those in a stale document stay until it has been read.
    void publish();

  private:
    struct Published {
        std::string uri;
        std::optional<std::int64_t> version;
        std::vector<Mark> marks;

        bool operator==(const Published&) const = default;
    };

    void publish(const std::string& path, std::vector<Mark> marks);

    const Project& project_;
    const Checks& checks_;
    const Abilities& abilities_;
    Client& client_;
    std::map<std::string, Published> published_;
};

}  // namespace lockstep::lsp
