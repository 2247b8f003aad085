-- Binds the game's inputs, actions and functions by name, and binds them again for a reloaded program.
local C = require "bhv.native"
local actions = require "bhv.actions"
local calls = require "bhv.calls"
local cells = require "bhv.cells"
local errors = require "bhv.errors"
local ffi = require "ffi"
local handles = require "bhv.handles"
local inputs = require "bhv.inputs"
local reflection = require "bhv.reflection"

local bindings = {}

---Who calls an `extern fn`.
---@class bhv.Call
---@field agent bhv.Agent
---@field row integer

---@class bhv.Bindings
---@field inputs? table<string, bhv.Input>
---@field actions? table<string, (async fun(run: bhv.Run, ...: any): any)|bhv.Batch>
---@field functions? table<string, fun(call: bhv.Call, ...: any): any>

---@class bhv.Function
---@field signature bhv.Signature
---@field body function

---@param core bhv.Core
---@param bound bhv.Function
---@param agent bhv.Agent
---@param call any a bhv_call
local function invoke(core, bound, agent, call)
  local signature = bound.signature
  local arguments = cells.read_all(signature.parameters, call.args, core)
  local result = bound.body({ agent = agent, row = call.row }, unpack(arguments, 1, #signature.parameters))
  if signature.result then
    cells.write(signature.result, call.result, result, core, "the result of `%s`", signature.name)
  end
end

local on_call = calls.callback("bhv_callback", function(core, user, call)
  local agent = handles.agent(core, call.agent)
  local bound = core.functions[tonumber(ffi.cast("uintptr_t", user))]
  local is_ok, message = xpcall(invoke, errors.trace, core, bound, agent, call)
  if is_ok then return C.BHV_SUCCESS end
  calls.expect_fault(core, agent, tostring(message))
  return C.BHV_FAULT
end, C.BHV_FAULT)

---@param core bhv.Core
---@param signature bhv.Signature
---@param body function
---@return fun() commit
local function bind_function(core, signature, body)
  errors.need(body, "function", ("the function `%s`"):format(signature.name))
  -- In a reload the old program's `exit` blocks still call the old binding, so each program has its own numbers.
  local number = #core.functions + 1
  for each, bound in pairs(core.functions) do
    if bound.signature == signature then number = each end
  end
  calls.check(core, C.bhv_bind_function(core.pointer, signature.declaration, on_call, ffi.cast("void*", number), 0))
  core.functions[number] = { signature = signature, body = body }
  return function() end
end

---@type { name: string, noun: string, bind: function }[]
local sorts = {
  { name = "inputs", noun = "input", bind = inputs.bind },
  { name = "actions", noun = "action", bind = actions.bind },
  { name = "functions", noun = "function", bind = bind_function },
}
local sort_types = { inputs = "table", actions = "table", functions = "table" }

---The order of binding decides the order of the actions' events, so it must not depend on a table's.
---@param named table<string, any>?
---@return string[]
local function sorted_names(named)
  local names = {}
  for name in pairs(named or {}) do
    errors.need(name, "string", "the name of a binding")
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---A declaration has one binding, whether the game has given its name or all of it.
---@param declared bhv.Signature|bhv.Field
---@param given string
---@return string key
---@return string other_key
local function keys_of(declared, given)
  if given == declared.name then return given, declared.declaration end
  return declared.declaration, declared.name
end

---@param core bhv.Core
---@param given bhv.Bindings
function bindings.bind(core, given)
  calls.pointer(core)
  given = errors.options(given, sort_types)
  for _, sort in ipairs(sorts) do
    for _, name in ipairs(sorted_names(given[sort.name])) do
      local binding = given[sort.name][name]
      local declared, bound = reflection.find(core.program[sort.name], name, sort.noun), core.bound[sort.name]
      local key, other_key = keys_of(declared, name)
      sort.bind(core, declared, binding, key, other_key)()
      bound[other_key] = nil
      bound[key] = binding
    end
  end
end

---Binds all that the new program still has, and what is added. Only the result changes the world's Lua side.
---@param core bhv.Core
---@param program bhv.Program
---@param added? bhv.Bindings
---@return fun() commit
function bindings.bind_for_reload(core, program, added)
  added = errors.options(added, sort_types)
  local commits, bound = {}, {}
  for _, sort in ipairs(sorts) do
    local all, declarations = {}, program[sort.name]
    for name, binding in pairs(core.bound[sort.name]) do
      all[name] = binding
    end
    for name, binding in pairs(added[sort.name] or {}) do
      local key, other_key = keys_of(reflection.find(declarations, name, sort.noun), name)
      all[other_key] = nil
      all[key] = binding
    end
    for _, name in ipairs(sorted_names(all)) do
      local declared = reflection.lookup(declarations, name)
      if declared then commits[#commits + 1] = sort.bind(core, declared, all[name], name, name) end
    end
    bound[sort.name] = all
  end
  return function()
    core.bound, core.columns, core.arrays = bound, {}, {}
    for _, commit in ipairs(commits) do
      commit()
    end
  end
end

---Forgets the functions of any program but the one that runs.
---@param core bhv.Core
function bindings.drop_unused(core)
  for number, bound in pairs(core.functions) do
    local signature = bound.signature
    if reflection.lookup(core.program.functions, signature.declaration) ~= signature then
      core.functions[number] = nil
    end
  end
end

return bindings
