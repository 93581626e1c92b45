#include "notations/custom/text/names.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/symbols.hpp"

namespace lockstep::custom::text {

void note_names(const Tokens& tokens, const Tree& tree) {
    if (!is_logging_symbols()) {
        return;
    }
    struct Occurrence {
        Location name;
        std::size_t depth = 0;
        Location extent;  // of the construct that it names, if that has several lines
    };
    std::vector<Occurrence> all;
    for (std::size_t token = 0; token < tokens.all.size(); ++token) {
        if (tokens.all[token].terminal == terminal::name) {
            all.push_back({tokens.location(token, token + 1)});
        }
    }
    std::vector<std::size_t> depths(tree.nodes.size());
    auto next = all.begin();
    for (std::size_t at = 1; at < tree.nodes.size(); ++at) {
        const Tree::Node& node = tree.nodes[at];
        depths[at] = depths[node.parent] + 1;
        next = std::find_if(next, all.end(), [&](const Occurrence& one) { return one.name.begin >= node.begin; });
        if (next != all.end() && next->name.begin == node.begin && next->name.end == node.end) {
            next->depth = depths[at];
            const Location around = tree.location_of(node.parent);
            if (at == node.parent + 1 && around.begin < node.begin && around.text().find('\n') != std::string::npos) {
                next->extent = around;
            }
        }
    }
    absl::flat_hash_map<std::string_view, const Occurrence*> declarations;
    for (const Occurrence& one : all) {
        const Occurrence*& best = declarations[one.name.text()];
        best = best == nullptr || one.depth < best->depth ? &one : best;
    }
    for (const Occurrence& one : all) {
        if (const Occurrence* const declaration = declarations[one.name.text()]; declaration != &one) {
            note_use(one.name, declaration->name);
        } else {
            note_declaration(one.name, one.extent ? SymbolKind::module : SymbolKind::variable, {}, one.extent);
        }
    }
}

}  // namespace lockstep::custom::text
