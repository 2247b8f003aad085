-- Calls into a world, and back from it.
--
-- LuaJIT aborts the process if compiled code calls a C function that calls back. So each such function goes through
-- `calls.try`, which is never compiled. Only a function that can run no code of a program is called directly.
local C = require "bhv.native"
local errors = require "bhv.errors"
local ffi = require "ffi"

local calls = {}

---The world of the innermost call. Callbacks find their world here, so no table of worlds keeps one from the collector.
---@type bhv.Core
local current

---@param core bhv.Core
---@return ffi.cdata* world
function calls.pointer(core)
  if core.pointer then return core.pointer end
  if core.depth > 0 then errors.raise("busy", "a router cannot use its world") end
  return errors.raise("stale", "the world is closed")
end

---@param core bhv.Core
---@param result integer
function calls.check(core, result)
  if result ~= 0 then errors.raise(result, "%s", ffi.string(C.bhv_world_error(core.pointer))) end
end

---@param result integer
---@param failure any a bhv_error
function calls.check_error(result, failure)
  if result ~= 0 then errors.raise(result, "%s", ffi.string(failure.message)) end
end

---@param core bhv.Core
---@param what string
function calls.need_idle(core, what)
  calls.pointer(core)
  if core.depth > 0 then errors.raise("busy", "a world cannot %s from inside its own actions or handlers", what) end
end

---Keeps an error of the game that no agent can take as a fault, for the outermost call to raise.
---@param core bhv.Core
---@param message string
function calls.postpone(core, message)
  core.postponed = core.postponed and core.postponed .. "\n" .. message or message
end

---Keeps an error of the game for the fault `game` that its agent is about to get.
---@param core bhv.Core
---@param agent bhv.Agent
---@param message string
function calls.expect_fault(core, agent, message)
  core.fault_messages[agent] = message
  table.insert(core.unreported, { agent = agent, message = message, ticks = 0 })
end

---@param core bhv.Core
---@param handler function
---@param ... any
function calls.protect(core, handler, ...)
  local is_ok, message = xpcall(handler, errors.trace, ...)
  if not is_ok then calls.postpone(core, message) end
end

---@param core bhv.Core
---@param native function a C function
---@param ... any
---@return any
function calls.try(core, native, ...)
  local outer = current
  current, core.depth = core, core.depth + 1
  local is_ok, result = pcall(native, ...)
  current, core.depth = outer, core.depth - 1
  if not is_ok then errors.raise("argument", "%s", result) end
  return result
end
jit.off(calls.try)

---Ends the outermost call: tells the game of the runs that it has cancelled, and raises what was postponed.
---@param core bhv.Core
function calls.settle(core)
  if core.depth > 0 then return end
  if core.has_events then core:deliver() end
  local message = core.postponed
  if message then
    core.postponed = nil
    error(message, 0)
  end
end

---@param core bhv.Core
---@param native function a C function that takes the world first, and gives a bhv_result
---@param ... any
function calls.call(core, native, ...)
  calls.check(core, calls.try(core, native, calls.pointer(core), ...))
  calls.settle(core)
end

---The same for a function that cancels runs.
---@param core bhv.Core
---@param native function
---@param ... any
function calls.change(core, native, ...)
  core.has_events = true
  calls.call(core, native, ...)
end

---LuaJIT has room for only a few hundred callbacks and never collects one, so the module makes each of its own once.
---@param c_type string
---@param body fun(core: bhv.Core, user: any, ...: any): any
---@param after_error? integer what the callback then returns
---@return ffi.cdata*
function calls.callback(c_type, body, after_error)
  local function call(...)
    local core = current
    if core.follow_reload then calls.protect(core, core.follow_reload) end
    local is_ok, result = xpcall(body, errors.trace, core, ...)
    if is_ok then return result end
    calls.postpone(core, result)
    return after_error
  end
  return ffi.cast(c_type, call)
end

---Call this after the last use of a pointer into the value. Compiled code may collect a local before its scope ends.
---@param _ any
function calls.keep(_) end
jit.off(calls.keep)

local count = ffi.new("uint32_t[1]")

---Calls a function that ends with `items`, `capacity` and `count`.
---@generic T
---@param core bhv.Core
---@param array_type string
---@param fill fun(items: any, capacity: integer, count: any): integer
---@param convert fun(items: any, index: integer): T
---@return T[]
function calls.list(core, array_type, fill, convert)
  calls.check(core, fill(nil, 0, count))
  local length = count[0]
  local items = ffi.new(array_type, length)
  calls.check(core, fill(items, length, count))
  local list = {}
  for index = 1, length do
    list[index] = convert(items, index - 1)
  end
  calls.keep(items)
  return list
end

---@param text any a C string
---@return string?
function calls.text(text)
  return text ~= nil and ffi.string(text) or nil
end

---Makes `release` run once: when the result is called, or else when it is collected. `release` must not refer to the
---owner of the result, since the collector would then never free that.
---@param release fun()
---@return fun()
function calls.finalizer(release)
  local token = ffi.gc(ffi.new("uint8_t[1]"), release)
  local is_released = false
  return function()
    if is_released then return end
    is_released = true
    ffi.gc(token, nil)
    release()
  end
end

return calls
