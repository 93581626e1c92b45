#include "generate/promela_steps.hpp"

#include "data/terms.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {
namespace {

using data::Op;

/// SPIN takes 2,048 of its own statements in a `d_step`.
constexpr std::size_t heaviest = 1000;

std::size_t weight_of(std::span<const kernel::Statement> block) {
    std::size_t weight = 0;
    kernel::for_each_statement(block, [&](const kernel::Statement& statement) {
        weight += std::holds_alternative<kernel::Choose>(statement) ? heaviest + 1
                  : std::holds_alternative<kernel::If>(statement)   ? 8
                                                                    : 1;
    });
    return weight;
}

kernel::Let cleared(std::size_t local) { return {local, data::number(0)}; }

}  // namespace

std::string_view promela_type(const data::TypePtr& type, const Names& names) {
    if (!names.is_numbered(type)) {
        return type == data::boolean_type() ? "bool" : "mtype";
    }
    if (type->low >= 0 && type->high <= UINT8_MAX) {
        return "byte";
    }
    return type->low >= INT16_MIN && type->high <= INT16_MAX ? "short" : "int";
}

PromelaSteps::PromelaSteps(const Machine& machine, Names& names, Lines& lines)
    : machine_(machine),
      names_(names),
      lines_(lines),
      spelling_{{.conditional = "({} -> {} : {})", .divisor = "({0} < {1} -> {1} : {0})"},
                [this](std::size_t number) { return "s." + names_.variable(number); },
                [this](const data::TypePtr& type, data::Value value) { return names_.constant(type, value); },
                [this](std::size_t number) { return locals_.at(number); }},
      scratch_(names.fresh("t")),
      recover_(names.fresh("recover")) {}

void PromelaSteps::allot_locals(const Machine::Step& step) {
    locals_.clear();
    std::map<std::string_view, std::size_t> used;
    const auto allot = [&](std::size_t local) {
        const std::string_view type = promela_type(step.locals[local], names_);
        std::vector<std::string>& members = members_[type];
        if (used[type] == members.size()) {
            members.push_back(names_.fresh(fmt::format("{}{}", type, members.size() + 1)));
        }
        locals_[local] = scratch_ + "." + members[used[type]++];
    };
    for (const data::Expr& argument : step.arguments) {
        data::for_each_use(argument, Op::local, [&](const data::Expr& local) { allot(local.value); });
    }
    std::ranges::for_each(step.prelude, allot, &kernel::Let::local);
    kernel::for_each_statement(step.body, [&](const kernel::Statement& statement) {
        if (const auto* let = std::get_if<kernel::Let>(&statement)) {
            allot(let->local);
        } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
            allot(choose->local);
        }
    });
}

void PromelaSteps::declare() {
    std::ranges::for_each(machine_.steps(), [&](const Machine::Step& step) { allot_locals(step); });
    if (!members_.empty()) {
        const std::string type = names_.fresh("Temporaries");
        lines_.put("/* These are zero between steps. */");
        lines_.open("typedef {} {{", type);
        for (const auto& [member_type, members] : members_) {
            lines_.add("{} {};", member_type, fmt::join(members, ", "));
        }
        lines_.close(fmt::format("}};\n\n{} {};\n", type, scratch_));
    }
    if (std::ranges::any_of(machine_.steps(), &Machine::Step::can_fail)) {
        lines_.put("/* A step that has had an error leads to the error state. */");
        lines_.open("inline {}() {{", recover_);
        const data::Expr has_failed =
            data::reference(machine_.model().variables, machine_.model().traits.error.value());
        write_in_pieces(kernel::Block{kernel::If{has_failed, machine_.recovery()}});
        lines_.close("}\n");
    }
}

std::string PromelaSteps::printing(const Machine::Step& step) const {
    std::string label = "printf(\"" + names_.action(step.action.value());
    for (const data::Expr& argument : step.arguments) {
        label += &argument == &step.arguments.front() ? "(\"); " : ", \"); ";
        label += fmt::format(fmt::runtime(argument.type == data::boolean_type()
                                              ? R"(if :: {} -> printf("true") :: else -> printf("false") fi)"
                                          : names_.is_numbered(argument.type) ? "printf(\"%d\", {})"
                                          : argument.op == Op::constant       ? "printf(\"{}\")"
                                                                              : "printm({})"),
                             spelling_.operand(argument));
        label += "; printf(\"";
    }
    return fmt::format("{}{}\\n\");", label, step.arguments.empty() ? "" : ")");
}

/// The guard comes first, since SPIN cannot take a step back. So it is written out for each argument that it reads.
void PromelaSteps::write_arguments(const Machine::Step& step) {
    const std::vector<Machine::Instance> instances = Machine::instances(step, machine_.whole_guard(step));
    if (instances.empty() || instances.front().locals.empty()) {
        lines_.add("{} ->", instances.empty() ? "false" : spelling_.operand(instances.front().guard));
    } else {
        lines_.put("if");
        for (const Machine::Instance& instance : instances) {
            std::string line = ":: " + spelling_.operand(instance.guard) + " ->";
            for (const auto& [local, value] : instance.locals) {
                line += fmt::format(" {} = {};", locals_.at(local), spelling_.whole(value));
            }
            lines_.put(line);
        }
        lines_.put("fi;");
    }
    for (const data::Expr& argument : step.arguments) {
        const auto is_set = [&](const auto& entry) { return std::cmp_equal(entry.first, argument.value); };
        if (argument.op != Op::local || instances.empty() || std::ranges::any_of(instances.front().locals, is_set)) {
            continue;
        }
        const data::TypePtr& type = step.locals[argument.value];
        const std::string& name = locals_.at(argument.value);
        if (names_.is_numbered(type)) {
            lines_.add("{0} = {1}; do :: {0} < {2} -> {0}++ :: break od; skip;", name, number_operand(type->low),
                       number_operand(type->high));
        } else {
            lines_.add("if :: {} = {} fi;", name, fmt::join(names_.values(type), fmt::format(" :: {} = ", name)));
        }
    }
}

void PromelaSteps::write_choice(const kernel::Choose& choose) {
    const std::string& name = locals_.at(choose.local);
    lines_.put("if");
    for (std::size_t i = 0; i < choose.options.size(); ++i) {
        lines_.add(":: {} -> {} = {};", spelling_.operand(choose.options[i]), name, i);
    }
    lines_.add(":: else -> {} = {};", name, choose.options.size());
    lines_.put("fi;");
}

void PromelaSteps::write_plain(std::span<const kernel::Statement> block) {
    const auto write_let = [&](const kernel::Statement& statement) {
        const auto& let = std::get<kernel::Let>(statement);
        lines_.add("{} = {};", locals_.at(let.local), spelling_.whole(let.value));
    };
    write_block(lines_, block, spelling_, {"if :: ({}) ->", ":: else ->", "fi;", "skip;", {}, write_let});
}

/// As `d_step`s that SPIN can take, with the choices between them.
void PromelaSteps::write_in_pieces(std::span<const kernel::Statement> block) {
    if (block.empty()) {
        lines_.put("skip;");
    }
    while (!block.empty()) {
        std::size_t count = 0;
        for (std::size_t weight = 0;
             count < block.size() && (weight += weight_of(block.subspan(count, 1))) <= heaviest;) {
            ++count;
        }
        if (count > 0) {
            lines_.open("d_step {{");
            write_plain(block.first(count));
            lines_.close("};");
        } else if (const auto* branch = std::get_if<kernel::If>(&block.front())) {
            lines_.open("if :: ({}) ->", spelling_.whole(branch->condition));
            write_in_pieces(branch->then_block);
            lines_.between(":: else ->");
            write_in_pieces(branch->else_block);
            lines_.close("fi;");
        } else {
            write_choice(std::get<kernel::Choose>(block.front()));
        }
        block = block.subspan(std::max<std::size_t>(1, count));
    }
}

void PromelaSteps::write(const Machine::Step& step) {
    const std::string origin = step.location ? " /* " + origin_of(step.location) + " */" : "";
    const bool has_label = step.action && !machine_.is_internal(step);
    allot_locals(step);
    if (locals_.empty() && !step.can_fail && (machine_.flag() || weight_of(step.body) <= heaviest)) {
        lines_.open(":: d_step {{{}", origin);
        lines_.add("{} ->", spelling_.operand(machine_.whole_guard(step)));
        if (has_label) {
            lines_.put(printing(step));
        }
        write_plain(step.body);
        lines_.close("}");
        return;
    }
    lines_.open(":: atomic {{{}", origin);
    write_arguments(step);
    if (has_label) {
        lines_.add("d_step {{ {} }};", printing(step));
    }
    kernel::Block block(step.prelude.begin(), step.prelude.end());
    block.insert(block.end(), step.body.begin(), step.body.end());
    std::ranges::transform(locals_, std::back_inserter(block), cleared, [](const auto& entry) { return entry.first; });
    write_in_pieces(block);
    if (step.can_fail) {
        lines_.add("{}();", recover_);
    }
    if (!step.epilogue.empty()) {
        write_in_pieces(step.epilogue);
    }
    lines_.close("}");
}

}  // namespace lockstep::generate
