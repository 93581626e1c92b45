#include "lsp/protocol/requests.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lsp/features/features.hpp"
#include "lsp/features/kinds.hpp"

namespace lockstep::lsp {
namespace {

/// The protocol's first version had this many kinds of symbol, and of completion.
constexpr int basic_kinds = 18;

Point point_from(const Json& json) {
    if (!json.at("line").is_number_unsigned() || !json.at("character").is_number_unsigned()) {
        throw ProtocolError(ErrorCode::invalid_params, "a line and a character are whole numbers from 0");
    }
    return {json["line"].get<std::size_t>(), json["character"].get<std::size_t>()};
}

Json point_json(Point point) { return {{"line", point.line}, {"character", point.character}}; }
Json range_json(Range range) { return {{"start", point_json(range.start)}, {"end", point_json(range.end)}}; }

Json place_json(const Place& place, const Project& project) {
    return {{"uri", project.uri_of(place.path)}, {"range", range_json(place.range)}};
}

Json edit_json(const Edit& edit) { return {{"range", range_json(edit.range)}, {"newText", edit.text}}; }

Json edits_json(const std::vector<Edit>& edits) {
    Json all = Json::array();
    std::ranges::transform(edits, std::back_inserter(all), edit_json);
    return all;
}

/// A comment is plain text.
std::string as_markdown(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\`*_[]<>#!|~&").find(c) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

struct Request {
    const Json& params;
    Project& project;
    Document& document;
    const Checks& checks;
    const Abilities& abilities;

    std::size_t offset() const { return document.offset_of(point_from(params.at("position"))); }

    Json workspace_edit(const std::map<std::string, std::vector<Edit>>& edits) const {
        Json changes = abilities.versioned_edits ? Json::array() : Json::object();
        for (const auto& [path, own] : edits) {
            if (!abilities.versioned_edits) {
                changes[project.uri_of(path)] = edits_json(own);
                continue;
            }
            const auto open = project.documents.find(path);
            const Json version = open == project.documents.end() ? Json() : Json(open->second.version);
            changes.push_back(
                {{"textDocument", {{"uri", project.uri_of(path)}, {"version", version}}}, {"edits", edits_json(own)}});
        }
        return {{abilities.versioned_edits ? "documentChanges" : "changes", std::move(changes)}};
    }

    Json hover() const {
        const std::optional<Hover> found = lsp::hover(project, document, offset());
        if (!found) {
            return nullptr;
        }
        const std::string text =
            abilities.markdown
                ? fmt::format("{}\n\n    {}\n\n{}", as_markdown(found->title),
                              absl::StrReplaceAll(found->signature, {{"\n", "\n    "}}), as_markdown(found->comment))
                : fmt::format("{}\n{}\n\n{}", found->title, found->signature, found->comment);
        return {{"contents", {{"kind", abilities.markdown ? "markdown" : "plaintext"}, {"value", trimmed(text)}}},
                {"range", range_json(found->range)}};
    }

    Json definition() const {
        Json all = Json::array();
        for (const Place& place : definitions(project, document, offset())) {
            all.push_back(place_json(place, project));
        }
        return all;
    }

    Json references() const {
        const bool wants_declaration = lookup(params, "/context/includeDeclaration") == true;
        Json all = Json::array();
        for (const Reference& reference : lsp::references(project, document, offset(), true)) {
            if (wants_declaration || !reference.declares) {
                all.push_back(place_json(reference.place, project));
            }
        }
        return all;
    }

    Json highlights() const {
        constexpr int read = 2;
        constexpr int write = 3;
        Json all = Json::array();
        for (const Reference& reference : lsp::references(project, document, offset(), false)) {
            all.push_back({{"range", range_json(reference.place.range)}, {"kind", reference.declares ? write : read}});
        }
        return all;
    }

    Json prepare_rename() const {
        const std::optional<Range> range = renamable(project, document, offset());
        return range ? range_json(*range) : nullptr;
    }

    Json rename() const {
        return workspace_edit(lsp::rename(project, document, offset(), params.at("newName").get<std::string>()));
    }

    Json completion() const {
        const Completions found = complete(project, document, offset());
        Json items = Json::array();
        for (const Completion& item : found.items) {
            items.push_back({{"label", item.label},
                             {"kind", abilities.all_completion_kinds || item.kind <= basic_kinds
                                          ? item.kind
                                          : names_of(SymbolKind::variable).in_completion},
                             {"detail", item.detail},
                             {"sortText", fmt::format("{:04}", items.size())},
                             {"textEdit", edit_json({found.range, item.label})}});
        }
        return {{"isIncomplete", found.is_cut_short}, {"items", std::move(items)}};
    }

    Json outline() const {
        Json all = Json::array();
        std::vector<std::pair<const Symbol*, Json*>> open;  // the last entry and those around it
        for (const Symbol& symbol : project.read(document).symbols()) {
            if (symbol.path != document.path || symbol.kind == SymbolKind::parameter || symbol.name.text().empty()) {
                continue;
            }
            const int kind = names_of(symbol.kind).in_outline;
            const Range name = project.place_of(symbol.name).range;
            const Range whole = symbol.extent ? project.place_of(symbol.extent).range : name;
            const Range range{std::min(name.start, whole.start), std::max(name.end, whole.end)};
            Json entry{
                {"name", symbol.name.text()},
                {"kind",
                 abilities.all_symbol_kinds || kind <= basic_kinds ? kind : names_of(SymbolKind::constant).in_outline}};
            if (!abilities.nested_outline) {
                entry["location"] = place_json({document.path, range}, project);
                entry["containerName"] = symbol.parent == nullptr ? "" : symbol.parent->name.text();
                all.push_back(std::move(entry));
                continue;
            }
            entry["detail"] = names_of(symbol.kind).word;
            entry["range"] = range_json(range);
            entry["selectionRange"] = range_json(name);
            while (!open.empty() && !holds(open.back().first->extent, symbol.name.begin)) {
                open.pop_back();
            }
            Json& siblings = open.empty() ? all : (*open.back().second)["children"];
            siblings.push_back(std::move(entry));
            open.emplace_back(&symbol, &siblings.back());
        }
        return all;
    }

    Json colours() const { return {{"data", lsp::colours(project, document)}}; }
    Json formatting() const { return edits_json(format(project, document)); }

    Json code_actions() const {
        const Json& only = lookup(params, "/context/only");
        Json all = Json::array();
        if (!abilities.action_literals || (only.is_array() && std::count(only.begin(), only.end(), "quickfix") == 0)) {
            return all;
        }
        const auto offer = [&](const std::string& title, const Mark& mark, const std::vector<Edit>& edits,
                               bool is_preferred) {
            all.push_back({{"title", title},
                           {"kind", "quickfix"},
                           {"diagnostics", Json::array({diagnostic_json(mark, project, abilities)})},
                           {"isPreferred", is_preferred},
                           {"edit", workspace_edit({{document.path, edits}})}});
        };
        const Range range = range_from(params.at("range"));
        for (const Fix& fix : quick_fixes(project, document, range)) {
            offer(fix.title, mark_of(fix.diagnostic, project, document), {fix.edit}, fix.is_preferred);
        }
        const auto check = checks.all().find(document.path);
        for (const Mark& mark : check == checks.all().end() ? std::span<const Mark>() : check->second.marks) {
            for (const Mark::Repair& repair : mark.repairs) {
                if (shares_line(mark.place.range, range)) {
                    offer(repair.title, mark, repair.edits, false);
                }
            }
        }
        return all;
    }
};

}  // namespace

Abilities::Abilities(const Json& capabilities)
    : markdown(lookup(capabilities, "/textDocument/hover/contentFormat/0") == "markdown"),
      nested_outline(lookup(capabilities, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true),
      all_symbol_kinds(lookup(capabilities, "/textDocument/documentSymbol/symbolKind/valueSet").is_array()),
      all_completion_kinds(lookup(capabilities, "/textDocument/completion/completionItemKind/valueSet").is_array()),
      related_information(lookup(capabilities, "/textDocument/publishDiagnostics/relatedInformation") == true),
      action_literals(lookup(capabilities, "/textDocument/codeAction/codeActionLiteralSupport").is_object()),
      versioned_edits(lookup(capabilities, "/workspace/workspaceEdit/documentChanges") == true),
      prepare_rename(lookup(capabilities, "/textDocument/rename/prepareSupport") == true),
      progress(lookup(capabilities, "/window/workDoneProgress") == true),
      watching(lookup(capabilities, "/workspace/didChangeWatchedFiles/dynamicRegistration") == true) {}

Json server_capabilities(const Abilities& abilities) {
    Json json = Json::parse(R"({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": false}},
        "completionProvider": {"triggerCharacters": ["."]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "renameProvider": true,
        "semanticTokensProvider": {"full": true}
    })");
    json["semanticTokensProvider"]["legend"] = {{"tokenTypes", colour_names}, {"tokenModifiers", colour_modifiers}};
    if (abilities.prepare_rename) {
        json["renameProvider"] = {{"prepareProvider", true}};
    }
    if (abilities.action_literals) {
        json["codeActionProvider"]["codeActionKinds"] = Json::array({"quickfix"});
    }
    return json;
}

Json answer(const std::string& method, const Json& params, Project& project, const Checks& checks,
            const Abilities& abilities) {
    static const std::map<std::string_view, Json (Request::*)() const> handlers{
        {"textDocument/codeAction", &Request::code_actions},
        {"textDocument/completion", &Request::completion},
        {"textDocument/definition", &Request::definition},
        {"textDocument/documentHighlight", &Request::highlights},
        {"textDocument/documentSymbol", &Request::outline},
        {"textDocument/formatting", &Request::formatting},
        {"textDocument/hover", &Request::hover},
        {"textDocument/prepareRename", &Request::prepare_rename},
        {"textDocument/references", &Request::references},
        {"textDocument/rename", &Request::rename},
        {"textDocument/semanticTokens/full", &Request::colours},
    };
    const auto handler = handlers.find(method);
    if (handler == handlers.end()) {
        throw ProtocolError(ErrorCode::method_not_found, "the method " + in_quotes(method) + " is not supported");
    }
    return (Request{params, project, project.opened(uri_in(params)), checks, abilities}.*handler->second)();
}

std::string uri_in(const Json& params) { return params.at("textDocument").at("uri").get<std::string>(); }

Range range_from(const Json& json) { return {point_from(json.at("start")), point_from(json.at("end"))}; }

Json diagnostic_json(const Mark& mark, const Project& project, const Abilities& abilities) {
    Json json{{"range", range_json(mark.place.range)}, {"severity", mark.level}, {"source", "lockstep"}};
    std::string message = mark.message;
    for (const Mark::Note& note : mark.notes) {
        if (abilities.related_information) {
            json["relatedInformation"].push_back(
                {{"location", place_json(note.place, project)}, {"message", note.message}});
        } else {
            message.append("\n").append(note.message);
        }
    }
    json["message"] = message;
    if (!mark.code.empty()) {
        json["code"] = mark.code;
    }
    return json;
}

}  // namespace lockstep::lsp
