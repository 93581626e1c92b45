// write_reference FOLDER

#include <fmt/core.h>

#include <exception>

#include "base/output_file.hpp"
#include "reference/reference.hpp"

int main(int count, char** arguments) {
    using namespace lockstep;
    const std::string folder = count > 1 ? arguments[1] : ".";
    try {
        const reference::Program program = reference::read_definitions();
        require_folder(folder);
        write_file(folder + "/lockstep.1", man_page(program));
        write_file(folder + "/lockstep.bash", bash_completion(program));
        write_file(folder + "/_lockstep", zsh_completion(program));
        write_file(folder + "/lockstep.fish", fish_completion(program));
    } catch (const std::exception& fault) {
        fmt::print(stderr, "{}: {}\n", folder, fault.what());
        return 1;
    }
}
