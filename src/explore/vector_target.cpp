#include "explore/vector_target.hpp"

namespace lockstep::explore {

VectorTarget& vector_target() {
#ifdef __x86_64__
    static VectorTarget target = __builtin_cpu_supports("x86-64-v4") != 0   ? VectorTarget::avx512
                                 : __builtin_cpu_supports("x86-64-v3") != 0 ? VectorTarget::avx2
                                                                            : VectorTarget::baseline;
#else
    static VectorTarget target = VectorTarget::baseline;
#endif
    return target;
}

}  // namespace lockstep::explore
