#include "view/behaviour_subject.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include <nlohmann/json.hpp>

#include "view/behaviour.hpp"
#include "view/open.hpp"
#include "view/results/answers.hpp"
#include "view/simulation.hpp"
#include "view/turn.hpp"

namespace lockstep::view {
namespace {

/// A load that short questions take turns on, so that the keys which one gives out mean something to the next.
struct SharedLoad {
    SharedLoad(const std::shared_ptr<const Origin>& origin, std::optional<std::string> wanted, Budget& budget)
        : semantics(std::move(wanted)), behaviour(origin, semantics, budget), description(behaviour.description()) {}

    const std::optional<std::string> semantics;
    Behaviour behaviour;
    const Json description;
    std::timed_mutex turn;
};

class BehaviourSubject final : public Subject {
  public:
    BehaviourSubject(std::shared_ptr<const Origin> origin, Budget& budget)
        : origin_(std::move(origin)), own_(std::make_shared<SharedLoad>(origin_, std::nullopt, budget)) {}

    Json answer(std::string_view question, const Json& request, Budget& budget) override {
        if (question == "describe") {
            return load_for(request, budget)->description;
        }
        if (question == "simulate" || question == "successors") {
            const std::shared_ptr<SharedLoad> load = load_for(request, budget);
            const auto turn = wait_for_turn(load->turn, budget);
            Behaviour& behaviour = load->behaviour;
            return question == "simulate"
                       ? simulation(behaviour, request, budget)
                       : behaviour.successors(behaviour.state_of(request.at("key")),
                                              request.value("offset", std::size_t{0}), request.value("filter", ""));
        }
        for (const auto& [name, result] :
             {std::pair{"check", &answer_check}, std::pair{"menu", &answer_menu},
              std::pair{"difference", &answer_difference}, std::pair{"tests", &answer_tests}}) {
            if (question == name) {
                return result(origin_, request, budget);
            }
        }
        throw unknown_question(question);
    }

  private:
    static constexpr std::size_t max_variants = 8;

    std::shared_ptr<SharedLoad> load_for(const Json& request, Budget& budget) {
        const std::optional<std::string> semantics = semantics_in(request);
        if (!semantics) {
            return own_;
        }
        const auto turn = wait_for_turn(loading_, budget);
        const auto found = std::ranges::find(variants_, semantics, &SharedLoad::semantics);
        if (found != variants_.end()) {
            variants_.splice(variants_.begin(), variants_, found);
        } else {
            variants_.push_front(std::make_shared<SharedLoad>(origin_, semantics, budget));
            variants_.resize(std::min(variants_.size(), max_variants));
        }
        return variants_.front();
    }

    std::shared_ptr<const Origin> origin_;
    std::shared_ptr<SharedLoad> own_;
    std::timed_mutex loading_;
    std::list<std::shared_ptr<SharedLoad>> variants_;  // under other semantics, the last used first
};

}  // namespace

std::shared_ptr<Subject> open_behaviour(std::shared_ptr<const Origin> origin, Budget& budget) {
    return std::make_shared<BehaviourSubject>(std::move(origin), budget);
}

}  // namespace lockstep::view
