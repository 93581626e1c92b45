#include "notations/mcrl2/data_checker.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/mcrl2/builtins.hpp"

namespace lockstep::mcrl2 {
namespace {

using Kind = Sort::Kind;

std::vector<const Sort*> sorts_of(const std::vector<Node>& nodes) {
    std::vector<const Sort*> sorts(nodes.size());
    std::ranges::transform(nodes, sorts.begin(), &Node::sort);
    return sorts;
}

bool all_fit(const std::vector<const Sort*>& given, const std::vector<const Sort*>& wanted) {
    return std::ranges::equal(given, wanted, fits);
}

[[noreturn]] void reject_sort(const Node& node, const std::string& wanted, std::string hint) {
    throw InputError(node.location, fmt::format("expected {}, but this has the sort {}", wanted, node.sort->name),
                     std::move(hint));
}

[[noreturn]] void reject_ambiguity(const Node& node) {
    throw InputError(node.location, in_quotes(node.name) + " has several meanings here", "give each its own name");
}

[[noreturn]] void reject_domain(const Node& node, const std::vector<std::string>& domains) {
    const std::string given = node.parts.empty() ? "an empty list of arguments" : spell_product(sorts_of(node.parts));
    throw InputError(node.location, fmt::format("{} does not take {}", in_quotes(node.name), given),
                     "it takes " + listed(domains, "or"));
}

}  // namespace

Value DataChecker::declare(const Node& name, Function function) {
    for (auto [at, end] = functions_.equal_range(name.name); at != end; ++at) {
        Function& known = program.functions[at->second];
        if (known.sort == function.sort && known.kind == function.kind && !known.places.empty() &&
            known.places.back().constructor != function.places[0].constructor) {
            known.places.push_back(function.places[0]);
            return at->second;
        }
        if (known.sort == function.sort ||
            (known.sort->kind != Kind::function && function.sort->kind != Kind::function)) {
            throw InputError(name.location, in_quotes(name.name) + " is declared twice", "rename one");
        }
    }
    function.name = name.name;
    program.functions.push_back(std::move(function));
    return functions_.emplace(name.name, program.functions.size() - 1)->second;
}

void DataChecker::bind(std::span<Node> declarations) {
    std::set<std::string> names;
    for (Node& declaration : declarations) {
        if (!names.insert(declaration.name).second) {
            throw InputError(declaration.location, in_quotes(declaration.name) + " is declared twice", "rename one");
        }
        const Node& part = declaration.parts[0];
        declaration.sort = declaration.op == Op::assignment ? part.sort : program.sorts.resolve(part);
        slots_[declaration.name].insert(scope.size());
        scope.push_back({declaration.name, declaration.sort, declaration.location});
        note_declaration(declaration.location, SymbolKind::parameter, [&] { return declaration.sort->name; });
    }
    program.frame_size = std::max(program.frame_size, scope.size() + 2);
}

void DataChecker::open_binder(Node& node) {
    node.value = scope.size();
    bind(std::span(node.parts).first(node.parts.size() - 1));
    node.name = node.parts[0].name;
    node.about = node.parts[0].sort;
    node.parts.erase(node.parts.begin(), node.parts.end() - 1);
}

std::optional<std::size_t> DataChecker::slot_of(const std::string& name) const {
    if (const auto found = slots_.find(name); found != slots_.end()) {
        for (const std::size_t slot : found->second | std::views::reverse) {
            if (slot < scope.size() && scope[slot].name == name) {
                return slot;
            }
        }
    }
    return std::nullopt;
}

void DataChecker::require(Node& node, const Sort* wanted) {
    check(node, wanted);
    if (!fits(node.sort, wanted)) {
        reject_sort(node, wanted->name,
                    node.sort->is_number() && wanted->is_number()
                        ? fmt::format("convert it with '{}2{}'", node.sort->name, wanted->name)
                        : "values of different sorts do not mix");
    }
}

const Overload* DataChecker::choose(Node& node, const std::vector<Overload>& overloads) {
    const auto has_arity = [&](const Overload& overload) { return overload.domain.size() == node.parts.size(); };
    const bool is_plain = std::ranges::count_if(overloads, has_arity) == 1;
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
        check(node.parts[i], is_plain ? std::ranges::find_if(overloads, has_arity)->domain[i] : nullptr);
    }
    const std::vector<const Sort*> given = sorts_of(node.parts);
    const Overload* best = nullptr;
    for (const Overload& overload : overloads) {
        if (all_fit(given, overload.domain) && (best == nullptr || all_fit(overload.domain, best->domain))) {
            best = &overload;
        }
    }
    for (const Overload& other : overloads) {
        if (&other != best && all_fit(given, other.domain) &&
            (other.domain == best->domain || !all_fit(best->domain, other.domain))) {
            reject_ambiguity(node);
        }
    }
    return best;
}

void DataChecker::reject_arguments(const Node& node, const std::vector<Overload>& overloads) {
    std::vector<std::string> domains = builtin_domains(node.name);
    for (const Overload& overload : overloads) {
        domains.push_back(overload.domain.empty() ? "no arguments" : spell_product(overload.domain));
    }
    reject_domain(node, domains);
}

void DataChecker::reject_name(const Node& node) const {
    static const std::set<std::string> others{"floor",    "ceil",     "round",    "sqrt",     "count",
                                              "pick",     "Set2Bag",  "Bag2Set",  "Pos2Real", "Nat2Real",
                                              "Int2Real", "Real2Pos", "Real2Nat", "Real2Int"};
    if (others.contains(node.name)) {
        throw InputError(node.location, "the function " + in_quotes(node.name) + " is not supported",
                         "define it with 'map' and 'eqn'");
    }
    if (!builtin_domains(node.name).empty()) {
        throw InputError(node.location, "a built-in function as a value is not supported", "wrap it in a 'lambda'");
    }
    std::vector<std::string> names;
    std::ranges::transform(scope, std::back_inserter(names), &Variable::name);
    std::ranges::copy(functions_ | std::views::keys, std::back_inserter(names));
    throw InputError(node.location, in_quotes(node.name) + " is not declared",
                     suggestion(node.name, names, "declare it as a parameter, or after 'map' or 'var'"));
}

void DataChecker::check_name(Node& node, const Sort* hint) {
    const auto become = [&](Op op, Value value, const Sort* sort) {
        node.op = op;
        node.value = value;
        node.sort = sort;
    };
    if (node.name == "true" || node.name == "false") {
        return become(Op::constant, node.name == "true" ? 1 : 0, boolean);
    }
    if (const auto slot = slot_of(node.name)) {
        note_use(name_in(node.location, node.name), scope[*slot].location);
        return become(Op::slot, *slot, scope[*slot].sort);
    }
    // What fits the hint comes first, and then a constant.
    std::multimap<int, Value> ranked;
    for (auto [at, end] = functions_.equal_range(node.name); at != end; ++at) {
        const Sort* sort = program.functions[at->second].sort;
        ranked.emplace(hint != nullptr && fits(sort, hint) ? 0 : sort->kind != Kind::function ? 1 : 2, at->second);
    }
    if (ranked.empty()) {
        reject_name(node);
    }
    const auto [rank, number] = *ranked.begin();
    if (ranked.count(rank) > 1) {
        reject_ambiguity(node);
    }
    note_member_use(name_in(node.location, node.name), operation_group);
    const Function& function = program.functions[number];
    const bool is_constant = function.kind == Function::Kind::constructor && function.sort->kind != Kind::function;
    become(is_constant ? Op::constant : Op::function, number, function.sort);
}

/// `node` has a function's name, and the arguments as its parts.
void DataChecker::check_call(Node& node, const Sort* hint) {
    std::vector<Overload> overloads;
    for (auto [at, end] = functions_.equal_range(node.name); at != end; ++at) {
        const Sort* sort = program.functions[at->second].sort;
        Overload overload{at->second};
        if (sort->kind == Kind::function) {
            overload.domain.assign(sort->parts.begin(), sort->parts.end() - 1);
        }
        const auto twin = std::ranges::find(overloads, overload.domain, &Overload::domain);
        if (twin == overloads.end() || hint == nullptr || overload.domain.empty() ||
            fits(sort->parts.back(), hint) == fits(program.functions[twin->number].sort->parts.back(), hint)) {
            overloads.push_back(std::move(overload));
        } else if (fits(sort->parts.back(), hint)) {
            *twin = std::move(overload);
        }
    }
    if (overloads.empty() && builtin_domains(node.name).empty()) {
        reject_name(node);
    }
    if (const Overload* chosen = choose(node, overloads)) {
        note_member_use(name_in(node.location, node.name), operation_group);
        node.op = Op::call;
        node.value = chosen->number;
        node.sort = program.functions[node.value].sort->parts.back();
    } else if (!resolve_builtin(node, program.sorts)) {
        reject_arguments(node, overloads);
    }
}

void DataChecker::check_application(Node& node, const Sort* hint) {
    Node& head = node.parts[0];
    const auto slot = slot_of(head.name);
    if (head.op == Op::name && (!slot || (scope[*slot].sort->kind != Kind::function &&
                                          (functions_.contains(head.name) || !builtin_domains(head.name).empty())))) {
        node.name = head.name;
        node.parts.erase(node.parts.begin());
        return check_call(node, hint);
    }
    check(head);
    if (head.sort->kind != Kind::function || head.sort->parts.size() != node.parts.size()) {
        reject_sort(head, "a function of " + counted(node.parts.size() - 1, "argument"), "check the brackets after it");
    }
    for (std::size_t i = 1; i < node.parts.size(); ++i) {
        require(node.parts[i], head.sort->parts[i - 1]);
    }
    node.sort = head.sort->parts.back();
}

void DataChecker::check_update(Node& node, const Sort* hint) {
    check(node.parts[0], hint);
    const Sort* sort = node.parts[0].sort;
    if (sort->kind != Kind::function || sort->parts.size() != 2) {
        reject_sort(node.parts[0], "a function of 1 argument", "only such a function can be updated");
    }
    require(node.parts[1], sort->parts[0]);
    check(node.parts[2], sort->parts[1]);
    const Sort* result = wider(node.parts[2].sort, sort->parts[1]);
    if (result == nullptr) {
        reject_sort(node.parts[2], sort->parts[1]->name, "that is what the function gives");
    }
    node.sort = program.sorts.function({sort->parts[0], result});
}

void DataChecker::check_list(Node& node, const Sort* hint) {
    const Sort* element = program.sorts.basic(Kind::unknown);
    for (Node& part : node.parts) {
        check(part, hint != nullptr && hint->kind == Kind::list ? hint->parts[0] : nullptr);
        if (wider(element, part.sort) == nullptr) {
            reject_sort(part, element->name, "the elements of a list have one sort");
        }
        element = wider(element, part.sort);
    }
    node.sort = program.sorts.list(element);
}

void DataChecker::check_binder(Node& node, const Sort* hint) {
    open_binder(node);
    Node& body = node.parts[0];
    if (node.op == Op::lambda) {
        std::vector<const Sort*> parts;
        std::ranges::transform(scope | std::views::drop(node.value), std::back_inserter(parts), &Variable::sort);
        check(body, hint != nullptr && hint->kind == Kind::function ? hint->parts.back() : nullptr);
        parts.push_back(body.sort);
        node.sort = program.sorts.function(std::move(parts));
    } else {
        require(body, node.sort = boolean);
    }
    scope.resize(node.value);
}

void DataChecker::check_where(Node& node, const Sort* hint) {
    const std::span assignments = std::span(node.parts).first(node.parts.size() - 1);
    node.value = scope.size();
    // The values do not see each other, but a binder in one must leave the slots of the others alone.
    scope.resize(node.value + assignments.size());
    for (Node& assignment : assignments) {
        check(assignment.parts[0]);
    }
    scope.resize(node.value);
    bind(assignments);
    check(node.parts.back(), hint);
    node.sort = node.parts.back().sort;
    scope.resize(node.value);
}

void DataChecker::check(Node& node, const Sort* hint) {
    checkpoint();
    switch (node.op) {
        case Op::constant:
            node.sort = program.sorts.basic(node.value == 0 ? Kind::natural : Kind::positive);
            return;
        case Op::name:
            return check_name(node, hint);
        case Op::apply:
            return check_application(node, hint);
        case Op::update:
            return check_update(node, hint);
        case Op::list:
            return check_list(node, hint);
        case Op::where:
            return check_where(node, hint);
        case Op::builtin:
            break;
        default:
            return check_binder(node, hint);
    }
    if (node.name != "&&" && node.name != "||") {
        return check_call(node, hint);
    }
    node.op = node.name == "&&" ? Op::and_ : Op::or_;
    for (Node& part : node.parts) {
        require(part, node.sort = boolean);
    }
}

}  // namespace lockstep::mcrl2
