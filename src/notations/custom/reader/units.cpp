#include "notations/custom/reader/units.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "notations/custom/reader/parser.hpp"
#include "notations/custom/reader/satel.hpp"

namespace lockstep::custom::reader {
namespace {

namespace fs = std::filesystem;

/// The same for all the ways to name one file.
std::string identity_of(const fs::path& path) {
    std::error_code failure;
    const fs::path canonical = fs::weakly_canonical(path, failure);
    return "file " + (failure ? path : canonical).string();
}

class Loader {
  public:
    explicit Loader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    UnitId load(const std::shared_ptr<const Source>& source, const std::string& identity) {
        bytes_ += source->text().size();
        if (bytes_ > max_language_bytes) {
            throw InputError::in_file(source->name(), "the language is larger than " + format_bytes(max_language_bytes),
                                      "that is the limit for all its files together");
        }
        known_[identity] = std::nullopt;
        open_.emplace_back(identity, source->name());
        Unit unit{.source = source, .file = parse_file(source, diagnostics_), .is_satel = identity == satel_name};
        for (const ast::Use& use : unit.file.uses) {
            if (const std::optional<UnitId> target = diagnostics_.full() ? std::nullopt : follow(use, *source)) {
                check_manner(use, *target);
                unit.targets.push_back(*target);
                unit.sees |= units_[*target].sees;
            }
        }
        open_.pop_back();
        return add(std::move(unit), identity);
    }

    Units units() && { return std::move(units_); }

  private:
    UnitId add(Unit unit, const std::string& identity) {
        unit.sees.set(units_.size());
        known_[identity] = units_.size();
        units_.push_back(std::move(unit));
        return units_.size() - 1;
    }

    std::optional<UnitId> follow(const ast::Use& use, const Source& from) {
        const auto& [name, location] = use.target;
        if (use.is_built_in && name != satel_name) {
            diagnostics_.error(location, "there is no built-in language " + in_quotes(name),
                               "the only one is SATEL; the name of a file stands in double quotes");
            return std::nullopt;
        }
        if (name.empty() && !location.text().starts_with('"')) {
            return std::nullopt;  // the parser has reported it
        }
        const fs::path path = fs::path(from.name()).parent_path() / name;
        const std::string identity = use.is_built_in ? name : identity_of(path);
        if (const auto found = known_.find(identity); found != known_.end()) {
            if (!found->second) {
                report_cycle(location, identity);
            }
            return found->second;
        }
        if (known_.size() == max_units) {
            diagnostics_.error(location, fmt::format("the language has more than {} files", max_units),
                               "that is the limit");
            return std::nullopt;
        }
        if (std::error_code failure; !use.is_built_in && !fs::is_regular_file(path, failure)) {
            FileOverlay::open(path.string());  // noted for whoever waits for it
            diagnostics_.error(location, "there is no file " + in_quotes(path.string()),
                               "a path starts at the folder of the file that names it");
            return std::nullopt;
        }
        if (absl::EndsWithIgnoreCase(name, ".ecore") || absl::EndsWithIgnoreCase(name, ".metamodel")) {
            return load_classes(path.string(), location, identity);
        }
        const std::shared_ptr<const Source> source = use.is_built_in ? satel_source() : read(path, location);
        return source ? std::optional(load(source, identity)) : std::nullopt;
    }

    std::optional<UnitId> load_classes(const std::string& path, const Location& location, const std::string& identity) {
        if (metamodel_import_) {
            diagnostics_.error(location, "the language has a metamodel already",
                               fmt::format("it is imported {}; the files that it refers to come with it",
                                           place_of(metamodel_import_, location)));
            return std::nullopt;
        }
        metamodel_import_ = location;
        Unit unit{.source = Source::from_text(path, "")};
        unit.classes = declare_classes(metamodel::load_metamodel({&path, 1}, diagnostics_), location, unit.file.types);
        return add(std::move(unit), identity);
    }

    std::shared_ptr<const Source> read(const fs::path& path, const Location& location) {
        try {
            return Source::from_file(path.string());
        } catch (const InputError& error) {
            const Diagnostic& cause = error.diagnostics().front();
            diagnostics_.error(cause.location ? cause.location : location, cause.message, cause.hint);
            return nullptr;
        }
    }

    void report_cycle(const Location& location, const std::string& identity) {
        const auto first = std::ranges::find(open_, identity, &std::pair<std::string, std::string>::first);
        std::string chain;
        for (auto link = first; link != open_.end(); ++link) {
            chain += link->second + " -> ";
        }
        diagnostics_.error(location, "files name each other in a cycle: " + chain + first->second,
                           "move what they share to a file of its own, or make it a parameter");
    }

    void check_manner(const ast::Use& use, UnitId target) {
        const auto& [name, location] = use.target;
        if (units_[target].parameters().empty()) {
            if (use.is_composition) {
                diagnostics_.error(location, in_quotes(name) + " has no parameters", "bring it in with 'import'");
            }
        } else if (!use.is_composition) {
            diagnostics_.error(location, in_quotes(name) + " has parameters, so it cannot be imported",
                               "write 'compose', and bind them");
        } else if (const auto [first, is_new] = compositions_.try_emplace(target, location); !is_new) {
            diagnostics_.error(
                location, in_quotes(name) + " is composed twice",
                "a language can bind its parameters once, and does so " + place_of(first->second, location));
        }
    }

    Diagnostics& diagnostics_;
    Units units_;
    std::size_t bytes_ = 0;
    std::map<std::string, std::optional<UnitId>> known_;     // without a place while it is open
    std::vector<std::pair<std::string, std::string>> open_;  // identities and names
    std::map<UnitId, Location> compositions_;
    Location metamodel_import_;
};

}  // namespace

std::vector<ast::Name> Unit::parameters() const {
    std::vector<ast::Name> names;
    names.reserve(file.sort_parameters.size());
    for (const ast::SortParameter& parameter : file.sort_parameters) {
        names.push_back(parameter.name);
    }
    for (const ast::Callable& callable : file.callables) {
        if (callable.is_parameter) {
            names.push_back(callable.name);
        }
    }
    return names;
}

Units load_units(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    Loader loader(diagnostics);
    loader.load(source, identity_of(source->name()));
    diagnostics.throw_if_errors();
    return std::move(loader).units();
}

std::string place_of(const Location& location, const Location& from) {
    return fmt::format("on line {}{}", location.position().line,
                       location.source == from.source ? "" : " of " + location.source->name());
}

}  // namespace lockstep::custom::reader
