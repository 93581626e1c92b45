#include "editing/rename.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "base/budget_use.hpp"
#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "editing/companion.hpp"
#include "editing/notations.hpp"
#include "editing/words.hpp"

namespace lockstep::editing {
namespace {

/// A plain path and an offset, which stay the same when a file is read again.
using Spot = std::pair<std::string, std::size_t>;

/// The functions that give a language its behaviour are found by their names.
constexpr std::array behaviour_names{"initial", "step", "labels", "variables", "value", "properties"};

/// What several analyses together know for sure.
struct Knowledge {
    struct Name {
        Location place;
        std::set<Spot> declarations;
    };

    Spot spot_of(const Location& place) {
        const auto [entry, is_new] = paths.try_emplace(place.source);
        if (is_new) {
            entry->second = plain_path(place.source->name());
            sources.try_emplace(entry->second, place.source);
        }
        return {entry->second, place.begin};
    }

    void add(const std::string& path, const Analysis& analysis) {
        const auto note = [&](const Location& place, const Location& declaration) {
            names.try_emplace(spot_of(place), Name{place}).first->second.declarations.insert(spot_of(declaration));
        };
        for (const SymbolLog::Declaration& declaration : analysis.declarations) {
            note(declaration.name, declaration.name);
        }
        for (const SymbolLog::Use& use : analysis.uses) {
            if (!std::ranges::binary_search(analysis.guesses, order_of(use.name), {}, order_of)) {
                note(use.name, use.declaration);
            }
        }
        analysed[path] = analysis.diagnostics.size();
        if (!sources.contains(path) && notation_of(path).form != Notation::Form::other) {
            sources[path] = modest_source(path);
        }
        if (!analysis.language.empty()) {
            std::ranges::copy_if(
                analysis.files, std::inserter(languages, languages.end()),
                [](const std::string& file) { return notation_of(file).is == Notation::Role::language; });
        }
        obstacle = obstacle.empty() ? analysis.obstacle : obstacle;
    }

    bool covers(const Spot& spot) const {
        const auto next = names.upper_bound(spot);
        return next != names.begin() && std::prev(next)->first.first == spot.first &&
               spot.second < std::prev(next)->second.place.end;
    }

    std::map<std::shared_ptr<const Source>, std::string> paths;
    std::map<std::string, std::shared_ptr<const Source>> sources;
    std::map<Spot, Name> names;
    std::map<std::string, std::size_t> analysed;  // with how many diagnostics
    std::set<std::string> languages;              // around the users' models among them
    std::string obstacle;
};

std::string line_name(const Location& place) {
    return fmt::format("{}:{}", place.source->name(), place.position().line);
}

bool spells_word(const std::string& file, std::string_view name) {
    bool found = false;
    if (const std::shared_ptr<const Source> source = modest_source(file)) {
        for_each_token(source, [&](const data::Token& token) {
            for_each_word(token.text, [&](std::string_view word) { found = found || word == name; });
        });
    }
    return found;
}

/// Whether only shared names tie the file to its subject.
bool is_subject_guessed(const std::string& file, const std::filesystem::path& subject) {
    const std::shared_ptr<const Source> source = modest_source(file);
    return source && (subject.empty() || (subject.stem() != std::filesystem::path(file).stem() &&
                                          source->text().find(subject.filename().string()) == std::string::npos));
}

/// A file of properties that names no model may be meant for any beside it. So if it has the name, all models that have
/// it must be renamed with it, or none.
std::string doubt_about(const std::string& file, std::string_view name, const Knowledge& knowledge,
                        const Workspace& workspace) {
    const Notation& notation = notation_of(file);
    if (notation.form != Notation::Form::words || notation.needs == Notation::Role::none || !spells_word(file, name) ||
        !is_subject_guessed(file, companion_of(file, workspace))) {
        return {};
    }
    for (const std::string& model : neighbours_of(file)) {
        const Notation& other = notation_of(model);
        if (other.is == notation.needs && other.form == Notation::Form::words &&
            knowledge.analysed.contains(model) != knowledge.analysed.contains(file) && spells_word(model, name)) {
            return fmt::format("{} has {} and may be about {}; name the file that it is about in a comment", file,
                               in_quotes(name), model);
        }
    }
    return {};
}

Knowledge knowledge_about(const Location& declaration, const std::string& path, const Workspace& workspace,
                          Budget& budget) {
    const std::string own = plain_path(path);
    const std::string home = plain_path(declaration.source->name());
    Knowledge knowledge;
    knowledge.add(own, analyse(own, workspace, budget));
    std::set<std::string> others{home};
    for (const std::string& file : std::set{own, home}) {
        std::ranges::move(neighbours_of(file), std::inserter(others, others.end()));
    }
    std::ranges::copy_if(neighbours_of(std::filesystem::path(home).parent_path()), std::inserter(others, others.end()),
                         [](const std::string& file) { return notation_of(file).form == Notation::Form::words; });
    others.erase(own);
    for (const std::string& file : others) {
        const Notation& notation = notation_of(file);
        const bool is_known = notation.form != Notation::Form::custom || file == home;
        const std::shared_ptr<const Source> source = is_known ? modest_source(file) : nullptr;
        if (!source || source->text().find(declaration.text()) == std::string::npos) {
            continue;
        }
        const Analysis analysis = analyse(file, workspace, budget);
        const auto is_home = [&](const SymbolLog::Declaration& one) {
            return one.name.begin == declaration.begin && plain_path(one.name.source->name()) == home;
        };
        const bool may_import =
            source->text().find(std::filesystem::path(home).filename().string()) != std::string::npos &&
            (!analysis.obstacle.empty() || notation.form == Notation::Form::other);
        if (may_import || std::ranges::any_of(analysis.declarations, is_home) || plain_path(analysis.subject) == home) {
            knowledge.add(file, analysis);
            if (notation.form == Notation::Form::other) {
                knowledge.obstacle = file + " may use this name, and names are not followed in such a file";
            }
        }
    }
    others.insert(own);
    for (const std::string& file : others) {
        if (knowledge.obstacle.empty() && notation_of(home).is == Notation::Role::model) {
            knowledge.obstacle = doubt_about(file, declaration.text(), knowledge, workspace);
        }
    }
    return knowledge;
}

/// A place that spells the name and that no reader has explained: in code that is never reached, or in quotes.
Location stray_in(const std::string& path, const Knowledge& knowledge, std::string_view name) {
    const std::shared_ptr<const Source>& source = knowledge.sources.at(path);
    const Notation& notation = notation_of(path);
    const std::string_view first_word = name.substr(0, name.find('.'));
    Location stray;
    const auto look_at = [&](std::string_view word) {
        const auto offset = static_cast<std::size_t>(word.data() - source->text().data());
        if (word == first_word && !stray && !knowledge.covers({path, offset})) {
            stray = {source, offset, offset + word.size()};
        }
    };
    // Elsewhere a text is data, and counts only if it is the whole name, as the literal of an enumeration is.
    const bool quotes_names = notation.is == Notation::Role::model || notation.needs == Notation::Role::model;
    std::string_view previous;
    if (source) {
        for_each_token(source, [&](const data::Token& token) {
            if (token.kind != data::TokenKind::string) {
                look_at(notation.form == Notation::Form::words ? token.text : token.text.substr(0, 0));
            } else if (quotes_names ? previous != "import"
                                    : notation.is != Notation::Role::language && token.unquoted() == name) {
                for_each_word(token.text, look_at);
            }
            previous = token.text;
        });
    }
    return stray;
}

std::string obstacle_for(const Location& declaration, const Knowledge& knowledge) {
    const std::string_view name = declaration.text();
    if (notation_of(declaration.source->name()).is == Notation::Role::language &&
        std::ranges::count(behaviour_names, name) > 0) {
        return in_quotes(name) + " has a meaning in every language";
    }
    const bool is_of_metamodel = notation_of(declaration.source->name()).is == Notation::Role::metamodel;
    for (const auto& [path, source] : knowledge.sources) {
        if (is_of_metamodel && notation_of(path).is == Notation::Role::rules && stray_in(path, knowledge, "copies")) {
            return fmt::format("'copies' in {} pairs attributes by their names", path);
        }
        if (const Location stray = stray_in(path, knowledge, name)) {
            return fmt::format("it is not known whether {} at {} is this name", in_quotes(stray.text()),
                               line_name(stray));
        }
    }
    for (const std::string& path : knowledge.languages) {
        const std::shared_ptr<const Source> language = modest_source(path);
        if (language && language->text().find(fmt::format("\"{}\"", name)) != std::string::npos) {
            return fmt::format("{} gives {} a meaning", path, in_quotes(name));
        }
    }
    return {};
}

Occurrences occurrences_in(Knowledge& knowledge, const Location& declaration) {
    const Spot wanted = knowledge.spot_of(declaration);
    Occurrences found{.obstacle = knowledge.obstacle};
    for (const auto& [spot, name] : knowledge.names) {
        if (!name.declarations.contains(wanted)) {
            continue;
        }
        found.places.push_back(name.place);
        if (found.obstacle.empty() && (name.declarations.size() > 1 || name.place.text() != declaration.text())) {
            found.obstacle = fmt::format("{} at {} does not stand for this name alone", in_quotes(name.place.text()),
                                         line_name(name.place));
        }
    }
    if (found.obstacle.empty()) {
        found.obstacle = found.places.empty() ? "the file has changed" : obstacle_for(declaration, knowledge);
    }
    return found;
}

/// Why the files do not mean the same with the new name, if they do not.
std::string trial(Knowledge& before, const std::vector<Location>& places, const std::string& new_name,
                  const Workspace& workspace, Budget& budget) {
    const std::size_t old_size = places.front().text().size();
    std::map<std::string, std::vector<std::size_t>> offsets;
    for (const Location& place : places) {
        offsets[before.spot_of(place).first].push_back(place.begin);
    }
    FileOverlay::Texts texts;
    for (const auto& [path, all] : offsets) {
        const std::string_view old_text = before.sources.at(path)->text();
        std::string text;
        std::size_t copied = 0;
        for (const std::size_t offset : all) {
            text.append(old_text.substr(copied, offset - copied)).append(new_name);
            copied = offset + old_size;
        }
        texts[path] = std::make_shared<const std::string>(text.append(old_text.substr(copied)));
    }
    const FileOverlay renamed(std::move(texts));
    Knowledge after;
    for (const auto& [path, warnings] : before.analysed) {
        const Analysis analysis = analyse(path, workspace, budget);
        const auto error = std::ranges::find(analysis.diagnostics, Severity::error, &Diagnostic::severity);
        if (error != analysis.diagnostics.end()) {
            return "with the new name there would be an error: " + error->message;
        }
        if (!analysis.subject.empty() && analysis.diagnostics.size() > warnings) {
            return "with the new name there would be a warning: " + analysis.diagnostics.back().message;
        }
        after.add(path, analysis);
    }
    const auto moved = [&](Spot spot) {
        const std::vector<std::size_t>& all = offsets[spot.first];
        const auto earlier = static_cast<std::size_t>(std::ranges::lower_bound(all, spot.second) - all.begin());
        spot.second = spot.second - earlier * old_size + earlier * new_name.size();
        return spot;
    };
    for (const auto& [spot, name] : before.names) {
        const auto found = after.names.find(moved(spot));
        if (found == after.names.end() ||
            !std::ranges::equal(name.declarations, found->second.declarations, {}, moved)) {
            return fmt::format("with the new name, {} at {} would mean something else", in_quotes(name.place.text()),
                               line_name(name.place));
        }
    }
    return after.names.size() == before.names.size() ? "" : in_quotes(new_name) + " has a meaning already";
}

}  // namespace

Occurrences occurrences_of(const Location& declaration, const std::string& path, const Workspace& workspace,
                           Budget& budget) {
    const BudgetUse polled(budget);
    Knowledge knowledge = knowledge_about(declaration, path, workspace, budget);
    return occurrences_in(knowledge, declaration);
}

Occurrences renaming(const Location& declaration, const std::string& new_name, const std::string& path,
                     const Workspace& workspace, Budget& budget) {
    const BudgetUse polled(budget);
    Knowledge knowledge = knowledge_about(declaration, path, workspace, budget);
    Occurrences found = occurrences_in(knowledge, declaration);
    if (found.obstacle.empty()) {
        found.obstacle =
            new_name.empty() ? "the new name is empty" : trial(knowledge, found.places, new_name, workspace, budget);
    }
    return found;
}

}  // namespace lockstep::editing
