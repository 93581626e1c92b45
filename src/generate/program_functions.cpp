#include "generate/program_functions.hpp"

#include <set>

#include "data/terms.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {

using data::Expr;
using data::Op;

ProgramFunctions::ProgramFunctions(Program& program, Lines& lines)
    : program_(program), model_(program.model), lines_(lines) {
    spelling_.variable = [this](std::size_t number) { return field("state") + "." + program_.names.variable(number); };
    spelling_.constant = [this](const data::TypePtr& type, data::Value value) {
        return program_.constant(type, value);
    };
    spelling_.local = [this](std::size_t number) { return locals_[number]; };
    spelling_.special = [this](const Expr& expr) -> std::optional<std::string> {
        const auto is_wide = [](const Expr& part) { return !fits_32_bits(*widest_range(part)); };
        if (expr.op < Op::add || expr.op > Op::multiply || !is_wide(expr)) {
            return foregone_conclusion(expr);
        }
        return spelling_.applied(
            expr, {program_.cast("int64_t", spelling_.operand(expr.operands[0])), spelling_.operand(expr.operands[1])});
    };
    std::set<std::size_t> sent;
    std::ranges::for_each(model_.initial_outputs, [&](const kernel::Emit& emit) { sent.insert(emit.action); });
    std::vector<std::size_t> counts(model_.actions.size());
    for (const kernel::Command& command : model_.commands) {
        const std::string name = as_identifier(program_.names.action(command.action) + "_");
        commands_.push_back(program_.names.fresh(name + std::to_string(++counts[command.action])));
        while (spare_locals_.size() < command.locals.size()) {
            spare_locals_.push_back(program_.names.fresh(fmt::format("v{}", spare_locals_.size() + 1)));
        }
        kernel::for_each_statement(command.body, [&](const kernel::Statement& statement) {
            const auto* emit = std::get_if<kernel::Emit>(&statement);
            if (!command.is_optional && (emit != nullptr || std::holds_alternative<kernel::Fail>(statement))) {
                sent.insert(emit != nullptr ? emit->action : kernel::error_action(model_));
            }
        });
    }
    for (const std::size_t action : sent) {
        posts_[action] = program_.names.fresh("post_" + program_.names.action(action));
    }
}

std::string ProgramFunctions::field(std::string_view name) const {
    return program_.is_c ? fmt::format("self->{}", name) : fmt::format("{}_", name);
}

std::string ProgramFunctions::call(std::string_view name, std::vector<std::string> arguments) const {
    if (program_.is_c) {
        arguments.insert(arguments.begin(), "self");
    }
    return fmt::format("{}({})", program_.exported(name), fmt::join(arguments, ", "));
}

std::string ProgramFunctions::heading(std::string_view result, std::string_view name,
                                      std::vector<std::string> parameters) const {
    if (program_.is_c) {
        parameters.insert(parameters.begin(), program_.exported("controller") + " *self");
    }
    return fmt::format("{} {}({})", result, program_.exported(name), fmt::join(parameters, ", "));
}

void ProgramFunctions::open_private(std::string_view result, std::string_view name,
                                    std::vector<std::string> parameters) {
    lines_.open("{}{} {{", program_.is_c ? "static " : "", heading(result, name, std::move(parameters)));
}

void ProgramFunctions::return_if(const std::string& condition, std::string_view result) {
    lines_.open("if ({}) {{", condition);
    lines_.add("return {};", result);
    lines_.close("}");
}

/// The condition that takes the first of an action's commands that is enabled.
std::string ProgramFunctions::any_command(std::size_t action, const std::vector<std::string>& arguments) const {
    std::string calls;
    for (std::size_t i = 0, count = 0; i < model_.commands.size(); ++i) {
        if (model_.commands[i].action == action && !model_.commands[i].is_optional) {
            calls += count == 0 ? "" : count % 3 == 0 ? "\n              || " : " || ";
            calls += call(commands_[i], arguments);
            ++count;
        }
    }
    return calls.empty() ? "false" : "(" + calls + ")";
}

void ProgramFunctions::write_post(std::size_t action) {
    open_private("void", posts_.at(action), program_.parameters(action));
    lines_.open("if ({} < {}) {{", field("count"), std::max<std::size_t>(1, kernel::most_pending(model_)));
    for (std::size_t i = 0; i < model_.actions[action].parameters.size(); ++i) {
        lines_.add("{}[{}].arguments[{}] = {};", field("pending"), field("count"), i,
                   program_.cast("int64_t", program_.arguments[i]));
    }
    lines_.add("{}[{}++].kind = {};", field("pending"), field("count"), action);
    lines_.close("}");
    lines_.close("}\n");
}

void ProgramFunctions::write_deliver() {
    lines_.put("/* Hands over the outputs of a step, now that it can no longer have an error. */");
    open_private("void", "deliver");
    lines_.open("for (unsigned nth = 0; nth < {}; ++nth) {{", field("count"));
    for (const auto& [action, post] : posts_) {
        std::vector<std::string> arguments(program_.is_c ? 1 : 0, field("context"));
        for (std::size_t i = 0; const data::TypePtr& type : model_.actions[action].parameters) {
            arguments.push_back(
                program_.cast(program_.type(type), fmt::format("{}[nth].arguments[{}]", field("pending"), i++)));
        }
        const std::string receiver = field("outputs") + "->" + program_.names.action(action);
        lines_.open("if ({}[nth].kind == {}{}) {{", field("pending"), action, program_.is_c ? " && " + receiver : "");
        lines_.add("{}({});", receiver, fmt::join(arguments, ", "));
        lines_.close("}");
    }
    lines_.close("}");
    lines_.add("{} = 0;", field("count"));
    lines_.close("}\n");
}

void ProgramFunctions::write_restart() {
    open_private("void", "restart");
    for (std::size_t i = 0; i < model_.variables.size(); ++i) {
        lines_.add("{} = {};", spelling_.variable(i), program_.constant(model_.variables[i].type, model_.initial[i]));
    }
    lines_.add("{} = 0;", field("count"));
    lines_.close("}\n");
    if (model_.traits.error && posts_.contains(kernel::error_action(model_))) {
        open_private("bool", "fail", {"const char *fault"});
        lines_.add("{};", call("restart"));
        lines_.add("{} = true;", spelling_.variable(*model_.traits.error));
        lines_.add("{} = fault;", field("fault"));
        write_emit({kernel::error_action(model_)});
        lines_.put("return true;");
        lines_.close("}\n");
    }
}

void ProgramFunctions::write_emit(const kernel::Emit& emit) {
    lines_.add("{};", call(posts_.at(emit.action), spelling_.list(emit.arguments)));
}

void ProgramFunctions::write_statement(const kernel::Command& command, const kernel::Statement& statement) {
    if (const auto* let = std::get_if<kernel::Let>(&statement)) {
        lines_.add("const {} {} = {};", program_.type(command.locals[let->local]), locals_[let->local],
                   spelling_.whole(let->value));
    } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
        lines_.open("const int32_t {} = /* the first option */", locals_[choose->local]);
        for (std::size_t i = 0; i < choose->options.size(); ++i) {
            lines_.add("{} ? {} :", spelling_.operand(choose->options[i]), i);
        }
        lines_.add("{};", choose->options.size());
        lines_.close();
    } else {
        const auto& fail = std::get<kernel::Fail>(statement);
        const std::string place = fail.location ? origin_of(fail.location) + ": " : "";
        lines_.add("return {};", call("fail", {string_literal(place + fail.message.substr(0, 1000))}));
    }
}

void ProgramFunctions::write_command(std::size_t number) {
    const kernel::Command& command = model_.commands[number];
    if (command.location) {
        lines_.add("/* {} */", origin_of(command.location));
    }
    open_private("bool", commands_[number], program_.parameters(command.action));
    locals_.assign(spare_locals_.begin(), spare_locals_.begin() + std::ssize(command.locals));
    for (std::size_t i = 0; i < command.arguments.size(); ++i) {
        if (command.arguments[i].op == Op::local) {
            locals_[command.arguments[i].value] = program_.arguments[i];
        } else {
            return_if(program_.arguments[i] + " != " + spelling_.operand(command.arguments[i]), "false");
        }
    }
    std::ranges::for_each(command.prelude, [&](const kernel::Let& let) { write_statement(command, let); });
    return_if("!" + spelling_.operand(command.guard), "false");
    write_block(lines_, command.body, spelling_,
                {.emit = [&](const kernel::Emit& emit) { write_emit(emit); },
                 .other = [&](const kernel::Statement& statement) { write_statement(command, statement); }});
    lines_.put("return true;");
    lines_.close("}\n");
}

void ProgramFunctions::write_private() {
    std::ranges::for_each(posts_, [&](const auto& post) { write_post(post.first); });
    write_deliver();
    write_restart();
    lines_.put("/* Each of the steps below returns false, and does nothing, if it is not enabled. */\n");
    for (std::size_t number = 0; number < model_.commands.size(); ++number) {
        if (!model_.commands[number].is_optional) {
            write_command(number);
        }
    }
}

void ProgramFunctions::write_init() {
    if (program_.is_c) {
        lines_.put("self->outputs = outputs;");
        lines_.put("self->context = context;");
    }
    lines_.add("{} = {};", field("fault"), program_.is_c ? "0" : "nullptr");
    lines_.add("{};", call("restart"));
    std::ranges::for_each(model_.initial_outputs, [&](const kernel::Emit& emit) { write_emit(emit); });
    lines_.add("return {};", call("settle"));
}

void ProgramFunctions::write_settle() {
    const std::vector<std::size_t> internal = program_.actions(lts::Direction::internal);
    lines_.add("{};", call("deliver"));
    lines_.add("{} = false;", field("is_busy"));
    lines_.open("for (long nth = 0; nth < {}; ++nth) {{", step_limit_macro);
    return_if("!" + (internal.empty() ? "false" : any_command(internal.front(), {})),
              fmt::format("{} ? {} : {}", field("fault"), program_.status("failed"), program_.status("at_rest")));
    lines_.add("{};", call("deliver"));
    lines_.close("}");
    lines_.add("{} = true;", field("is_busy"));
    lines_.add("return {} ? {} : {};", field("fault"), program_.status("failed"), program_.status("busy"));
}

void ProgramFunctions::write_input(std::size_t action) {
    const std::string refusal =
        fmt::format("{} ? {} : {}", field("fault"), program_.status("failed"), program_.status("refused"));
    const std::vector<data::TypePtr>& types = model_.actions[action].parameters;
    const std::vector<std::string> arguments(program_.arguments.begin(),
                                             program_.arguments.begin() + std::ssize(types));
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i] != data::boolean_type()) {
            return_if(fmt::format("{0} < {1} || {0} > {2}",
                                  types[i]->is_integer() ? arguments[i] : program_.cast("int64_t", arguments[i]),
                                  types[i]->low, types[i]->high),
                      refusal);
        }
    }
    return_if("!" + any_command(action, arguments), refusal);
    lines_.add("return {};", call("settle"));
}

void ProgramFunctions::write_elapse() {
    const std::size_t action =
        std::ranges::find(model_.actions, "elapse", &kernel::Action::name) - model_.actions.begin();
    std::set<std::string> unchanged;
    for (const kernel::Command& command : model_.commands) {
        kernel::for_each_statement(command.body, [&](const kernel::Statement& statement) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement); assign && command.action == action) {
                unchanged.insert(fmt::format("earlier.{} == {}", program_.names.variable(assign->variable),
                                             spelling_.variable(assign->variable)));
            }
        });
    }
    lines_.put("bool is_settled = true;");
    lines_.open("while (milliseconds > 0 || !is_settled) {{");
    lines_.add("const {} earlier = {};", program_.exported(program_.is_c ? "state" : "State"), field("state"));
    lines_.open("if (milliseconds > 0 && {}) {{", any_command(action, {"1"}));
    lines_.add("const bool is_timeless = {};",
               unchanged.empty() ? "true" : fmt::format("{}", fmt::join(unchanged, " && ")));
    lines_.put("milliseconds = is_timeless ? 0 : milliseconds - 1;");
    lines_.put("is_settled = false;");
    lines_.between("} else if (is_settled) {");
    lines_.put("break; /* time cannot pass here */");
    lines_.between("} else {");
    lines_.add("{}; /* a timer is due, or the time is up */", call("settle"));
    lines_.put("is_settled = true;");
    lines_.close("}");
    lines_.close("}");
    lines_.add("return {} ? {} : {} ? {} : {};", field("fault"), program_.status("failed"), field("is_busy"),
               program_.status("busy"), program_.status("at_rest"));
}

std::vector<ProgramFunctions::Function> ProgramFunctions::public_functions() {
    std::vector<Function> all{
        {"Goes to the initial state, and runs from there.", "init", {}, [this] { write_init(); }},
        {"Goes on after a call that ended busy.", "settle", {}, [this] { write_settle(); }},
    };
    if (program_.is_c) {
        all.front().parameters = {"const " + program_.exported("outputs") + " *outputs", "void *context"};
    }
    if (model_.traits.tick) {
        all.push_back({"Moves the clock on, a millisecond at a time while a timer runs.",
                       "elapse",
                       {"uint64_t milliseconds"},
                       [this] { write_elapse(); }});
    }
    for (const std::size_t action : program_.actions(lts::Direction::input)) {
        all.push_back({"The input " + remark_on(model_.actions[action].name), program_.names.action(action),
                       program_.parameters(action), [this, action] { write_input(action); }});
    }
    return all;
}

void ProgramFunctions::write_prototypes() {
    for (const Function& function : public_functions()) {
        lines_.add("/* {} */", function.remark);
        lines_.add("{};\n", heading(program_.status({}), function.name, function.parameters));
    }
}

void ProgramFunctions::write_public() {
    for (const Function& function : public_functions()) {
        if (!program_.is_c) {
            lines_.add("/* {} */", function.remark);
        }
        lines_.open("{} {{", heading(program_.status({}), function.name, function.parameters));
        function.write_body();
        lines_.close("}\n");
    }
}

}  // namespace lockstep::generate
