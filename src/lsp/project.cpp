#include "lsp/project.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "lsp/text/uri.hpp"

namespace lockstep::lsp {
namespace {

bool has_byte_order_mark(std::string_view text) { return without_byte_order_mark(text).size() < text.size(); }

}  // namespace

std::size_t Document::offset_of(Point point) const {
    if (point.line == 0 && point.character > 0 && has_byte_order_mark(*text)) {
        --point.character;
    }
    return offset_at(source()->text(), point);
}

/// An editor may add a last line end as it saves.
bool Document::is_saved() const {
    const auto content = [](const std::shared_ptr<const Source>& whole) {
        return std::string(whole->text().substr(0, whole->text().find_last_not_of('\n') + 1));
    };
    try {
        return content(Source::from_file(path)) == content(source());
    } catch (const InputError&) {
        return ::access(path.c_str(), F_OK) == 0;  // then a check says what is wrong with it
    }
}

Document& Project::opened(const std::string& uri) {
    const auto found = documents.find(path_of_uri(uri));
    if (found == documents.end()) {
        throw Refusal(in_quotes(uri) + " is not open");
    }
    return found->second;
}

void Project::invalidate(const std::optional<std::string>& path) {
    for (auto& [own, document] : documents) {
        document.is_stale |= !path || own == path || (document.reading && document.reading->reads(*path));
    }
}

FileOverlay::Texts Project::texts() const {
    FileOverlay::Texts all;
    for (const auto& [path, document] : documents) {
        all.emplace(path, document.text);
    }
    for (const auto& [path, document] : documents) {
        if (!document.reading) {
            continue;
        }
        for (const std::string& file : document.reading->analysis().files) {
            if (const Document* const open = document_for(file)) {
                all.emplace(file, open->text);
            }
        }
    }
    return all;
}

const Document* Project::document_for(const std::string& path) const {
    auto found = documents.find(path);
    if (found == documents.end()) {
        found = std::ranges::find_if(documents, [&](const auto& entry) { return is_same_file(entry.first, path); });
    }
    return found == documents.end() ? nullptr : &found->second;
}

const Reading& Project::read(Document& document, bool with_symbols) {
    if (document.is_stale || !document.stopped.empty() || (with_symbols && !document.reading->has_symbols())) {
        // A reading may come upon a link to an open file, whose text it should have had.
        FileOverlay::Texts known;
        for (FileOverlay::Texts more = texts(); !more.empty();) {
            known.merge(more);
            document.reading = std::make_shared<const Reading>(document.path, known, workspace, with_symbols);
            more = texts();
            std::erase_if(more, [&](const auto& entry) { return known.contains(entry.first); });
        }
        document.is_stale = false;
        document.stopped.clear();
        if (document.reading->count(Severity::error) == 0) {
            document.sound_text = document.text;
            document.sound_reading = with_symbols ? document.reading : nullptr;
        }
    }
    return *document.reading;
}

const Reading* Project::read_sound(Document& document) const {
    if (document.sound_text && !document.sound_reading) {
        FileOverlay::Texts earlier = texts();
        earlier[document.path] = document.sound_text;
        document.sound_reading = std::make_shared<const Reading>(document.path, std::move(earlier), workspace, true);
    }
    return document.sound_reading.get();
}

Place Project::place_of(const Location& location) const {
    checkpoint();
    Place place{plain_path(location.source->name()), range_in_source(location)};
    const Document* const open = document_for(place.path);
    if (open != nullptr) {
        place.path = open->path;
    }
    if (open != nullptr && has_byte_order_mark(*open->text)) {
        for (Point* const point : {&place.range.start, &place.range.end}) {
            point->character += point->line == 0 ? 1 : 0;
        }
    }
    return place;
}

std::string Project::uri_of(const std::string& path) const {
    const auto open = documents.find(path);
    return open == documents.end() ? uri_of_path(path) : open->second.uri;
}

}  // namespace lockstep::lsp
