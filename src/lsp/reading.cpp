#include "lsp/reading.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <utility>

#include "base/budget_use.hpp"

namespace lockstep::lsp {
namespace {

/// The symbols are in the order of their names, and an extent holds its own name.
void find_parents(std::vector<Symbol>& symbols) {
    std::vector<const Symbol*> open;
    for (Symbol& symbol : symbols) {
        const auto is_inside = [&](const Symbol& outer) {
            const auto& inner = symbol.extent ? symbol.extent : symbol.name;
            return outer.path == symbol.path && inner.end <= outer.extent.end && inner.begin > outer.extent.begin;
        };
        while (!open.empty() && !is_inside(*open.back())) {
            open.pop_back();
        }
        symbol.parent = open.empty() ? nullptr : open.back();
        if (symbol.extent) {
            open.push_back(&symbol);
        }
    }
}

}  // namespace

bool is_same_file(const std::string& one, const std::string& other) {
    std::error_code missing;
    return one == other || std::filesystem::equivalent(one, other, missing);
}

Reading::Reading(std::string path, FileOverlay::Texts texts, const editing::Workspace& workspace, bool with_symbols)
    : path_(std::move(path)), has_symbols_(with_symbols) {
    const FileOverlay overlay(std::move(texts));
    analysis_ = editing::analyse(path_, workspace, *budget_in_use(), with_symbols);
    index();
}

void Reading::index() {
    std::map<const Source*, std::string> paths;
    const auto path_of = [&](const Location& location) -> const std::string& {
        std::string& path = paths[location.source.get()];
        if (path.empty()) {
            path = plain_path(location.source->name());
        }
        return path;
    };
    const auto key_of = [](const Symbol& symbol) { return std::tie(symbol.path, symbol.name.begin); };
    symbols_.reserve(analysis_.declarations.size());
    for (const SymbolLog::Declaration& declaration : analysis_.declarations) {
        symbols_.push_back({declaration, path_of(declaration.name)});
    }
    std::ranges::stable_sort(symbols_, {}, key_of);
    find_parents(symbols_);

    for (const Symbol& symbol : symbols_) {
        occurrences_[symbol.path].push_back({symbol.name, &symbol, true});
    }
    for (const SymbolLog::Use& use : analysis_.uses) {
        checkpoint();
        const auto wanted = std::tie(path_of(use.declaration), use.declaration.begin);
        const auto found = std::ranges::lower_bound(symbols_, wanted, {}, key_of);
        if (found != symbols_.end() && key_of(*found) == wanted &&
            std::tie(path_of(use.name), use.name.begin) != wanted) {
            occurrences_[path_of(use.name)].push_back({use.name, &*found});
        }
    }
    for (auto& [file, all] : occurrences_) {
        std::ranges::stable_sort(all, {}, [](const Occurrence& one) { return one.name.begin; });
    }
}

std::size_t Reading::count(Severity severity) const {
    return std::ranges::count(analysis_.diagnostics, severity, &Diagnostic::severity);
}

bool Reading::reads(const std::string& file) const {
    return file == path_ || std::ranges::count(analysis_.files, file) > 0 ||
           std::ranges::any_of(analysis_.files, [&](const std::string& own) { return is_same_file(own, file); });
}

std::span<const Occurrence> Reading::occurrences_in(const std::string& file) const {
    const auto found = occurrences_.find(file);
    return found == occurrences_.end() ? std::span<const Occurrence>() : found->second;
}

std::span<const Occurrence> Reading::at(std::size_t offset) const {
    const std::span<const Occurrence> all = occurrences_in(path_);
    const auto begin_of = [](const Occurrence& one) { return one.name.begin; };
    const auto after = std::ranges::upper_bound(all, offset, {}, begin_of);
    if (after == all.begin() || !holds(after[-1].name, offset)) {
        return {};
    }
    return {std::ranges::lower_bound(all, after[-1].name.begin, {}, begin_of), after};
}

std::vector<Piece> Reading::pieces(const Source& source) const {
    return pieces_of(source.text(), analysis_.line_comments, source.name());
}

}  // namespace lockstep::lsp
