#include "base/launch.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cstdlib>

namespace lockstep {
namespace {

constexpr const char* ranks_variable = "OMPI_COMM_WORLD_SIZE";

unsigned number_in_environment(const char* name) {
    const char* const text = std::getenv(name);
    unsigned number = 0;
    return text != nullptr && absl::SimpleAtoi(text, &number) ? number : 0;
}

}  // namespace

const Launch& launch() {
    static const Launch found = [] {
        const unsigned ranks = number_in_environment(ranks_variable);
        return ranks == 0 ? Launch()
                          : Launch{true, number_in_environment("OMPI_COMM_WORLD_RANK"), ranks,
                                   std::max(1U, number_in_environment("OMPI_COMM_WORLD_LOCAL_SIZE"))};
    }();
    return found;
}

void hide_launch_from_children() {
    if (launch().by_mpirun) {
        ::unsetenv(ranks_variable);
    }
}

}  // namespace lockstep
