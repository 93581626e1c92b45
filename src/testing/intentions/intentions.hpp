#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "lts/subject.hpp"
#include "testing/intentions/formula.hpp"

/// Test intentions in the notation SATEL, after Barroca, Lucio, Buchs, Amaral and Pedro, "DSL Composition for
/// model-based test generation" (2009). See docs/satel.md.
namespace lockstep::testing::intentions {

struct Module;

struct Options {
    bool negative = false;   // also yield the formulas that the model refutes
    std::uint64_t seed = 0;  // for the values that uniformity keeps; with 0, the first that fit
    std::size_t cache_bytes = std::size_t{32} << 20;  // about how much it remembers of steps and prefixes
};

/// Its views last for one call of the sink, and its events until `generate` returns.
struct Test {
    std::string_view intention;
    Formula formula;
    std::string_view text;    // `to_text(formula)`
    bool is_positive = true;  // whether the model satisfies the formula
};

using Sink = std::function<void(const Test&)>;

struct Yield {
    std::string intention;
    std::uint64_t positive = 0;
    std::uint64_t negative = 0;
};

struct Summary {
    std::vector<Yield> yields;   // of each intention that is no helper, in the order of their declarations
    std::uint64_t prefixes = 0;  // how many beginnings of formulas were tried: a measure of the work
};

/// The intentions of one file, checked against a model. The subject must outlive them.
class Intentions {
  public:
    /// Throws `InputError` for mistakes, and for an intention that cannot end. Warnings go to `diagnostics`.
    Intentions(const std::shared_ptr<const Source>& source, lts::Subject& subject, Options options,
               Diagnostics& diagnostics);

    /// Gives each test to the sink, once, intention by intention and shortest first. Warns of intentions that yield
    /// nothing. Passes on what the subject, the budget and the sink throw.
    Summary generate(const Sink& sink, Budget& budget, Diagnostics& diagnostics) const;

  private:
    Options options_;
    std::shared_ptr<const Module> module_;
};

}  // namespace lockstep::testing::intentions
