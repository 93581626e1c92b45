#include "logic/mcf/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/scope.hpp"
#include "logic/mcf/evaluator.hpp"
#include "logic/mcf/functions.hpp"

namespace lockstep::logic::mcf {
namespace {

/// Sorts as far as the checker tells them apart: "Bool", "number", "List", an enumeration's name, or empty for any.
std::string family_of(const Sort& sort) {
    return sort.is_number()                  ? "number"
           : sort.kind == Sort::Kind::list   ? "List"
           : sort.kind == Sort::Kind::opaque ? ""
                                             : sort.name;
}

Sort sort_of(const data::TypePtr& type) {
    if (type->is_integer()) {
        return {Sort::Kind::integer, "Int"};
    }
    return type == data::boolean_type() ? Sort{Sort::Kind::boolean, "Bool"}
                                        : Sort{Sort::Kind::enumeration, type->name, type->names};
}

class Checker {
  public:
    Checker(const Claim& claim, const lts::Signature& signature, Diagnostics& diagnostics)
        : signature_(signature), diagnostics_(diagnostics), evaluator_(signature, 0), sorts_(claim.sorts) {
        for (std::size_t index = 0; const data::Variable& variable : signature.variables) {
            const auto sort = sorts_.try_emplace(variable.type->name, sort_of(variable.type)).first;
            if (!claim.sorts.contains(sort->first) && sort->second.values != sort_of(variable.type).values) {
                ambiguous_sorts_.insert(sort->first);
            }
            if (!variables_.try_emplace(variable.name, index).second) {
                ambiguous_variables_.insert(variable.name);
            }
            ++index;
        }
        for (const auto& [name, sort] : sorts_) {
            for (const std::string& value : sort.values) {
                const auto [entry, added] = constructors_.try_emplace(value, family_of(sort));
                entry->second = entry->second == family_of(sort) ? entry->second : "";
            }
        }
    }

    void state(Node& node, bool positive) {
        switch (node.kind) {
            case Kind::val:
                truth(node.operands.front());
                break;
            case Kind::box:
            case Kind::diamond:
                regular(node.operands.front());
                state(node.operands.back(), positive);
                break;
            case Kind::mu:
            case Kind::nu:
                fixpoint(node, positive);
                break;
            case Kind::recursion:
                recursion(node, positive);
                break;
            default:
                connective(node, [&](Node& operand, bool flips) { state(operand, positive != flips); });
        }
        summarise(node);
    }

  private:
    void summarise(Node& node) const {
        for (const Node& operand : node.operands) {
            node.slots |= operand.slots;
            node.reads_state = node.reads_state || operand.reads_state;
        }
        if (bound_.size() < max_slots) {
            node.slots &= (std::uint64_t{1} << bound_.size()) - 1;
        }
    }

    void resolve_sorts(Node& node) {
        for (Binder& binder : node.binders) {
            const std::string name = binder.sort.name;
            const data::Meaning* own = signature_.traits.names ? signature_.traits.names->find(name) : nullptr;
            const bool hides_own = own != nullptr && own->kind == data::Meaning::Kind::type &&
                                   binder.sort.is_number() && !sorts_.contains(name);
            if (hides_own || ambiguous_sorts_.contains(name)) {
                diagnostics_.error(binder.location, "several sorts are named " + in_quotes(name),
                                   "give the model's type another name");
            }
            binder.sort = sorts_.contains(name) ? sorts_[name] : binder.sort;
        }
    }

    void with_binders(Node& node, const std::function<void()>& check) {
        for (Binder& binder : node.binders) {
            if (bound_.size() == max_slots) {
                throw InputError(binder.location, fmt::format("more than {} data variables are in scope", max_slots),
                                 "that is the limit");
            }
            binder.slot = bound_.size();
            bound_.push_back(&binder);
            ever_bound_.insert(binder.name);
        }
        check();
        bound_.resize(bound_.size() - node.binders.size());
    }

    void connective(Node& node, const std::function<void(Node&, bool flips)>& check) {
        resolve_sorts(node);
        with_binders(node, [&] {
            for (Node& operand : node.operands) {
                check(operand, node.kind == Kind::negation ||
                                   (node.kind == Kind::implication && &operand == &node.operands.front()));
            }
        });
    }

    void fixpoint(Node& node, bool positive) {
        resolve_sorts(node);
        for (std::size_t i = 0; i < node.binders.size(); ++i) {
            term(node.operands[i + 1], family_of(node.binders[i].sort));
        }
        fixpoints_.emplace_back(&node, positive);
        with_binders(node, [&] { state(node.operands.front(), positive); });
        fixpoints_.pop_back();
    }

    void recursion(Node& node, bool positive) {
        const auto outwards = fixpoints_ | std::views::reverse;
        const auto found =
            std::ranges::find_if(outwards, [&](const auto& open) { return open.first->name == node.name; });
        if (found == outwards.end()) {
            const bool is_data = variables_.contains(node.name) || find_bound(node.name) != nullptr;
            diagnostics_.error(node.location, "unknown fixed point " + in_quotes(node.name),
                               is_data
                                   ? "data stands in 'val(...)'"
                                   : "an action stands in '[...]' or '<...>', and a fixed point after 'mu' or 'nu'");
            return;
        }
        note_use(name_in(node.location, node.name), name_in(found->first->location, node.name));
        const std::vector<Binder>& parameters = found->first->binders;
        if (found->second != positive) {
            diagnostics_.error(node.location, "the formula is not monotone in " + in_quotes(node.name),
                               "it stands under an odd number of negations, and the left of '=>' counts as one");
        }
        if (parameters.size() != node.operands.size()) {
            diagnostics_.error(node.location,
                               fmt::format("{} takes {}", in_quotes(node.name), counted(parameters.size(), "argument")),
                               fmt::format("it is declared on line {}", found->first->location.position().line));
            return;
        }
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            term(node.operands[i], family_of(parameters[i].sort));
        }
    }

    void regular(Node& node) {
        if (node.is_regular()) {
            std::ranges::for_each(node.operands, [&](Node& operand) { regular(operand); });
            summarise(node);
            return;
        }
        actions(node);
        if (node.reads_state) {
            diagnostics_.error(node.location, "a model's variable in an action formula is not supported",
                               "bind its value first, as in 'forall p: Plane . val(p == OutputPlane) => [...] ...'");
        }
    }

    void actions(Node& node) {
        if (node.is_regular()) {
            diagnostics_.error(node.location, "a regular formula cannot stand inside an action formula",
                               "'!', '&&', '||' and quantifiers speak of one step");
        } else if (node.kind == Kind::val) {
            truth(node.operands.front());
        } else if (node.kind == Kind::action) {
            note_member_use(name_in(node.location, node.name), label_group);
            in_action_ = evaluator_.may_have_constructors(node.name);
            std::ranges::for_each(node.operands, [&](Node& argument) { term(argument, ""); });
            in_action_ = false;
        } else {
            connective(node, [&](Node& operand, bool) { actions(operand); });
        }
        summarise(node);
    }

    void truth(Node& node) {
        if (const std::string family = term(node, ""); family == "number") {
            diagnostics_.error(node.location, "quantitative formulas, with a number in 'val', are not supported",
                               "a formula is true or false");
        } else {
            require(node, family, "Bool");
        }
    }

    void require(const Node& node, const std::string& family, const std::string& wanted) {
        if (!family.empty() && !wanted.empty() && family != wanted) {
            diagnostics_.error(
                node.location,
                fmt::format("{} is a {}, where a {} is needed", in_quotes(node.location.text()), family, wanted),
                wanted == "number" ? "arithmetic and order on other sorts are not supported"
                                   : "nothing is converted from one sort to another");
        }
    }

    /// Checks a data expression, and returns its family of sorts.
    std::string term(Node& node, const std::string& wanted) {
        std::string family = "Bool";
        if (node.kind == Kind::name) {
            family = name(node);
        } else if (node.kind == Kind::call) {
            family = call(node);
        } else if (node.kind == Kind::number || node.kind == Kind::list) {
            family = node.kind == Kind::number ? "number" : "List";
            std::ranges::for_each(node.operands, [&](Node& item) { term(item, ""); });
        } else {
            connective(node, [&](Node& operand, bool) { term(operand, "Bool"); });
        }
        require(node, family, wanted);
        summarise(node);
        return family;
    }

    const Binder* find_bound(const std::string& name) const {
        const auto outwards = bound_ | std::views::reverse;
        const auto found = std::ranges::find(outwards, name, &Binder::name);
        return found == outwards.end() ? nullptr : *found;
    }

    /// The condition for a machine's state to be active, which compares variables with names.
    Node as_node(const data::Expr& expr, const Location& location) {
        Node node{.location = location};
        for (const data::Expr& operand : expr.operands) {
            node.operands.push_back(as_node(operand, location));
        }
        if (expr.op == data::Op::variable) {
            node.kind = Kind::variable;
            node.index = expr.value;
        } else if (expr.op != data::Op::constant) {
            node.kind = expr.op == data::Op::equal         ? Kind::call
                        : expr.op == data::Op::conjunction ? Kind::conjunction
                                                           : Kind::disjunction;
            node.name = "==";
        } else if (expr.type == data::boolean_type()) {
            node.kind = expr.value != 0 ? Kind::truth : Kind::falsity;
        } else {
            node.kind = Kind::constructor;
            node.name = expr.name;
            if (const Datum read = Datum::parse(expr.name); read.kind != Datum::Kind::term || read.name != expr.name) {
                diagnostics_.error(
                    location, fmt::format("the state {} is not supported in the mu-calculus", in_quotes(expr.name)),
                    "rename it, or use 'ctl' or 'ltl'");
            }
        }
        node.reads_state = expr.op != data::Op::constant;
        return node;
    }

    std::string name(Node& node) {
        const Location written = name_in(node.location, node.name);
        if (const Binder* binder = find_bound(node.name); binder != nullptr && node.operands.empty()) {
            note_use(written, binder->location);
            node.kind = Kind::bound;
            node.index = binder->slot;
            node.slots = std::uint64_t{1} << binder->slot;
            return family_of(binder->sort);
        }
        const data::Meaning* meaning =
            signature_.traits.names && node.operands.empty() ? signature_.traits.names->find(node.name) : nullptr;
        if (meaning != nullptr && meaning->value.op == data::Op::active && !in_action_) {
            note_use(written, meaning->location);
            node = as_node(signature_.traits.names->is_active(meaning->value.value), node.location);
            return "Bool";
        }
        if (variables_.contains(node.name) && node.operands.empty()) {
            if (ambiguous_variables_.contains(node.name) ||
                (!signature_.traits.names && constructors_.contains(node.name))) {
                diagnostics_.error(node.location, "several things are named " + in_quotes(node.name),
                                   "one is a variable; give it another name in the model");
            }
            node.kind = Kind::variable;
            node.index = variables_[node.name];
            note_use(written, signature_.variables[node.index].location);
            node.reads_state = true;
            if (signature_.traits.names && signature_.variables[node.index].type->size() > data::Scope::max_cells) {
                diagnostics_.error(node.location, "a variable with so many values is not supported in the mu-calculus",
                                   fmt::format("narrow its range to {}, or use 'ctl' or 'ltl'",
                                               counted(data::Scope::max_cells, "value")));
            }
            return family_of(sort_of(signature_.variables[node.index].type));
        }
        const bool is_known = constructors_.contains(node.name) || evaluator_.has_constructor(node.name);
        if (!is_known && find_function(node.name, node.operands.size()) != nullptr) {
            node.kind = Kind::call;
            return call(node);
        }
        note_member_use(written, operation_group);
        node.kind = Kind::constructor;
        std::ranges::for_each(node.operands, [&](Node& argument) { term(argument, ""); });
        if (!is_known && (!in_action_ || !node.operands.empty() || ever_bound_.contains(node.name))) {
            reject(node);
        }
        return constructors_.contains(node.name) ? constructors_[node.name] : "";
    }

    void reject(const Node& node) {
        if (diagnostics_.full() || !rejected_.insert(node.name).second) {
            return;
        }
        if (!node.operands.empty()) {
            diagnostics_.error(node.location,
                               fmt::format("the user-defined function {} is not supported", in_quotes(node.name)),
                               "it is neither built in nor a constructor in the model's labels");
            return;
        }
        std::vector<std::string> known;
        std::ranges::copy(variables_ | std::views::keys, std::back_inserter(known));
        std::ranges::copy(constructors_ | std::views::keys, std::back_inserter(known));
        std::ranges::transform(bound_, std::back_inserter(known), &Binder::name);
        diagnostics_.error(
            node.location,
            fmt::format("unknown name {}; user-defined constants are not supported", in_quotes(node.name)),
            suggestion(node.name, known, "write its value, or declare its sort"));
    }

    std::string call(Node& node) {
        const std::string_view sorts = find_function(node.name, node.operands.size())->sorts;
        const bool was_in_action = std::exchange(in_action_, false);
        std::map<char, std::string> families{{'b', "Bool"}, {'n', "number"}, {'l', "List"}, {'?', ""}, {'=', ""}};
        for (std::size_t i = 0; i < node.operands.size(); ++i) {
            const std::string family = term(node.operands[i], families[sorts[i]]);
            families['='] = sorts[i] == '=' && !family.empty() ? family : families['='];
        }
        in_action_ = was_in_action;
        return families[sorts.back()];
    }

    const lts::Signature& signature_;
    Diagnostics& diagnostics_;
    Evaluator evaluator_;
    std::map<std::string, Sort> sorts_;
    std::map<std::string, std::size_t> variables_;
    std::map<std::string, std::string> constructors_;  // with their families
    std::vector<const Binder*> bound_;
    std::vector<std::pair<const Node*, bool>> fixpoints_;  // with their polarity
    std::set<std::string> ever_bound_;
    std::set<std::string> rejected_;
    std::set<std::string> ambiguous_sorts_;
    std::set<std::string> ambiguous_variables_;
    bool in_action_ = false;  // where an unknown constant only makes an action that the model lacks
};

}  // namespace

void check_claim(Claim& claim, const lts::Signature& signature, Diagnostics& diagnostics) {
    const auto is_sound = [&](Node formula) {
        const SymbolLog of_a_reading_that_may_not_count;
        Diagnostics problems;
        Checker(claim, signature, problems).state(formula, true);
        return !problems.has_errors();
    };
    // mCRL2 refuses a formula that uses a variable past the end of its binder, so that can have the textbook's meaning.
    if (claim.wide_reading && !is_sound(claim.formula) && is_sound(*claim.wide_reading)) {
        claim.formula = std::move(*claim.wide_reading);
        diagnostics.warning(claim.early_ends.front(),
                            "mCRL2 ends the binder before this operator, and refuses the formula",
                            "here every binder goes on as far as it can; put its body in brackets to say so");
    } else {
        for (const Location& end : claim.early_ends) {
            diagnostics.warning(end, "the binder before this operator ends here, as it does in mCRL2",
                                "to make it go on, put its body in brackets; to end it, put it all in brackets");
        }
    }
    claim.wide_reading.reset();
    Checker(claim, signature, diagnostics).state(claim.formula, true);
}

}  // namespace lockstep::logic::mcf
