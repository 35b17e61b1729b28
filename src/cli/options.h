// A command's settings. Each is declared once, and is then a flag (`--max-fields`), a variable
// (TENET_MAX_FIELDS) and a key in `--config FILE`, in that order of precedence.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "cli/command.h"

namespace tenet::cli {

class Options {
 public:
  struct Setting {
    std::string name;
    std::string value_name;  // Empty for a switch.
    std::string help;
    std::string shown_default;
    std::function<Status(std::string_view)> set;
  };

  Options(std::string command, std::string description)
      : command_(std::move(command)), description_(std::move(description)) {}

  void add(Setting setting) { settings_.push_back(std::move(setting)); }
  // For each of these, the target's present value is the default.
  void add_switch(std::string name, bool& target, std::string help);
  void add_text(std::string name, std::string value_name, std::string& target, std::string help);
  void add_list(std::string name, std::string value_name, std::vector<std::string>& target,
                std::string help);
  // A whole number from 1 to `most`. If the name ends in "bytes" it may have a unit: 8MiB.
  void add_number(std::string name, size_t& target, size_t most, std::string help);

  // Returns how to exit if the command should not run, having printed the help or the error.
  std::optional<Exit> parse(Arguments arguments);

 private:
  std::string command_;
  std::string description_;
  std::vector<Setting> settings_;
};

}  // namespace tenet::cli
