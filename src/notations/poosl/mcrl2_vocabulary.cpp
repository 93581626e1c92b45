#include "notations/poosl/mcrl2_vocabulary.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::poosl {
namespace {

constexpr const char* reserved =
    " act allow block comm condeq condsm cons delay delta dist div end eqinf eqn eqninf exists false forall form glob"
    " hide if in inf init lambda map mod mu nil nu pbes pres proc rename sort struct sum sup tau true val var whr yaled"
    " Bag Bool FBag FSet Int List Nat Pos Real Set ";

// Actions may have these names, but data may not.
constexpr const char* functions =
    "abs ceil count exp floor head max min pick pred rhead round rtail sqrt succ tail Bag2Set Int2Nat Int2Pos Int2Real "
    "Nat2Int Nat2Pos Nat2Real Pos2Int Pos2Nat Pos2Real Real2Int Real2Nat Real2Pos Set2Bag";

Sort sort_for(const Slot& slot) {
    const ValueSet& set = slot.values;
    const bool is_text = set.has(Sort::string) || set.has(Sort::undefined);
    const int sorts = (set.has(Sort::boolean) ? 1 : 0) + (set.has(Sort::integer) ? 1 : 0) + (is_text ? 1 : 0);
    if (sorts > 1) {
        refuse_in_mcrl2(slot.name.location, "a variable that can hold values of different types",
                        set.has(Sort::undefined) ? "nil may be assigned to it, and only a String can be nil in mCRL2"
                                                 : "use a variable for each type");
    }
    return sorts == 0               ? Sort::undefined
           : is_text                ? Sort::string
           : set.has(Sort::boolean) ? Sort::boolean
                                    : Sort::integer;
}

}  // namespace

void refuse_in_mcrl2(const Location& location, std::string_view construct, std::string hint) {
    throw InputError(location, fmt::format("{} cannot be written in mCRL2", construct), std::move(hint));
}

std::string Namer::take(std::string_view wanted) {
    std::string stem(wanted);
    std::ranges::replace_if(stem, [](char c) { return !absl::ascii_isalnum(c); }, '_');
    if (stem.empty() || absl::ascii_isdigit(stem.front())) {
        stem.insert(0, "_");
    }
    std::string name = absl::StrContains(reserved, " " + stem + " ") ? stem + "_" : stem;
    while (!taken_.insert(name).second) {
        name = fmt::format("{}_{}", stem, ++suffixes_[stem] + 1);
    }
    return name;
}

Term joined(const std::vector<Term>& terms, std::string_view symbol) {
    Term all{"", Sort::boolean, true};
    for (const Term& term : terms) {
        all.text += all.text.empty() ? term.operand() : fmt::format(" {} {}", symbol, term.operand());
    }
    return terms.size() == 1 ? terms.front() : all;
}

Vocabulary::Vocabulary(const Program& program, Diagnostics& diagnostics) {
    Namer shared;
    for (const auto& function : absl::StrSplit(functions, ' ')) {
        shared.take(std::string(function));
    }
    // Strings that are names go first, so that they keep theirs.
    const std::vector<std::string>& texts = program.syntax->strings;
    strings.resize(texts.size());
    for (const bool names : {true, false}) {
        for (std::size_t i = 0; i < texts.size(); ++i) {
            if (looks_like_name(texts[i]) == names) {
                strings[i] = shared.take(texts[i]);
            }
        }
    }
    for (const Node& node : program.nodes) {
        if (node.op == Op::constant && sort_of(node.value) == Sort::string &&
            constant(node.value).text != spell(node.value, texts)) {
            diagnostics.warning(node.source->location,
                                "in mCRL2 this String is " + in_quotes(constant(node.value).text),
                                "labels with it differ; use a String that is a name, and no keyword of mCRL2");
        }
    }
    text_sort = shared.take("Text");
    std::vector<Namer> namers(program.processes.size(), shared);
    for (const Slot& slot : program.slots) {
        const bool is_parameter = slot.role == Slot::Role::variable || slot.role == Slot::Role::local;
        const Sort sort = sort_for(slot);
        slots.push_back(
            {is_parameter && sort != Sort::undefined ? namers[slot.process].take(slot.name.text) : "", sort});
    }
    for (const Thread& thread : program.threads) {
        const bool is_first = program.processes[thread.process].thread == counters.size();
        counters.push_back(is_first ? "" : namers[thread.process].take("branch"));
    }
}

Term Vocabulary::constant(Value value) const {
    if (sort_of(value) == Sort::string) {
        return {strings[string_index(value)], Sort::string};
    }
    const bool negative = sort_of(value) == Sort::integer && number(value) < 0;
    return {spell(value, {}), value == nil ? Sort::string : sort_of(value), negative};
}

Term Vocabulary::cleared(Id slot) const {
    const Sort sort = slots[slot].sort;
    return constant(sort == Sort::boolean ? boolean(false) : sort == Sort::integer ? integer(0) : nil);
}

std::string Vocabulary::name_of(Sort sort) const {
    return sort == Sort::boolean ? "Bool" : sort == Sort::integer ? "Int" : text_sort;
}

}  // namespace lockstep::poosl
