#include "notations/custom/text/random/simpler.hpp"

#include <algorithm>
#include <set>

namespace lockstep::custom::text {
namespace {

/// How many phrases from elsewhere in the model are tried in the place of one.
constexpr std::size_t most_borrowed = 3;

/// Takes out the smallest parts that mention the name, such as a declaration with its uses.
void forget(Phrase& model, const std::string& name) {
    for (bool has_changed = true; has_changed;) {
        const Outline outline(model);
        has_changed = false;
        for (std::size_t at = 0; at < outline.size() && !has_changed; ++at) {
            const std::size_t optional =
                outline[at].is_name() && outline[at].text == name ? outline.optional_around(at) : 0;
            if (optional != 0) {
                outline.erase(optional);
                has_changed = true;
            }
        }
    }
}

/// Smaller phrases of the same sort: those in it, and the smallest others.
std::vector<std::size_t> stand_ins(const Outline& outline, std::size_t at) {
    const auto size = [&](std::size_t phrase) { return outline.after(phrase) - phrase; };
    std::vector<std::size_t> inner;
    std::vector<std::size_t> outer;
    for (std::size_t other = 0; other < outline.size() && outline[at].production != nullptr; ++other) {
        if (outline[other].production != nullptr && outline[other].item->sort == outline[at].item->sort &&
            size(other) < size(at)) {
            (other > at && other < outline.after(at) ? inner : outer).push_back(other);
        }
    }
    std::ranges::stable_sort(outer, {}, size);
    outer.resize(std::min(outer.size(), most_borrowed));
    inner.insert(inner.end(), outer.begin(), outer.end());
    return inner;
}

}  // namespace

std::vector<Edit> simplifications(const Outline& outline) {
    std::vector<Edit> all;
    std::set<std::string> names;
    for (std::size_t at = 0; at < outline.size(); ++at) {
        if (outline[at].is_name() && names.insert(outline[at].text).second) {
            all.emplace_back([name = outline[at].text](Phrase& model) { forget(model, name); });
        }
    }
    for (std::size_t at = 1; at < outline.size(); ++at) {
        if (outline[outline.parent(at)].can_shrink()) {
            all.emplace_back([at](Phrase& model) { Outline(model).erase(at); });
        }
    }
    for (std::size_t at = 0; at < outline.size(); ++at) {
        for (const std::size_t other : stand_ins(outline, at)) {
            all.emplace_back([at, other](Phrase& model) {
                const Outline own(model);
                Phrase smaller = own[other];
                smaller.item = own[at].item;
                own[at] = std::move(smaller);
            });
        }
    }
    return all;
}

}  // namespace lockstep::custom::text
