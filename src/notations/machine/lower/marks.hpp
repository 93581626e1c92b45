#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "lts/system.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine::lowering {

/// The marks behind the warnings of `check`. The copies that replication makes of one line share theirs.
class Marks {
  public:
    Marks(const Chart& chart, std::vector<lts::Mark>& marks);

    std::size_t entered(StateId state);
    std::size_t fired(TransitionId transition);
    std::size_t rivalry(TransitionId transition, TransitionId rival);
    std::size_t race(const Action& assignment, const Action& earlier);

  private:
    enum class Topic : std::uint8_t { entered, fired, rivalry, race };

    std::size_t number(Topic topic, const Location& location, const std::function<lts::Mark()>& make);

    const Chart& chart_;
    std::vector<lts::Mark>& marks_;
    std::map<std::tuple<Topic, const Source*, std::size_t, std::size_t>, std::size_t> numbers_;
};

}  // namespace lockstep::machine::lowering
