/** A model's name, as the start of a file's name on any system. */
export function fileStem(name: string): string {
  return (
    name
      .replace(/[^\p{L}\p{N}_]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80) || "puzzle"
  );
}

/** The browser reads the file after the click has returned. */
const MILLISECONDS_TO_READ = 60_000;

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_READ);
}

export function downloadText(name: string, extension: string, text: string): void {
  download(new File([text], `${fileStem(name)}.${extension}`));
}
