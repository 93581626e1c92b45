#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/count.hpp"

namespace lockstep::report {

/// A JSON object under construction. It keeps the JSON library out of all other files.
class Json {
  public:
    Json();
    Json(Json&& other) noexcept;
    Json& operator=(Json&& other) noexcept;
    ~Json();

    /// Bytes that are not UTF-8 become U+FFFD.
    Json& text(const std::string& key, std::string_view value);
    Json& texts(const std::string& key, std::span<const std::string> values);
    Json& lists(const std::string& key, const std::vector<std::vector<std::string>>& values);

    /// A number, or past 2^53 a decimal string, since many readers would round it.
    Json& count(const std::string& key, const Count& value);
    Json& flag(const std::string& key, bool value);
    Json& null(const std::string& key);
    Json& object(const std::string& key, Json value);
    Json& objects(const std::string& key, std::vector<Json> values);

    /// Adds the members of `other`.
    Json& merge(const Json& other);

    std::string dump() const;

  private:
    std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace lockstep::report
