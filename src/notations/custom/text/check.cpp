#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <iterator>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/custom/model_text.hpp"

namespace lockstep::custom {
namespace {

/// `Diagnostics` keeps far fewer, but drops repeats.
constexpr std::size_t max_warnings = 1000;

class Checker {
  public:
    Checker(const Language& language, const Tree& tree, rules::Terms& terms, rules::Evaluator& evaluator,
            Diagnostics& diagnostics)
        : tree_(tree),
          terms_(terms),
          evaluator_(evaluator),
          diagnostics_(diagnostics),
          checks_(rules::first_constructor + language.program.constructors.size()),
          around_(checks_.size()) {
        for (const Check& check : language.checks) {
            checks_[check.heads.front()].push_back(&check);
        }
    }

    void run() {
        std::vector<std::size_t> path;
        for (std::size_t node = 0; node < tree_.nodes.size() && !diagnostics_.full(); ++node) {
            checkpoint();
            for (; !path.empty() && tree_.nodes[path.back()].after <= node; path.pop_back()) {
                around_[symbol_of(path.back())].pop_back();
            }
            for (const Check* check : checks_[symbol_of(node)]) {
                if (check->severity == Severity::error || warnings_ < max_warnings) {
                    apply(*check, node);
                }
            }
            path.push_back(node);
            around_[symbol_of(node)].push_back(node);
        }
    }

  private:
    rules::Symbol symbol_of(std::size_t node) const { return terms_.symbol_of(tree_.nodes[node].term); }

    void apply(const Check& check, std::size_t node) {
        std::vector<rules::Term> inputs{tree_.nodes[node].term};
        std::size_t inner = node;
        for (const rules::Symbol head : std::span(check.heads).subspan(1)) {
            const auto next = std::ranges::lower_bound(around_[head], inner);
            if (next == around_[head].begin()) {
                return;
            }
            inner = *std::prev(next);
            inputs.push_back(tree_.nodes[inner].term);
        }
        const rules::Answers answers = evaluator_.solve(check.relation, inputs);
        for (std::size_t row = 0; row < answers.count && !diagnostics_.full(); ++row) {
            const Location location = tree_.location_of(find(answers[row][0], node));
            std::string message = printable(terms_.text_of(answers[row][1]));
            std::string hint = printable(terms_.text_of(answers[row][2]));
            if (check.severity == Severity::error) {
                diagnostics_.error(location, std::move(message), std::move(hint));
            } else {
                diagnostics_.warning(location, std::move(message), std::move(hint));
                ++warnings_;
            }
        }
    }

    /// The first node with this term in `node`, or else in the nearest around it that has one, or else `node`.
    std::size_t find(rules::Term term, std::size_t node) {
        if (places_.empty()) {
            for (std::size_t at = 0; at < tree_.nodes.size(); ++at) {
                places_[tree_.nodes[at].term].push_back(at);
            }
        }
        const auto places = places_.find(term);
        for (std::size_t scope = node; places != places_.end(); scope = tree_.nodes[scope].parent) {
            const auto first = std::ranges::lower_bound(places->second, scope);
            if (first != places->second.end() && *first < tree_.nodes[scope].after) {
                return *first;
            }
        }
        return node;
    }

    const Tree& tree_;
    rules::Terms& terms_;
    rules::Evaluator& evaluator_;
    Diagnostics& diagnostics_;
    std::vector<std::vector<const Check*>> checks_;  // by their first head
    std::vector<std::vector<std::size_t>>
        around_;  // for each symbol, its nodes around the current one, outermost first
    absl::flat_hash_map<rules::Term, std::vector<std::size_t>> places_;
    std::size_t warnings_ = 0;
};

}  // namespace

void check_model(const Language& language, const Tree& tree, rules::Terms& terms, rules::Evaluator& evaluator,
                 Diagnostics& diagnostics) {
    Checker(language, tree, terms, evaluator, diagnostics).run();
}

}  // namespace lockstep::custom
