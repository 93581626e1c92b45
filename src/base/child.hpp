#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

/// An open file, pipe or socket, closed with its owner.
class Descriptor {
  public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// Negative if there is none, which `poll` passes over.
    int number() const { return number_; }

  private:
    int number_;
};

/// The words of a command as a shell would split them, with quotes and backslashes but no expansion.
/// Throws `InputError` for an open quote or an empty command.
std::vector<std::string> split_command(std::string_view command);

/// A running program with pipes for its three streams, whose ends here do not block. It leads a process group of its
/// own, all of which is killed with it. On Linux so are descendants that have left the group. One thread only.
class Child {
  public:
    /// It runs in `folder`, unless that is empty. Throws `InputError` if it cannot be started.
    explicit Child(std::vector<std::string> words, const std::string& folder = {});
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// "exited with status 3" or "was killed by signal 11", once it has ended.
    std::optional<std::string> ending() const;

    Descriptor input;
    Descriptor output;
    Descriptor errors;

  private:
    pid_t id_ = 0;
};

}  // namespace lockstep
