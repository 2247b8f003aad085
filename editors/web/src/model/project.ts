// Keeps the page in step with the project, and sends the user's gestures. The page never works out an edit by itself.
import { readAddress, writeAddress } from "./address";
import { embeddedSheet } from "./embedded";
import { declarations, isLibrary } from "./names";
import { type State, complain, getState, notify, setState, whileBusy } from "./store";
import { Refusal, makeQueue, request, sleep } from "./transport";
import { declarationId, descendants, entryAt, innermostAt, shifted } from "./tree";
import type { Change, Edit, Problem, Ref, Sheet, Snapshot, Snippet, SourceFile, Suggestion } from "./types";

const enqueue = makeQueue();

function changed(file: SourceFile, { from, to, text, first, removed, entries }: Change): SourceFile {
  const shift = text.length - (to - from);
  const later = file.entries
    .slice(first + removed)
    .map((entry) => ({ ...entry, from: entry.from + shift, to: entry.to + shift }));
  return {
    path: file.path,
    text: file.text.slice(0, from) + text + file.text.slice(to),
    entries: [...file.entries.slice(0, first), ...entries, ...later],
  };
}

function withSheet(sheet: Sheet | undefined, selection: string[]): Partial<State> {
  const nodes = new Map(sheet ? descendants(sheet.node).map((node) => [node.id, node]) : []);
  const kept = selection.filter((id) => nodes.has(id));
  const old = getState().selection;
  return { sheet, nodes, selection: kept.join() === old.join() ? old : kept, ...(sheet && { file: sheet.file }) };
}

function adopt(snapshot: Snapshot, selection = getState().selection): void {
  const state = getState();
  const { revision, flags, undo, redo, selected } = snapshot;
  let files = state.files;
  if (revision !== state.revision) {
    const all = new Map(snapshot.files ? snapshot.files.map((file) => [file.path, file]) : files);
    const empty = (path: string): SourceFile => ({ path, text: "", entries: [] });
    for (const change of snapshot.changes)
      all.set(change.path, changed(all.get(change.path) ?? empty(change.path), change));
    for (const [path, flag] of Object.entries(flags)) {
      if (flag?.isMissing) all.delete(path);
      else if (!all.has(path) && path.endsWith(".bhv")) all.set(path, empty(path));
    }
    files = all;
  }
  const file = files.has(state.file) ? state.file : ([...files.keys()].find((path) => !isLibrary(path)) ?? "");
  setState({
    revision,
    files,
    flags,
    undo,
    redo,
    file,
    ...withSheet(snapshot.sheet, selected ? [selected] : selection),
    ...(selected && { selectedIn: "elsewhere" }),
  });
  if (snapshot.sheet) writeAddress({ file: snapshot.sheet.file, id: snapshot.sheet.node.id });
  void findProblems();
}

// A large behavior would take long to send, so the server leaves out the items that the page has.
async function requestSnapshot(operation: string, fields: object): Promise<Snapshot> {
  const known = new Map(getState().sheet?.node.children.map((child) => [child.fingerprint, child]));
  const snapshot = await request<Snapshot>(operation, { ...fields, fingerprints: [...known.keys()] });
  const children = snapshot.sheet?.node.children ?? [];
  for (const [index, { fingerprint, from }] of children.entries()) {
    const old = known.get(fingerprint);
    if (old) children[index] = shifted(old, from - old.from);
  }
  return snapshot;
}

/** What each request says about the page. */
function viewFields(): object {
  const { revision, sheet } = getState();
  return { revision, openFile: sheet?.file, openId: sheet?.node.id };
}

/** Gives nothing after it has told the user why. */
async function send(operation: string, fields: object = {}): Promise<Snapshot | undefined> {
  const job = async (): Promise<Snapshot> => {
    const snapshot = await requestSnapshot(operation, { ...viewFields(), ...fields });
    adopt(snapshot);
    return snapshot;
  };
  if (operation !== "sync") notify(undefined);
  return whileBusy(enqueue(job)).catch((error: unknown) => void complain(error));
}

// ---- Looking around

type Origin = State["selectedIn"];

export function select(selection: string[], selectedIn: Origin = "picture"): void {
  setState({ selection, selectedIn });
}

/** Opens the declaration of the node, and selects the node. An empty id is the overview. */
export async function show({ file, id }: Ref, origin: Origin = "elsewhere"): Promise<void> {
  const wanted = { file, id: declarationId(id) };
  const selection = id === wanted.id ? [] : [id];
  const { sheet, hasServer } = getState();
  if (sheet?.file === file && sheet.node.id === wanted.id) return select(selection, origin);
  if (!hasServer || id === "") {
    setState({ file, selectedIn: origin, ...withSheet(embeddedSheet(wanted), selection) });
    writeAddress(wanted);
    if (hasServer) void findProblems();
    return;
  }
  const job = async (): Promise<void> => {
    const snapshot = await requestSnapshot("sync", {
      revision: getState().revision,
      openFile: file,
      openId: wanted.id,
    });
    setState({ selectedIn: origin });
    adopt(snapshot, selection);
  };
  await whileBusy(enqueue(job)).catch(complain);
}

const visitListeners: (() => void)[] = [];

/** Called whenever the user, and not a recording, chooses what to look at. */
export function onVisit(listener: () => void): void {
  visitListeners.push(listener);
}

/** As `show`, for the user: Back returns from it. With `isCall`, the breadcrumbs lead back too. */
export async function visit(ref: Ref, isCall = false, origin: Origin = "elsewhere"): Promise<void> {
  for (const listener of visitListeners) listener();
  const { sheet, trail } = getState();
  if (sheet?.file !== ref.file || sheet.node.id !== declarationId(ref.id)) {
    const known = trail.findIndex(({ file, id }) => file === ref.file && id === ref.id);
    setState({
      trail: isCall && sheet ? [...trail, { file: sheet.file, id: sheet.node.id }] : trail.slice(0, Math.max(known, 0)),
    });
    writeAddress({ file: ref.file, id: declarationId(ref.id) }, true);
  }
  await show(ref, origin);
}

export async function visitOffset(file: string, offset: number, origin: Origin): Promise<void> {
  const source = getState().files.get(file);
  const entry = source && entryAt(source, offset);
  if (!entry) return;
  await visit({ file, id: entry.id }, false, origin);
  const { sheet } = getState();
  if (sheet?.node.id === entry.id) select([innermostAt(sheet.node, { from: offset, to: offset }).id], origin);
}

/** Shows what the address names, and returns whether it names anything. */
export async function showAddress(): Promise<boolean> {
  const address = readAddress();
  const ref = { file: address.get("file") ?? "", id: address.get("id") ?? "" };
  if (getState().files.has(ref.file)) await show(ref);
  return getState().files.has(ref.file);
}

addEventListener("popstate", () => {
  for (const listener of visitListeners) listener();
  setState(({ trail }) => ({ trail: trail.slice(0, -1) }));
  void showAddress();
});

// ---- Changing

/** See tools/edit/gestures.h. */
export async function gesture(
  verb: string,
  nodes: string[],
  values: Record<string, string> = {},
  file = getState().file,
): Promise<Snapshot | undefined> {
  for (const listener of visitListeners) listener();
  return send("gesture", { verb, file, nodes, values });
}

export async function copiedText(nodes: string[]): Promise<string> {
  const fields = { verb: "copy", file: getState().file, nodes, values: {} };
  return (await enqueue(() => request<{ text: string }>("gesture", { ...viewFields(), ...fields }))).text;
}

export async function undoOrRedo(operation: "undo" | "redo"): Promise<void> {
  const before = getState().sheet;
  const snapshot = await send(operation, { openAt: before?.node.from });
  const change = snapshot?.changes.at(0);
  const isSeen = snapshot?.changes.some(
    ({ path, from, to }) => path === before?.file && to >= before.node.from && from <= before.node.to,
  );
  if (change && !isSeen)
    await visitOffset(change.path, change.from + change.text.length - change.text.trimStart().length, "elsewhere");
}

export async function save(): Promise<void> {
  // A refused save may have found a conflict.
  if (!(await send("save"))) await send("sync");
}

export function resolveConflict(file: string, keepsEdits: boolean): void {
  void send("resolve", { file, keepsEdits });
}

export async function createFile(file: string, isStarter = false): Promise<void> {
  if (!(await send("create", { file, isStarter }))) return;
  await visit({
    file,
    id:
      getState()
        .files.get(file)
        ?.entries.find(({ kind }) => kind === "behavior")?.id ?? "",
  });
}

export function applyFix(fix: Edit): void {
  void send("type", { ...fix, file: getState().file, isFix: true });
}

/**
 * Sends what has been typed. `take` is asked when its turn has come, and `accept` is told just before the page takes
 * in the result. If the file has changed on the disk meanwhile, the caller must merge that, and call this again.
 */
export async function sendTyping(file: string, take: () => Edit | undefined, accept: () => void): Promise<void> {
  const job = async (): Promise<void> => {
    const edit = take();
    if (!edit) return;
    const fields = { ...viewFields(), openAt: edit.from };
    try {
      const snapshot = await requestSnapshot("type", { ...fields, ...edit, file });
      accept();
      adopt(snapshot);
    } catch (error) {
      const known = getState().files.get(file)?.text;
      if (error instanceof Refusal) adopt(await requestSnapshot("sync", fields));
      if (known === getState().files.get(file)?.text) throw error;
    }
  };
  await whileBusy(enqueue(job)).catch(complain);
}

// ---- Asking the checker

/** `place` is asked when the server has all that was typed before, so that its offsets fit. */
export async function suggestions(
  operation: "values" | "complete",
  place: () => object,
): Promise<{ items: Suggestion[]; replaced: number }> {
  const nothing = { items: [], replaced: 0 };
  if (!getState().hasServer) return nothing;
  // The answer may take long, and gestures do not wait for it.
  const fields = await enqueue(() =>
    Promise.resolve({ revision: getState().revision, file: getState().file, ...place() }),
  );
  return request<typeof nothing>(operation, fields).catch(() => nothing);
}

let isFindingProblems = false;
let checkedVersion = "";
let lastCheckTime = 0;

function markProblems(): void {
  const { sheet, problems, files, file } = getState();
  if (problems.text !== files.get(file)?.text) return;
  const problemNodes = new Map<string, "error" | "warning">();
  for (const problem of problems.list) {
    if (!sheet || problem.from < sheet.node.from || problem.to > sheet.node.to) continue;
    const { id } = innermostAt(sheet.node, problem);
    if (problem.isError || !problemNodes.has(id)) problemNodes.set(id, problem.isError ? "error" : "warning");
  }
  setState({ problemNodes });
}

// One check at a time, and only after a pause, so that a burst of edits costs one. A slow check needs a longer pause.
async function findProblems(): Promise<void> {
  const version = (): string => `${getState().revision} ${getState().file}`;
  markProblems();
  if (isFindingProblems) return;
  isFindingProblems = true;
  while (checkedVersion !== version()) {
    checkedVersion = version();
    await sleep(Math.min(120 + 2 * lastCheckTime, 1000));
    if (checkedVersion !== version()) continue;
    const start = performance.now();
    const { revision, file, files } = getState();
    const answer =
      isLibrary(file) || !file
        ? { problems: [] }
        : await request<{ problems: Problem[] }>("problems", { revision, file }).catch(() => undefined);
    lastCheckTime = performance.now() - start;
    if (answer) setState({ problems: { text: files.get(file)?.text ?? "", list: answer.problems } });
    markProblems();
  }
  isFindingProblems = false;
}

// ---- Connecting

async function followServer(): Promise<void> {
  for (;;) {
    const answer = await request<{ revision: number }>("wait", { revision: getState().revision }).catch(
      () => undefined,
    );
    if (getState().isConnected !== (answer !== undefined)) setState({ isConnected: answer !== undefined });
    // What the page has changed itself is on its way already.
    await (answer ? enqueue(() => Promise.resolve()) : sleep(1000));
    if (answer && answer.revision > getState().revision) await send("sync", { openAt: getState().sheet?.node.from });
  }
}

export async function connect(): Promise<void> {
  const { title, keywords, snippets, firstFile } = await request<{
    title: string;
    keywords: string[];
    snippets: Snippet[];
    firstFile: string;
  }>("hello");
  document.title = `${title} – bhv edit`;
  setState({
    title,
    keywords: new Set(keywords),
    snippets,
    hasServer: true,
    file: document.body.dataset.file ?? firstFile,
  });
  await send("sync");
  if (!(await showAddress())) {
    const { file } = getState();
    const own = declarations(getState()).filter(
      (each) => each.file === file && ["behavior", "agent"].includes(each.entry.kind),
    );
    if (own.length > 0) await show({ file, id: own[0].entry.id });
  }
  setState(({ pending }) => ({ pending: pending - 1 }));
  void followServer();
}
