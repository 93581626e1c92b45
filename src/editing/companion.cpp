#include "editing/companion.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "base/file_overlay.hpp"
#include "editing/notations.hpp"
#include "editing/words.hpp"

namespace lockstep::editing {
namespace {

namespace fs = std::filesystem;

/// Visits each text in quotes that follows the keyword, alone or in a row.
void for_each_text_after(const std::string& path, std::string_view keyword,
                         const std::function<void(const std::string&)>& visit) {
    bool follows = false;
    if (const std::shared_ptr<const Source> source = modest_source(path)) {
        for_each_token(source, [&](const data::Token& token) {
            if (follows && token.kind == data::TokenKind::string) {
                visit(token.unquoted());
            } else if (token.text != ",") {
                follows = token.text == keyword;
            }
        });
    }
}

/// The endings that the languages around a file are for, each with its language. The first that fits counts.
class Claims {
  public:
    Claims(std::vector<std::string> files, const Workspace& workspace) {
        files.insert(files.end(), workspace.languages.begin(), workspace.languages.end());
        for (const std::string& file : files) {
            if (notation_of(file).is == Notation::Role::language) {
                for_each_text_after(file, "files", [&](const std::string& ending) { all_.emplace_back(ending, file); });
            }
        }
    }

    std::string language_for(const std::string& model) const {
        const auto found = std::ranges::find_if(all_, [&](const auto& claim) {
            return claim.first.size() > 1 && absl::EndsWithIgnoreCase(model, claim.first);
        });
        return found == all_.end() ? "" : found->second;
    }

  private:
    std::vector<std::pair<std::string, std::string>> all_;
};

/// How many of the names are words of the file.
std::size_t count_shared(absl::flat_hash_set<std::string_view> names, const std::string& file) {
    std::size_t count = 0;
    if (const std::shared_ptr<const Source> source = modest_source(file)) {
        for_each_word(source->text(), [&](std::string_view word) { count += names.erase(word); });
    }
    return count;
}

/// Whether the text has the file's name, and not just as a part of a longer name.
bool mentions_file(std::string_view text, const std::string& file) {
    const std::string name = fs::path(file).filename();
    const auto is_in_name = [&](std::size_t at) {
        return at < text.size() &&
               (absl::ascii_isalnum(text[at]) || !absl::ascii_isascii(text[at]) || text[at] == '_' || text[at] == '-');
    };
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        const bool starts_earlier = at > 0 && (is_in_name(at - 1) || text[at - 1] == '.');
        const bool goes_on = is_in_name(end) || (text.substr(end).starts_with('.') && is_in_name(end + 1));
        if (!starts_earlier && !goes_on) {
            return true;
        }
    }
    return false;
}

std::string best_fit(const std::string& path, const std::vector<std::string>& candidates) {
    const std::shared_ptr<const Source> source = candidates.empty() ? nullptr : modest_source(path);
    if (!source) {
        return {};
    }
    std::map<int, std::vector<std::string>> by_name;
    for (const std::string& candidate : candidates) {
        const bool is_mentioned = mentions_file(source->text(), candidate);
        by_name[fs::path(candidate).stem() == fs::path(path).stem() ? 0 : is_mentioned ? 1 : 2].push_back(candidate);
    }
    const auto& [rank, nearest] = *by_name.begin();
    if (rank < 2 && nearest.size() == 1) {
        return nearest.front();
    }
    const std::vector<std::string> keywords = notation_of(path).keywords();
    absl::flat_hash_set<std::string_view> names;
    for_each_token(source, [&](const data::Token& token) {
        if (token.kind == data::TokenKind::word && !std::ranges::binary_search(keywords, token.text)) {
            names.insert(token.text);
        }
    });
    std::string best = rank < 2 ? nearest.front() : "";
    std::size_t most = 0;
    for (const std::string& candidate : nearest) {
        if (const std::size_t count = count_shared(names, candidate); count > most) {
            std::tie(most, best) = std::pair(count, candidate);
        }
    }
    return best;
}

}  // namespace

std::shared_ptr<const Source> modest_source(const std::string& path) {
    std::error_code unknown;
    if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown && size > (4U << 20)) {
        return nullptr;
    }
    try {
        return Source::from_file(path);
    } catch (const InputError&) {
        return nullptr;
    }
}

std::vector<std::string> neighbours_of(const std::string& path) {
    const fs::path own = plain_path(path);
    std::vector<std::string> all;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(own.parent_path(), unreadable)) {
        if (entry.is_regular_file(unreadable) && entry.path() != own) {
            all.push_back(entry.path().string());
        }
    }
    std::ranges::sort(all);
    return all;
}

std::string language_for(const std::string& model, const Workspace& workspace) {
    const bool is_custom = !model.empty() && notation_of(model).form == Notation::Form::custom;
    return is_custom ? Claims(neighbours_of(model), workspace).language_for(model) : "";
}

std::string companion_of(const std::string& path, const Workspace& workspace) {
    const Notation& own = notation_of(path);
    if (own.needs == Notation::Role::none || own.needs == Notation::Role::language) {
        return language_for(path, workspace);
    }
    std::vector<std::string> candidates = neighbours_of(path);
    const Claims claims(candidates, workspace);
    std::erase_if(candidates, [&](const std::string& file) {
        const Notation& other = notation_of(file);
        return other.is != own.needs || (other.ending == ".motion" && own.ending != ".props") ||
               (other.form == Notation::Form::custom && claims.language_for(file).empty());
    });
    return best_fit(path, candidates);
}

std::string importer_of(const std::string& path) {
    const fs::path own = plain_path(path);
    std::vector<std::string> around = neighbours_of(path);
    std::ranges::move(neighbours_of(own.parent_path()), std::back_inserter(around));
    for (const std::string& file : around) {
        const std::shared_ptr<const Source> source =
            notation_of(file).ending == ".machine" ? modest_source(file) : nullptr;
        bool imports = false;
        if (source && source->text().find(own.filename().string()) != std::string::npos) {
            for_each_text_after(file, "import", [&](const std::string& name) {
                imports = imports || plain_path(fs::path(file).parent_path() / name) == own;
            });
        }
        if (imports) {
            return file;
        }
    }
    return {};
}

}  // namespace lockstep::editing
