#include "transform/engine/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/count.hpp"

namespace lockstep::transform {

std::string describe_created(const Run& run, ObjectId object) {
    metamodel::Model alone(run.transformation().metamodel);
    alone.add(run.class_of(object));
    for (const auto& [attribute, text] : run.values(object)) {
        if (attribute != tag) {
            std::string shown(text);
            std::ranges::replace(shown, sequencer_mark, '#');
            alone.add_value(0, attribute, shown);
        }
    }
    return describe(alone, 0);
}

const Location& creation_of(const Run& run, ObjectId object) {
    const Firing firing = run.firing(run.maker_of(object));
    const Rule& rule = rule_of(run.transformation(), firing.rule);
    NodeId node = rule.creations.front().node;
    for (const Creation& creation : rule.creations) {
        node = firing.objects[creation.node] <= object ? creation.node : node;  // an import makes several
    }
    return rule.nodes[node].location;
}

const Location& creation_of(const Run& run, const OutputLink& link) {
    const Firing firing = run.firing(link.firing);
    const Rule& rule = rule_of(run.transformation(), firing.rule);
    for (const Link& written : rule.links) {
        if (written.reference == link.reference && firing.objects[written.source] == link.source &&
            firing.objects[written.target] == link.target) {
            return written.location;
        }
    }
    return rule.location;
}

void Remarks::add(const Location& location, std::string_view hint, absl::FunctionRef<std::string()> message) {
    const auto [place, is_new] = places_.try_emplace({&location, hint}, all_.size());
    if (is_new) {
        all_.push_back({&location, message(), hint});
    } else {
        ++all_[place->second].others;
    }
}

void Remarks::report(Diagnostics& diagnostics) const {
    for (const Remark& remark : all_) {
        diagnostics.warning(*remark.location,
                            remark.others == 0
                                ? remark.message
                                : fmt::format("{} (and {} more like it)", remark.message, format_count(remark.others)),
                            std::string(remark.hint));
    }
}

}  // namespace lockstep::transform
