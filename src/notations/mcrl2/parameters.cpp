#include "notations/mcrl2/parameters.hpp"

#include <algorithm>

namespace lockstep::mcrl2 {
namespace {

/// Whether each step of the process is one action that leads to a call.
bool is_linear(const Node& node) {
    switch (node.op) {
        case Op::delta:
            return true;
        case Op::choice:
        case Op::sum:
        case Op::condition:
            return std::all_of(node.parts.begin() + (node.op == Op::condition ? 1 : 0), node.parts.end(), is_linear);
        case Op::sequence:
            return (node.parts[0].op == Op::action || node.parts[0].op == Op::tau) && node.parts[1].op == Op::instance;
        default:
            return false;
    }
}

}  // namespace

Parameters::Parameters(const Program& program) {
    const std::vector<Process>& processes = program.syntax.processes;
    if (program.syntax.init.op != Op::instance || !std::ranges::all_of(processes, is_linear, &Process::body)) {
        return;
    }
    std::map<const Sort*, data::TypePtr> types{{program.sorts.basic(Sort::Kind::boolean), data::boolean_type()}};
    for (const Node& parameter : processes[0].parameters) {
        const Sort& sort = *parameter.sort;
        const auto place_in = [&](const Process& process) -> std::size_t {
            const auto found = std::ranges::find(process.parameters, parameter.name, &Node::name);
            return found != process.parameters.end() && found->sort == &sort ? found - process.parameters.begin() + 1
                                                                             : 0;
        };
        if ((!sort.is_enumeration && sort.kind != Sort::Kind::boolean) || !std::ranges::all_of(processes, place_in)) {
            continue;
        }
        if (!types.contains(&sort)) {
            std::vector<std::string> names;
            names.reserve(sort.constructors.size());
            for (const Sort::Constructor& constructor : sort.constructors) {
                names.push_back(program.functions[constructor.function].name);
            }
            types[&sort] = data::enumeration(sort.name, std::move(names));
        }
        variables_.push_back({parameter.name, types[&sort], parameter.location});
        first_values_.push_back(sort.is_enumeration ? sort.constructors[0].function : 0);
        for (const Process& process : processes) {
            places_[process.body.id].push_back(place_in(process));
        }
    }
}

std::vector<data::Value> Parameters::values(Term state) const {
    std::vector<data::Value> all(variables_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = state[places_.at(state[0])[i]] - first_values_[i];
    }
    return all;
}

}  // namespace lockstep::mcrl2
