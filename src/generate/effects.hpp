#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generate/spelling.hpp"

namespace lockstep::generate {

/// Runs statements on texts, for targets that change all variables at once. Each text is an operand in terms of the
/// values before the step.
class Effects {
  public:
    struct Style {
        /// May give a value a name, since it can be used many times. Returns the name, or else the value. `subject` is
        /// the variable that gets it, if any does.
        std::function<std::string(const std::string& value, std::optional<std::size_t> subject)> share;

        /// The number of the option that is taken, or their count if none holds. None does where the choice is not
        /// reached.
        std::function<std::string(const std::vector<std::string>& options)> choose;

        /// If it is set: what to store in a variable for a value, so that it is in range even where it is of no use.
        /// The value has `range` everywhere, unless that is null.
        std::function<std::string(std::size_t variable, const std::string& value, const data::TypePtr& range)> fit;
    };

    Effects(std::vector<std::string> values, Spelling spelling, Style style);
    Effects(const Effects&) = delete;
    Effects& operator=(const Effects&) = delete;

    void set_local(std::size_t local, std::string value);
    void run(const kernel::Let& let);

    /// It has no `Emit` and no `Fail`.
    void run(const kernel::Block& block);

    const Spelling& spelling() const { return spelling_; }
    const std::vector<std::string>& values() const { return values_; }

  private:
    std::string shared(const data::Expr& expr, std::optional<std::size_t> subject = {}) const;
    data::TypePtr sure_range(const data::Expr& expr) const;
    void run(const kernel::If& branch);
    void run(const kernel::Choose& choose);

    std::vector<std::string> values_;
    std::vector<std::string> locals_;
    std::map<std::size_t, data::TypePtr> ranges_;  // of the locals that have a sure one
    std::vector<std::string> path_;                // the conditions under which the statement at hand is reached
    std::vector<std::pair<std::size_t, std::string>> replaced_;  // the old values, to take a branch back
    Spelling spelling_;
    Style style_;
};

}  // namespace lockstep::generate
