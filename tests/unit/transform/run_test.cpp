#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "metamodel/files.hpp"
#include "transform/naive.hpp"
#include "transform/samples.hpp"

namespace lockstep::transform::twin {
namespace {

constexpr std::uint64_t bindings_for_a_run = 20000;

/// The firings, objects and links of a run, in words that do not depend on how it numbers them. An object is named
/// after the first firing that is like its maker, so `names` must be shared by the runs that are compared.
template <class AnyRun>
std::vector<std::string> account_of(const AnyRun& run, std::map<std::string, std::size_t>& names) {
    const Metamodel& metamodel = *run.transformation().metamodel;
    std::vector<std::string> lines;
    std::vector<std::string> objects(run.size());
    for (std::size_t index = 0; index < run.firing_count(); ++index) {
        const auto& firing = run.firing(index);
        const Rule& rule = rule_of(run.transformation(), firing.rule);
        std::string line = rule.name + " fires for";
        for (const NodeId node : rule.match.nodes) {
            const ObjectId object = firing.objects[node];
            line.append(" ").append(rule.nodes[node].is_output ? objects.at(object) : std::to_string(object));
        }
        const std::string name = '#' + std::to_string(names.emplace(line, names.size()).first->second);
        line.append(" as ").append(name).append(", unbound: ");
        lines.push_back(line.append(std::to_string(std::ranges::count(firing.objects, unbound))));
        for (ObjectId object = 0; object < run.size(); ++object) {
            if (run.maker_of(object) != index) {
                continue;
            }
            const auto creation =
                std::ranges::find(rule.creations, object, [&](const Creation& c) { return firing.objects[c.node]; });
            const metamodel::Class& type = metamodel.classes[run.class_of(object)];
            std::string& text = objects[object] = name;
            text.append(creation == rule.creations.end() ? "copy" : rule.nodes[creation->node].name)
                .append(":")
                .append(type.name);
            text.append("(").append(run.value(object, tag).value_or("unset"));
            for (const FeatureId id : type.features) {
                if (!metamodel.features[id].is_reference && metamodel.features[id].upper == 1) {
                    text.append(",").append(run.value(object, id).value_or("unset"));
                }
            }
            lines.push_back(text.append(")"));
        }
    }
    // An import may list a link from either end, so only those of other firings are compared with their repeats.
    std::set<std::tuple<ObjectId, FeatureId, ObjectId>> links;
    const auto words = [&](ObjectId source, FeatureId id, ObjectId target) {
        return objects[source] + " -" + metamodel.features[id].name + "-> " + objects[target];
    };
    for (const OutputLink& link : run.links()) {
        const Rule& rule = rule_of(run.transformation(), run.firing(link.firing).rule);
        if (std::ranges::none_of(rule.creations, [](const Creation& c) { return c.copy_of.has_value(); })) {
            lines.push_back(rule.name + " adds " + words(link.source, link.reference, link.target));
        }
        links.emplace(link.source, link.reference, link.target);
        if (const auto opposite = metamodel.features[link.reference].opposite) {
            links.emplace(link.target, *opposite, link.source);
        }
    }
    for (const auto& [source, id, target] : links) {
        lines.push_back(words(source, id, target));
    }
    std::ranges::sort(lines);
    return lines;
}

/// The constructs that took part in a firing.
void count_constructs(const NaiveRun& run, std::map<std::string, std::size_t>& seen) {
    for (std::size_t index = 0; index < run.firing_count(); ++index) {
        const Rule& rule = rule_of(run.transformation(), run.firing(index).rule);
        const auto links = [&](Link::Kind kind) { return std::ranges::count(rule.match.links, kind, &Link::kind); };
        seen["witness"] += rule.witnesses.size();
        seen["forbidden pattern"] += rule.forbidden.size();
        seen["direct link"] += links(Link::Kind::direct);
        seen["indirect link"] += links(Link::Kind::indirect);
        seen["backward link"] += links(Link::Kind::trace);
        seen["condition"] += rule.match.conditions.size();
        seen["second port"] += std::ranges::count(rule.nodes, 1U, &Node::port);
        seen["new link"] += rule.links.size();
        seen["import"] +=
            std::ranges::count_if(rule.creations, [](const Creation& c) { return c.copy_of.has_value(); });
    }
}

/// Each breach of a contract that starts with `every` must name an occurrence at which it fails.
bool are_to_blame(const std::vector<Breach>& found, const Contract& contract, const NaiveRun& naive) {
    const Formula& formula = contract.formula;
    if (formula.kind != Formula::Kind::every || found.empty()) {
        return true;
    }
    std::vector<Binding> bad =
        naive.occurrences(contract.nodes, formula.pattern, Binding(contract.nodes.size(), unbound));
    std::erase_if(bad, [&](const Binding& binding) {
        return std::ranges::all_of(formula.parts,
                                   [&](const Formula& part) { return naive.holds(contract, part, binding); });
    });
    return std::ranges::all_of(found, [&](const Breach& breach) {
        return breach.failed != nullptr && std::ranges::any_of(bad, [&](const Binding& binding) {
                   return std::ranges::all_of(formula.pattern.nodes, [&](NodeId node) {
                       return contract.nodes[node].is_output ? breach.objects[node] != unbound
                                                             : breach.objects[node] == binding[node];
                   });
               });
    });
}

void compare_runs(const Sample& sample, const Inputs& inputs, std::map<std::string, std::size_t>& seen,
                  Budget& budget) {
    const NaiveRun naive(sample.transformation, inputs, bindings_for_a_run);
    const Run run(sample.transformation, inputs, budget);
    std::map<std::string, std::size_t> names;
    const std::vector<std::string> expected = account_of(naive, names);
    ASSERT_EQ(account_of(run, names), expected) << show(sample) << show(inputs);
    ASSERT_TRUE(std::ranges::is_sorted(run.links(), {}, &OutputLink::firing)) << show(sample) << show(inputs);
    count_constructs(naive, seen);
    for (const auto* list : {&sample.contracts.assumptions, &sample.contracts.contracts}) {
        for (const Contract& contract : *list) {
            const bool holds = naive.holds(contract);
            const std::size_t limit = 1 + inputs.model.size() % 3;
            const std::vector<Breach> found = breaches(contract, run, limit, budget);
            ASSERT_TRUE(found.empty() == holds && found.size() <= limit && are_to_blame(found, contract, naive))
                << found.size() << " breaches of a contract that " << (holds ? "holds\n" : "fails\n") << show(sample)
                << show(inputs.model.metamodel(), contract) << show(inputs);
            ++seen[holds ? "contract that holds" : "contract that fails"];
        }
    }
}

TEST(TransformTwin, TheEngineAgreesWithTryingEveryBinding) {
    std::map<std::string, std::size_t> seen;
    Budget budget;
    const std::vector<std::uint64_t> all = seeds(1000);
    for (const std::uint64_t seed : all) {
        Sample sample(seed);
        for (const std::size_t size : {0, 1, 2, 3, 3, 4, 4, 5, 6, 8}) {
            try {
                if (const auto inputs = random_input(sample.transformation, size, sample.random)) {
                    ASSERT_NO_FATAL_FAILURE(compare_runs(sample, *inputs, seen, budget));
                }
            } catch (const TooSlow&) {
                break;
            }
        }
    }
    for (const auto& [construct, count] : seen) {
        EXPECT_GE(count, all.size() < 100 ? 0 : all.size() / 4) << construct;
    }
}

TEST(TransformTwin, EnumeratedInputsAreValidDistinctAndIncludeTheRandomShapes) {
    const auto classes_of = [](const Inputs& inputs) {
        std::vector<ObjectId> shape = inputs.ends;
        for (ObjectId object = 0; object < inputs.model.size(); ++object) {
            shape.insert(shape.end(),
                         {inputs.model.class_of(object), inputs.model.container(object).value_or(unbound)});
        }
        return shape;
    };
    for (const std::uint64_t seed : seeds(60)) {
        Sample sample(seed);
        const std::size_t size = 2 + seed % 2;
        std::set<std::string> texts;
        std::set<std::vector<ObjectId>> shapes;
        const bool is_complete = each_input(sample, size, 1000, [&](const Inputs& inputs) {
            Diagnostics diagnostics;
            validate(inputs.model, diagnostics, inputs.ends.size() > 1 ? inputs.ends[0] : 0);
            EXPECT_TRUE(texts.insert(show(inputs)).second && !diagnostics.has_errors()) << show(sample) << show(inputs);
            shapes.insert(classes_of(inputs));
        });
        for (int count = 0; is_complete && count < 20; ++count) {
            const auto inputs = random_input(sample.transformation, size, sample.random);
            ASSERT_TRUE(!inputs || shapes.contains(classes_of(*inputs))) << show(sample) << show(*inputs);
        }
    }
}

}  // namespace
}  // namespace lockstep::transform::twin
