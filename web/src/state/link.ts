// A link holds its draft after the `#`, which a browser sends to no server.

import { gzipSync, strToU8 } from "fflate";
import { type Draft, readDraft } from "./draft.ts";

/** A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 16 << 20;

export type Linked = { draft: Draft } | { builtIn: string };

/** `#v1=` and the draft's JSON, in gzip and then base64url. The checksum of gzip shows a link that was cut. */
export function writeLink(draft: Draft): string {
  const bytes = gzipSync(strToU8(JSON.stringify(draft)), { level: 9, mtime: 0 });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

export async function readLink(hash: string): Promise<Linked> {
  const fields = new URLSearchParams(hash.slice(1));
  const builtIn = fields.get("model");
  if (builtIn !== null) return { builtIn };
  const packed = fields.get("v1");
  if (packed === null) throw new Error("it is of a kind that this page does not know");
  try {
    return { draft: readDraft(await unpack(packed)) };
  } catch {
    throw new Error("it is damaged, or was cut short");
  }
}

function unpack(packed: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("too large");
      stream.enqueue(chunk);
    },
  });
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped.pipeThrough(limit)).json();
}
