local h = require "tests.harness"
local test, same, refuses, tick = h.test, h.same, h.refuses, h.tick

local source = [[
enum Mood { Calm, Bold }
group Squad
board Intel { count: int }
input mood: Mood
input word: string = "one"
action dig(depth: int) -> Mood
action hum(pitch: int)
extern fn tell(mood: Mood)
var got = Mood.Calm
var old = 5
var copy = Mood.Calm
var said = "two"
behavior Hum() { exit { tell(Mood.Bold) }; state Sing { do hum(1) } }
agent Miner { every 100ms { copy = mood; said = word }; do once sequence { let found = dig(3); run { got = found } } }
agent Singer { do Hum() }
]]

-- All numbers of members, strings, groups and boards differ, `hum` has other types, and `old` is gone.
local patched = [[
enum Mood { Tired, Bold, Calm }
group Crew
group Squad
board Notes { count: int }
board Intel { count: int }
input word: string = "zero"
input mood: Mood
input fog: float = 0.5
action dig(depth: int) -> Mood
action hum(pitch: float)
action nod()
extern fn tell(mood: Mood)
var got = Mood.Calm
var copy = Mood.Calm
var said = "three"
var more = ["two", "one"]
behavior Chant() { state Sing { do all { hum(2.5), nod() } } }
agent Miner { every 100ms { copy = mood; said = word }; do once sequence { let found = dig(3); run { got = found } } }
agent Singer { do Chant() }
]]

local function mine()
  local log, runs = {}, {}
  local function logged(name)
    return function(run, argument)
      runs[name] = run
      table.insert(log, name .. " " .. tostring(argument))
      run:defer(function(ending) table.insert(log, name .. " " .. ending) end)
      return run:suspend()
    end
  end
  local world = h.world(source, {
    inputs = { mood = "column", word = "column" },
    actions = { dig = logged("dig"), hum = logged("hum") },
    functions = { tell = function(_, mood) table.insert(log, "told " .. mood) end },
  })
  return world, log, runs, logged
end

test("a load and a restore cancel the coroutines, and the saved runs start again", function()
  for keep, bring_back in pairs { save = "load", checkpoint = "restore" } do
    local world, log, runs = mine()
    local agent = world:spawn("Miner", 1)
    tick(world)
    local kept, first = world[keep](world), runs.dig
    tick(world, 3)
    local later = world:spawn("Miner", 2)
    world[bring_back](world, kept)
    same(log, { "dig 3", "dig cancel" })
    same({ world:tick_count(), world:agents(), later:is_alive() }, { 1, { agent }, false })
    tick(world)
    same({ first:resume("Calm"), runs.dig:resume("Bold") }, { false, true })
    tick(world, 2)
    same({ log[3], agent.vars.got }, { "dig 3", "Bold" })
  end
end)

test("a save goes to another world, which needs its rows", function()
  local world, other = mine(), mine()
  local agent = world:spawn("Miner", 70)
  agent.vars.old = 9
  local save = world:save()
  refuses("`reserve_rows`", other.load, other, save)
  other:reserve_rows(70)
  refuses("[corrupt]", other.load, other, save:sub(1, -9))
  other:load(save)
  same({ other:hash(), other:agent(agent.id).vars.old }, { world:hash(), 9 })
  same(#other:hash(), 16)
end)

test("a batch that keeps running goes on across a restore", function()
  local world, started, cancels = mine(), {}, 0
  local function start(runs) table.insert(started, runs[1]) end
  local function cancel() cancels = cancels + 1 end
  world:bind { actions = { dig = { start = start, cancel = cancel, keep_running = true } } }
  local agent = world:spawn("Miner")
  tick(world)
  local checkpoint = world:checkpoint()
  same(world:checkpoint(checkpoint), checkpoint)
  tick(world, 2)
  local hash = world:hash()
  world:restore(checkpoint)
  tick(world, 2)
  same({ world:hash(), #started, cancels, world:succeed(started, "dig", { "Bold" }) }, { hash, 1, 0, 1 })
  tick(world)
  same(agent.vars.got, "Bold")
  checkpoint:close()
  refuses("the checkpoint is closed", world.restore, world, checkpoint)
end)

test("a reload keeps coroutines, columns, groups and boards, though all their numbers change", function()
  local world, log, runs, logged = mine()
  local agent, squad, intel = world:spawn("Miner", 1), world:group("Squad"), world:board("Intel")
  local mood, checkpoint, resets = world.inputs.mood, world:checkpoint(), {}
  world:spawn("Singer", 2)
  squad:join(agent)
  agent.vars.old, intel.count, mood[1], world.inputs.word[1] = 6, 7, "Calm", "two"
  tick(world)
  world:program():close()
  world:reload(h.program(patched), {
    on_bind = function() return { actions = { nod = logged("nod") } } end,
    on_reset = function(reset) resets[reset.name] = reset.kind end,
  })
  h.collect()
  same({ resets.old, resets.fog }, { "dropped", "input" })
  same({ squad:members(), world:group("Squad"), intel.count }, { { agent }, squad, 7 })
  same({ mood[1], mood[50], world.inputs.word[1] }, { "Calm", "Tired", "two" })
  mood[1] = "Bold"
  runs.dig:resume("Bold")
  tick(world, 2)
  same(log, { "dig 3", "hum 1", "told Bold", "hum cancel", "dig success", "hum 2.5", "nod nil" })
  same({ agent.vars.got, agent.vars.copy, agent.vars.said }, { "Bold", "Bold", "two" })
  refuses("another program", world.restore, world, checkpoint)
  world:restore(world:checkpoint(checkpoint))
end)

test("a reload that is refused changes nothing", function()
  local world, log, runs, logged = mine()
  local agent = world:spawn("Miner", 1)
  world:spawn("Singer", 2).vars.old = 6
  tick(world)
  local program, hash = world:program(), world:hash()
  local function reload(added, on_reset)
    world:reload(h.program(patched), { on_bind = function() return { actions = added } end, on_reset = on_reset })
  end
  refuses("[unbound]", reload, {}, print)
  refuses("[loss]", reload, { nod = logged("nod") })
  refuses('no action "nood"', reload, { nood = print }, print)
  refuses("is no program", world.reload, world, patched)
  world.inputs.mood[1] = "Bold"
  local without = h.program((source:gsub("Bold", "Brave")))
  refuses('the row 1 of the input `mood` does not fit the program: "Bold"', world.reload, world, without)
  h.collect()
  same({ world:program(), world:hash() }, { program, hash })
  runs.dig:resume("Bold")
  tick(world, 2)
  same({ agent.vars.got, agent.vars.copy, log }, { "Bold", "Bold", { "dig 3", "hum 1", "dig success" } })
  world:reload(program)
  same(runs.hum.ending, nil)
end)

test("a declared group outlasts a reload, and never turns into `none`", function()
  local teams = "group Squad\ngroup Band\ninput team: group\nvar own: group\nagent Miner { own = Band }"
  local world = h.world(teams, { inputs = { team = "column" } })
  local agent = world:spawn("Miner")
  local band = agent.vars.own
  world.inputs.team[0] = world:group("Squad")
  h.collect()
  world:reload(h.program("group Crew\n" .. teams))
  same(world.inputs.team[0], world:group("Squad"))
  same(band, world:group("Band"))
  agent.vars.own = band
  same(agent.vars.own, band)
  refuses("has no group `Squad`", world.reload, world, h.program((teams:gsub("Squad", "Crew"))))
end)

test("a checkpoint that cannot be taken again keeps what it had", function()
  local world, other = mine(), h.world("extern fn ask() -> bool\nvar got = false\nagent Asker { got = ask() }")
  local checkpoint, is_taken = world:checkpoint(), nil
  local function ask()
    is_taken = pcall(other.checkpoint, other, checkpoint)
    return true
  end
  other:bind { functions = { ask = ask } }
  other:spawn("Asker")
  tick(world)
  world:restore(checkpoint)
  same({ is_taken, world:tick_count() }, { false, 0 })
end)

test("a node in a column follows a reload by its name", function()
  local camp = "network Camp { node gate at (0, 0); node well at (1, 0) }\nextern network Level {}\n"
  local rest = "input goal: node\nagent Miner { every 1s { log(goal, Camp.gate, nearest(Level, position)) } }"
  local world = h.world(camp .. rest, { inputs = { goal = "column" } })
  local keyed = world:level("Level"):node(7)
  world.inputs.goal[0], world.inputs.goal[1] = "Camp.well", keyed
  local before = world.inputs.goal[0]
  world:reload(h.program((camp:gsub("node well", "node tent at (2, 0); node well")) .. rest))
  same(world.inputs.goal[0], before + 1)
  same(world.inputs.goal[1], keyed)
  refuses("Camp.well", world.reload, world, h.program((camp:gsub("well", "tent")) .. rest))
  local cave = "extern network Cave {}\nvar lair: node\nagent Bear { lair = nearest(Cave, position) }\n"
  refuses("a node of Level", world.reload, world, h.program(cave .. camp .. rest))
end)

test("a board that gets the id of one from before a restore has its own type", function()
  local boards = "board Pack { size: int }\nboard Map { zoom: int }\nvar pack: Pack\nvar map: Map\n"
  local world = h.world(boards .. "agent Miner { log(pack, map) }")
  local checkpoint = world:checkpoint()
  local pack = world:new_board("Pack")
  pack.size = 1
  world:restore(checkpoint)
  local map = world:new_board("Map")
  map.zoom = 3
  same({ map.zoom, tostring(pack) }, { 3, "Map" })
end)

test("a private group that shares its name is not taken for the other in a reload", function()
  h.write("crew.bhv", "private group Crew\nvar theirs: group\nagent Sailor { theirs = Crew }")
  local crews = 'import "crew.bhv"\nprivate group Crew\ninput team: group\nvar ours: group\nagent Miner { ours = Crew }'
  local world = h.world(crews, { inputs = { team = "column" } })
  world.inputs.team[0], world.inputs.team[1] = world:spawn("Sailor").vars.theirs, world:spawn("Miner").vars.ours
  refuses("shares its name", world.reload, world, h.program(crews))
end)
