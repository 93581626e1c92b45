// Most changes of bytes end in the lexer. Changes of tokens and lines reach the checkers behind it.

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/random.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace lockstep::fuzz {
namespace {

constexpr std::array edge_numbers{"0",
                                  "1",
                                  "-1",
                                  "64",
                                  "256",
                                  "65536",
                                  "1000000",
                                  "2147483647",
                                  "2147483648",
                                  "4294967295",
                                  "4294967296",
                                  "9223372036854775807",
                                  "1e308",
                                  "1e-400",
                                  "0.5",
                                  "18446744073709551615",
                                  "-9223372036854775807"};

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool is_in_line(char c) { return c != '\n'; }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The first run of such characters from a random place on, with its start. Empty if there is none.
std::string_view some_run(std::string_view text, bool (*belongs)(char), Random& random) {
    const auto* begin = std::find_if(text.begin() + random.below(text.size()), text.end(), belongs);
    while (begin != text.begin() && belongs(begin[-1])) {
        --begin;
    }
    return {begin, std::find_if_not(begin, text.end(), belongs)};
}

/// A word, a line, or a word with what follows it up to the end of a near word or bracket.
std::string_view some_part(std::string_view text, std::size_t kind, Random& random) {
    const std::string_view run = some_run(text, kind == 1 ? is_in_line : is_in_word, random);
    const std::size_t begin = run.data() - text.data();
    if (kind == 2) {
        const std::size_t end = text.find_first_of(" \n(){}[]<>;,\"", begin + run.size() + random.below(24));
        return text.substr(begin, std::min(end, text.size()) - begin + random.below(2));
    }
    return text.substr(begin, run.size() + kind);
}

std::string mutated(const std::string& text, Random& random) {
    const std::size_t kind = random.below(3);
    std::string_view part = some_part(text, kind, random);
    std::string replacement;
    const std::size_t choice = random.below(20);
    if (choice < 10) {
        replacement = some_part(text, kind, random);
    } else if (choice < 13) {
        replacement = std::string(some_part(text, kind, random)).append(kind == 0 ? " " : "").append(part);
    } else if (choice < 16) {
        part = some_run(text, is_digit, random);
        replacement = random.pick(edge_numbers);
    } else if (choice == 16) {
        for (std::size_t copies = std::size_t{2} << random.below(random.between(1, 10)); copies > 0; --copies) {
            replacement += part;
        }
    }
    return std::string(text).replace(part.data() - text.data(), part.size(), replacement);
}

}  // namespace
}  // namespace lockstep::fuzz

/// It keeps the first line.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    const std::size_t start = std::min<std::size_t>(std::find(data, data + size, '\n') - data + 1, size);
    if (start >= max_size) {
        return size;
    }
    lockstep::Random random(seed);
    if (start == size || random.percent(35)) {
        return start + LLVMFuzzerMutate(data + start, size - start, max_size - start);
    }
    const std::string text = lockstep::fuzz::mutated({data + start, data + size}, random).substr(0, max_size - start);
    return std::ranges::copy(text, data + start).out - data;
}
