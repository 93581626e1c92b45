#pragma once

#include <vector>

#include "lts/steps.hpp"
#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Some bits in a word of a state.
struct Field {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    lts::Word mask = 0;

    Value get(const lts::Word* state) const { return state[word] >> shift & mask; }
    void set(lts::Word* state, Value value) const { state[word] = (state[word] & ~(mask << shift)) | value << shift; }
};

/// Each slot and program counter is as wide as its largest value. Temporaries lie behind the state.
struct Layout {
    explicit Layout(const Program& program);

    std::vector<Field> slots;
    std::vector<Field> counters;             // for each thread: the number of its point, or 0 when it is not running
    std::vector<std::vector<Field>> killed;  // for each thread that is the body of an `abort`
    std::size_t bits = 0;
    std::size_t words = 0;  // with the temporaries
};

/// Runs code on a copy of a state. A mistake in the model throws `InputError`.
class Machine {
  public:
    Machine(const Program& program, const Layout& layout) : program_(program), layout_(layout), words_(layout.words) {}

    void load(lts::StateView state) {
        for (std::size_t i = 0; i < state.size(); ++i) {
            words_[i] = state[i];
        }
        turns_ = 0;
    }

    /// False if a condition in the code rules the step out.
    bool run(const Code& code);
    Value evaluate(Id id);
    void store(Id slot, Value value) { layout_.slots[slot].set(words_.data(), value); }
    lts::StateView state(std::size_t width) const { return {words_.data(), width}; }

  private:
    Value compute(const Node& node);
    bool holds(Id id);
    [[noreturn]] void fail(const Node& node, Value left, Value right) const;

    const Program& program_;
    const Layout& layout_;
    std::vector<lts::Word> words_;
    std::size_t turns_ = 0;  // of `while` expressions in this step
};

}  // namespace lockstep::poosl
