// Holds a model, a second one in C++ and the generated code against each other.

#include <iostream>
#include <lockstep/lockstep.hpp>
#include <lockstep/system.hpp>

#include "coin_gate.h"

using namespace lockstep;

// A gate that opens after two coins. At 2 it is about to unlock, and at 4 to lock.
api::Model two_coins() {
    constexpr auto in = lts::Direction::input;
    constexpr auto out = lts::Direction::output;
    const auto steps = [](const api::Values& state) -> std::vector<api::Step> {
        const data::Value at = state[0];
        if (at == 2) {
            return {{"Unlock", {3}}};
        }
        if (at == 4) {
            return {{"Lock", {0}}};
        }
        return {{"Coin", {at < 2 ? at + 1 : at}}, {"Push", {at == 3 ? 4 : at}}};
    };
    return api::Model(api::make_system({{"phase", data::integer_type(0, 4), 0}},
                                       {{"Coin", in}, {"Push", in}, {"Unlock", out}, {"Lock", out}}, steps));
}

class Gate : public api::Implementation {
  public:
    Outputs reset() override {
        coin_gate_init(&gate_, &callbacks_, &sent_);
        return {};
    }

    Outputs input(const std::string& label) override {
        sent_.clear();
        label == "Coin" ? coin_gate_Coin(&gate_) : coin_gate_Push(&gate_);
        return sent_;
    }

  private:
    Outputs sent_;
    coin_gate_outputs callbacks_{[](void* sent) { static_cast<Outputs*>(sent)->push_back("Unlock"); },
                                 [](void* sent) { static_cast<Outputs*>(sent)->push_back("Lock"); }, nullptr};
    coin_gate_controller gate_{};
};

int main() {
    const api::Model model = api::load("coin gate.machine");
    Gate gate;
    const std::vector<api::Result> results{
        api::check(model, {.limits = {.timeout = std::chrono::minutes(1)}}),
        api::check(two_coins(), {.properties = {"reachable phase == 3"}}),
        api::compare(two_coins(), model, "weak-trace"),
        api::test(model, gate),
    };
    int status = 0;
    for (const api::Result& result : results) {
        std::cout << result.text;
        status |= result.verdict != Verdict::pass;
    }
    return status;
}
