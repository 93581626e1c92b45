#pragma once

#include <map>
#include <string>
#include <vector>

#include "generate/program.hpp"

namespace lockstep::generate {

/// Writes the functions of a program.
class ProgramFunctions {
  public:
    ProgramFunctions(Program& program, Lines& lines);

    /// In C, these must come first.
    void write_private();
    void write_public();

    /// For the header of C.
    void write_prototypes();

  private:
    struct Function {
        std::string remark;
        std::string name;
        std::vector<std::string> parameters;
        std::function<void()> write_body;
    };

    std::vector<Function> public_functions();
    std::string field(std::string_view name) const;
    std::string call(std::string_view name, std::vector<std::string> arguments = {}) const;
    std::string heading(std::string_view result, std::string_view name, std::vector<std::string> parameters) const;
    std::string any_command(std::size_t action, const std::vector<std::string>& arguments) const;
    void open_private(std::string_view result, std::string_view name, std::vector<std::string> parameters = {});
    void return_if(const std::string& condition, std::string_view result);
    void write_post(std::size_t action);
    void write_deliver();
    void write_restart();
    void write_command(std::size_t number);
    void write_statement(const kernel::Command& command, const kernel::Statement& statement);
    void write_emit(const kernel::Emit& emit);
    void write_init();
    void write_settle();
    void write_input(std::size_t action);
    void write_elapse();

    Program& program_;
    const kernel::Model& model_;
    Lines& lines_;
    Spelling spelling_;
    std::vector<std::string> commands_;         // their names
    std::map<std::size_t, std::string> posts_;  // for each output that is ever sent, the function that does so
    std::vector<std::string> spare_locals_;
    std::vector<std::string> locals_;  // of the command at hand
};

}  // namespace lockstep::generate
