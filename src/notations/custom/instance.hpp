#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "notations/custom/language.hpp"
#include "notations/custom/model_text.hpp"
#include "rules/interpreter.hpp"

namespace lockstep::custom {

/// A model that has passed its language's checks, with both ways to run the rules on it. A fault in the rules is
/// reported with the part of the model that they were working on.
class Instance {
  public:
    /// Both throw `InputError`. The second is for a language with a grammar.
    Instance(const std::shared_ptr<const Language>& language, const std::string& path, Budget& budget,
             Diagnostics& diagnostics);
    Instance(const std::shared_ptr<const Language>& language, const std::shared_ptr<const Source>& source,
             Diagnostics& diagnostics);

    enum class By : std::uint8_t { compiled_code, interpreter };

    rules::Term apply(rules::DefinitionId function, std::initializer_list<rules::Term> arguments,
                      By by = By::compiled_code);
    rules::Answers solve(rules::DefinitionId relation, std::initializer_list<rules::Term> inputs,
                         By by = By::compiled_code);
    std::vector<std::shared_ptr<const rules::Derivation>> derive(rules::DefinitionId relation,
                                                                 std::initializer_list<rules::Term> inputs);

    const Language& language() const { return *language_; }
    const Tree& tree() const { return tree_; }

    /// Whether the term is in the model's tree, and has a constructor with parts.
    bool is_construct(rules::Term term);

    /// Throws `InputError` at a definition of the language, for what it has given, and at the name in the model.
    [[noreturn]] void reject(rules::DefinitionId definition, const std::string& message, const std::string& hint,
                             std::string_view name = {});

    rules::Terms terms;

    /// Threads that share an instance take turns.
    std::mutex turn;

  private:
    Instance(std::shared_ptr<const Language> language, Diagnostics& diagnostics,
             const std::function<Tree(rules::Terms&)>& read);

    template <class Work>
    auto explaining_faults(const Work& work);
    rules::Evaluator& evaluator(By by);
    std::optional<std::size_t> first_node(rules::Term term);
    InputError in_model(const InputError& error, std::span<const rules::Term> context);

    std::shared_ptr<const Language> language_;
    Tree tree_;
    std::unique_ptr<rules::Evaluator> compiled_;
    std::unique_ptr<rules::Interpreter> interpreter_;
    absl::flat_hash_map<rules::Term, std::size_t> nodes_;
};

}  // namespace lockstep::custom
