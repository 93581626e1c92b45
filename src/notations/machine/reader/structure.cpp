#include "notations/machine/reader/structure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "notations/machine/reader/declarations.hpp"

namespace lockstep::machine {
namespace {

using data::Meaning;

class Structure {
  public:
    Structure(Expansion& expansion, std::map<std::string, data::Expr> constants)
        : expansion_(expansion),
          chart_(expansion.chart),
          diagnostics_(expansion.diagnostics),
          constants_(std::move(constants)) {}

    void run(const syntax::Body& top) {
        Frame& frame = expansion_.frames.emplace_back(Frame{chart_.scope});
        expansion_.origins.push_back({nullptr, &frame, &top, &frame});
        owners_.push_back(0);
        fill(0, top, frame);
        diagnostics_.throw_if_errors();
        chart_.link();
        give_names();
    }

  private:
    /// An index of a replicated state, and the value that it has in one copy.
    struct Index {
        data::Name name;
        data::Expr value;
    };

    Frame& open(const Frame& outer) { return expansion_.frames.emplace_back(Frame{outer.scope.open(), &outer}); }
    data::Scope& scope_of(StateId state) const { return expansion_.origins[state].frame->scope; }

    /// The state whose frame holds the names declared in this one.
    StateId namer(StateId state) const {
        const syntax::State* written = expansion_.origins[state].syntax;
        return written != nullptr && written->name.text.empty() ? owners_[state] : state;
    }

    void fill(StateId id, const syntax::Body& body, Frame& frame) {
        const Location location = chart_.states[id].location;
        expansion_.grow(body.components.size() + body.declarations.size(), location);
        for (const syntax::Component& component : body.components) {
            if (!frame.components.try_emplace(component.name.text, &component).second) {
                diagnostics_.error(component.name.location,
                                   "a second component is named " + in_quotes(component.name.text), "rename one");
            }
        }
        for (const auto& member : body.declarations) {
            if (const auto* variable = std::get_if<syntax::Variable>(&member)) {
                declare(id, frame, variable->name, {.value = add_variable(expansion_, frame, *variable)});
                variable_owners_.resize(chart_.variables.size(), namer(id));
            } else if (const auto* event = std::get_if<syntax::Event>(&member)) {
                add_events(expansion_, frame, *event);
            } else {
                add_declaration(id, frame, std::get<data::Declaration>(member));
            }
        }
        event_owners_.resize(chart_.events.size(), namer(id));
        for (const syntax::State& child : body.states) {
            if (child.is_initial) {
                mark_initial(id, child);
            }
            expansion_.require_room(child.indices.size(), Expansion::max_indices, "indices on one state",
                                    child.keyword);
            std::vector<Index> indices;
            Meaning meaning = replicate(id, child, frame, frame.scope, indices);
            if (!child.name.text.empty()) {
                declare(id, frame, child.name, std::move(meaning));
            }
        }
    }

    void add_declaration(StateId id, Frame& frame, const data::Declaration& declaration) {
        const auto given = constants_.find(declaration.name.text);
        if (id == 0 && given != constants_.end() && declaration.kind == data::Declaration::Kind::constant) {
            declare_with_value(expansion_, frame, declaration, given->second);
        } else {
            data::declare(declaration, frame.scope, diagnostics_);
        }
        if (id == 0) {
            note_member(declaration.name.location,
                        declaration.kind == data::Declaration::Kind::type ? sort_group : operation_group);
            for (const data::Declaration::Constructor& constructor : declaration.constructors) {
                note_member(constructor.name.location, operation_group);
            }
        }
        const Meaning& meaning = *frame.scope.find_within(declaration.name.text);
        expansion_.grow(meaning.function ? meaning.function->body : meaning.value, declaration.name.location);
        expansion_.grow(declaration.constructors.size() + (meaning.type ? meaning.type->width() : 0),
                        declaration.name.location);
    }

    /// Declares a state or a variable, with a shortcut in each state further out.
    void declare(StateId id, Frame& frame, const data::Name& name, Meaning meaning) {
        frame.scope.declare(name, std::move(meaning), diagnostics_);
        frame.members.insert(name.text);
        const Meaning* declared = frame.scope.find_within(name.text);
        for (StateId outer = namer(id); outer != 0;) {
            outer = owners_[outer];
            scope_of(outer).add_shortcut(name.text, declared);
        }
    }

    void mark_initial(StateId id, const syntax::State& child) {
        State& parent = chart_.states[id];
        if (!is_exclusive(parent.kind)) {
            diagnostics_.error(child.name.location, "no state is the initial one here, since all are entered",
                               "leave out 'initial'");
        } else if (!child.indices.empty()) {
            diagnostics_.error(child.name.location, "a replicated state cannot be marked 'initial'",
                               "declare it first, and its first copy is the initial state");
        } else if (!parent.initial.empty()) {
            diagnostics_.error(child.name.location, "a second state is marked 'initial'", "keep one mark");
        }
        parent.initial = {chart_.states.size()};
    }

    /// The copies for each value of the indices that are not yet among `indices`.
    Meaning replicate(StateId parent, const syntax::State& written, Frame& frame, const data::Scope& scope,
                      std::vector<Index>& indices) {
        if (indices.size() == written.indices.size()) {
            return add_state(parent, written, frame, indices);
        }
        const data::Parameter& index = written.indices[indices.size()];
        const data::TypePtr type = scope.index_type_of(index.type, diagnostics_);
        if (!type) {
            return {};
        }
        Meaning family{.kind = Meaning::Kind::family, .type = type};
        expansion_.repeat(scope, index, [&](const data::Scope& inside) {
            indices.push_back({index.name, inside.find(index.name.text)->value});
            family.members.push_back(replicate(parent, written, frame, inside, indices));
            indices.pop_back();
        });
        return family.members.size() == type->size() ? std::move(family) : Meaning();
    }

    Meaning add_state(StateId parent, const syntax::State& written, Frame& around, const std::vector<Index>& indices) {
        const StateId id = chart_.states.size();
        const Location& location = written.name.location;
        expansion_.require_room(id, Chart::max_states, "states", location);
        expansion_.require_room(path_.size() + 1, Expansion::max_depth, "levels of states", location);
        Frame& head = written.name.text.empty() ? around : open(around);
        std::string name = written.name.text;
        for (const Index& index : indices) {
            head.scope.declare(index.name, {.value = index.value}, diagnostics_);
            name += fmt::format("[{}]", index.value.type->spell(index.value.value));
        }
        const auto [body, frame] = written.component ? instantiate(written, head) : std::pair{&written.body, &head};
        const bool is_compound = written.kind == Kind::basic && !body->states.empty();
        if (written.kind == Kind::final && !body->states.empty()) {
            diagnostics_.error(location, "a final state cannot have states in it", "declare it with 'state'");
        }
        chart_.states.push_back({std::move(name), location, is_compound ? Kind::compound : written.kind, parent});
        expansion_.origins.push_back({&written, &head, body, frame});
        owners_.push_back(namer(parent));

        path_.push_back(body);
        fill(id, *body, *frame);
        path_.pop_back();
        data::Expr active =
            data::typed(data::Op::active, data::boolean_type(), {}, location, static_cast<data::Value>(id));
        active.name = chart_.states[id].name;
        return {.location = location, .value = std::move(active), .inner = &frame->scope};
    }

    /// The body of an instance, and a frame with its arguments. After an error the body is empty.
    std::pair<const syntax::Body*, Frame*> instantiate(const syntax::State& written, Frame& head) {
        const data::Name& name = *written.component;
        const auto refuse = [&](const std::string& message, const std::string& hint) {
            diagnostics_.error(name.location, message, hint);
            return std::pair{&written.body, &head};
        };
        const Frame* home = &head;
        while (home != nullptr && !home->components.contains(name.text)) {
            home = home->outer;
        }
        if (home == nullptr) {
            return refuse("unknown component " + in_quotes(name.text),
                          suggestion(name.text, component_names(head), "declare it with 'component', or import it"));
        }
        const syntax::Component& component = *home->components.at(name.text);
        note_use(name.location, component.name.location);
        if (std::ranges::count(path_, &component.body) > 0) {
            return refuse(in_quotes(name.text) + " has an instance of itself in it",
                          "for a row of copies, write 'state cell[i: 0..3] = Cell(i)'");
        }
        if (written.arguments.size() != component.parameters.size()) {
            return refuse(fmt::format("{} takes {}, not {}", in_quotes(name.text),
                                      counted(component.parameters.size(), "argument"), written.arguments.size()),
                          fmt::format("it is declared on line {}", component.name.location.position().line));
        }
        Frame& frame = open(*home);
        for (std::size_t i = 0; const auto& [parameter, type_syntax] : component.parameters) {
            const data::TypePtr type = frame.scope.type_of(type_syntax, diagnostics_);
            data::Expr value = head.scope.constant_of(written.arguments[i++], type,
                                                      "the parameter " + in_quotes(parameter.text), diagnostics_);
            expansion_.grow(value, name.location);
            frame.scope.declare(parameter, {.value = std::move(value)}, diagnostics_);
        }
        return {&component.body, &frame};
    }

    static std::vector<std::string> component_names(const Frame& frame) {
        std::vector<std::string> names;
        for (const Frame* at = &frame; at != nullptr; at = at->outer) {
            std::ranges::transform(at->components, std::back_inserter(names),
                                   [](const auto& entry) { return entry.first; });
        }
        return names;
    }

    /// Of the states in which `name` means what it means in `owner`, the one with the shortest path.
    StateId qualifier(StateId owner, const std::string& name, const std::vector<std::size_t>& lengths) const {
        const Meaning* meant = scope_of(owner).find_within(name);
        StateId best = owner;
        for (StateId outer = owner; outer != 0;) {
            outer = owners_[outer];
            if (lengths[outer] < lengths[best] && scope_of(outer).find_within(name) == meant) {
                best = outer;
            }
        }
        return best;
    }

    /// Makes each name the shortest path by which a property can reach it.
    void give_names() {
        std::vector<std::size_t> lengths(chart_.states.size());
        const auto qualify = [&](std::string& name, StateId state) {
            name = state == 0 ? name : fmt::format("{}.{}", chart_.states[state].name, name);
        };
        std::map<std::string_view, std::size_t> unnamed;
        for (StateId id = 1; id < chart_.states.size(); ++id) {
            const syntax::State& written = *expansion_.origins[id].syntax;
            if (written.name.text.empty()) {
                const std::string_view word = written.keyword.text();
                chart_.states[id].name = fmt::format("{}#{}", word, ++unnamed[word]);
                continue;
            }
            const StateId outer = qualifier(owners_[id], written.name.text, lengths);
            qualify(chart_.states[id].name, outer);
            lengths[id] = lengths[outer] + 1;
        }
        for (std::size_t i = 0; i < chart_.variables.size(); ++i) {
            std::string& name = chart_.variables[i].name;
            qualify(name, qualifier(variable_owners_[i], name, lengths));
        }
        for (EventId id = 0; id < chart_.events.size(); ++id) {
            qualify(chart_.events[id].name, event_owners_[id]);
        }
    }

    Expansion& expansion_;
    Chart& chart_;
    Diagnostics& diagnostics_;
    std::map<std::string, data::Expr> constants_;
    std::vector<const syntax::Body*> path_;  // of the states that are being filled

    // For each state, variable and event, the nearest named state around it, or else the root.
    std::vector<StateId> owners_;
    std::vector<StateId> variable_owners_;
    std::vector<StateId> event_owners_;
};

}  // namespace

void expand_structure(Expansion& expansion, const syntax::Body& top, std::span<const std::string> constants) {
    Structure(expansion, read_constants(top, constants, expansion.diagnostics)).run(top);
}

}  // namespace lockstep::machine
