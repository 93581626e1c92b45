#include "lsp/protocol/publisher.hpp"

#include <algorithm>

namespace lockstep::lsp {

void Publisher::publish() {
    std::map<std::string, std::vector<Mark>> wanted;
    const auto add = [&](const std::vector<Mark>& marks) {
        for (const Mark& mark : marks) {
            std::vector<Mark>& known = wanted[mark.place.path];
            if (std::ranges::count(known, mark) == 0) {
                known.push_back(mark);
            }
        }
    };
    for (const auto& [path, document] : project_.documents) {
        wanted[path];
        if (!document.is_stale) {
            add(marks_of(project_, document));
        }
    }
    for (const auto& [path, check] : checks_.all()) {
        add(check.marks);
    }
    for (const auto& [path, last] : published_) {
        wanted[path];
    }
    for (auto& [path, marks] : wanted) {
        publish(path, std::move(marks));
    }
}

void Publisher::publish(const std::string& path, std::vector<Mark> marks) {
    const auto open = project_.documents.find(path);
    const bool is_open = open != project_.documents.end();
    if (is_open && open->second.is_stale) {
        return;
    }
    Published& last = published_[path];
    Published next{is_open || last.uri.empty() ? project_.uri_of(path) : last.uri,
                   is_open ? std::optional(open->second.version) : std::nullopt, std::move(marks)};
    if (next != last) {
        Json params{{"uri", next.uri}, {"diagnostics", Json::array()}};
        if (next.version) {
            params["version"] = *next.version;
        }
        for (const Mark& mark : next.marks) {
            params["diagnostics"].push_back(diagnostic_json(mark, project_, abilities_));
        }
        client_.notify("textDocument/publishDiagnostics", std::move(params));
        last = std::move(next);
    }
    if (!is_open && last.marks.empty()) {
        published_.erase(path);
    }
}

}  // namespace lockstep::lsp
