#pragma once

#include <map>
#include <string>
#include <vector>

#include "notations/mcrl2/data_checker.hpp"

namespace lockstep::mcrl2 {

/// Resolves the actions and processes in process expressions. The first mistake throws `InputError`.
class ProcessChecker : public DataChecker {
  public:
    using DataChecker::DataChecker;

  protected:
    void declare_action(const Node& declaration);

    /// `process` is one of the program's.
    void declare_process(Process& process);
    void check_process(Node& node);

  private:
    void add(const Node& name, Overload overload);
    const std::vector<Overload>& meanings(const Node& name) const;
    void check_assignments(Node& node);
    void check_action_sets(Node& node);

    /// An action has its own number, and process n has ~n.
    std::map<std::string, std::vector<Overload>> names_;
};

}  // namespace lockstep::mcrl2
