#include "cli/saved_login.h"

#include <cstdlib>
#include <filesystem>

#include <unistd.h>

#include "api/codec.h"
#include "base/private_file.h"
#include "cli/input.h"
#include "json/parse.h"

namespace tenet::api {

constexpr auto members_of(Of<cli::SavedLogin>) {
  using cli::SavedLogin;
  return std::tuple{Member{"url", &SavedLogin::url}, Member{"registry", &SavedLogin::registry},
                    Member{"kafka", &SavedLogin::kafka}};
}

}  // namespace tenet::api

namespace tenet::cli {

std::string logins_path() {
  for (const auto& [variable, rest] : {std::pair("XDG_CONFIG_HOME", "/tenet/logins.json"),
                                       std::pair("HOME", "/.config/tenet/logins.json")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder == '/') return std::string(folder) + rest;
  }
  return {};
}

Result<std::vector<SavedLogin>> read_logins() {
  const std::string path = logins_path();
  if (access(path.c_str(), F_OK) != 0) return std::vector<SavedLogin>();
  TENET_ASSIGN(const std::string text, read_text(path));
  auto logins = json::parse(text).and_then(api::read_as<std::vector<SavedLogin>>);
  if (logins) return logins;
  // The cause is left out, since it could quote a password.
  return fail(Code::io_failed, "{} is damaged. Remove it with `tenet logout --all`", path);
}

Status write_logins(const std::vector<SavedLogin>& logins) {
  const std::filesystem::path path = logins_path();
  if (path.empty()) return fail(Code::io_failed, "Neither HOME nor XDG_CONFIG_HOME names a folder");
  const auto cannot_write = [&](int error) {
    return fail(Code::io_failed, "Cannot write {}: {}", path.string(),
                std::generic_category().message(error));
  };
  std::error_code error;
  if (logins.empty()) {
    std::filesystem::remove(path, error);
    return error ? cannot_write(error.value()) : Status();
  }
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) return cannot_write(error.value());
  return write_private_file(path, api::to_json(logins) + '\n');
}

}  // namespace tenet::cli
