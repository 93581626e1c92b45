#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/type.hpp"

// The parameters of the template. docs/semantics.md says what each means.

namespace lockstep::machine {

/// A checked expression over the snapshot.
struct Term {
    enum class Op : std::uint8_t {
        empty,  // of states or of events

        // States
        cs,
        csa,
        src,
        entered,
        exited,
        moved,

        // Events
        ie,
        iea,
        ia,
        o,
        input,
        gen,
        raised,
        sent,
        pos,
        neg,
        sensed,
        internal,
        output,
        append,
        head,
        tail,

        // States or events
        unite,
        minus,
        intersect,
        conditional,

        // Conditions
        truth,
        falsity,
        negation,
        conjunction,  // of two
        disjunction,
        equal,
        subset,
        guard_on_av,
        guard_on_ava,

        // Numbers
        literal,  // `value`
        number,
        position,
        rank_src,
        rank_dest,
        rank_scope,
        negative,
        add,
    };

    enum class Sort : std::uint8_t { states, events, condition, number };

    Op op = Op::empty;
    Sort sort = Sort::events;
    std::vector<Term> operands;
    data::Value value = 0;
    Location location;

    bool mentions(Op wanted) const;
};

/// An element of the snapshot that is a set or a queue.
struct Element {
    Term reset;
    Term next;

    bool is_queue() const { return reset.mentions(Term::Op::append) || next.mentions(Term::Op::append); }
};

/// The kinds of state, and so the composition operators.
enum class Kind : std::uint8_t {
    basic,
    final,
    shallow_history,
    deep_history,

    // One child is active
    compound,
    interrupt,
    sequence,

    // All are, until one moves
    choice,

    // All are
    parallel,  // stands for `Semantics::regions` until the chart is complete
    simultaneous,
    independent,
    ordered,
    cascade,
    interleave,
    alternate,
    sync,
    rendezvous,
};

constexpr bool is_history(Kind kind) { return kind == Kind::shallow_history || kind == Kind::deep_history; }
constexpr bool is_exclusive(Kind kind) { return kind >= Kind::compound && kind <= Kind::sequence; }
constexpr bool is_concurrent(Kind kind) { return kind >= Kind::parallel; }

struct Semantics {
    enum class NextStates : std::uint8_t { dest, entered, resumed };
    enum class OldValues : std::uint8_t { none, before_input, after_input };
    enum class Macro : std::uint8_t { simple, nondiligent, stable };
    enum class Resolve : std::uint8_t { any, last, error };

    std::string preset;  // for messages
    std::string option;  // the same: what --semantics said, if anything

    NextStates next_cs = NextStates::resumed;
    Element csa;
    Element ie;
    Element iea;
    Element ia;
    Element o;
    Term sensed;
    Term en_states;
    Term en_events;
    Term en_cond;
    std::vector<Term> pri;

    bool takes_environment = true;          // reset_AV = AV + I
    bool assigns_in_sequence = false;       // next_AV = AV + run(...), and not asn(...)
    bool assigns_from_old = false;          // next_AV = AV + ...(AVa)
    OldValues reset_ava = OldValues::none;  // none, AV, or AV + I
    bool renews_old = false;                // next_AVa = AV

    Macro macro = Macro::stable;
    Resolve resolve = Resolve::any;

    Kind regions = Kind::simultaneous;
    bool selects_by_document = false;  // selection = document
    bool eventless_first = false;
    bool drops_unheard = false;     // unheard = drop
    bool refuses_unused = false;    // unused_input = refuse
    bool several_inputs = false;    // inputs = several
    bool is_spontaneous = false;    // spontaneous = true
    bool outputs_each_step = true;  // outputs = each_step
    bool queues_per_process = false;
    std::size_t queue_size = 8;

    // These two are for the readers.
    bool completes_by_event = false;  // completion = event
    bool matches_prefixes = false;    // matching = prefix

    /// Whether a reset equation reads the element, so that it outlasts a macro-step.
    bool keeps(Term::Op element) const;
};

}  // namespace lockstep::machine
