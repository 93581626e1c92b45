#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lts/replay.hpp"
#include "notations/model.hpp"
#include "view/origin.hpp"

namespace lockstep::machine {
class DirectSystem;
}

namespace lockstep::view {

/// One load of a transition system, which tells its states and steps as web/src/api/behaviour.ts has them. They are
/// those of the direct interpreter, `model().semantics`. One thread only, so a long question makes one of its own.
class Behaviour {
  public:
    /// The most moves in one answer.
    static constexpr std::size_t page_size = 200;

    /// A move, with all that the page is told of it.
    struct Step : lts::Move {
        std::size_t choice = 0;                // among the moves with its label
        std::vector<std::size_t> transitions;  // of the chart
    };

    /// Loads the origin's model through the thread's `FileOverlay`, which during a question has the origin's texts.
    /// `semantics` replaces that of the inputs. Throws `InputError`.
    Behaviour(std::shared_ptr<const Origin> origin, const std::optional<std::string>& semantics, Budget& budget);

    /// For a model that has been loaded from the origin's files.
    Behaviour(std::shared_ptr<const Origin> origin, notations::Model model, std::vector<Diagnostic> warnings);

    const Origin& origin() const { return *origin_; }
    const notations::Model& model() const { return model_; }
    const lts::System& system() const { return *model_.semantics; }

    /// A `Behaviour`.
    Json description() const;

    /// A `Snapshot`. Its key means something only to this load.
    Json snapshot(const lts::State& state);

    /// A `Run`. Its route means the same to every load.
    Json run(const lts::Run& run, std::optional<std::size_t> loop = {});

    /// `Successors`: a page of the moves whose labels contain `filter`.
    Json successors(const lts::State& state, std::size_t offset, std::string_view filter);

    /// Throws `InputError` unless a snapshot of this load has the key.
    const lts::State& state_of(const std::string& key) const;

    /// The moves out of a state. They are remembered, but the reference lasts only until the next call.
    const std::vector<Step>& steps(const lts::State& state);

  private:
    Json move(const Step& step);

    /// The part of a state's picture that is shown as its variables.
    std::vector<std::pair<std::string, std::string>> values(const lts::State& state) const;

    std::shared_ptr<const Origin> origin_;
    std::vector<Diagnostic> warnings_;
    notations::Model model_;
    const machine::DirectSystem* machine_;  // null for other notations
    lts::Walker walker_;

    std::string key_prefix_;
    std::map<lts::State, std::size_t> numbers_;
    std::vector<const lts::State*> states_;
    std::map<lts::State, std::vector<Step>> steps_;
    std::size_t steps_kept_ = 0;
};

/// The member `semantics` of a request.
std::optional<std::string> semantics_in(const Json& request);

}  // namespace lockstep::view
