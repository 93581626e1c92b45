#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <set>
#include <vector>

#include "lts/alphabet.hpp"
#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Who takes part in a message, besides the process whose edge it is.
enum class Partner : std::uint8_t { environment, process };

/// Calls `visit` with each way to pick one value from each list.
template <class Visit>
void for_each_choice(const std::vector<std::vector<Value>>& lists, std::vector<Value>& picked, const Visit& visit) {
    std::size_t count = 1;
    for (const std::vector<Value>& list : lists) {
        count *= list.size();
    }
    picked.resize(lists.size());
    for (std::size_t choice = 0; choice < count; ++choice) {
        for (std::size_t i = lists.size(), rest = choice; i-- > 0; rest /= lists[i].size()) {
            picked[i] = lists[i][rest % lists[i].size()];
        }
        visit();
    }
}

/// The labels of a program. A system must list them before it runs, and the value sets tell most. What they leave open
/// takes a search of the state space, during which `find` notes the labels that it does not have.
class Labels {
  public:
    static constexpr lts::LabelId tau = 0;

    explicit Labels(const Program& program);

    /// A send whose values are not all known, or null.
    const Statement* open_ended() const { return open_ended_; }

    /// Adds the labels that were noted.
    void complete();

    /// Any thread may call it. `key` is scratch space.
    lts::LabelId find(const Edge& edge, Partner partner, std::span<const Value> values, std::vector<Value>& key) const;

    const lts::Alphabet& alphabet() const { return alphabet_; }

  private:
    void add_all(const Edge& edge, Partner partner);
    void add(const std::vector<Value>& key);

    const Program& program_;
    lts::Alphabet alphabet_;
    absl::flat_hash_map<std::vector<Value>, lts::LabelId> ids_;  // by gate, use and values
    const Statement* open_ended_ = nullptr;
    mutable std::mutex mutex_;
    mutable std::set<std::vector<Value>> noted_;
};

}  // namespace lockstep::poosl
