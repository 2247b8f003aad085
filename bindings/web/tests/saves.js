import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, create, refuses } from "./support.js";

const first = await compile(`
  input pay: int
  extern fn tax() -> int
  var coins = 0
  var mood = "glad"
  agent Clerk { mood = "calm"; every tick { coins += pay - tax() } }`);
const second = await compile(`
  input pay: int
  input title: string
  extern fn tax() -> int
  extern fn greet(text: string)
  const WORDS = ["other", "strings", "sir"]
  var coins = 0
  var words = WORDS
  agent Clerk { every tick { words = WORDS; coins += pay - tax(); greet(title) } }`);

function setUp() {
  const { world } = create(first);
  world.bindInput("pay", new Int32Array([10]));
  world.bindFunction("tax", () => 1);
  const clerk = world.spawn("Clerk");
  world.tick(1);
  return { world, clerk };
}

test("a save and a checkpoint bring the state back", () => {
  const { world, clerk } = setUp();
  const [save, checkpoint, hash] = [world.save(), world.checkpoint(), world.hash()];
  for (const goBack of [() => world.load(save), () => world.restore(checkpoint)]) {
    world.tick(1);
    assert.notEqual(world.hash(), hash);
    goBack();
    assert.deepEqual([world.hash(), clerk.get("coins")], [hash, 9]);
  }
  world.tick(1);
  const other = setUp().world;
  other.restore(world.checkpoint(checkpoint));
  assert.equal(other.agent(clerk.id).get("coins"), 18);
  refuses(() => world.load(save.subarray(0, 100)), "corrupt");
  refuses(() => world.load("a save"), "type");
});

test("a reload binds what is new, and reports what is lost", () => {
  const { world, clerk } = setUp();
  const [resets, heard] = [[], []];
  const onBind = () => {
    world.bindInput("title", ["sir"]);
    world.bindFunction("greet", (_, text) => void heard.push(text));
  };
  refuses(() => world.reload(second, { onBind }), "loss", /mood/);
  world.reload(second, { onBind, onReset: ({ kind, name }) => resets.push([kind, name, clerk.get("words")[2]]) });
  world.tick(1);
  assert.deepEqual(
    [resets, heard, clerk.get("coins"), world.program === second],
    [[["dropped", "mood", "sir"]], ["sir"], 18, true],
  );
  world.reload(first, { onReset() {} });
  world.tick(1);
  assert.deepEqual([clerk.get("coins"), clerk.get("mood")], [27, "glad"]);
});

test("a reload that fails leaves the old bindings", () => {
  const { world, clerk } = setUp();
  const onBind = () => {
    world.bindInput("pay", [1000]);
    world.bindFunction("tax", () => 500);
    throw new Error("no, thanks");
  };
  assert.throws(() => world.reload(second, { onBind }), /no, thanks/);
  refuses(() => world.reload(second, { onReset() {} }), "unbound");
  world.tick(1);
  assert.deepEqual([clerk.get("coins"), world.program === first], [18, true]);
});

test("an agent moves to another world with its board, and its action starts again there", async () => {
  const program = await compile(`
    board Notes { count: int }
    action walk()
    var notes: Notes
    var friend: entity
    agent Walker { notes = new Notes; notes.count = 5; do walk() }`);
  const events = [];
  const [north, south] = ["north", "south"].map((name) => {
    const { world } = create(program);
    world.bindAction("walk", function* ({ row }) {
      events.push(`${name} starts ${row}`);
      try {
        for (;;) yield;
      } finally {
        events.push(`${name} ends ${row}`);
      }
    });
    return world;
  });
  const [leaver, stayer] = [north.spawn("Walker"), north.spawn("Walker", { row: 1 })];
  leaver.set("friend", stayer.id);
  stayer.set("friend", leaver.id);
  north.tick(1);
  const bytes = north.transfers.save([leaver.id], { take: "unshared", withoutCode: true });
  north.transfers.remove(bytes);

  const items = south.transfers.list(bytes);
  const [inside, outside] = [items[0], items.find(({ status }) => status === "outside")];
  assert.deepEqual([inside.name, inside.oldId, outside.oldId, outside.oldRow], ["Walker", leaver.id, stayer.id, 1]);
  refuses(() => south.transfers.load(bytes, items), "argument", /row/);
  inside.row = 7;
  outside.id = south.spawn("Walker", { row: 2 }).id;
  south.transfers.load(bytes, items);
  south.tick(1);
  const arrived = south.agent(inside.id);
  assert.deepEqual([south.board("Notes", arrived.get("notes")).get("count"), arrived.get("friend")], [5, outside.id]);
  assert.deepEqual(events, ["north starts 0", "north starts 1", "north ends 0", "south starts 2", "south starts 7"]);
  north.transfers.redirect([{ kind: "agent", oldId: leaver.id, id: stayer.id }]);
  assert.equal(stayer.get("friend"), stayer.id);
  refuses(() => south.transfers.list(bytes.subarray(0, 40)), "corrupt");
});

const withMoods = (members, more = "") =>
  compile(`
    enum Mood { ${members} }
    input mood: Mood
    extern fn echo(mood: Mood) -> Mood
    action act(mood: Mood) -> Mood
    var got = Mood.Calm
    agent Actor { do loop sequence { let result = act(echo(mood)), run { got = result } } }
    ${more}`);

for (const bind of ["bindAction", "bindPolled", "bindEvents"]) {
  test(`with ${bind}, an enum's members keep their names through a reload that renumbers them`, async () => {
    const { world } = create(await withMoods("Calm, Bold"));
    const seen = new Set();
    const echo = (_, mood) => (seen.add(mood), "Bold");
    world.bindInput("mood", ["Bold"]);
    world.bindFunction("echo", echo);
    const act = bind === "bindEvents" ? world.bindEvents("act") : void world[bind]("act", echo);
    const actor = world.spawn("Actor");
    for (const members of ["Bold, Tired, Calm", "Tired, Calm, Bold"]) {
      world.reload(await withMoods(members));
      actor.set("got", "Calm");
      for (let tick = 0; tick < 3; ++tick) {
        world.tick(1, []);
        for (const run of act?.take().starts ?? []) act.succeed(run, echo(run, ...run.args));
      }
      assert.deepEqual([[...seen], actor.get("got")], [["Bold"], "Bold"]);
    }
  });
}

test("in a reload each program reads an input by its own numbers, and one that lacks a value is refused", async () => {
  const old = await withMoods(
    "Calm, Bold",
    "behavior Old() { exit { log(mood) }; state It { do wait(1s) } }\nagent Watcher { do Old() }",
  );
  const { world, logs } = create(old);
  world.bindInput("mood", ["Bold"]);
  const watcher = world.spawn("Watcher");
  world.tick(1);
  const without = await withMoods("Calm, Brave", "agent Watcher {}");
  refuses(() => world.reload(without, { onReset() {} }), "type", /^row 0 of the input mood: .* but got "Bold"/);
  world.tick(1);
  const patched = await withMoods("Bold, Calm", "agent Watcher { log(mood) }");
  world.reload(patched, { onReset: () => watcher.restart() });
  assert.deepEqual(logs, ["Bold", "Bold"]);
});

test("an `exit` block in a reload cannot take away what the new program is bound to", async () => {
  const withBehavior = (name) =>
    compile(`
      input pay: int
      extern fn leave() -> bool
      var has_left = false
      behavior ${name}() { exit { has_left = leave() }; state It { do wait(1s) } }
      agent Clerk { log(pay); do ${name}() }`);
  const { world, logs, faults, errors } = create(await withBehavior("Old"));
  const [pay, codes] = [[1], []];
  world.bindInput("pay", pay);
  world.bindFunction("leave", () => {
    pay.push(2);
    for (const change of [
      () => world.spawn("Clerk", { row: 1 }),
      () => world.bindInput("pay", [3]),
      () => world.bindFunction("leave", () => {}),
    ])
      assert.throws(change, ({ code }) => codes.push(code) > 0);
    return true;
  });
  world.spawn("Clerk");
  world.tick(1);
  world.reload(await withBehavior("New"), { onReset() {} });
  world.spawn("Clerk", { row: 1 });
  assert.deepEqual([codes, logs, faults, errors], [["busy", "busy", "busy"], ["1", "2"], [], []]);
});
