#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "notations/custom/language.hpp"

namespace lockstep::test {

/// A language that has only a small grammar, with any recursion, empty productions, groups and levels.
custom::Language random_grammar(Random& random);

/// Tokens that the grammar is likely to have, if it were not for its levels.
std::vector<std::string> random_sentence(const custom::Grammar& grammar, Random& random);

/// The terms that the tokens can be read as, or two of them if there are more. It tries every production on every part
/// of the text until nothing new comes.
std::set<std::string> naive_readings(const custom::Language& language, const std::vector<std::string>& tokens);

}  // namespace lockstep::test
