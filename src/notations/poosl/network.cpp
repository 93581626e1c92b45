#include "notations/poosl/network.hpp"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::size_t max_instances = 1000;

/// Channels that are joined through the ports of clusters, or a port that is on none.
struct Net {
    std::string port;  // of the system, or else of its first process
    std::string owner;
    bool leaves_system = false;
    std::set<Id> processes;

    bool open() const { return leaves_system || processes.size() < 2; }
};

class Network {
  public:
    explicit Network(Program& program) : program_(program), classes_(program.syntax->classes) {}

    void build() {
        const Class& system = classes_[place_of(classes_, "system")];
        std::vector<Id> ports;
        for (const Name& port : system.ports) {
            ports.push_back(nets_.size());
            nets_.push_back({.port = port.text, .owner = "system", .leaves_system = true});
        }
        add_cluster(system, "", 0, ports);
        name_labels();
    }

  private:
    Id add_net() {
        nets_.emplace_back();
        return nets_.size() - 1;
    }

    /// `outer` has the net of each of the cluster's ports.
    void add_cluster(const Class& cluster, const std::string& prefix, Id first_slot, const std::vector<Id>& outer) {
        std::map<std::pair<std::string, std::string>, Id> net_at;
        for (const auto& channel : cluster.channels) {
            Id net = none;
            for (const Endpoint& end : channel) {
                if (end.instance.text.empty() &&
                    std::exchange(net, outer[place_of(cluster.ports, end.port.text)]) != none) {
                    throw InputError(end.port.location, "this channel has two outer ports", "remove one of them");
                }
            }
            net = net == none ? add_net() : net;
            for (const Endpoint& end : channel) {
                net_at[{end.instance.text, end.port.text}] = net;
            }
        }
        for (const Instance& instance : cluster.instances) {
            if (++instances_ > max_instances) {
                throw InputError(instance.name.location,
                                 "the system has more than " + counted(max_instances, "instance"),
                                 "that is the limit; does a cluster contain itself?");
            }
            const Class& type = classes_[place_of(classes_, instance.type.text)];
            std::vector<Id> ports;
            for (const Name& port : type.ports) {
                checkpoint();
                const auto entry = net_at.find({instance.name.text, port.text});
                ports.push_back(entry == net_at.end() ? add_net() : entry->second);
            }
            const Id first = add_variables(instance, type, {first_slot, cluster.variables.size()});
            if (type.is_process) {
                add_process({prefix + instance.name.text, &type, first}, ports);
            } else {
                add_cluster(type, prefix + instance.name.text + ".", first, ports);
            }
        }
    }

    Id add_variables(const Instance& instance, const Class& type, const Program::Scope& around) {
        const auto first = static_cast<Id>(program_.slots.size());
        for (const Name& name : type.variables) {
            program_.add_slot(name, type.is_process ? Slot::Role::variable : Slot::Role::cluster_parameter,
                              type.is_process ? static_cast<Id>(program_.processes.size()) : none);
        }
        for (const auto& [name, value] : instance.arguments) {
            const auto slot = static_cast<Id>(first + place_of(type.variables, name.text));
            program_.start.push_back({Instruction::Kind::store, slot, program_.add_node(value, around)});
        }
        return first;
    }

    void add_process(Process process, const std::vector<Id>& ports) {
        for (std::size_t i = 0; i < ports.size(); ++i) {
            Net& net = nets_[ports[i]];
            if (net.port.empty()) {
                net = {process.type->ports[i].text, process.name};
            }
            net.processes.insert(program_.processes.size());
        }
        for (const Message& message : process.type->messages) {
            checkpoint();
            const Id net = ports[place_of(process.type->ports, message.port.text)];
            const auto [entry, added] =
                gates_.try_emplace({net, message.name.text, message.types.size()}, gates_.size());
            process.gates.push_back(entry->second);
            directions_[message.name.text][net].insert(message.sent);
        }
        program_.processes.push_back(std::move(process));
    }

    /// The shortest of `message`, `port.message` and `instance.port.message` that no other open net has.
    std::string name_of(Id net, const std::string& message) const {
        bool needs_port = lts::is_reserved_action(message);
        bool needs_owner = false;
        for (const auto& [other, directions] : directions_.at(message)) {
            checkpoint();
            if (other != net && nets_[other].open()) {
                needs_port = true;
                needs_owner = needs_owner || nets_[other].port == nets_[net].port;
            }
        }
        return (needs_owner ? nets_[net].owner + "." : "") + (needs_port ? nets_[net].port + "." : "") + message;
    }

    void name_labels() {
        const bool closed =
            std::ranges::none_of(gates_, [&](const auto& gate) { return nets_[std::get<Id>(gate.first)].open(); });
        program_.gates.resize(gates_.size());
        for (const auto& [key, id] : gates_) {
            const auto& [net, message, length] = key;
            const std::string name = name_of(net, message);
            const bool two_way = directions_.at(message).at(net).size() == 2;
            program_.gates[id] = {.name = nets_[net].port + "_" + message,
                                  .open = nets_[net].open(),
                                  .shared = nets_[net].processes.size() > 1,
                                  .input = two_way ? "?" + name : name,
                                  .output = two_way ? "!" + name : name,
                                  .between = closed ? name : ""};
        }
    }

    Program& program_;
    const std::vector<Class>& classes_;
    std::size_t instances_ = 0;
    std::vector<Net> nets_;
    std::map<std::tuple<Id, std::string, std::size_t>, Id> gates_;    // by net, message and length
    std::map<std::string, std::map<Id, std::set<bool>>> directions_;  // by message and net
};

}  // namespace

void add_network(Program& program) { Network(program).build(); }

}  // namespace lockstep::poosl
