// Elements are only ever made here, and strings become text nodes. So nothing in a model can become markup.

export type Child = Node | string | false | null | undefined;

type Html = HTMLElementTagNameMap;
type Svg = SVGElementTagNameMap;
type Properties<T> = Partial<Omit<T, "innerHTML" | "outerHTML">>;

const present = (children: Child[]): (Node | string)[] => children.filter((child): child is Node | string => !!child);

export function html<Tag extends keyof Html>(
  tag: Tag,
  properties: Properties<Html[Tag]> = {},
  ...children: Child[]
): Html[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export function svg<Tag extends keyof Svg>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: Child[]
): Svg[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return html("button", { type: "button", className, onclick }, label);
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return html("label", { className: "field" }, html("span", {}, label), control);
}

export function checkbox(label: string, checked: boolean): [HTMLLabelElement, HTMLInputElement] {
  const input = html("input", { type: "checkbox", checked });
  return [html("label", { className: "check" }, input, label), input];
}

export function select(options: [value: string, label: string][]): HTMLSelectElement {
  return html("select", {}, ...options.map(([value, label]) => html("option", { value }, label)));
}

/** One of a row of radio buttons that look like keys. */
export function chip(name: string, label: Child[], checked: boolean, onchange: () => void): HTMLLabelElement {
  const input = html("input", { type: "radio", name, checked, onchange });
  return html("label", { className: "chip" }, input, html("span", {}, ...label));
}

/** An element of `index.html`. */
export function part<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** An image cannot run a script, whatever its SVG holds. */
export function picture(source: string, alt: string): HTMLImageElement {
  const src = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
  const image = html("img", { src, alt });
  image.addEventListener("load", () => URL.revokeObjectURL(src));
  return image;
}
