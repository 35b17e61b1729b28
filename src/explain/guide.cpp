#include "explain/guide.h"

namespace tenet::explain {

const Guide& guide_of(Format format) {
  if (format == Format::avro) return avro_guide();
  return format == Format::json ? json_guide() : protobuf_guide();
}

}  // namespace tenet::explain
