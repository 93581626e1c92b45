#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "editing/notations.hpp"
#include "lsp/features/features.hpp"
#include "lsp/features/kinds.hpp"

namespace lockstep::lsp {
namespace {

constexpr std::size_t most_completions = 500;
constexpr int text_item = 1;
constexpr int keyword_item = 14;

enum class Likelihood : std::uint8_t { expected, in_scope, keyword, elsewhere, mere_word };

/// Whether the letters of `typed` are in the label, in order and in any case.
bool is_abbreviation(std::string_view typed, std::string_view label) {
    for (const char c : label) {
        if (!typed.empty() && absl::ascii_tolower(c) == absl::ascii_tolower(typed.front())) {
            typed.remove_prefix(1);
        }
    }
    return typed.empty();
}

/// The name before a dot, past any indices or arguments.
std::string_view owner_before(std::span<const Piece> pieces, const Piece& dot) {
    int depth = 0;
    for (const Piece* at = code_before(pieces, dot.begin); at != nullptr; at = code_before(pieces, at->begin)) {
        if (at->text == "]" || at->text == ")") {
            ++depth;
        } else if (at->text == "[" || at->text == "(") {
            --depth;
        } else if (depth <= 0) {
            return at->kind == Piece::Kind::word ? at->text : "";
        }
    }
    return {};
}

/// No grammar is asked what may come next. The text itself shows which kinds of name follow a token such as `goto`.
class Completer {
  public:
    Completer(std::span<const Piece> pieces, std::size_t start, std::string_view typed)
        : start_(start), typed_(typed), previous_(code_before(pieces, start)) {
        if (previous_ != nullptr && previous_->text == "." && previous_->end() == start) {
            owner_ = owner_before(pieces, *previous_);
        }
    }

    /// Offsets mean something only in the reading of the present text.
    void add_symbols(const Reading& reading, bool is_current) {
        const std::set<std::string_view> owners = owners_in(reading);
        const std::set<SymbolKind> kinds = learn_from(reading);
        for (const Symbol& symbol : reading.symbols()) {
            const bool is_here = is_current && symbol.path == reading.path();
            if (is_here && symbol.name.begin == start_) {
                continue;
            }
            const Symbol* const parent = symbol.parent;
            const bool is_local = symbol.kind == SymbolKind::parameter || symbol.kind == SymbolKind::variable;
            Likelihood likelihood = kinds.contains(symbol.kind) ? Likelihood::expected : Likelihood::in_scope;
            if (!owner_.empty()) {
                const bool is_part = parent != nullptr && owners.contains(parent->name.text());
                likelihood =
                    is_part && symbol.kind != SymbolKind::parameter ? Likelihood::expected : Likelihood::elsewhere;
            } else if (is_local && parent != nullptr && !(is_here && holds(parent->extent, start_))) {
                likelihood = Likelihood::elsewhere;
            }
            add(symbol, likelihood);
        }
    }

    void add_word(std::string_view word, int kind, Likelihood likelihood) {
        add({std::string(word), kind}, owner_.empty() ? likelihood : Likelihood::mere_word);
    }

    std::vector<Completion> ranked() const {
        std::vector<Completion> items;
        for (const Likelihood wanted : {Likelihood::expected, Likelihood::in_scope, Likelihood::keyword,
                                        Likelihood::elsewhere, Likelihood::mere_word}) {
            for (const auto& [label, entry] : found_) {
                if (entry.first == wanted) {
                    items.push_back(entry.second);
                }
            }
            if (!owner_.empty() && !items.empty()) {
                break;
            }
        }
        return items;
    }

  private:
    void add(const Symbol& symbol, Likelihood likelihood) {
        add({std::string(symbol.name.text()), names_of(symbol.kind).in_completion, symbol.detail}, likelihood);
    }

    void add(const Completion& item, Likelihood likelihood) {
        if (is_abbreviation(typed_, item.label)) {
            auto& entry = found_.try_emplace(item.label, likelihood, item).first->second;
            if (likelihood < entry.first) {
                entry = {likelihood, item};
            }
        }
    }

    /// The name before the dot, and those in its type.
    std::set<std::string_view> owners_in(const Reading& reading) const {
        std::set owners{owner_};
        for (const Symbol& symbol : reading.symbols()) {
            if (symbol.name.text() == owner_) {
                for (const Piece& piece : pieces_of(symbol.detail, {}, {})) {
                    owners.insert(piece.text);
                }
            }
        }
        return owners;
    }

    /// The kinds that often follow the previous token. It adds the names that follow the same owner's dot.
    std::set<SymbolKind> learn_from(const Reading& reading) {
        const std::span<const Occurrence> occurrences = reading.occurrences_in(reading.path());
        if (previous_ == nullptr || occurrences.empty()) {
            return {};
        }
        const std::vector<Piece> pieces = reading.pieces(*occurrences.front().name.source);
        std::map<SymbolKind, std::size_t> counts;
        std::size_t total = 0;
        for (const Occurrence& occurrence : occurrences) {
            const Piece* const before = code_before(pieces, occurrence.name.begin);
            if (!occurrence.declares && before != nullptr && before->text == previous_->text) {
                ++counts[occurrence.symbol->kind];
                ++total;
                if (!owner_.empty() && owner_before(pieces, *before) == owner_) {
                    add(*occurrence.symbol, Likelihood::expected);
                }
            }
        }
        std::set<SymbolKind> kinds;
        for (const auto& [kind, count] : counts) {
            if (count * 5 >= total) {
                kinds.insert(kind);
            }
        }
        return kinds;
    }

    std::size_t start_;
    std::string_view typed_;
    const Piece* previous_;
    std::string_view owner_;
    std::map<std::string, std::pair<Likelihood, Completion>> found_;
};

}  // namespace

Completions complete(Project& project, Document& document, std::size_t offset) {
    if (editing::notation_of(document.path).form == editing::Notation::Form::other) {
        return {};
    }
    const Reading& reading = project.read(document);
    const std::shared_ptr<const Source> source = document.source();
    const std::vector<Piece> pieces = reading.pieces(*source);
    Location typed{source, offset, offset};
    const auto touched = std::ranges::lower_bound(pieces, offset, {}, &Piece::end);
    if (touched != pieces.end() && touched->begin < offset && touched->kind != Piece::Kind::symbol) {
        if (touched->kind != Piece::Kind::word) {
            return {};
        }
        typed.begin = touched->begin;
    }

    Completer completer(pieces, typed.begin, typed.text());
    completer.add_symbols(reading, true);
    for (const std::string& keyword : reading.analysis().keywords) {
        completer.add_word(keyword, keyword_item, Likelihood::keyword);
    }
    for (const std::string& name : reading.analysis().built_ins) {
        completer.add_word(name, names_of(SymbolKind::function).in_completion, Likelihood::keyword);
    }
    const bool is_broken = reading.count(Severity::error) > 0;
    if (const Reading* const sound = is_broken ? project.read_sound(document) : nullptr) {
        completer.add_symbols(*sound, false);
    }
    if (is_broken || reading.symbols().empty()) {
        for (const Piece& piece : pieces) {
            if (piece.kind == Piece::Kind::word && piece.begin != typed.begin) {
                completer.add_word(piece.text, text_item, Likelihood::mere_word);
            }
        }
    }
    Completions completions{project.place_of(typed).range, completer.ranked()};
    completions.is_cut_short = completions.items.size() > most_completions;
    completions.items.resize(std::min(completions.items.size(), most_completions));
    return completions;
}

}  // namespace lockstep::lsp
