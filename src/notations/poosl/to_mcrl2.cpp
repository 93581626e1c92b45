#include "notations/poosl/to_mcrl2.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "lts/alphabet.hpp"
#include "notations/poosl/mcrl2_effect.hpp"

namespace lockstep::poosl {
namespace {

/// Each point of a process's first thread becomes an equation. The threads of a `par` or an `abort` share its
/// variables, which mCRL2's `||` cannot do, so their places are parameters of that equation.
class Writer {
  public:
    Writer(const Program& program, Diagnostics& diagnostics)
        : program_(program), diagnostics_(diagnostics), vocabulary_(program, diagnostics) {}

    std::string write(const Source& source) {
        name_labels();
        name_points();
        std::string equations;
        for (Id process = 0; process < program_.processes.size(); ++process) {
            equations += equations_of(process);
        }
        const std::string_view path = source.name();
        std::string text =
            fmt::format("% Written by Lockstep from {}.\n\n", printable(path.substr(path.rfind('/') + 1)));
        std::vector<std::string> texts{"nil"};
        texts.insert(texts.end(), vocabulary_.strings.begin(), vocabulary_.strings.end());
        text += fmt::format("sort {} = struct {};\n\n", vocabulary_.text_sort, fmt::join(texts, " | "));
        const std::string init = initial_process();
        const char* keyword = "act";
        for (const auto& [name, sorts] : actions_) {
            text += fmt::format("{:4} {}{}{};\n", keyword, name, sorts.empty() ? "" : ": ", sorts);
            keyword = "";
        }
        return fmt::format("{}{}\ninit {};\n", text, equations, init);
    }

  private:
    /// The actions of a message between two processes.
    struct Handshake {
        std::string send;
        std::string receive;
        std::string both;
    };

    const std::string& label_of(const Edge& edge) const {
        const Gate& gate = program_.gates[edge.gate];
        return !gate.open ? gate.between : edge.sends() ? gate.output : gate.input;
    }

    /// These go first, so that they keep their names.
    void name_labels() {
        for (const Point& point : program_.points) {
            for (const Edge& edge : point.edges) {
                if (edge.message == nullptr || label_of(edge).empty() || labels_.contains(label_of(edge))) {
                    continue;
                }
                const std::string& label = label_of(edge);
                const std::string& name = labels_[label] = namer_.take(label);
                if (name != label) {
                    diagnostics_.warning(edge.message->name.location,
                                         fmt::format("in mCRL2 the label {} is {}", in_quotes(label), in_quotes(name)),
                                         "to keep it, give the message a name of its own that is no keyword of mCRL2");
                }
            }
        }
    }

    void name_points() {
        for (const Point& point : program_.points) {
            const Process& process = program_.processes[program_.threads[point.thread].process];
            const std::string prefix = program_.processes.size() > 1 ? process.name + "_" : "";
            points_.push_back(point.thread != process.thread
                                  ? ""
                                  : namer_.take(prefix + (point.method == nullptr ? "Init" : point.method->name.text)));
        }
        if (program_.processes.size() > 1) {
            // In a parallel composition a `tau` could coincide with a step of another process; `allow` stops this one.
            step_ = namer_.take("step");
            actions_.emplace(step_, "");
            allowed_.insert(step_);
            hidden_.insert(step_);
        }
    }

    /// Calls `visit` with the name, the sort and the value after `effect` of each parameter of a process.
    template <class Visit>
    void for_each_parameter(Id process, const Effect& effect, const Visit& visit) const {
        for (Id slot = 0; slot < program_.slots.size(); ++slot) {
            if (const Term& own = vocabulary_.slots[slot];
                program_.slots[slot].process == process && !own.text.empty()) {
                const auto entry = effect.stored.find(slot);
                visit(own.text, vocabulary_.name_of(own.sort),
                      (entry == effect.stored.end() ? own : entry->second).text);
            }
        }
        for (Id thread = 0; thread < program_.threads.size(); ++thread) {
            if (const std::string& own = vocabulary_.counters[thread];
                program_.threads[thread].process == process && !own.empty()) {
                const auto entry = effect.moved.find(thread);
                visit(own, "Nat",
                      entry == effect.moved.end()
                          ? own
                          : std::to_string(entry->second == none ? 0 : program_.points[entry->second].number));
            }
        }
    }

    std::string equations_of(Id id) {
        const Process& process = program_.processes[id];
        std::vector<std::string> parameters;
        for_each_parameter(id, Effect(program_, vocabulary_, diagnostics_),
                           [&](const std::string& name, const std::string& sort, const std::string&) {
                               parameters.push_back(name + ": " + sort);
                           });
        std::string text = fmt::format("\n% {} : {}\n", process.name, process.type->name.text);
        for (const Id at : program_.threads[process.thread].points) {
            std::vector<Id> points{at};
            for (const Id branch : program_.points[at].threads) {
                for (const Id thread : program_.family(branch)) {
                    points.insert(points.end(), program_.threads[thread].points.begin(),
                                  program_.threads[thread].points.end());
                }
            }
            std::vector<std::string> summands;
            for (const Id point : points) {
                for (const Edge& edge : program_.points[point].edges) {
                    if (edge.message == nullptr || program_.gates[edge.gate].open) {
                        add_summand(at, program_.points[point], edge, false, summands);
                    }
                    if (edge.message != nullptr && program_.gates[edge.gate].shared) {
                        add_summand(at, program_.points[point], edge, true, summands);
                    }
                }
            }
            text += fmt::format("\n% line {}\nproc {} =\n    {}{};\n",
                                program_.points[at].statement->location.position().line,
                                lts::spell_label(points_[at], parameters), fmt::join(summands, "\n  + "),
                                summands.empty() ? "delta" : "");
        }
        return text;
    }

    /// That the environment sends one of the offers.
    void restrict_to(const std::vector<Value>& offers, const Term& variable, Effect& effect) const {
        if (offers.empty()) {
            effect.possible = false;
        } else if (variable.sort == Sort::integer) {
            const auto [low, high] = std::ranges::minmax(offers, {}, number);
            effect.conditions.push_back({fmt::format("{} <= {}", number(low), variable.text), Sort::boolean, true});
            effect.conditions.push_back({fmt::format("{} <= {}", variable.text, number(high)), Sort::boolean, true});
        } else if (variable.sort == Sort::string) {
            std::vector<Term> cases;
            cases.reserve(offers.size());
            for (const Value offer : offers) {
                cases.push_back({variable.text + " == " + vocabulary_.constant(offer).text, Sort::boolean, true});
            }
            effect.conditions.push_back(joined(cases, "||"));
        }
    }

    /// Declares the action of a message, and gives its name.
    std::string declare(const Edge& edge, bool is_handshake, const std::string& sorts) {
        if (!is_handshake) {
            return *allowed_.insert(actions_.emplace(labels_.at(label_of(edge)), sorts).first->first).first;
        }
        const Gate& gate = program_.gates[edge.gate];
        const auto [entry, added] = handshakes_.try_emplace(edge.gate);
        Handshake& names = entry->second;
        if (added) {
            names = {namer_.take("send_" + gate.name), namer_.take("receive_" + gate.name),
                     gate.between.empty() ? *hidden_.insert(namer_.take(gate.name)).first : labels_.at(gate.between)};
            allowed_.insert(names.both);
        }
        actions_.insert({{names.send, sorts}, {names.receive, sorts}, {names.both, sorts}});
        return edge.sends() ? names.send : names.receive;
    }

    /// The edge leaves `point`, and belongs to the equation of the point `at`.
    void add_summand(Id at, const Point& point, const Edge& edge, bool is_handshake,
                     std::vector<std::string>& summands) {
        Effect effect(program_, vocabulary_, diagnostics_);
        if (const std::string& counter = vocabulary_.counters[point.thread]; !counter.empty()) {
            effect.conditions.push_back({fmt::format("{} == {}", counter, point.number), Sort::boolean, true});
        }
        effect.run(edge.before);
        std::string text;
        std::vector<std::string> arguments;
        std::vector<std::string> sorts;
        for (std::size_t i = 0; i < edge.values.size(); ++i) {
            Term term = edge.sends() ? effect.value(edge.values[i]) : vocabulary_.slots[edge.values[i]];
            if (edge.receives()) {
                term.text.append(std::count(edge.values.begin(), edge.values.begin() + i + 1, edge.values[i]), '\'');
                effect.stored[edge.values[i]] = term;
                effect.possible = effect.possible && term.sort != Sort::undefined;
                text += fmt::format("sum {}: {} . ", term.text, vocabulary_.name_of(term.sort));
                if (!is_handshake) {
                    restrict_to(edge.offers[i], term, effect);
                }
            }
            arguments.push_back(term.text);
            sorts.push_back(vocabulary_.name_of(term.sort));
        }
        effect.run(edge.after);
        if (!effect.possible) {
            return;
        }
        if (!effect.conditions.empty()) {
            text += joined(effect.conditions, "&&").operand() + " -> ";
        }
        text += edge.message == nullptr
                    ? step_
                    : lts::spell_label(declare(edge, is_handshake, fmt::to_string(fmt::join(sorts, " # "))), arguments);
        summands.push_back(text + " . " + continuation(at, effect));
    }

    std::string continuation(Id at, const Effect& effect) const {
        const Id thread = program_.points[at].thread;
        const Id next = effect.moved.contains(thread) ? effect.moved.at(thread) : at;
        if (next == none) {
            return "delta";
        }
        bool has_parameters = false;
        std::vector<std::string> changes;
        for_each_parameter(program_.threads[thread].process, effect,
                           [&](const std::string& name, const std::string&, const std::string& value) {
                               has_parameters = true;
                               if (value != name) {
                                   changes.push_back(name + " = " + value);
                               }
                           });
        return has_parameters ? fmt::format("{}({})", points_[next], fmt::join(changes, ", ")) : points_[next];
    }

    std::string initial_process() const {
        Effect effect(program_, vocabulary_, diagnostics_);
        for (Id slot = 0; slot < program_.slots.size(); ++slot) {
            effect.stored[slot] = vocabulary_.cleared(slot);
        }
        for (Id thread = 0; thread < program_.threads.size(); ++thread) {
            effect.moved[thread] = none;
        }
        effect.run(program_.start);
        std::vector<std::string> starts;
        starts.reserve(program_.processes.size());
        for (const Process& process : program_.processes) {
            std::vector<std::string> values;
            for_each_parameter(
                starts.size(), effect,
                [&](const std::string&, const std::string&, const std::string& value) { values.push_back(value); });
            starts.push_back(lts::spell_label(points_[effect.moved.at(process.thread)], values));
        }
        if (starts.size() < 2) {
            return starts.empty() ? "delta" : starts.front();
        }
        std::string text = fmt::to_string(fmt::join(starts, "\n         || "));
        std::vector<std::string> rules;
        for (const auto& [gate, names] : handshakes_) {
            rules.push_back(fmt::format("{} | {} -> {}", names.send, names.receive, names.both));
        }
        if (!rules.empty()) {
            text = fmt::format("comm({{{}}},\n            {})", fmt::join(rules, ",\n           "), text);
        }
        return fmt::format("hide({{{}}},\n     allow({{{}}},\n     {}))", fmt::join(hidden_, ", "),
                           fmt::join(allowed_, ", "), text);
    }

    const Program& program_;
    Diagnostics& diagnostics_;
    Vocabulary vocabulary_;
    Namer namer_;  // of actions and equations
    std::string step_ = "tau";
    std::vector<std::string> points_;
    std::map<std::string, std::string> labels_;
    std::map<Id, Handshake> handshakes_;                     // by gate
    std::set<std::pair<std::string, std::string>> actions_;  // with the sorts of their arguments
    std::set<std::string> allowed_;
    std::set<std::string> hidden_;
};

}  // namespace

std::string to_mcrl2(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    const Program program = compile(source, diagnostics);
    return Writer(program, diagnostics).write(*source);
}

}  // namespace lockstep::poosl
