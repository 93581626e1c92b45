// How a processor is set up and asked. Its instructions are in processor.cpp.

#include <algorithm>
#include <utility>

#include "rules/machine.hpp"
#include "rules/machine/processor.hpp"

namespace lockstep::rules {

std::unique_ptr<Evaluator> compile(const Program& program, Terms& terms, Term model, unsigned warm_up) {
    return std::make_unique<machine::Processor>(program, terms, model, warm_up);
}

namespace machine {
namespace {

/// Past so many cells, answers are forgotten before the next question.
constexpr std::size_t most_kept = std::size_t{1} << 22;

}  // namespace

Processor::Processor(const Program& program, Terms& terms, Term model, unsigned warm_up)
    : program_(program),
      terms_(terms),
      compiler_(program, terms, model,
                [this](DefinitionId function, std::span<const Term> arguments) {
                    return routines_[function].memo.find(arguments.data());
                }),
      code_(compiler_.code()),
      hot_(warm_up),
      builtins_(program, terms),
      answers_(terms),
      registers_(2) {
    std::size_t widest = 0;
    for (const Instruction& instruction : code_.instructions) {
        widest = std::max<std::size_t>(widest, instruction.count);
    }
    for (DefinitionId i = 0; i < program.definitions.size(); ++i) {
        const Definition& definition = program.definitions[i];
        routines_.push_back(
            {compiler_.general(i), compiler_.key_input(i), static_cast<std::uint32_t>(definition.inputs),
             static_cast<std::uint32_t>(std::max<std::size_t>(1, definition.outputs)), false, Memo(definition.inputs)});
        widest = std::max(widest, definition.inputs);
    }
    gathered_.resize(widest);
    follow_code();
}

void Processor::follow_code() {
    start_ = code_.instructions.data();
    while (formats_.size() < code_.formats.size()) {
        formats_.emplace_back(code_.formats[formats_.size()]);
    }
}

Answers Processor::solve(DefinitionId relation, std::span<const Term> inputs) {
    const std::span<const Term> cells = answers_.cells(ask(relation, inputs));
    if (program_.definitions[relation].outputs == 0) {
        return {cells.size(), {}};
    }
    return {cells.size() / routines_[relation].width, {cells.begin(), cells.end()}};
}

/// The question is a call from a frame of two registers, which gets the result. Specialised code has lost sight of the
/// calls that it unfolds, so a fault is looked for again without it.
std::uint32_t Processor::ask(DefinitionId definition, std::span<const Term> inputs) {
    code_.instructions.front().b = definition;
    if (!frames_.empty() || answers_.size() > most_kept) {
        forget_answers();
    }
    for (specialises_ = true;; forget_answers()) {
        frames_.assign(1, {.procedure = {.registers = 2}});
        pile_.clear();
        reach_ = AnswerStore::final;
        work_before_ = work_;
        std::ranges::copy(inputs, gathered_.begin());
        try {
            run();
            frames_.clear();
            return registers_.front();
        } catch (const Restart&) {
            continue;
        } catch (const Fault&) {
            if (!std::exchange(specialises_, false) || hot_.empty()) {
                throw;
            }
        }
    }
}

void Processor::forget_answers() {
    answers_.clear();
    for (std::size_t i = 0; i < routines_.size(); ++i) {
        if (!program_.definitions[i].is_function) {
            routines_[i].memo.clear();
        }
    }
}

}  // namespace machine
}  // namespace lockstep::rules
