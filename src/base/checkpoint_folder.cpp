#include "base/checkpoint_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include "base/output_file.hpp"
#include "base/text.hpp"

namespace lockstep {

Descriptor lock_checkpoint_folder(const std::string& folder) {
    require_folder(folder);
    // A file, since NFS locks only what is open for writing.
    Descriptor lock(::open((folder + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (lock.number() >= 0 && ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0) {
        return lock;
    }
    if (errno == EWOULDBLOCK) {
        throw InputError::in_file(folder, "another run is using this folder", "wait for it, or choose another folder");
    }
    throw InputError::in_file(folder, std::string("cannot lock the folder: ") + std::strerror(errno));
}

InputError checkpoint_exists(const std::string& folder) {
    return InputError::in_file(folder, "this folder holds a checkpoint already",
                               "add --resume to go on from it, or delete it to start afresh");
}

std::string resuming_note(const std::string& folder, const std::string& progress) {
    return progress.empty() ? fmt::format("{} holds no checkpoint; starting afresh\n", printable(folder))
                            : fmt::format("resuming from {} in {}\n", progress, printable(folder));
}

}  // namespace lockstep
