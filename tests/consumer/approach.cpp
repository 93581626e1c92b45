// Prints the speed that the generated safety layer leaves of 100 mm/s, half a metre from the wall.

#include <cstdio>

#include "brake.hpp"

int main() {
    brake_layer::State state;
    brake_layer::step(state, {{true, 500}});
    std::printf("%g\n", brake_layer::limit(state, brake_layer::Cart_Translation, {100, 0, 0}).x);
}
