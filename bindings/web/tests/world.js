import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, create, refuses } from "./support.js";

const source = `
  descriptor Role { Sniper, Medic }
  group Squad
  board Intel { count: int = 4, posts: map<node, entity> }
  queued message Ping(number: int)
  network Camp { node gate at (0, 0); node well at (10, 0); node tower at (10, 5); gate -- well -- tower }
  extern network Level { node way_out; tag cover }
  extern fn poke()
  personality Lazy(pings, laziness) { else: wait(1s) }
  var pings = 0
  drive laziness
  var hideouts: [node]
  behavior Rest() { state Nap { do wait(1min) } }
  agent Guard {
    mailbox 2
    hideouts = Level.cover
    on Ping(number) { pings += 12 / number; log("ping") }
    do Rest()
  }
  agent Poker { every tick { poke() } }
  agent Idler { use personality Lazy }`;
const program = await compile(source);

test("an agent can be asked and changed", () => {
  const { world } = create(program);
  const guard = world.spawn("Guard", { row: 3, node: program.node("Camp.well"), descriptors: ["Role.Medic"] });
  const idler = world.spawn("Idler", { position: { x: 1, y: 1, z: 0 }, network: "Camp" });
  world.tick(1.5);
  guard.setPace(2);
  guard.setPaused(true);
  assert.deepEqual(guard.info(), {
    kind: "Guard",
    number: 1,
    row: 3,
    pace: 2,
    node: 2,
    position: { x: 10, y: 0, z: 0 },
    isAlive: true,
    isPaused: true,
    isListening: false,
  });
  assert.deepEqual(
    guard.activities().map(({ kind, name, depth }) => [kind, name, depth]),
    [
      ["behavior", "Rest", 0],
      ["state", "Nap", 1],
    ],
  );
  assert.deepEqual(
    [guard.isIn("Rest.Nap"), idler.isIn("Rest"), program.nodeName(idler.info().node)],
    [true, false, "gate"],
  );
  assert.equal(guard.descriptor("Role"), "Medic");
  guard.become("Role.Sniper");
  assert.equal(guard.descriptor("Role"), "Sniper");
  assert.equal(idler.script("personality"), "Lazy");
  idler.use("personality", null);
  assert.equal(idler.script("personality"), null);
  idler.addTarget(guard.id, 0.5);
  assert.deepEqual(idler.targets(), [{ agent: guard.id, importance: 0.5 }]);
  idler.removeTarget(guard.id);
  assert.deepEqual([idler.targets(), world.now, world.agents().length], [[], 1.5, 2]);
});

test("boards and groups", () => {
  const { world } = create(program);
  const [first, second] = [world.spawn("Guard"), world.spawn("Guard")];
  const [intel, own] = [world.board("Intel"), world.createBoard("Intel")];
  own.set("count", 9);
  intel.set("posts", 2, first.id);
  intel.set("posts", 1, second.id);
  intel.remove("posts", 2);
  assert.deepEqual(
    [intel.get("count"), world.board("Intel", own.id).get("count"), intel.keys("posts"), intel.get("posts", 1)],
    [4, 9, [1], second.id],
  );
  refuses(() => intel.get("posts"), "type", /needs a key/);
  own.destroy();
  refuses(() => own.get("count"), "stale");

  for (const group of [world.group("Squad"), world.createGroup()]) {
    group.add(second.id);
    group.add(first.id);
    assert.deepEqual(group.members(), [second.id, first.id]);
    group.sendFrom(first.id, "Ping", 3);
    group.remove(second.id);
    group.send("Ping", 12);
  }
  world.tick(1);
  world.tick(1);
  assert.deepEqual([first.get("pings"), second.get("pings")], [2, 8]);
  refuses(() => world.group("Sqaud"), "not-found", /Sqaud/);
});

test("places and levels", () => {
  const { world, errors } = create(program);
  const guard = world.spawn("Guard");
  const [gate, well, tower] = ["gate", "well", "tower"].map((name) => program.node(`Camp.${name}`));
  guard.placeAt({ x: 9, y: 0, z: 0 }, "Camp", (node) => node !== well && { node });
  assert.equal(guard.info().node, tower);
  world.places.move(tower, { x: 10, y: 7, z: 0 });
  assert.deepEqual(
    [world.places.route(gate, tower), world.places.position(tower).y],
    [{ nextHop: well, length: 17 }, 7],
  );
  world.places.setLinkOpen(gate, well, false);
  assert.equal(world.places.route(gate, tower).nextHop, 0);

  const level = world.level("Level");
  const at = (x) => ({ x, y: 0, z: 0 });
  level.set(
    [
      { key: 5, position: at(0), name: "Level.way_out" },
      { key: 6, position: at(2), tags: ["Level.cover"] },
    ],
    [{ from: 5, to: 6 }],
  );
  level.add([{ key: 7, position: at(5), tags: ["Level.cover"] }], [{ from: 6, to: 7, isOneWay: true }]);
  const route = (from, to) => world.places.route(level.node(from), level.node(to));
  assert.deepEqual([route(5, 7), route(7, 5).nextHop], [{ nextHop: level.node(6), length: 5 }, 0]);
  level.setRouter((from, to) => ({ nextHop: to, length: from }));
  assert.deepEqual(route(7, 5), { nextHop: level.node(5), length: 7 });
  level.setRouter(() => level.remove([5]));
  assert.deepEqual([route(6, 5).nextHop, errors.map(({ code }) => code)], [0, ["busy"]]);
  level.setRouter((_, to) => ({ nextHop: to }));
  assert.deepEqual([route(6, 5).nextHop, errors.at(-1).code], [0, "type"]);
  level.remove([6]);
  assert.deepEqual(
    guard.get("hideouts").map((node) => level.key(node)),
    [7],
  );
});

test("logs, drops and faults reach their handlers, which may throw", () => {
  const drops = [];
  const onDrop = (...told) => {
    drops.push(told);
    throw new Error("in a handler");
  };
  const { world, logs, faults, errors } = create(program, { onDrop });
  const guard = world.spawn("Guard");
  guard.setListening(true);
  for (const number of [1, 2]) guard.send("Ping", number);
  world.tick(1);
  guard.send("Ping", 0);
  world.tick(1);
  assert.deepEqual(
    [drops, logs, errors.map(String)],
    [[[guard.id, "Ping"]], ["ping", "ping"], ["Error: in a handler"]],
  );
  assert.deepEqual(
    faults.map(({ name, file, error }) => [name, file, error]),
    [["divide-by-zero", "case.bhv", undefined]],
  );
});

test("a callback may call its world, within the rules", () => {
  const { world, faults } = create(program);
  const guard = world.spawn("Guard");
  world.bindFunction("poke", () => {
    for (const call of ["tick", "dispose", "save", "hash", "checkpoint"]) refuses(() => world[call](), "busy");
    guard.set("pings", 5);
  });
  const poker = world.spawn("Poker");
  world.tick(1);
  assert.deepEqual([faults, guard.get("pings")], [[], 5]);
  refuses(() => world.checkIndependent("Poker"), "ordered", /poke/);

  world.bindFunction("poke", ({ agent }) => world.agent(agent).set("pings", 6), { independent: true });
  world.checkIndependent("Poker");
  world.tick(1);
  world.bindFunction("poke", () => guard.set("pings", 7), { independent: true });
  world.tick(1);
  assert.deepEqual([poker.get("pings"), guard.get("pings"), faults.map(({ error }) => error.code)], [6, 5, ["busy"]]);
});

test("an independent callback may despawn another agent", () => {
  const { world, faults } = create(program);
  const guard = world.spawn("Guard");
  world.bindFunction("poke", () => guard.despawn(), { independent: true });
  const poker = world.spawn("Poker");
  world.tick(1);
  assert.deepEqual([faults, world.agents().map(({ id }) => id)], [[], [poker.id]]);
});

test("what is gone gives an error", async () => {
  const own = await compile(source);
  const { world } = create(own);
  const [gone, guard, board, checkpoint] = [
    world.spawn("Guard"),
    world.spawn("Guard"),
    world.board("Intel"),
    world.checkpoint(),
  ];
  gone.despawn();
  for (const use of [() => gone.get("pings"), () => gone.despawn(), () => world.agent(2n ** 64n - 1n).info()])
    refuses(use, "stale");
  refuses(() => world.spawn("Poker"), "unbound", /poke/);

  own.dispose();
  own.dispose();
  world.tick(1);
  checkpoint.dispose();
  refuses(() => world.restore(checkpoint), "disposed");
  world.dispose();
  world.dispose();
  for (const use of [
    () => world.tick(1),
    () => world.spawn("Guard"),
    () => world.save(),
    () => guard.isAlive,
    () => guard.send("Ping", 1),
    () => board.get("count"),
    () => own.node("Camp.gate"),
    () => create(own),
  ])
    refuses(use, "disposed");
});

test("worlds that are disposed give their memory back", async () => {
  const { wasm } = await import("./node_modules/bhv/dist/runtime.js");
  const { temporary, scoped } = await import("./node_modules/bhv/dist/memory.js");
  // Memory that earlier tests have freed would hide a leak.
  const size = wasm.memory.buffer.byteLength;
  scoped(() => {
    while (wasm.memory.buffer.byteLength === size) temporary(1 << 16);
    const round = () => {
      const { world } = create(program);
      world.spawn("Guard").send("Ping", 1);
      world.tick(1);
      world.load(world.save());
      world.checkpoint().dispose();
      world.dispose();
    };
    for (let count = 0; count < 10; ++count) round();
    const warm = wasm.memory.buffer.byteLength;
    for (let count = 0; count < 2000; ++count) round();
    assert.equal(wasm.memory.buffer.byteLength, warm);
  });
});
