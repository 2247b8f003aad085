local bhv = require "bhv"
local h = require "tests.harness"
local test, same, refuses = h.test, h.same, h.refuses

local source = [[
enum Mood { Calm, Bold }
extern type Door
struct Seen { who: entity, at: vec3, mood: Mood, tons: int = 10 }
enum Order { Stop, Walk(to: vec3), Watch(seen: Seen, long: duration) }
network Camp { node gate at (0, 0); node well at (3, 4); gate -- well }
group Squad
board Intel { count: int = 4 }
const DRILL = [Order.Walk(vec3(1, 2, 3)), Order.Stop]
input fog: float = 0.25
var flag = false
var count = 0
var ratio = 0.0
var time = 0s
var point: vec3
var word = "hello"
var mood = Mood.Calm
var friend: entity
var spot: node
var team: group
var intel: Intel
var door: Door
var seen: Seen
var order: Order
var orders: [Order; 2]
var friends: [entity; 3]
var drill = DRILL
var grid = [ [1], [2, 3] ]
var tour: [node] = Camp
extern fn echo(order: Order, word: string, door: Door, tour: [node]) -> Seen
agent Holder {}
agent Asker { seen = echo(Watch(Seen(self, vec3(1, 0, 0), Bold), 2s), "other", none, Camp) }
]]

test("each type of value comes back as it went in", function()
  local world = h.world(source)
  local agent, other = world:spawn("Holder"), world:spawn("Holder")
  local seen = { who = other, at = { x = 1, y = 2, z = 3 }, mood = "Bold", tons = -7 }
  for name, value in pairs {
    flag = true, count = -2 ^ 31, ratio = 0.5, time = 1.000001, point = { x = 1, y = 2, z = -3 }, word = "other",
    mood = "Bold", friend = other, spot = world:node("Camp.well"), team = world:group("Squad"),
    intel = world:new_board("Intel"), door = 2 ^ 53 - 1, seen = seen, order = { "Watch", seen = seen, long = 2 },
    orders = { { "Stop" }, { "Walk", to = { x = 4, y = 5, z = 6 } } }, friends = { other, false, agent },
  } do
    agent.vars[name] = value
    same(agent.vars[name], value)
  end
  agent.vars.door = 0xFFFFFFFFFFFFFFFFULL
  same(agent.vars.door, 0xFFFFFFFFFFFFFFFFULL)
  for _, name in ipairs { "friend", "spot", "team", "intel", "door" } do
    agent.vars[name] = nil
    same(agent.vars[name], nil)
  end
  agent.vars.spot, agent.vars.time = "Camp.gate", math.huge
  same({ world:node_name(agent.vars.spot), agent.vars.time }, { "gate", 2 ^ 63 / 1e6 })
  agent.vars.seen = { at = { x = 1, y = 2 }, mood = "Calm", tons = 10 }
  same(agent.vars.seen, { at = { x = 1, y = 2, z = 0 }, mood = "Calm", tons = 10 })
end)

test("a program's lists are arrays, which the game can give back", function()
  local world = h.world(source)
  local vars = world:spawn("Holder").vars
  same(vars.drill, { { "Walk", to = { x = 1, y = 2, z = 3 } }, { "Stop" } })
  same(vars.tour, { world:node("Camp.gate"), world:node("Camp.well") })
  local grid = vars.grid
  same(grid, { { 1 }, { 2, 3 } })
  vars.grid = {}
  same(vars.grid, {})
  vars.grid = grid
  same(vars.grid, { { 1 }, { 2, 3 } })
  refuses("a list that this program has given", function() vars.grid = { { 9 } } end)
  grid[2][1] = 9
  refuses("a list that this program has given", function() vars.grid = grid end)
end)

test("a wrong value is refused with its place, and changes nothing", function()
  local world = h.world(source)
  local agent, stranger = world:spawn("Holder"), h.world(source):spawn("Holder")
  local before = world:hash()
  for _, case in ipairs {
    { "flag", 1, "1 is no `bool`" }, { "count", 1.5, "1.5 is no `int`" }, { "count", 2 ^ 31, "is no `int`" },
    { "count", 0 / 0, "is no `int`" }, { "ratio", "1", '"1" is no `float`' }, { "time", 0 / 0, "is no `duration`" },
    { "point", { 1, 2, 3 }, "needs the numbers `x` and `y`" }, { "word", "unknown", 'no string "unknown"' },
    { "word", "hello\0", "no string" }, { "mood", "Sad", '"Sad" is no `Mood`' }, { "friend", 1, "is no `entity`" },
    { "friend", stranger, "another world" }, { "spot", "Camp.moon", "is no `node`" }, { "spot", 99, "no value" },
    { "team", world:board("Intel"), "is no `group`" }, { "door", -1, "is no `Door`" },
    { "order", { "Run" }, '"Run" is no case of `Order`' }, { "friends", { agent, agent, agent, agent }, "too many" },
    { "orders", { { "Stop" }, { "Walk" } }, "the variable `orders`: item 2: `to`: nil is no `vec3` [type]" },
    { "moood", "Calm", 'no variable "moood" [not-found]' },
  } do
    refuses(case[3], function() agent.vars[case[1]] = case[2] end)
  end
  refuses("values_test.lua:", function() agent.vars.flag = 1 end)
  same(world:hash(), before)
end)

test("a function gets its arguments, and gives its result", function()
  local got
  local world = h.world(source, {
    functions = {
      echo = function(call, order, word, door, tour)
        got = { call.agent, call.row, order, word, door == nil, #tour }
        return { who = call.agent, at = { x = 7, y = 8 }, mood = "Bold", tons = 3 }
      end,
    },
  })
  local agent = world:spawn("Asker", 5)
  local seen = { who = agent, at = { x = 1, y = 0, z = 0 }, mood = "Bold", tons = 10 }
  same(got, { agent, 5, { "Watch", seen = seen, long = 2 }, "other", true, 2 })
  same(agent.vars.seen, { who = agent, at = { x = 7, y = 8, z = 0 }, mood = "Bold", tons = 3 })
end)

test("a field or an argument that is left out has its default", function()
  local world = h.world(source .. "agent Ranked(rank: int = 1, bonus: int = 20) { count = rank + bonus }")
  local agent = world:spawn("Ranked", 0, 5)
  agent.vars.seen = { at = { x = 1, y = 2 }, mood = "Calm" }
  same({ agent.vars.count, agent.vars.seen.tons }, { 25, 10 })
end)

test("`none` in a field with another default comes back as `none`", function()
  local world = h.world(source .. "struct Post { at: node = gate }\nvar post: Post\nagent Guard { post = Post(none) }")
  local vars = world:spawn("Guard").vars
  vars.post = vars.post
  same(vars.post, { at = false })
end)

test("a program describes itself", function()
  local program = h.program(source)
  local echo = program.functions.echo
  same({ echo.parameters[2].name, echo.parameters[2].type.name, echo.result.kind }, { "word", "string", "struct" })
  same({ program.inputs.fog.default, program.types.Mood.members[2].name, #program.kinds }, { 0.25, "Bold", 2 })
  same(program.types.Intel.fields.count.default, 4)
end)

test("bytes that are no program are refused", function()
  refuses("[not-bytecode]", bhv.load, source)
  refuses("[corrupt]", bhv.load, h.bytecode(source):sub(1, -20))
  refuses("must be a string", bhv.load, nil)
  refuses('no option "sead"', function() h.program(source):world { sead = 1 } end)
  refuses("`seed` must be a whole number", function() h.program(source):world { seed = 0.5 } end)
end)
