-- Converts between Lua's values and bhv's, as they lie in memory. docs/lua.md has the table.
local C = require "bhv.native"
local errors = require "bhv.errors"
local ffi = require "ffi"
local handles = require "bhv.handles"

local values = {}

---@class bhv.Vec3
---@field x number
---@field y number
---@field z number

---A vec3 that the game gives. It may leave out `z`, which is then 0.
---@alias bhv.Point { x: number, y: number, z?: number }

---A node's number, which belongs to one program. bhv also takes a name, such as "Camp.gate".
---@alias bhv.Node integer|string

---The value of an `extern type`. One from 2^53 on is a uint64_t.
---@alias bhv.Extern integer|ffi.cdata*

---@type fun(c_type: ffi.ctype*, value: any): any
local cast = ffi.cast
local bytes, ints, counts = ffi.typeof("uint8_t*"), ffi.typeof("int32_t*"), ffi.typeof("uint32_t*")
local floats, times, ids = ffi.typeof("float*"), ffi.typeof("int64_t*"), ffi.typeof("uint64_t*")

---@type table<string, fun(of: bhv.Type, at: any, core: bhv.Core?): any>
local readers = {}
---A writer gives nothing if it has written the value, and otherwise what is wrong with it.
---@type table<string, fun(of: bhv.Type, at: any, value: any, core: bhv.Core): string?>
local writers = {}

---@param of bhv.Type
---@param value any
---@return string
local function mismatch(of, value)
  return ("%s is no `%s`"):format(errors.show(value), of.name)
end

---@param value any
---@param low number
---@param high number
---@return boolean
local function is_whole(value, low, high)
  return type(value) == "number" and value % 1 == 0 and value >= low and value < high
end

---@param seconds number
---@return any microseconds
function values.microseconds(seconds)
  local rounded = math.floor(seconds * 1e6 + 0.5)
  if math.abs(rounded) < 2 ^ 63 then return rounded end
  return rounded > 0 and 0x7FFFFFFFFFFFFFFFLL or -0x7FFFFFFFFFFFFFFFLL
end

-- ---- Numbers

function readers.bool(_, at) return at[0] ~= 0 end
function readers.int(_, at) return cast(ints, at)[0] end
function readers.float(_, at) return cast(floats, at)[0] end
function readers.duration(_, at) return tonumber(cast(times, at)[0]) / 1e6 end

function readers.vec3(_, at)
  local parts = cast(floats, at)
  return { x = parts[0], y = parts[1], z = parts[2] }
end

function writers.bool(of, at, value)
  if type(value) ~= "boolean" then return mismatch(of, value) end
  at[0] = value and 1 or 0
end

function writers.int(of, at, value)
  if not is_whole(value, -2 ^ 31, 2 ^ 31) then return mismatch(of, value) end
  cast(ints, at)[0] = value
end

function writers.float(of, at, value)
  if type(value) ~= "number" then return mismatch(of, value) end
  cast(floats, at)[0] = value
end

function writers.duration(of, at, value)
  if type(value) ~= "number" or value ~= value then return mismatch(of, value) end
  cast(times, at)[0] = values.microseconds(value)
end

function writers.vec3(of, at, value)
  if type(value) ~= "table" then return mismatch(of, value) end
  local x, y, z = value.x, value.y, value.z or 0
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    return "a `vec3` needs the numbers `x` and `y`, and may have `z`"
  end
  local parts = cast(floats, at)
  parts[0], parts[1], parts[2] = x, y, z
end

-- ---- What belongs to a program

function readers.string(of, at)
  local index = cast(counts, at)[0]
  local found = C.bhv_string_text(of.native.pointer, index)
  local text = found ~= nil and ffi.string(found) or ""
  -- bhv_string_find does not know a string that only a save had.
  of.native.strings[text] = found ~= nil and index or nil
  return text
end

function writers.string(of, at, value)
  if type(value) ~= "string" then return mismatch(of, value) end
  local index = of.native.strings[value] or C.bhv_string_find(of.native.pointer, value)
  if index == -1 or value:find("\0", 1, true) then return "the program has no string " .. errors.show(value) end
  cast(counts, at)[0] = index
end

function readers.enum(of, at) return of.members[cast(counts, at)[0] + 1].name end

function writers.enum(of, at, value)
  local member = of.members_by_name[value]
  if not member then return mismatch(of, value) end
  cast(counts, at)[0] = member.index
end

---What another program finds the node by. A level's node keeps its number only if its level does.
---@param node integer
---@param from bhv.NativeProgram
---@param to bhv.NativeProgram
---@return bhv.Node
local function node_for(node, from, to)
  local network, name = C.bhv_node_network(from.pointer, node), C.bhv_node_name(from.pointer, node)
  if network == nil then return node end
  if name ~= nil then
    local full_name = ffi.string(network) .. "." .. ffi.string(name)
    local is_unique = C.bhv_node_find(from.pointer, full_name) == node
    return is_unique and full_name or full_name .. " of a private network that shares its name"
  end
  local successor = C.bhv_node_network(to.pointer, node)
  local is_same = successor ~= nil and ffi.string(successor) == ffi.string(network)
  return is_same and node or "a node of " .. ffi.string(network)
end

function readers.node(of, at, core)
  local node = cast(counts, at)[0]
  if node == 0 then return nil end
  return core and core.next_program and node_for(node, of.native, core.next_program) or node
end

function writers.node(of, at, value)
  local node = value or 0
  if type(value) == "string" then node = C.bhv_node_find(of.native.pointer, value) end
  if not is_whole(node, value and 1 or 0, 2 ^ 32) then return mismatch(of, value) end
  cast(counts, at)[0] = node
end

---Each `[T]` that the game has got, with its type and its number.
local lists = setmetatable({}, { __mode = "k" })

function readers.list(of, at, core)
  local list, element, program = cast(counts, at)[0], of.element, of.native.pointer
  local world = element.kind == "node" and core and core.program.native == of.native and core.pointer
  local items = {}
  for index = 1, world and C.bhv_node_list_length(world, list) or C.bhv_list_length(program, list) do
    local cell = element.cell
    if world then
      cell[0].as_index = C.bhv_node_list_item(world, list, index - 1)
    elseif element.is_by_pointer then
      C.bhv_list_copy_item(program, list, index - 1, cell[0].as_pointer, element.size)
    else
      cell[0] = C.bhv_list_item(program, list, index - 1)
    end
    local item = cast(bytes, element.is_by_pointer and cell[0].as_pointer or cell)
    items[index] = readers[element.kind](element, item, core) or false
  end
  lists[items] = { of = of, index = list }
  return items
end

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) then return a == b or (a ~= a and b ~= b) end
  for key, item in pairs(a) do
    if not is_same(item, b[key]) then return false end
  end
  return #a == #b
end

function writers.list(of, at, value, core)
  if type(value) ~= "table" then return mismatch(of, value) end
  local known = lists[value]
  of.cell[0].as_index = known and known.of == of and known.index or 0
  if not is_same(readers.list(of, cast(bytes, of.cell), core), value) then
    return ("a `%s` must be empty, or a list that this program has given, unchanged"):format(of.name)
  end
  cast(counts, at)[0] = of.cell[0].as_index
end

-- ---- Handles

function readers.entity(_, at, core)
  local id = cast(ids, at)[0]
  return core and id ~= 0 and handles.agent(core, id) or nil
end

function readers.group(_, at, core)
  local id = cast(ids, at)[0]
  return core and id ~= 0 and handles.group(core, id) or nil
end

function readers.board(of, at, core)
  local id = cast(ids, at)[0]
  return core and id ~= 0 and handles.board(core, id, of.name) or nil
end

function readers.extern(_, at)
  local id = cast(ids, at)[0]
  return id ~= 0 and (id < 2 ^ 53 and tonumber(id) or id) or nil
end

function writers.entity(of, at, value, core)
  if value and getmetatable(value) ~= handles.Agent then return mismatch(of, value) end
  if value and value.core ~= core then return "the agent belongs to another world" end
  cast(ids, at)[0] = value and value.id or 0
end

function writers.group(of, at, value, core)
  local is_board = of.kind == "board"
  if value and getmetatable(value) ~= (is_board and handles.Board or handles.Group) then return mismatch(of, value) end
  if value and is_board and value[1].name ~= of.name then return mismatch(of, value) end
  if value and value[1].core ~= core then return ("the %s belongs to another world"):format(of.kind) end
  local id = value and handles.id_in(value[1], of.native) or 0
  if value and id == 0 then
    if value[1].name then return ("the program has no %s `%s`"):format(of.kind, value[1].name) end
    return "a private group that shares its name does not outlast a reload"
  end
  cast(ids, at)[0] = id
end
writers.board = writers.group

function writers.extern(of, at, value)
  if value and not is_whole(value, 0, 2 ^ 53) and not ffi.istype("uint64_t", value) then return mismatch(of, value) end
  cast(ids, at)[0] = value or 0
end

-- ---- Structs, enums with fields and bounded lists

---@param fields bhv.Field[]
---@param at any
---@param core bhv.Core?
---@param into table
---@return table
local function read_fields(fields, at, core, into)
  for _, field in ipairs(fields) do
    local value = readers[field.type.kind](field.type, at + field.offset, core)
    -- If the game gave nil back, the field would get its default.
    if value == nil and field.default_bytes and field.default_bytes:find("[^%z]") then value = false end
    into[field.name] = value
  end
  return into
end

---@param field bhv.Field
---@param at any
---@param value any
---@param core bhv.Core
---@return string? problem
local function write_field(field, at, value, core)
  if value == nil and field.default_bytes then return ffi.copy(at, field.default_bytes, field.type.size) end
  local problem = writers[field.type.kind](field.type, at, value, core)
  return problem and ("`%s`: %s"):format(field.name, problem)
end

---@param fields bhv.Field[]
---@param at any
---@param value table
---@param core bhv.Core
---@return string? problem
local function write_fields(fields, at, value, core)
  for _, field in ipairs(fields) do
    local problem = write_field(field, at + field.offset, value[field.name], core)
    if problem then return problem end
  end
end

function readers.struct(of, at, core) return read_fields(of.fields, at, core, {}) end

function readers.union(of, at, core)
  local case = of.members[cast(counts, at)[0] + 1]
  return read_fields(case.fields, at, core, { case.name })
end

function readers.bounded_list(of, at, core)
  local items, element = {}, of.element
  for index = 1, cast(counts, at)[0] do
    items[index] = readers[element.kind](element, at + of.first_offset + (index - 1) * element.size, core) or false
  end
  return items
end

function writers.struct(of, at, value, core)
  if type(value) ~= "table" then return mismatch(of, value) end
  return write_fields(of.fields, at, value, core)
end

function writers.union(of, at, value, core)
  if type(value) ~= "table" then return mismatch(of, value) end
  local case = of.members_by_name[value[1]]
  if not case then return ("%s is no case of `%s`"):format(errors.show(value[1]), of.name) end
  cast(counts, at)[0] = case.index
  return write_fields(case.fields, at, value, core)
end

function writers.bounded_list(of, at, value, core)
  if type(value) ~= "table" then return mismatch(of, value) end
  local length, element = #value, of.element
  if length > of.capacity then return ("%d items are too many for a `%s`"):format(length, of.name) end
  cast(counts, at)[0] = length
  for index = 1, length do
    local item = at + of.first_offset + (index - 1) * element.size
    local problem = writers[element.kind](element, item, value[index], core)
    if problem then return ("item %d: %s"):format(index, problem) end
  end
end

values.readers, values.writers, values.write_field = readers, writers, write_field

return values
