#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "metamodel/files.hpp"
#include "notations/custom/load.hpp"
#include "notations/file_kinds.hpp"
#include "transform/load.hpp"

namespace lockstep::cli {

Answer definition_command(Context& context) {
    const std::string& path = context.options.model;
    const std::optional<notations::FileKind> kind = notations::kind_of_file(path);
    std::string_view remark;
    if (kind == notations::FileKind::rules) {
        transform::load_transformation(path, {}, context.diagnostics);
        remark = "; 'lockstep prove' decides its contracts";
    } else if (kind == notations::FileKind::metamodel) {
        metamodel::load_metamodel({&path, 1}, context.diagnostics);
    } else if (!custom::read_language_or_library(Source::from_file(path), context.diagnostics)) {
        remark = ", as a part of other languages";
    }
    Answer answer{.text = fmt::format("{}: {} is well formed{}\n", context.console.style().verdict(Verdict::pass),
                                      printable(path), remark)};
    answer.json.objects("results", {});
    return answer;
}

}  // namespace lockstep::cli
