#include "notations/poosl/control.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::poosl {
namespace {

using Kind = Statement::Kind;
using Do = Instruction::Kind;

constexpr std::size_t max_work = 5'000'000;
constexpr std::size_t max_nesting = 1500;

struct Frame;

/// Where a statement stands, which tells what happens when it ends.
struct Context {
    const Frame* frame;
    Id thread;
    const Statement* within = nullptr;  // a sequence, `while`, `par` or `abort`; null at the end of the method
    std::size_t next = 0;               // of a sequence
    const Context* outer = nullptr;     // of `within`
};

/// A method on one call stack. A tail call keeps the stack below it.
struct Frame {
    const Method* method;   // null for `init`
    const Statement* call;  // that it returns to
    const Context* caller;
    Program::Scope scope;
    std::vector<Id> spare;  // hold the new inputs when it calls itself
};

class Control {
  public:
    Control(Program& program, Id process)
        : program_(program), process_(process), type_(*program.processes[process].type) {}

    void build() {
        Process& process = program_.processes[process_];
        process.thread = add_thread();
        const Frame outermost{.scope = {process.first_slot, type_.variables.size()}};
        const Context context{&outermost, process.thread};
        enter(type_.init, &context, program_.start, 0);
        for (; !unfinished_.empty(); unfinished_.pop_front()) {
            const auto [id, place] = unfinished_.front();
            const Point point = program_.points[id];
            if (point.statement->kind == Kind::abort) {
                first_steps(point.statement->parts[1], place, {{Do::kill, point.threads[0]}}, 0);
            } else if (point.statement->kind == Kind::call) {
                Edge edge;
                const Context* const inside = call(*point.statement, place, edge.after);
                begin(inside->frame->method->body, inside, std::move(edge));
            } else if (point.statement->kind != Kind::par) {
                first_steps(*point.statement, place, {}, 0);
            }
            program_.points[id].edges = std::exchange(edges_, {});
        }
    }

  private:
    Id add_thread() {
        program_.threads.push_back({process_});
        return program_.threads.size() - 1;
    }

    Id node(const Expr& expr, const Context* place) { return program_.add_node(expr, place->frame->scope); }

    const Context* inside(const Statement& statement, const Context* place, std::size_t next, Id thread) {
        return &contexts_.emplace_back(Context{place->frame, thread, &statement, next, place});
    }

    /// The context of a part of a sequence. The last part ends as the sequence does.
    const Context* part_of(const Statement& sequence, const Context* place, std::size_t part) {
        return part + 1 == sequence.parts.size() ? place : inside(sequence, place, part + 1, place->thread);
    }

    void count_work(const Statement& statement, std::size_t depth, std::size_t size) {
        checkpoint();
        if (depth > max_nesting) {
            throw InputError(statement.location, "recursion without a step is outside the supported subset of POOSL",
                             "a call is no step; put a message or 'skip' before a method calls itself, and within " +
                                 counted(max_nesting, "call"));
        }
        work_ += size + 1;
        if (work_ + program_.nodes.size() > max_work) {
            throw InputError(statement.location, "the model unfolds into more than " + counted(max_work, "instruction"),
                             "a method is unfolded for each chain of calls to it; nest fewer calls");
        }
    }

    Id point_at(const Statement& statement, const Context* place) {
        const auto [entry, added] = points_.try_emplace({&statement, place->frame}, program_.points.size());
        if (added) {
            Point point{&statement, place->frame->method, place->thread};
            point.threads.resize(statement.kind == Kind::par     ? statement.parts.size()
                                 : statement.kind == Kind::abort ? 1
                                                                 : 0);
            std::ranges::generate(point.threads, [this] { return add_thread(); });
            program_.threads[place->thread].points.push_back(entry->second);
            point.number = program_.threads[place->thread].points.size();
            program_.points.push_back(std::move(point));
            unfinished_.emplace_back(entry->second, place);
        }
        return entry->second;
    }

    /// The context of a branch of a `par`, or of the body of an `abort`.
    const Context* branch_of(const Statement& statement, const Context* place, std::size_t branch) {
        const Id point = point_at(statement, place);
        return inside(statement, place, 0, program_.points[point].threads[branch]);
    }

    static void clear_locals(const Frame& frame, Code& code) {
        for (Id i = 0; frame.method != nullptr && i < frame.method->variables.size(); ++i) {
            code.push_back({Do::clear, frame.scope.locals + i});
        }
    }

    static bool is_tail_call(const Statement& call, const Context& place) {
        const Frame& frame = *place.frame;
        if (place.within != nullptr || frame.method == nullptr || call.variables.size() != frame.method->outputs) {
            return false;
        }
        Value output = frame.scope.own + frame.method->inputs;
        return std::ranges::all_of(call.variables, [&](const Expr& variable) { return variable.value == output++; });
    }

    Frame& frame_for(const Method& method, const Statement* call, const Context* caller) {
        const auto [entry, added] =
            frames_.try_emplace({&method, call, caller->frame}, Frame{&method, call, caller, caller->frame->scope});
        if (added) {
            for (const Frame* below = caller->frame; below->method != nullptr; below = below->caller->frame) {
                if (below->call == call) {
                    throw InputError(call->location,
                                     "recursion that is not a tail call is outside the supported subset of POOSL",
                                     "its depth has no bound; make this call the last statement of its method, with "
                                     "the same outputs, and outside 'par' and the body of 'abort'");
                }
            }
            entry->second.scope.locals = program_.slots.size();
            for (const Name& name : method.variables) {
                program_.threads[caller->thread].locals.push_back(program_.add_slot(name, Slot::Role::local, process_));
            }
        }
        return entry->second;
    }

    /// Passes the inputs, and gives the context of the method's body.
    const Context* call(const Statement& statement, const Context* place, Code& code) {
        const Method& method = type_.methods[statement.target];
        const Frame& current = *place->frame;
        const bool is_tail = is_tail_call(statement, *place);
        Frame& frame = is_tail ? frame_for(method, current.call, current.caller) : frame_for(method, &statement, place);
        const bool same = &frame == &current;
        for (Id i = 0; i < method.inputs; ++i) {
            if (same && frame.spare.size() == i) {
                frame.spare.push_back(program_.add_slot(method.variables[i], Slot::Role::temporary, process_));
            }
            code.push_back(
                {Do::store, same ? frame.spare[i] : frame.scope.locals + i, node(statement.values[i], place)});
        }
        if (is_tail) {
            clear_locals(current, code);
        }
        for (Id i = 0; same && i < method.inputs; ++i) {
            copy(frame.spare[i], frame.scope.locals + i, statement.values[i], code);
        }
        return &contexts_.emplace_back(Context{&frame, place->thread});
    }

    void copy(Id from, Id to, const Expr& source, Code& code) {
        code.push_back({Do::store, to, static_cast<Id>(program_.nodes.size())});
        program_.nodes.push_back({.op = Op::variable, .value = from, .source = &source});
    }

    /// Adds the code that brings control to the start of a statement.
    void enter(const Statement& statement, const Context* place, Code& code, std::size_t depth) {
        count_work(statement, ++depth, 0);
        if (statement.kind == Kind::sequence) {
            enter(statement.parts[0], part_of(statement, place, 0), code, depth);
        } else if (statement.kind == Kind::call && statement.values.empty()) {
            enter(type_.methods[statement.target].body, call(statement, place, code), code, depth);
        } else {
            start_threads(statement, place, code, none, depth);
        }
    }

    void start_threads(const Statement& statement, const Context* place, Code& code, Id except, std::size_t depth) {
        const Id point = point_at(statement, place);
        code.push_back({Do::go, point});
        for (Id i = 0; i < program_.points[point].threads.size(); ++i) {
            if (i != except) {
                enter(statement.parts[i], branch_of(statement, place, i), code, depth);
            }
        }
    }

    void add_edge(Edge edge) {
        work_ += edge.before.size() + edge.after.size();
        edges_.push_back(std::move(edge));
    }

    /// Adds an edge that leads to the start of a statement.
    void begin(const Statement& statement, const Context* place, Edge edge) {
        enter(statement, place, edge.after, 0);
        add_edge(std::move(edge));
    }

    /// Adds an edge that ends the statement at `place`, and with it perhaps methods and threads.
    void finish(const Context* place, Edge edge) {
        Code& code = edge.after;
        while (place->within != nullptr || place->frame->method != nullptr) {
            const Statement* const within = place->within;
            const Frame& frame = *place->frame;
            if (within == nullptr) {
                Id output = frame.scope.locals + frame.method->inputs;
                for (const Expr& variable : frame.call->variables) {
                    copy(output++, frame.caller->frame->scope.slot(variable), variable, code);
                }
                clear_locals(frame, code);
            } else if (within->kind == Kind::sequence) {
                return begin(within->parts[place->next], part_of(*within, place->outer, place->next), std::move(edge));
            } else if (within->kind == Kind::while_) {
                return begin(*within, place->outer, std::move(edge));
            } else {
                code.push_back({Do::end, place->thread});
                if (within->kind == Kind::par) {
                    code.push_back({Do::unjoined, point_at(*within, place->outer)});
                    add_edge(edge);
                    code.back().kind = Do::joined;
                }
            }
            place = within == nullptr ? frame.caller : place->outer;
        }
        code.push_back({Do::end, place->thread});
        add_edge(std::move(edge));
    }

    void add_message(const Statement& statement, const Context* place, Edge& edge) {
        edge.message = &statement;
        edge.gate = program_.processes[process_].gates[statement.target];
        for (const Expr& variable : statement.variables) {
            edge.values.push_back(place->frame->scope.slot(variable));
        }
        for (const Expr& value : statement.values) {
            if (edge.sends()) {
                edge.values.push_back(node(value, place));
            } else {
                edge.condition = node(value, place);
                edge.after.push_back({Do::require, edge.condition});
            }
        }
        if (statement.after) {
            edge.after.push_back({Do::evaluate, node(*statement.after, place)});
        }
    }

    /// `if`, `while` and `switch`: an edge for each condition, and one for when none holds.
    void add_decision(const Statement& statement, const Context* place, Edge otherwise) {
        const Edge start = otherwise;
        for (std::size_t i = 0; i < statement.values.size(); ++i) {
            Edge edge = start;
            edge.before.push_back({Do::require, node(statement.values[i], place)});
            otherwise.before.push_back({Do::refute, edge.before.back().id});
            begin(statement.parts[i],
                  statement.kind == Kind::while_ ? inside(statement, place, 0, place->thread) : place, std::move(edge));
        }
        if (statement.parts.size() > statement.values.size()) {
            begin(statement.parts.back(), place, std::move(otherwise));
        } else {
            finish(place, std::move(otherwise));
        }
    }

    /// Adds the edges with which a statement can start. `code` has the guards and calls on the way to it.
    void first_steps(const Statement& statement, const Context* place, Code code, std::size_t depth) {
        count_work(statement, ++depth, code.size());
        const std::vector<Statement>& parts = statement.parts;
        switch (statement.kind) {
            case Kind::sequence:
                return first_steps(parts[0], part_of(statement, place, 0), std::move(code), depth);
            case Kind::call:
                place = call(statement, place, code);
                return first_steps(place->frame->method->body, place, std::move(code), depth);
            case Kind::guard:
                code.push_back({Do::require, node(statement.values[0], place)});
                return first_steps(parts[0], place, std::move(code), depth);
            case Kind::sel:
            case Kind::par:
            case Kind::abort:
                for (Id i = 0; i < parts.size(); ++i) {
                    Code own = code;
                    const bool is_thread = statement.kind == Kind::par || (statement.kind == Kind::abort && i == 0);
                    if (is_thread) {
                        start_threads(statement, place, own, i, depth);
                    }
                    first_steps(parts[i], is_thread ? branch_of(statement, place, i) : place, std::move(own), depth);
                }
                return;
            case Kind::if_:
            case Kind::while_:
            case Kind::switch_:
                return add_decision(statement, place, {std::move(code)});
            default:
                break;
        }
        Edge edge{std::move(code)};
        if (statement.kind != Kind::evaluate) {
            add_message(statement, place, edge);
        } else if (!statement.values.empty()) {
            edge.after.push_back({Do::evaluate, node(statement.values[0], place)});
        }
        finish(place, std::move(edge));
    }

    Program& program_;
    Id process_;
    const Class& type_;
    std::size_t work_ = 0;
    std::deque<Context> contexts_;
    std::map<std::tuple<const Method*, const Statement*, const Frame*>, Frame> frames_;
    std::map<std::pair<const Statement*, const Frame*>, Id> points_;
    std::deque<std::pair<Id, const Context*>> unfinished_;  // the points that have no edges yet
    std::vector<Edge> edges_;
};

}  // namespace

void add_control(Program& program, Id process) { Control(program, process).build(); }

}  // namespace lockstep::poosl
