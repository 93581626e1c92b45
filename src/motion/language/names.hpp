#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/parser.hpp"

namespace lockstep::motion {

/// The names of one sort of declaration, numbered in their order.
class Names {
  public:
    /// `sort` is a noun, and `hint` says how to declare one.
    Names(std::string sort, std::string hint, Diagnostics& diagnostics)
        : sort_(std::move(sort)), hint_(std::move(hint)), diagnostics_(diagnostics) {}

    /// A repeated name is reported, and still takes a number.
    void declare(const data::Name& name) {
        const auto [first, is_new] = numbers_.try_emplace(name.text, texts_.size());
        if (!is_new) {
            const Location& place = places_[first->second];
            diagnostics_.error(
                name.location, "a second " + sort_ + " is named " + in_quotes(name.text),
                place ? "the first is at " + place.source->name() + ":" + std::to_string(place.position().line)
                      : "the first is built in");
        }
        texts_.push_back(name.text);
        places_.push_back(name.location);
    }

    bool has(const std::string& text) const { return numbers_.contains(text); }

    /// An unknown name is reported.
    std::optional<std::size_t> find(const data::Name& name) const {
        if (const auto found = numbers_.find(name.text); found != numbers_.end()) {
            note_use(name.location, places_[found->second]);
            return found->second;
        }
        if (!diagnostics_.full()) {
            diagnostics_.error(name.location, "unknown " + sort_ + " " + in_quotes(name.text),
                               suggestion(name.text, texts_, hint_));
        }
        return std::nullopt;
    }

  private:
    std::string sort_;
    std::string hint_;
    Diagnostics& diagnostics_;
    absl::flat_hash_map<std::string, std::size_t> numbers_;
    std::vector<std::string> texts_;
    std::vector<Location> places_;
};

}  // namespace lockstep::motion
