#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rules/evaluator.hpp"
#include "rules/machine/answer_store.hpp"
#include "rules/machine/builtins.hpp"
#include "rules/machine/compiler.hpp"
#include "rules/machine/hot_calls.hpp"
#include "rules/machine/memo.hpp"

namespace lockstep::rules::machine {

/// Runs the code, on a stack of its own.
///
/// Most relations never depend on themselves, and pay nothing for tables. One that does makes the stack grow for ever,
/// which is noticed: the relations on the cycle are tabled from then on, and the question is asked again.
class Processor final : public Evaluator {
  public:
    Processor(const Program& program, Terms& terms, Term model, unsigned warm_up);

    Term apply(DefinitionId function, std::span<const Term> arguments) override { return ask(function, arguments); }
    Answers solve(DefinitionId relation, std::span<const Term> inputs) override;

  private:
    using Handle = AnswerStore::Handle;

    struct Routine {
        Procedure general;
        std::optional<std::size_t> key;  // the input that it is specialised on
        std::uint32_t inputs = 0;
        std::uint32_t width = 0;  // of an answer
        bool is_tabled = false;
        Memo memo;
    };

    struct Frame {
        Address call = 0;
        Procedure procedure;
        Routine* routine = nullptr;
        std::uint64_t work = 0;  // before the call; zero if its result is not to be remembered
        std::size_t base = 0;    // of its registers
        std::size_t pile = 0;    // the height below its answers
        Handle table = 0;
        AnswerStore::Reach outer_reach = 0;
    };

    /// Thrown to ask the question again.
    struct Restart {};

    // processor.cpp
    std::uint32_t ask(DefinitionId definition, std::span<const Term> inputs);
    void run();
    std::span<const Term> gather(const Instruction& at, const Term* registers);
    const Instruction* call(const Instruction* at, Term*& registers);
    Procedure procedure_for(const Routine& routine, DefinitionId definition, Term key);
    const Instruction* leave(std::uint32_t result, bool is_final, Term*& registers);
    const Instruction* finish(Term*& registers);
    const Instruction* unpack(const Instruction* at, Term* registers) const;
    const Instruction* next_answer(const Instruction* at, Term* registers);
    void answer(std::span<const Term> row);
    Term format(const Instruction& at, std::span<const Term> parts);
    Term change(const Instruction& at, const Term* registers);
    Term add(Term a, Term b);
    bool less(Term a, Term b) const;
    void pile(std::span<const Term> cells);
    Term close_pile(Op op, std::size_t height);
    const Instruction* go(const Instruction* at, bool holds) const { return holds ? at + 1 : start_ + at->otherwise; }
    void forget_answers();
    void follow_code();

    void tick(const Instruction* at) {
        if (++work_ >= next_pause_) {
            pause(at);
        }
    }

    // processor_faults.cpp
    void pause(const Instruction* at);
    void deepen(const Instruction* at);
    void look_for_cycle();
    std::span<const Term> inputs_of(const Frame& frame) const;
    std::string describe(const Frame& frame) const;
    std::string owner_of(const Instruction* at) const;
    [[noreturn]] void fail(const Instruction* at, const std::string& message, const std::string& hint = {}) const;
    [[noreturn]] void fail_as_circular(const Instruction* at, DefinitionId definition) const;
    [[noreturn]] void fail_as_stuck() const;

    const Program& program_;
    Terms& terms_;
    Compiler compiler_;
    Code& code_;
    const Instruction* start_ = nullptr;
    HotCalls hot_;
    bool specialises_ = true;
    Builtins builtins_;
    AnswerStore answers_;
    std::vector<Routine> routines_;
    std::vector<Memo> formats_;

    std::vector<Term> registers_;
    std::vector<Frame> frames_;
    std::vector<Term> pile_;
    std::vector<Term> gathered_;
    AnswerStore::Reach reach_ = AnswerStore::final;  // of what the innermost call has read
    bool was_final_ = true;                          // the answers of the last goal
    std::size_t next_depth_ = 64;                    // at which to look for a cycle

    // Calls and turns of loops
    std::uint64_t work_ = 1;
    std::uint64_t work_before_ = 0;  // this question
    std::uint64_t next_pause_ = 0;
    std::uint64_t terms_made_ = 0;
};

}  // namespace lockstep::rules::machine
