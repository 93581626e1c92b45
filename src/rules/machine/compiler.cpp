#include "rules/machine/compiler.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/budget.hpp"

namespace lockstep::rules::machine {
namespace {

/// What a pattern asks of the top of a term: a symbol, or to be a certain number or text.
struct Key {
    bool is_symbol = false;
    std::uint32_t value = 0;

    auto operator<=>(const Key&) const = default;
};

std::optional<Key> key_of(const Pattern& pattern, Terms& terms) {
    if (pattern.kind == Pattern::Kind::bind && !pattern.operands.empty()) {
        return key_of(pattern.operands.front(), terms);
    }
    if (pattern.kind == Pattern::Kind::construct) {
        return Key{true, pattern.symbol};
    }
    const std::optional<Term> constant = constant_of(pattern, terms);
    return constant ? std::optional(Key{false, *constant}) : std::nullopt;
}

std::optional<std::size_t> principal_input(const Definition& definition, Terms& terms) {
    std::optional<std::size_t> best;
    for (std::size_t input = 0, most = 0; input < definition.inputs; ++input) {
        std::set<std::optional<Key>> keys;
        for (const Clause& clause : definition.clauses) {
            keys.insert(key_of(clause.inputs[input], terms));
        }
        keys.erase(std::nullopt);
        keys.erase(Key{true, symbol::tuple});
        if (keys.size() > most) {
            most = keys.size();
            best = input;
        }
    }
    return best;
}

/// Compiles a definition, with an index on its principal input unless that is known. A clause without a key ends a run
/// of clauses with one: each run starts with a jump to its first clause that fits, which knows the next that does.
class ProcedureCompiler {
  public:
    ProcedureCompiler(Workshop& shop, DefinitionId definition, std::optional<std::size_t> known, Term value)
        : shop_(shop), out_(shop.out), definition_(shop.program.definitions[definition]) {
        for (Register input = 0; input < definition_.inputs; ++input) {
            inputs_.push_back({known == input ? value : Terms::none, input});
        }
        if (known != shop.principal[definition] && definition_.clauses.size() > 1) {
            indexed_ = shop.principal[definition];
        }
    }

    Procedure compile() {
        Procedure procedure{static_cast<Address>(out_.code.instructions.size()),
                            static_cast<std::uint32_t>(definition_.inputs)};
        const std::span<const Clause> clauses = definition_.clauses;
        for (auto first = clauses.begin(); first != clauses.end();) {
            const auto end = std::find_if(first, clauses.end(), [&](const Clause& clause) { return !key(clause); });
            const Label after = out_.label();
            const Register used = first == end ? clause(*first, after, std::nullopt) : run({first, end}, after);
            procedure.registers = std::max(procedure.registers, used);
            first = std::max(end, first + 1);
            out_.place(after);
        }
        out_.origin = {nullptr, &definition_.location};
        out_.emit({.op = definition_.is_function ? Op::stuck : Op::finish});
        out_.link();
        return procedure;
    }

  private:
    std::optional<Key> key(const Clause& clause) const {
        return indexed_ ? key_of(clause.inputs[*indexed_], shop_.terms) : std::nullopt;
    }

    Register clause(const Clause& clause, Label next, std::optional<std::size_t> indexed) {
        ClauseCompiler compiler(shop_, definition_, clause);
        return compiler.may_match(inputs_) ? compiler.compile(inputs_, next, indexed) : 0;
    }

    Register run(std::span<const Clause> clauses, Label after) {
        std::map<Key, Label> first_with;
        std::vector<std::pair<Label, Label>> start_and_next(clauses.size());
        for (std::size_t i = clauses.size(); i-- > 0;) {
            Label& first = first_with.try_emplace(*key(clauses[i]), after).first->second;
            start_and_next[i] = {out_.label(), first};
            first = start_and_next[i].first;
        }
        index(first_with, after);
        Register used = 0;
        for (std::size_t i = 0; i < clauses.size(); ++i) {
            out_.place(start_and_next[i].first);
            used = std::max(used, clause(clauses[i], start_and_next[i].second, indexed_));
        }
        return used;
    }

    void index(const std::map<Key, Label>& targets, Label after) {
        const auto input = static_cast<Register>(*indexed_);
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

    Workshop& shop_;
    Assembler& out_;
    const Definition& definition_;
    std::vector<Operand> inputs_;
    std::optional<std::size_t> indexed_;
};

}  // namespace

Compiler::Compiler(const Program& program, Terms& terms, Term model, Recall recall)
    : shop_{program, terms, model, std::move(recall)} {
    shop_.out.emit({.op = Op::call});
    shop_.out.emit({.op = Op::halt});
    for (const Definition& definition : program.definitions) {
        shop_.principal.push_back(principal_input(definition, terms));
    }
    for (DefinitionId definition = 0; definition < program.definitions.size(); ++definition) {
        checkpoint();
        general_.push_back(ProcedureCompiler(shop_, definition, std::nullopt, Terms::none).compile());
    }
}

std::optional<std::size_t> Compiler::key_input(DefinitionId definition) const {
    return shop_.program.definitions[definition].inputs > 1 ? std::optional(shop_.principal[definition].value_or(0))
                                                            : std::nullopt;
}

std::optional<Procedure> Compiler::specialise(DefinitionId definition, Term key) {
    constexpr std::size_t room_for_each = 5'000;
    constexpr std::size_t room_for_all = 1'000'000;
    if (code().instructions.size() > general_.back().entry + room_for_all) {
        return std::nullopt;
    }
    shop_.room = code().instructions.size() + room_for_each;
    return ProcedureCompiler(shop_, definition, key_input(definition), key).compile();
}

}  // namespace lockstep::rules::machine
