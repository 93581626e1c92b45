// Prints how many coins open the gate that was generated as C++.

#include <cstdio>

#include "coin_gate.hpp"

struct Bolt : coin_gate_model::Outputs {
    void Unlock() override { is_open = true; }
    void Lock() override { is_open = false; }
    void runtime_error() override {}

    bool is_open = false;
};

int main() {
    Bolt bolt;
    coin_gate_model::Controller gate(bolt);
    int coins = 0;
    for (; !bolt.is_open && coins < 100; ++coins) {
        gate.Coin();
    }
    std::printf("%d\n", coins);
}
