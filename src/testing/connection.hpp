#pragma once

#include <chrono>
#include <stdexcept>
#include <string>

namespace lockstep::testing {

using Seconds = std::chrono::duration<double>;

/// How to reach a program under test, and how long to wait for it.
struct Connection {
    std::string command;  // started by us, if not empty
    std::string address;  // HOST:PORT; if empty, the command's standard streams are used
    bool sync = false;

    Seconds startup{10};   // for it to listen, and for its first answer
    Seconds answer{5};     // for an answer that must come
    Seconds silence{0.2};  // without `sync`, no output for this long is silence
};

/// The program has exited, hangs, or has broken the protocol. `what()` completes "the program ...".
class ProgramFault : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

}  // namespace lockstep::testing
