-- The runs of actions that are coroutines. They go on between the runtime's ticks, never inside one of its callbacks.
local C = require "bhv.native"
local calls = require "bhv.calls"
local cells = require "bhv.cells"
local errors = require "bhv.errors"
local handles = require "bhv.handles"

local runs = {}

---@alias bhv.Ending "success"|"failure"|"cancel"|"fault"

---One use of an action, from its start to its end.
---@class bhv.Run
---@field agent bhv.Agent
---@field row integer the agent's row
---@field ending? bhv.Ending nil while it runs
---@field package core bhv.Core
---@field package action bhv.Action
---@field package number integer among its agent's runs
---@field package serial integer among its world's runs
---@field package sibling? bhv.Run the next one of the same agent
---@field package thread thread
---@field package arguments? any[] until it has begun
---@field package cleanups? fun(ending: bhv.Ending)[]
---@field package wake_at? number
---@field package is_suspended? boolean
---@field package resumed_with? table
---@field package failure? { reason: any }
local Run = {}
Run.__index = Run

---@param run bhv.Run
local function need_own_thread(run)
  if run.ending or coroutine.running() ~= run.thread then
    errors.raise("argument", "only a run's own coroutine can wait or fail")
  end
end

---Waits for the next tick, as `coroutine.yield()` does.
---@async
---@return number dt that tick's length in seconds
function Run:yield()
  need_own_thread(self)
  return coroutine.yield()
end

---Waits until the world's clock has advanced by that much, and at least for the next tick.
---@async
---@param seconds number
function Run:wait(seconds)
  need_own_thread(self)
  if type(seconds) ~= "number" or seconds ~= seconds then
    errors.raise("argument", "the time to wait must be a number, not %s", errors.show(seconds))
  end
  self.wake_at = tonumber(C.bhv_now(self.core.pointer)) + math.floor(seconds * 1e6 + 0.5)
  coroutine.yield()
end

---Waits until the game calls `resume`, and costs nothing until then.
---@async
---@return any ... what `resume` was given
function Run:suspend()
  need_own_thread(self)
  if not self.resumed_with then
    self.is_suspended = true
    coroutine.yield()
  end
  local given = self.resumed_with --[[@as table]]
  self.resumed_with = nil
  return unpack(given, 1, given.count)
end

---Lets `suspend` return in the next tick, or at once if the run has yet to call it.
---@param ... any
---@return boolean is_running false if the run has ended, and the call has done nothing
function Run:resume(...)
  if self.ending then return false end
  self.resumed_with = { count = select("#", ...), ... }
  if self.is_suspended then
    self.is_suspended = false
    local ready = self.core.ready
    ready[#ready + 1] = self
  end
  return true
end

---Ends the run with a failure. It does not return.
---@async
---@param reason? any for an action with `fails`
function Run:fail(reason)
  need_own_thread(self)
  self.failure = { reason = reason }
  coroutine.yield()
end

---Calls `cleanup` when the run ends in any way. The last one that was given runs first. It cannot wait.
---@param cleanup fun(ending: bhv.Ending)
function Run:defer(cleanup)
  errors.need(cleanup, "function", "a cleanup")
  if self.ending then errors.raise("stale", "this run of the action has already ended") end
  self.cleanups = self.cleanups or {}
  self.cleanups[#self.cleanups + 1] = cleanup
end

---Forgets the run, and calls its cleanups.
---@param run bhv.Run
---@param ending bhv.Ending
---@return string? problem their errors
local function close(run, ending)
  local by_agent, key = run.core.runs, handles.key_of(run.agent.id)
  local before = by_agent[key] ---@type any
  if before == run then
    by_agent[key] = run.sibling
  else
    while before.sibling ~= run do
      before = before.sibling
    end
    before.sibling = run.sibling
  end
  local cleanups, problem = run.cleanups, nil
  run.ending, run.sibling, run.thread, run.cleanups = ending, nil, nil, nil
  for index = cleanups and #cleanups or 0, 1, -1 do
    local is_ok, message = xpcall((cleanups --[[@as table]])[index], errors.trace, ending)
    if not is_ok then problem = problem and problem .. "\n" .. message or message end
  end
  return problem
end

---Ends a run with the fault `game`, which comes in its agent's next turn.
---@param core bhv.Core
---@param agent bhv.Agent
---@param number integer
---@param message string
---@return boolean was_running
function runs.fault(core, agent, number, message)
  if C.bhv_finish(core.pointer, agent.id, number, C.BHV_FAULT) ~= 0 then return false end
  calls.expect_fault(core, agent, message)
  return true
end

---@param run bhv.Run
---@param message string
local function fault(run, message)
  local more = not run.ending and close(run, "fault")
  if more then message = message .. "\n" .. more end
  if not runs.fault(run.core, run.agent, run.number, message) then calls.postpone(run.core, message) end
end

---@param run bhv.Run
---@param has_succeeded boolean
---@param value any
---@return any cell
local function cell_for(run, has_succeeded, value)
  local signature = run.action.signature
  if has_succeeded and signature.result then
    return cells.from_value(signature.result, value, run.core, "the result of `%s`", signature.name)
  elseif has_succeeded and value == false then
    errors.raise("type", "`%s` has returned false; to fail, call `run:fail()`", signature.name)
  elseif not has_succeeded and value ~= nil then
    if not signature.reason then errors.raise("type", "`%s` has no reason for failing", signature.name) end
    return cells.from_value(signature.reason, value, run.core, "the reason of `%s`", signature.name)
  end
end

---@param run bhv.Run
---@param has_succeeded boolean
---@param value any
local function finish(run, has_succeeded, value)
  local is_ok, cell = pcall(cell_for, run, has_succeeded, value)
  local problem = not is_ok and tostring(cell) or close(run, has_succeeded and "success" or "failure")
  if problem then
    fault(run, problem)
    return
  end
  local world, id, answer = run.core.pointer, run.agent.id, has_succeeded and C.BHV_SUCCESS or C.BHV_FAILURE
  local result = cell and C.bhv_finish_with(world, id, run.number, answer, run.action.signature.declaration, cell)
    or C.bhv_finish(world, id, run.number, answer)
  -- A run is stale if it has stopped its own agent.
  if result ~= 0 and result ~= C.BHV_ERROR_STALE then fault(run, calls.text(C.bhv_world_error(world)) or "") end
end

---Lets the run go on to its next wait, if its time has come.
---@param run bhv.Run
---@param now number in microseconds
---@param dt number
function runs.step(run, now, dt)
  if run.ending then return end
  local ready = run.core.ready
  if run.wake_at and now < run.wake_at then
    ready[#ready + 1] = run
    return
  end
  local thread, arguments = run.thread, run.arguments
  run.wake_at, run.arguments = nil, nil
  local is_ok, value
  if arguments then
    is_ok, value = coroutine.resume(thread, run, unpack(arguments, 1, #run.action.signature.parameters))
  else
    is_ok, value = coroutine.resume(thread, dt)
  end
  if not is_ok then
    fault(run, errors.trace(value, thread))
  elseif run.failure then
    finish(run, false, run.failure.reason)
  elseif coroutine.status(thread) == "dead" then
    finish(run, true, value)
  elseif not run.is_suspended then
    ready[#ready + 1] = run
  end
end

---@param core bhv.Core
---@param action bhv.Action
---@param start any a bhv_run
---@param arguments any[]
function runs.add(core, action, start, arguments)
  local key = handles.key_of(start.agent)
  core.serial = core.serial + 1
  local run = setmetatable({
    core = core, action = action, agent = handles.agent(core, start.agent), row = start.row, number = start.run,
    serial = core.serial, sibling = core.runs[key], thread = coroutine.create(action.body), arguments = arguments,
  }, Run)
  core.runs[key], core.ready[#core.ready + 1] = run, run
end

---@param run bhv.Run
local function cancel(run)
  local problem = close(run, "cancel")
  if problem then calls.postpone(run.core, problem) end
end

---@param core bhv.Core
---@param cancelled any a bhv_run
---@return boolean is_coroutine
function runs.cancel(core, cancelled)
  local run = core.runs[handles.key_of(cancelled.agent)] ---@type bhv.Run?
  while run and run.number ~= cancelled.run do
    run = run.sibling
  end
  if run then cancel(run) end
  return run ~= nil
end

---In the order of their starts.
---@param core bhv.Core
function runs.cancel_all(core)
  local all = {}
  for _, first in pairs(core.runs) do
    local run = first ---@type bhv.Run?
    while run do
      all[#all + 1], run = run, run.sibling
    end
  end
  table.sort(all, function(a, b) return a.serial < b.serial end)
  for _, run in ipairs(all) do
    cancel(run)
  end
  core.ready = {}
end

---@param agent bhv.Agent
---@param row integer
function runs.set_row(agent, row)
  local run = agent.core.runs[handles.key_of(agent.id)] ---@type bhv.Run?
  while run do
    run.row, run = row, run.sibling
  end
end

return runs
