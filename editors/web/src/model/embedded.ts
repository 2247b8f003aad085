// The data that tools/view/page.cpp puts into a page of `bhv view`.
import type { Node, Ref, Sheet, SourceFile } from "./types";

export type EmbeddedFile = SourceFile & { nodes: Node[] };

let shownFiles: EmbeddedFile[] = [];

export function hasEmbeddedData(): boolean {
  return document.getElementById("data") !== null;
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Of an element that holds zlib data as base64. */
export async function unpack(id: string): Promise<Uint8Array> {
  const packed = new Blob([bytesOf(document.getElementById(id)?.textContent ?? "")]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function showEmbedded(files: EmbeddedFile[]): void {
  shownFiles = files;
}

export function embeddedSheet({ file, id }: Ref): Sheet | undefined {
  const node = shownFiles.find(({ path }) => path === file)?.nodes.find((each) => each.id === id);
  const network = shownFiles
    .flatMap(({ nodes }) => nodes)
    .find(({ kind, name }) => kind === "network" && name === node?.refers);
  return node && { file, node, positions: {}, network };
}
