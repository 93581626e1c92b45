#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "base/file_overlay.hpp"
#include "base/input_file.hpp"
#include "readers.hpp"
#include "sandbox.hpp"

namespace lockstep::fuzz {
namespace {

// libFuzzer mutates only inputs that showed something new. Without coverage, that is their first line.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1 << 14> first_lines;

using Reader = void (*)(const Input&);

Reader reader_named(const std::string& name) {
    static const std::map<std::string, Reader> readers{
        {"answers", read_answers},       {"artifact", read_artifact},
        {"contracts", read_contracts},   {"document", read_document},
        {"frames", read_frames},         {"intentions", read_intentions},
        {"language", read_language},     {"messages", read_messages},
        {"metamodel", read_metamodel},   {"model", read_model},
        {"objects", read_objects},       {"option", read_option},
        {"properties", read_properties}, {"property", read_lone_property},
        {"questions", read_questions},   {"rules", read_rules},
        {"settings", read_settings},     {"stimuli", read_stimuli},
        {"suite", read_suite},           {"trace", read_trace},
        {"journal", read_journal},       {"manifest", read_manifest}};
    const auto found = readers.find(name);
    return found == readers.end() ? nullptr : found->second;
}

/// False if the first line does not name a reader and files.
bool run(const std::string& bytes) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(bytes, absl::MaxSplits('\n', 1));
    const std::vector<std::string> words = absl::StrSplit(parts.first, '\t');
    const Reader reader = reader_named(words.front());
    std::vector<std::string> files;
    std::transform(words.begin() + 1, words.end(), std::back_inserter(files),
                   [](const std::string& name) { return sandbox() + name; });
    if (reader == nullptr || files.empty() || !std::ranges::all_of(files, is_in_sandbox)) {
        return false;
    }

    first_lines[std::hash<std::string>()(parts.first) % first_lines.size()] = 1;
    const FileOverlay overlay({{plain_path(files.front()), std::make_shared<std::string>(parts.second)}});
    Allowance allowance(2000, 5);  // longer than the time after which scripts/fuzz saves an input as slow
    Diagnostics diagnostics;
    try {
        reader({files.front(), {files.begin() + 1, files.end()}, parts.second, allowance.budget, diagnostics});
    } catch (const InputError& error) {
        require(!error.diagnostics().empty(), "an error has a diagnostic");
        std::ranges::for_each(error.diagnostics(), require_well_placed);
    } catch (const Stopped&) {
        return false;  // mutations of it would be as costly
    }
    std::ranges::for_each(diagnostics.take(), require_well_placed);
    return true;
}

}  // namespace
}  // namespace lockstep::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
    using namespace lockstep;
    bool is_refused = false;
    try {
        const InputFile program((*arguments)[0]);
    } catch (const InputError&) {
        is_refused = true;
    }
    fuzz::require(is_refused, "a file outside the sandbox cannot be opened");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return lockstep::fuzz::run({data, data + size}) ? 0 : -1;
}
// NOLINTEND(readability-identifier-naming)
