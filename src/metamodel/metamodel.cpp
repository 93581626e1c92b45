#include "metamodel/metamodel.hpp"

#include <algorithm>

namespace lockstep::metamodel {

bool Metamodel::is_a(ClassId type, ClassId ancestor) const {
    return std::ranges::binary_search(classes[type].ancestors, ancestor);
}

}  // namespace lockstep::metamodel
