-- Saves, checkpoints and reloads.
local C = require "bhv.native"
local bindings = require "bhv.bindings"
local calls = require "bhv.calls"
local errors = require "bhv.errors"
local ffi = require "ffi"
local handles = require "bhv.handles"

local saves = {}

---What happened to state that does not fit a changed program.
---@class bhv.Reset
---@field kind "agent"|"activity"|"value"|"dropped"|"input"|"progress"|"exit"
---@field agent? bhv.Agent
---@field name string
---@field text string a sentence for the log

---@class bhv.ReloadOptions
---@field on_bind? fun(program: bhv.Program): bhv.Bindings? gives the bindings for what the new program adds
---@field on_reset? fun(reset: bhv.Reset) without it, a reload that would lose data is refused

local reset_kinds = {}
for kind in ("agent activity value dropped input progress exit"):gmatch("%S+") do
  reset_kinds[C["BHV_RESET_" .. kind:upper()]] = kind
end

local on_write = calls.callback("bhv_write", function(core, _, bytes, size)
  core.pieces[#core.pieces + 1] = ffi.string(bytes, size)
  return 1
end, 0)

---@param core bhv.Core
---@param write fun(on_write: any)
---@return string
function saves.gather(core, write)
  local pieces = {}
  core.pieces = pieces
  write(on_write)
  core.pieces = nil
  return table.concat(pieces)
end

saves.on_reset = calls.callback("bhv_reset_handler", function(core, _, reset)
  core.resets[#core.resets + 1] = {
    kind = reset_kinds[reset.kind], agent = reset.agent ~= 0 and handles.agent(core, reset.agent) or nil,
    name = ffi.string(reset.name), text = ffi.string(reset.text),
  }
end)

---The cleanups of the cancelled runs come first, and the handler can then use the world freely.
---@param core bhv.Core
---@param handler? fun(reset: bhv.Reset)
function saves.report(core, handler)
  local resets = core.resets
  core.resets = {}
  core:deliver()
  for _, reset in ipairs(resets) do
    calls.protect(core, handler --[[@as function]], reset)
  end
  calls.settle(core)
end

---@param core bhv.Core
---@param bytes string
---@param handler? fun(reset: bhv.Reset)
function saves.load(core, bytes, handler)
  calls.need_idle(core, "load")
  errors.need(bytes, "string", "a save")
  if handler ~= nil then errors.need(handler, "function", "`on_reset`") end
  local result = calls.try(core, C.bhv_load, core.pointer, bytes, #bytes, handler and saves.on_reset, nil)
  if result == C.BHV_ERROR_ARGUMENT and next(core.columns) then
    errors.raise(result, "%s; `reserve_rows` makes columns longer", calls.text(C.bhv_world_error(core.pointer)))
  end
  calls.check(core, result)
  core.has_events = true
  saves.report(core, handler)
end

---A copy of a world's state in memory, for one program.
---@class bhv.Checkpoint
---@field package slot any a bhv_checkpoint*[1]
---@field package native bhv.NativeProgram
---@field package release? fun()
local Checkpoint = {}
Checkpoint.__index = Checkpoint

---Frees its memory now. Otherwise the collector does.
function Checkpoint:close()
  if self.release then self.release() end
  self.release = nil
end

---@param checkpoint any
local function need_checkpoint(checkpoint)
  if getmetatable(checkpoint) == Checkpoint then return end
  errors.raise("argument", "%s is no checkpoint", errors.show(checkpoint))
end

---@param core bhv.Core
---@param checkpoint? bhv.Checkpoint
---@return bhv.Checkpoint
function saves.checkpoint(core, checkpoint)
  checkpoint = checkpoint or setmetatable({}, Checkpoint)
  need_checkpoint(checkpoint)
  local native = core.program.native
  local is_reused = checkpoint.native == native and checkpoint.release ~= nil
  ---@type any
  local slot = is_reused and checkpoint.slot or ffi.new("bhv_checkpoint*[1]")
  calls.check(core, C.bhv_checkpoint_take(calls.pointer(core), slot))
  if is_reused then return checkpoint end
  checkpoint:close()
  native:retain()
  checkpoint.slot, checkpoint.native = slot, native
  checkpoint.release = calls.finalizer(function()
    C.bhv_checkpoint_destroy(slot[0])
    native:release()
  end)
  return checkpoint
end

---@param core bhv.Core
---@param checkpoint bhv.Checkpoint
function saves.restore(core, checkpoint)
  calls.need_idle(core, "be restored")
  need_checkpoint(checkpoint)
  if not checkpoint.release then errors.raise("stale", "the checkpoint is closed") end
  calls.change(core, C.bhv_checkpoint_restore, checkpoint.slot[0])
  calls.keep(checkpoint)
end

---@param core bhv.Core
---@param program bhv.Program
function saves.need_program(core, program)
  if getmetatable(program) ~= getmetatable(core.program) then
    errors.raise("argument", "%s is no program", errors.show(program))
  end
  program:need_fit()
end

local on_bind = calls.callback("bhv_result (*)(void*, bhv_world*)", function(core)
  return core.bind_for_reload()
end, C.BHV_ERROR_ARGUMENT)

---Leaves the cancels and the resets for the caller to report.
---@param core bhv.Core
---@param program bhv.Program
---@param added? bhv.Bindings
---@param reset_handler any a bhv_reset_handler
---@param reset_user any
function saves.switch_program(core, program, added, reset_handler, reset_user)
  local old, new = core.program.native, program.native
  local commit, problem

  -- The new program's code can call the game before bhv_reload returns, so each callback tries this too.
  local function follow_reload()
    if C.bhv_world_program(core.pointer) ~= new.pointer then return end
    core.follow_reload = nil
    core.program, core.owned.native = program, new
    commit()
    handles.follow_reload(core)
  end

  function core.bind_for_reload()
    local is_ok, result = pcall(bindings.bind_for_reload, core, program, added)
    if is_ok then commit, core.follow_reload = result, follow_reload else problem = result end
    return is_ok and C.BHV_OK or C.BHV_ERROR_ARGUMENT
  end

  local options = ffi.new("bhv_reload_options", {
    size = ffi.sizeof("bhv_reload_options"), user = reset_user, on_bind = on_bind, on_reset = reset_handler,
  })
  new:retain()
  local result = calls.try(core, C.bhv_reload, core.pointer, new.pointer, options)
  if result == C.BHV_OK and core.follow_reload then follow_reload() end
  core.follow_reload, core.bind_for_reload, core.has_events = nil, nil, true
  bindings.drop_unused(core)
  local unused = result == C.BHV_OK and old or new
  unused:release()
  if problem then error(problem, 0) end
  calls.check(core, result)
end

---@param core bhv.Core
---@param program bhv.Program
---@param options? bhv.ReloadOptions
function saves.reload(core, program, options)
  options = errors.options(options, { on_bind = "function", on_reset = "function" })
  saves.need_program(core, program)
  local added = options.on_bind and options.on_bind(program)
  calls.need_idle(core, "reload")
  program:need_fit(core.expected)
  saves.switch_program(core, program, added, options.on_reset and saves.on_reset)
  saves.report(core, options.on_reset)
end

return saves
