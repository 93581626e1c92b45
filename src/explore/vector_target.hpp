#pragma once

#include <cstdint>
#include <type_traits>

namespace lockstep::explore {

/// The instruction sets that the engine is compiled for. `baseline` is what every processor of the platform has.
enum class VectorTarget : std::uint8_t { baseline, avx2, avx512 };

/// At first the best that this processor has. Highway could tell too, but merely loading its library takes longer
/// than checking a small model does. Tests may lower it.
VectorTarget& vector_target();

template <class Function>
Function* for_vector_target(Function* baseline, std::type_identity_t<Function>* avx2,
                            std::type_identity_t<Function>* avx512) {
    Function* const best = vector_target() == VectorTarget::avx512 ? avx512
                           : vector_target() == VectorTarget::avx2 ? avx2
                                                                   : nullptr;
    return best != nullptr ? best : baseline;  // a variant is left out if the baseline is better
}

}  // namespace lockstep::explore

/// The variant to call of a function that Highway has compiled for each instruction set.
#define LOCKSTEP_VECTORISED(name) \
    for_vector_target(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
