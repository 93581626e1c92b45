#include "notations/file_kinds.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"

namespace lockstep::notations {
namespace {

struct KindOfFile {
    const char* endings;
    const char* name;
    const char* use;
};

/// By `FileKind`.
constexpr std::array<KindOfFile, 10> kinds_of_files{{
    {".pedal .machine .scxml .poosl .mcrl2 .motion .aut .dot", "a model",
     "a model comes first after a command such as check, generate or test; only compare takes two"},
    {".lang", "a language", "give a model in that language, and this file after --language"},
    {".props .mcf", "a file of properties", "properties follow their model, as in 'lockstep check MODEL FILE'"},
    {".satel", "a file of test intentions", "'lockstep suite MODEL FILE' makes tests of them"},
    {".suite", "a test suite", "'lockstep test --suite FILE' runs it"},
    {".trace", "a trace", "'lockstep simulate MODEL --trace FILE' replays it"},
    {".rules .dsltrans", "a transformation", "'lockstep transform' runs it, and 'lockstep prove' checks its contracts"},
    {".contracts .syvolt", "a file of contracts",
     "contracts follow their rules, as in 'lockstep prove RULES FILE' or 'lockstep transform --contracts FILE'"},
    {".metamodel .ecore", "a metamodel", "it follows --metamodel of 'lockstep transform' or 'lockstep prove'"},
    {".xmi", "an XMI instance",
     "it is an input of 'lockstep transform'; to give it a behaviour, name its .lang file after --language"},
}};

}  // namespace

std::optional<FileKind> kind_of_file(const std::string& path) {
    for (const KindOfFile& kind : kinds_of_files) {
        for (const absl::string_view ending : absl::StrSplit(kind.endings, ' ')) {
            if (absl::EndsWithIgnoreCase(path, ending)) {
                return static_cast<FileKind>(&kind - kinds_of_files.data());
            }
        }
    }
    return std::nullopt;
}

void refuse_other_kinds(const std::string& path, std::initializer_list<FileKind> wanted) {
    if (const std::optional<FileKind> kind = kind_of_file(path); kind && std::ranges::count(wanted, *kind) == 0) {
        const KindOfFile& given = kinds_of_files[static_cast<std::size_t>(*kind)];
        const char* const name = kinds_of_files[static_cast<std::size_t>(*wanted.begin())].name;
        throw InputError::in_file(path, fmt::format("this is {}, not {}", given.name, name), given.use);
    }
}

}  // namespace lockstep::notations
