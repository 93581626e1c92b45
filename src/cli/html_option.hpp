#pragma once

#include <string>

#include "cli/commands.hpp"
#include "view/results/result_page.hpp"

namespace lockstep::cli {

/// Runs a command that takes `--html`. `inputs` are the files that it names, with the model first.
inline Answer with_page(Context& context, const char* name, std::vector<std::string> inputs,
                        Answer (*command)(Context&, view::ResultPage&)) {
    std::erase(inputs, "");
    inputs.resize(std::max<std::size_t>(inputs.size(), 1));  // the command says what is missing
    view::ResultPage page(
        context.options.html, name,
        {.model = inputs.front(), .files = {inputs.begin() + 1, inputs.end()}, .options = context.options.shown});
    Answer answer;
    page.despite_limits([&] { answer = command(context, page); });
    return answer;
}

/// Writes the page of a test, if one is wanted.
template <class Report>
Answer answer_of_test(Verdict verdict, const Report& report, Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    if (!options.html.empty()) {
        page.write_test(verdict, report.json(), options.model.empty() ? lts::Relabelling() : options.relabelling,
                        options.limits);
    }
    return options.json ? Answer{verdict, {}, report.json()} : Answer{verdict, report.text(context.console.style())};
}

}  // namespace lockstep::cli
