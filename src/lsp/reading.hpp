#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file_overlay.hpp"
#include "editing/analysis.hpp"
#include "lsp/text/pieces.hpp"

namespace lockstep::lsp {

struct Symbol : SymbolLog::Declaration {
    std::string path;                // plain
    const Symbol* parent = nullptr;  // the innermost other one whose extent holds it
};

/// A name in a text. One that means several things has several occurrences.
struct Occurrence {
    Location name;
    const Symbol* symbol = nullptr;
    bool declares = false;
};

/// Also under two names, through a link.
bool is_same_file(const std::string& one, const std::string& other);

/// The analysis of one file with those that it reads, indexed by place.
class Reading {
  public:
    /// Throws `Stopped` when the thread's budget does.
    Reading(std::string path, FileOverlay::Texts texts, const editing::Workspace& workspace, bool with_symbols);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;

    const std::string& path() const { return path_; }
    const editing::Analysis& analysis() const { return analysis_; }
    bool has_symbols() const { return has_symbols_; }
    std::size_t count(Severity severity) const;

    /// Whether it read the file under any name, or looked for it.
    bool reads(const std::string& file) const;

    /// By file and place.
    std::span<const Symbol> symbols() const { return symbols_; }
    std::span<const Occurrence> occurrences_in(const std::string& file) const;

    /// Those of the name in its own file that holds `offset` or ends there.
    std::span<const Occurrence> at(std::size_t offset) const;

    /// Of one of its files. They point into the source.
    std::vector<Piece> pieces(const Source& source) const;

  private:
    void index();

    std::string path_;
    bool has_symbols_;
    editing::Analysis analysis_;
    std::vector<Symbol> symbols_;
    std::map<std::string, std::vector<Occurrence>> occurrences_;
};

inline bool holds(const Location& extent, std::size_t offset) {
    return extent && extent.begin <= offset && offset <= extent.end;
}

}  // namespace lockstep::lsp
