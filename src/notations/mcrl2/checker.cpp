#include "notations/mcrl2/checker.hpp"

#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/mcrl2/process_checker.hpp"

namespace lockstep::mcrl2 {
namespace {

class Checker : ProcessChecker {
  public:
    Checker(Program& program, Diagnostics& diagnostics) : ProcessChecker(program), diagnostics_(diagnostics) {}

    void run() {
        Syntax& syntax = program.syntax;
        std::vector<std::pair<Sort*, const Node*>> structs;
        each(syntax.sorts, [&](const Node& node) {
            if (Sort* sort = program.sorts.declare(node)) {
                structs.emplace_back(sort, &node.parts.front());
            }
        });
        each(syntax.sorts, [&](const Node& node) { program.sorts.resolve(node); });
        each(structs, [&](const auto& entry) { declare_struct(*entry.first, *entry.second); });
        each(syntax.maps, [&](const Node& node) { declare(node, {.sort = program.sorts.resolve(node.parts[0])}); });
        each(syntax.actions, [&](const Node& node) { declare_action(node); });
        each(syntax.processes, [&](Process& process) { declare_process(process); });
        diagnostics_.throw_if_errors();

        each(syntax.sections, [&](EquationSection& section) {
            bind(section.variables);
            each(section.equations, [&](Equation& equation) { check_equation(equation); });
        });
        each(syntax.processes, [&](Process& process) {
            bind(process.parameters);
            check_process(process.body);
            number(process.body);
            process.body.free.resize(process.parameters.size());  // a state has all the parameters
            std::iota(process.body.free.begin(), process.body.free.end(), 0);
        });
        each(std::span(&syntax.init, 1), [&](Node& init) {
            check_process(init);
            number(init);
        });
        diagnostics_.throw_if_errors();
        program.sorts.measure();
    }

  private:
    /// Goes on to the next item after a mistake.
    void each(auto&& items, const auto& work) {
        const std::size_t outer = scope.size();
        for (auto& item : items) {
            try {
                checkpoint();
                work(item);
            } catch (const InputError& error) {
                const Diagnostic& mistake = error.diagnostics().front();
                diagnostics_.error(mistake.location, mistake.message, mistake.hint);
            }
            scope.resize(outer);
            if (diagnostics_.full()) {
                return;
            }
        }
    }

    void declare_struct(Sort& sort, const Node& text) {
        using enum Function::Kind;
        sort.is_enumeration = true;
        for (const Node& alternative : text.parts) {
            std::vector<const Sort*> fields;
            for (const Node& field : alternative.parts) {
                if (field.op == Op::declaration) {
                    fields.push_back(program.sorts.resolve(field.parts[0]));
                }
            }
            std::vector<const Sort*> parts = fields;
            parts.push_back(&sort);
            program.frame_size = std::max(program.frame_size, parts.size());
            sort.is_enumeration &= fields.empty();
            const Sort* own = fields.empty() ? &sort : program.sorts.function(parts);
            sort.constructors.push_back({declare(alternative, {.kind = constructor, .sort = own}), fields});
        }
        for (std::size_t i = 0; i < text.parts.size(); ++i) {
            const auto& [function, fields] = sort.constructors[i];
            for (std::size_t field = 0; field < text.parts[i].parts.size(); ++field) {
                const Node& name = text.parts[i].parts[field];
                const bool is_field = field < fields.size();
                if (!name.name.empty()) {
                    declare(name, {.kind = is_field ? projection : recogniser,
                                   .sort = program.sorts.function({&sort, is_field ? fields[field] : boolean}),
                                   .places = {{function, field}}});
                }
            }
        }
    }

    /// Makes the left side of an equation a map, or one call of a map.
    void flatten(Node& left) {
        if (left.op == Op::apply) {
            Node head = std::move(left.parts[0]);
            flatten(head);
            std::move(left.parts.begin() + 1, left.parts.end(), std::back_inserter(head.parts));
            left.op = Op::call;
            left.value = uncurried(head);
            left.parts = std::move(head.parts);
        } else if ((left.op != Op::call && left.op != Op::function) ||
                   program.functions[left.value].kind != Function::Kind::map) {
            throw InputError(left.location, "an equation for anything but a 'map' is not supported",
                             "constructors, projections and built-in functions have their meaning already");
        }
    }

    /// The equations for `f(x)(y)` go to a new map g, and f gets the equation `f(x) = lambda y . g(x, y)`.
    Value uncurried(const Node& head) {
        const auto [entry, is_new] = uncurried_.try_emplace(head.value, program.functions.size());
        if (!is_new) {
            return entry->second;
        }
        const std::span<const Sort* const> outer = program.functions[head.value].sort->arguments();
        std::vector<const Sort*> parts(outer.begin(), outer.end());
        parts.insert(parts.end(), head.sort->parts.begin(), head.sort->parts.end());
        const std::string name = program.functions[head.value].name;
        const auto make = [&](Op op, Value value, const Sort* sort) {
            return Node{.op = op, .value = value, .location = head.location, .name = name, .sort = sort};
        };
        Equation& equation = program.derived.emplace_back(
            Equation{make(Op::constant, 1, boolean), {}, make(Op::lambda, outer.size(), head.sort)});
        Node& call = equation.right.parts.emplace_back(make(Op::call, entry->second, parts.back()));
        for (std::size_t slot = 0; slot + 1 < parts.size(); ++slot) {
            call.parts.push_back(make(Op::slot, slot, parts[slot]));
            if (slot < outer.size()) {
                equation.left.parts.push_back(make(Op::bind, slot, parts[slot]));
            }
        }
        number(equation.right);
        program.functions.push_back({.name = name, .sort = program.sorts.function(std::move(parts))});
        program.functions[head.value].equations.push_back(&equation);
        return entry->second;
    }

    void check_equation(Equation& equation) {
        Node& left = equation.left;
        check(left);
        flatten(left);
        require(equation.condition, boolean);
        require(equation.right, left.sort);
        for (Node* side : {&equation.condition, &left, &equation.right}) {
            number(*side);
        }
        std::set<std::uint32_t> bound;
        for (Node& argument : left.parts) {
            make_pattern(argument, bound);
        }
        for (const Node* side : {&equation.condition, &equation.right}) {
            for (const std::uint32_t slot : side->free) {
                if (!bound.contains(slot)) {
                    throw InputError(side->location, in_quotes(scope[slot].name) + " has no value here",
                                     "each variable of an equation must occur in its left side");
                }
            }
        }
        Function& function = program.functions[left.value];
        (left.op == Op::call ? function.equations : function.values).push_back(&equation);
    }

    /// A part with no new variable stays an expression, with whose value the argument is compared.
    void make_pattern(Node& node, std::set<std::uint32_t>& bound) {
        if (std::ranges::includes(bound, node.free)) {
            return;
        }
        if (node.op == Op::slot) {
            node.op = Op::bind;
            bound.insert(node.value);
        } else if (node.op != Op::list && node.op != Op::prepend && node.op != Op::append &&
                   (node.op != Op::call || program.functions[node.value].kind != Function::Kind::constructor)) {
            throw InputError(node.location, "a pattern with " + in_quotes(node.name) + " is not supported",
                             "a pattern has variables, constructors and lists; put the rest in a condition");
        }
        for (Node& part : node.parts) {
            make_pattern(part, bound);
        }
    }

    /// Gives each node its number and its free slots.
    void number(Node& node) {
        node.id = program.nodes.size();
        program.nodes.push_back(&node);
        if (node.op == Op::call || node.op == Op::apply || node.op == Op::action) {
            program.frame_size = std::max(program.frame_size, node.parts.size() + 1);
        }
        std::set<std::uint32_t> free;
        for (Node& part : node.parts) {
            number(part);
            free.insert(part.free.begin(), part.free.end());
        }
        if (node.op == Op::slot) {
            free.insert(node.value);
        } else if ((node.op >= Op::lambda && node.op <= Op::where) || node.op == Op::sum) {
            free.erase(free.lower_bound(node.value), free.end());
        }
        node.free.assign(free.begin(), free.end());
    }

    Diagnostics& diagnostics_;
    std::map<Value, Value> uncurried_;
};

}  // namespace

std::shared_ptr<const Program> check(Syntax syntax, Diagnostics& diagnostics) {
    const auto program = std::make_shared<Program>();
    program->syntax = std::move(syntax);
    Checker(*program, diagnostics).run();
    return program;
}

}  // namespace lockstep::mcrl2
