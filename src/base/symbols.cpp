#include "base/symbols.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

namespace lockstep {
namespace {

thread_local SymbolLog* current_log = nullptr;

std::pair<const Source*, std::size_t> start_of(const Location& place) { return {place.source.get(), place.begin}; }

/// A text that is written out a million times must not take a million entries.
template <class Entry, class Key>
void drop_repeats_if_full(std::vector<Entry>& entries, const Key& key) {
    if (entries.size() >= 65'536 && entries.size() == entries.capacity()) {
        std::ranges::stable_sort(entries, {}, key);
        entries.erase(std::ranges::unique(entries, {}, key).begin(), entries.end());
        entries.reserve(2 * entries.size());
    }
}

}  // namespace

SymbolLog::SymbolLog() : outer_(std::exchange(current_log, this)) {}

SymbolLog::~SymbolLog() { current_log = outer_; }

bool is_logging_symbols() { return current_log != nullptr; }

void note_declaration(const Location& name, SymbolKind kind, const std::function<std::string()>& detail,
                      const Location& extent) {
    if (current_log != nullptr && name && name.begin < name.end) {
        drop_repeats_if_full(current_log->declarations, [](const auto& one) { return start_of(one.name); });
        current_log->declarations.push_back({name, kind, detail ? detail() : "", extent});
    }
}

void note_use(const Location& name, const Location& declaration) {
    if (current_log != nullptr && name && declaration && start_of(name) != start_of(declaration)) {
        drop_repeats_if_full(current_log->uses,
                             [](const auto& one) { return std::pair(start_of(one.name), start_of(one.declaration)); });
        current_log->uses.push_back({name, declaration});
    }
}

void note_member(const Location& name, std::string_view group, const void* owner) {
    if (current_log != nullptr && name) {
        note_use(name, current_log->members_.try_emplace({owner, name.text(), std::string(group)}, name).first->second);
    }
}

Location place_of_member(std::string_view name, std::string_view group, const void* owner) {
    if (current_log == nullptr) {
        return {};
    }
    const auto found = current_log->members_.find(std::tuple(owner, name, group));
    return found == current_log->members_.end() ? Location() : found->second;
}

void note_member_use(const Location& name, std::string_view group, const void* owner) {
    if (current_log != nullptr && name) {
        note_use(name, place_of_member(name.text(), group, owner));
    }
}

bool is_first_visit(const Location& part) {
    return current_log != nullptr && part && current_log->visited_.emplace(part.source, part.begin, part.end).second;
}

Location name_in(const Location& part, std::string_view name) {
    if (current_log == nullptr || !part || name.empty()) {
        return {};
    }
    const std::string_view text = part.text();
    const auto is_letter_at = [&](std::size_t at) {
        return at < text.size() && (absl::ascii_isalnum(text[at]) || text[at] == '_');
    };
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        if (!is_letter_at(at - 1) && !is_letter_at(at + name.size())) {
            return {part.source, part.begin + at, part.begin + at + name.size()};
        }
    }
    return {};
}

}  // namespace lockstep
