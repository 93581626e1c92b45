#include <absl/strings/str_replace.h>

#include <algorithm>
#include <filesystem>

#include "base/random.hpp"
#include "editing/format.hpp"
#include "lsp/features/features.hpp"
#include "lsp/protocol/framing.hpp"
#include "lsp/protocol/message.hpp"
#include "lsp/server.hpp"
#include "lsp/text/uri.hpp"
#include "readers.hpp"
#include "sandbox.hpp"
#include "view/viewer.hpp"

namespace lockstep::fuzz {
namespace {

void require_no_fault(std::string_view answer) {
    require(answer.find("internal error: ") == std::string_view::npos, "no answer is an internal error", answer);
}

void format_twice(const Input& input, const editing::Workspace& workspace) {
    std::string once;
    try {
        once = editing::formatted(input.source(), workspace, input.budget);
    } catch (const InputError& error) {
        // The formatter compares the tokens itself.
        require(!std::string_view(error.what()).starts_with("this file cannot be formatted"),
                "formatting keeps the tokens", error.what());
        return;
    }
    require_readable(input.path, once, [&] {
        require(editing::formatted(input.source(), workspace, input.budget) == once, "formatting is idempotent", once);
    });
}

/// The server lists the folders of the files that it is told of.
bool names_only_sandbox(const lsp::Json& json, const std::string& key = {}) {
    if (json.is_string()) {
        const auto& text = json.get_ref<const std::string&>();
        const std::filesystem::path path = key == "languages" ? text : lsp::path_of_uri(text);
        return (key != "uri" && key != "rootUri" && key != "languages") ||
               is_in_sandbox(path.parent_path().parent_path());
    }
    const auto items = json.items();
    return !json.is_structured() || std::all_of(items.begin(), items.end(), [&](const auto& item) {
        return names_only_sandbox(item.value(), json.is_array() ? key : item.key());
    });
}

std::vector<std::string> frames_in(std::string_view bytes, std::size_t piece) {
    lsp::Framer framer;
    std::vector<std::string> frames;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
        framer.add(bytes.substr(at, piece));
        while (const std::optional<lsp::Frame> frame = framer.next()) {
            frames.push_back(frame->content + frame->problem);
            if (frame->is_last) {
                return frames;
            }
        }
    }
    return frames;
}

}  // namespace

/// All that an editor may ask about a text, at some place in it.
void read_document(const Input& input) {
    lsp::Project project{.workspace = {input.with({".lang"})}};
    format_twice(input, project.workspace);
    lsp::Document& document = project.documents[input.path] = {lsp::uri_of_path(input.path), input.path, 1,
                                                               std::make_shared<const std::string>(input.text)};
    std::ranges::for_each(project.read(document).analysis().diagnostics, require_well_placed);

    Random random(std::hash<std::string>()(input.text));
    const std::size_t offset = document.offset_of({random.below(input.lines().size()), random.below(40)});
    try {
        lsp::colours(project, document);
        lsp::hover(project, document, offset);
        lsp::definitions(project, document, offset);
        lsp::complete(project, document, offset);
        lsp::references(project, document, offset, false);
        if (random.percent(20)) {
            lsp::quick_fixes(project, document, {{0, 0}, {input.text.size(), 0}});
            lsp::format(project, document);
            lsp::rename(project, document, offset, "renamed");
        }
    } catch (const lsp::Refusal& refusal) {
        throw InputError::in_file(input.path, refusal.what());
    }
}

void read_frames(const Input& input) {
    require(frames_in(input.text, input.text.size()) == frames_in(input.text, 7),
            "messages do not depend on how their bytes arrive");
}

/// A message a line, in which `file:///here/` stands for the input's folder.
void read_messages(const Input& input) {
    const std::string here = lsp::uri_of_path(std::filesystem::path(input.path).parent_path().string()) + "/";
    std::string stream;
    for (const std::string& line : input.lines()) {
        stream += lsp::framed(absl::StrReplaceAll(line, {{"file:///here/", here}}));
    }
    for (const std::string& content : frames_in(stream, stream.size())) {
        if (!names_only_sandbox(lsp::Json::parse(content, nullptr, false))) {
            return;
        }
    }
    set_standard_input(stream);
    lsp::serve({.program = "lockstep", .send = [](std::string_view answer) {
                    require_no_fault(answer);
                    return true;
                }});
}

/// The page's questions, one a line: its name, a space and its request.
void read_questions(const Input& input) {
    view::Viewer viewer({.model = input.others.at(0),
                         .files = input.with({".props", ".mcf", ".contracts"}),
                         .settings = input.settings()});
    viewer.reply("describe", "{}", input.budget);
    const std::vector<std::string> lines = input.lines();
    for (const std::string& line : std::span(lines).first(std::min<std::size_t>(lines.size(), 4))) {
        const std::size_t space = line.find(' ');
        briefly([&](Budget& budget) {
            require_no_fault(viewer.reply(line.substr(0, space), line.substr(space + 1), budget));
        });
    }
}

}  // namespace lockstep::fuzz
