// Checks a schema against earlier ones and explains the verdict, with no registry.
#pragma once

#include <span>

#include "explain/report.h"
#include "format/source.h"

namespace tenet::explain {

struct Document {
  Format format = Format::avro;
  Source source;
  std::optional<int32_t> version;
};

struct Options {
  api::Level level = api::Level::backward;
  Policy policy = Policy::strict;
  Limits limits;
};

// `earlier` is newest first; a level that is not transitive uses only the first. It fails if a
// schema is invalid or the check passes its limit, but never for want of time to explain.
Result<Report> compare(const Document& fresh, std::span<const Document> earlier,
                       const Options& options);

}  // namespace tenet::explain
