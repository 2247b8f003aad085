-- One Lua object for each agent, group and board. A 64-bit id is boxed, so two equal ones are different table keys.
local C = require "bhv.native"
local errors = require "bhv.errors"
local ffi = require "ffi"

---The metatables. agent.lua and sharing.lua fill them.
local handles = { Agent = {}, Group = {}, Board = {} }

---A group or a board. It is the item 1 of the object, whose string keys then belong to the board's fields.
---@class bhv.Shared
---@field core bhv.Core
---@field id any
---@field name? string of a board's type, or of a declared group
---@field find function bhv_group_find or bhv_board_find
---@field native bhv.NativeProgram to which the id belongs

---@param id any a uint64_t
---@return number|string
local function key_of(id)
  return id < 2 ^ 53 and tonumber(id) or tostring(id)
end
handles.key_of = key_of

---@return table
function handles.table()
  return setmetatable({}, { __mode = "v" })
end

---@param core bhv.Core
---@param id any
---@return bhv.Agent
function handles.agent(core, id)
  local key = key_of(id)
  local agent = core.agents[key]
  if not agent then
    agent = setmetatable({ core = core, id = id }, handles.Agent) --[[@as bhv.Agent]]
    core.agents[key] = agent
  end
  return agent
end

---@param core bhv.Core
---@param agent bhv.Agent
---@return any id
function handles.id_of(core, agent)
  if getmetatable(agent) ~= handles.Agent then errors.raise("argument", "%s is no agent", errors.show(agent)) end
  if agent.core ~= core then errors.raise("argument", "%s belongs to another world", tostring(agent)) end
  return agent.id
end

---@param known table
---@param metatable table
---@param shared bhv.Shared
---@return any
local function intern(known, metatable, shared)
  local key = key_of(shared.id)
  local object = known[key] or setmetatable({ shared }, metatable)
  -- After a restore, a new board may get the id of one of another type.
  known[key], object[1].name = object, shared.name
  return object
end

---@param core bhv.Core
---@param id any
---@return bhv.Group
function handles.group(core, id)
  local native = core.program.native
  local text = C.bhv_group_name(native.pointer, id)
  -- Of private groups that share a name, only the first can be found by it.
  local name = text ~= nil and C.bhv_group_find(native.pointer, text) == id and ffi.string(text) or nil
  local shared = { core = core, id = id, name = name, find = C.bhv_group_find, native = native }
  return intern(core.groups, handles.Group, shared)
end

---@param core bhv.Core
---@param id any
---@param name string
---@return bhv.AnyBoard
function handles.board(core, id, name)
  local shared = { core = core, id = id, name = name, find = C.bhv_board_find, native = core.program.native }
  return intern(core.boards, handles.Board, shared)
end

---A declared group or board, which has an id of 32 bits, gets another in each program. One without a name gets none.
---@param shared bhv.Shared
---@param native bhv.NativeProgram
---@return any id
function handles.id_in(shared, native)
  if shared.native == native or shared.id >= 2 ^ 32 then return shared.id end
  return shared.find(native.pointer, shared.name)
end

---@param known table
---@param native bhv.NativeProgram
---@return table
local function renumbered(known, native)
  local fresh = handles.table()
  for _, object in pairs(known) do
    local shared = object[1]
    shared.id, shared.native = handles.id_in(shared, native), native
    fresh[key_of(shared.id)] = object
  end
  return fresh
end

---@param core bhv.Core
function handles.follow_reload(core)
  core.groups = renumbered(core.groups, core.program.native)
  core.boards = renumbered(core.boards, core.program.native)
end

return handles
