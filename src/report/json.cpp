#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace lockstep::report {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<Value>(Value::object())) {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::text(const std::string& key, std::string_view value) {
    (*value_)[key] = value;
    return *this;
}

Json& Json::texts(const std::string& key, std::span<const std::string> values) {
    (*value_)[key] = Value::array_t(values.begin(), values.end());
    return *this;
}

Json& Json::lists(const std::string& key, const std::vector<std::vector<std::string>>& values) {
    (*value_)[key] = values;
    return *this;
}

Json& Json::count(const std::string& key, const Count& value) {
    const bool is_small = value.digits.size() <= 16 && std::stoull(value.digits) <= std::uint64_t{1} << 53;
    (*value_)[key] = is_small ? Value(std::stoull(value.digits)) : Value(value.digits);
    return *this;
}

Json& Json::flag(const std::string& key, bool value) {
    (*value_)[key] = value;
    return *this;
}

Json& Json::null(const std::string& key) {
    (*value_)[key] = nullptr;
    return *this;
}

Json& Json::object(const std::string& key, Json value) {
    (*value_)[key] = std::move(*value.value_);
    return *this;
}

Json& Json::objects(const std::string& key, std::vector<Json> values) {
    Value& array = (*value_)[key] = Value::array();
    for (Json& value : values) {
        array.push_back(std::move(*value.value_));
    }
    return *this;
}

Json& Json::merge(const Json& other) {
    value_->update(*other.value_);
    return *this;
}

std::string Json::dump() const { return value_->dump(2, ' ', false, Value::error_handler_t::replace); }

}  // namespace lockstep::report
