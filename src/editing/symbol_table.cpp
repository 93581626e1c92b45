#include "editing/symbol_table.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "editing/companion.hpp"
#include "editing/notations.hpp"
#include "editing/words.hpp"

namespace lockstep::editing {
namespace {

using Declaration = SymbolLog::Declaration;
using Use = SymbolLog::Use;

/// Within an analysis a file has one source, so most comparisons need not look at its name.
bool is_before(const Location& a, const Location& b) {
    return a.source == b.source ? a.begin < b.begin : order_of(a) < order_of(b);
}

bool is_same_place(const Location& a, const Location& b) { return a.source == b.source && a.begin == b.begin; }

/// The entry whose name has the first byte of `place` in it, or null.
template <class Entry>
const Entry* entry_at(const std::vector<Entry>& sorted, const Location& place) {
    const auto next = std::ranges::upper_bound(sorted, place, is_before, &Entry::name);
    const Entry* const entry = next == sorted.begin() ? nullptr : &*std::prev(next);
    return entry != nullptr && entry->name.source->name() == place.source->name() && place.begin < entry->name.end
               ? entry
               : nullptr;
}

/// Gives a file that was read twice one source, and a text that is in no file none.
class FileSources {
  public:
    explicit FileSources(const std::vector<std::string>& files) : files_(files) {}

    void unify(Location& place) {
        if (!place || place.source == last_) {
            return;
        }
        const auto [entry, is_new] = known_.try_emplace(place.source);
        if (const std::string path = is_new ? plain_path(place.source->name()) : "";
            is_new && std::ranges::count(files_, path) > 0) {
            entry->second = by_path_.try_emplace(path, place.source).first->second;
        }
        // A second reading may have come after a save.
        place.source = entry->second && place.end <= entry->second->text().size() ? entry->second : nullptr;
        last_ = place.source;
    }

  private:
    const std::vector<std::string>& files_;
    std::map<std::shared_ptr<const Source>, std::shared_ptr<const Source>> known_;
    std::map<std::string, std::shared_ptr<const Source>> by_path_;
    std::shared_ptr<const Source> last_;
};

/// The line of a name, without a comment or an opening brace at its end. Nothing if the line is long.
std::string line_of(const Location& name) {
    constexpr std::size_t reach = 120;
    const std::string_view text = name.source->text();
    const std::string_view before = text.substr(0, name.begin).substr(name.begin - std::min(name.begin, reach));
    const std::string_view after = text.substr(name.end, reach);
    const std::size_t first = before.rfind('\n') + 1;
    const std::size_t last = std::min({after.find('\n'), after.find("//"), after.size()});
    if ((first == 0 && before.size() == reach) || last == reach) {
        return {};
    }
    const std::string_view line = trimmed({before.data() + first, after.data() + last});
    return std::string(trimmed(line.substr(0, line.size() - (line.ends_with('{') ? 1 : 0))));
}

void sort_uses(std::vector<Use>& uses) {
    std::ranges::sort(uses, [](const Use& a, const Use& b) {
        return is_same_place(a.name, b.name) ? is_before(a.declaration, b.declaration) : is_before(a.name, b.name);
    });
    const auto is_repeat = [](const Use& a, const Use& b) {
        return is_same_place(a.name, b.name) && is_same_place(a.declaration, b.declaration);
    };
    uses.erase(std::ranges::unique(uses, is_repeat).begin(), uses.end());
}

}  // namespace

void take_symbols(SymbolLog& log, Analysis& analysis) {
    std::vector<Declaration>& declarations = analysis.declarations = std::move(log.declarations);
    std::vector<Use>& uses = analysis.uses = std::move(log.uses);
    std::vector<std::string> files = analysis.files;
    std::erase_if(files, [&](const std::string& file) {
        const Notation& notation = notation_of(file);
        return notation.form == Notation::Form::other ||
               (notation.is == Notation::Role::language && !analysis.language.empty());
    });
    FileSources sources(files);
    for (Declaration& declaration : declarations) {
        sources.unify(declaration.name);
        sources.unify(declaration.extent);
    }
    for (Use& use : uses) {
        const bool is_built_in = use.declaration.source->name() == "SATEL";
        sources.unify(use.name);
        sources.unify(use.declaration);
        if (is_built_in) {
            declarations.push_back({use.name, SymbolKind::parameter});  // the binding of one of SATEL's
        }
    }
    std::erase_if(declarations, [](const Declaration& declaration) { return !declaration.name; });
    std::erase_if(
        uses, [](const Use& use) { return !use.name || !use.declaration || is_same_place(use.name, use.declaration); });
    std::ranges::stable_sort(declarations, is_before, &Declaration::name);
    declarations.erase(std::ranges::unique(declarations, is_same_place, &Declaration::name).begin(),
                       declarations.end());
    sort_uses(uses);

    // A name that is declared again, as a shared field or an overload is, stands for its first declaration.
    const auto repeats = [&](const Declaration& declaration) { return entry_at(uses, declaration.name) != nullptr; };
    if (std::erase_if(declarations, repeats) > 0) {
        for (Use& use : uses) {
            if (const Use* const first = entry_at(uses, use.declaration)) {
                use.declaration = first->declaration;
            }
        }
        sort_uses(uses);
    }
    std::erase_if(uses, [&](const Use& use) { return entry_at(declarations, use.declaration) == nullptr; });
    for (Declaration& declaration : declarations) {
        if (declaration.detail.empty()) {
            declaration.detail = line_of(declaration.name);
        }
    }
}

bool has_symbol_at(const Analysis& analysis, const Location& place) {
    return entry_at(analysis.uses, place) != nullptr || entry_at(analysis.declarations, place) != nullptr;
}

void guess_uses(const std::string& path, Analysis& analysis) {
    // The labels and variables of a user's model are made of its names, so for those the spelling is all there is.
    const bool is_sure = !analysis.language.empty();
    const std::string own = plain_path(path);
    std::shared_ptr<const Source> source;
    const Source* last = nullptr;
    absl::flat_hash_map<std::string_view, std::vector<const Location*>> by_spelling;
    for (const Declaration& declaration : analysis.declarations) {
        const Location& name = declaration.name;
        if (std::exchange(last, name.source.get()) != name.source.get() && plain_path(last->name()) == own) {
            source = name.source;
        }
        if (!is_sure || name.source != source || !analysis.obstacle.empty()) {
            by_spelling[name.text()].push_back(&name);
        }
    }
    if (notation_of(path).form != Notation::Form::words || by_spelling.empty()) {
        return;
    }
    source = source ? source : modest_source(path);
    std::vector<Use> guessed;
    const auto guess = [&](const data::Token& token) {
        const auto found = token.kind == data::TokenKind::word ? by_spelling.find(token.text) : by_spelling.end();
        if (found == by_spelling.end()) {
            return;
        }
        const Location place{source, token.offset, token.end()};
        const auto is_in = [&](const auto& words) { return std::ranges::binary_search(words, token.text); };
        if (!has_symbol_at(analysis, place) && !is_in(analysis.keywords) &&
            (!analysis.obstacle.empty() || !is_in(analysis.built_ins))) {
            const auto next = std::ranges::partition_point(found->second,
                                                           [&](const Location* one) { return is_before(*one, place); });
            guessed.push_back({place, **(next == found->second.begin() ? next : std::prev(next))});
        }
    };
    if (source) {
        for_each_token(source, guess);
    }
    for (const Use& use : guessed) {
        analysis.uses.push_back(use);
        if (!is_sure) {
            analysis.guesses.push_back(use.name);
        }
    }
    std::ranges::inplace_merge(analysis.uses, analysis.uses.end() - std::ssize(guessed), is_before, &Use::name);
}

}  // namespace lockstep::editing
