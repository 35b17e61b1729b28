// A command's options and arguments, each declared once.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "cli/command.h"

namespace tenet::cli {

class Options {
 public:
  // Where the options of a command may be given.
  enum class Sources {
    flags,
    // A flag (`--max-fields`), a variable (TENET_MAX_FIELDS) and a key in `--config FILE`, in that
    // order of precedence.
    flags_variables_and_file,
  };

  using Setter = std::function<Status(std::string_view)>;

  struct Setting {
    std::string name;
    std::string value_name;  // Empty for a switch.
    std::string help;
    std::string shown_default;
    Setter set;

    std::vector<std::string> other_names;
    std::string bare_value;
    bool is_positional = false;
    bool is_required = false;
    bool is_variable = false;
    bool repeats = false;

    // Another spelling, without dashes. One letter makes a short option.
    Setting& also(std::string other_name);
    // The value may be left out, and is then this one.
    Setting& if_bare(std::string value);
    // Given by position, in the order of declaration, and shown by its value name.
    Setting& positional();
    Setting& required();
    // `set` is called for each use. Otherwise the last use counts.
    Setting& repeatable();
  };

  // `command` is what follows `tenet`: "serve", "topic create".
  Options(std::string command, std::string description, Sources sources = Sources::flags)
      : command_(std::move(command)), description_(std::move(description)), sources_(sources) {}

  // Setters run in the order of declaration.
  Setting& add(Setting setting);
  // For each of these, the target's present value is the default.
  Setting& add_switch(std::string name, bool& target, std::string help);
  Setting& add_text(std::string name, std::string value_name, std::string& target,
                    std::string help);
  Setting& add_choice(std::string name, std::vector<std::string> choices, std::string& target,
                      std::string help);
  // Items are separated by commas.
  Setting& add_list(std::string name, std::string value_name, std::vector<std::string>& target,
                    std::string help);
  // One item for each use, taken as it is.
  Setting& add_repeated(std::string name, std::string value_name, std::vector<std::string>& target,
                        std::string help);
  // A whole number from 1 to `most`; a target of 0 has no default. If the name ends in "bytes" it
  // may have a unit: 8MiB.
  Setting& add_number(std::string name, size_t& target, size_t most, std::string help);

  // A command line for the end of the help.
  void add_example(std::string example) { examples_.push_back(std::move(example)); }

  // Returns how to exit if the command should not run, having printed the help or the error.
  std::optional<Exit> parse(Arguments arguments);

 private:
  [[nodiscard]] std::string footer() const;

  std::string command_;
  std::string description_;
  Sources sources_;
  std::deque<Setting> settings_;
  std::vector<std::string> examples_;
};

// "true" or "1", "false" or "0", in any case.
Result<bool> parse_switch(std::string_view text);

}  // namespace tenet::cli
