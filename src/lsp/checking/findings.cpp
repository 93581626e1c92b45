#include "lsp/checking/findings.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "editing/notations.hpp"

namespace lockstep::lsp {
namespace {

using Report = nlohmann::ordered_json;

constexpr std::size_t most_steps_shown = 100;

/// Null if it has none, which is also an empty list.
const Report& member(const Report& object, const char* key) {
    static const Report none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

std::string text_member(const Report& object, const char* key) {
    const Report& value = member(object, key);
    return value.is_string() ? value.get<std::string>() : "";
}

/// "a = 1, b = 2"
std::string values_text(const Report& values) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : values.items()) {
        parts.push_back(fmt::format("{} = {}", name, value.get<std::string>()));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// Where these tokens are in the extent, unless they are not there once.
Location only_place_of(const std::string& tokens, const Location& extent) {
    const std::vector<std::string> comment{"//"};
    const std::vector<Piece> wanted = pieces_of(tokens, comment, {});
    const std::vector<Piece> all = pieces_of(extent.text(), comment, {});
    const auto find_from = [&](auto start) {
        return std::ranges::search(start, all.end(), wanted.begin(), wanted.end(), {}, &Piece::text, &Piece::text);
    };
    const auto found = find_from(all.begin());
    if (found.empty() || !find_from(found.begin() + 1).empty()) {
        return {};
    }
    return {extent.source, extent.begin + found.front().begin, extent.begin + found.back().end()};
}

class Marker {
  public:
    Marker(const Project& project, const Document& document)
        : project_(project),
          document_(document),
          reading_(*document.reading),
          top_(first_line_of(project, document)),
          overlay_(project.texts()),
          model_(reading_.analysis().subject.empty() ? document.path : reading_.analysis().subject) {}

    std::vector<Mark> marks_for(const Report& answer) {
        for (const Report& violation : member(answer, "violations")) {
            add_violation(violation, member(answer, "repairs"));
        }
        std::map<std::string, std::vector<std::string>> undecided;  // by reason
        for (const Report& result : member(answer, "results")) {
            const std::string name = text_member(result, "name");
            const std::string verdict = text_member(result, "verdict");
            if (verdict == "fail" && text_member(result, "object").empty()) {
                add_failure(name, result);
            } else if (verdict == "inconclusive") {
                const std::string reason = text_member(result.contains("reason") ? result : answer, "reason");
                if (const std::optional<Place> place = declared(name, SymbolKind::property)) {
                    add_undecided(*place, in_quotes(name) + " is", reason);
                } else {
                    undecided[reason].push_back(in_quotes(name));
                }
            }
        }
        for (const auto& [reason, names] : undecided) {
            add_undecided(top_, listed(names, "and") + (names.size() == 1 ? " is" : " are"), reason);
        }
        if (marks_.empty() && text_member(answer, "verdict") == "inconclusive") {
            add_undecided(top_, "this file is", text_member(answer, "reason"));
        }
        add_diagnostics(member(answer, "diagnostics"), Mark::Level::error);
        add_diagnostics(member(answer, "warnings"), Mark::Level::warning);
        return with_pointer(std::move(marks_), project_, document_);
    }

  private:
    /// From its `column`, or else the first word, to the end of its `line`.
    Place line_in(const Report& json, const Place& otherwise) {
        const std::string path = plain_path(json.contains("file") ? text_member(json, "file") : model_);
        if (!member(json, "line").is_number() || !reading_.reads(path)) {
            return otherwise;
        }
        std::shared_ptr<const Source>& source = sources_[path];
        if (!source) {
            source = Source::from_file(path);
        }
        Location line = line_around(source, offset_at(source->text(), {json["line"].get<std::size_t>() - 1, 0}));
        const std::string_view text = line.text();
        line.begin += json.contains("column") ? first_characters(text, json["column"].get<std::size_t>() - 1).size()
                                              : std::min(text.find_first_not_of(" \t"), text.size());
        return project_.place_of(line);
    }

    /// The document's own comes before a namesake in another file.
    std::optional<Place> declared(const std::string& name, SymbolKind kind) const {
        const Symbol* found = nullptr;
        for (const Symbol& symbol : reading_.symbols()) {
            if (symbol.kind == kind && symbol.name.text() == name &&
                (found == nullptr || symbol.path == document_.path)) {
                found = &symbol;
            }
        }
        return found == nullptr ? std::nullopt : std::optional(project_.place_of(found->name));
    }

    void add_undecided(const Place& place, const std::string& subject, const std::string& reason) {
        marks_.push_back({place, Mark::Level::information,
                          fmt::format("{} undecided{}{}", subject, reason.empty() ? "" : ": ", reason), "undecided"});
    }

    void add_diagnostics(const Report& all, Mark::Level level) {
        for (const Report& one : all) {
            const std::string message = text_member(one, "message");
            if (std::ranges::count(reading_.analysis().diagnostics, message, &Diagnostic::message) == 0) {
                marks_.push_back({line_in(one, top_), level, with_hint(message, text_member(one, "hint"))});
            }
        }
    }

    /// Of a pattern in a `.motion` model. Each restriction that shares the blame is marked.
    void add_violation(const Report& violation, const Report& repairs) {
        Mark mark{line_in(violation, top_), Mark::Level::error,
                  with_hint(text_member(violation, "message"), text_member(violation, "hint")), "violated"};
        note_witness(violation, mark);
        for (const Report& repair : repairs) {
            const Symbol* const own = restriction(text_member(repair, "restriction"));
            if (own != nullptr && own->extent && repair["pattern"] == violation["pattern"] &&
                (repair["line"] == violation["line"] || (repair["pattern"] == "defined" && covers(*own, mark.place)))) {
                for (const Report& way : member(repair, "ways")) {
                    add_repair(member(way, "edits"), own->extent, mark);
                }
            }
        }
        marks_.push_back(mark);
        for (const Report& name : member(violation, "restrictions")) {
            const Symbol* const own = restriction(name.get<std::string>());
            if (own != nullptr && !covers(*own, mark.place)) {
                marks_.push_back(mark);
                marks_.back().place = project_.place_of(own->name);
            }
        }
    }

    /// In an edit's new text, "..." stands for the old.
    void add_repair(const Report& edits, const Location& extent, Mark& mark) const {
        Mark::Repair repair;
        std::vector<std::string> titles;
        for (const Report& edit : edits) {
            const std::string part = text_member(edit, "part");
            const std::string form = text_member(edit, "new");
            const Location old = only_place_of(text_member(edit, "old"), extent);
            if (!old) {
                return;
            }
            repair.edits.push_back(
                {project_.place_of(old).range, absl::StrReplaceAll(form, {{"...", std::string(old.text())}})});
            titles.push_back(part == "condition" ? fmt::format("{} true", in_quotes(old.text()))
                                                 : fmt::format("the {} {}", part, in_quotes(form)));
        }
        repair.title = "Make " + listed(titles, "and");
        mark.repairs.push_back(std::move(repair));
    }

    const Symbol* restriction(const std::string& name) const {
        const auto found = std::ranges::find_if(reading_.symbols(), [&](const Symbol& symbol) {
            return symbol.kind == SymbolKind::rule && symbol.name.text() == name;
        });
        return found == reading_.symbols().end() ? nullptr : &*found;
    }

    bool covers(const Symbol& symbol, const Place& place) const {
        const Range range = project_.place_of(symbol.extent ? symbol.extent : symbol.name).range;
        return range.start <= place.range.start && place.range.start <= range.end;
    }

    void note_witness(const Report& result, Mark& mark) const {
        const auto note = [&](const char* when, const Report& values) {
            if (!values.empty()) {
                mark.notes.push_back({mark.place, fmt::format("{} {}", when, values_text(values))});
            }
        };
        for (const Report& earlier : member(result, "before")) {
            note("after", earlier);
        }
        note("at", member(result, "witness"));
        note("and closer, at", member(result, "closer"));
        for (const Report& name : member(result, "restrictions")) {
            if (const Symbol* const blamed = restriction(name.get<std::string>())) {
                mark.notes.push_back(
                    {project_.place_of(blamed->name), in_quotes(blamed->name.text()) + " is to blame"});
            }
        }
    }

    void note_steps(const Report& result, Mark& mark) {
        const Report& steps = member(result, "steps");
        const std::size_t first = steps.size() - std::min(steps.size(), most_steps_shown);
        if (first > 0) {
            mark.notes.push_back({mark.place, "after " + counted(first, "earlier step")});
        }
        Place place = mark.place;
        for (std::size_t i = first; i < steps.size(); ++i) {
            place = line_in(steps[i], place);
            const std::string changes = values_text(member(steps[i], "changes"));
            mark.notes.push_back(
                {place, fmt::format("{}. {}{}{}{}", i + 1, i < member(result, "trace").size() ? "" : "(loop) ",
                                    text_member(steps[i], "label"), changes.empty() ? "" : ": ", changes)});
        }
    }

    void note_breach(const Report& result, Mark& mark) {
        if (const Report& failed = member(result, "condition"); failed.is_object()) {
            mark.notes.push_back({line_in(failed, mark.place), "this part fails"});
        }
        for (const Report& rule : member(result, "bad_rules")) {
            const std::string name = text_member(rule, "name");
            mark.notes.push_back({declared(name, SymbolKind::rule).value_or(mark.place),
                                  fmt::format("rule {} is involved", in_quotes(name))});
        }
        for (const Report& file : member(result, "files")) {
            mark.notes.push_back({{plain_path(file.get<std::string>())}, "an input that breaks it"});
        }
    }

    void add_failure(const std::string& name, const Report& result) {
        Mark mark{declared(name, SymbolKind::property).value_or(top_), Mark::Level::error,
                  in_quotes(name) + " is violated", "violated"};
        const Report& steps = member(result, "steps");
        if (result.contains("expected_to_fail")) {
            mark.message = in_quotes(name) + " holds, but is expected to fail";
        } else if (!steps.empty() && steps.back().contains("diagnostic")) {
            const Report& fault = steps.back()["diagnostic"];
            mark.place = line_in(fault, mark.place);
            mark.message =
                with_hint(fmt::format("{}, after {}", text_member(fault, "message"), counted(steps.size(), "step")),
                          text_member(fault, "hint"));
        } else if (steps.is_array()) {
            mark.message += steps.empty() ? " at the start" : " by a run of " + counted(steps.size(), "step");
        } else if (result.contains("reason")) {
            mark.message += ": " + text_member(result, "reason");
        }
        note_steps(result, mark);
        note_witness(result, mark);
        note_breach(result, mark);
        marks_.push_back(std::move(mark));
    }

    const Project& project_;
    const Document& document_;
    const Reading& reading_;
    Place top_;
    FileOverlay overlay_;
    std::string model_;  // the file that a step's line is in, unless it names another
    std::map<std::string, std::shared_ptr<const Source>> sources_;
    std::vector<Mark> marks_;
};

}  // namespace

std::vector<std::string> check_arguments(const Document& document) {
    using Role = editing::Notation::Role;
    const editing::Notation& notation = editing::notation_of(document.path);
    const editing::Analysis& analysis = document.reading->analysis();
    if (notation.needs == Role::rules && !analysis.subject.empty()) {
        return {"prove", analysis.subject, document.path};
    }
    std::vector<std::string> arguments{"check", document.path};
    if ((notation.ending == ".props" || notation.ending == ".mcf") && !analysis.subject.empty()) {
        arguments = {"check", analysis.subject, document.path};
    } else if (notation.is != Role::model || (notation.needs == Role::language && analysis.language.empty())) {
        return {};
    }
    if (!analysis.language.empty()) {
        arguments.insert(arguments.end(), {"--language", analysis.language});
    }
    return arguments;
}

Findings findings_of(const Runner::Outcome& outcome, const Project& project, const Document& document) {
    Report answer = Report::parse(outcome.output, nullptr, false);
    if (!answer.contains("verdict")) {
        answer = {{"verdict", "inconclusive"}, {"reason", "the check " + outcome.ending}};
    }
    return {text_member(answer, "verdict"), Marker(project, document).marks_for(answer)};
}

}  // namespace lockstep::lsp
