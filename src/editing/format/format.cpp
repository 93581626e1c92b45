#include "editing/format.hpp"

#include <fmt/core.h>

#include "base/budget_use.hpp"
#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "editing/companion.hpp"
#include "editing/format/styles.hpp"
#include "editing/notations.hpp"
#include "logic/property_parser.hpp"
#include "notations/custom/instance.hpp"

namespace lockstep::editing {
namespace {

/// Lays out a source, and makes sure of the result. `require_sound` throws `InputError` for a text with errors.
template <class Rules, class Check>
std::string laid_out(const std::shared_ptr<const Source>& source, const Rules& rules, const Check& require_sound) {
    require_sound(source);
    layout::Text text = layout::cut(source, rules);
    layout::mark(text, source, rules);
    layout::indent(text);
    std::string result = layout::printed(text);
    if (result == source->text()) {
        return result;
    }
    if (result.size() > Source::max_file_bytes) {
        throw InputError::in_file(source->name(),
                                  "the result would be larger than " + format_bytes(Source::max_file_bytes),
                                  "that is the limit for a model");
    }
    const std::shared_ptr<const Source> changed = Source::from_text(source->name(), result);
    std::string fault = "its tokens or comments would change";
    try {
        if (layout::same_content(text, layout::cut(changed, rules))) {
            require_sound(changed);
            return result;
        }
    } catch (const InputError& error) {
        fault = fmt::format("the result would have an error: {}", error.what());
    }
    throw InputError::in_file(source->name(), "this file cannot be formatted, since " + fault,
                              "it is left as it is; look for unusual white space, such as a no-break space");
}

/// The model of properties is only guessed from the files nearby, so their names are not held against it.
bool has_sound_properties(const std::shared_ptr<const Source>& source) {
    const std::string_view ending = notation_of(source->name()).ending;
    if (ending != ".props" && ending != ".mcf") {
        return false;
    }
    Diagnostics problems;
    (ending == ".props" ? logic::parse_property_file : logic::parse_formula_file)(source, problems);
    return !problems.has_errors();
}

void require_no_errors(const std::shared_ptr<const Source>& source, const Workspace& workspace, Budget& budget) {
    if (has_sound_properties(source)) {
        return;
    }
    const FileOverlay overlay({{plain_path(source->name()), std::make_shared<std::string>(source->text())}});
    std::vector<Diagnostic> errors = analyse(source->name(), workspace, budget, false).diagnostics;
    std::erase_if(errors, [](const Diagnostic& one) { return one.severity != Severity::error; });
    if (!errors.empty()) {
        throw InputError(std::move(errors));
    }
}

InputError refusal_of(const std::string& path) {
    std::string endings;
    for (const layout::Style& style : layout::styles()) {
        endings.append(style.extension).append(", ");
    }
    return InputError::in_file(path, "this type of file is not formatted",
                               fmt::format("the types are {}and with --language your own", endings));
}

}  // namespace

std::string formatted(const std::shared_ptr<const Source>& source, const Workspace& workspace, Budget& budget) {
    const BudgetUse polled(budget);
    const Notation& notation = notation_of(source->name());
    const bool is_about_motion =
        notation.ending == ".props" && notation_of(companion_of(source->name(), workspace)).ending == ".motion";
    const std::string_view ending = is_about_motion ? ".motion" : notation.ending;
    const auto style = std::ranges::find(layout::styles(), ending, &layout::Style::extension);
    if (style != layout::styles().end()) {
        return laid_out(source, *style, [&](const auto& text) { require_no_errors(text, workspace, budget); });
    }
    std::string file = language_for(source->name(), workspace);
    if (file.empty() && notation.form == Notation::Form::custom && workspace.languages.size() == 1) {
        file = workspace.languages.front();
    }
    if (file.empty()) {
        throw refusal_of(source->name());
    }
    Diagnostics unheard;
    const std::shared_ptr<const custom::Language> language = custom::read_language(Source::from_file(file), unheard);
    if (language->abstract_syntax) {
        throw InputError::in_file(source->name(), "this type of file is not formatted",
                                  fmt::format("the models of {} are XMI files", language->name));
    }
    return laid_out(source, *language, [&](const auto& text) {
        Diagnostics problems;
        const custom::Instance checked(language, text, problems);
        problems.throw_if_errors();
    });
}

}  // namespace lockstep::editing
