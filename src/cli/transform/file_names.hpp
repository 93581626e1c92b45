#pragma once

#include <set>
#include <string>
#include <string_view>

namespace lockstep::cli {

/// Gives out the stems of file names, made from users' names. No two are alike, even where case does not count.
class FileNames {
  public:
    std::string take(std::string_view name);

  private:
    std::set<std::string> taken_;
};

}  // namespace lockstep::cli
