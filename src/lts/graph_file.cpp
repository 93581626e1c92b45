#include "lts/graph_file.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/output_file.hpp"
#include "base/team.hpp"
#include "lts/dot_text.hpp"

namespace lockstep::lts {
namespace {

/// A transition is written as: `opening`, source, `between[label]`, target, `closing[label]`.
struct Format {
    std::string header;
    std::string opening;
    std::vector<std::string> between;
    std::vector<std::string> closing;
    std::string footer;
};

Format aut_format(const Graph& graph) {
    Format format{.header = fmt::format("des (0,{},{})\n", graph.transitions(), graph.states()), .opening = "("};
    for (const std::string& label : graph.labels().texts()) {
        format.between.push_back(",\"" + label + "\",");
        format.closing.emplace_back(")\n");
    }
    return format;
}

Format dot_format(const Graph& graph) {
    Format format{.header =
                      "digraph lts {\n"
                      "  node [shape=circle];\n"
                      "  __start0 [label=\"\", shape=none];\n"
                      "  __start0 -> s0;\n",
                  .opening = "  s",
                  .footer = "}\n"};
    for (const std::string& label : graph.labels().texts()) {
        format.between.emplace_back(" -> s");
        format.closing.push_back(" [label=\"" + dot_text(label) + "\"];\n");
    }
    return format;
}

void spell(const Graph& graph, const Format& format, StateId begin, StateId end, std::string& text) {
    constexpr std::size_t digits = 10;
    std::size_t size = 0;
    for (StateId state = begin; state < end; ++state) {
        const std::string start = format.opening + std::to_string(state);
        for (const Edge edge : graph.edges(state)) {
            const std::string& between = format.between[edge.label];
            const std::string& closing = format.closing[edge.label];
            if (const std::size_t most = size + start.size() + between.size() + digits + closing.size();
                most > text.size()) {
                text.resize(2 * most);
            }
            char* at = std::ranges::copy(between, std::ranges::copy(start, text.data() + size).out).out;
            at = std::to_chars(at, at + digits, edge.target).ptr;
            size = std::ranges::copy(closing, at).out - text.data();
        }
    }
    text.resize(size);
}

bool is_dot(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".dot"); }

}  // namespace

void require_graph_path(const std::string& path) {
    if (!is_dot(path) && !absl::EndsWithIgnoreCase(path, ".aut")) {
        throw InputError::in_file(path, "cannot tell which format to write", "end the name in .aut or .dot");
    }
    require_writable(path);
}

void write_graph(const Graph& graph, const std::string& path, Budget& budget) {
    const Format format = is_dot(path) ? dot_format(graph) : aut_format(graph);
    OutputFile file(path);
    file.write(format.header);

    constexpr std::uint64_t piece_states = 2048;
    Team team(budget.limits().threads);
    std::vector<std::string> pieces(std::min<std::size_t>(8 * std::size_t{team.size()}, 64));
    const std::uint64_t total = graph.states();
    for (std::uint64_t done = 0; done < total; done += pieces.size() * piece_states) {
        budget.poll([&] { return fmt::format("writing, {}%", 100 * done / total); });
        pieces.resize(std::min<std::size_t>(pieces.size(), (total - done + piece_states - 1) / piece_states));
        team.for_each(pieces.size(), [&](unsigned, std::size_t i) {
            const std::uint64_t begin = done + i * piece_states;
            spell(graph, format, begin, std::min(begin + piece_states, total), pieces[i]);
        });
        for (const std::string& piece : pieces) {
            file.write(piece);
        }
    }
    file.write(format.footer);
    file.commit();
}

}  // namespace lockstep::lts
