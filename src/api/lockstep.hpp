#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/verdict.hpp"

namespace lockstep::lts {
class System;
}

/// Lockstep as a library; see docs/api.md. Make one call at a time. Later versions may add members at the end of a
/// struct, so fill them by name.
namespace lockstep::api {

/// Bad input, or a system that breaks its contract. `what()` has the messages as the command shows them.
class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// A limit ended `load`, which has no verdict to give.
class LimitReached : public Error {
  public:
    using Error::Error;
};

/// Work that meets one of them is `inconclusive`.
struct Limits {
    std::optional<std::chrono::duration<double>> timeout = {};
    std::optional<std::uint64_t> max_states = {};
    std::optional<std::uint64_t> max_memory = {};  ///< In bytes, of the whole process. By default most of what is free.
    unsigned threads = 1;
};

/// Never changes, and is cheap to copy.
class Model {
  public:
    /// A system of your own; see <lockstep/system.hpp>. Throws `Error` if its signature breaks the contract.
    explicit Model(std::shared_ptr<const lts::System> system);

    /// Those of reading it.
    const std::vector<std::string>& warnings() const;

    // Not part of the API.
    struct Parts;
    explicit Model(Parts parts);
    const Parts& parts() const { return *parts_; }

  private:
    std::shared_ptr<const Parts> parts_;
};

struct LoadOptions {
    std::optional<std::string> semantics = {};  ///< As `--semantics`.
    std::vector<std::string> constants = {};    ///< Each `NAME=VALUE`.
    std::vector<std::string> ranges = {};       ///< Each `NAME=LOW..HIGH`.
    std::vector<std::string> languages = {};    ///< Paths of `.lang` files.
    Limits limits = {};                         ///< Some notations are explored to find their labels.
};

/// Reads a model in any notation but `.motion`.
Model load(const std::string& path, const LoadOptions& options = {});

struct Result {
    Verdict verdict = Verdict::inconclusive;  ///< Never `error`, which is thrown.
    std::string text;                         ///< For people. Its wording may change.
    std::vector<std::string> warnings;
};

/// Labels, from the initial state on.
using Trace = std::vector<std::string>;

/// What it has seen so far, unless it passes.
struct ExploreResult : Result {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
};

ExploreResult explore(const Model& model, const Limits& limits = {});

/// With no property in either form, it checks deadlock freedom and the model's own.
struct CheckOptions {
    std::vector<std::string> properties = {};
    std::vector<std::string> files = {};  ///< Paths of `.props` and `.mcf` files. Their properties come first.
    Limits limits = {};
};

struct PropertyResult {
    std::string name;
    Verdict verdict = Verdict::inconclusive;
    std::optional<Trace> trace;       ///< A counterexample or a witness.
    std::optional<std::size_t> loop;  ///< If it is endless: the labels from this one on repeat.
};

struct CheckResult : Result {
    std::vector<PropertyResult> properties;
};

CheckResult check(const Model& model, const CheckOptions& options = {});

struct CompareOptions {
    std::set<std::string> hidden = {};   ///< As `--hide`.
    std::set<std::string> outputs = {};  ///< As `--outputs`.
    bool labels_only = false;            ///< As `--labels-only`.
    Limits limits = {};
};

struct CompareResult : Result {
    std::optional<Trace> trace;          ///< One that tells them apart.
    std::optional<std::string> formula;  ///< One in `.mcf` that holds only in the left model.
};

/// Whether `left` is equivalent to `right`, or refines it. `relation` is a name that `--by` takes.
CompareResult compare(const Model& left, const Model& right, const std::string& relation,
                      const CompareOptions& options = {});

/// A program under test, in this process. Each function returns the labels of the outputs that it causes. If one
/// throws a `std::exception`, the test fails.
class Implementation {
  public:
    using Outputs = std::vector<std::string>;

    virtual ~Implementation() = default;

    /// Goes to the initial state. It is called first, too.
    virtual Outputs reset() = 0;
    virtual Outputs input(const std::string& label) = 0;
    virtual Outputs elapse(std::chrono::milliseconds /*time*/) { return {}; }
};

/// A program under test that speaks the adapter protocol on its standard streams.
struct Command {
    std::string line;   ///< As `--sut`.
    bool sync = false;  ///< Whether it answers `#sync` and `#reset`.
};

struct TestOptions {
    std::optional<std::uint64_t> walk = {};  ///< Send this many random inputs, instead of covering the transitions.
    std::uint64_t seed = 0;
    std::set<std::string> outputs = {};  ///< As `--outputs`.
    Limits limits = {};
};

struct TestResult : Result {
    std::optional<Trace> trace;  ///< Of the failure, shrunk. `delta` stands for silence.
};

/// Tests for ioco conformance to the model.
TestResult test(const Model& model, Implementation& implementation, const TestOptions& options = {});

/// Unless the process handles SIGPIPE, it ignores that signal from now on.
TestResult test(const Model& model, const Command& command, const TestOptions& options = {});

}  // namespace lockstep::api
