// A compatibility report, and schemas, as people read them.
#pragma once

#include <tenet/schema.h>

#include "explain/report.h"

namespace tenet::cli {

// Each returns whole lines, and starts every one with `indent`.
std::string problems_text(const explain::Report& report, std::string_view indent);
std::string changes_text(const std::vector<explain::Change>& changes, std::string_view indent);

// The verdict, the problems, the changes and the corrected schema.
std::string report_text(const explain::Report& report, Format format);

// Prints that, or the report's JSON. Fails afterwards if the verdict is incompatible.
Status print_report(const explain::Report& report, Format format, bool as_json);

// Indented if it is JSON on one line. It ends with a line feed.
std::string definition_text(std::string_view schema, Format format);

// "1 version", "2 versions"
std::string counted(size_t count, std::string_view noun);

}  // namespace tenet::cli
