#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lsp/reading.hpp"
#include "lsp/text/positions.hpp"

namespace lockstep::lsp {

/// A request that cannot be granted. `what()` tells the user why.
class Refusal : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// A file that is open in the editor.
struct Document {
    std::string uri;  // as the editor spells it
    std::string path;
    std::int64_t version = 0;
    std::shared_ptr<const std::string> text;  // as the editor has it

    std::shared_ptr<const Reading> reading;  // the last one, if any could be finished
    bool is_stale = true;                    // it or a file that it reads has changed since
    std::string stopped;                     // why the last reading was given up

    std::shared_ptr<const std::string> sound_text;  // the last that had no errors
    std::shared_ptr<const Reading> sound_reading;   // of that, once it was asked for

    std::shared_ptr<const Source> source() const { return Source::from_text(path, *text); }

    /// Within `source()`.
    std::size_t offset_of(Point point) const;

    /// Whether the disk has its text.
    bool is_saved() const;
};

/// The open files, and what has been read of them. Whatever reads obeys the thread's budget.
class Project {
  public:
    editing::Workspace workspace;
    std::map<std::string, Document> documents;

    /// Throws `Refusal` if it is not open.
    Document& opened(const std::string& uri);

    /// Makes stale the documents that read this file, or without one all of them.
    void invalidate(const std::optional<std::string>& path = {});

    /// Also under the other names by which the documents have read them.
    FileOverlay::Texts texts() const;

    /// The document that is this file under any name, or null.
    const Document* document_for(const std::string& path) const;

    /// Brings its reading up to date. Symbols cost time that diagnostics need not wait for.
    const Reading& read(Document& document, bool with_symbols = true);

    /// That of its last text without errors, or null.
    const Reading* read_sound(Document& document) const;

    Place place_of(const Location& location) const;
    std::string uri_of(const std::string& path) const;
};

}  // namespace lockstep::lsp
