#include "lts/mealy_file.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <mutex>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"

namespace lockstep::lts {
namespace {

using Dot = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;
constexpr std::size_t absent = std::string_view::npos;

std::string parser_messages;  // cgraph's callback takes no context

/// The first error among cgraph's messages, which reads "syntax error in line 3 near 'x'".
InputError syntax_error(const std::shared_ptr<const Source>& source, std::string_view messages) {
    std::string message(messages.substr(0, messages.find('\n')));
    constexpr std::string_view in_line = " in line ";
    const std::size_t at = message.find(in_line);
    if (at == absent) {
        return InputError::in_file(source->name(), printable(message));
    }
    std::size_t line = 1;
    const char* const end = std::from_chars(&message[at + in_line.size()], message.data() + message.size(), line).ptr;
    message.erase(at, end - &message[at]);
    std::size_t offset = 0;
    for (; line > 1 && source->text().find('\n', offset) != absent; --line) {
        offset = source->text().find('\n', offset) + 1;
    }
    const Location location{source, offset, offset + source->line_at(offset).size()};
    if (message.starts_with("memory exhausted")) {  // the stack of cgraph's parser
        return {location, "this is nested too deep for Graphviz", "it takes some thousands of levels of braces"};
    }
    return {location, printable(message)};
}

Dot parse(const std::shared_ptr<const Source>& source) {
    // A graph keeps pointers to these.
    static Agiodisc_t input = AgIoDisc;
    static Agdisc_t discipline = AgDefaultDisc;
    discipline.io = &input;
    input.afread = [](void* channel, char* buffer, int size) {
        std::string_view& rest = *static_cast<std::string_view*>(channel);
        const std::size_t count = rest.copy(buffer, size);
        rest.remove_prefix(count);
        return static_cast<int>(count);
    };
    parser_messages.clear();
    agseterrf([](char* piece) {
        parser_messages += piece;
        return 0;
    });
    agreadline(1);

    // Reading to the end leaves nothing in the parser's buffer for the next file.
    std::string_view rest = source->text();
    std::vector<Dot> graphs;
    while (Agraph_t* const graph = agread(&rest, &discipline)) {
        graphs.emplace_back(graph, agclose);
    }
    constexpr std::string_view error = "Error: ";
    if (const std::size_t at = parser_messages.find(error); at != absent) {
        throw syntax_error(source, std::string_view(parser_messages).substr(at + error.size()));
    }
    if (graphs.size() != 1) {
        throw InputError::in_file(source->name(), "this is no Mealy machine: it has " + counted(graphs.size(), "graph"),
                                  "write one 'digraph'");
    }
    return std::move(graphs.front());
}

char* find_attribute(void* object, std::string name) { return agget(object, name.data()); }

std::string_view attribute(void* object, std::string name) {
    const char* const value = find_attribute(object, std::move(name));
    return value == nullptr ? "" : value;
}

std::string escaped(std::string_view text) {
    return absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}});
}

std::string spell_outputs(const std::vector<std::string>& outputs) {
    std::string text;
    for (const std::string& output : outputs) {
        text += (text.empty() ? "" : "\\n") + escaped(output);
    }
    return text;
}

/// The pieces that are not blank, trimmed.
std::vector<std::string> pieces(const std::string& text, const char* separator) {
    std::vector<std::string> found;
    for (const auto piece : absl::StrSplit(text, separator)) {
        if (const std::string_view word = trimmed({piece.data(), piece.size()}); !word.empty()) {
            found.emplace_back(word);
        }
    }
    return found;
}

/// The lines of a quoted label.
std::vector<std::string> lines_of(std::string_view text) {
    return pieces(absl::StrReplaceAll(std::string(text), {{"\\\\", "\\"}, {"\\/", "/"}, {"\\n", "\n"}}), "\n");
}

struct EdgeLabel {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
};

/// `input / output`, divided at the first slash that is not escaped.
EdgeLabel split_quoted(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
        if (text[i] == '/') {
            return {lines_of(text.substr(0, i)), lines_of(text.substr(i + 1))};
        }
    }
    return {};
}

/// `input | input<br />output`
EdgeLabel split_html(const char* html) {
    const std::string text = absl::StrReplaceAll(html, {{"\n", " "},
                                                        {"<br />", "\n"},
                                                        {"<br/>", "\n"},
                                                        {"<BR />", "\n"},
                                                        {"<BR/>", "\n"},
                                                        {"&lt;", "<"},
                                                        {"&gt;", ">"},
                                                        {"&quot;", "\""},
                                                        {"&amp;", "&"}});
    const std::size_t end = text.find('\n');
    return end == absent ? split_quoted(text)
                         : EdgeLabel{pieces(text.substr(0, end), " | "), pieces(text.substr(end), "\n")};
}

bool is_start_mark(Agnode_t* node) { return std::string_view(agnameof(node)).starts_with("__start"); }

std::vector<Agedge_t*> edges_in_order(Agraph_t* graph) {
    std::vector<Agedge_t*> edges;
    for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
        for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge)) {
            edges.push_back(edge);
        }
    }
    std::ranges::sort(edges, {}, [](Agedge_t* edge) -> std::uint64_t { return AGSEQ(edge); });
    return edges;
}

Agnode_t* first_red_node(Agraph_t* graph) {
    Agnode_t* node = agfstnode(graph);
    while (node != nullptr && attribute(node, "color") != "red") {
        node = agnxtnode(graph, node);
    }
    return node;
}

}  // namespace

MealyMachine read_mealy(const std::string& path) {
    static std::mutex parser_turn;  // Graphviz's parser has global state
    const std::lock_guard lock(parser_turn);
    const Dot graph = parse(Source::from_file(path));
    const auto refusal = [&](const std::string& reason, const char* hint) {
        return InputError::in_file(path, "this is no Mealy machine: " + reason, hint);
    };
    if (agisdirected(graph.get()) == 0) {
        throw refusal("its edges have no direction", "write 'digraph' and '->'");
    }

    MealyMachine machine;
    absl::flat_hash_map<Agnode_t*, StateId> numbers;
    const auto number = [&](Agnode_t* node) { return numbers.try_emplace(node, numbers.size()).first->second; };
    absl::flat_hash_map<std::pair<StateId, std::string>, std::size_t> places;
    Agnode_t* initial = nullptr;
    for (Agedge_t* const edge : edges_in_order(graph.get())) {
        checkpoint();
        Agnode_t* const from = agtail(edge);
        Agnode_t* const to = aghead(edge);
        if (is_start_mark(from)) {
            if (initial != nullptr && initial != to) {
                throw refusal("it has two initial states", "keep one edge from __start0");
            }
            initial = to;
            machine.initial_outputs = lines_of(attribute(edge, "outputs"));
            continue;
        }
        char* const text = find_attribute(edge, "label");
        const EdgeLabel label = text == nullptr        ? EdgeLabel{}
                                : aghtmlstr(text) != 0 ? split_html(text)
                                                       : split_quoted(text);
        if (label.inputs.empty()) {
            throw refusal(fmt::format("the edge from {} to {} has the label {}", in_quotes(agnameof(from)),
                                      in_quotes(agnameof(to)), in_quotes(attribute(edge, "label"))),
                          "label each edge 'input / output'; other state spaces are read from .aut");
        }
        const StateId source = number(from);
        const StateId target = number(to);
        for (const std::string& input : label.inputs) {
            const auto [place, is_new] = places.try_emplace({source, label_key(input)}, machine.transitions.size());
            if (is_new) {
                machine.transitions.push_back({source, input, label.outputs, target});
            } else if (const auto& earlier = machine.transitions[place->second];
                       earlier.target != target || earlier.outputs != label.outputs) {
                throw refusal(
                    fmt::format("{} has two edges for the input {}", in_quotes(agnameof(from)), in_quotes(input)),
                    "keep one; a nondeterministic model is read from .aut");
            }
        }
    }
    initial = initial != nullptr ? initial : first_red_node(graph.get());
    if (initial != nullptr) {
        machine.initial = number(initial);
    } else if (machine.transitions.empty()) {
        throw refusal("it has no edges", "label each edge 'input / output'");
    }
    machine.states = numbers.size();
    return machine;
}

void write_mealy(const MealyMachine& machine, const std::string& path) {
    std::string text = "digraph mealy {\n  node [shape=circle];\n  __start0 [label=\"\", shape=none];\n";
    text += fmt::format("  __start0 -> s{}", machine.initial);
    if (!machine.initial_outputs.empty()) {
        text += fmt::format(" [outputs=\"{}\"]", spell_outputs(machine.initial_outputs));
    }
    text += ";\n";
    for (const auto& [source, input, outputs, target] : machine.transitions) {
        text += fmt::format("  s{} -> s{} [label=\"{} / {}\"];\n", source, target,
                            absl::StrReplaceAll(escaped(input), {{"/", "\\/"}}), spell_outputs(outputs));
    }
    write_file(path, text + "}\n");
}

}  // namespace lockstep::lts
