#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "transform/naive.hpp"

namespace lockstep::transform::twin {

using metamodel::Feature;
using metamodel::Metamodel;

/// Package 0 is the first port's, and package 1 the output's.
std::shared_ptr<const Metamodel> random_metamodel(Random& random);
Transformation random_transformation(Random& random);
Contracts random_contracts(const Transformation& transformation, Random& random);

/// Assumptions that the run's input meets, and contracts that it breaks, each in a way that few other runs do.
Contracts contracts_broken_by(const NaiveRun& run, Random& random);

/// The texts that inputs and literals take for an attribute. The first two are the commonest.
std::vector<std::string> texts_of(const Feature& attribute);

struct Sample {
    explicit Sample(std::uint64_t number)
        : seed(number),
          random(number),
          transformation(random_transformation(random)),
          contracts(random_contracts(transformation, random)) {}

    std::uint64_t seed;
    Random random;
    Transformation transformation;
    Contracts contracts;
};

/// `usual` seeds from 0, unless LOCKSTEP_MODELS gives their number or LOCKSTEP_SEED the first.
std::vector<std::uint64_t> seeds(std::uint64_t usual);

/// What keeps inputs from being valid and in document order, or nothing.
std::string flaw_of(const Transformation& transformation, const Inputs& inputs);

/// A valid input of `size` objects, if a few tries find one.
std::optional<Inputs> random_input(const Transformation& transformation, std::size_t size, Random& random);

/// Visits all valid inputs of `size` objects over two texts for each attribute, but for the order of cross references
/// and for what nothing in the sample reads. Gives up and returns false after `limit` tries.
bool each_input(const Sample& sample, std::size_t size, std::size_t limit,
                const std::function<void(const Inputs&)>& visit);

/// For the messages of failing tests. The first has the seed, the metamodel, the rules and the assumptions.
std::string show(const Sample& sample);
std::string show(const Metamodel& metamodel, const Contract& contract);
std::string show(const Inputs& inputs);

}  // namespace lockstep::transform::twin
