#include "intentions/naive.hpp"

#include <algorithm>

#include "testing/intentions/formula.hpp"

namespace lockstep::test::naive {
namespace {

using lts::Subject;

std::vector<Subject::State> targets(Subject& subject, Subject::State state, const std::string& event) {
    std::vector<Subject::State> all;
    std::vector<Subject::Call> inputs{{0, {}}};
    for (std::size_t place = 0; subject.value(0, place); ++place) {
        inputs.push_back({1, {subject.value(0, place).value_or(0)}});
    }
    for (const Subject::Call& input : inputs) {
        for (const Subject::Reaction& reaction : subject.step(state, input)) {
            std::string text = "<" + testing::intentions::spell(subject, subject.signature().inputs, input);
            for (const Subject::Call& output : reaction.outputs) {
                text += &output == reaction.outputs.data() ? " with " : ", ";
                text += testing::intentions::spell(subject, subject.signature().outputs, output);
            }
            if (text + ">" == event) {
                all.push_back(reaction.target);
            }
        }
    }
    return all;
}

bool holds(Subject& subject, Subject::State state, const Tree& tree) {
    if (tree.is_event()) {
        return std::ranges::any_of(targets(subject, state, tree.op),
                                   [&](Subject::State target) { return holds(subject, target, tree.parts[0]); });
    }
    const bool all = std::ranges::all_of(tree.parts, [&](const Tree& part) { return holds(subject, state, part); });
    return tree.op == "not" ? !all : all;
}

template <class Values>
void multiply(std::vector<Substitution>& all, const Values& values, const auto& assign) {
    std::vector<Substitution> longer;
    for (const Substitution& one : all) {
        for (const auto& value : values) {
            assign(longer.emplace_back(one), value);
        }
    }
    all = std::move(longer);
}

}  // namespace

bool Tree::operator<(const Tree& other) const {
    if (op != other.op || parts.empty()) {
        return op < other.op;
    }
    const std::size_t side = op == "and" && parts[0] == other.parts[0] ? 1 : 0;
    return parts[side] < other.parts[side];
}

bool Tree::has(const std::string& wanted) const {
    return op == wanted || std::ranges::any_of(parts, [&](const Tree& part) { return part.has(wanted); });
}

int Tree::events() const {
    return parts.empty() ? 0 : (is_event() ? 1 : 0) + parts[0].events() + (op == "and" ? parts[1].events() : 0);
}

int Tree::depth() const {
    return parts.empty() ? 0 : (is_event() ? 1 : 0) + std::max(parts[0].depth(), op == "and" ? parts[1].depth() : 0);
}

Tree Tree::then(const Tree& rest) const {
    Tree all = op == "T" ? rest : Tree{op};
    for (const Tree& part : parts) {
        all.parts.push_back(part.then(rest));
    }
    return all;
}

std::string Tree::text() const {
    const auto tight = [](const Tree& part) { return part.op == "and" ? "(" + part.text() + ")" : part.text(); };
    if (op == "and") {
        return tight(parts[0]) + " and " + parts[1].text();
    }
    return op == "T" || (is_event() && parts[0].op == "T") ? op : op + " " + tight(parts[0]);
}

std::optional<std::vector<Language>> expand(const std::vector<Axiom>& axioms, const std::vector<int>& bounds) {
    std::vector<Language> languages(bounds.size());
    for (std::vector<Language> before; before != languages;) {
        before = languages;
        for (const Axiom& axiom : axioms) {
            std::vector<Substitution> all{{.languages = &before}};
            for (const auto& domain : axiom.domains) {
                multiply(all, domain.second,
                         [&](Substitution& s, const std::string& v) { s.values[domain.first] = v; });
            }
            for (const auto& source : axiom.sources) {
                if (all.size() * before[source.second].size() > 1500) {
                    return std::nullopt;
                }
                multiply(all, before[source.second],
                         [&](Substitution& s, const Tree& t) { s.formulas[source.first] = t; });
            }
            for (const Substitution& one : all) {
                const Tree tree = axiom.formula(one);
                if (tree.events() > bounds[axiom.intention] ||
                    !std::ranges::all_of(axiom.conditions, [&](const auto& condition) { return condition(one); })) {
                    continue;
                }
                if (tree.text().size() > 300) {
                    return std::nullopt;
                }
                languages[axiom.intention].insert(tree);
            }
        }
    }
    return languages;
}

bool satisfies(Subject& subject, const Tree& formula) {
    return std::ranges::any_of(subject.start(),
                               [&](const Subject::Reaction& start) { return holds(subject, start.target, formula); });
}

Tree cut(Subject& subject, const Tree& formula) {
    Tree prefix;
    for (const Tree* rest = &formula; rest->is_event(); rest = rest->parts.data()) {
        prefix = prefix.then({rest->op, {Tree{}}});
        if (!satisfies(subject, prefix)) {
            return prefix;
        }
    }
    return formula;
}

}  // namespace lockstep::test::naive
