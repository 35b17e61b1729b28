#include "cli/transfer/options.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"

namespace tenet::cli {

registry::ImportOptions TransferOptions::chosen_for_backup(int64_t made_ms) const {
  constexpr int64_t ids_a_minute = 100;
  constexpr int64_t most_added = 100'000'000;
  registry::ImportOptions options = chosen_;
  if (is_gap_given_ || made_ms <= 0) return options;
  const int64_t age = (wall_time_ms() - made_ms) / 60'000;
  options.id_gap += static_cast<int32_t>(std::clamp<int64_t>(age * ids_a_minute, 0, most_added));
  return options;
}

TransferOptions::TransferOptions(Options& options) {
  options.add({"id-gap", "N",
               "IDs to leave unused after the highest of each context. For a backup, the "
               "default grows by 100 for each minute of its age",
               std::to_string(chosen_.id_gap), [this](std::string_view text) -> Status {
                 is_gap_given_ = true;
                 chosen_.id_gap = parse_integer<int32_t>(text).value_or(-1);
                 if (chosen_.id_gap >= 0) return {};
                 return fail(Code::invalid_setting, "'{}' is not a number from 0 to {}", text,
                             INT32_MAX);
               }});
  options.add({"keep-existing", "",
               "Where the target has other settings, keep them instead of stopping", "",
               [this](std::string_view text) -> Status {
                 TENET_ASSIGN(const bool keeps, parse_switch(text));
                 chosen_.existing = keeps ? registry::Existing::keep : registry::Existing::refuse;
                 return {};
               }});
  options.add_switch(
      "release", only_releases_,
      "Copy nothing: give up an unfinished run, so that the target takes writes again");
}

}  // namespace tenet::cli
