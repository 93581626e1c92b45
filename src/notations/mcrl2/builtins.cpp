#include "notations/mcrl2/builtins.hpp"

#include <absl/strings/str_split.h>

#include <array>
#include <string_view>

namespace lockstep::mcrl2 {
namespace {

using Kind = Sort::Kind;

/// A signature has a letter for each argument and then one for the result: Bool, Pos, Nat or Int by its initial, `s`
/// for any one sort and `l` for lists of that. The first that fits counts.
struct Builtin {
    std::string_view name;
    Op op;
    const char* signatures;
};

constexpr auto builtins = std::to_array<Builtin>({
    {"!", Op::not_, "BB"},
    {"=>", Op::implies, "BBB"},
    {"if", Op::if_, "Bsss"},
    {"==", Op::equal, "ssB"},
    {"!=", Op::unequal, "ssB"},
    {"<", Op::less, "ssB"},
    {"<=", Op::at_most, "ssB"},
    {">", Op::greater, "ssB"},
    {">=", Op::at_least, "ssB"},
    {"+", Op::add, "PNP NPP NNN III"},
    {"-", Op::subtract, "III"},
    {"-", Op::negate, "II"},
    {"*", Op::multiply, "PPP NNN III"},
    {"div", Op::divide, "NPN IPI"},
    {"mod", Op::modulo, "IPN"},
    {"exp", Op::power, "PNP NNN INI"},
    {"min", Op::minimum, "PPP NNN III"},
    {"max", Op::maximum, "PIP IPP NIN INN III"},
    {"abs", Op::absolute, "PP IN"},
    {"succ", Op::successor, "NP II"},
    {"pred", Op::predecessor, "PN II"},
    {"Pos2Nat", Op::convert, "PN"},
    {"Pos2Int", Op::convert, "PI"},
    {"Nat2Pos", Op::convert, "NP"},
    {"Nat2Int", Op::convert, "NI"},
    {"Int2Pos", Op::convert, "IP"},
    {"Int2Nat", Op::convert, "IN"},
    {"|>", Op::prepend, "sll"},
    {"<|", Op::append, "lsl"},
    {"++", Op::concatenate, "lll"},
    {"in", Op::member, "slB"},
    {".", Op::element, "lNs"},
    {"#", Op::length, "lN"},
    {"head", Op::head, "ls"},
    {"tail", Op::tail, "ll"},
    {"rhead", Op::last, "ls"},
    {"rtail", Op::all_but_last, "ll"},
});

/// In the order of `Sort::Kind`.
constexpr std::string_view letters = "sBPNIl";
constexpr std::array letter_names{"S", "Bool", "Pos", "Nat", "Int", "List(S)"};

bool try_signature(Node& node, std::string_view signature, Sorts& sorts) {
    const auto basic = [&](char letter) { return sorts.basic(static_cast<Kind>(letters.find(letter))); };
    if (signature.size() != node.parts.size() + 1) {
        return false;
    }
    const Sort* shared = sorts.basic(Kind::unknown);
    for (std::size_t i = 0; i < node.parts.size() && shared != nullptr; ++i) {
        const Sort* given = node.parts[i].sort;
        if (signature[i] == 's') {
            shared = wider(shared, given);
        } else if (signature[i] == 'l') {
            shared = given->kind == Kind::list ? wider(shared, given->parts[0]) : nullptr;
        } else if (!fits(given, basic(signature[i]))) {
            return false;
        }
    }
    if (shared != nullptr) {
        node.about = shared;
        node.sort = signature.back() == 's'   ? shared
                    : signature.back() == 'l' ? sorts.list(shared)
                                              : basic(signature.back());
    }
    return shared != nullptr;
}

}  // namespace

bool resolve_builtin(Node& node, Sorts& sorts) {
    for (const Builtin& builtin : builtins) {
        if (builtin.name != node.name) {
            continue;
        }
        for (const absl::string_view signature : absl::StrSplit(builtin.signatures, ' ')) {
            if (try_signature(node, {signature.data(), signature.size()}, sorts)) {
                node.op = builtin.op;
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string> builtin_domains(const std::string& name) {
    std::vector<std::string> domains;
    for (const Builtin& builtin : builtins) {
        if (builtin.name != name) {
            continue;
        }
        for (const absl::string_view signature : absl::StrSplit(builtin.signatures, ' ')) {
            std::string& domain = domains.emplace_back();
            for (const char letter : signature.substr(0, signature.size() - 1)) {
                domain.append(domain.empty() ? "" : " # ").append(letter_names[letters.find(letter)]);
            }
        }
    }
    return domains;
}

}  // namespace lockstep::mcrl2
