#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/minimise.hpp"
#include "motion/advice/advice.hpp"
#include "motion/advice/masking.hpp"

namespace lockstep::motion {
namespace {

class IdleSearch {
  public:
    IdleSearch(const Model& model, Budget& budget)
        : model_(model),
          dependencies_(model),
          solver_(budget),
          explorer_(dependencies_, solver_),
          masking_(explorer_, Masking::Of::limits) {}

    std::optional<Idle> judge(std::size_t restriction) {
        try {
            const std::optional<Numbers> maskers = maskers_of(restriction, nullptr);
            if (!maskers) {
                return std::nullopt;
            }
            if (maskers->empty()) {
                return Idle{restriction, Idle::Why::never_active};
            }
            return Idle{restriction, Idle::Why::always_masked,
                        minimise(*maskers, [&](const Numbers& some) { return are_enough(restriction, some); })};
        } catch (const Undecided& undecided) {
            return Idle{.restriction = restriction, .reason = undecided.what()};
        }
    }

  private:
    /// Restrictions that together mask it, from among `allowed` if that is given. It takes none if it is never active.
    std::optional<Numbers> maskers_of(std::size_t restriction, const Numbers* allowed) {
        // Among few rivals it is the most likely to win.
        std::multimap<std::size_t, std::pair<std::size_t, Numbers>> contests;
        for (const std::size_t limit : model_.restrictions[restriction].limits) {
            for (const Target target : model_.limits[limit].targets) {
                Numbers rivals = dependencies_.limits_on(target);
                std::erase_if(rivals, [&](std::size_t number) {
                    const Limit& rival = model_.limits[number];
                    return rival.restriction == restriction || rival.kind != model_.limits[limit].kind ||
                           (allowed != nullptr && !std::ranges::binary_search(*allowed, rival.restriction));
                });
                const std::size_t count = rivals.size();
                contests.emplace(count, std::pair{limit, std::move(rivals)});
            }
        }
        Numbers maskers;
        for (const auto& [limit, rivals] : std::views::values(contests)) {
            const Masking::Answer answer = masking_.ask(limit, rivals);
            if (answer.run) {
                return std::nullopt;
            }
            for (const std::size_t rival : answer.rivals) {
                maskers.push_back(model_.limits[rival].restriction);
            }
        }
        return as_set(std::move(maskers));
    }

    bool are_enough(std::size_t restriction, const Numbers& maskers) {
        try {
            return !maskers.empty() && maskers_of(restriction, &maskers).has_value();
        } catch (const Undecided&) {
            return false;
        }
    }

    const Model& model_;
    Dependencies dependencies_;
    Solver solver_;
    Explorer explorer_;
    Masking masking_;
};

}  // namespace

Idleness find_idle(const Model& model, Budget& budget) {
    Idleness idleness;
    idleness.stopped = until_stopped([&] {
        try {
            IdleSearch search(model, budget);
            const std::size_t count = model.restrictions.size();
            for (std::size_t number = 0; number < count; ++number) {
                budget.poll([&] { return fmt::format("masking: {} of {} restrictions", number, count); });
                if (std::optional<Idle> idle = search.judge(number)) {
                    idleness.idle.push_back(std::move(*idle));
                }
            }
        } catch (const Undecided& undecided) {
            throw Stopped(fmt::format("at the assumptions, for which {}", undecided.what()));
        }
    });
    return idleness;
}

}  // namespace lockstep::motion
