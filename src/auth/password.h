// Passwords, and the Argon2id verifiers that are stored in their place.
#pragma once

#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::auth {

// 32 letters and digits: clients disagree on how a URL carries any other character.
std::string generate_password();

// These take about 25 ms and 19 MiB, so never call them on an I/O thread or the writer.
Result<std::string> make_verifier(std::string_view password);
// No password matches an empty verifier, and finding that out takes the usual time.
bool matches(const std::string& verifier, std::string_view password);

}  // namespace tenet::auth
