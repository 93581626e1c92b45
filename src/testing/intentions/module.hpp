#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "lts/subject.hpp"

/// The checked form of a `.satel` file.
///
/// A formula is handled as a word: its operators in prefix order, without the last `T`. Concatenation is then that of
/// words, unless the first formula has an `and`.
namespace lockstep::testing::intentions {

class Vocabulary;

/// A number stands for itself and a Boolean is 0 or 1, whatever the subject calls them. Inputs, answers and formulas
/// are numbers in tables.
using Value = std::int64_t;
using SortId = lts::Subject::SortId;

inline constexpr std::size_t max_intentions = 1000;
inline constexpr std::size_t max_axioms = 10'000;
inline constexpr std::size_t max_parts = 1000;        // conditions of an axiom, and its variables and `and`s
inline constexpr Value max_events = 10'000;           // in a bound, and in a formula as written
inline constexpr std::size_t max_length = 100'000;    // operators of a test
inline constexpr std::size_t max_values = 1'000'000;  // of one variable

struct Type {
    /// An answer is all the outputs of an event.
    enum class Kind : std::uint8_t { invalid, boolean, integer, data, input, answer, formula };

    Kind kind = Kind::invalid;
    std::optional<SortId> sort;  // data have one; Booleans and integers may
};

struct Term {
    enum class Kind : std::uint8_t {
        constant,   // `value`
        variable,   // number `value` of the axiom
        binder,     // the same, where an output gives it its value
        operation,  // number `value` of the subject; so are the next two
        input,
        output,
        answer,   // outputs
        formula,  // a word of variables, `next`, and the next three without operands
        truth,
        negation,
        conjunction,
        next,  // an input and an answer
        disjunction,
        conditional,
        equal,
        same_formula,
        less,
        less_equal,
        add,
        subtract,
        multiply,
        quotient,
        remainder,
        events,
        depth,
        is_sequence,
        is_positive,
        member,  // of intention `value`
    };

    Kind kind = Kind::constant;
    Value value = 0;
    std::vector<Term> operands;
    Location location;

    std::size_t index() const { return static_cast<std::size_t>(value); }

    /// Whether it is a formula that is one variable.
    bool is_lone() const { return kind == Kind::formula && operands.size() == 1 && operands[0].kind == Kind::variable; }

    bool has(Kind part) const { return std::ranges::find(operands, part, &Term::kind) != operands.end(); }
};

/// Calls `visit` on a term and on all its parts.
template <class T, class Visit>
void for_each_part(T& term, const Visit& visit) {
    visit(term);
    for (T& operand : term.operands) {
        for_each_part(operand, visit);
    }
}

/// The numbers of its variables, with repeats.
inline std::vector<std::size_t> variables_of(const Term& term) {
    std::vector<std::size_t> all;
    for_each_part(term, [&](const Term& part) {
        if (part.kind == Term::Kind::variable || part.kind == Term::Kind::binder) {
            all.push_back(part.index());
        }
    });
    return all;
}

/// The integers from `low` to `high`. An end at `far` is no end.
struct Range {
    static constexpr Value far = std::numeric_limits<Value>::max() / 2;

    Value low = -far;
    Value high = far;

    bool is_bounded() const { return is_empty() || (low > -far && high < far); }
    bool is_empty() const { return low > high; }
    bool operator==(const Range&) const = default;
};

/// What the formulas of an intention or of a variable may be like.
struct Shape {
    Value least_events = Range::far;  // `far` if there is no formula
    bool has_events = false;
    bool branches = false;
    bool negates = false;
    bool idles = false;  // has a formula without events that is not `T`
    Value least_length = Range::far;

    bool operator==(const Shape&) const = default;
};

struct Variable {
    std::string name;
    Type type;
    Location location;  // of its first use in the axiom
    Range range;        // of an integer, or of a formula's number of events

    // Of a formula
    Range depth;
    bool is_sequence = false;
    bool is_positive = false;
    std::size_t source = 0;  // the intention that it is drawn from
    Shape shape;
    bool needs_word = false;  // its measures are not enough

    std::optional<std::size_t> hypothesis;
    std::optional<std::vector<Value>> domain;  // if its values are ever listed
    bool is_sampled = false;                   // the domain has only its first values
    bool lacks_several_outputs = false;        // the domain has no answer of more than one output

    bool lists(Value value) const { return domain && std::ranges::find(*domain, value) != domain->end(); }
};

/// One step in matching an axiom against a word.
struct Step {
    enum class Kind : std::uint8_t {
        choose,          // each value of variable `index`
        define,          // variable `index` as the term
        check,           // the term
        keep,            // only the values that hypothesis `index` keeps
        mark,            // note the values and the ways for hypothesis `index`
        event,           // read the term
        negate,          // read `not`
        branch,          // read `and`, and save the depth in slot `index`
        close,           // read the `T` that ends a left operand, and go back to the depth in slot `index`
        copy,            // read the term, a formula whose variables all have values
        first_branch,    // the same, but only up to its first `T`
        other_branches,  // read the rest of the term `t . f`, after the first branch of t, and f
        call,            // read variable `index` from its intention
        jump,            // the same, when nothing is left to do after it
        finish,
    };

    Kind kind = Kind::finish;
    std::size_t index = 0;
    Term term;
    Value events_after = 0;             // at least so many follow in the axiom
    Value depth_after = 0;              // and on this branch
    Value depth_before = 0;             // at least so many lead here
    bool is_negated = false;            // a `not` of the axiom may stand above
    std::vector<std::size_t> releases;  // slots that no later step reads
};

struct Axiom {
    std::size_t intention = 0;
    std::vector<Variable> variables;
    std::vector<Term> conditions;
    Term formula;
    Shape shape;
    std::vector<Step> steps;
    std::size_t slots = 0;  // the variables, and one for each `and`

    /// How many events its formula has at least, besides those of a formula variable. None if that is not in it.
    Value events_besides(std::size_t variable) const {
        const bool has_it = std::ranges::count(variables_of(formula), variable) > 0;
        return has_it ? shape.least_events - variables[variable].shape.least_events : 0;
    }
};

struct Intention {
    std::string name;
    Location location;
    bool is_helper = false;
    bool is_built_in = false;
    std::vector<std::size_t> axioms;
    Shape shape;
    std::vector<bool> uses;  // for each intention, whether this one is it or depends on it
};

/// Uniformity or subuniformity, for some variables of an axiom together.
struct Hypothesis {
    std::size_t axiom = 0;
    bool by_ways = false;
    std::vector<std::size_t> variables;
};

struct Module {
    std::shared_ptr<Vocabulary> vocabulary;
    std::vector<Intention> intentions;
    std::vector<Axiom> axioms;
    std::vector<Hypothesis> hypotheses;
    std::size_t any_formula = 0;  // the intention of variables that have none
};

}  // namespace lockstep::testing::intentions
