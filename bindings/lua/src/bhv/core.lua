-- The state behind a world's object, from its creation to its end, and the handlers for what agents report.
local C = require "bhv.native"
local actions = require "bhv.actions"
local calls = require "bhv.calls"
local errors = require "bhv.errors"
local ffi = require "ffi"
local handles = require "bhv.handles"
local runs = require "bhv.runs"

---What stopped an agent. `tostring` describes it.
---@class bhv.Fault
---@field agent bhv.Agent
---@field name string such as "divide-by-zero", or "game" for an error in Lua
---@field message? string that error, with its traceback
---@field file? string of the .bhv source
---@field line integer
---@field column integer

---@class bhv.WorldOptions
---@field seed? integer|ffi.cdata*
---@field budget? integer loop rounds, calls, transitions and messages in one turn
---@field memory_limit? integer in bytes
---@field on_log? fun(agent: bhv.Agent, text: string)
---@field on_fault? fun(fault: bhv.Fault) by default it writes to stderr
---@field on_error? fun(agent: bhv.Agent, message: string) for one that stopped no agent; by default to stderr
---@field on_drop? fun(agent: bhv.Agent, message: string) for a full mailbox; by default it writes to stderr

---@alias bhv.Unreported { agent: bhv.Agent, message: string, ticks: integer }

---The module's own part of a world. A game has no use for it.
---@class bhv.Core
---@field pointer any the bhv_world; nil once it is closed, and while a router runs
---@field owned { native: bhv.NativeProgram } what the finalizer must know
---@field release fun()
---@field program bhv.Program
---@field expected? bhv.Expected
---@field options bhv.WorldOptions
---@field depth integer how many of the world's calls and deliveries are under way
---@field has_events boolean whether events may wait in the runtime
---@field postponed? string
---@field agents table<number|string, bhv.Agent>
---@field groups table
---@field next_program? bhv.NativeProgram while a value is read that this program is to get
---@field boards table
---@field bound table<string, table<string, any>> what the game has given to `bind`
---@field rows integer of each column
---@field columns table<string, bhv.Column>
---@field arrays table<string, ffi.cdata*>
---@field views table<string, table> of the columns
---@field actions bhv.Action[]
---@field actions_by_declaration table<string, bhv.Action>
---@field functions table<integer, bhv.Function>
---@field routers { network: string, router?: function }[]
---@field runs table<number|string, bhv.Run> the newest of each agent
---@field ready bhv.Run[] those that are not suspended
---@field serial integer
---@field fault_messages table<bhv.Agent, string>
---@field unreported bhv.Unreported[] the errors since their agents' last turns
---@field reported table<bhv.Agent, string> those of them that have come as faults
---@field tools table<bhv.Link|bhv.Recorder, true>
---@field resets bhv.Reset[]
---@field pieces? string[] this and the rest are set for the callbacks of one call
---@field is_reachable? function
---@field serving? bhv.Link
---@field bind_for_reload? function
---@field follow_reload? function
local Core = { deliver = actions.deliver }
Core.__index = Core

local Fault = {}

function Fault:__tostring()
  local place = self.file and (" at %s:%d:%d"):format(self.file, self.line, self.column) or ""
  local cause = self.message and ": " .. self.message or ""
  return ("%s stopped with the fault `%s`%s%s"):format(self.agent_name, self.name, place, cause)
end

local on_log = calls.callback("void (*)(void*, bhv_agent, const char*)", function(core, _, agent, text)
  core.options.on_log(handles.agent(core, agent), ffi.string(text))
end)

local on_fault = calls.callback("void (*)(void*, const bhv_fault*)", function(core, _, given)
  local agent, name, location = handles.agent(core, given.agent), ffi.string(given.name), given.location
  local fault = setmetatable({
    agent = agent, agent_name = tostring(agent), name = name,
    message = name == "game" and core.fault_messages[agent] or nil,
    file = calls.text(location.file), line = location.line, column = location.column,
  }, Fault)
  core.fault_messages[agent], core.reported[agent], core.has_events = nil, fault.message, true
  if core.options.on_fault then
    core.options.on_fault(fault)
  else
    io.stderr:write("bhv: ", tostring(fault), "\n")
  end
end)

local on_drop = calls.callback("void (*)(void*, bhv_agent, const char*)", function(core, _, id, message)
  local agent, name = handles.agent(core, id), ffi.string(message)
  if core.options.on_drop then
    core.options.on_drop(agent, name)
  else
    io.stderr:write(("bhv: %s dropped the message `%s`, because its mailbox is full\n"):format(tostring(agent), name))
  end
end)

local option_types = {
  seed = true, budget = "number", memory_limit = "number",
  on_log = "function", on_fault = "function", on_error = "function", on_drop = "function",
}

---@param value any
---@param what string
---@return any
local function size_of(value, what)
  if value == nil or ffi.istype("uint64_t", value) then return value or 0 end
  if type(value) == "number" and value % 1 == 0 and value >= 0 and value < 2 ^ 63 then return value end
  return errors.raise("argument", "%s must be a whole number from 0 on, not %s", what, errors.show(value))
end

---@param program bhv.Program
---@param options? bhv.WorldOptions
---@param expected? bhv.Expected
---@return bhv.Core
function Core.create(program, options, expected)
  options = errors.options(options, option_types)
  ---@type any, any
  local created, failure = ffi.new("bhv_world*[1]"), ffi.new("bhv_error")
  local given = ffi.new("bhv_world_options", {
    size = ffi.sizeof("bhv_world_options"), seed = size_of(options.seed, "`seed`"),
    budget = size_of(options.budget, "`budget`"), memory_limit = size_of(options.memory_limit, "`memory_limit`"),
    on_log = options.on_log and on_log, on_fault = on_fault, on_drop = on_drop,
  })
  calls.check_error(C.bhv_world_create(program.native.pointer, given, created, failure), failure)
  local pointer, owned = created[0], { native = program.native }
  owned.native:retain()
  -- Every action is bound as events, so this calls nothing back, which a finalizer could not bear.
  local release = calls.finalizer(function()
    C.bhv_world_destroy(pointer)
    owned.native:release()
  end)
  return setmetatable({
    pointer = pointer, owned = owned, release = release, program = program, expected = expected,
    options = {
      on_log = options.on_log, on_fault = options.on_fault, on_error = options.on_error, on_drop = options.on_drop,
    },
    depth = 0, has_events = false, agents = handles.table(), groups = handles.table(), boards = handles.table(),
    bound = { inputs = {}, actions = {}, functions = {} }, rows = 0, columns = {}, arrays = {}, views = {},
    actions = {}, actions_by_declaration = {}, functions = {}, routers = {},
    runs = {}, ready = {}, serial = 0, fault_messages = {}, unreported = {}, reported = {}, tools = {}, resets = {},
  }, Core)
end

---Counts a tick for the error. A paused agent, or one with a slow pace, may not have had its turn yet.
---@param unreported bhv.Unreported
---@return boolean
local function may_still_fault(unreported)
  if not unreported.agent:is_alive() then return false end
  local info = unreported.agent:info()
  if not info.is_paused then unreported.ticks = unreported.ticks + 1 end
  return unreported.ticks < info.pace
end

---An error gives no fault if a `try` catches it, or if a rule leaves the action first.
---@param core bhv.Core
---@param is_closing? boolean
local function report_other_errors(core, is_closing)
  local unreported, reported = core.unreported, core.reported
  core.unreported, core.reported = {}, {}
  for _, each in ipairs(unreported) do
    if reported[each.agent] == each.message then
      reported[each.agent] = nil
    elseif not is_closing and may_still_fault(each) then
      table.insert(core.unreported, each)
    elseif core.options.on_error then
      local has_returned, problem = pcall(core.options.on_error, each.agent, each.message)
      if not has_returned then calls.postpone(core, tostring(problem)) end
    else
      io.stderr:write("bhv: an error in the game's code for ", tostring(each.agent), ": ", each.message, "\n")
    end
  end
end

---@param microseconds number
function Core:tick(microseconds)
  calls.need_idle(self, "tick")
  calls.check(self, calls.try(self, C.bhv_tick, self.pointer, microseconds))
  self.has_events = true
  if #self.unreported > 0 then
    self.depth = 1
    report_other_errors(self)
    self.depth = 0
  end
  self:deliver(tonumber(microseconds) / 1e6)
  -- No fault comes for an error that a `try` has caught, so its message would stay for ever.
  if C.bhv_tick_count(self.pointer) % 256 == 0 then
    for agent in pairs(self.fault_messages) do
      if not agent:is_alive() then self.fault_messages[agent] = nil end
    end
  end
  calls.settle(self)
end

function Core:close()
  if not self.pointer and self.depth == 0 then return end
  calls.need_idle(self, "be closed")
  self.depth = 1
  runs.cancel_all(self)
  report_other_errors(self, true)
  self.depth, self.has_events, self.pointer = 0, false, nil
  for tool in pairs(self.tools) do
    tool:close()
  end
  self.release()
  calls.settle(self)
end

return Core
