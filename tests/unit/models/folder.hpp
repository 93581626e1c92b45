#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "metamodel/files.hpp"

namespace lockstep::metamodel::test {

/// A test with a folder of its own for metamodels and models.
class WithFiles : public ::testing::Test {
  protected:
    void SetUp() override { std::filesystem::create_directories(folder_); }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    std::string put(const std::string& name, std::string_view text) const {
        std::ofstream(folder_ / name) << text;
        return folder_ / name;
    }

    std::shared_ptr<const Metamodel> load(const std::vector<std::string>& paths) {
        return load_metamodel(paths, diagnostics_);
    }

    Model read(const std::shared_ptr<const Metamodel>& metamodel, const std::string& path) {
        Model model(metamodel);
        Budget budget;
        read_xmi(path, model, diagnostics_, budget);
        return model;
    }

    /// What `work` is warned of or refused for, a line each: `the text at the place: the message`.
    std::string complaints(const std::function<void()>& work) {
        std::vector<Diagnostic> all;
        try {
            work();
            all = diagnostics_.take();
        } catch (const InputError& error) {
            diagnostics_.take();
            all = error.diagnostics();
        }
        std::string lines;
        for (const Diagnostic& each : all) {
            lines.append(each.severity == Severity::warning ? "warning " : "");
            lines.append(each.location ? each.location.text() : "").append(": ").append(each.message).append("\n");
        }
        return lines;
    }

  private:
    std::filesystem::path folder_ = ::testing::TempDir() + "lockstep-models-" + std::to_string(getpid());
    Diagnostics diagnostics_;
};

}  // namespace lockstep::metamodel::test
