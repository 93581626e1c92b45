#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/budget_use.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::fuzz {

/// What a reader gets. In the fuzzer's form its first line has the reader's name, `path` and `others`, with tabs
/// between, and the rest is `text`. The files are in the sandbox, and an overlay gives `path` that text.
struct Input {
    std::string path;
    std::vector<std::string> others;  // that the same command names
    std::string text;
    Budget& budget;
    Diagnostics& diagnostics;

    std::shared_ptr<const Source> source() const { return Source::from_file(path); }
    std::vector<std::string> lines() const;

    /// Those of `others` with one of these endings.
    std::vector<std::string> with(std::initializer_list<std::string_view> endings) const;

    /// With the languages among `others`.
    notations::Settings settings() const { return {.languages = with({".lang"})}; }

    /// The first of `others`, loaded once for all inputs. Throws `InputError` if it is no model.
    const notations::Model& subject() const;
};

/// The thread's budget while it lives. A `Budget` of its own would look up the free memory for each input.
struct Allowance {
    Allowance(std::uint64_t states, double seconds);

    Budget budget;
    BudgetUse use{budget};
};

/// Ends the process unless the claim holds.
void require(bool holds, std::string_view claim, std::string_view evidence = {});

/// Requires that `work` throws no `InputError`, since it reads the `text` that Lockstep wrote.
void require_readable(const std::string& path, const std::string& text, const std::function<void()>& work);

void require_well_placed(const Diagnostic& diagnostic);

/// Runs work that may take any time, such as a search, within small limits. Bad input ends only that work.
void briefly(const std::function<void(Budget&)>& work);

}  // namespace lockstep::fuzz
