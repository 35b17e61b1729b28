// Protobuf files, as text and as descriptors: canonical text, compatibility and explanations.
// The input is a SchemaPair. If more follows, that is a FileDescriptorProto.
#include "auth/secret.h"
#include "fuzz/expect.h"
#include "fuzz/schemas.h"
#include "fuzz/targets.h"

namespace tenet::fuzz {

void protobuf_schemas(std::string_view input) {
  Parts parts(input);
  const SchemaPair pair(Format::protobuf, parts);
  pair.check_texts();
  pair.check_evolution();

  if (pair.is_strictly_valid() && input.size() % 2 == 0) {
    if (const Result<std::string> serialized = pair.newer()->formatted_text("serialized")) {
      expect_ok(pair.parse(*serialized), "a written descriptor is read");
    }
    if (const Result<std::string> plain = pair.newer()->formatted_text("ignore_extensions")) {
      expect_ok(pair.parse(*plain), "a file without its extensions parses");
    }
  }
  if (parts.empty()) return;
  const std::string encoded =
      fmt::format("{}{}", part_separator, auth::to_base64(parts.rest(), auth::Base64::standard));
  Parts descriptor(encoded);
  SchemaPair(Format::protobuf, descriptor).check_texts();
}

}  // namespace tenet::fuzz
