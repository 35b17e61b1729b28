-- The one wrk script, for Tenet, baselines and peers alike. See wrk.py for its settings.
-- Each line of the request file is METHOD, path, body and Authorization, separated by tabs.

local settings = {}
local threads = {}

-- Globals, so that done() can read them from the thread.
built, rejected, distinct_ids, first_rejected = 0, 0, 0, ""

local function format(method, path, body, authorization)
  local headers = { Authorization = authorization ~= "" and authorization or nil }
  if body == "" then return wrk.format(method, settings.prefix .. path, headers) end
  headers["Content-Type"] = "application/vnd.schemaregistry.v1+json"
  return wrk.format(method, settings.prefix .. path, headers, body)
end

-- Every request is built before the clock starts.
local function cycle(lines)
  local requests = {}
  for index, line in ipairs(lines) do requests[index] = format(unpack(line)) end
  local count, index = #requests, 0
  return function()
    index = index % count + 1
    return requests[index]
  end
end

-- Fills @N@ with a number that is never repeated, and @S@ with that number modulo `subjects`.
local function numbered(method, path, body)
  local first, subjects = tonumber(settings.first), tonumber(settings.subjects)
  local pieces = {}
  for piece in (body .. "@N@"):gmatch("(.-)@N@") do pieces[#pieces + 1] = piece end
  return function()
    local n = first + built
    built = built + 1
    local marks = { N = string.format("%d", n), S = string.format("%d", n % subjects) }
    return format(method, (path:gsub("@(%u)@", marks)), table.concat(pieces, marks.N))
  end
end

local function announce(line)
  io.write(line, "\n")
  io.flush()
end

-- Defining response() makes wrk copy every reply into Lua, so the fastest rounds go without.
local function inspect_replies()
  local ids, answered, announce_at = {}, 0, tonumber(settings.announce)
  return function(status, _, body)
    if status < 200 or status > 299 then
      rejected = rejected + 1
      if rejected == 1 then first_rejected = status .. " " .. body:sub(1, 200):gsub("%s+", " ") end
    elseif settings.first then
      local id = tonumber(body:match('"id"%s*:%s*(%d+)'))
      if id and not ids[id] then ids[id], distinct_ids = true, distinct_ids + 1 end
    end
    answered = answered + 1
    if answered == announce_at then announce("answered") end
  end
end

-- wrk asks for a delay before each request, which is the only way to hold a connection back.
local function stop_after(limit)
  local granted, day_ms = 0, 86400000
  return function()
    granted = granted + 1
    return granted <= limit and 0 or day_ms
  end
end

function setup(thread)
  threads[#threads + 1] = thread
end

-- wrk looks for these functions after init(), and calls them only if they exist.
function init(arguments)
  for _, argument in ipairs(arguments) do
    local name, value = argument:match("^([%w_]+)=(.*)$")
    settings[name] = value
  end
  local lines = {}
  for line in io.lines(settings.file) do
    lines[#lines + 1] = { line:match("^([^\t]*)\t([^\t]*)\t(.*)\t([^\t]*)$") }
  end
  request = settings.first and numbered(unpack(lines[1])) or cycle(lines)
  if settings.inspect then response = inspect_replies() end
  if settings.limit then delay = stop_after(tonumber(settings.limit)) end
  if settings.pause_ms then delay = function() return tonumber(settings.pause_ms) end end
  cpu_at_start = os.clock()
end

function done(summary, latency)
  local thread, errors = threads[1], summary.errors
  announce("rejected " .. thread:get("first_rejected"))
  announce(string.format("result %d %d %d %d %d %d %d %d %f",
    summary.requests, summary.bytes, summary.duration, latency:percentile(99),
    math.max(errors.status, thread:get("rejected")),
    errors.connect + errors.read + errors.write + errors.timeout,
    thread:get("built"), thread:get("distinct_ids"), os.clock() - thread:get("cpu_at_start")))
end
