#include "symbolic/task.hpp"

namespace lockstep::symbolic {

void check_with_bdds(const Task& task, Board& board, Budget& /*budget*/) {
    for (std::size_t i = 0; i < task.properties.size(); ++i) {
        board.post(i, {.reason = "the BDD engine takes no property yet"});
    }
}

void explore_with_bdds(const Task& /*task*/, Board& /*board*/, Budget& /*budget*/) {
    throw Stopped("since the BDD engine cannot count yet");
}

}  // namespace lockstep::symbolic
