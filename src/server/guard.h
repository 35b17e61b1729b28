// Keeps web pages of other origins from reading or changing the registry through a browser.
#pragma once

#include "server/node.h"

namespace tenet::server {

// Adds the CORS headers of an allowed origin to `response`.
Status check_host_and_origin(const Node& node, const http::Request& request,
                             http::Response& response);

}  // namespace tenet::server
