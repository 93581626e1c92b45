#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "symbolic/smt/watched_z3.hpp"
#include "transform/prover/text_solver.hpp"

namespace lockstep::transform::prover {
namespace {

/// The first is in Z3's own units, which do not depend on the machine. Some of its work on strings is not counted so.
constexpr unsigned work_per_question = 2'000'000;
constexpr unsigned milliseconds_per_question = 3000;

/// Z3's strings are bytes here. Visible ASCII stands for itself, and other characters get a byte each.
class Alphabet {
  public:
    bool is_exhausted() const { return next_byte_ > 256; }

    std::string byte_of(std::uint32_t character) {
        if (!bytes_.contains(character)) {
            add(std::string(1, static_cast<char>(character >= ' ' && character <= '~' ? character : next_byte_++)),
                character);
        }
        return bytes_[character];
    }

    /// A character that Z3 has made up becomes a letter that nothing else uses.
    std::uint32_t character_of(const std::string& byte) {
        if (!characters_.contains(byte)) {
            std::uint32_t character =
                byte.find_first_not_of("-0123456789") == std::string::npos ? static_cast<unsigned char>(byte[0]) : 'a';
            while (bytes_.contains(character)) {
                character = character == 'z' ? U'à' : character + 1;
            }
            add(byte, character);
        }
        return characters_[byte];
    }

  private:
    void add(const std::string& byte, std::uint32_t character) {
        bytes_[character] = byte;
        characters_[byte] = character;
    }

    std::map<std::uint32_t, std::string> bytes_;
    std::map<std::string, std::uint32_t> characters_;
    unsigned next_byte_ = 128;
};

class StringQuestion {
  public:
    StringQuestion(z3::context& z3, const metamodel::Metamodel& metamodel)
        : z3_(z3), metamodel_(metamodel), solver_(z3, z3::solver::simple()) {
        solver_.set("rlimit", work_per_question);
        solver_.set("ctrl_c", false);  // or Z3 would take the signal for itself
        solver_.set("timeout", milliseconds_per_question);
    }

    std::optional<TextConflict> ask(const TextFacts& facts, Values& values) {
        z3::expr_vector assumptions(z3_);
        std::map<unsigned, TextFact> by_assumption;
        for (const TextFact& fact : facts) {
            assumptions.push_back(z3_.constant(z3_.int_symbol(names_++), z3_.bool_sort()));
            by_assumption[assumptions.back().id()] = fact;
            solver_.add(z3::implies(assumptions.back(), fact.holds ? holds(*fact.equation) : fails(*fact.equation)));
        }
        for (const auto& [unknown, constant] : unknowns_) {
            restrict(constant, metamodel_.features[unknown.symbol].type.kind);
        }
        const z3::check_result answer = alphabet_.is_exhausted() ? z3::unknown : solver_.check(assumptions);
        if (answer == z3::unknown) {
            return TextConflict{facts, false};
        }
        if (answer == z3::unsat) {
            TextConflict conflict;
            for (const z3::expr& blamed : solver_.unsat_core()) {
                conflict.facts.push_back(by_assumption.at(blamed.id()));
            }
            return conflict;
        }
        values.clear();
        const z3::model model = solver_.get_model();
        for (const auto& [unknown, constant] : unknowns_) {
            const z3::expr value = model.eval(constant, true);
            Text& text = values[unknown];
            const int length = value.length().simplify().get_numeral_int();
            for (int index = 0; index < length; ++index) {
                text.push_back(
                    {.symbol = alphabet_.character_of(value.at(z3_.int_val(index)).simplify().get_string())});
            }
        }
        return std::nullopt;
    }

  private:
    z3::expr fresh() { return z3_.constant(z3_.int_symbol(names_++), z3_.string_sort()); }
    z3::expr literal(const std::string& bytes) { return z3_.string_val(bytes.data(), bytes.size()); }

    /// Each wildcard becomes an unknown of its own.
    z3::expr joined(std::span<const Letter> text) {
        z3::expr_vector pieces(z3_);
        std::string bytes;
        for (const Letter letter : text) {
            if (letter.is_unknown() || letter == wildcard) {
                pieces.push_back(literal(std::exchange(bytes, {})));
                pieces.push_back(letter == wildcard ? fresh() : unknowns_.emplace(letter, fresh()).first->second);
            } else {
                has_mark_ |= letter.symbol == sequencer_mark;
                bytes += alphabet_.byte_of(letter.symbol);
            }
        }
        pieces.push_back(literal(bytes));
        return z3::concat(pieces);
    }

    z3::expr holds(const Equation& equation) { return joined(equation.left) == joined(equation.right); }

    /// If the parts between the wildcards fit at all, they fit where each is first found.
    z3::expr fails(const Equation& equation) {
        std::vector<z3::expr> parts;
        for (auto first = equation.right.begin();;) {
            const auto last = std::find(first, equation.right.end(), wildcard);
            parts.push_back(joined({first, last}));
            if (last == equation.right.end()) {
                break;
            }
            first = last + 1;
        }
        const z3::expr text = joined(equation.left);
        if (parts.size() == 1) {
            return text != parts[0];
        }
        z3::expr fits = z3::prefixof(parts.front(), text) && z3::suffixof(parts.back(), text);
        z3::expr used = parts.front().length();
        for (const z3::expr& part : std::span(parts).subspan(1, parts.size() - 2)) {
            const z3::expr found = z3::indexof(text, part, used);
            fits = fits && found >= 0;
            used = found + part.length();
        }
        return !(fits && used + parts.back().length() <= text.length());
    }

    /// Allows at least the texts that the type has, and the empty one.
    void restrict(const z3::expr& constant, metamodel::ValueKind kind) {
        if (kind == metamodel::ValueKind::integer) {
            const auto word = [&](const char* text) { return z3::to_re(literal(text)); };
            const z3::expr digits =
                z3::concat(z3::range(literal("1"), literal("9")), z3::star(z3::range(literal("0"), literal("9"))));
            solver_.add(z3::in_re(constant, word("") + word("0") + z3::concat(z3::option(word("-")), digits)));
        } else if (has_mark_) {
            solver_.add(!constant.contains(literal(alphabet_.byte_of(sequencer_mark))));
        }
    }

    z3::context& z3_;
    const metamodel::Metamodel& metamodel_;
    z3::solver solver_;
    Alphabet alphabet_;
    std::map<Letter, z3::expr> unknowns_;
    int names_ = 0;
    bool has_mark_ = false;
};

}  // namespace

std::optional<TextConflict> TextSolver::ask_z3(const TextFacts& facts, Candidate& candidate) {
    if (!z3_) {
        z3_ = std::make_shared<symbolic::smt::WatchedZ3>(budget_);
    }
    return z3_->guarded(
        [&] { return StringQuestion(z3_->z3, candidate.vocabulary->metamodel()).ask(facts, candidate.values); });
}

}  // namespace lockstep::transform::prover
