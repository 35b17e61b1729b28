// Makes one call with the C++ client, for tests of its connections.
// Usage: client_probe list|delete-latest NAME=VALUE...
#include <iostream>
#include <span>

#include <tenet/client.h>

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  tenet::Properties properties;
  for (const std::string& pair : std::span(arguments).subspan(1)) {
    properties[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
  }
  const auto call = [&](const tenet::Client& client) -> tenet::Status {
    const auto drop = [](const auto& /*reply*/) {};
    if (arguments.at(0) == "list") return client.subjects().map(drop);
    return client.delete_version("probe", tenet::latest_version).map(drop);
  };
  const tenet::Status status = tenet::Client::create(properties).and_then(call);
  if (status) {
    std::cout << "ok";
  } else {
    std::cout << static_cast<int>(status.error().code) << ' ' << status.error().message;
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 2;
}
