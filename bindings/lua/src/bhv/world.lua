-- A world: agents, their shared data, a clock and the game's bindings.
local C = require "bhv.native"
local Core = require "bhv.core"
local actions = require "bhv.actions"
local bindings = require "bhv.bindings"
local calls = require "bhv.calls"
local cells = require "bhv.cells"
local debugging = require "bhv.debugging"
local errors = require "bhv.errors"
local ffi = require "ffi"
local handles = require "bhv.handles"
local inputs = require "bhv.inputs"
local places = require "bhv.places"
local reflection = require "bhv.reflection"
local saves = require "bhv.saves"
local sharing = require "bhv.sharing"
local transfer = require "bhv.transfer"
local values = require "bhv.values"

local check, pointer = calls.check, calls.pointer

---@class bhv.World
---@field inputs table<string, table<integer, any>> the columns, by name and then by row
---@field package core bhv.Core
local World = {}
World.__index = World

---Binds inputs, actions and functions. Binding a name again replaces its binding.
---@param given bhv.Bindings
function World:bind(given) bindings.bind(self.core, given) end

---Binds each input that has a default, and no binding yet, to that default.
function World:bind_defaults() calls.call(self.core, C.bhv_bind_defaults) end

---Gives the columns the rows from 0 to `last_row`, as spawning or writing there does. A load needs its agents' rows.
---@param last_row integer
function World:reserve_rows(last_row) inputs.reserve(self.core, errors.count(last_row, "a row") + 1) end

---Gives every agent its turn. Then it cancels the runs that have been cancelled, starts the batches, and lets each
---coroutine go on.
---@param dt number in seconds
function World:tick(dt)
  if type(dt) ~= "number" or dt ~= dt then
    errors.raise("argument", "`dt` must be a number, not %s", errors.show(dt))
  end
  self.core:tick(values.microseconds(dt))
end

---@return number seconds
function World:now() return tonumber(C.bhv_now(pointer(self.core))) / 1e6 end

---@return integer
function World:tick_count() return tonumber(C.bhv_tick_count(pointer(self.core))) --[[@as integer]] end

---The program that the world runs now.
---@return bhv.Program
function World:program() return self.core.program end

---Cancels the coroutines, and frees the world. The collector frees a world too, but calls no cleanups.
function World:close() self.core:close() end

-- ---- Agents

---@class bhv.SpawnOptions
---@field row? integer its index in the inputs, 0 by default
---@field node? bhv.Node
---@field position? bhv.Point
---@field network? string of that position
---@field descriptors? string[] such as "Role.Leader"

local spawn_types = { row = "number", node = true, position = "table", network = "string", descriptors = "table" }

---@param kind string
---@param options? integer|bhv.SpawnOptions or only the row
---@param ... any the kind's arguments
---@return bhv.Agent
function World:spawn(kind, options, ...)
  local core = self.core
  local signature = reflection.find(core.program.kinds, kind, "kind")
  if type(options) == "number" then options = { row = options } end
  options = errors.options(options --[[@as bhv.SpawnOptions?]], spawn_types)
  local row, descriptors = errors.count(options.row or 0, "a row"), options.descriptors or {}
  local arguments = select("#", ...) > 0 and cells.from_arguments(signature, core, ...) or nil
  local position = options.position and places.floats(core, options.position)
  ---@type any, any
  local names, spawned = ffi.new("const char*[?]", #descriptors), ffi.new("bhv_agent[1]")
  for index, name in ipairs(descriptors) do
    errors.need(name, "string", "a descriptor's value")
    names[index - 1] = name
  end
  local given = ffi.new("bhv_spawn_options", {
    size = ffi.sizeof("bhv_spawn_options"), row = row, arguments = arguments, node = places.node(core, options.node),
    position = position, network = options.network, descriptors = names, descriptor_count = #descriptors,
  })
  inputs.reserve(core, row + 1)
  calls.call(core, C.bhv_spawn_by_id, signature.id, given, spawned)
  calls.keep({ options, arguments, position, names })
  return handles.agent(core, spawned[0])
end

---The agent with this id, which may be gone.
---@param id ffi.cdata* an `agent.id`, or the `agent` of a run in a batch
---@return bhv.Agent
function World:agent(id)
  if not ffi.istype("uint64_t", id) then errors.raise("argument", "%s is no id of an agent", errors.show(id)) end
  return handles.agent(self.core, id)
end

---All agents, stopped ones too, in the order of their turns.
---@return bhv.Agent[]
function World:agents()
  local core = self.core
  local function fill(...) return C.bhv_get_agents(pointer(core), ...) end
  return calls.list(core, "bhv_agent[?]", fill, function(items, index) return handles.agent(core, items[index]) end)
end

---Ends runs from batches with success. It skips those that have ended.
---@param runs bhv.Ticket[] of any actions, unless they have results
---@param action? string
---@param results? any[] one for each run
---@return integer count how many it has ended
function World:succeed(runs, action, results)
  local signature = (action or results) and reflection.find(self.core.program.actions, action or "", "action")
  return actions.finish(self.core, C.BHV_SUCCESS, runs, signature, results)
end

---Ends runs from batches with failure. It skips those that have ended.
---@param runs bhv.Ticket[] of any actions, unless they have reasons
---@param action? string
---@param reasons? any[] one for each run
---@return integer count how many it has ended
function World:fail(runs, action, reasons)
  local signature = (action or reasons) and reflection.find(self.core.program.actions, action or "", "action")
  return actions.finish(self.core, C.BHV_FAILURE, runs, signature, reasons)
end

-- ---- Groups and boards

---@type any
local word = ffi.new("uint64_t[1]")

---@param core bhv.Core
---@param find function
---@param noun string
---@param name string
---@return any id
local function find_declared(core, find, noun, name)
  local id = find(C.bhv_world_program(pointer(core)), name)
  if id == 0 then errors.raise("not-found", "the program has no %s %s", noun, errors.show(name)) end
  return id
end

---@param name string of a declared group
---@return bhv.Group
function World:group(name)
  return handles.group(self.core, find_declared(self.core, C.bhv_group_find, "group", name))
end

---@param name string of a declared board
---@return bhv.AnyBoard
function World:board(name)
  return handles.board(self.core, find_declared(self.core, C.bhv_board_find, "board", name), name)
end

---@return bhv.Group
function World:new_group()
  check(self.core, C.bhv_group_create(pointer(self.core), word))
  return handles.group(self.core, word[0])
end

---@param name string of the board's type
---@return bhv.AnyBoard
function World:new_board(name)
  check(self.core, C.bhv_board_create(pointer(self.core), name, word))
  return handles.board(self.core, word[0], name)
end

---It does nothing to a declared one.
---@param object bhv.Group|bhv.Board
function World:destroy(object) sharing.destroy(self.core, object) end

---In the order of insertion.
---@generic K
---@param map bhv.Map<K, any>
---@return K[]
function World:keys(map)
  pointer(self.core)
  return sharing.keys(map)
end

-- ---- Places

---@param name string such as "Camp.gate"
---@return integer
function World:node(name) return places.node(self.core, name) end

---@param node integer
---@return string? name such as "gate"
function World:node_name(node)
  return calls.text(C.bhv_node_name(C.bhv_world_program(pointer(self.core)), places.node(self.core, node)))
end

---@param node bhv.Node
---@return bhv.Vec3
function World:node_position(node)
  local floats = ffi.new("float[3]")
  check(self.core, C.bhv_get_node_position(pointer(self.core), places.node(self.core, node), floats))
  return places.vec3(floats)
end

---@param node bhv.Node
---@param position bhv.Point
function World:move_node(node, position)
  calls.call(self.core, C.bhv_move_node, places.node(self.core, node), places.floats(self.core, position))
end

---Opens or closes a link, in one direction only.
---@param from bhv.Node
---@param to bhv.Node
---@param is_open boolean
function World:set_link_open(from, to, is_open)
  local core = self.core
  calls.call(core, C.bhv_set_link_open, places.node(core, from), places.node(core, to), is_open and 1 or 0)
end

---@param from bhv.Node
---@param to bhv.Node
---@return integer? next_hop
---@return number length
function World:route(from, to)
  ---@type any, any
  local next_hop, length = ffi.new("uint32_t[1]"), ffi.new("float[1]")
  calls.call(self.core, C.bhv_get_route, places.node(self.core, from), places.node(self.core, to), next_hop, length)
  return next_hop[0] ~= 0 and next_hop[0] or nil, length[0]
end

---@param network string an `extern network`
---@return bhv.Level
function World:level(network) return places.level(self.core, network) end

-- ---- Saves and tools

---The whole world as portable bytes, without the inputs and the coroutines.
---@return string
function World:save()
  local core = self.core
  return saves.gather(core, function(on_write) calls.call(core, C.bhv_save, on_write, nil) end)
end

---Cancels the current runs. The saved ones start again in the next tick.
---@param bytes string
---@param on_reset? fun(reset: bhv.Reset) without it, a load that would lose data is refused
function World:load(bytes, on_reset) saves.load(self.core, bytes, on_reset) end

---@param reused? bhv.Checkpoint an earlier one to overwrite
---@return bhv.Checkpoint
function World:checkpoint(reused) return saves.checkpoint(self.core, reused) end

---Runs are treated as in `load`.
---@param checkpoint bhv.Checkpoint
function World:restore(checkpoint) saves.restore(self.core, checkpoint) end

---@return string hash of the state, in 16 hexadecimal digits
function World:hash()
  check(self.core, C.bhv_hash(pointer(self.core), word))
  return bit.tohex(word[0])
end

---Switches to another program. The runs that it still has go on. If it fails, the old program keeps running.
---@param program bhv.Program
---@param options? bhv.ReloadOptions
function World:reload(program, options) saves.reload(self.core, program, options) end

---Writes chosen agents as a transfer, and leaves the world as it is.
---@param agents bhv.Agent[]
---@param options? bhv.TransferSaveOptions
---@return string
function World:save_agents(agents, options) return transfer.save(self.core, agents, options) end

---Removes what is inside a transfer that this world has saved. It cancels the runs, but runs no `exit` block.
---@param bytes string
function World:remove_agents(bytes) transfer.remove(self.core, bytes) end

---@param bytes string
---@param items bhv.TransferItem[] from `bhv.list_transfer`, with a `row` for each agent that is inside
---@param options? bhv.TransferLoadOptions
function World:load_agents(bytes, items, options) transfer.load(self.core, bytes, items, options) end

---Wherever the world holds an `old_id`, puts that item's agent, board or group in its place.
---@param items { old_id: ffi.cdata*, value: any }[]
function World:redirect(items) transfer.redirect(self.core, items) end

---Whoever has the link's token can change the world, so leave it out of a game that you ship.
---@param options? bhv.LinkOptions
---@return bhv.Link
function World:open_link(options) return debugging.open_link(self.core, options) end

---@param options? bhv.RecorderOptions
---@return bhv.Recorder
function World:record(options) return debugging.record(self.core, options) end

local world = {}

---@param program bhv.Program
---@param options? bhv.WorldOptions
---@param expected? bhv.Expected
---@return bhv.World
function world.create(program, options, expected)
  local core = Core.create(program, options, expected)
  return setmetatable({ core = core, inputs = inputs.views(core) }, World)
end

return world
