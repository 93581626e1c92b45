#include "generate/names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <utf8.h>

#include <filesystem>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::generate {
namespace {

std::string for_comment(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return !absl::ascii_isalnum(c) && std::string_view("._- ").find(c) == std::string::npos; },
        '_');
    return text;
}

}  // namespace

std::string as_identifier(std::string_view name) {
    std::string identifier;
    for (const char32_t c : utf8::utf8to32(printable(name))) {
        if (c > 127) {
            identifier += fmt::format("u{:04X}", static_cast<std::uint32_t>(c));
        } else if (absl::ascii_isalnum(c)) {
            identifier += static_cast<char>(c);
        } else if (!identifier.ends_with('_')) {
            identifier += '_';
        }
    }
    return !identifier.empty() && absl::ascii_isalpha(identifier.front()) ? identifier : "x" + identifier;
}

std::string origin_of(const Location& location) {
    return !location ? "the command line"
                     : fmt::format("{}:{}", for_comment(std::filesystem::path(location.source->name()).filename()),
                                   location.position().line);
}

std::string banner_of(const Job& job) {
    return fmt::format("{} from the model '{}'. Change the model, not this file.", banner_start, for_comment(job.name));
}

std::vector<std::vector<data::Value>> all_arguments(const kernel::Action& action) {
    std::vector<std::vector<data::Value>> all(1);
    for (const data::TypePtr& type : action.parameters) {
        for (const std::vector<data::Value>& start : std::exchange(all, {})) {
            for (data::Value value = type->low; value <= type->high; ++value) {
                all.emplace_back(start).push_back(value);
            }
        }
    }
    return all;
}

Names::Names(const kernel::Model& model, const Reserved& reserved)
    : has_reserved_shape_(reserved.has_shape),
      taken_(absl::StrSplit(std::string(reserved.words), ' ', absl::SkipEmpty())) {
    types_[data::boolean_type().get()] = {"Bool", "false", "true"};
    for (const data::Variable& variable : model.variables) {
        variables_.push_back(variable.name);
        add_type(variable.type);
    }
    for (const kernel::Action& action : model.actions) {
        actions_.push_back(action.name);
        std::ranges::for_each(action.parameters, [&](const data::TypePtr& type) { add_type(type); });
    }
    for (const kernel::Command& command : model.commands) {
        add_types(command.guard);
        add_types(command.body);
    }

    // Labels go first, and the names that can stay go before those that cannot.
    std::vector<std::string*> to_change;
    const auto keep = [&](std::span<std::string> names) {
        for (std::string& name : names) {
            checkpoint();
            if (name != as_identifier(name) || !is_free(name)) {
                to_change.push_back(&name);
            } else {
                taken_.insert(name);
            }
        }
    };
    keep(actions_);
    std::ranges::for_each(enumerations_, [&](const data::TypePtr& type) { keep(types_.at(type.get())); });
    keep(variables_);
    for (std::string* name : to_change) {
        *name = fresh(*name);
    }
    restore_labels(model);
}

bool Names::is_free(const std::string& name) const {
    return !taken_.contains(name) && (has_reserved_shape_ == nullptr || !has_reserved_shape_(name));
}

std::string Names::fresh(std::string_view wanted) {
    std::string stem = as_identifier(wanted);
    stem.insert(0, has_reserved_shape_ != nullptr && has_reserved_shape_(stem) ? "x" : "");
    std::string name = stem;
    stem += stem.ends_with('_') ? "" : "_";
    for (std::size_t number = 1; !taken_.insert(name).second; ++number) {
        checkpoint();
        name = stem + (number == 1 ? "" : std::to_string(number));
    }
    return name;
}

void Names::add_type(const data::TypePtr& type) {
    if (const auto [entry, is_new] = types_.try_emplace(type.get(), type->names); is_new) {
        entry->second.insert(entry->second.begin(), type->name);
        enumerations_.push_back(type);
    }
}

void Names::add_types(const data::Expr& expr) {
    add_type(expr.type);
    std::ranges::for_each(expr.operands, [&](const data::Expr& operand) { add_types(operand); });
}

void Names::add_types(const kernel::Block& block) {
    for (const kernel::Statement& statement : block) {
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            add_types(assign->value);
        } else if (const auto* choice = std::get_if<kernel::If>(&statement)) {
            add_types(choice->condition);
            add_types(choice->then_block);
            add_types(choice->else_block);
        } else {
            for (const data::Expr& argument : kernel::expressions_of(statement)) {
                add_types(argument);
            }
        }
    }
}

void Names::restore_labels(const kernel::Model& model) {
    for (std::size_t number = 0; number < model.actions.size(); ++number) {
        const kernel::Action& declared = model.actions[number];
        for (const std::vector<data::Value>& arguments : all_arguments(declared)) {
            std::vector<std::string> ours;
            std::vector<std::string> theirs;
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                ours.push_back(declared.parameters[i]->spell(arguments[i]));
                theirs.push_back(value(declared.parameters[i], arguments[i]));
            }
            if (ours != theirs || declared.name != action(number)) {
                restoration_.renamed[lts::spell_label(action(number), theirs)] = lts::spell_label(declared.name, ours);
            }
        }
    }
}

}  // namespace lockstep::generate
