// The options of `tenet serve` for TLS and sign-in.
#pragma once

#include "cli/options.h"
#include "server/settings.h"
#include "server/signin/settings.h"

namespace tenet::cli {

class AccessOptions {
 public:
  AccessOptions(Options& options, server::Settings& settings);
  AccessOptions(const AccessOptions&) = delete;
  AccessOptions& operator=(const AccessOptions&) = delete;

  // After parsing: checks that the options agree, and puts them in the settings. `advertised_url`
  // may be empty.
  Status apply(std::string_view advertised_url);
  // Once the server has stopped: a failure if it asked for that itself.
  [[nodiscard]] const Status& outcome() const { return outcome_; }

 private:
  server::Settings& settings_;
  server::AccessSettings access_;
  std::string password_file_;
  std::vector<std::string> proxies_;
  Status outcome_;
};

}  // namespace tenet::cli
