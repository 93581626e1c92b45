#include "symbolic/task.hpp"

namespace lockstep::symbolic {

void check_with_smt(const Task& task, Board& board, Budget& /*budget*/) {
    for (std::size_t i = 0; i < task.properties.size(); ++i) {
        board.post(i, {.reason = "the SMT engine takes no property yet"});
    }
}

}  // namespace lockstep::symbolic
