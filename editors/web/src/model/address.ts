// The part of the address after `#` says what is shown, so that Back and a reload lead there again.

export function readAddress(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

let unwritten: Record<string, string> = {};
let timer: number | undefined;

function write(isNewPage: boolean): void {
  clearTimeout(timer);
  timer = undefined;
  const address = readAddress();
  for (const [key, value] of Object.entries(unwritten)) address.set(key, value);
  unwritten = {};
  // VS Code gives the page a base address of another origin.
  const target = `${location.href.split("#")[0]}#${address}`;
  if (isNewPage) history.pushState(null, "", target);
  else history.replaceState(null, "", target);
}

/** Browsers limit how often an address may change, so while a recording plays the changes are gathered. */
export function writeAddress(values: Record<string, string>, isNewPage = false): void {
  if (isNewPage && timer !== undefined) write(false);
  Object.assign(unwritten, values);
  if (isNewPage || timer === undefined) write(isNewPage);
  timer ??= setTimeout(() => (Object.keys(unwritten).length > 0 ? write(false) : (timer = undefined)), 300);
}
