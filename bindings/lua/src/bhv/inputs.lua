-- Binds inputs: to columns that the world owns, to the game's FFI arrays, or to their defaults.
--
-- The runtime reads an input's memory in place, so `core.columns` or `core.arrays` refers to it while it is bound.
local C = require "bhv.native"
local calls = require "bhv.calls"
local errors = require "bhv.errors"
local ffi = require "ffi"
local values = require "bhv.values"

local inputs = {}

---An array from `ffi.new`, whose index is the row. The input must be a bool, an int, a float or a vec3.
---@class bhv.ArrayInput
---@field array ffi.cdata*
---@field field? string in an array of structs

---@alias bhv.Input "column"|"default"|bhv.ArrayInput

---@class bhv.Column
---@field field bhv.Field
---@field initial string the bytes of a row that the game has not written
---@field memory any
---@field first any a pointer to the first row
---@field capacity integer

local readers, writers = values.readers, values.writers
local bytes, words = ffi.typeof("uint8_t*"), ffi.typeof("uint64_t[?]")

---@param field bhv.Field
---@param capacity integer
---@return bhv.Column
local function new_column(field, capacity)
  local size = field.type.size
  if capacity * size >= 2 ^ 31 then errors.raise("too-large", "`%s` cannot have %d rows", field.name, capacity) end
  local memory = words(math.ceil(capacity * size / 8))
  local initial, first = field.default_bytes or ("\0"):rep(size), ffi.cast(bytes, memory)
  for row = 0, field.default_bytes and capacity - 1 or -1 do
    ffi.copy(first + row * size, initial, size)
  end
  return { field = field, initial = initial, memory = memory, first = first, capacity = capacity }
end

---@param core bhv.Core
---@param column bhv.Column
---@param rows integer
local function bind_column(core, column, rows)
  local field = column.field
  calls.check(core, C.bhv_bind_input(calls.pointer(core), field.declaration, column.first, field.type.size, rows))
end

---Gives all columns at least this many rows.
---@param core bhv.Core
---@param rows integer
function inputs.reserve(core, rows)
  if rows <= core.rows then return end
  if core.follow_reload then errors.raise("busy", "the columns cannot grow in the middle of a reload") end
  for name, column in pairs(core.columns) do
    if column.capacity < rows then
      local larger = new_column(column.field, math.max(rows, 2 * column.capacity))
      ffi.copy(larger.first, column.first, column.capacity * column.field.type.size)
      column = larger
    end
    bind_column(core, column, rows)
    core.columns[name] = column
  end
  core.rows = rows
end

---@param core bhv.Core
---@param name string
---@return table
local function view_of(core, name)
  local function find()
    return core.columns[name] or errors.raise("unbound", "the input `%s` is no longer bound to a column", name)
  end

  local function get(_, row)
    local column = find()
    local of = column.field.type
    local at = errors.count(row, "a row") < core.rows and column.first + row * of.size
    return readers[of.kind](of, at or ffi.cast(bytes, column.initial), core)
  end

  local function set(_, row, value)
    if errors.count(row, "a row") >= core.rows then inputs.reserve(core, row + 1) end
    local column = find()
    local of = column.field.type
    local problem
    if of.is_by_pointer then
      -- A value that is wrong in its last field must not leave its first ones in the row.
      local whole = words(math.ceil(of.size / 8))
      problem = writers[of.kind](of, ffi.cast(bytes, whole), value, core)
      if not problem then ffi.copy(find().first + row * of.size, whole, of.size) end
    else
      problem = writers[of.kind](of, column.first + row * of.size, value, core)
    end
    if problem then errors.raise("type", "the input `%s`: %s", name, problem) end
  end

  return setmetatable({}, { __index = get, __newindex = set })
end

---Another program numbers its strings, nodes and enum members anew, and may have another default.
---@param core bhv.Core
---@param old bhv.Column
---@param new bhv.Column
local function carry_over(core, old, new)
  local from, to = old.field.type, new.field.type
  for row = 0, core.rows - 1 do
    local at = old.first + row * from.size
    core.next_program = to.native
    local value = readers[from.kind](from, at, core)
    core.next_program = nil
    local problem = writers[to.kind](to, new.first + row * to.size, value, core)
    if problem and ffi.string(at, from.size) == old.initial then
      ffi.copy(new.first + row * to.size, new.initial, to.size)
    elseif problem then
      errors.raise("type", "the row %d of the input `%s` does not fit the program: %s", row, new.field.name, problem)
    end
  end
end

-- The FFI cannot tell a field's type, so a value is stored through it, and must come back as the input's type.
local samples = { bool = true, int = 0x12345678, float = 1.5, vec3 = { 1.5, 2.5, 3.5 } }

---@param of bhv.Type
---@param array any
---@param member string?
---@param offset integer
---@param stride integer
---@return boolean
local function holds(of, array, member, offset, stride)
  if offset + of.size > stride then return false end
  local first, sample = ffi.cast(bytes, array), samples[of.kind]
  local before = ffi.string(first, stride)
  ffi.fill(first, stride)
  local is_stored = pcall(function() (member and array[0] or array)[member or 0] = sample end)
  local read = readers[of.kind](of, first + offset)
  ffi.copy(first, before, stride)
  return is_stored and (read == sample or (of.kind == "vec3" and read.x == 1.5 and read.y == 2.5 and read.z == 3.5))
end

---@param core bhv.Core
---@param field bhv.Field
---@param given bhv.ArrayInput
local function bind_array(core, field, given)
  errors.options(given, { array = "cdata", field = "string" })
  ---@type any
  local array = given.array
  local name, of = field.name, field.type
  if samples[of.kind] == nil then
    errors.raise("type", 'the input `%s` is a `%s`, and needs a "column"', name, of.name)
  end
  -- A pointer or a reference has no length, and does not keep its memory from the collector.
  if type(array) ~= "cdata" or not tostring(ffi.typeof(array)):find("^[^*&]*%]>$") or ffi.sizeof(array) == 0 then
    errors.raise("argument", "the input `%s` needs an array from ffi.new with a row or more", name)
  end
  local stride = ffi.cast(bytes, array + 1) - ffi.cast(bytes, array)
  local offset = 0 ---@type integer?
  if given.field then offset = type(array[0]) == "cdata" and ffi.offsetof(array[0], given.field) or nil end
  if not offset or not holds(of, array, given.field, offset, stride) then
    errors.raise("type", "the array for the input `%s` has no `%s` there", name, of.name)
  end
  local first, rows = ffi.cast(bytes, array) + offset, ffi.sizeof(array) / stride
  calls.check(core, C.bhv_bind_input(core.pointer, field.declaration, first, stride, rows))
end

---@param core bhv.Core
---@param field bhv.Field
---@param given bhv.Input
---@param name string in `world.inputs`, which is the declaration for private inputs that share a name
---@param other_name string under which the input may be bound so far
---@return fun() commit
function inputs.bind(core, field, given, name, other_name)
  local column, array = nil, nil
  if given == "column" then
    local old = core.columns[name] or core.columns[other_name]
    column = old and old.field == field and old or new_column(field, math.max(core.rows, 16))
    if old and old ~= column then carry_over(core, old, column) end
    bind_column(core, column, core.rows)
  elseif given == "default" then
    calls.check(core, C.bhv_bind_default(core.pointer, field.declaration))
  elseif type(given) == "table" then
    bind_array(core, field, given)
    array = given.array
  else
    errors.raise("argument", 'the input `%s` needs "column", "default" or { array = ... }', name)
  end
  return function()
    core.columns[other_name], core.arrays[other_name] = nil, nil
    core.columns[name], core.arrays[name] = column, array
    core.views[name] = column and (core.views[name] or view_of(core, name))
  end
end

---@param core bhv.Core
---@return table
function inputs.views(core)
  local function get(_, name)
    return core.views[name] or errors.raise("unbound", 'no input %s is bound to a "column"', errors.show(name))
  end
  local function set(_, name)
    errors.raise("argument", "an input is set by its row, as in `world.inputs.%s[row] = value`", tostring(name))
  end
  return setmetatable({}, { __index = get, __newindex = set })
end

return inputs
