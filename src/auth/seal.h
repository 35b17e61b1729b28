// Texts that only the holders of a key can read or make.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenet::auth {

// XChaCha20-Poly1305, in Base64::url. The key is any long, random text. The result opens only
// under the same `label`, so it cannot be moved to another place.
std::string seal(std::string_view key, std::string_view label, std::string_view text);
// Absent if the key or the label differs, or if it was altered.
std::optional<std::string> unseal(std::string_view key, std::string_view label,
                                  std::string_view sealed);

}  // namespace tenet::auth
