#include "motion/generate/smt_text.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"

namespace lockstep::motion {
namespace {

using FormulaOp = Formulas::Op;

constexpr std::size_t longest_term = 160;  // in characters; a longer one gets a name
constexpr std::array operators{"", "", "", "+", "*", "/", "ite", "<", "<=", "=", "not", "and", "or"};

std::string literal(const Number& number) {
    const std::string whole = mpz_class(abs(number.get_num())).get_str() + ".0";
    const std::string size =
        number.get_den() == 1 ? whole : fmt::format("(/ {} {}.0)", whole, number.get_den().get_str());
    return number < 0 ? "(- " + size + ")" : size;
}

class Printer {
  public:
    Printer(const Formulas& formulas, const Query& query) : f_(formulas), query_(query) {}

    std::string print() {
        std::vector<Formula> needed;
        const auto need = [&](Formula formula) {
            if (++uses_[formula] == 1) {
                needed.push_back(formula);
            }
        };
        bool is_linear = true;
        for (const Query::Fact& fact : query_.facts) {
            need(fact.formula);
            is_linear = is_linear && f_[fact.formula].is_linear;
        }
        for (std::size_t next = 0; next < needed.size();) {
            const Formulas::Node& node = f_[needed[next++]];
            std::ranges::for_each(node.operands, need);
            if (node.op == FormulaOp::forall) {
                bound_.insert(node.operands.begin(), node.operands.end() - 1);
            }
        }
        std::ranges::sort(needed);
        std::ranges::for_each(needed, [&](Formula formula) { add(formula); });
        std::string text = fmt::format("(set-logic {}{}RA)\n{}{}", bound_.empty() ? "QF_" : "", is_linear ? "L" : "N",
                                       declarations_, definitions_);
        for (const auto& [remark, formula] : query_.facts) {
            text += formula == Formulas::yes ? "" : fmt::format("; {}\n(assert {})\n", remark, texts_.at(formula));
        }
        return text;
    }

  private:
    std::string symbol(const std::string& name) {
        const std::size_t count = ++symbols_[name];
        return count == 1 ? "|" + name + "|" : fmt::format("|{} #{}|", name, count);
    }

    std::string term(const Formulas::Node& node) const {
        const std::vector<Formula>& parts = node.operands;
        if (node.op == FormulaOp::add && f_[parts[1]].number < 0) {
            return fmt::format("(- {} {})", texts_.at(parts[0]), literal(-f_[parts[1]].number));
        }
        if (node.op == FormulaOp::multiply && f_[parts[0]].number == -1) {
            return fmt::format("(- {})", texts_.at(parts[1]));
        }
        std::vector<std::string_view> texts;
        std::size_t size = 0;
        for (const Formula part : parts) {
            size += texts.emplace_back(texts_.at(part)).size();
        }
        if (node.op != FormulaOp::forall) {
            return fmt::format("({} {})", operators.at(static_cast<std::size_t>(node.op)),
                               fmt::join(texts, size > longest_term ? "\n    " : " "));
        }
        return fmt::format("(forall (({} Real))\n{}  {}{})", fmt::join(texts.begin(), texts.end() - 1, " Real) ("),
                           fmt::join(lets_, ""), texts.back(), std::string(lets_.size(), ')'));
    }

    void add(Formula formula) {
        checkpoint();
        const Formulas::Node& node = f_[formula];
        const char* const sort = node.op <= FormulaOp::choice && node.op != FormulaOp::boolean ? "Real" : "Bool";
        if (node.operands.empty()) {
            const std::string& text = texts_[formula] = node.op == FormulaOp::number ? literal(node.number)
                                                        : formula == Formulas::yes   ? "true"
                                                        : formula == Formulas::no    ? "false"
                                                                                     : symbol(node.name);
            if (!node.name.empty() && !bound_.contains(formula)) {
                declarations_ += fmt::format("(declare-const {} {})\n", text, sort);
            }
            return;
        }
        const bool is_bound = node.op != FormulaOp::forall &&
                              std::ranges::any_of(node.operands, [&](Formula part) { return bound_.contains(part); });
        if (is_bound) {
            bound_.insert(formula);
        }
        std::string text = term(node);
        const auto named = query_.names.find(formula);
        const std::size_t room = uses_.at(formula) > 1 ? longest_term / 2 : longest_term;
        const bool is_fact = std::ranges::count(query_.facts, formula, &Query::Fact::formula) == uses_.at(formula);
        if (named != query_.names.end() || (text.size() > room && !is_fact)) {
            std::string name = named != query_.names.end() ? symbol(named->second) : fmt::format("part{}", ++parts_);
            if (is_bound) {
                lets_.push_back(fmt::format("  (let (({} {}))\n", name, text));
            } else {
                definitions_ += fmt::format("(define-fun {} () {}\n  {})\n", name, sort, text);
            }
            text = std::move(name);
        }
        texts_[formula] = std::move(text);
    }

    const Formulas& f_;
    const Query& query_;
    absl::flat_hash_map<Formula, std::ptrdiff_t> uses_;
    absl::flat_hash_map<Formula, std::string> texts_;
    absl::flat_hash_set<Formula> bound_;  // the quantifier's variables, and what depends on them
    absl::flat_hash_map<std::string, std::size_t> symbols_;
    std::string declarations_;
    std::string definitions_;
    std::vector<std::string> lets_;
    std::size_t parts_ = 0;
};

}  // namespace

std::string smt_text(const Formulas& formulas, const Query& query) { return Printer(formulas, query).print(); }

}  // namespace lockstep::motion
