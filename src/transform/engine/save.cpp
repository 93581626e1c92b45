#include "transform/engine/save.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "transform/engine/link_table.hpp"

namespace lockstep::transform {
namespace {

class Saver {
  public:
    Saver(const Run& run, LayerId layer, Budget& budget)
        : run_(run),
          layers_(run.transformation().layers),
          layer_(layers_[layer]),
          metamodel_(*run.transformation().metamodel),
          tick_(budget, "saving"),
          roles_(layers_.size(), Role::unrelated),
          table_(run, remarks_),
          saved_{metamodel::Model(run.transformation().metamodel), std::vector(run.size(), unbound)} {
        assign_roles(layer);
    }

    Saved save(Diagnostics& diagnostics) {
        for (const OutputLink& link : run_.links()) {
            tick_();
            const Role role = roles_[run_.firing(link.firing).rule.layer];
            if (role == Role::own || (role == Role::linked && !is_own(link.source) && !is_own(link.target))) {
                table_.write(link, role == Role::own);
            }
        }
        table_.break_cycles();
        add_objects();
        add_links();
        for (const ObjectId object : document_order(saved_.model)) {
            tick_();
            add_values(object);
        }
        remarks_.report(diagnostics);
        return std::move(saved_);
    }

  private:
    /// A linked layer is of another output, whose objects the rules of this one link to.
    enum class Role : std::uint8_t { unrelated, linked, own };

    void assign_roles(LayerId last) {
        const auto mark = [&](std::optional<LayerId> layer, Role role) {
            for (; layer && roles_[*layer] == Role::unrelated; layer = layers_[*layer].base) {
                roles_[*layer] = role;
            }
        };
        mark(last, Role::own);
        for (LayerId after = last + 1; after > 0; --after) {
            if (roles_[after - 1] == Role::unrelated) {
                continue;
            }
            for (const Rule& rule : layers_[after - 1].rules) {
                for (const Link& link : rule.links) {
                    mark(rule.nodes[link.source].seen_in, Role::linked);
                    mark(rule.nodes[link.target].seen_in, Role::linked);
                }
            }
        }
    }

    bool is_own(ObjectId object) const { return roles_[run_.layer_of(object)] == Role::own; }

    /// Whether no other class of the output's metamodel has a containment for it.
    bool is_root_class(ClassId type) {
        const auto [known, is_new] = root_classes_.try_emplace(type);
        if (is_new) {
            known->second = std::ranges::none_of(metamodel_.features, [&](const metamodel::Feature& feature) {
                return feature.is_containment && feature.is_kept && feature.target &&
                       metamodel_.is_a(type, *feature.target) && !metamodel_.is_a(type, feature.owner) &&
                       std::ranges::count(layer_.packages, metamodel_.classes[feature.owner].package) > 0;
            });
        }
        return known->second;
    }

    /// For each object, the outermost one that contains it, or itself.
    std::vector<ObjectId> tops() const {
        std::vector<ObjectId> top(run_.size(), unbound);
        for (ObjectId object = 0; object < run_.size(); ++object) {
            ObjectId outer = object;
            while (top[outer] == unbound && table_.container(outer) != unbound) {
                outer = table_.container(outer);
            }
            const ObjectId found = top[outer] == unbound ? outer : top[outer];
            for (ObjectId inner = object; inner != unbound && top[inner] == unbound; inner = table_.container(inner)) {
                top[inner] = found;
            }
        }
        return top;
    }

    void add_objects() {
        const std::vector<ObjectId> top = tops();
        std::vector<bool> is_root(run_.size());
        bool has_root = false;
        for (ObjectId object = 0; object < run_.size(); ++object) {
            is_root[object] = top[object] == object && is_own(object) && is_root_class(run_.class_of(object));
            has_root = has_root || is_root[object];
        }
        std::size_t stand_ins = 0;
        for (ObjectId object = 0; object < run_.size(); ++object) {
            tick_();
            const bool is_loose = top[object] == object && is_own(object) && !is_root[object];
            if (has_root ? is_root[top[object]] : is_own(top[object])) {
                saved_.numbers[object] = saved_.model.add(run_.class_of(object), creation_of(run_, object));
                originals_.push_back(object);
            } else if (is_own(object)) {
                ++saved_.left_out;
            }
            stand_ins += is_loose ? 1 : 0;
            if (is_loose && (has_root || stand_ins > 1)) {
                remarks_.add(creation_of(run_, object), "a rule must link it to its container", [&] {
                    return fmt::format("no root contains {}, so it is {}", describe_created(run_, object),
                                       has_root ? "not saved" : "saved as one more root");
                });
            }
        }
    }

    void add_links() {
        for (const LinkTable::Entry& link : table_.entries()) {
            tick_();
            if (!link.is_live) {
                continue;
            }
            const ObjectId source = saved_.numbers[link.source];
            const ObjectId target = saved_.numbers[link.target];
            const std::optional<FeatureId> back = metamodel_.features[link.reference].opposite;
            if (source != unbound && target != unbound) {
                saved_.model.add_target(source, link.reference, target);
                if (back && (back != link.reference || source != target)) {
                    saved_.model.add_target(target, *back, source);
                }
            } else if (source != unbound || (back && target != unbound) || (link.is_own && !is_own(link.source))) {
                const ObjectId missing = source == unbound ? link.source : link.target;
                remarks_.add(creation_of(run_, *link.cause),
                             is_own(missing) ? "no root contains that object" : "that object is in another output",
                             [&] {
                                 return fmt::format("a link through {} is not saved, since {} is not",
                                                    in_quotes(metamodel_.features[link.cause->reference].name),
                                                    describe_created(run_, missing));
                             });
            }
        }
    }

    void add_values(ObjectId object) {
        const ObjectId original = originals_[object];
        for (auto [attribute, text] : run_.values(original)) {
            if (attribute == tag) {
                continue;
            }
            std::string numbered;
            if (text.find(sequencer_mark) != std::string_view::npos) {
                numbered = absl::StrReplaceAll(std::string(text),
                                               {{std::string(1, sequencer_mark), std::to_string(counters_[text]++)}});
                text = numbered;
            }
            const metamodel::Feature& feature = metamodel_.features[attribute];
            const std::optional<std::string> value = feature.type.canonical(text);
            if (value && feature.is_kept) {
                saved_.model.add_value(object, attribute, *value);
                continue;
            }
            remarks_.add(
                assignment_of(original, attribute),
                feature.is_kept ? "the attribute is left unset" : "it is derived, transient or not in the metamodel",
                [&, shown = text] {
                    return feature.is_kept
                               ? fmt::format("{} is no value of the type {}, which {} has", in_quotes(shown),
                                             in_quotes(feature.type.name), in_quotes(feature.name))
                               : fmt::format("the value of {} is not saved", in_quotes(feature.name));
                });
        }
    }

    const Location& assignment_of(ObjectId object, FeatureId attribute) const {
        const Firing firing = run_.firing(run_.maker_of(object));
        for (const Creation& creation : rule_of(run_.transformation(), firing.rule).creations) {
            const auto found = std::ranges::find(creation.assignments, attribute, &Assignment::attribute);
            if (firing.objects[creation.node] == object && found != creation.assignments.end()) {
                return found->location;
            }
        }
        return creation_of(run_, object);
    }

    const Run& run_;
    const std::vector<Layer>& layers_;
    const Layer& layer_;
    const metamodel::Metamodel& metamodel_;
    Ticker tick_;
    std::vector<Role> roles_;
    Remarks remarks_;
    LinkTable table_;
    Saved saved_;
    std::vector<ObjectId> originals_;  // the inverse of `saved_.numbers`
    std::map<ClassId, bool> root_classes_;
    absl::flat_hash_map<std::string_view, std::size_t> counters_;
};

void warn_unless_conforming(const metamodel::Model& model, Diagnostics& diagnostics) {
    constexpr std::size_t max_shown = 5;
    Diagnostics found;
    validate(model, found);
    const bool is_full = found.full();
    const std::vector<Diagnostic> faults = found.take();
    for (const Diagnostic& fault : std::span(faults).first(std::min(faults.size(), max_shown))) {
        const bool is_cut = faults.size() > max_shown && &fault == &faults[max_shown - 1];
        const std::string more = fmt::format(" (and {}{} more)", is_full ? "at least " : "", faults.size() - max_shown);
        diagnostics.warning(fault.location,
                            fmt::format("the output does not conform: {}{}", fault.message, is_cut ? more : ""),
                            fault.hint);
    }
}

}  // namespace

Saved save(const Run& run, LayerId layer, Diagnostics& diagnostics, Budget& budget) {
    Saved saved = Saver(run, layer, budget).save(diagnostics);
    warn_unless_conforming(saved.model, diagnostics);
    if (saved.model.size() == 0) {
        diagnostics.warning(run.transformation().layers[layer].location, "the output is empty",
                            "no rule that creates an object matches this input");
    }
    return saved;
}

}  // namespace lockstep::transform
