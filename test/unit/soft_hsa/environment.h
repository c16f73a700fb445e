// The variables that choose a GPU, set for one scope whatever the test was started with.
#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace headroom::test {

using Variables = std::map<std::string, std::string>;

class Environment {
public:
  explicit Environment(const Variables &Settings) {
    clear();
    for (const auto &[Name, Value] : Settings)
      setenv(Name.c_str(), Value.c_str(), /*replace=*/1);
  }
  Environment(const Environment &) = delete;
  ~Environment() { clear(); }

private:
  static void clear() {
    for (const char *Name :
         {"HEADROOM_GPU", "HEADROOM_INJECT", "HSA_XNACK", "ROCR_VISIBLE_DEVICES", "ROCM_PATH"})
      unsetenv(Name);
  }
};

} // namespace headroom::test
