#include "generate/names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <utf8.h>

#include <filesystem>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "generate/shape.hpp"
#include "generate/spelling.hpp"

namespace lockstep::generate {
namespace {

std::string for_comment(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return !absl::ascii_isalnum(c) && std::string_view("._- ").find(c) == std::string::npos; },
        '_');
    return text;
}

/// A machine that is lowered twice has two objects for each of its enumerations of states.
auto find_twin(const std::vector<data::TypePtr>& enumerations, const data::Type& type) {
    return std::ranges::find_if(enumerations, [&](const data::TypePtr& other) {
        return other->name == type.name && other->names == type.names;
    });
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

std::string remark_on(std::string_view name) {
    std::string text(name);
    std::ranges::replace_if(
        text,
        [](char c) { return !absl::ascii_isalnum(c) && std::string_view("._- []{}:,").find(c) == std::string::npos; },
        '_');
    return text;
}

std::string banner_of(const Job& job) {
    return fmt::format("{} from the model '{}'. Change the model, not this file.", banner_start, for_comment(job.name));
}

Names::Names(const kernel::Model& model, const Reserved& reserved, std::span<const data::Expr> further)
    : has_reserved_shape_(reserved.has_shape),
      values_left_(reserved.most_values),
      taken_(absl::StrSplit(std::string(reserved.words), ' ', absl::SkipEmpty())) {
    types_[data::boolean_type().get()] = {"Bool", "false", "true"};
    for (const data::Variable& variable : model.variables) {
        variables_.push_back(variable.name);
        add_type(variable.type);
    }
    std::vector<data::TypePtr> in_labels;
    for (const kernel::Action& action : model.actions) {
        actions_.push_back(action.name);
        std::ranges::copy(action.parameters, std::back_inserter(in_labels));
    }
    std::ranges::for_each(in_labels, [&](const data::TypePtr& type) { add_type(type); });
    const auto add_type_of = [&](const data::Expr& expr) { add_type(expr.type); };
    for (const kernel::Command& command : model.commands) {
        for_each_part(command, add_type_of);
    }
    std::ranges::for_each(further,
                          [&](const data::Expr& expr) { data::for_each_use(expr, data::Op::constant, add_type_of); });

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
    for (std::size_t i = 0; i < actions_.size(); ++i) {
        if (model.actions[i].direction == lts::Direction::internal) {
            taken_.insert(actions_[i]);  // each target has its own way to say `tau`
        } else {
            keep({&actions_[i], 1});
        }
    }
    for (const bool is_in_label : {true, false}) {
        for (const data::TypePtr& type : enumerations_) {
            if ((std::ranges::find(in_labels, type) != in_labels.end()) == is_in_label) {
                keep(types_.at(type.get()));
            }
        }
    }
    keep(variables_);
    for (std::string* name : to_change) {
        *name = fresh(*name);
    }
    for (auto& [type, names] : types_) {
        if (const auto twin = find_twin(enumerations_, *type); twin != enumerations_.end() && twin->get() != type) {
            names = types_.at(twin->get());
        }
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
    while (!taken_.insert(name).second) {
        checkpoint();
        const std::size_t number = ++suffixes_[stem];
        name = stem + (number == 1 ? "" : std::to_string(number));
    }
    return name;
}

std::string Names::constant(const data::TypePtr& type, data::Value value) const {
    return is_numbered(type) ? number_operand(value) : this->value(type, value);
}

void Names::add_type(const data::TypePtr& type) {
    if (!type->is_integer() && is_numbered(type) && type->size() <= values_left_) {
        values_left_ -= type->size();
        std::vector<std::string>& names = types_[type.get()] = type->names;
        names.insert(names.begin(), type->name);
        if (find_twin(enumerations_, *type) == enumerations_.end()) {
            enumerations_.push_back(type);
        }
    }
}

void Names::restore_labels(const kernel::Model& model) {
    const auto is_kept = [&](const data::TypePtr& type) {
        return type->is_integer() || (!is_numbered(type) && std::ranges::equal(values(type), type->names));
    };
    for (std::size_t number = 0; number < model.actions.size(); ++number) {
        const kernel::Action& declared = model.actions[number];
        if (declared.name == action(number) && std::ranges::all_of(declared.parameters, is_kept)) {
            continue;
        }
        for (const data::Cells& arguments : data::all_tuples(declared.parameters)) {
            std::vector<std::string> ours;
            std::vector<std::string> theirs;
            for (std::size_t i = 0; const data::TypePtr& type : declared.parameters) {
                ours.push_back(type->spell(arguments[i]));
                theirs.push_back(is_numbered(type) ? std::to_string(arguments[i]) : value(type, arguments[i]));
                ++i;
            }
            if (ours != theirs || declared.name != action(number)) {
                restoration_.renamed[lts::spell_label(action(number), theirs)] = lts::spell_label(declared.name, ours);
            }
        }
    }
}

}  // namespace lockstep::generate
