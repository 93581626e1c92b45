#include "rules/machine/processor.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep::rules::machine {
namespace {

/// The library's copy is slower on two or three terms.
inline void copy_few(const Term* from, std::size_t count, Term* to) {
    for (std::size_t i = 0; i < count; ++i) {
        to[i] = from[i];
    }
}

}  // namespace

inline std::span<const Term> Processor::gather(const Instruction& at, const Term* registers) {
    const std::uint32_t* const operands = code_.operands.data() + at.c;
    Term* const values = gathered_.data();
    const std::size_t count = at.count;
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = registers[operands[i]];
    }
    return {values, count};
}

inline Procedure Processor::procedure_for(const Routine& routine, DefinitionId definition, Term key) {
    if (const Procedure* const known = hot_.find(definition, key)) {
        return *known;
    }
    if (!hot_.count(definition, key) || !terms_.is_compound(key)) {
        return routine.general;
    }
    const Procedure procedure = compiler_.specialise(definition, key).value_or(routine.general);
    follow_code();
    hot_.add(definition, key, procedure);
    return procedure;
}

inline const Instruction* Processor::call(const Instruction* at, Term*& registers) {
    Routine& routine = routines_[at->b];
    const std::span<const Term> inputs{gather(*at, registers).data(), routine.inputs};
    tick(at);
    Handle table = 0;
    bool remembers = false;
    if (routine.is_tabled) {
        table = answers_.table_of(at->b, inputs);
        if (AnswerStore::Reach reach = AnswerStore::final; !answers_.enter(table, reach)) {
            registers[at->a] = table;
            reach_ = std::min(reach_, reach);
            was_final_ = reach == AnswerStore::final;
            return at + 1;
        }
    } else if (routine.memo.is_awake()) {
        if (const std::uint32_t known = routine.memo.find(inputs.data()); known != 0) {
            registers[at->a] = known;
            was_final_ = true;
            return at + 1;
        }
        remembers = true;
    }

    const auto address = static_cast<Address>(at - start_);
    const Procedure procedure =
        specialises_ ? procedure_for(routine, at->b, routine.key ? inputs[*routine.key] : Terms::nil) : routine.general;
    const std::size_t base = frames_.back().base + frames_.back().procedure.registers;
    if (base + procedure.registers >= registers_.size()) {
        registers_.resize(2 * (base + procedure.registers));
    }
    registers = &registers_[base];
    copy_few(inputs.data(), inputs.size(), registers);
    frames_.emplace_back(address, procedure, &routine, remembers ? work_ + terms_made_ : 0, base, pile_.size(), table,
                         reach_);
    reach_ = AnswerStore::final;
    if (frames_.size() >= next_depth_) {
        deepen(start_ + address);
    }
    return start_ + procedure.entry;
}

inline const Instruction* Processor::leave(std::uint32_t result, bool is_final, Term*& registers) {
    const Frame& frame = frames_.back();
    if (frame.work != 0 && is_final) {
        frame.routine->memo.store(registers, result, work_ + terms_made_ + 1 - frame.work);
    }
    const Instruction* const caller = start_ + frame.call;
    reach_ = std::min(reach_, frame.outer_reach);
    frames_.pop_back();
    registers = &registers_[frames_.back().base];
    registers[caller->a] = result;
    was_final_ = is_final;
    return caller + 1;
}

inline const Instruction* Processor::finish(Term*& registers) {
    const Frame& frame = frames_.back();
    Handle result = frame.table;
    if (result == 0) {
        result = answers_.store(std::span(pile_).subspan(frame.pile), frame.routine->width);
        pile_.resize(frame.pile);
    } else if (!answers_.leave(result, reach_)) {
        return start_ + frame.procedure.entry;
    }
    return leave(result, reach_ == AnswerStore::final, registers);
}

inline const Instruction* Processor::unpack(const Instruction* at, Term* registers) const {
    const Term term = registers[at->a];
    if (terms_.symbol_of(term) != at->b) {
        return go(at, false);
    }
    copy_few(terms_.children(term).data(), at->count, registers + at->c);
    return at + 1;
}

inline const Instruction* Processor::next_answer(const Instruction* at, Term* registers) {
    const std::span<const Term> cells = answers_.cells(registers[at->b]);
    const std::size_t first = registers[at->b + 1];
    if (first == cells.size()) {
        return go(at, false);
    }
    tick(at);
    copy_few(&cells[first], at->count, registers + at->a);
    registers[at->b + 1] += at->count;
    return at + 1;
}

inline void Processor::pile(std::span<const Term> cells) {
    for (const Term cell : cells) {
        pile_.push_back(cell);
    }
}

inline void Processor::answer(std::span<const Term> row) {
    if (frames_.back().table != 0) {
        answers_.add(frames_.back().table, row);
    } else {
        pile(row);
    }
}

Term Processor::format(const Instruction& at, std::span<const Term> parts) {
    constexpr std::uint64_t work_of_a_text = 10;
    Memo& memo = formats_[at.b];
    if (!memo.is_awake()) {
        return builtins_.apply(Builtin::format, parts);
    }
    Term text = memo.find(parts.data());
    if (text == Terms::none) {
        text = builtins_.apply(Builtin::format, parts);
        memo.store(parts.data(), text, work_of_a_text);
    }
    return text;
}

Term Processor::change(const Instruction& at, const Term* registers) {
    builtins_.open_map(registers[at.b]);
    for (std::uint32_t *entry = &code_.operands[at.c], *const end = entry + at.count; entry != end; entry += 3) {
        builtins_.put(entry[0], registers[entry[1]], entry[2]);
    }
    terms_made_ += 2;
    return builtins_.close_map();
}

inline Term Processor::add(Term a, Term b) {
    return Terms::are_small(a, b) ? terms_.number(terms_.number_of(a) + terms_.number_of(b))
                                  : builtins_.apply(Builtin::add, std::array{a, b});
}

inline bool Processor::less(Term a, Term b) const {
    return Terms::are_small(a, b) ? terms_.number_of(a) < terms_.number_of(b) : terms_.compare(a, b) < 0;
}

Term Processor::close_pile(Op op, std::size_t height) {
    const std::span cells = std::span(pile_).subspan(height);
    const Term whole = op == Op::close_map ? builtins_.map_of(cells) : terms_.list(cells);
    terms_made_ += pile_.size() - height;
    pile_.resize(height);
    return whole;
}

void Processor::run() {
    const Instruction* next = start_;
    Term* r = registers_.data();
    const Instruction* at = next;
    try {
        for (;; at = next) {
            next = at + 1;
            switch (at->op) {
                case Op::constant:
                    r[at->a] = at->b;
                    break;
                case Op::move:
                    r[at->a] = r[at->b];
                    break;
                case Op::jump:
                    next = go(at, false);
                    break;
                case Op::is:
                    next = go(at, r[at->a] == at->b);
                    break;
                case Op::is_not:
                    next = go(at, r[at->a] != at->b);
                    break;
                case Op::same:
                    next = go(at, r[at->a] == r[at->b]);
                    break;
                case Op::different:
                    next = go(at, r[at->a] != r[at->b]);
                    break;
                case Op::less:
                    next = go(at, less(r[at->a], r[at->b]));
                    break;
                case Op::not_less:
                    next = go(at, !less(r[at->a], r[at->b]));
                    break;
                case Op::unpack:
                    next = unpack(at, r);
                    break;
                case Op::by_symbol: {
                    const std::uint32_t entry = terms_.symbol_of(r[at->a]) - at->b;
                    next = start_ + (entry < at->count ? code_.operands[at->c + entry] : at->otherwise);
                    break;
                }
                case Op::by_constant: {
                    const auto entry = code_.indexes[at->b].find(r[at->a]);
                    next = start_ + (entry != code_.indexes[at->b].end() ? entry->second : at->otherwise);
                    break;
                }
                case Op::next_element:
                    next = go(at, r[at->b] != Terms::nil);
                    if (r[at->b] != Terms::nil) {
                        tick(at);
                        r[at->a] = terms_.child(r[at->b], 0);
                        r[at->b] = terms_.child(r[at->b], 1);
                    }
                    break;
                case Op::next_answer:
                    next = next_answer(at, r);
                    break;
                case Op::make:
                    ++terms_made_;
                    r[at->a] = terms_.make(at->b, gather(*at, r));
                    break;
                case Op::add:
                    r[at->a] = add(r[at->b], r[at->c]);
                    break;
                case Op::lookup:
                    r[at->a] = builtins_.lookup(r[at->b], r[at->c], at->count);
                    break;
                case Op::get:
                    r[at->a] = builtins_.lookup(r[at->b], at->c, at->count);
                    break;
                case Op::has:
                    r[at->a] = Terms::truth(builtins_.locate(r[at->b], at->c, at->count));
                    break;
                case Op::change:
                    r[at->a] = r[at->a] != Terms::none ? r[at->a] : change(*at, r);
                    break;
                case Op::builtin:
                    terms_made_ += 2;
                    r[at->a] = builtins_.apply(static_cast<Builtin>(at->b), gather(*at, r));
                    break;
                case Op::format:
                    r[at->a] = format(*at, gather(*at, r));
                    break;
                case Op::derive:
                    r[at->a + 1] = 0;
                    [[fallthrough]];
                case Op::call:
                    next = call(at, r);
                    break;
                case Op::settle:
                    if (!was_final_) {
                        fail_as_circular(at, at->b);
                    }
                    break;
                case Op::order:
                    r[at->a] = answers_.ordered(r[at->a], at->count);
                    break;
                case Op::open_pile:
                    r[at->a] = pile_.size();
                    break;
                case Op::pile:
                    pile(gather(*at, r));
                    next = go(at, false);
                    break;
                case Op::close_list:
                case Op::close_map:
                    r[at->a] = close_pile(at->op, r[at->a]);
                    break;
                case Op::give:
                    next = leave(r[at->a], true, r);
                    break;
                case Op::answer:
                    answer(gather(*at, r));
                    next = go(at, false);
                    break;
                case Op::finish:
                    next = finish(r);
                    break;
                case Op::stuck:
                    fail_as_stuck();
                case Op::halt:
                    return;
            }
        }
    } catch (const Refusal& refusal) {
        fail(at, refusal.what());
    }
}

}  // namespace lockstep::rules::machine
