#include "rules/machine/code.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/budget.hpp"
#include "rules/machine/assembler.hpp"
#include "rules/machine/clause_compiler.hpp"

namespace lockstep::rules::machine {
namespace {

/// What a pattern asks of the top of a term: a symbol, or to be a certain number or text.
struct Key {
    bool is_symbol = false;
    std::uint32_t value = 0;

    auto operator<=>(const Key&) const = default;
};

/// Compiles a definition, with an index on the input that tells its clauses apart best. A clause without a key ends a
/// run of clauses with one: each run starts with a jump to its first clause that fits, which knows the next that does.
class ProcedureCompiler {
  public:
    ProcedureCompiler(Assembler& out, Terms& terms, Term model, const Definition& definition)
        : out_(out), terms_(terms), model_(model), definition_(definition), input_(best_input()) {}

    Procedure compile() {
        Procedure procedure{static_cast<Address>(out_.code.instructions.size()),
                            static_cast<std::uint32_t>(definition_.inputs)};
        const std::span<const Clause> clauses = definition_.clauses;
        for (auto first = clauses.begin(); first != clauses.end();) {
            const auto end = std::find_if(first, clauses.end(), [&](const Clause& clause) { return !key_of(clause); });
            const Label after = out_.label();
            const Register used = first == end ? clause(*first, after, std::nullopt) : run({first, end}, after);
            procedure.registers = std::max(procedure.registers, used);
            first = std::max(end, first + 1);
            out_.place(after);
        }
        out_.origin = {nullptr, &definition_.location};
        out_.emit({.op = definition_.is_function ? Op::stuck : Op::finish});
        return procedure;
    }

  private:
    std::optional<Key> key_of(const Pattern& pattern) const {
        if (pattern.kind == Pattern::Kind::bind && !pattern.operands.empty()) {
            return key_of(pattern.operands.front());
        }
        if (pattern.kind == Pattern::Kind::construct) {
            return Key{true, pattern.symbol};
        }
        const std::optional<Term> constant = constant_of(pattern, terms_);
        return constant ? std::optional(Key{false, *constant}) : std::nullopt;
    }

    std::optional<Key> key_of(const Clause& clause) const {
        return input_ ? key_of(clause.inputs[*input_]) : std::nullopt;
    }

    std::optional<std::size_t> best_input() const {
        std::optional<std::size_t> best;
        for (std::size_t input = 0, most = 1; input < definition_.inputs; ++input) {
            std::set<std::optional<Key>> keys{std::nullopt};
            for (const Clause& clause : definition_.clauses) {
                keys.insert(key_of(clause.inputs[input]));
            }
            if (keys.size() - 1 > most) {
                most = keys.size() - 1;
                best = input;
            }
        }
        return best;
    }

    Register clause(const Clause& clause, Label next, std::optional<std::size_t> indexed) {
        checkpoint();
        return ClauseCompiler(out_, terms_, model_, definition_, clause).compile(next, indexed);
    }

    Register run(std::span<const Clause> clauses, Label after) {
        std::map<Key, Label> first_with;
        std::vector<std::pair<Label, Label>> start_and_next(clauses.size());
        for (std::size_t i = clauses.size(); i-- > 0;) {
            Label& first = first_with.try_emplace(*key_of(clauses[i]), after).first->second;
            start_and_next[i] = {out_.label(), first};
            first = start_and_next[i].first;
        }
        index(first_with, after);
        Register used = 0;
        for (std::size_t i = 0; i < clauses.size(); ++i) {
            out_.place(start_and_next[i].first);
            used = std::max(used, clause(clauses[i], start_and_next[i].second, input_));
        }
        return used;
    }

    void index(const std::map<Key, Label>& targets, Label after) {
        const auto input = static_cast<Register>(*input_);
        const Key least = targets.begin()->first;
        if (least.is_symbol) {
            std::vector<Label> table(targets.rbegin()->first.value - least.value + 1, after);
            for (const auto& [key, target] : targets) {
                table[key.value - least.value] = target;
            }
            out_.emit(Op::by_symbol, input, least.value, table, after);
            return;
        }
        out_.emit(Op::by_constant, input, out_.code.indexes.size(), {}, after);
        auto& index = out_.code.indexes.emplace_back();
        for (const auto& [key, target] : targets) {
            index[key.value] = target;
        }
    }

    Assembler& out_;
    Terms& terms_;
    Term model_;
    const Definition& definition_;
    std::optional<std::size_t> input_;
};

}  // namespace

Code generate(const Program& program, Terms& terms, Term model) {
    Assembler out;
    for (const Definition& definition : program.definitions) {
        const Procedure procedure = ProcedureCompiler(out, terms, model, definition).compile();
        out.code.procedures.push_back(procedure);
    }
    return out.finish();
}

}  // namespace lockstep::rules::machine
